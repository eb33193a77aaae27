"""Lines up the headings, fences and tables of two twins."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ptodoc.checks.twin_alignment import align, moved, overlap
from ptodoc.checks.twin_code import Code
from ptodoc.model.page import Block, Fence, Heading, Page, Paragraph, Passage, Table, prose_of
from ptodoc.model.settings.parity import ParitySettings
from ptodoc.model.settings.section import says

_WORD = re.compile(r"[A-Za-z_]\w*|\d+", re.ASCII)
# What a translation leaves as it is: code, numbers, and names that are not ordinary words.
_KEPT = re.compile(r"`([^`]+)`|\b([a-zA-Z]*(?:[\d_]|[a-zA-Z][A-Z])\w*)", re.ASCII)


def marks_of(text: str) -> frozenset[str]:
    return frozenset(
        word for code, name in _KEPT.findall(text) for word in (_WORD.findall(code) if code else (name,))
    )


@dataclass(eq=False)
class Part:
    """A heading with its own blocks, a fence or a table."""

    block: Heading | Fence | Table
    section: "Part | None"  # the heading that it stands under
    topic: int = -1  # of a heading: its entry in `parity.headings`
    content: list[Block] = field(default_factory=list)
    twin: "Part | None" = None

    @cached_property
    def code(self) -> Code | None:
        return Code(self.block) if isinstance(self.block, Fence) else None

    @cached_property
    def marks(self) -> frozenset[str]:
        if self.code:
            return frozenset(filter(_WORD.match, set(self.code.tokens)))
        prose = marks_of(
            " ".join(cell.text for block in (self.block, *self.content) for cell in prose_of(block))
        )
        code = (block.body.text for block in self.content if isinstance(block, Fence))
        return prose.union(*map(_WORD.findall, code))

    @cached_property
    def title(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self.block.body.text.lower()))

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """How many paragraphs, list items, fences and tables a section has."""
        kinds: list[object] = [
            block.role if isinstance(block, Paragraph) else type(block) for block in self.content
        ]
        return tuple(map(kinds.count, ("prose", "item", Fence, Table)))

    @property
    def is_orphaned(self) -> bool:
        """It has no counterpart, and its section does not explain that by having none either."""
        return self.twin is None and (self.section is None or self.section.twin is not None)


def parts_of(page: Page, settings: ParitySettings) -> list[Part]:
    parts: list[Part] = []
    by_line: dict[int, Part] = {}
    for above, block in page.outline():
        if isinstance(block, Heading):
            parent = by_line[above[-2].line] if len(above) > 1 else None
            by_line[block.line] = Part(block, parent, _topic(block.body, settings))
            parts.append(by_line[block.line])
            continue
        section = by_line[above[-1].line] if above else None
        if section:
            section.content.append(block)
        if isinstance(block, Table) or (isinstance(block, Fence) and block.body.text.strip()):
            parts.append(Part(block, section))
    return parts


def _topic(heading: Passage, settings: ParitySettings) -> int:
    found = says(tuple(f"(?P<t{i}>^(?:{names})$)" for i, names in enumerate(settings.headings)), heading.text)
    return int(str(found.lastgroup)[1:]) if found else -1


def pair_up(english: list[Part], chinese: list[Part]) -> dict[int, int]:
    """Sets each part's `twin`, and returns the pairs that stand in the same order."""
    if [_form(part) for part in english] == [_form(part) for part in chinese]:
        pairs = {index: index for index in range(len(english))}
    else:
        pairs = align(english, chinese, _key, _score)
    for i, j in (pairs | moved(english, chinese, pairs, _is_same)).items():
        english[i].twin, chinese[j].twin = chinese[j], english[i]
    return pairs


def _form(part: Part) -> Hashable:
    block = part.block
    if isinstance(block, Heading):
        return block.level, part.topic
    return block.language if isinstance(block, Fence) else len(block.header)


def _key(part: Part) -> Hashable:
    if isinstance(part.block, Fence):
        return part.block.body.text
    return (_form(part), part.marks) if len(part.marks) > 3 else object()


def _score(one: Part, other: Part) -> float:
    if type(one.block) is not type(other.block):
        return 0
    alike, same_form = overlap(one.marks, other.marks), _form(one) == _form(other)
    if not isinstance(one.block, Heading):
        return alike + 0.3 if same_form else alike - 0.25
    assert isinstance(other.block, Heading)
    score = alike + (0.2 if one.block.level == other.block.level else -0.8)
    score += 0.1 * sum(
        min(a, b) / max(a, b) if a != b else 1 for a, b in zip(one.shape, other.shape, strict=True)
    )
    if one.block.level == other.block.level == 1:
        score += 1  # titles, whatever stands below them
    if one.topic >= 0 and other.topic >= 0:
        return score + 1.5 if one.topic == other.topic else 0
    return score + (overlap(one.title, other.title) if one.title and other.title else 0)


def _is_same(one: Part, other: Part) -> bool:
    if type(one.block) is not type(other.block):
        return False
    return one.topic == other.topic >= 0 or (bool(one.marks) and overlap(one.marks, other.marks) >= 0.6)


def stretches(page: Page, parts: list[Part]) -> Iterator[tuple[Part | None, list[Block]]]:
    """The blocks from each heading that has a twin up to the next: what the twin's stretch must say too."""
    starts = {part.block.line: part for part in parts if part.twin and isinstance(part.block, Heading)}
    start = None
    blocks: list[Block] = []
    for block in page.blocks:
        if isinstance(block, Heading) and block.line in starts:
            yield start, blocks
            start, blocks = starts[block.line], []
        blocks.append(block)
    yield start, blocks
