"""claim/unsourced-figure."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from ptodoc.analysis.claims.cues import sentence_around
from ptodoc.analysis.link_targets import is_local
from ptodoc.checks.link.source_path import is_there
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place
from ptodoc.model.page import Block, Fence, Passage, Section, Table, prose_of
from ptodoc.model.settings.claims import ClaimSettings
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page

_NUMBER = r"[0-9](?<![A-Za-z0-9_./].)(?<![0-9],.)[0-9]*+(?:[.,][0-9]+)*+"
_DECIMAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_DIGIT = re.compile("[0-9]")
_TIME = re.compile(_NUMBER + r"[\s*`]*(?:[nuµμm]s(?![A-Za-z])|[纳微毫]秒)")
_NUMERIC_CELL = re.compile(
    r"[\s*`~≈<>≤≥约]*(?:O\()?(?>\d+(?:[.,]\d+)*)"
    r"(?![A-Za-z0-9_]|-bit| ?[x×] ?\d| ?个?[分小天月年位]| ?(?:min|hour|day|month|year|bit))"
)
_FILE = re.compile(
    r"(?<![\w./~-])[\w./~-]*\w\.(?:csv|tsv|json|txt|log|xlsx?|ya?ml|md|py|sh|[ch](?:pp)?)(?!\w|\.\w)",
    re.ASCII,
)


def check(facts: Facts, path: str) -> Iterator[Finding]:
    claims = facts.settings.claims
    sections = {each.above[-1].line if each.above else 0: each for each in read_page(facts, path).sections}
    measured: set[float] = set()
    unsourced = []
    for section in sections.values():
        figures = list(_figures(claims, section.blocks))
        if not figures:
            continue
        # A source that is named under an enclosing heading covers this section too.
        wider = [sections[heading.line] for heading in section.above[:-1]]
        if finding := _judge(facts, path, figures[0][1].place(path), section, wider):
            unsourced.append((finding, figures))
        else:
            tables = (block for block in section.blocks if isinstance(block, Table))
            measured.update(*(_rounded(cell) for table in tables for cell in prose_of(table)))
    # A sentence may quote a table that has its source. Another table needs a source of its own.
    for finding, figures in unsourced:
        if finding.related or any(
            isinstance(b, Table) or _rounded(figure) - measured for b, figure in figures
        ):
            yield finding


def _rounded(passage: Passage) -> set[float]:
    return {round(float(number), 0) for number in _DECIMAL.findall(passage.text.replace(",", ""))}


def _words(block: Block) -> Iterable[Passage]:
    """Its prose, or all of it if it is a listing of results."""
    is_listing = isinstance(block, Fence) and block.language in ("", "text", "txt")
    return (block.body,) if is_listing else prose_of(block)


def _figures(claims: ClaimSettings, blocks: list[Block]) -> Iterator[tuple[Block, Passage]]:
    for block in blocks:
        if isinstance(block, Table):
            yield from ((block, cell) for cell in _measured_cells(claims, block))
        for passage in _words(block):
            if _DIGIT.search(passage.text) and (found := _figure_in(claims, passage)):
                yield block, passage.part(*found.span())


def _measured_cells(claims: ClaimSettings, table: Table) -> Iterator[Passage]:
    heads = [says(claims.measures, cell.text) for cell in table.header]
    for row in table.rows:
        numeric = [
            at for at, cell in enumerate(row) if _NUMERIC_CELL.match(cell.text) or _TIME.search(cell.text)
        ]
        is_measure = numeric and says(claims.measures, row[0].text)
        yield from (row[at] for at in numeric if heads[at] or (at and is_measure))


def _figure_in(claims: ClaimSettings, passage: Passage) -> re.Match[str] | None:
    found = says(_with_number(claims.units), passage.text)
    if not found and (time := _TIME.search(passage.text)):
        return time if says(claims.measures, sentence_around(passage, time.start())) else None
    return found


@cache
def _with_number(units: tuple[str, ...]) -> tuple[str, ...]:
    return (rf"{_NUMBER}[\s*`-]*(?:{'|'.join(units)})",) if units else ()


def _judge(facts: Facts, path: str, figure: Place, section: Section, wider: list[Section]) -> Finding | None:
    claims = facts.settings.claims
    blocks = [block for each in (section, *wider) for block in each.blocks]
    has_source = any(_names_source(claims, passage) for block in blocks for passage in _words(block))
    absent = []
    for passage in (passage for block in blocks for passage in prose_of(block)):
        is_own = section.blocks[0].line <= passage.line <= section.blocks[-1].end_line
        for name, place, is_cited in _files(claims, path, passage):
            if is_own and not is_there(facts, path, name):
                absent.append((not is_cited, place, name))
            elif is_own and not name.endswith(".md"):
                has_source = True
    # A file that is only mentioned may be an output. It matters when the figures have nothing else to go on.
    if absent and not (min(absent)[0] and has_source):
        _, place, name = min(absent)
        message = f"these figures rest on {name}, which is not in the repository"
        return Finding("claim/unsourced-figure", figure, message, related=(Note(place, "it is named"),))
    remedy = "say what they were measured on, or name the file or the specification that has them"
    message = "this section gives performance figures, but does not say where they come from"
    return None if has_source else Finding("claim/unsourced-figure", figure, message, help=remedy)


def _names_source(claims: ClaimSettings, passage: Passage) -> bool:
    cue = says(claims.source_cues, passage.text)
    return bool(cue and not says(claims.guess_cues, sentence_around(passage, cue.start())))


def _files(claims: ClaimSettings, path: str, passage: Passage) -> Iterator[tuple[str, Place, bool]]:
    """The files that a passage names, and whether it cites each as a source."""
    remote = {at for s in passage.of("link") if not is_local(s.value) for at in range(s.start, s.end)}
    for found in _FILE.finditer(passage.text):
        if not found[0].startswith("/") and found.start() not in remote:
            is_cited = bool(says(claims.source_cues, sentence_around(passage, found.start())))
            yield found[0], passage.place(path, *found.span()), is_cited
