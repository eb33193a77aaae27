"""registry/matrix-row."""

from collections import Counter
from collections.abc import Collection, Iterator

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.analysis.compiler.chain import bare_chains
from ptodoc.analysis.compiler.namesakes import respelt
from ptodoc.model.assembler import Assembler, AssemblerOp
from ptodoc.model.compiler import intrinsic_source, namespace
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Skipped, Unchecked
from ptodoc.model.matrix import AVAILABLE, Matrix, StatusRow
from ptodoc.model.wording import did_you_mean, suggestion
from ptodoc.readers.cpp.headers.header import all_op_names, possible_ops, why_possible
from ptodoc.readers.registry.siblings import intrinsics_problem, read_assembler

_FEW = 10  # more ops without a row are one finding


_RULE = "registry/matrix-row"


AHEAD = bare_chains


def check(facts: Facts) -> Iterator[Outcome]:
    matrices, assembler = read_matrices(facts), read_assembler(facts)
    named = any(row.intrinsics for matrix in matrices.pages for row in matrix.rows)
    no_intrinsics = intrinsics_problem(facts) if named else ""
    yield from (Skipped(_RULE, why) for why in (*matrices.problems, assembler.problem, no_intrinsics) if why)
    for matrix in matrices.pages:
        yield from _repeated(matrix)
        if assembler.ops and not assembler.problem:
            yield from _against_assembler(facts, matrix, assembler)
        if named and not no_intrinsics:
            yield from _undeclared(facts, matrix)


def _repeated(matrix: Matrix) -> Iterator[Finding]:
    first: dict[str, StatusRow] = {}
    for row in matrix.rows:
        if first.setdefault(row.mnemonic, row) is not row:
            earlier = Note(first[row.mnemonic].place, "its first row is")
            message = f"{row.mnemonic} has two rows"
            yield Finding(_RULE, row.place, message, row.mnemonic, related=(earlier,), subjects=("repeated",))


def _against_assembler(facts: Facts, matrix: Matrix, assembler: Assembler) -> Iterator[Finding]:
    listed = {row.mnemonic for row in matrix.rows}
    unlisted = {name: op for name, op in assembler.ops.items() if name not in listed}
    excess = len(unlisted) - matrix.excluded
    for row in matrix.rows:
        if not assembler.has(row.mnemonic) and row.mark(AVAILABLE) != "no":
            meant = _meant(facts, row, unlisted)
            remedy = f"Did you mean `{meant}`?" if meant else ""
            if unlisted.pop(meant, None):
                excess -= 1  # a misspelt row is not also a missing one
            message = f"the assembler defines no {row.mnemonic}"
            yield Finding(_RULE, row.place, message, row.mnemonic, help=remedy, subjects=("undefined",))
    if excess <= 0:
        return
    missing = _most_public(facts, matrix, list(unlisted.values()), excess) if excess <= _FEW else []
    if missing:
        for op in missing:
            related = (Note(op.place, f"{op.mnemonic} is defined"),)
            yield Finding(
                _RULE,
                matrix.place,
                f"{op.mnemonic} has no row",
                op.mnemonic,
                related=related,
                subjects=("no row",),
            )
    else:
        message = f"{len(unlisted)} assembler ops have no row, but the page leaves out {matrix.excluded}"
        remedy = f"Without a row: {', '.join(unlisted)}."
        yield Finding(_RULE, matrix.place, message, help=remedy, subjects=tuple(unlisted))


def _meant(facts: Facts, row: StatusRow, unlisted: Collection[str]) -> str:
    """The op without a row that a misspelt row stands for, going by its name or by its intrinsic."""
    names = (row.mnemonic, *(word.name for word in row.intrinsics[:1]))
    found = (respelt(name, unlisted, facts.settings) for name in names)
    return next(filter(None, found), "") or suggestion(row.mnemonic, unlisted)


def _most_public(facts: Facts, matrix: Matrix, unlisted: list[AssemblerOp], count: int) -> list[AssemblerOp]:
    """A page counts the ops that it leaves out, and does not name them. Empty if none stand out."""
    chains, ops = bare_chains(facts), read_assembler(facts).ops
    bases = Counter(ops[row.mnemonic].base for row in matrix.rows if row.mnemonic in ops)
    usual = max(bases, key=bases.__getitem__, default="")

    def rank(op: AssemblerOp) -> tuple[bool, bool, bool]:
        chain = chains[op.mnemonic]
        fronted = any(namespace(other.name) in facts.settings.matrix.frontends for other in chain.ops)
        return bool(chain.rows), fronted, op.base == usual

    ranked = sorted(unlisted, key=rank, reverse=True)
    return ranked[:count] if len(ranked) == count or rank(ranked[count - 1]) > rank(ranked[count]) else []


def _undeclared(facts: Facts, matrix: Matrix) -> Iterator[Finding | Unchecked]:
    source = intrinsic_source(facts.settings) or ""
    declared = set(all_op_names(facts, source=source))
    unlisted = declared - {word.name for row in matrix.rows for word in row.intrinsics}
    for row in matrix.rows:
        for word in row.intrinsics:
            if word.name not in declared and word.name in possible_ops(facts, source=source):
                yield Unchecked(word.place, _RULE, why_possible(word.name))
            elif word.name not in declared:
                message = f"the row of {row.mnemonic} names the intrinsic {word.name}, which is not declared"
                remedy = did_you_mean(word.name, unlisted)
                yield Finding(_RULE, word.place, message, row.mnemonic, help=remedy, subjects=(word.name,))
