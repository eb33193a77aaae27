"""backend/support-claim."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ptodoc.analysis.claims.support import Claim
from ptodoc.analysis.claims.support_sentences import sentence_claims
from ptodoc.analysis.claims.support_tables import row_op, status_claims
from ptodoc.analysis.claims.target_names import labelled, names_a_target, plain, targets_named
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Outcome, Skipped, Unchecked
from ptodoc.model.page import Block, Heading, Page, Paragraph, Table
from ptodoc.model.region import generated_lines
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.backends import doubt_about, support_on
from ptodoc.readers.cpp.probes import call_compiles
from ptodoc.readers.markdown.page import read_page

RULE = "backend/support-claim"

_SAID_TWICE = "A note on this page says the same as the cell, so change both by hand."
_MANY = 5
_SUSPECT_SET_UP = (
    "Most ops that the page gives this target are missing: check its `defines` and its includes."
)


def check_without_compiling(facts: Facts, path: str) -> Iterator[Outcome]:
    return _check(facts, path, compiling=False)


def check_by_compiling(facts: Facts, path: str) -> Iterator[Outcome]:
    return _check(facts, path, compiling=True)


def _check(facts: Facts, path: str, compiling: bool) -> Iterator[Outcome]:
    page = read_page(facts, path)
    claims = list(_claims(facts, page))
    generated = generated_lines(page) if claims else set()  # those are generate/stale's
    claims = [claim for claim in claims if claim.place.line not in generated]
    doubted = _mostly_denied(facts, claims)
    # What a sentence or a remark says, and no fix can change.
    remarks = {(c.op.qualified, c.says, target) for c in claims if not c.opposite for target in c.targets}
    for claim in claims:
        for outcome in _judge(facts, claim, compiling):
            if isinstance(outcome, Finding):
                repeated = any((claim.op.qualified, claim.says, t) in remarks for t in claim.targets)
                if claim.says == "implemented" and doubted.intersection(claim.targets):
                    outcome = replace(outcome, edits=(), unsafe=False, help=_SUSPECT_SET_UP)
                elif outcome.edits and (repeated or _row_says_missing(facts, page, claim)):
                    outcome = replace(outcome, edits=(), unsafe=False, help=_SAID_TWICE)
            yield outcome


def _row_says_missing(facts: Facts, page: Page, claim: Claim) -> bool:
    """Whether a note in the row of a cell that says "missing" says so too."""
    backends = facts.settings.backends
    statuses = {word.casefold() for word in (*backends.implemented_cells, *backends.missing_cells)}
    tables = (b for b in page.blocks if isinstance(b, Table) and b.line <= claim.place.line <= b.end_line)
    rows = (row for table in tables for row in table.rows if row[0].line == claim.place.line)
    notes = (text for row in rows for cell in row if (text := plain(cell.text)).casefold() not in statuses)
    return claim.says == "missing" and any(says(backends.missing_notes, note) for note in notes)


def _mostly_denied(facts: Facts, claims: Iterable[Claim]) -> set[str]:
    """The targets that lack most of what a page says they have. No fix may wipe out such a column."""
    said = [(t, claim.op) for claim in claims if claim.says == "implemented" for t in claim.targets]
    total = Counter(target for target, _ in said)
    denied = Counter(t for t, op in said if support_on(facts, t, op.qualified).status == "missing")
    return {target for target, count in denied.items() if count >= _MANY and 2 * count > total[target]}


def _claims(facts: Facts, page: Page) -> Iterator[Claim]:
    path, settings = page.path, facts.settings
    previous: Block | None = None
    for headings, block in page.outline():
        if isinstance(block, Table):
            lead = previous.body.text if isinstance(previous, Paragraph) else ""
            titles = [h.body.text for h in headings if h.level > 1 or not subjects_of(facts, path)]
            yield from status_claims(facts, path, block, " ".join([*titles[-2:], lead]).strip())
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


def _remarks(facts: Facts, path: str, table: Table) -> Iterator[Claim]:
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


def _judge(facts: Facts, claim: Claim, compiling: bool) -> Iterator[Outcome]:
    api, op = facts.settings.api, claim.op.qualified
    support = {target: support_on(facts, target, op) for target in claim.targets}
    contrary = "implemented" if claim.says == "missing" else "missing"
    wrong = [target for target in claim.targets if support[target].status == contrary]
    if claim.says == "only" and not wrong:
        others = [
            t for t in api.target_names if t not in (*claim.targets, *facts.settings.backends.secondary)
        ]
        support |= {target: support_on(facts, target, op) for target in others}
        wrong = [target for target in others if support[target].status == "implemented"]
    unknown = {target: found.evidence for target, found in support.items() if found.status == "unknown"}
    proofs = {
        target: call_compiles(facts, target, op) if compiling else "unknown"
        for target in wrong
        if support[target].status == "implemented"
    }
    for target in (target for target, proof in proofs.items() if proof == "no"):
        wrong.remove(target)
        unknown[target] = "it is defined, but no call of it compiles"
    for target, reason in unknown.items():
        yield Unchecked(claim.place, RULE, f"{claim.op.name} on {api.label(target)}: {reason}")
        if doubt := doubt_about(facts, target):
            yield Skipped(RULE, doubt.message(target, api.label(target)))
    if not wrong:
        return
    name, there = claim.op.name, labelled(facts, wrong)
    truth = "implemented" if support[wrong[0]].status == "implemented" else "not implemented"
    wording = {"only": "is only on", "missing": "is not available on", "implemented": "is available on"}
    said = claim.cell or f"this says that it {wording[claim.says]} {labelled(facts, claim.targets)}"
    # A cell for several targets that differ has no one right word.
    edits = (claim.opposite,) if claim.opposite and len(wrong) == len(claim.targets) else ()
    yield Finding(
        RULE,
        claim.place,
        f"{name} is {truth} on {there}, but {said}",
        op=name,
        related=tuple(support[target].note(api.label(target)) for target in wrong),
        edits=edits,
        unsafe=bool(edits) and "unknown" in proofs.values(),
        subjects=tuple(f"{target} {support[target].status}" for target in wrong),
    )
