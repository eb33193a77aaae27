"""parity/structure and parity/facts. Each pair is compared once, when its Chinese page is checked."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ptodoc.checks.twin_code import Code, differences
from ptodoc.checks.twin_links import TwinLinks
from ptodoc.checks.twin_outline import Part, pair_up, parts_of, stretches
from ptodoc.checks.twin_statements import Conflict, prose_conflicts, versus
from ptodoc.checks.twin_tables import table_conflicts
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place
from ptodoc.model.page import PAGE, Block, Fence, Heading, Page, Paragraph, Passage, Table, prose_of
from ptodoc.model.twins import language_of, twin_of

_MAX_NOTES = 8


class _Side(NamedTuple):
    language: str
    page: Page
    parts: list[Part]

    def at(self, block: Block) -> Place:
        return Place(self.page.path, block.line)

    def note(self, place: Place) -> Note:
        return Note(place, f"compare the {self.language} page")


def compare_twins(facts: Facts, path: str) -> Iterator[Finding]:
    parity = facts.settings.parity
    if language_of(parity, path) != "zh" or not (twin := twin_of(facts, path)):
        return
    pages = facts.get(PAGE, twin), facts.get(PAGE, path)
    english = _Side("English", pages[0], parts_of(pages[0], parity))
    chinese = _Side("Chinese", pages[1], parts_of(pages[1], parity))
    in_order = pair_up(english.parts, chinese.parts)
    yield from _lone_parts(english, chinese, in_order)
    yield from _lone_parts(chinese, english, {j: i for i, j in in_order.items()})
    for part in english.parts:
        if part.twin:
            yield from _compare_parts(facts, english, chinese, part, part.twin)
    translations = dict(stretches(chinese.page, chinese.parts))
    links = TwinLinks(facts, *pages)
    for start, blocks in stretches(english.page, english.parts):
        others = translations[start.twin if start else None]
        own, translated = _shared(blocks), _shared(others)
        conflicts = [*prose_conflicts(_sentences(blocks), _sentences(others), facts.settings)]
        conflicts += links.conflicts(own, translated)
        around = (start.block.line, start.twin.block.line) if start and start.twin else (1, 1)
        yield from (_finding(english, chinese, conflict, around) for conflict in conflicts)


def _shared(blocks: list[Block]) -> list[Block]:
    """Up to the first section that the twin lacks, which is a finding already."""
    return blocks[: next((i for i, block in enumerate(blocks) if i and isinstance(block, Heading)), None)]


def _sentences(blocks: list[Block]) -> list[Passage]:
    return [block.body for block in blocks if isinstance(block, Heading | Paragraph)]


def _lone_parts(side: _Side, other: _Side, in_order: dict[int, int]) -> Iterator[Finding]:
    paired = sorted(in_order)
    for index, part in enumerate(side.parts):
        if not part.is_orphaned or _is_inline_in(part, other.page):
            continue
        block = part.block
        what = "table" if isinstance(block, Table) else "fence"
        what = f"section `{block.body.text[:60].replace('`', '')}`" if isinstance(block, Heading) else what
        # It belongs after what the last paired part before it is paired with.
        before = bisect_left(paired, index)
        gap = Place(
            other.page.path, other.parts[in_order[paired[before - 1]]].block.end_line if before else 1
        )
        message = f"the {other.language} page has nothing to match this {what}"
        yield Finding("parity/structure", side.at(block), message, related=(other.note(gap),))


def _is_inline_in(part: Part, twin: Page) -> bool:
    """A line of code may be fenced in one twin and quoted in a sentence of the other."""
    section = part.section and part.section.twin
    if not part.code or not section:
        return False
    quoted = (span.value for block in section.content for p in prose_of(block) for span in p.of("code"))
    return "".join(part.code.tokens) in {re.sub(r"\s", "", code) for code in quoted}


def _compare_parts(facts: Facts, english: _Side, chinese: _Side, one: Part, other: Part) -> Iterator[Finding]:
    here, there = chinese.at(other.block), (english.note(english.at(one.block)),)
    match one.block, other.block:
        case Heading(level=level), Heading(level=translated) if level != translated:
            # Subsections that moved along with their section are the same fault.
            if not (one.section and one.section.twin is other.section and _shift(one.section) == _shift(one)):
                message = versus(f"a heading of level {level}", f"one of level {translated}")
                yield Finding("parity/structure", here, message, related=there)
        case Table() as left, Table() as right:
            if len(left.header) != len(right.header):
                message = versus(f"a table of {len(left.header)} columns", f"one of {len(right.header)}")
                yield Finding("parity/structure", here, message, related=there)
                return
            for conflict in table_conflicts(left, right, facts.settings):
                yield _finding(english, chinese, conflict, (left.line, right.line))
        case Fence() as left, Fence() as right if left.body.text != right.body.text:
            if found := list(differences(Code(left), Code(right), facts.settings.parity)):
                yield _code_finding(english, chinese, found)


def _shift(part: Part) -> int:
    blocks = part.block, part.twin and part.twin.block
    return (
        blocks[0].level - blocks[1].level
        if isinstance(blocks[0], Heading) and isinstance(blocks[1], Heading)
        else 0
    )


def _code_finding(english: _Side, chinese: _Side, found: list[tuple[Passage, Passage]]) -> Finding:
    """One for a fence, at its first difference."""
    (left, right), path = found[0], chinese.page.path
    shown = (
        f"`{' '.join(piece.text[:200].split())[:70]}`" if piece.text else "nothing" for piece in found[0]
    )
    further = sorted({piece.line for _, piece in found} - {right.line})[:_MAX_NOTES]
    notes = (
        english.note(left.place(english.page.path)),
        *(Note(Place(path, line), "it differs again") for line in further),
    )
    return Finding("parity/facts", right.place(path), f"the code differs: {versus(*shown)}", related=notes)


def _finding(english: _Side, chinese: _Side, conflict: Conflict, around: tuple[int, int]) -> Finding:
    """At the Chinese page, unless only the English one has something to point at.

    `around` has the lines that stand in for a side that has nothing.
    """
    left, right = (
        passage.place(side.page.path) if passage else Place(side.page.path, line)
        for side, passage, line in zip(
            (english, chinese), (conflict.english, conflict.chinese), around, strict=True
        )
    )
    place, note = (right, english.note(left)) if conflict.chinese else (left, chinese.note(right))
    return Finding(conflict.rule, place, conflict.message, related=(note,))
