"""Turns hand-written signature blocks into regions, where that loses nothing."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.op_pages import op_page_paths, ops_meant, subjects_of
from ptodoc.analysis.twins.pairs import twin_of
from ptodoc.generate.parts import marker_name, render_part
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Note, Place
from ptodoc.model.page import Fence
from ptodoc.model.region import generated_lines, region_text, with_margin
from ptodoc.model.snippet import Shown
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text


class _Block(Struct, frozen=True):
    place: Place
    ops: tuple[str, ...]
    margin: str
    obstacle: str


def adopt(facts: Facts) -> Iterator[Edit | Note]:
    """An edit for each block that becomes a region, and a note for each that stays."""
    paths = list(op_page_paths(facts))
    facts.prepare(read_snippets, paths)
    blocks = {path: found for path in paths if (found := _block(facts, path))}
    for path, block in blocks.items():
        twin = blocks.get(twin_of(facts, path))
        # Half of a pair would drift from the other half at the next change of the header.
        if twin and not block.obstacle and (twin.obstacle or set(twin.ops) != set(block.ops)):
            yield Note(block.place, "the twin's block cannot become the same region")
        elif block.obstacle:
            yield Note(block.place, block.obstacle)
        else:
            text = region_text("signature", block.ops, render_part(facts, path, "signature", block.ops).text)
            yield Edit(block.place, with_margin(text, block.margin))


def _block(facts: Facts, path: str) -> _Block | None:
    """The fence in which an op's page declares its op."""
    subjects = [op.name for op in subjects_of(facts, path)]
    shown = read_snippets(facts, path).declarations
    own = [each.overload.place.line for each in shown if each.overload.name in subjects]
    page = read_page(facts, path)
    if not own or not generated_lines(page).isdisjoint(own):
        return None
    fence = next(b for b in page.blocks if isinstance(b, Fence) and b.line <= own[0] <= b.end_line)
    inside = [each for each in shown if fence.line <= each.overload.place.line <= fence.end_line]
    names = list(dict.fromkeys(each.overload.name for each in inside))
    ops = [op for name in names for op in ops_meant(facts, name, path)[:1]]
    lines = read_text(facts, path).text.split("\n")
    margin = re.split("[`~]", lines[fence.line - 1])[0]
    obstacle = ""
    if len(ops) < len(names):
        obstacle = "the block declares something that is not an op"
    elif sum(each.overload.name in names for each in shown) > len(inside):
        obstacle = "the page spreads the overloads over several blocks"
    elif _holds_more(fence, inside, lines):
        obstacle = "the block holds comments or other code, which would be lost"
    elif not fence.closed or margin.strip(" \t>") or fence.info.strip().lower() != fence.language:
        obstacle = "the block's fence is not a plain one"
    place = Place(path, fence.line, len(margin) + 1, fence.end_line, len(lines[fence.end_line - 1]) + 1)
    return _Block(place, tuple(marker_name(facts, op) for op in ops), margin, obstacle)


def _holds_more(fence: Fence, declarations: list[Shown], lines: list[str]) -> bool:
    rest = {number: lines[number - 1] for number in range(fence.line + 1, fence.end_line)}
    for extent in (each.overload.extent for each in declarations):
        for number in range(extent.line, extent.end_line + 1):
            line = rest.get(number, "")
            start = extent.column - 1 if number == extent.line else 0
            end = extent.end_column - 1 if number == extent.end_line else len(line)
            rest[number] = line[:start] + " " * (end - start) + line[end:]
    has_text = any(line.strip(" \t>;") for line in rest.values())
    return has_text or any(each.has_comment or each.has_body for each in declarations)
