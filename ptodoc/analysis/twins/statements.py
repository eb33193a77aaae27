"""Compares what the sentences of two twins state: element types, numbers and calls."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from ptodoc.analysis.claims.dtype_lists import type_lists
from ptodoc.analysis.twins.alignment import align, filled, overlap
from ptodoc.analysis.twins.conflict import Conflict, sides, versus
from ptodoc.analysis.twins.numbers import attached_in, is_spelt_in, numbers_in
from ptodoc.analysis.twins.outline import marks_of
from ptodoc.analysis.twins.pairs import CHINESE
from ptodoc.model.dtype import NamedType
from ptodoc.model.page import Passage
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says

# One call, and not a formula that starts with one or stands in its brackets.
_CALL = re.compile(r"([\w.:]+)(?:<[^()]*>)?\((?:(?! [-+*/] )[^()]|\([^()]*\))*+\)")
# What one twin may leave out of a signature: the type of a Python parameter, a qualifier, an index.
_OPTIONAL = re.compile(
    r"(?<=\w): [\w.|\\ ]+(?:\[[^\]]*\])?|\b\w+::|\b[a-z]{1,3}\.(?=\w)|\[[a-z](?:, ?[a-z])*\]"
)
_SHORTENED = re.compile(
    r"\.\.\.|…|_\*|[A-Z]\*`|\(\)$|\b[A-Z][a-zA-Z]+ [a-z]+`"
)  # or a phrase rather than code
_DIGIT = re.compile("[0-9]")
_NUMERAL = re.compile(r"\b[A-Za-z_]*+\d\w*[千万亿]?", re.ASCII)
_WORDS = re.compile(r"\w+")


_Difference = tuple[str, tuple[str, ...]]  # the message and the subjects


class Statement:
    def __init__(self, passage: Passage, settings: Settings, gist: list[str] | None = None) -> None:
        self.passage = passage
        self._settings = settings
        self.gist = _gist(passage, _plain_types(settings)) if gist is None else gist

    def may_contradict(self, other: "Statement") -> bool:
        return bool(self.gist and other.gist) and self.gist != other.gist

    @cached_property
    def marks(self) -> frozenset[str]:
        return marks_of(self.passage.text)

    @cached_property
    def _runs(self) -> list[list[NamedType]]:
        """The element types that it names, by the list that they stand in."""
        text = self.passage.text
        runs = type_lists(text, self._settings.dtypes)
        # Alone and outside code, "half" and "float" are ordinary words.
        return [
            run
            for run in runs
            if len(run) > 1
            or not text[run[0].start : run[0].end].isalpha()
            or text.endswith("`", 0, run[0].start)
        ]

    @cached_property
    def dtypes(self) -> frozenset[str]:
        return frozenset(mention.dtype for run in self._runs for mention in run)

    @property
    def mentions(self) -> int:
        return sum(map(len, self._runs))

    def listed_with(self, dtypes: frozenset[str]) -> set[str]:
        """The types in its lists that have one of `dtypes`. Any other list only spells something out."""
        lists = ({mention.dtype for mention in run} for run in self._runs if len(run) > 1)
        return {dtype for members in lists if members & dtypes for dtype in members}

    @property
    def gives_examples(self) -> bool:
        """Whether its types follow words like "such as"."""
        start = self._runs[0][0].start
        return bool(says(self._settings.dtypes.cues.open, self.passage.text[max(0, start - 16) : start]))

    @cached_property
    def numbers(self) -> list[str]:
        return numbers_in(self.passage.text)

    def role_of(self, number: str) -> tuple[bool, bool]:
        """Whether it is a percentage, and whether it stands in code."""
        is_quoted = any(number in numbers_in(span.value) for span in self.passage.of("code"))
        return any(f"{number}{sign}" in self.passage.text for sign in ("%", " %", "％")), is_quoted

    @cached_property
    def calls(self) -> dict[tuple[str, ...], tuple[str, str]]:
        """By its words: each quoted call's name and text."""
        spans = (_CALL.fullmatch(span.value) for span in self.passage.of("code"))
        return {tuple(words(call[0])): (call[1], call[0]) for call in spans if call}


def prose_conflicts(
    english: Sequence[Passage], chinese: Sequence[Passage], settings: Settings
) -> Iterator[Conflict]:
    """Sentences get split and joined, so what one lacks may stand in an unpaired neighbour.

    Where it is not even sure that two sentences belong together, it may stand anywhere in the stretch; and
    in a stretch that was rewritten rather than translated, such sentences are not compared.
    """
    plain = _plain_types(settings)
    gists = [[_gist(passage, plain) for passage in side] for side in (english, chinese)]
    stated = [list(filter(None, side)) for side in gists]
    if stated[0] == stated[1] or not all(stated):
        return
    left, right = (
        [Statement(passage, settings, gist) for passage, gist in zip(*side, strict=True)]
        for side in zip((english, chinese), gists, strict=True)
    )
    is_rewritten = 4 * abs(len(left) - len(right)) > max(len(left), len(right), 4)
    pairs = align(left, right, lambda s: s.marks or object(), lambda a, b: overlap(a.marks, b.marks) - 0.25)
    pairs = filled(pairs, len(left), len(right))
    whole = Stretch(left), Stretch(right)
    bounded = [(-1, -1), *pairs.items(), (len(left), len(right))]
    for (low_i, low_j), (i, j), (high_i, high_j) in zip(bounded, bounded[1:], bounded[2:], strict=False):
        if not left[i].may_contradict(right[j]):
            continue
        is_sure = len(left) == len(right) == len(pairs) or overlap(left[i].marks, right[j].marks) >= 0.5
        if is_rewritten and not is_sure and len(left[i].dtypes & right[j].dtypes) < 2:
            reason = "the twins word this section so differently that it is unclear which sentences match"
            yield Conflict(left[i].passage, right[j].passage, reason, ())
            continue
        near = Stretch(left[low_i + 1 : high_i]), Stretch(right[low_j + 1 : high_j])
        yield from conflicts(left[i], right[j], *(near if is_sure else whole))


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


