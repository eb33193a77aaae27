"""How the compiler's ops, or the assembler's, differ between two revisions, and what each change touches."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from ptodoc.analysis.chain import bare_chains, compiler_ops
from ptodoc.analysis.contracts import admitted_by_compiler
from ptodoc.analysis.mentions import mentions
from ptodoc.model.admission import TRAITS
from ptodoc.model.assembler import Assembler
from ptodoc.model.compiler import Mention, mnemonic_key
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Place
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes


class Summary(NamedTuple):
    """What a revision says of one op, by part. A part is a list whose order matters, or a set."""

    place: Place
    parts: dict[str, tuple[str, ...] | frozenset[str]]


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


def compare(old: Mapping[str, Summary], new: Mapping[str, Summary]) -> Iterator[ChainChange]:
    for name in sorted({*old, *new}):
        if name not in old or name not in new:
            yield ChainChange(name, "added" if name in new else "removed", (new.get(name) or old[name]).place)
        elif parts := tuple(_parts(old[name], new[name])):
            yield ChainChange(name, "changed", new[name].place, parts)


def _parts(old: Summary, new: Summary) -> Iterator[PartChange]:
    """A part that one side lacks is not known there."""
    for part in (part for part in new.parts if part in old.parts):
        before, after = old.parts[part], new.parts[part]
        if before != after and isinstance(before, frozenset) and isinstance(after, frozenset):
            yield PartChange(part, ", ".join(sorted(before - after)), ", ".join(sorted(after - before)))
        elif before != after:
            yield PartChange(part, ", ".join(before), ", ".join(after))


def assembler_summaries(assembler: Assembler) -> dict[str, Summary]:
    return {
        name: Summary(
            op.place,
            {
                "operands": tuple(f"{field.name}: {field.type}" for field in op.operands),
                "attributes": frozenset(f"{field.name}: {field.type}" for field in op.attributes),
                "assembly format": (op.format or "parsed by C++",),
            },
        )
        for name, op in assembler.ops.items()
    }


def registry_summaries(facts: Facts) -> dict[str, Summary]:
    ops, found = compiler_ops(facts), {}
    admitted = admitted_by_compiler(facts, list(ops.values())) if ops else {}
    for op in ops.values():
        if not (entry := op.registration):
            continue
        found[op.name] = Summary(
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
            accepted, unknown = set(admission.having("accepted")), set(admission.having("unknown"))
            if unknown <= set(TRAITS):
                found[op.name].parts["element types"] = frozenset(accepted - set(TRAITS))
            for trait in (trait for trait in TRAITS if trait in admission.verdicts and trait not in unknown):
                found[op.name].parts[trait] = ("admitted" if trait in accepted else "not admitted",)
    return found


def lowerings_to(facts: Facts, mnemonics: Iterable[str]) -> tuple[Mention, ...]:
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


def mnemonics_of(facts: Facts, intrinsic: str) -> list[str]:
    """Those that stand for an intrinsic. The checkout may be at either revision, and so may lack it."""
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


def pages_naming(facts: Facts, names: Iterable[str]) -> tuple[Place, ...]:
    return tuple(mention.place for mention in mentions(facts, names, facts.files(facts.settings.pages)))
