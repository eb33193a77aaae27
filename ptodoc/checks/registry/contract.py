"""registry/contract."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ptodoc.analysis.claims.dtype_lists import ListReader
from ptodoc.analysis.compiler.chain import compiler_ops
from ptodoc.analysis.compiler.contracts import read_contracts
from ptodoc.model.admission import TRAITS, UNSIGNED, Admission, OpContracts, is_unsigned
from ptodoc.model.compiler import Registration
from ptodoc.model.dtype import COLUMN_MAJOR, Verdict
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Place, Skipped, Unchecked
from ptodoc.model.page import Passage
from ptodoc.model.wording import series
from ptodoc.readers.registry.admissions import tile_arguments
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.siblings import intrinsics_problem, read_assembler

_RULE = "registry/contract"


class _Gap(NamedTuple):
    """Cases on which the compiler and a later link disagree."""

    contracts: OpContracts
    cases: list[str]
    note: Note


def check(facts: Facts) -> Iterator[Outcome]:
    ops = compiler_ops(facts)
    everything = read_contracts(facts, tuple(ops))
    if not everything:
        return
    assembler = read_assembler(facts)
    has_library = facts.settings.api.headers or facts.settings.compiler.intrinsic_sibling
    problems = (assembler.problem or assembler.off_pin, intrinsics_problem(facts) if has_library else "")
    yield from (Skipped(_RULE, problem) for problem in problems if problem)
    too_wide: dict[Place, list[_Gap]] = defaultdict(list)
    too_narrow: dict[Place, list[_Gap]] = defaultdict(list)
    any_layout: list[_Gap] = []
    for contracts in everything:
        admitted = [case for case in contracts.compiler.having("accepted") if case != COLUMN_MAJOR]
        too_wide[contracts.compiler.place] += _rejected_later(contracts, admitted)
        too_narrow[contracts.compiler.place] += _admitted_later(
            contracts, needs_assembler=bool(facts.settings.compiler.assembler_code)
        )
        if contracts.compiler.verdicts.get(COLUMN_MAJOR) == "accepted":
            any_layout += _rejected_later(contracts, [COLUMN_MAJOR])
    yield from (_too_wide(place, gaps) for place, gaps in too_wide.items() if gaps)
    yield from (_too_narrow(place, gaps) for place, gaps in too_narrow.items() if gaps)
    if any_layout:
        yield _any_layout(facts, any_layout)
    judged = {contracts.op: contracts for contracts in everything}
    for op in ops.values():
        if op.registration and op.name in judged:
            yield from _described(facts, op.registration, judged[op.name].compiler)
        if op.registration and op.lowerings and (reason := _doubt(op.name, judged.get(op.name))):
            yield Unchecked(op.registration.place, _RULE, reason)


def _described(facts: Facts, registration: Registration, admission: Admission) -> Iterator[Finding]:
    """The types that the first tile's description lists, against the op's own type check."""
    first = tile_arguments(registration, facts.settings)[0]
    text = f"{first.name}: {first.description}"
    claims = ListReader(facts.settings).sentences(Passage.plain(text), ())
    listed = (named.dtype for claim in claims if claim.kind in ("closed", "open") for named in claim.run)
    if rejected := [dtype for dtype in dict.fromkeys(listed) if admission.verdicts.get(dtype) == "rejected"]:
        yield Finding(
            _RULE,
            registration.place,
            f"{registration.op} describes `{first.name}` as {', '.join(rejected)}, which its check rejects",
            registration.op,
            related=(Note(admission.proofs[rejected[0]], "the check is"),),
            subjects=tuple(f"described {dtype}" for dtype in rejected),
        )


def _everywhere(admissions: dict[str, Admission], case: str, verdict: Verdict) -> bool:
    return bool(admissions) and all(each.verdicts.get(case) == verdict for each in admissions.values())


def _rejected_later(contracts: OpContracts, cases: list[str]) -> Iterator[_Gap]:
    """The assembler comes first, and the hardware adds what it lets through."""
    intrinsic = f"{contracts.intrinsic.rpartition('::')[2]} on all hardware"
    for name, admissions in ((contracts.mnemonic, contracts.assembler), (intrinsic, contracts.hardware)):
        if rejected := [case for case in cases if _everywhere(admissions, case, "rejected")]:
            proof = next(iter(admissions.values())).proofs[rejected[0]]
            note = Note(proof, f"{contracts.op} admits {', '.join(rejected)}, which {name} rejects")
            yield _Gap(contracts, rejected, note)
            cases = [case for case in cases if case not in rejected]


def _admitted_later(contracts: OpContracts, needs_assembler: bool) -> Iterator[_Gap]:
    """The types that the compiler rejects and later stages admit.

    That nothing asserts a trait proves nothing.
    """
    later = [contracts.hardware, *[contracts.assembler] * needs_assembler]
    refused = [case for case in contracts.compiler.having("rejected") if case not in TRAITS]
    if _everywhere(contracts.assembler, UNSIGNED, "rejected"):  # the scalar may have to have the tile's type
        refused = [case for case in refused if not is_unsigned(case)]
    if cases := [case for case in refused if all(_everywhere(each, case, "accepted") for each in later)]:
        message = f"{contracts.op} rejects {', '.join(cases)}"
        yield _Gap(contracts, cases, Note(contracts.compiler.proofs[cases[0]], message))


def _too_wide(place: Place, gaps: list[_Gap]) -> Finding:
    cases = dict.fromkeys(case if case in TRAITS else "element types" for gap in gaps for case in gap.cases)
    message = f"{_ops(gaps, 'admit')} {series(cases)} that the assembler or all hardware rejects"
    return _finding(place, gaps, message, "Reject these in the type check, or convert the operands first.")


def _too_narrow(place: Place, gaps: list[_Gap]) -> Finding:
    message = f"{_ops(gaps, 'reject')} element types that the assembler and all hardware admit"
    return _finding(place, gaps, message, "")


def _any_layout(facts: Facts, gaps: list[_Gap]) -> Finding:
    """The backend's list of row-major ops is one cause, however many it leaves out."""
    lowerings = read_lowerings(facts)
    entries = {entry.place for found in lowerings.entries.values() for entry in found}
    listed = (place for place in lowerings.row_major.values() if place not in entries)
    place = min(listed, default=lowerings.entries[gaps[0].contracts.op][0].place)
    message = f"{_ops(gaps, 'admit')} column-major tiles, which the assembler or all hardware rejects"
    return _finding(place, gaps, message, "Ask for the row-major layout in the backend, or reject the other.")


def _finding(place: Place, gaps: list[_Gap], message: str, remedy: str) -> Finding:
    compiler = gaps[0].contracts.compiler
    return Finding(
        _RULE,
        place,
        message,
        "" if compiler.function or place != compiler.place else gaps[0].contracts.op,
        related=tuple(gap.note for gap in gaps),
        help=remedy,
        subjects=tuple(f"{gap.contracts.op} {case}" for gap in gaps for case in gap.cases),
    )


def _ops(gaps: list[_Gap], verb: str) -> str:
    names = dict.fromkeys(gap.contracts.op for gap in gaps)
    return f"{series(names)} {verb}{'s' * (len(names) == 1)}"


def _doubt(op: str, contracts: OpContracts | None) -> str:
    if contracts is None:
        return f"{op} has no type check of tiles that it passes to one assembler op as they are"
    if unknown := contracts.compiler.having("unknown"):
        return f"it is not known whether {op} admits {', '.join(unknown)}"
    later = (*contracts.assembler.values(), *contracts.hardware.values())
    return "" if any(each.verdicts for each in later) else f"what {contracts.mnemonic} admits is not known"
