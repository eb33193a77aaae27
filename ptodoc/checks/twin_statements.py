"""Compares what the sentences of two twins state: element types, numbers and calls."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ptodoc.checks.twin_alignment import align, filled, overlap
from ptodoc.checks.twin_code import CHINESE
from ptodoc.checks.twin_outline import marks_of
from ptodoc.model.dtype import dtypes_in
from ptodoc.model.page import Passage
from ptodoc.model.settings import Settings

_NUMBER = re.compile(
    r"(\d(?<![\w.§#-]\d)\d*(?:,\d{3})*(?:\.\d+)?)(?!\w|\.\d) ?(千万|百万|[千万亿]|thousand|million|billion)?",
    re.ASCII,
)
_MAGNITUDES = {"": 1, "千": 1e3, "万": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8}
_MAGNITUDES |= {"thousand": 1e3, "million": 1e6, "billion": 1e9}
ADDRESS = re.compile(r"\]\([^()]*\)")
_CALL = re.compile(r"([\w.:]+)(?:<[^()]*>)?\(.*\)")
# What stands between two types of a list, which may have members that are not element types.
_BETWEEN = re.compile(
    r"(?:[`*]*(?:[\s,，、/]|\b(?:and|or)\b|[和或与以及]|`[a-z ]+`(?=[,，、 ])))+[`*]*", re.ASCII
)
# What one twin may leave out of a signature: the type of a Python parameter, a qualifier, an index.
_OPTIONAL = re.compile(
    r"(?<=\w): [\w.|\\ ]+(?:\[[^\]]*\])?|\b\w+::|\b[a-z]{1,3}\.(?=\w)|\[[a-z](?:, ?[a-z])*\]"
)
_SHORTENED = re.compile(r"\.\.\.|…|_\*|\(\)$|\b[A-Z][a-z]+ [a-z]+`")  # or a phrase rather than code
_DIGIT = re.compile("[0-9]")
_NUMERAL = re.compile(r"\b[A-Za-z_]*+\d\w*[千万亿]?", re.ASCII)
_WORDS = re.compile(r"\w+")


class Conflict(NamedTuple):
    english: Passage | None  # None: only the twin has it
    chinese: Passage | None
    message: str
    near: int = 0  # the line where the side that has nothing would have it
    rule: str = "parity/facts"


class Statement:
    def __init__(self, passage: Passage, settings: Settings) -> None:
        self.passage = passage
        self._settings = settings
        self.gist = _gist(passage, settings)

    @cached_property
    def marks(self) -> frozenset[str]:
        return marks_of(self.passage.text)

    @cached_property
    def _types(self) -> tuple[frozenset[str], frozenset[str]]:
        text = self.passage.text
        found = dtypes_in(text, self._settings.dtypes)
        listed = {m.dtype for a, b in pairwise(found) if _is_separator(text[a.end : b.start]) for m in (a, b)}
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
        found = _NUMBER.findall(ADDRESS.sub(" ", self.passage.text))
        return sorted(
            f"{float(number.replace(',', '')) * _MAGNITUDES[times]:.15g}"
            if times
            else number.replace(",", "")
            for number, times in found
        )

    def quotes(self, text: str) -> bool:
        return any(text in span.value for span in self.passage.of("code"))

    @cached_property
    def calls(self) -> dict[tuple[str, ...], tuple[str, str]]:
        """By its words: each quoted call's name and text."""
        spans = (_CALL.fullmatch(span.value) for span in self.passage.of("code"))
        return {tuple(words(call[0])): (call[1], call[0]) for call in spans if call}


def prose_conflicts(
    english: Sequence[Passage], chinese: Sequence[Passage], settings: Settings
) -> Iterator[Conflict]:
    """Sentences get split and joined, so what one lacks may stand in an unpaired neighbour.

    Where it is not even sure that two sentences belong together, it may stand anywhere in the stretch.
    """
    left, right = ([Statement(passage, settings) for passage in side] for side in (english, chinese))
    gists = [[statement.gist for statement in side if statement.gist] for side in (left, right)]
    if gists[0] == gists[1] or not all(gists):
        return
    pairs = align(left, right, lambda s: s.marks or object(), lambda a, b: overlap(a.marks, b.marks) - 0.25)
    pairs = filled(pairs, len(left), len(right))
    whole = Stretch(left), Stretch(right)
    bounded = [(-1, -1), *pairs.items(), (len(left), len(right))]
    for (low_i, low_j), (i, j), (high_i, high_j) in zip(bounded, bounded[1:], bounded[2:], strict=False):
        is_sure = len(left) == len(right) == len(pairs) or overlap(left[i].marks, right[j].marks) >= 0.5
        near = Stretch(left[low_i + 1 : high_i]), Stretch(right[low_j + 1 : high_j])
        if message := conflict(left[i], right[j], *(near if is_sure else whole)):
            yield Conflict(left[i].passage, right[j].passage, message)


class Stretch:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements

    @cached_property
    def said(self) -> set[object]:
        return {
            fact
            for s in self._statements
            if s.gist
            for facts in (s.dtypes, s.numbers, s.calls)
            for fact in facts
        }


def _is_separator(between: str) -> bool:
    return len(between) < 40 and bool(_BETWEEN.fullmatch(between))


def _gist(passage: Passage, settings: Settings) -> list[str]:
    """A quick cover of all that is compared. Most sentences have none of it, or the same as their twin."""
    text = passage.text
    calls = [span.value for span in passage.spans if span.kind == "code" and "(" in span.value]
    plain = [name for name in settings.dtypes.aliases if name in text]
    return calls + plain + (_NUMERAL.findall(text) if _DIGIT.search(text) else [])


def conflict(english: Statement, chinese: Statement, around_english: Stretch, around_chinese: Stretch) -> str:
    if not english.gist or not chinese.gist or english.gist == chinese.gist:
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
        is_comparable = english.quotes(left[0]) == chinese.quotes(right[0])
        return versus(", ".join(left), ", ".join(right)) if is_comparable else ""
    return ""


def words(code: str) -> list[str]:
    return _WORDS.findall(_OPTIONAL.sub("", code))


def are_spelt_out(*calls: str) -> bool:
    return not any(CHINESE.search(call) or _SHORTENED.search(call) for call in calls)


def versus(english: str, chinese: str) -> str:
    return f"the English page has {english} where the Chinese page has {chinese}"
