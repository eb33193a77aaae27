"""Compares what the sentences of two twins state: element types, numbers and calls."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ptodoc.checks.twin_alignment import align, overlap
from ptodoc.checks.twin_code import CHINESE
from ptodoc.checks.twin_outline import marks_of
from ptodoc.model.dtype import dtypes_in
from ptodoc.model.page import Passage
from ptodoc.model.settings import Settings

_NUMBER = re.compile(r"(?<![\w.§#-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w]|\.\d)", re.ASCII)
NUMBERING = re.compile(r"^\W*(?:\d+\.)*\d+[.)、]?\s|\]\([^()]*\)")
_CALL = re.compile(r"([\w.:]+)(?:<[^()]*>)?\(.*\)")
_MAGNITUDE = re.compile(r"\d ?(?:[千万亿]|thousand|million|billion)")
_BETWEEN = re.compile(r"[\s`*,，、/]+(?:(?:and|or|和|或|与|及|以及)[\s`*]*)?|[和或与及]")
# What one twin may leave out of a signature: the type of a Python parameter, and a C++ qualifier.
_OPTIONAL = re.compile(r"(?<=\w): [\w.|\\ ]+(?:\[[^\]]*\])?|\b\w+::")
_WORDS = re.compile(r"\w+")


class Conflict(NamedTuple):
    english: Passage | None  # None: only the twin has this row
    chinese: Passage | None
    message: str
    rule: str = "parity/facts"


class Statement:
    def __init__(self, passage: Passage, settings: Settings) -> None:
        self.passage = passage
        self._settings = settings

    @cached_property
    def marks(self) -> frozenset[str]:
        return marks_of(self.passage.text)

    @cached_property
    def _types(self) -> tuple[frozenset[str], frozenset[str]]:
        text = self.passage.text
        found = dtypes_in(text, self._settings.dtypes)
        listed = {
            m.dtype for a, b in pairwise(found) if _BETWEEN.fullmatch(text, a.end, b.start) for m in (a, b)
        }
        # Alone and outside code, "half" and "float" are ordinary words.
        named = (
            m for m in found if not text[m.start : m.end].isalpha() or text[m.start - 1 : m.start] == "`"
        )
        return frozenset(listed).union(mention.dtype for mention in named), frozenset(listed)

    @property
    def dtypes(self) -> frozenset[str]:
        return self._types[0]

    @property
    def listed(self) -> frozenset[str]:
        """Those of its element types that stand in a list."""
        return self._types[1]

    @cached_property
    def numbers(self) -> list[str]:
        text = NUMBERING.sub(" ", self.passage.text)
        return [] if _MAGNITUDE.search(text) else sorted(n.replace(",", "") for n in _NUMBER.findall(text))

    @cached_property
    def calls(self) -> dict[tuple[str, ...], tuple[str, str]]:
        """By its words: each quoted call's name and text."""
        spans = (_CALL.fullmatch(span.value) for span in self.passage.of("code"))
        return {tuple(words(call[0])): (call[1], call[0]) for call in spans if call}


def prose_conflicts(
    english: Sequence[Passage], chinese: Sequence[Passage], settings: Settings
) -> Iterator[Conflict]:
    """Sentences get split and joined, so one counts as wrong only if its twin's whole stretch disagrees."""
    left, right = ([Statement(passage, settings) for passage in side] for side in (english, chinese))
    if len(left) == len(right) and all(_agree(*pair) for pair in zip(left, right, strict=True)):
        return
    pairs = align(left, right, lambda s: s.marks or object(), lambda a, b: overlap(a.marks, b.marks) - 0.25)
    is_mirrored = len(left) == len(right) == len(pairs)
    whole = Stretch(left), Stretch(right)
    for i, j in pairs.items():
        rest = (Stretch([left[i]]), Stretch([right[j]])) if is_mirrored else whole
        if message := conflict(left[i], right[j], *rest):
            yield Conflict(left[i].passage, right[j].passage, message)


class Stretch:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements

    @cached_property
    def said(self) -> set[object]:
        return {fact for s in self._statements for facts in (s.dtypes, s.numbers, s.calls) for fact in facts}


def _agree(english: Statement, chinese: Statement) -> bool:
    return (english.dtypes, english.numbers, english.calls.keys()) == (
        chinese.dtypes,
        chinese.numbers,
        chinese.calls.keys(),
    )


def conflict(english: Statement, chinese: Statement, around_english: Stretch, around_chinese: Stretch) -> str:
    if _agree(english, chinese):
        return ""
    lone = {"English": english.dtypes - around_chinese.said, "Chinese": chinese.dtypes - around_english.said}
    # One twin may mention a type in passing. A list that differs, or one type for another, is a conflict.
    in_list = lone["English"] & english.listed or lone["Chinese"] & chinese.listed
    if english.dtypes and chinese.dtypes and (in_list or all(lone.values())):
        sides = (
            f"only the {side} page has {', '.join(sorted(names))}" for side, names in lone.items() if names
        )
        return f"the twins list different element types: {'; '.join(sides)}"
    calls = {name: text for words, (name, text) in english.calls.items() if words not in around_chinese.said}
    for words, (name, text) in chinese.calls.items():
        if name in calls and words not in around_english.said and are_spelt_out(calls[name], text):
            return versus(f"`{calls[name]}`", f"`{text}`")
    # A number that one twin spells as a word is no conflict: only one that stands in another's place is.
    left = [number for number in english.numbers if number not in around_chinese.said]
    right = [number for number in chinese.numbers if number not in around_english.said]
    if left and right and len(english.numbers) == len(chinese.numbers):
        return versus(", ".join(left), ", ".join(right))
    return ""


def words(code: str) -> list[str]:
    return _WORDS.findall(_OPTIONAL.sub("", code))


def are_spelt_out(*calls: str) -> bool:
    return not any(
        CHINESE.search(call) or "..." in call or "…" in call or call.endswith("()") for call in calls
    )


def versus(english: str, chinese: str) -> str:
    return f"the English page has {english} where the Chinese page has {chinese}"
