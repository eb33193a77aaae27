"""parity/structure and parity/facts. Each pair is compared once, when its Chinese page is checked."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from ptodoc.analysis.twins.alignment import overlap
from ptodoc.analysis.twins.code import TwinCode, differences, only_adds_steps
from ptodoc.analysis.twins.conflict import FACTS, STRUCTURE, Conflict, sides, subject, versus
from ptodoc.analysis.twins.links import TwinLinks
from ptodoc.analysis.twins.lookalikes import (
    broken_table,
    is_set_otherwise,
    is_told_in_prose,
    spare_tables,
    told_without_headings,
)
from ptodoc.analysis.twins.outline import Part, pair_up, parts_of, stretches
from ptodoc.analysis.twins.pairs import language_of, twin_of
from ptodoc.analysis.twins.splits import as_one_fence, split_listings
from ptodoc.analysis.twins.statements import prose_conflicts
from ptodoc.analysis.twins.tables import table_conflicts
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.page import Block, Fence, Heading, Page, Paragraph, Passage, Table, Verbatim
from ptodoc.readers.markdown.page import read_page

_MAX_NOTES = 8
_MAX_SEPARATE = 3  # differences in structure; twins with more are different documents
_NUMBERING = re.compile(r"(?:Step|步骤|第)? ?\d[\d.]*")


class _Side(NamedTuple):
    language: str
    page: Page
    parts: list[Part]

    def at(self, block: Block) -> Place:
        return Place(self.page.path, block.line)

    def coins(self, cell: Passage | None, twin: "_Side") -> bool:
        """Whether a cell is the name of an IR result that only this page's listings use."""
        if not cell or not cell.text.startswith("`%"):
            return False
        codes = [[part.code for part in side.parts if part.code] for side in (self, twin)]
        name = cell.text.strip("`%")
        return any(name in c.coined for c in codes[0]) and not any(name in c.tokens for c in codes[1])

    def only_has(self, part: Part) -> tuple[str, ...]:
        """The subject for a heading, fence or table without a twin."""
        first = part.code.by_line(part.block.body)[:1] if part.code else [_title(part.block)]
        names = [" ".join([type(part.block).__name__.lower(), *first])]
        return sides(names, ()) if self.language == "English" else sides((), names)

    def note(self, place: Place) -> Note:
        return Note(place, f"compare the {self.language} page")


