"""registry/wrong-lowering."""

import re
from collections.abc import Iterator

from ptodoc.checks.registry.lowering_tables import stated_lowerings
from ptodoc.checks.registry.namesakes import namesakes, ops_by_key
from ptodoc.model.compiler import (
    Assembler,
    Emit,
    Lowering,
    Registration,
)
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Skipped
from ptodoc.model.wording import counted, did_you_mean
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.registry import read_registry
from ptodoc.readers.registry.siblings import read_assembler

_WRONG = "registry/wrong-lowering"
_OPTIONAL = re.compile(r"\b(?:optional|variadic)", re.IGNORECASE)


def check(facts: Facts) -> Iterator[Outcome]:
    registry, assembler, lowerings = read_registry(facts), read_assembler(facts), read_lowerings(facts)
    entries = [entry for found in lowerings.entries.values() for entry in found]
    for entry in entries:
        if entry.op in registry:
            yield from _arity(entry, registry[entry.op])
    yield from stated_lowerings(facts)
    if assembler.problem:
        yield Skipped(_WRONG, assembler.problem)
    elif assembler.ops:
        owners = {emit.place: entry.op for entry in entries for emit in entry.emits}
        for emit in (*lowerings.emits, *read_passes(facts).emits):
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
    by_key = ops_by_key(facts, assembler)
    for entry in entries:
        same = namesakes(facts, entry.op, by_key)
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