def _gist(passage: Passage, plain: tuple[str, ...]) -> list[str]:
    """A quick cover of all that is compared. Most sentences have none of it, or the same as their twin."""
    text = passage.text
    found = _NUMERAL.findall(text) if _DIGIT.search(text) else []
    for name in plain:
        if name in text:
            found += [name] * text.count(name)
    if "(" in text:
        found += [span.value for span in passage.spans if span.kind == "code" and "(" in span.value]
    return found


def _plain_types(settings: Settings) -> tuple[str, ...]:
    """The element types whose names have no digit."""
    return tuple(filter(str.isalpha, settings.dtypes.aliases))


def conflicts(english: Statement, chinese: Statement, *around: Stretch) -> Iterator[Conflict]:
    """`around` has the English stretch and the Chinese one, to which a fact may have moved."""
    if english.may_contradict(chinese):
        calls = list(_in_calls(english, chinese, *around))
        numbers = _in_numbers(english, chinese, *around)
        # A number in a call that differs is the same fault.
        called = " ".join(subject for _, subjects in calls for subject in subjects)
        if numbers and calls and all(subject.split()[1] in called for subject in numbers[1]):
            numbers = None
        for found in filter(None, (_in_types(english, chinese, *around), *calls, numbers)):
            yield Conflict(english.passage, chinese.passage, *found)


def _in_types(
    english: Statement, chinese: Statement, around_english: Stretch, around_chinese: Stretch
) -> _Difference | None:
    """One twin may mention a type in passing. A list that differs, or one type for another, is a conflict."""
    lone = {"English": english.dtypes - around_chinese.said, "Chinese": chinese.dtypes - around_english.said}
    if not any(lone.values()):
        return None
    in_list = lone["English"] & english.listed_with(chinese.dtypes)
    in_list |= lone["Chinese"] & chinese.listed_with(english.dtypes)
    # A sentence with far more names than the other is no translation of it.
    few, many = sorted((len(english.marks), len(chinese.marks)))
    is_swap = many <= 2 * few + 1 and (all(lone.values()) or english.mentions == chinese.mentions > 1)
    if not is_swap and (not in_list or (english.gives_examples and chinese.gives_examples)):
        return None
    parts = (f"only the {side} page has {', '.join(sorted(names))}" for side, names in lone.items() if names)
    return f"the twins list different element types: {'; '.join(parts)}", sides(*map(sorted, lone.values()))


def _in_calls(
    english: Statement, chinese: Statement, around_english: Stretch, around_chinese: Stretch
) -> Iterator[_Difference]:
    calls = {name: text for words, (name, text) in english.calls.items() if words not in around_chinese.said}
    for words, (name, text) in chinese.calls.items():
        if name in calls and words not in around_english.said and are_spelt_out(calls[name], text):
            own = calls.pop(name)
            yield versus(f"`{own}`", f"`{text}`"), sides([own], [text])


def _in_numbers(
    english: Statement, chinese: Statement, around_english: Stretch, around_chinese: Stretch
) -> _Difference | None:
    """A number that one twin spells as a word is no conflict: only one that stands in another's place is."""
    texts = english.passage.text, chinese.passage.text
    alone = Counter(english.numbers), Counter(chinese.numbers)
    if alone[0] == alone[1]:
        return None
    # "Phase-3" has a number if the twin has "Phase 3".
    counts = [alone[side] + (attached_in(texts[side]) & (alone[1 - side] - alone[side])) for side in (0, 1)]
    if counts[0].total() != counts[1].total() or counts[0].keys() == counts[1].keys():
        return None
    # One that both have, but not as often, is in doubt. One that only a neighbour has was moved there.
    left = [n for n in counts[0] - counts[1] if n in counts[1] or n not in around_chinese.said]
    right = [n for n in counts[1] - counts[0] if n in counts[0] or n not in around_english.said]
    if not left or not right or english.role_of(left[0]) != chinese.role_of(right[0]):
        return None
    if all(is_spelt_in(n, texts[1]) for n in left) and all(is_spelt_in(n, texts[0]) for n in right):
        return None
    return versus(", ".join(left), ", ".join(right)), sides(left, right)


def words(code: str) -> list[str]:
    return _WORDS.findall(_OPTIONAL.sub("", code))


def are_spelt_out(*calls: str) -> bool:
    return not any(CHINESE.search(call) or _SHORTENED.search(call) for call in calls)
