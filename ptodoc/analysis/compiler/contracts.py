"""What the compiler, the assembler and the intrinsic each admit for one op."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from ptodoc.analysis.backends.asserted import asserted_admission, hardware_targets
from ptodoc.analysis.compiler.chain import bare_chains, compiler_ops
from ptodoc.analysis.compiler.dps import tiles_of
from ptodoc.model.admission import UNSIGNED, Admission, OpContracts
from ptodoc.model.assembler import AssemblerOp
from ptodoc.model.chain import CompilerOp
from ptodoc.model.compiler import intrinsic_source
from ptodoc.model.dtype import COLUMN_MAJOR, Verdict
from ptodoc.model.facts import Facts, fact
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.checkouts import folder_of
from ptodoc.readers.registry.admissions import compiler_admissions, tile_arguments, verifier_admissions
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.siblings import assembler_source, intrinsics_problem, read_assembler


def passes_through(facts: Facts, op: CompilerOp) -> bool:
    """Whether the op's tiles reach one assembler op as they are. Anything else may convert them."""
    if not op.registration or op.conversions or op.name in read_passes(facts).dispatched:
        return False
    entry = op.lowerings[0] if len(op.lowerings) == 1 else None
    if not entry or not entry.known or len(entry.mnemonics) > 1:
        return False
    is_whole = entry.arity is not None or any(printed.counts is None for printed in entry.printed)
    return is_whole and bool(tile_arguments(op.registration, facts.settings))


@fact
def read_contracts(facts: Facts, names: tuple[str, ...]) -> tuple[OpContracts, ...]:
    """The contracts of those compiler ops among `names` that pass their tiles through."""
    ops = [op for name in names if passes_through(facts, op := compiler_ops(facts)[name])]
    tiles = {op.name: len(tile_arguments(op.registration, facts.settings)) for op in ops if op.registration}
    admitted = admitted_by_compiler(facts, ops)
    verified = _of_assembler(facts, {op.lowerings[0].mnemonics[0]: tiles[op.name] for op in ops})
    mnemonics = {op.name: op.lowerings[0].mnemonics[0] for op in ops if op.name in admitted}
    calls = {
        name: (_intrinsic_of(facts, mnemonic), tiles[name], admitted[name].keeps_type)
        for name, mnemonic in mnemonics.items()
    }
    facts.prepare_each(_of_hardware, [call for call in calls.values() if call[0]])
    return tuple(
        OpContracts(
            name,
            mnemonic,
            calls[name][0],
            admitted[name],
            verified.get(mnemonic, {}),
            _of_hardware(facts, *calls[name]),
        )
        for name, mnemonic in mnemonics.items()
    )


def _intrinsic_of(facts: Facts, mnemonic: str) -> str:
    """The one intrinsic that an assembler op calls, or ""."""
    chain = bare_chains(facts).get(mnemonic)
    return chain.intrinsics[0].qualified if chain and len(chain.intrinsics) == 1 else ""


def admitted_by_compiler(facts: Facts, ops: list[CompilerOp]) -> dict[str, Admission]:
    by_path: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for registration in filter(None, (op.registration for op in ops)):
        by_path[registration.place.path] += (registration.op,)
    facts.prepare_each(compiler_admissions, list(by_path.items()))
    found = {op: each for key in by_path.items() for op, each in compiler_admissions(facts, *key).items()}
    row_major = read_lowerings(facts).row_major
    for op in (op for op in ops if op.name in found):
        verdicts, proofs = dict(found[op.name].verdicts), dict(found[op.name].proofs)
        if any(
            entry.reads_types for entry in op.lowerings
        ):  # the backend may refuse what the registry lets through
            verdicts |= {
                case: "unknown" for case in found[op.name].having("accepted") if case != COLUMN_MAJOR
            }
        if UNSIGNED in verdicts and any(entry.has_options or entry.arity is None for entry in op.lowerings):
            del verdicts[UNSIGNED]
        if op.name in row_major and COLUMN_MAJOR in verdicts:  # the tile is converted first
            verdicts[COLUMN_MAJOR], proofs[COLUMN_MAJOR] = "rejected", row_major[op.name]
        found[op.name] = replace(found[op.name], verdicts=verdicts, proofs=proofs)
    return found


def _of_assembler(facts: Facts, tiles: dict[str, int]) -> dict[str, dict[str, Admission]]:
    assembler, settings = read_assembler(facts), facts.settings
    if assembler.problem or assembler.off_pin:
        return {}
    ops = ((op, *tiles_of(op, settings)) for mnemonic in tiles if (op := assembler.ops.get(mnemonic)))
    source = assembler_source(facts)
    found = verifier_admissions(facts, source, tuple(op for op in ops if len(op[1]) == tiles[op[0].mnemonic]))
    return {
        mnemonic: {
            target: _with_scalars(admission, assembler.ops[mnemonic], settings)
            for target, admission in _seen(facts, source, by_target.items()).items()
        }
        for mnemonic, by_target in found.items()
    }


def _with_scalars(admission: Admission, op: AssemblerOp, settings: Settings) -> Admission:
    """What a scalar may be stands in TableGen, not in the verifier."""
    signless = tuple(filter(None, [settings.compiler.contracts.signless]))
    if not any(says(signless, field.type) and not field.optional for field in op.operands):
        return admission
    verdicts: dict[str, Verdict] = {**admission.verdicts, UNSIGNED: "rejected"}
    return replace(admission, verdicts=verdicts, proofs={**admission.proofs, UNSIGNED: op.place})


@fact
def _of_hardware(facts: Facts, intrinsic: str, tiles: int, keeps_type: bool) -> dict[str, Admission]:
    source = intrinsic_source(facts.settings)
    if not intrinsic or source is None or intrinsics_problem(facts):
        return {}
    served = facts.settings.compiler.contracts.targets
    targets = [name for name in hardware_targets(facts, source=source) if name in served or not served]
    found = (
        (target, asserted_admission(facts, source, target, intrinsic, tiles, keeps_type))
        for target in targets
    )
    return _seen(facts, source, ((target, admission) for target, admission in found if admission))


def _seen(facts: Facts, source: str, admissions: Iterable[tuple[str, Admission]]) -> dict[str, Admission]:
    """The admissions, with a sibling's places as this project sees them."""
    if not (folder := folder_of(facts, source)):
        return dict(admissions)
    return {
        target: replace(
            each,
            place=each.place.within(folder),
            proofs={c: p.within(folder) for c, p in each.proofs.items()},
        )
        for target, each in admissions
    }
