"""Prose as cues see it: without markup, and with a mark for each piece of code."""

import re
from bisect import bisect_right
from itertools import pairwise

from ptodoc.analysis.claims.sentences import Range
from ptodoc.model.page import Passage

THING = "@"  # in a cue: the thing that is asked about
OTHER = "`"  # in a cue: any other code

_CODE, _HIDDEN = "\x01", "\x00"
_MARKUP = re.compile(r"\]\([^()\s]*\)|</?[a-z]+>|(?<!\w)_+|(?<!_)_++(?!\w)|[*\[\]]")
_PIECE = re.compile(f"{_CODE}+")
# Between two pieces of code that are listed together. The first may have a gloss in brackets.
_JOINT = re.compile(
    r"[\s\x00]*(?:[(（][^()（）]{0,40}[)）][\s\x00]*)?"
    r"(?:(?P<comma>[,，])|,?\s*(?:and|or|nor)|以及|或者|[/+、和或与及])[\s\x00]*"
)
_WORD = re.compile(r"[\s\x00]*\w")


class BlottedText:
    """A passage with its code and markup blotted out, at the same offsets."""

    def __init__(self, passage: Passage) -> None:
        self.source = passage.text
        text = list(_MARKUP.sub(lambda found: _HIDDEN * len(found[0]), passage.text))
        for span in passage.spans:
            if span.kind == "comment":
                text[span.start : span.end] = _HIDDEN * (span.end - span.start)
            elif span.kind in ("code", "math"):
                start, end = _with_ticks(passage.text, span.start, span.end)
                text[start:end] = _CODE * (end - start)
        self._text = "".join(text)
        self._pieces = [found.span() for found in _PIECE.finditer(self._text)]
        self._lists = self._listed()

    def between(self, start: int = 0, end: int | None = None) -> str:
        """The words between two offsets, on one line."""
        return normalised(_PIECE.sub(OTHER, self._text[start:end].replace(_HIDDEN, "")))

    def piece_at(self, start: int, end: int) -> Range:
        """The whole piece of code that holds a thing, or the thing itself if it stands in plain words."""
        return _holding(self._pieces, start) or (start, end)

    def list_at(self, start: int, end: int) -> Range:
        """As `piece_at`, with the pieces that are listed together with it: "`a`, `b` and `c`"."""
        return _holding(self._lists, start) or (start, end)

    def _listed(self) -> list[Range]:
        lists: list[Range] = []
        joints = [_JOINT.fullmatch(self._text, a[1], b[0]) for a, b in pairwise(self._pieces)]
        for (start, end), joint, following in zip(
            self._pieces, [None, *joints], [*joints, None], strict=False
        ):
            # In "instead of `a`, `b` is used", the comma ends a phrase and not an item.
            is_subject = joint and joint["comma"] and not following and _WORD.match(self._text, end)
            if joint and not (
                is_subject and re.search(r"\w", self._text[max(0, lists[-1][0] - 2) : lists[-1][0]])
            ):
                lists[-1] = (lists[-1][0], end)
            else:
                lists.append((start, end))
        return lists


def normalised(text: str) -> str:
    return re.sub(r"\s+", " ", text.replace(THING, " ")).replace("’", "'")


def _with_ticks(text: str, start: int, end: int) -> Range:
    """A span of code leaves out its backticks, and the space inside them."""
    before, after = text[max(0, start - 20) : start], text[end : end + 20]
    if not before.rstrip().endswith("`"):
        return start, end
    return start - len(before) + len(before.rstrip().rstrip("`")), end + len(after) - len(
        after.lstrip().lstrip("`")
    )


def _holding(ranges: list[Range], offset: int) -> Range | None:
    index = bisect_right(ranges, offset, key=lambda found: found[0]) - 1
    return ranges[index] if index >= 0 and offset < ranges[index][1] else None
