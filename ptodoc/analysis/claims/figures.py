"""The performance figures that a page gives, and what it says of where they come from."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ptodoc.analysis.claims.commands import SHELL_LANGUAGES
from ptodoc.analysis.claims.sentences import clause_around
from ptodoc.analysis.links.link_targets import is_local
from ptodoc.model.page import Block, Fence, Heading, Passage, Table, Verbatim, prose_of
from ptodoc.model.settings.claims import ClaimSettings
from ptodoc.model.settings.section import says
from ptodoc.model.strings import any_of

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
_OF_FIGURES = re.compile(
    r"measur|benchmark|\b(?:figures|numbers|results|timings|platform\W{0,2}:)|测[得量试]|实测|数据来源|数值|平台\W{0,2}[:：]",
    re.IGNORECASE,
)
_PAGE = re.compile("page|document|本[页文]")
_THIS_PAGE = re.compile(r"\bthis (?:page|document)\b|本[页文]", re.IGNORECASE)
_NEAR = 80  # characters
# What stands before a figure, or after it, that is no claim of its own.
_ROUGH_ASIDE = re.compile(r"[(（][^()（）]{0,20}(?:[~≈约]|\b(?:about|roughly|around))\s*$")
_CALCULATED = re.compile(r"[\d)]\s*[-+×*/÷]\s*[\d(][^=≈\n]*[=≈][\s*~]*$")
_NAMES = re.compile(r"\s*(?:(?:example|demo|sample|kernel|variant)s?\b|的?(?:示例|样例))", re.IGNORECASE)


class Figure(NamedTuple):
    block: Block
    passage: Passage  # the number and its unit, or a cell
    doubt: str = ""  # why it may not be a claim


def figures_in(claims: ClaimSettings, blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        cells = list(_measured_cells(claims, block)) if isinstance(block, Table) else []
        yield from (Figure(block, cell) for cell in cells)
        taken = set(map(id, cells))
        for passage in _words(block):
            for found in _in_sentences(claims, passage) if id(passage) not in taken else ():
                yield Figure(block, passage.part(*found.span()), _doubt(found))


def values_of(passage: Passage) -> set[float]:
    """Rounded, as a sentence quotes them."""
    return {round(float(number), 0) for number in _DECIMAL.findall(passage.text.replace(",", ""))}


def sources_in(claims: ClaimSettings, blocks: Iterable[Block]) -> Iterator[str]:
    """The clauses that say where figures come from. A comment may, too."""
    for block in blocks:
        is_comment = isinstance(block, Verbatim) and block.kind == "comment"
        for passage in (block.body,) if is_comment else _words(block):
            if cue := says(claims.source_cues, passage.text):
                clause = passage.text if is_comment else clause_around(passage, cue.start())
                if not says(claims.guess_cues, clause):
                    yield clause


def explicit_sources_in(claims: ClaimSettings, blocks: Iterable[Block]) -> list[str]:
    """The sources that speak of figures. Away from any, "the simulator" may be named for another reason."""
    found = sources_in(claims, blocks)
    return [clause for clause in found if _OF_FIGURES.search(clause) or says(claims.measures, clause)]


def describes_method(claims: ClaimSettings, blocks: list[Block]) -> bool:
    """Whether a section is about how the figures of the whole page were obtained."""
    heading = blocks[0].body.text if isinstance(blocks[0], Heading) and len(blocks) > 1 else ""
    # A clause is on one line and without comments, so its block need only have the noun.
    about_page = (b for b in blocks if isinstance(b, Table) or _PAGE.search(b.body.text.lower()))
    return bool(says(claims.method_headings, heading)) or any(
        map(_THIS_PAGE.search, explicit_sources_in(claims, about_page))
    )


class NamedFile(NamedTuple):
    name: str
    passage: Passage
    is_cited: bool  # as a source
    is_run: bool  # it stands in a command


def files_in(claims: ClaimSettings, blocks: Iterable[Block]) -> Iterator[NamedFile]:
    for block in blocks:
        is_run = isinstance(block, Fence) and block.language in SHELL_LANGUAGES
        for passage in (block.body,) if is_run else prose_of(block):
            links = (span for span in passage.of("link") if not is_local(span.value))
            remote = {at for span in links for at in range(span.start, span.end)}
            may_cite = "." in passage.text and says(claims.source_cues, passage.text)
            for found in _FILE.finditer(passage.text):
                if not found[0].startswith("/") and found.start() not in remote:
                    is_cited = bool(
                        may_cite and says(claims.source_cues, clause_around(passage, found.start()))
                    )
                    yield NamedFile(found[0], passage.part(*found.span()), is_cited, is_run)


def _words(block: Block) -> Iterable[Passage]:
    """A block's prose, or all of it if it is a listing of results."""
    is_listing = isinstance(block, Fence) and block.language in ("", "text", "txt")
    return (block.body,) if is_listing else prose_of(block)


def _measured_cells(claims: ClaimSettings, table: Table) -> Iterator[Passage]:
    heads = [says(claims.measures, cell.text) for cell in table.header]
    for row in table.rows:
        numeric = [
            at for at, cell in enumerate(row) if _NUMERIC_CELL.match(cell.text) or _TIME.search(cell.text)
        ]
        is_measure = numeric and says(claims.measures, row[0].text)
        yield from (row[at] for at in numeric if heads[at] or (at and is_measure))


def _in_sentences(claims: ClaimSettings, passage: Passage) -> list[re.Match[str]]:
    """A time is a figure only in a clause about performance: a timeout is not."""
    if not _DIGIT.search(passage.text):
        return []
    times = _TIME.finditer(passage.text)
    found = [time for time in times if says(claims.measures, clause_around(passage, time.start()))]
    found += _with_number(claims.units).finditer(passage.text)
    linked = {at for span in passage.of("link") for at in range(span.start, span.end)} if found else set()
    return sorted((each for each in found if each.start() not in linked), key=re.Match.start)


def _doubt(figure: re.Match[str]) -> str:
    before = figure.string[max(0, figure.start() - _NEAR) : figure.start()]
    if _ROUGH_ASIDE.search(before):
        return "a rough figure in passing"
    if _CALCULATED.search(before):
        return "the result of a calculation that the page shows"
    return "a figure in a name" if _NAMES.match(figure.string, figure.end()) else ""


@cache
def _with_number(units: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"{_NUMBER}[\s*`-]*{any_of(units)}", re.IGNORECASE)
