"""Applies edits to a file's bytes, and leaves every other byte as it was."""

import codecs
import re
from collections.abc import Iterable
from itertools import accumulate

from ptodoc.model.finding import Edit

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")


def apply_edits(data: bytes, groups: Iterable[Iterable[Edit]]) -> tuple[bytes, int]:
    """The new bytes, and how many groups went in. One that overlaps an earlier one is left out."""
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    text = data[len(mark) :].decode("utf-8", "surrogateescape")
    lines = _LINE.findall(text)
    starts = [0, *accumulate(map(len, lines))]
    chosen: list[tuple[int, int, str]] = []
    applied = 0
    for group in groups:
        spans = []
        for edit in group:
            at = edit.place
            start = starts[at.line - 1] + at.column - 1
            end = starts[at.end_line - 1] + at.end_column - 1 if at.end_line else start
            spans.append((start, end, edit.text.replace("\n", _line_end(lines, at.line))))
        if not any(start <= to and since <= end for start, end, _ in spans for since, to, _ in chosen):
            chosen += spans
            applied += 1
    pieces, done = [], 0
    for start, end, replacement in sorted(chosen):
        pieces += [text[done:start], replacement]
        done = end
    return mark + "".join([*pieces, text[done:]]).encode("utf-8", "surrogateescape"), applied


def _line_end(lines: list[str], line: int) -> str:
    """That of the line itself, or the nearest above: files mix them."""
    endings = (lines[index][len(lines[index].rstrip("\r\n")) :] for index in range(line - 1, -1, -1))
    return next(filter(None, endings), "\n")