def compare_twins(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    parity = facts.settings.parity
    if language_of(parity, path) != "zh" or not (twin := twin_of(facts, path)):
        return
    pages = read_page(facts, twin), read_page(facts, path)
    english = _Side("English", pages[0], parts_of(pages[0], parity))
    chinese = _Side("Chinese", pages[1], parts_of(pages[1], parity))
    outcomes = list(_compare(facts, english, chinese))
    yield from (outcome for outcome in outcomes if isinstance(outcome, Unchecked))
    # Mending one difference may move the finding of another to the other page, and must not make it new.
    findings = [replace(outcome, filed_under=path) for outcome in outcomes if isinstance(outcome, Finding)]
    layout = [finding for finding in findings if finding.rule == STRUCTURE]
    yield from (finding for finding in findings if finding.rule == FACTS)
    yield from layout if len(layout) <= _MAX_SEPARATE else [_as_one(layout, path)]


def _as_one(findings: list[Finding], chinese: str) -> Finding:
    """One finding with the subjects of all, at the first difference on the Chinese page."""
    first, *others = sorted(
        findings, key=lambda f: f.place if f.place.path == chinese else f.related[0].place
    )
    notes = (*first.related, *(Note(finding.place, finding.message) for finding in others))
    message = "the twins are laid out differently from here on"
    remedy = "decide which page is current, and translate it anew"
    subjects = tuple(each for finding in findings for each in finding.subjects)
    return Finding(
        STRUCTURE,
        first.place,
        message,
        label=first.message,
        related=notes,
        help=remedy,
        subjects=subjects,
        filed_under=chinese,
    )


def _compare(facts: Facts, english: _Side, chinese: _Side) -> Iterator[Finding | Unchecked]:
    in_order = pair_up(english.parts, chinese.parts)
    joined: set[Part] = set()
    for left, right in split_listings(english.parts, chinese.parts):
        joined.update(left, right)
        yield from _compare_code(
            facts, english, chinese, as_one_fence(left), as_one_fence(right), lambda: False
        )
    yield from _lone_parts(english, chinese, in_order, joined)
    yield from _lone_parts(chinese, english, {j: i for i, j in in_order.items()}, joined)
    pairs = [(part, part.twin) for part in english.parts if part.twin and part not in joined]
    in_parts = [finding for pair in pairs for finding in _compare_parts(facts, english, chinese, *pair)]
    yield from in_parts
    # A row that only one twin has is one finding, whatever it links to.
    reported = {(finding.place.path, finding.place.line) for finding in in_parts}
    in_prose = (_outcome(english, chinese, conflict) for conflict in _in_prose(facts, english, chinese))
    yield from (finding for finding in in_prose if (finding.place.path, finding.place.line) not in reported)


def _in_prose(facts: Facts, english: _Side, chinese: _Side) -> Iterator[Conflict]:
    translations = dict(stretches(chinese.page, chinese.parts))
    links = TwinLinks(facts, english.page, chinese.page)
    lone = {id(part.block) for side in (english, chinese) for part in side.parts if not part.twin}
    for start, blocks in stretches(english.page, english.parts):
        others = translations[start.twin if start else None]
        yield from prose_conflicts(_sentences(blocks), _sentences(others), facts.settings)
        if links.differ:
            yield from links.conflicts(_shared(blocks, lone), _shared(others, lone))


def _shared(blocks: list[Block], lone: set[int]) -> list[Block]:
    """The blocks, without the sections and tables that the twin lacks, which are findings already."""
    before = takewhile(lambda block: not (isinstance(block, Heading) and id(block) in lone), blocks)
    return [block for block in before if id(block) not in lone]


def _sentences(blocks: list[Block]) -> list[Passage]:
    """The prose, without the numbers of headings, which all shift when one section is missing."""
    sentences = []
    for block in blocks:
        if isinstance(block, Heading) and (number := _NUMBERING.match(block.body.text)):
            sentences.append(block.body.part(number.end(), len(block.body.text)))
        elif isinstance(block, (Heading, Paragraph)) or (
            isinstance(block, Verbatim) and block.kind == "math"
        ):
            sentences.append(block.body)
    return sentences


def _lone_parts(
    side: _Side, other: _Side, in_order: dict[int, int], joined: set[Part]
) -> Iterator[Finding | Unchecked]:
    paired, told = sorted(in_order), told_without_headings(side.parts)
    last_line = other.page.blocks[-1].end_line if other.page.blocks else 1
    for index, part in enumerate(side.parts):
        if not part.is_orphaned or part in joined or is_set_otherwise(part, other.page):
            continue
        block = part.block
        if broken := broken_table(part):
            message = f"this table is malformed, and the {side.language} page's is not"
            yield Finding(
                STRUCTURE,
                other.at(broken),
                message,
                related=(side.note(side.at(block)),),
                subjects=side.only_has(part),
            )
            continue
        if part in told or is_told_in_prose(part):
            reason = f"the {other.language} page has this in sentences, which are not compared with it"
            yield Unchecked(side.at(block), STRUCTURE, reason)
            continue
        # It belongs before whatever the next paired part is paired with.
        at = bisect_left(paired, index)
        line = other.parts[in_order[paired[at]]].block.line - 1 if at < len(paired) else last_line
        gap = Place(other.page.path, max(1, line))
        message = f"the {other.language} page has no {_counterpart(block)}"
        yield Finding(
            STRUCTURE, side.at(block), message, related=(other.note(gap),), subjects=side.only_has(part)
        )


def _title(block: Block) -> str:
    """A heading without its number, or a table's head without its padding."""
    return _NUMBERING.sub("", block.body.text, count=1) if isinstance(block, Heading) else block.body.text


def _counterpart(block: Block) -> str:
    if isinstance(block, Heading):
        return f"section to match `{block.body.text[:60].replace('`', '')}`"
    return f"{'table' if isinstance(block, Table) else 'fence'} to match this one"


def _compare_parts(
    facts: Facts, english: _Side, chinese: _Side, one: Part, other: Part
) -> Iterator[Finding | Unchecked]:
    match one.block, other.block:
        case Heading(level=level), Heading(level=translated) if level != translated:
            # Subsections that moved along with their section are the same fault.
            moved = one.section and one.section.twin is other.section and _shift(one.section) == _shift(one)
            # So is one that stands deeper because only its page has the section around it.
            around = (one if level > translated else other).section
            if not moved and not (around and around.is_orphaned):
                message = versus(f"a heading of level {level}", f"one of level {translated}")
                related = (english.note(english.at(one.block)),)
                subjects = (subject(f"levels {level} and {translated} of {_title(one.block)}"),)
                yield Finding(STRUCTURE, chinese.at(other.block), message, related=related, subjects=subjects)
        case Table() as left, Table() as right:
            for conflict in table_conflicts(
                left, right, (spare_tables(one), spare_tables(other)), facts.settings
            ):
                if not (
                    english.coins(conflict.english, chinese) and chinese.coins(conflict.chinese, english)
                ):
                    yield _outcome(english, chinese, conflict)
        case Fence() as left, Fence() as right if left.body.text != right.body.text:
            assert one.code and other.code
            yield from _compare_code(
                facts, english, chinese, one.code, other.code, lambda: _is_another_listing(one, other)
            )


def _is_another_listing(one: Part, other: Part) -> bool:
    """Two examples contradict each other only if they are meant to be the same one."""
    sections = [side.section for side in (one, other) if side.section]
    if sections and sections[0].twin is not sections[-1]:
        return True
    forms = [section.forms for section in sections]
    least = 0.4 if forms[:1] == forms[1:] else 0.7
    return len(one.marks | other.marks) > 4 and overlap(one.marks, other.marks) < least


def _shift(part: Part) -> int:
    return part.level - part.twin.level if part.twin else 0


def _compare_code(
    facts: Facts,
    english: _Side,
    chinese: _Side,
    one: TwinCode,
    other: TwinCode,
    is_another: Callable[[], bool],
) -> Iterator[Finding]:
    """One finding for a listing, with a subject for what differs on each line."""
    found = list(differences(one, other, facts.settings.parity))
    if not found:
        return
    is_other = only_adds_steps(one, found) or is_another()
    (left, right), path = found[0], chinese.page.path
    shown = [
        f"`{' '.join(piece.text[:200].split())[:70]}`" if piece.text else "nothing" for piece in found[0]
    ]
    further = sorted({piece.line for _, piece in found} - {right.line})[:_MAX_NOTES]
    notes = [
        Note(left.place(english.page.path), f"this page has {shown[1]} where the English has {shown[0]}")
    ]
    notes += [Note(Place(path, line), "the code differs again") for line in further]
    message = (
        "the twins show different code here" if is_other else "this code differs from the English page's"
    )
    subjects = sides(
        (line for piece, _ in found for line in one.by_line(piece)),
        (line for _, piece in found for line in other.by_line(piece)),
    )
    yield Finding(
        STRUCTURE if is_other else FACTS, right.place(path), message, related=tuple(notes), subjects=subjects
    )


def _outcome(english: _Side, chinese: _Side, conflict: Conflict) -> Finding | Unchecked:
    """Reports a conflict at the Chinese page, unless only the English one has something to point at."""
    left, right = (
        passage.place(side.page.path) if passage else Place(side.page.path, conflict.near)
        for side, passage in ((english, conflict.english), (chinese, conflict.chinese))
    )
    place, note = (right, english.note(left)) if conflict.chinese else (left, chinese.note(right))
    if not conflict.subjects:
        return Unchecked(place, conflict.rule, conflict.message)
    return Finding(conflict.rule, place, conflict.message, related=(note,), subjects=conflict.subjects)
