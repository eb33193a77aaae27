"""Splits English and Chinese prose into sentences and clauses.

A clause ends where a sentence does, and at a semicolon. Nothing ends inside code, a comment or an address.
"""

import re
from bisect import bisect_right
from functools import lru_cache

from ptodoc.model.page import Passage

Range = tuple[int, int]  # offsets in the text, without the space around; the end is exclusive

_NEAR = 300  # characters: a very long sentence must not be read once for each thing in it
_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_END = re.compile(
    rf"""(?P<ticks>`{{1,3}})[^`]+(?P=ticks)|{_COMMENT}|\]\([^()\s]*\)|&\#?\w+;
    |\b(?:e\.g|i\.e|cf|vs|approx|incl|resp|fig|eq)\.|\betc\.(?!\s+(?-i:[A-Z]))|\.\.\.+
    |(?P<stop>[。！？]+[*_”」）]*|[.!?]+[*_"”')]*(?=\s|$))
    |(?P<pause>；|;[*_]*(?![\w)]))""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def sentences(text: str) -> tuple[Range, ...]:
    return _split(text, ("stop",))


def clauses(text: str) -> tuple[Range, ...]:
    return _split(text, ("stop", "pause"))


def range_at(ranges: tuple[Range, ...], offset: int) -> Range:
    """The sentence or clause that holds an offset. The space after one belongs to it."""
    index = bisect_right(ranges, offset, key=lambda found: found[0])
    return ranges[max(0, index - 1)] if ranges else (0, 0)


def sentence_around(passage: Passage, offset: int) -> str:
    """The near part of the sentence at an offset, on one line and without comments."""
    return _near(passage.text, sentences(passage.text), offset)


def clause_around(passage: Passage, offset: int) -> str:
    """As `sentence_around`, for the clause."""
    return _near(passage.text, clauses(passage.text), offset)


def _near(text: str, ranges: tuple[Range, ...], offset: int) -> str:
    start, end = range_at(ranges, offset)
    near = text[max(start, offset - _NEAR) : min(end, offset + _NEAR)]
    return " ".join(re.sub(_COMMENT, " ", near, flags=re.DOTALL).split())


@lru_cache(maxsize=64)  # one text is asked about for each thing in it
def _split(text: str, ends: tuple[str, ...]) -> tuple[Range, ...]:
    ranges, start = [], 0
    for end in (*(found.end() for found in _END.finditer(text) if found.lastgroup in ends), len(text)):
        part = text[start:end]
        if part.strip():
            ranges.append((end - len(part.lstrip()), start + len(part.rstrip())))
        start = end
    return tuple(ranges)
