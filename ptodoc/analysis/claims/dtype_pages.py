"""All that an op's page claims about element types, wherever it stands."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from ptodoc.analysis.claims.dtype_tables import LABEL, TableReader
from ptodoc.analysis.claims.lead_ins import lead_ins
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.dtype import DtypeClaim
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Page, Paragraph, Table
from ptodoc.model.region import generated_lines
from ptodoc.model.settings import Settings
from ptodoc.readers.markdown.page import read_page

_MOST_BESIDE = 8


@fact
def op_claims(facts: Facts, path: str) -> tuple[DtypeClaim, ...]:
    """What an op's page says about element types. Other pages have no such claims."""
    claims = list(_claims_of(read_page(facts, path), facts.settings)) if subjects_of(facts, path) else []
    leads: dict[int, tuple[str, ...]] = {}
    for claim in (claim for claim in claims if claim.lead_in and claim.kind == "closed"):
        leads[claim.lead_in] = (*leads.get(claim.lead_in, ())[:_MOST_BESIDE], *claim.about[:1])
    return tuple(replace(claim, beside=leads.get(claim.lead_in, ())) for claim in claims)


def _claims_of(page: Page, settings: Settings) -> Iterator[DtypeClaim]:
    """What ptodoc generated is for `generate/stale` to judge."""
    reader, generated = TableReader(settings), generated_lines(page)
    for (headings, block), leads in zip(page.outline(), lead_ins(page), strict=True):
        if block.line in generated:
            continue
        context = [above.body.text[:LABEL] for above in (*headings[1:], *leads)]
        claims: Iterator[DtypeClaim] = iter(())
        if isinstance(block, Table):
            claims = chain(reader.table(block, context), reader.in_cells(block, context))
        elif isinstance(block, Paragraph):
            claims = reader.sentences(block.body, context)
        section, lead_in = (above[-1].line if above else 0 for above in (headings, leads))
        yield from (replace(claim, section=section, lead_in=lead_in) for claim in claims)
