"""Mends a list of element types in its own spelling and punctuation."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ptodoc.model.dtype import DtypeClaim, is_size, size_name, size_of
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


def mended_cell(path: str, claim: DtypeClaim) -> tuple[Edit, ...]:
    """Yes for no, or no for yes, in the words of another cell of the table."""
    return (Edit(claim.place(path), claim.opposite),) if claim.opposite else ()


def mended_list(
    path: str, claim: DtypeClaim, wrong: Sequence[str], omitted: Sequence[str], settings: DtypeSettings
) -> tuple[Edit, ...]:
    """The edits that mend a list. None where it has remarks between its types, or would end up empty."""
    text = claim.passage.text
    items = [_item(text, *named) for named in claim.run]
    separators = [text[first.end : second.start] for first, second in pairwise(items)]
    kept = [text[item.start : item.end] for item in items if item.dtype not in wrong]
    spelling, mark = _spelling(claim, settings), items[0].mark
    added = [f"{mark}{spelling.get(name, name)}{mark[::-1]}" for name in omitted]
    # A remark behind the list may be about its last type, which therefore stays the last.
    has_remark = bool(re.match(r"\s*[(（]", text[items[-1].end :][:3])) and items[-1].dtype not in wrong
    new = [*kept[:-1], *added, kept[-1]] if has_remark else [*kept, *added]
    if is_size(claim.dtypes[0]):
        new.sort(key=lambda each: int(each.strip("`*")))
    if not new or not all(map(_SEPARATOR.fullmatch, separators)):
        return ()
    plain = [each for each in separators if "\n" not in each and not _CONJUNCTION.search(each)]
    repeated = [each for each in separators[:-1] if "\n" not in each]
    separator = next(iter((*plain, *repeated)), "、" if re.search(r"[\u4e00-\u9fff]", text) else ", ")
    changes = _refill(items, new, separator)
    return tuple(Edit(claim.passage.place(path, a, b), now) for a, b, now in changes if now != text[a:b])


def _refill(items: list[_Item], new: list[str], separator: str) -> list[tuple[int, int, str]]:
    """The new types take the old ones' places, so that line breaks and a last "or" stay where they are."""
    if len(items) == 1 or len(new) == 1:
        return [(items[0].start, items[-1].end, separator.join(new))]
    same = min(len(items), len(new)) - 2  # places that hold one type each, before the one that gives or takes
    return [
        *((item.start, item.end, now) for item, now in zip(items[:same], new, strict=False)),
        (items[same].start, items[-2].end, separator.join(new[same:-1])),
        (items[-1].start, items[-1].end, new[-1]),
    ]


def _item(text: str, dtype: str, start: int, end: int) -> _Item:
    mark = next(m for m in _MARKS if text.endswith(m, 0, start) and text.startswith(m[::-1], end))
    return _Item(dtype, start - len(mark), end + len(mark), mark)


def _spelling(claim: DtypeClaim, settings: DtypeSettings) -> dict[str, str]:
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
