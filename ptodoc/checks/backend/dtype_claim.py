"""backend/dtype-claim."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ptodoc.analysis.claims.dtype_lists import Claim, claims_of
from ptodoc.analysis.dtypes import (
    assertion_notes,
    probed_rows,
    rejected_by_all,
    target_labels,
    targets_to_probe,
)
from ptodoc.analysis.op_pages import op_page_paths, subjects_of
from ptodoc.checks.backend.dtype_lowered import docstring_claims, lowered_claims
from ptodoc.model.dtype import COLUMN_MAJOR, DTYPE_RULE, Row, listed
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Outcome, Place, Skipped, Tally
from ptodoc.readers.cpp.precompiled import why_incomplete
from ptodoc.readers.cpp.probes import is_sound, read_probe
from ptodoc.readers.cpp.toolchain import compiler_problem
from ptodoc.readers.markdown.page import read_page

_Ask = tuple[str, tuple[str, ...]]  # a qualified op, and the targets that a claim about it names


AHEAD = docstring_claims


def _page_claims(facts: Facts, path: str) -> tuple[str, list[Claim]]:
    ops = subjects_of(facts, path)
    return (ops[0].qualified, list(claims_of(read_page(facts, path), facts.settings))) if ops else ("", [])


@fact
def asked_on(facts: Facts, path: str) -> tuple[_Ask, ...]:
    """What a page needs probed. It holds no places, so moving a true claim spares the whole check."""
    op, claims = _page_claims(facts, path)
    return tuple(sorted({(op, claim.targets) for claim in claims}))


def check(facts: Facts) -> Iterator[Outcome]:
    if facts.settings.api.headers:
        yield from _op_pages(facts)
    if facts.settings.compiler.registry:
        yield from lowered_claims(facts)


def _op_pages(facts: Facts) -> Iterator[Outcome]:
    """Of the whole project, so that each op is probed once, and only on the targets that pages speak of."""
    paths = list(op_page_paths(facts))
    pages = {path: asks for path, asks in zip(paths, facts.many(asked_on, paths), strict=True) if asks}
    asked = sorted({ask for asks in pages.values() for ask in asks})
    wanted = {(target, op) for op, named in asked for target in targets_to_probe(facts, op, named)}
    if wanted and (reason := compiler_problem(facts)):
        yield Skipped(DTYPE_RULE, reason)
        return
    targets = sorted({target for target, _ in wanted})
    facts.prepare(is_sound, targets)  # before the workers, which then share the precompiled headers
    for target in targets:
        if reason := why_incomplete(facts, target):
            yield Skipped(DTYPE_RULE, reason)  # the other targets are still judged
    facts.prepare_each(read_probe, sorted(wanted))
    yield from (outcome for page in facts.many(judge_page, list(pages)) for outcome in page)


class _Offers:
    """The lists of a section continue each other, so an omission is judged on them all."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        # Both by the targets that the lists name, and then by section or by line.
        self._named: dict[tuple[str, ...], dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._last: dict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
        for claim in claims:
            if claim.kind != "denial":
                self._named[claim.targets][claim.section].update(claim.dtypes)
            if claim.kind == "closed":
                self._last[claim.targets][claim.place.line] = claim.place.column

    def omitted(self, picked: Sequence[str], claim: Claim, target: str) -> list[str]:
        """The last list on a line answers for the others."""
        scopes = [scope for scope in self._named if not (scope and claim.targets) or target in scope]
        if any(self._last[scope].get(claim.place.line, 0) > claim.place.column for scope in scopes):
            return []
        return [name for name in picked if all(name not in self._named[s][claim.section] for s in scopes)]


@fact
def judge_page(facts: Facts, path: str) -> tuple[Finding | Tally, ...]:
    op, claims = _page_claims(facts, path)
    offers = _Offers(claims)
    outcomes: list[Finding | Tally] = []
    for claim in claims:
        rows = probed_rows(facts, op, claim.targets)
        if not rows:
            outcomes.append(Tally("type_claims_not_probed"))
            continue
        for judges in [{target: row} for target, row in rows.items()] if claim.targets else [rows]:
            outcomes += _judge(facts, op.rpartition("::")[2], claim, offers, judges)
    return tuple(outcomes)


def _judge(
    facts: Facts, op: str, claim: Claim, offers: _Offers, rows: Mapping[str, Row]
) -> Iterator[Finding]:
    """Only what holds in all the rows counts against a claim."""
    where = target_labels(facts, rows)
    picked = [
        name for name in facts.settings.dtypes.aliases if all(_picks(row, name) for row in rows.values())
    ]
    if claim.kind == "denial":
        if denied := [name for name in claim.dtypes if name in picked]:
            message = f"on {where}, {op} accepts {listed(denied)}, which the page says is unsupported"
            yield _finding(claim.dtypes[denied[0]], message, op, rows, "")
        return
    rejected = rejected_by_all(claim.dtypes, rows)
    if rejected == [COLUMN_MAJOR]:
        message = f"on {where}, {op} requires row-major tiles, but the page allows others"
        yield _finding(claim.place, message, op, rows, COLUMN_MAJOR)
        return
    omitted = offers.omitted(picked, claim, next(iter(rows))) if claim.kind == "closed" else []
    faults = [f"rejects {listed(rejected)}"] * bool(rejected)
    faults += [f"accepts {listed(omitted)}, which the list leaves out"] * bool(omitted)
    if faults:
        place = claim.dtypes[rejected[0]] if rejected else claim.place
        yield _finding(place, f"on {where}, {op} {', and '.join(faults)}", op, rows, "".join(rejected[:1]))


def _picks(row: Row, name: str) -> bool:
    """That a type merely compiles does not oblige a page to offer it."""
    return row.by_name and row.known and name in row.accepted and name not in row.synonyms


def _finding(place: Place, message: str, op: str, rows: Mapping[str, Row], cause: str) -> Finding:
    accepted = next(iter(rows.values())).accepted if len(rows) == 1 and cause != COLUMN_MAJOR else []
    remedy = f"it accepts {listed(accepted)}" if accepted else ""
    return Finding(DTYPE_RULE, place, message, op, related=assertion_notes(rows, cause), help=remedy)
