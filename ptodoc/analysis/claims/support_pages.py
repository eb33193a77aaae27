"""All that a page claims about backends, wherever it stands."""

import re
from collections.abc import Iterator

from ptodoc.analysis.claims.sentences import clause_around
from ptodoc.analysis.claims.support import SupportClaim
from ptodoc.analysis.claims.support_sentences import sentence_claims
from ptodoc.analysis.claims.support_tables import row_op, status_claims, why_narrower
from ptodoc.analysis.claims.target_names import names_a_target, plain, targets_named
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Block, Heading, Page, Paragraph, Table
from ptodoc.model.region import generated_lines
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page

_NOTE_HEADS = ("note|remark|comment", "备注|说明")


@fact
def claimed_targets(facts: Facts, path: str) -> list[str]:
    return sorted(
        {target for claim in support_claims(facts, read_page(facts, path)) for target in claim.targets}
    )


def support_claims(facts: Facts, page: Page) -> list[SupportClaim]:
    """A page's claims about backends, without those in generated regions."""
    claims = list(_claims(facts, page))
    generated = generated_lines(page) if claims else set()
    return [claim for claim in claims if claim.place.line not in generated]


def note_says_missing(facts: Facts, page: Page, claim: SupportClaim) -> bool:
    """Whether a cell says "missing", and so does a note in its row or a clause that names its op."""
    backends = facts.settings.backends
    statuses = {word.casefold() for word in (*backends.implemented_cells, *backends.missing_cells)}
    cells = ((head.text, plain(cell.text)) for head, cell in page.row_at(claim.place.line))
    notes = [text for head, text in cells if text.casefold() not in statuses or says(_NOTE_HEADS, head)]
    name = re.compile(rf"(?<![\w/]){re.escape(claim.op.name)}(?!\w)", re.ASCII)
    for body in (block.body for block in page.blocks if isinstance(block, Paragraph)):
        notes += (clause_around(body, found.start()) for found in name.finditer(body.text))
    return claim.says == "missing" and any(says(backends.missing_notes, note) for note in notes)


def _claims(facts: Facts, page: Page) -> Iterator[SupportClaim]:
    path, settings = page.path, facts.settings
    previous: Block | None = None
    for headings, block in page.outline():
        if isinstance(block, Table):
            lead = previous.body.text if isinstance(previous, Paragraph) else ""
            titles = [h.body.text for h in headings if h.level > 1 or not subjects_of(facts, path)]
            claims = list(status_claims(facts, path, block, " ".join([*titles[-2:], lead]).strip()))
            doubt = why_narrower(settings, block, [*titles[-2:], lead]) if claims else ""
            yield from (claim._replace(doubt=doubt or claim.doubt) for claim in claims)
            yield from _remarks(facts, path, block)
        elif isinstance(block, (Paragraph, Heading)) and settings.backends.may_claim(block.body.text):
            label = _label(facts, previous, block)
            if label or names_a_target(settings, block.body.text):
                subject: Op | None = next(iter(subjects_of(facts, path)), None)
                general = isinstance(block, Paragraph) and _is_general(
                    facts, headings, previous, block, label
                )
                yield from sentence_claims(facts, path, block.body, subject, general, label)
        previous = block


def _remarks(facts: Facts, path: str, table: Table) -> Iterator[SupportClaim]:
    """A remark in an op's row. Under a head that names some feature, it must name the op too."""
    backends = facts.settings.backends
    for row in table.rows:
        if backends.may_claim(" ".join(cell.text for cell in row[1:])) and (op := row_op(facts, path, row)):
            for head, cell in zip(table.header, row, strict=True):
                general = says((*backends.general_headings, *backends.status_cues), plain(head.text))
                yield from sentence_claims(facts, path, cell, op, bool(general))


def _label(facts: Facts, previous: Block | None, block: Block) -> tuple[str, ...]:
    """The targets of the tab, heading or list item that a paragraph is the first thing under."""
    if not isinstance(block, Paragraph) or not isinstance(previous, Paragraph | Heading):
        return ()
    opens = isinstance(previous, Heading) or previous.role == "title" or previous.depth < block.depth
    return targets_named(facts.settings, previous.body.text) if opens and len(block.body.text) < 300 else ()


def _is_general(
    facts: Facts, headings: tuple[Heading, ...], previous: Block | None, block: Block, label: tuple[str, ...]
) -> bool:
    """Whether a paragraph stands where it can only be about the page's op as a whole."""
    settings = facts.settings
    sections = [
        plain(h.body.text) for h in headings if h.level > 1 and not targets_named(settings, h.body.text)
    ]
    if not all(says(settings.backends.general_headings, section) for section in sections):
        return False
    introduced = isinstance(previous, Paragraph) and plain(previous.body.text).endswith((":", "："))
    return block.depth <= 2 if label else block.depth <= 1 and not introduced
