"""Mends a list of element types in its own spelling and punctuation."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ptodoc.analysis.claims.dtype_lists import Claim
from ptodoc.model.dtype import is_size, size_name, size_of
from ptodoc.model.finding import Edit
from ptodoc.model.settings.dtypes import DtypeSettings

_CONJUNCTION = re.compile(r"\b(?:or|and)\b|[或和与及]", re.IGNORECASE)
_SEPARATOR = re.compile(r"(?:[\s,，、/或和与及者以]|\\\||\b(?:or|and)\b)+", re.IGNORECASE)
_MARKS = ("**`", "`", "**", "")


class _Item(NamedTuple):
    """A type with the marks around it."""

    dtype: str
    start: int
    end: int
    mark: str


def mended_cell(path: str, claim: Claim) -> tuple[Edit, ...]:
    """Yes for no, or no for yes, in the words of another cell of the table."""
    return (Edit(claim.place(path), claim.opposite),) if claim.opposite else ()


def mended_list(
    path: str, claim: Claim, wrong: Sequence[str], omitted: Sequence[str], settings: DtypeSettings
) -> tuple[Edit, ...]:
    """No edit where the list has remarks between its types, or would end up empty."""
    text = claim.passage.text
    items = [_item(text, *named) for named in claim.run]
    separators = [text[first.end : second.start] for first, second in pairwise(items)]
    kept = [item for item in items if item.dtype not in wrong]
    if not (kept or omitted) or not all(map(_SEPARATOR.fullmatch, separators)):
        return ()
    spelling, mark = _spelling(claim, settings), items[0].mark
    added = [f"{mark}{spelling.get(name, name)}{mark[::-1]}" for name in omitted]
    plain = [each for each in separators if "\n" not in each and not _CONJUNCTION.search(each)]
    repeated = [each for each in separators[:-1] if "\n" not in each]
    separator = next(iter((*plain, *repeated)), "、" if re.search(r"[\u4e00-\u9fff]", text) else ", ")
    if not kept:
        changes = [(items[0].start, items[-1].end, separator.join(added))]
    else:
        changes = _removals(items, kept)
        changes += [_insertion(text, items, kept, added, separator)] if added else []
    return tuple(Edit(claim.passage.place(path, start, end), new) for start, end, new in _joined(changes))


def _item(text: str, dtype: str, start: int, end: int) -> _Item:
    mark = next(m for m in _MARKS if text.endswith(m, 0, start) and text.startswith(m[::-1], end))
    return _Item(dtype, start - len(mark), end + len(mark), mark)


def _spelling(claim: Claim, settings: DtypeSettings) -> dict[str, str]:
    """The way of writing types that most of the list has. C++'s own wins a tie."""
    if is_size(claim.dtypes[0]):
        first = claim.run[0]
        unit = int(claim.passage.text[first.start : first.end]) // size_of(first.dtype)  # 8 for bits
        return {size_name(size): str(size * unit) for size in (1, 2, 4, 8)}
    written = [(named.dtype, claim.passage.text[named.start : named.end]) for named in claim.run]
    ways = [{name: name for name in settings.aliases}]
    for way in settings.spellings:
        ways += [way, *({name: case(word) for name, word in way.items()} for case in (str.lower, str.upper))]
    return max(ways, key=lambda way: sum(way.get(name) == word for name, word in written))


def _removals(items: list[_Item], kept: list[_Item]) -> list[tuple[int, int, str]]:
    """A type goes with the separator before it, so that a last "or" stays. The first has none before it."""
    changes = [(items[0].start, kept[0].start, "")] if items[0] is not kept[0] else []
    return changes + [
        (before.end, item.end, "")
        for before, item in pairwise(items)
        if item not in kept and item.start > kept[0].start
    ]


def _insertion(
    text: str, items: list[_Item], kept: list[_Item], added: list[str], separator: str
) -> tuple[int, int, str]:
    """At the end, unless a conjunction or a remark belongs to the last type."""
    last = kept[-1]
    is_joined = len(kept) > 1 and _CONJUNCTION.search(text, items[items.index(last) - 1].end, last.start)
    if is_joined:
        return kept[-2].end, kept[-2].end, "".join(separator + each for each in added)
    if last is items[-1] and re.match(r"\s*[(（]", text[last.end :][:3]):
        return last.start, last.start, "".join(each + separator for each in added)
    return last.end, last.end, "".join(separator + each for each in added)


def _joined(changes: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Changes that touch become one, since edits may not."""
    joined: list[tuple[int, int, str]] = []
    for start, end, new in sorted(changes):
        if joined and joined[-1][1] == start:
            start, _, before = joined.pop()
            new = before + new
        joined.append((start, end, new))
    return joined
