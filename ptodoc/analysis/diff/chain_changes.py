"""How the compiler's ops, or the assembler's, differ between two revisions, and what each change touches."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.compiler.chain import bare_chains, compiler_ops
from ptodoc.analysis.compiler.contracts import admitted_by_compiler
from ptodoc.analysis.compiler.dps import tiles_of
from ptodoc.analysis.compiler.mentions import mentions
from ptodoc.analysis.diff.api_changes import OpChange
from ptodoc.model.admission import TRAITS, Admission
from ptodoc.model.compiler import Mention, leaf, mnemonic_key
from ptodoc.model.facts import Facts
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.model.settings import Settings
from ptodoc.readers.registry.admissions import admitted_by_verifiers
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.tablegen import read_tablegen

Part = tuple[str, ...] | frozenset[str]  # a list whose order matters, or a set


class OpSummary(NamedTuple):
    """What a revision says of one op, by part."""

    place: Place
    parts: dict[str, Part]


class PartChange(Struct, frozen=True):
    part: str
    old: str  # "" when something was only added
    new: str


class ChainChange(Struct, frozen=True):
    op: str
    kind: Literal["removed", "changed", "added"]
    place: Place
    parts: tuple[PartChange, ...] = ()
    lowerings: tuple[Mention, ...] = ()  # each by its compiler op; "" for a pass or a helper
    pages: tuple[Place, ...] = ()


def registry_changes(before: Facts, after: Facts) -> Iterator[ChainChange]:
    earlier, later = registry_summaries(before), registry_summaries(after)
    for change in compare(earlier, later):
        wrappers = {
            name
            for side in (earlier, later)
            if change.op in side
            for name in side[change.op].parts["wrappers"]
        }
        # A wrapper of another name serves several ops, and would bring in pages about the others.
        spelled = sorted(name for name in wrappers if leaf(name).rstrip("_") == leaf(change.op))
        entries = read_lowerings(after).entries.get(change.op, ())
        lowerings = tuple(Mention(entry.op, entry.place) for entry in entries)
        yield replace(change, lowerings=lowerings, pages=_pages_naming(after, [change.op, *spelled]))


def of_assembler_op(facts: Facts, change: ChainChange) -> ChainChange:
    """A change in the sibling, with what it touches in this project."""
    return _touching(facts, change, [change.op])


def of_intrinsic(facts: Facts, change: OpChange) -> ChainChange:
    op = change.op
    return _touching(
        facts,
        ChainChange(op.qualified, change.kind, op.place),
        [op.name, *_mnemonics_of(facts, op.qualified)],
    )


def _touching(facts: Facts, change: ChainChange, names: list[str]) -> ChainChange:
    lowerings = _lowerings_to(facts, names)
    ops = (lowering.name for lowering in lowerings if lowering.name)
    return replace(change, lowerings=lowerings, pages=_pages_naming(facts, [*names, *ops]))


def compare(old: Mapping[str, OpSummary], new: Mapping[str, OpSummary]) -> Iterator[ChainChange]:
    for name in sorted({*old, *new}):
        if name not in old or name not in new:
            yield ChainChange(name, "added" if name in new else "removed", (new.get(name) or old[name]).place)
        elif parts := tuple(_parts(old[name], new[name])):
            yield ChainChange(name, "changed", new[name].place, parts)


def _parts(old: OpSummary, new: OpSummary) -> Iterator[PartChange]:
    """A part that one side lacks is not known there."""
    for part in (part for part in new.parts if part in old.parts):
        before, after = old.parts[part], new.parts[part]
        if before != after and isinstance(before, frozenset) and isinstance(after, frozenset):
            yield PartChange(part, ", ".join(sorted(before - after)), ", ".join(sorted(after - before)))
        elif before != after:
            yield PartChange(part, ", ".join(before), ", ".join(after))


def assembler_summaries(settings: Settings, sibling: Facts) -> dict[str, OpSummary]:
    """The settings are those of the project, which say where its sibling has the ops."""
    assembler = read_tablegen(sibling, settings.api.ir_prefix, settings.compiler.assembler)
    if not assembler.ops:
        path = settings.compiler.assembler or "the TableGen file"
        raise Failure(f"{path} is missing or defines no op", "Check `compiler.assembler`.")
    found = {
        name: OpSummary(
            op.place,
            {
                "operands": tuple(f"{field.name}: {field.type}" for field in op.operands),
                "attributes": frozenset(f"{field.name}: {field.type}" for field in op.attributes),
                "assembly format": (op.format or "parsed by C++",),
            },
        )
        for name, op in assembler.ops.items()
    }
    ops = ((op, *tiles_of(op, settings)) for op in assembler.ops.values())
    for name, by_target in admitted_by_verifiers(settings, sibling, "", [op for op in ops if op[1]]).items():
        for target, admission in by_target.items():
            found[name].parts.update(_admitted(admission, f" on {target}" if target else ""))
    return found


def _admitted(admission: Admission, where: str = "") -> Iterator[tuple[str, Part]]:
    """The parts that are known."""
    accepted, unknown = set(admission.having("accepted")), set(admission.having("unknown"))
    if unknown <= set(TRAITS):
        yield f"element types{where}", frozenset(accepted - set(TRAITS))
    for trait in (trait for trait in TRAITS if trait in admission.verdicts and trait not in unknown):
        yield f"{trait}{where}", ("admitted" if trait in accepted else "not admitted",)


def registry_summaries(facts: Facts) -> dict[str, OpSummary]:
    ops, found = compiler_ops(facts), {}
    admitted = admitted_by_compiler(facts, list(ops.values())) if ops else {}
    for op in ops.values():
        if not (entry := op.registration):
            continue
        found[op.name] = OpSummary(
            entry.place,
            {
                "arguments": tuple(argument.brief for argument in entry.arguments),
                "attributes": frozenset(f"{each.name}: {each.type}" for each in entry.attributes),
                "lowering": frozenset(name for lowering in op.lowerings for name in lowering.mnemonics),
                "conversion": frozenset(name for conversion in op.conversions for name in conversion.targets),
                "wrappers": frozenset(name for wrapper in op.wrappers for name in wrapper.names),
            },
        )
        if admission := admitted.get(op.name):
            found[op.name].parts.update(_admitted(admission))
    return found


def _lowerings_to(facts: Facts, mnemonics: Iterable[str]) -> tuple[Mention, ...]:
    """Every place where the compiler may emit one of the mnemonics."""
    if not facts.settings.compiler.registry:
        return ()
    lowerings, names = read_lowerings(facts), list(mnemonics)
    entries = [entry for found in lowerings.entries.values() for entry in found]
    using = [entry for entry in entries if any(map(entry.may_emit, names))]
    owned = {emit.place for entry in using for emit in (*entry.emits, *entry.indirect)}
    loose = (
        e
        for e in (*lowerings.emits, *read_passes(facts).emits)
        if e.mnemonic in names and e.place not in owned
    )
    return (
        *(Mention(entry.op, entry.place) for entry in using),
        *(Mention("", emit.place) for emit in loose),
    )


def _mnemonics_of(facts: Facts, intrinsic: str) -> list[str]:
    """The mnemonics that stand for an intrinsic.

    The checkout may be at either revision, and so may lack it.
    """
    key = mnemonic_key(intrinsic.split("::", 1)[-1], facts.settings)
    return [
        chain.mnemonic
        for chain in bare_chains(facts).values()
        if mnemonic_key(chain.mnemonic, facts.settings) == key
        or any(op.qualified == intrinsic for op in chain.intrinsics)
        or (
            not chain.intrinsics
            and any(intrinsic.endswith(f"::{w.name}") for row in chain.rows for w in row.intrinsics)
        )
    ]


def _pages_naming(facts: Facts, names: Iterable[str]) -> tuple[Place, ...]:
    return tuple(mention.place for mention in mentions(facts, names, facts.files(facts.settings.pages)))
