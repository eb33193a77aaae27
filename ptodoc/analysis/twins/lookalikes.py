"""What a twin has in place of a heading, fence or table that it seems to lack."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from operator import add

from ptodoc.analysis.twins.outline import Part, marks_in
from ptodoc.model.page import Block, Fence, Page, Paragraph, Table, prose_of

_LABEL = re.compile(r"\*\*[^*]+\*\*(?:[^.。]{0,40}[:：])?")
_RULER = re.compile(r"^[ |:]*\|[ :]*---", re.MULTILINE)
_ENOUGH, _MOST = 3, 0.8
_NOT_CODE = re.compile(r"^\s*(?://|#) |\s")


def is_set_otherwise(part: Part, twin: Page) -> bool:
    return _is_quoted_in(part, twin) or _is_label_in_twin(part)


def is_told_in_prose(part: Part) -> bool:
    """Whether the names in a lone table, formula or section are what the twin's sentences have more."""
    if not part.section or not part.section.twin or (part.level and part.parts):
        return False
    if part.level and part.section.twin.shape == tuple(map(add, part.section.shape, part.shape)):
        return False  # the twin only lost the heading
    if isinstance(part.block, Fence):
        is_formula = part.block.language in ("", "text", "txt")
        marks = {mark for mark in part.marks if is_formula and not mark.isdigit()}
    else:
        marks = set(_marks((part.block, *part.content)))
    surplus = _marks(_paragraphs(part.section.twin)) - _marks(_paragraphs(part.section))
    return len(marks) >= _ENOUGH and len(marks & surplus.keys()) >= _MOST * len(marks)


def told_without_headings(parts: list[Part]) -> set[Part]:
    """The lone sections of plain text for which the twin has more paragraphs under the heading before."""
    following: dict[Part, list[Part]] = {}
    lone: list[Part] = []
    for part in (part for part in parts if part.level):
        if part.twin:
            lone = following.setdefault(part, [])
        elif not part.parts:
            lone.append(part)
    told: set[Part] = set()
    for before, sections in following.items():
        assert before.twin
        surplus = len(_paragraphs(before.twin)) - len(_paragraphs(before))
        lacking = sum(len(_paragraphs(section)) for section in sections)
        lost_one_heading = len(sections) == 1 and surplus == lacking
        if 0 < lacking <= 2 * surplus and not lost_one_heading:
            told.update(sections)
    return told


def _paragraphs(section: Part) -> list[Block]:
    return [block for block in section.content if isinstance(block, Paragraph)]


def _marks(blocks: Iterable[Block]) -> Counter[str]:
    return Counter(mark for block in blocks for passage in prose_of(block) for mark in marks_in(passage.text))


def _is_quoted_in(part: Part, twin: Page) -> bool:
    """Code may be fenced in one twin and quoted in a sentence of the other, whole or line by line."""
    if not part.code:
        return False
    blocks = part.section.twin.content if part.section and part.section.twin else twin.blocks
    spans = (span for block in blocks for passage in prose_of(block) for span in passage.of("code"))
    quoted = {_NOT_CODE.sub("", span.value) for span in spans}
    lines = {_NOT_CODE.sub("", line) for line in part.code.text.split("\n")}
    return "".join(part.code.tokens) in quoted or lines - {""} <= quoted


def _is_label_in_twin(part: Part) -> bool:
    """A line in bold may stand for a heading, before the first thing that both have under it."""
    first = next((child.twin for child in part.parts if child.twin), None)
    if not first or not first.section or first.level:
        return False
    before = [block for block in first.section.content if block.line < first.block.line]
    lead = takewhile(lambda block: isinstance(block, Paragraph), reversed(before))
    return any(_LABEL.fullmatch(block.body.text) for block in lead)


def broken_table(part: Part) -> Block | None:
    """The paragraph that was meant to be the twin of a table."""
    if not isinstance(part.block, Table) or not part.section or not part.section.twin:
        return None
    return next((block for block in _paragraphs(part.section.twin) if _RULER.search(block.body.text)), None)


def spare_tables(part: Part) -> list[Table]:
    """The tables of its section that are as wide and have no twin: it may be one half of a split table."""
    lone = (other for other in (part.section.parts if part.section else ()) if not other.twin)
    return [other.block for other in lone if isinstance(other.block, Table) and other.form == part.form]
