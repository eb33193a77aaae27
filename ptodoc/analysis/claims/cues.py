"""What the words around a piece of code say about it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from ptodoc.model.page import CPP_LANGUAGES, Fence, Heading, Page, Paragraph, Passage
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.settings.section import says

__all__ = ["CPP_LANGUAGES", "sentence_around", "wrong_lines"]

_SENTENCE_END = re.compile(r"[。！？；]|[.!?;](?=\s|$)")
_HIDDEN = re.compile(r"<!--.*?-->", re.DOTALL)
_CODE = re.compile(r"`[^`\n]*`")
_COMMENT = re.compile(r"(?://|/\*)(.*)")


def sentence_around(passage: Passage, offset: int) -> str:
    """Only the near part of it: a very long line must not be read once for each thing in it."""
    first = max(0, offset - 300)
    text = _HIDDEN.sub(lambda found: " " * len(found[0]), passage.text[first : offset + 300])
    prose = _CODE.sub(lambda found: "_" * len(found[0]), text)
    ends = [found.end() for found in _SENTENCE_END.finditer(prose)]
    start = max((end for end in ends if end <= offset - first), default=0)
    return " ".join(text[start : min((end for end in ends if end > offset - first), default=None)].split())


def wrong_lines(page: Page, settings: ApiSettings, of_interest: Sequence[int] = ()) -> set[int]:
    """The lines of fences that are labelled as wrong, by their heading, their lead-in or a comment.

    Given sorted lines `of_interest`, only the fences that hold one are looked at.
    """
    lines: set[int] = set()
    heading = ""
    for before, block in zip((None, *page.blocks), page.blocks, strict=False):
        if isinstance(block, Fence):
            held = bisect_right(of_interest, block.end_line) - bisect_left(of_interest, block.line)
            if of_interest and not held:
                continue
            lead = (
                sentence_around(before.body, len(before.body.text) - 1)
                if isinstance(before, Paragraph)
                else ""
            )
            if any(says(settings.wrong_cues, label) for label in (heading, lead, block.info)):
                lines.update(range(block.line, block.end_line + 1))
            elif _COMMENT.search(block.body.text):
                lines.update(_commented_as_wrong(block.body, settings))
        if isinstance(block, Heading):
            heading = block.body.text
    return lines


def _commented_as_wrong(code: Passage, settings: ApiSettings) -> Iterator[int]:
    """A comment behind code labels its statement; one on its own, the code up to a gap or next comment."""
    labelled = after_code = False
    statement = code.line
    for line, text in enumerate(code.text.split("\n"), code.line):
        comment = _COMMENT.search(text)
        before = (text[: comment.start()] if comment else text).strip()
        wrong = bool(comment and says(settings.wrong_cues, comment[1].strip()))
        if not before:
            labelled = wrong or (labelled and bool(comment) and not after_code)
        if labelled or wrong:
            yield from range(statement, line + 1)
        if labelled or wrong or not before or before.endswith((";", "{", "}")):
            statement = line + 1
        after_code = bool(before)
