"""Scaffolds a missing twin: a copy with its own links and regions, and marks for the translator."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptodoc.analysis.links.anchors import anchor_in_twin
from ptodoc.analysis.links.link_repairs import redirect
from ptodoc.analysis.links.link_targets import Link, links_on
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.analysis.twins.expected import lacking_twins
from ptodoc.analysis.twins.pairs import CHINESE, language_of, twin_path
from ptodoc.generate.markup import relative_link
from ptodoc.generate.parts import marker_name, render_if_known
from ptodoc.generate.placeholders import TO_TRANSLATE, to_write
from ptodoc.generate.regions import read_regions
from ptodoc.model.facts import Facts, Sources
from ptodoc.model.finding import Edit, Place
from ptodoc.model.page import Block, Heading, prose_of
from ptodoc.model.region import PARTS_OF_THE_PROJECT, generated_lines
from ptodoc.model.strings import beside
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.edits import with_edits
from ptodoc.workspace.files import read_text

_WORDS = re.compile(rf"[a-z]{{2}}|{CHINESE.pattern}")


class Twin(NamedTuple):
    of: str

    @property
    def name(self) -> str:
        return f"the twin of {self.of}"


def lacking(facts: Facts) -> Iterator[str]:
    """The pages that `parity/missing-page` asks a twin of. A Chinese page under an English name must move."""
    for path in lacking_twins(facts):
        is_misnamed = language_of(facts.settings.parity, path) == "en" and CHINESE.search(
            read_page(facts, path).title
        )
        if not is_misnamed and (twin := twin_path(facts, path)) and facts.kind(twin) != "file":
            yield path


def scaffold(sources: Sources, path: str, twin: str, compile: bool) -> bytes:
    generated = generated_lines(read_page(sources, path))
    links = [link for link in links_on(sources, path) if link.passage.line not in generated]
    edits = [
        *_regions(sources, path, twin, compile),
        *(edit for link in links for edit in _redirected(sources, link, path, twin)),
        *_prose(sources, path, twin, keeps_headings=any(link.target == path for link in links)),
    ]
    return with_edits(sources.read(path), edits)


def _regions(facts: Facts, path: str, twin: str, compile: bool) -> Iterator[Edit]:
    own = [marker_name(facts, op) for op in subjects_of(facts, path)]
    for region in read_regions(facts, path)[0] if facts.settings.api.headers else ():
        names = region.ops or ([] if region.part in PARTS_OF_THE_PROJECT else own)
        if fresh := render_if_known(facts, twin, region.part, names, [twin], compile, region.noted):
            yield region.refreshed(fresh.text)


def _redirected(facts: Facts, link: Link, path: str, twin: str) -> Iterator[Edit]:
    """Redirects a link to the page in the twin's language, if there is one.

    The link to the twin leads back.
    """
    is_relative = link.target == beside(path, link.address)
    target, anchor, parity = link.target, "", facts.settings.parity
    if target == twin:
        target = path
    elif link.to_page and language_of(parity, target) == language_of(parity, path):
        other = twin_path(facts, target)
        if other and facts.kind(other) == "file":
            target, anchor = other, link.anchor and anchor_in_twin(facts, target, other, link.anchor)
    is_moved = anchor or relative_link(twin, target) != relative_link(path, link.target)
    if link.address and is_relative and is_moved:
        yield from redirect(twin, link, target, anchor)


def _prose(facts: Facts, path: str, twin: str, keeps_headings: bool) -> Iterator[Edit]:
    """Translates what ptodoc itself wrote, and marks each section that has any other prose."""
    old, new = (language_of(facts.settings.parity, page) for page in (path, twin))
    sections = facts.settings.generate.sections
    known = {to_write(s.to_write, old): to_write(s.to_write, new) for s in sections if s.to_write}
    if not keeps_headings:
        known |= {s.title.of(old): s.title.of(new) for s in sections if s.title}
    page, lines = read_page(facts, path), read_text(facts, path).text.split("\n")
    generated, mark = generated_lines(page), TO_TRANSLATE.of(new)
    for section in page.sections:
        blocks = [block for block in section.blocks if block.line not in generated]
        yield from (Edit(b.body.place(path), known[b.body.text]) for b in blocks if b.body.text in known)
        if any(block.body.text not in known and _has_words(block) for block in blocks):
            first = next(block for block in blocks if prose_of(block))
            if isinstance(first, Heading) and not first.containers:
                is_tight = any(lines[first.end_line : first.end_line + 1])
                end = Place(path, first.end_line, len(lines[first.end_line - 1]) + 1)
                yield Edit(end, f"\n\n{mark}" + "\n" * is_tight)
            elif not section.above:
                yield Edit(Place(path, first.line), f"{mark}\n\n")


def _has_words(block: Block) -> bool:
    return any(_WORDS.search(re.sub("`[^`]*`", "", passage.text)) for passage in prose_of(block))
