"""Lines up the headings, fences and tables of two twins."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from ptodoc.analysis.twins.alignment import align, moved, overlap
from ptodoc.analysis.twins.code import TwinCode
from ptodoc.model.page import Block, Fence, Heading, Page, Paragraph, Table, prose_of
from ptodoc.model.settings.parity import ParitySettings
from ptodoc.model.settings.section import says

_WORD = re.compile(r"[A-Za-z_]\w*|\d+", re.ASCII)
# What a translation leaves as it is: code, numbers, and names that are not ordinary words.
_KEPT = re.compile(r"`[^`]+`|\b(?:[a-zA-Z][a-z]*+[\dA-Z_]|[\d_])\w*", re.ASCII)


def marks_in(text: str) -> list[str]:
    return _WORD.findall(" ".join(_KEPT.findall(text)))


def marks_of(text: str) -> frozenset[str]:
    return frozenset(marks_in(text))


@dataclass(eq=False)
class Part:
    """A heading with its own blocks, a fence or a table."""

    block: Heading | Fence | Table
    section: "Part | None"  # the heading that it stands under
    level: int = 0  # of a heading
    topic: int = -1  # of a heading: its entry in `parity.headings`
    content: list[Block] = field(default_factory=list)
    parts: list["Part"] = field(default_factory=list)  # of a heading: those directly under it
    twin: "Part | None" = None

    def __post_init__(self) -> None:
        self.form: Hashable
        if isinstance(self.block, Heading):
            self.form = self.block.level, self.topic
        elif isinstance(self.block, Fence):
            self.form = self.block.language or "text"
        else:
            self.form = len(self.block.header)
        if self.section:
            self.section.parts.append(self)

    @cached_property
    def forms(self) -> Counter[Hashable]:
        return Counter(part.form for part in self.parts)

    @cached_property
    def code(self) -> TwinCode | None:
        return TwinCode(self.block) if isinstance(self.block, Fence) else None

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

    @cached_property
    def subsections(self) -> int:
        return sum(bool(part.level) for part in self.parts)

    @property
    def is_orphaned(self) -> bool:
        """Whether it has no counterpart, and its section does not explain that by having none either."""
        return self.twin is None and (self.section is None or self.section.twin is not None)


def parts_of(page: Page, settings: ParitySettings) -> list[Part]:
    parts: list[Part] = []
    section: Part | None = None
    for block in page.blocks:
        if isinstance(block, Heading):
            while section and section.level >= block.level:
                section = section.section
            section = Part(block, section, block.level, _topic(block.body.text, settings.headings))
            parts.append(section)
            continue
        if section:
            section.content.append(block)
        if isinstance(block, Table) or (isinstance(block, Fence) and block.body.text.strip()):
            parts.append(Part(block, section))
    return parts


@lru_cache(maxsize=4096)
def _topic(heading: str, topics: tuple[str, ...]) -> int:
    found = says(_numbered(topics), heading)
    return int(str(found.lastgroup)[1:]) if found else -1


@cache
def _numbered(topics: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"^(?P<t{index}>{names})$" for index, names in enumerate(topics))


def pair_up(english: list[Part], chinese: list[Part]) -> dict[int, int]:
    """Sets each part's `twin`, and returns the pairs that stand in the same order."""
    if [part.form for part in english] == [part.form for part in chinese]:
        pairs = {index: index for index in range(len(english))}
    else:
        pairs = align(english, chinese, _key, _score)
        pairs = {i: j for i, j in pairs.items() if not _is_stand_in(english[i], chinese[j])}
    for i, j in (pairs | moved(english, chinese, pairs, _is_same)).items():
        _join(english[i], chinese[j])
    _pair_moved(english)
    return pairs


def _join(one: Part, other: Part) -> None:
    one.twin, other.twin = other, one


def _is_stand_in(one: Part, other: Part) -> bool:
    """A heading that merely stands where the twin of a moved one would be."""
    known, unknown = (one, other) if one.topic > other.topic else (other, one)
    return known.topic > unknown.topic and bool(unknown.section and known.form in unknown.section.forms)


def _pair_moved(english: list[Part]) -> None:
    """What was moved is known by what it holds, or by being all that is left of its kind in a section."""
    for part in reversed(english):
        one, other = part.section, part.twin and part.twin.section
        if one and other and not one.twin and not other.twin:
            _join(one, other)
    for section in english:
        lone = [part for part in section.parts if not part.twin]
        spare = [part for part in section.twin.parts if not part.twin] if lone and section.twin else []
        if len(lone) == len(spare) and all(_may_be_twins(*pair) for pair in zip(lone, spare, strict=True)):
            for pair in zip(lone, spare, strict=True):
                _join(*pair)


def _may_be_twins(one: Part, other: Part) -> bool:
    """A table that was given other columns keeps little else than some of its names."""
    are_tables = isinstance(one.block, Table) and isinstance(other.block, Table)
    return _score(one, other) > 0 or (are_tables and len(one.marks & other.marks) >= 3)


def _key(part: Part) -> Hashable:
    if isinstance(part.block, Fence):
        return part.block.body.text
    return (part.form, part.marks) if len(part.marks) > 3 else object()


def _score(one: Part, other: Part) -> float:
    if type(one.block) is not type(other.block):
        return 0
    if one.topic != other.topic and one.topic >= 0 <= other.topic:
        return 0
    alike, same_form = overlap(one.marks, other.marks), one.form == other.form
    if not one.level:
        return alike + 0.3 if same_form else alike - 0.25
    score = alike + (0.2 if one.level == other.level else -0.8)
    score += 0.1 * _proportion((*one.shape, one.subsections), (*other.shape, other.subsections))
    if one.level == other.level == 1:
        score += 1  # titles, whatever stands below them
    if one.topic == other.topic >= 0:
        return score + 1.5
    return score + (overlap(one.title, other.title) if one.title and other.title else 0)


@lru_cache(maxsize=4096)
def _proportion(one: tuple[int, ...], other: tuple[int, ...]) -> float:
    return sum(min(a, b) / max(a, b) if a != b else 1 for a, b in zip(one, other, strict=True))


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
