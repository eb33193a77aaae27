"""Applies edits to a file's bytes, and leaves every other byte as it was."""

import codecs
import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from ptodoc.model.finding import Edit

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")

_Splice = tuple[int, int, str]  # from, to, the new text


def apply_edits(data: bytes, groups: Iterable[Iterable[Edit]]) -> tuple[bytes, int]:
    """The new bytes, and how many groups went in. A group that does not fit is left out whole."""
    editor, applied = FileEditor(data), 0
    for group in map(list, groups):
        if editor.fits(group):
            editor.add(group)
            applied += 1
    return editor.result(), applied


def with_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """The bytes with each edit that fits."""
    return apply_edits(data, ([edit] for edit in edits))[0]


def by_file(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    files: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        files[edit.place.path].append(edit)
    return files


class FileEditor:
    """Gathers edits of one file. Their places all refer to the bytes that it was given."""

    def __init__(self, data: bytes) -> None:
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._text = data[len(self._mark) :].decode("utf-8", "surrogateescape")
        self._lines = _Lines(self._text)
        self._chosen: list[_Splice] = []  # in order, and apart

    def fits(self, group: Sequence[Edit]) -> bool:
        """Whether the edits name places that are there, and overlap neither earlier ones nor each other."""
        splices = self._splices(group)
        return len(splices) == len(group) and _fit(splices, self._chosen)

    def add(self, group: Sequence[Edit]) -> None:
        for splice in self._splices(group):
            insort(self._chosen, splice)

    def result(self) -> bytes:
        pieces, done = [], 0
        for start, end, replacement in self._chosen:
            pieces += [self._text[done:start], replacement]
            done = end
        return self._mark + "".join([*pieces, self._text[done:]]).encode("utf-8", "surrogateescape")

    def _splices(self, group: Sequence[Edit]) -> list[_Splice]:
        return sorted(filter(None, map(self._lines.splice, group)))


def _fit(splices: list[_Splice], chosen: list[_Splice]) -> bool:
    for splice in splices:
        at = bisect_left(chosen, splice)
        if _clash([*chosen[max(0, at - 1) : at], splice, *chosen[at : at + 1]]):
            return False
    return not _clash(splices)


def _clash(ordered: list[_Splice]) -> bool:
    """Two insertions at one point clash too: each was written without knowing of the other."""
    return any(second[0] < first[1] or first[:2] == second[:2] for first, second in pairwise(ordered))


class _Lines:
    def __init__(self, text: str) -> None:
        found: list[tuple[str, str]] = _LINE.findall(text)
        self.widths = [len(content) for content, _ in found]
        self.starts = [0, *accumulate(len(content) + len(end) for content, end in found)]
        # Files mix line ends: new text takes that of its own line, or of the last line that has one.
        ends = [end for _, end in found if end] or ["\n"]
        self.ends = ends + ends[-1:] * 2

    def splice(self, edit: Edit) -> _Splice | None:
        at = edit.place
        start = self.offset(at.line, at.column)
        end = self.offset(at.end_line, at.end_column) if at.end_line else start
        if start is None or end is None or end < start:
            return None
        return start, end, edit.text.replace("\n", self.ends[at.line - 1])

    def offset(self, line: int, column: int) -> int | None:
        if 1 <= line <= len(self.widths) and 1 <= column <= self.widths[line - 1] + 1:
            return self.starts[line - 1] + column - 1
        return None
