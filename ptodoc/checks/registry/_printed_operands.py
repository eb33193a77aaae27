"""The part of registry/wrong-lowering that holds what a lowering prints to the assembler op's definition."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ptodoc.analysis.compiler.dps import dps_form, unknown_attributes, wrong_count
from ptodoc.model.assembler import Assembler, count_range
from ptodoc.model.compiler import Lowering, Mention, PrintedOperands, Registration
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Unchecked
from ptodoc.model.wording import counted, did_you_mean

RULE = "registry/wrong-lowering"


def wrong_operands(
    facts: Facts, entry: Lowering, registration: Registration, assembler: Assembler
) -> Iterator[Outcome]:
    sole = entry.mnemonics[0] if entry.known and len(entry.mnemonics) == 1 else ""
    printed = list(entry.printed)
    if entry.arity is not None and all(found.counts is None for found in printed):
        # An arity unlike the registry's has a finding of its own.
        is_registered = registration.least <= entry.arity <= len(registration.arguments)
        printed = [PrintedOperands(sole, entry.place, (entry.arity, entry.arity))] * is_registered
    if not printed and entry.arity is None and any(dps_form(facts, name) for name in entry.mnemonics):
        yield Unchecked(entry.place, RULE, f"the operands that {entry.op} prints cannot be counted")
    for found in printed:
        mnemonic = found.mnemonic or sole
        if not (form := dps_form(facts, mnemonic) if mnemonic else None):
            continue
        least, most = found.counts or (registration.least, len(registration.arguments))
        spare = 0 if form.text else len(form.outs)  # C++ may also read what it writes
        if takes := wrong_count("ins", least - spare, float("inf") if most is None else most, form.ins):
            count = counted(least, "operand") if least == most else f"{least} or more operands"
            count = f"{least} to {most} operands" if most and most > least else count
            yield Finding(
                RULE,
                found.place if found.mnemonic else entry.place,
                f"{entry.op} gives {mnemonic} {count}, and the assembler takes {takes}",
                entry.op,
                related=(Note(assembler.ops[mnemonic].place, f"{mnemonic} is defined"),),
                subjects=(f"{mnemonic} operands",),
            )
        elif most is None and least < count_range(form.ins)[0]:
            yield Unchecked(found.place, RULE, f"{entry.op} may give {mnemonic} too few operands")


def wrong_attributes(facts: Facts, entries: Sequence[Lowering], assembler: Assembler) -> Iterator[Outcome]:
    """A helper may print an attribute for only some of its callers, so any of their ops may have it."""
    users: dict[Mention, list[Lowering]] = defaultdict(list)
    for entry in entries:
        for attribute in entry.attributes:
            users[attribute].append(entry)
    for attribute, using in users.items():
        emits = [emit for entry in using for emit in (*entry.emits, *entry.indirect)]
        ops = [op for op in assembler.ops.values() if any(entry.may_emit(op.mnemonic) for entry in using)]
        if not ops or any(emit.certain and emit.mnemonic not in assembler.ops for emit in emits):
            yield Unchecked(attribute.place, RULE, f"the op that gets `{attribute.name}` is not known")
        elif any(unknown_attributes(facts, [attribute.name], ops)):
            named = [op for op in ops if any(op.mnemonic in entry.mnemonics for entry in using)] or ops
            mnemonics = " or ".join(op.mnemonic for op in named[:3])
            yield Finding(
                RULE,
                attribute.place,
                f"{using[0].op} prints the attribute `{attribute.name}`, which {mnemonics} does not have",
                using[0].op,
                related=(Note(named[0].place, f"defined as {named[0].brief}"),),
                help=did_you_mean(attribute.name, {field.name for op in ops for field in op.attributes}),
                subjects=(attribute.name,),
            )
