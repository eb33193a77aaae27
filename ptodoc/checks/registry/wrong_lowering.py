"""registry/wrong-lowering."""

from collections.abc import Iterator

from ptodoc.analysis.claims.assembly import read_forms
from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.analysis.claims.lowering_tables import StatedLowering, stated_lowerings
from ptodoc.analysis.compiler.chain import compiler_ops
from ptodoc.analysis.compiler.namesakes import namesakes, ops_by_key, respelt
from ptodoc.checks.registry._forms import against_assembler
from ptodoc.checks.registry._printed_operands import wrong_attributes, wrong_operands
from ptodoc.model.assembler import Assembler
from ptodoc.model.chain import CompilerOp
from ptodoc.model.compiler import Emit, Lowering, Registration
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Skipped, Unchecked
from ptodoc.model.wording import counted
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.registry import read_registry
from ptodoc.readers.registry.siblings import read_assembler

_RULE = "registry/wrong-lowering"


def check(facts: Facts) -> Iterator[Outcome]:
    registry, assembler, lowerings = read_registry(facts), read_assembler(facts), read_lowerings(facts)
    entries = [entry for found in lowerings.entries.values() for entry in found]
    for entry in entries:
        if entry.op in registry:
            yield from _arity(entry, registry[entry.op])
    yield from _tables(facts)
    if problem := assembler.problem or assembler.off_pin:
        yield Skipped(_RULE, problem)
    if assembler.ops and not assembler.problem:
        owners = {emit.place: entry.op for entry in entries for emit in entry.emits}
        for emit in (*lowerings.emits, *read_passes(facts).emits):
            if not emit.certain:
                yield Unchecked(emit.place, _RULE, f"{emit.mnemonic} is put together at run time")
            elif not assembler.has(emit.mnemonic):
                yield _undefined(facts, emit, owners.get(emit.place, ""), assembler)
        yield from _other_mnemonics(facts, entries, assembler)
    if assembler.ops and not problem:
        live = [entry for entry in entries if entry.op in registry]
        for entry in live:
            yield from wrong_operands(facts, entry, registry[entry.op], assembler)
        yield from wrong_attributes(facts, live, assembler)
        yield from _examples(facts)


def _examples(facts: Facts) -> Iterator[Outcome]:
    """The assembly that a compiler's pages show. Where there are op pages, api/ir-form judges theirs."""
    pages = facts.many(read_forms, facts.files(facts.settings.pages))
    for form in (form for forms in pages for form in forms):
        if form.headed and facts.settings.api.headers:
            continue
        for finding in against_assembler(facts, form, _RULE):
            exempt = Exemptions(read_page(facts, form.place.path), facts.settings).of_line(form.place.line)
            yield Unchecked(form.place, _RULE, exempt) if exempt else finding


def _arity(entry: Lowering, registration: Registration) -> Iterator[Finding]:
    most = len(registration.arguments)
    if entry.arity is not None and not registration.least <= entry.arity <= most:
        names = ", ".join(argument.name for argument in registration.arguments)
        yield Finding(
            _RULE,
            entry.place,
            f"{entry.op} is lowered with {counted(entry.arity, 'argument')} and registered with {most}",
            entry.op,
            related=(Note(registration.place, f"registered as {entry.op}({names})"),),
            subjects=("arity",),
        )


def _undefined(facts: Facts, emit: Emit, op: str, assembler: Assembler) -> Finding:
    message = f"{op or 'the compiler'} emits {emit.mnemonic}, which the assembler does not define"
    same = namesakes(facts, op, ops_by_key(facts, assembler)) if op else []
    meant = respelt(emit.mnemonic, assembler.ops, facts.settings) or (same[0].mnemonic if same else "")
    remedy = f"Did you mean `{meant}`?" if meant else ""
    return Finding(_RULE, emit.place, message, op, help=remedy, subjects=(emit.mnemonic,))


def _other_mnemonics(facts: Facts, entries: list[Lowering], assembler: Assembler) -> Iterator[Finding]:
    by_key = ops_by_key(facts, assembler)
    for entry in entries:
        same = namesakes(facts, entry.op, by_key)
        judged = same and entry.known and all(map(assembler.has, entry.mnemonics))
        if judged and not any(entry.may_emit(op.mnemonic) for op in same):
            emitted = " and ".join(entry.mnemonics)
            yield Finding(
                _RULE,
                entry.place,
                f"{entry.op} emits {emitted}, though the assembler has {same[0].mnemonic}",
                entry.op,
                related=(Note(same[0].place, f"{same[0].mnemonic} is defined"),),
                subjects=tuple(entry.mnemonics),
            )


def _tables(facts: Facts) -> Iterator[Outcome]:
    rows = [row for page in facts.many(stated_lowerings, facts.files(facts.settings.pages)) for row in page]
    ops = compiler_ops(facts) if rows else {}
    meanings = {name: w.ops for op in ops.values() for w in op.wrappers for name in w.names}
    for row in rows:
        if meant := (row.name,) if row.name in ops else meanings.get(row.name, ()):
            yield from _table_row(row, [ops[op] for op in meant])


def _table_row(row: StatedLowering, ops: list[CompilerOp]) -> Iterator[Outcome]:
    entries, place = [entry for op in ops for entry in op.lowerings], row.mnemonics[0].place
    said = tuple(dict.fromkeys(mnemonic.name for mnemonic in row.mnemonics))
    if any(entry.may_emit(mnemonic) for entry in entries for mnemonic in said):
        return
    if any(op.conversions or not op.lowerings for op in ops) or not all(entry.emits for entry in entries):
        yield Unchecked(place, _RULE, f"not all that {row.name} is lowered to can be seen")
        return
    emitted = " and ".join(dict.fromkeys(name for entry in entries for name in entry.mnemonics))
    message = f"the table lowers {row.name} to {' and '.join(said)}, the backend emits {emitted}"
    note = Note(entries[0].place, "its backend entry is")
    yield Finding(_RULE, place, message, row.name, related=(note,), subjects=said)
