"""backend/dtype-claim."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ptodoc.checks.dtype_lists import Claim, claims_of
from ptodoc.checks.dtype_lowered import lowered_claims
from ptodoc.derived.op_pages import OP_PAGES
from ptodoc.model.api import SUBJECTS
from ptodoc.model.backend import MAY_HAVE, SUPPORT
from ptodoc.model.dtype import (
    COLUMN_MAJOR,
    DTYPE_RULE,
    HAS_RECIPES,
    IS_SOUND,
    NO_COMPILER,
    PROBE,
    SURELY_ACCEPTED,
    Refusal,
    Row,
    Verdict,
    listed,
)
from ptodoc.model.example import UNUSABLE, compiled_targets
from ptodoc.model.facts import Fact, Facts
from ptodoc.model.finding import Finding, Note, Outcome, Place, Skipped, Tally
from ptodoc.model.page import PAGE

_Ask = tuple[str, tuple[str, ...]]  # a qualified op, and the targets that a claim about it names

# Both by page. An edit that only moves a true claim changes neither, and so spares the whole check.
_ASKED: Fact[tuple[_Ask, ...]] = Fact("checks.dtype_claims:asked_on", tuple[_Ask, ...])
_FINDINGS: Fact[tuple[Finding | Tally, ...]] = Fact(
    "checks.dtype_claims:judge_page", tuple[Finding | Tally, ...]
)


def _page_claims(facts: Facts, path: str) -> tuple[str, list[Claim]]:
    ops = facts.get(SUBJECTS, path)
    return (ops[0].qualified, list(claims_of(facts.get(PAGE, path), facts.settings))) if ops else ("", [])


def asked_on(facts: Facts, path: str) -> tuple[_Ask, ...]:
    op, claims = _page_claims(facts, path)
    return tuple(sorted({(op, claim.targets) for claim in claims}))


def dtype_claims(facts: Facts) -> Iterator[Outcome]:
    if facts.settings.api.headers:
        yield from _op_pages(facts)
    if facts.settings.compiler.registry:
        yield from lowered_claims(facts)


def _op_pages(facts: Facts) -> Iterator[Outcome]:
    """Of the whole project, so that each op is probed once, and only on the targets that pages speak of."""
    paths = list(facts.get(OP_PAGES))
    pages = {path: asks for path, asks in zip(paths, facts.many(_ASKED, paths), strict=True) if asks}
    asked = sorted({ask for asks in pages.values() for ask in asks})
    wanted = {(target, op) for op, named in asked for target in _targets(facts, op, named)}
    if wanted and (reason := facts.get(NO_COMPILER)):
        yield Skipped(DTYPE_RULE, reason)
        return
    targets = sorted({target for target, _ in wanted})
    facts.prepare(IS_SOUND, targets)  # before the workers, which then share the precompiled headers
    for target in targets:
        if reason := facts.get(UNUSABLE, target):
            yield Skipped(DTYPE_RULE, reason)  # the other targets are still judged
    facts.prepare(PROBE, [f"{target}\n{op}" for target, op in sorted(wanted)])
    yield from (outcome for page in facts.many(_FINDINGS, list(pages)) for outcome in page)


def _targets(facts: Facts, op: str, named: Sequence[str]) -> list[str]:
    """A claim that names no target is about the hardware that has the op, if any: simulators take more."""
    probed = compiled_targets(facts.settings)
    if named:
        return [target for target in probed if target in named]
    lacking = [target for target, support in facts.get(SUPPORT, op).items() if support.status == "missing"]
    having = [target for target in probed if target not in lacking]
    return [target for target in having if target in _hardware(facts)] or having


def _hardware(facts: Facts) -> list[str]:
    return [t for t in compiled_targets(facts.settings) if t in facts.settings.examples.stand_in_targets]


def _rows(facts: Facts, op: str, named: Sequence[str]) -> dict[str, Row]:
    """To speak of the op as such, every target has to be known."""
    rows = {target: facts.get(PROBE, f"{target}\n{op}") for target in _targets(facts, op, named)}
    return {target: row for target, row in rows.items() if row} if named or all(rows.values()) else {}


def refusal(facts: Facts, key: str) -> Refusal:
    op, *claimed = key.split("\n")
    names = [name for name in claimed if name in facts.settings.dtypes.aliases]
    if not facts.get(HAS_RECIPES, op):
        return Refusal("", {})
    # Most claims are true, and one target that has the op and takes the types shows it.
    for on_target in (f"{target}\n{op}" for target in _hardware(facts)):
        if set(names) <= set(facts.get(SURELY_ACCEPTED, on_target)) and facts.get(MAY_HAVE, on_target):
            return Refusal("", {})
    rows = _rows(facts, op, ())
    return Refusal(_where(facts, rows), {name: _notes(rows, name) for name in _rejected(names, rows) if rows})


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


def judge_page(facts: Facts, path: str) -> tuple[Finding | Tally, ...]:
    op, claims = _page_claims(facts, path)
    offers = _Offers(claims)
    outcomes: list[Finding | Tally] = []
    for claim in claims:
        rows = _rows(facts, op, claim.targets)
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
    where = _where(facts, rows)
    picked = [
        name for name in facts.settings.dtypes.aliases if all(_picks(row, name) for row in rows.values())
    ]
    if claim.kind == "denial":
        if denied := [name for name in claim.dtypes if name in picked]:
            message = f"on {where}, {op} accepts {listed(denied)}, which the page says is unsupported"
            yield _finding(claim.dtypes[denied[0]], message, op, rows, "")
        return
    rejected = _rejected(claim.dtypes, rows)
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


def _where(facts: Facts, rows: Mapping[str, Row]) -> str:
    return " and ".join(map(facts.settings.api.label, rows))


def _rejected(names: Iterable[str], rows: Mapping[str, Row]) -> list[str]:
    return [name for name in names if all(_verdict(row, name) == "rejected" for row in rows.values())]


def _verdict(row: Row, name: str) -> Verdict:
    return row.column_major if name == COLUMN_MAJOR else row.dtypes.get(name, "unknown")


def _picks(row: Row, name: str) -> bool:
    """That a type merely compiles does not oblige a page to offer it."""
    return row.by_name and row.known and name in row.accepted and name not in row.synonyms


def _notes(rows: Mapping[str, Row], cause: str) -> tuple[Note, ...]:
    """What rejects `cause`, or else any type: that is where the list is."""
    notes = []
    for row in rows.values():
        of_types = (note for name, note in row.assertions.items() if name != COLUMN_MAJOR)
        notes.append(row.assertions.get(cause) or next(of_types, None))
    return tuple(dict.fromkeys(filter(None, notes)))


def _finding(place: Place, message: str, op: str, rows: Mapping[str, Row], cause: str) -> Finding:
    accepted = next(iter(rows.values())).accepted if len(rows) == 1 and cause != COLUMN_MAJOR else []
    remedy = f"it accepts {listed(accepted)}" if accepted else ""
    return Finding(DTYPE_RULE, place, message, op, related=_notes(rows, cause), help=remedy)
