"""registry/no-lowering, registry/dead-lowering and registry/wrong-lowering."""

import re
from collections.abc import Iterator

from ptodoc.checks.registry_tables import stated_lowerings
from ptodoc.model.compiler import (
    ASSEMBLER,
    LOWERINGS,
    NAMESPACES,
    PASSES,
    REGISTRY,
    Assembler,
    AssemblerOp,
    Emit,
    Lowering,
    Registration,
    any_is,
    mnemonic_key,
    namespace,
    same_name_keys,
)
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Skipped
from ptodoc.model.wording import counted, did_you_mean

_WRONG = "registry/wrong-lowering"
_OPTIONAL = re.compile(r"\b(?:optional|variadic)", re.IGNORECASE)


def no_lowering(facts: Facts) -> Iterator[Finding]:
    passes, namespaces = facts.get(PASSES), facts.get(NAMESPACES)
    lowered = {*facts.get(LOWERINGS).entries, *passes.conversions, *passes.dispatched}
    for op, registration in facts.get(REGISTRY).items():
        if op not in lowered and namespace(op) in namespaces and (lack := _lack(facts, op)):
            sources = [c for found in passes.conversions.values() for c in found if op in c.targets]
            related = [Note(source.place, f"{source.op} is converted to it") for source in sources]
            related += [Note(place, "a pass tests for it") for place in passes.rewrites.get(op, ())[:1]]
            yield Finding(
                "registry/no-lowering",
                registration.place,
                f"{op} is registered, but no backend lowers it{lack}",
                op,
                related=tuple(related),
                help="Add a backend entry or a conversion: a kernel that uses the op cannot be compiled.",
            )


def _lack(facts: Facts, op: str) -> str:
    """A pass that tests for an op may rewrite it, unless the assembler takes it as it does its kin."""
    passes = facts.get(PASSES)
    if op not in passes.rewrites:
        return " and no pass replaces it"
    entries, conversions = (
        list(map(namespace, ops)).count(namespace(op))
        for ops in (facts.get(LOWERINGS).entries, passes.conversions)
    )
    same = _namesakes(facts, op, _by_key(facts, facts.get(ASSEMBLER))) if entries > conversions else []
    is_left = same and not any_is(passes.emits, same[0].mnemonic)
    return f", though the assembler has {same[0].mnemonic}" if is_left else ""


def _by_key(facts: Facts, assembler: Assembler) -> dict[str, AssemblerOp]:
    return {mnemonic_key(mnemonic, facts.settings): op for mnemonic, op in assembler.ops.items()}


def _namesakes(facts: Facts, op: str, by_key: dict[str, AssemblerOp]) -> list[AssemblerOp]:
    return [by_key[key] for key in same_name_keys(op, facts.settings) if key in by_key]


def dead_lowering(facts: Facts) -> Iterator[Finding]:
    registry = facts.get(REGISTRY)
    for op, entries in facts.get(LOWERINGS).entries.items():
        for entry in () if op in registry else entries:
            yield Finding(
                "registry/dead-lowering",
                entry.place,
                f"the backend lowers {op}, which is not registered",
                op,
                help=did_you_mean(op, registry) or "Register the op, or remove the entry.",
            )


def wrong_lowering(facts: Facts) -> Iterator[Outcome]:
    registry, assembler, lowerings = facts.get(REGISTRY), facts.get(ASSEMBLER), facts.get(LOWERINGS)
    entries = [entry for found in lowerings.entries.values() for entry in found]
    for entry in entries:
        if entry.op in registry:
            yield from _arity(entry, registry[entry.op])
    yield from stated_lowerings(facts)
    if assembler.problem:
        yield Skipped(_WRONG, assembler.problem)
    elif assembler.ops:
        owners = {emit.place: entry.op for entry in entries for emit in entry.emits}
        for emit in (*lowerings.emits, *facts.get(PASSES).emits):
            if emit.certain and not assembler.has(emit.mnemonic):
                yield _undefined(emit, owners.get(emit.place, ""), assembler)
        yield from _other_mnemonics(facts, entries, assembler)


def _arity(entry: Lowering, registration: Registration) -> Iterator[Finding]:
    most = len(registration.arguments)
    least = sum(not _OPTIONAL.search(argument.description) for argument in registration.arguments)
    if entry.arity is not None and not least <= entry.arity <= most:
        names = ", ".join(argument.name for argument in registration.arguments)
        yield Finding(
            _WRONG,
            entry.place,
            f"{entry.op} is lowered with {counted(entry.arity, 'argument')} and registered with {most}",
            entry.op,
            related=(Note(registration.place, f"registered as {entry.op}({names})"),),
        )


def _undefined(emit: Emit, op: str, assembler: Assembler) -> Finding:
    message = f"{op or 'the compiler'} emits {emit.mnemonic}, which the assembler does not define"
    return Finding(_WRONG, emit.place, message, op, help=did_you_mean(emit.mnemonic, assembler.ops))


def _other_mnemonics(facts: Facts, entries: list[Lowering], assembler: Assembler) -> Iterator[Finding]:
    by_key = _by_key(facts, assembler)
    for entry in entries:
        same = _namesakes(facts, entry.op, by_key)
        judged = same and entry.known and all(map(assembler.has, entry.mnemonics))
        if judged and not any(entry.may_emit(op.mnemonic) for op in same):
            emitted = " and ".join(entry.mnemonics)
            yield Finding(
                _WRONG,
                entry.place,
                f"{entry.op} emits {emitted}, though the assembler has {same[0].mnemonic}",
                entry.op,
                related=(Note(same[0].place, f"{same[0].mnemonic} is defined"),),
            )
