"""claim/unsourced-figure."""

from collections.abc import Iterator
from functools import cache

from ptodoc.analysis.claims.figures import (
    Figure,
    describes_method,
    explicit_sources_in,
    figures_in,
    files_in,
    sources_in,
    values_of,
)
from ptodoc.analysis.links.paths import paths_meant
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Unchecked
from ptodoc.model.page import MARKDOWN_SUFFIXES, Block, Table, prose_of
from ptodoc.readers.markdown.page import read_page

_RULE = "claim/unsourced-figure"


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    claims, sections = facts.settings.claims, read_page(facts, path).sections
    figures = [list(figures_in(claims, section.blocks)) for section in sections]
    if not any(figures):
        return
    blocks_at = {each.blocks[0].line: each.blocks for each in sections}
    names_source = cache(lambda line: any(sources_in(claims, blocks_at[line])))
    has_method = cache(lambda: any(describes_method(claims, each.blocks) for each in sections))
    measured: set[float] = set()
    unsourced = []
    for index, section in enumerate(sections):
        claimed = [figure for figure in figures[index] if not figure.doubt]
        if not figures[index]:
            continue
        # A source covers this section from under an enclosing heading, and from the section just above
        # if that has no figures or table of its own for the source to be about.
        above = sections[index - 1].blocks if index and not figures[index - 1] else []
        above = [] if any(isinstance(block, Table) for block in above) else above
        has_source = any(names_source(block.line) for block in (section.blocks[0], *section.above))
        has_source = has_source or has_method() or bool(explicit_sources_in(claims, above))
        finding = _judge(facts, path, claimed or figures[index], section.blocks, has_source)
        if not finding:
            tables = (block for block in section.blocks if isinstance(block, Table))
            measured.update(*(values_of(cell) for table in tables for cell in prose_of(table)))
            measured.update(*(values_of(figure.passage) for figure in claimed))
        elif claimed:
            unsourced.append((finding, claimed))
        else:
            yield Unchecked(finding.place, _RULE, f"this is {figures[index][0].doubt}")
    # A sentence may quote figures that have their source. Another table needs a source of its own.
    for finding, claimed in unsourced:
        if finding.related or any(
            isinstance(figure.block, Table) or values_of(figure.passage) - measured for figure in claimed
        ):
            yield finding


def _judge(
    facts: Facts, path: str, figures: list[Figure], blocks: list[Block], has_source: bool
) -> Finding | None:
    place, absent = figures[0].passage.place(path), []
    for file in files_in(facts.settings.claims, blocks):
        if paths_meant(facts, path, file.name):
            has_source = has_source or not file.name.endswith(MARKDOWN_SUFFIXES)
        elif not file.is_run:
            absent.append(file)
    # A file that is only mentioned may be an output. It matters when the figures have nothing else to go on.
    absent = [file for file in absent if file.is_cited] or ([] if has_source else absent)
    if absent:
        message = f"these figures rest on {absent[0].name}, which is not in the repository"
        related = (Note(absent[0].passage.place(path), "it is named"),)
        names = tuple(dict.fromkeys(file.name for file in absent))
        return Finding(_RULE, place, message, related=related, subjects=names)
    if has_source:
        return None
    remedy = "say what they were measured on, or name the file or the specification that has them"
    message = "this section gives performance figures, but does not say where they come from"
    subjects = (" ".join(figure.passage.text[:40].replace("*", "").split()) for figure in figures)
    return Finding(_RULE, place, message, help=remedy, subjects=tuple(dict.fromkeys(subjects)))
