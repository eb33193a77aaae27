"""registry/matrix-row and registry/matrix-total."""

from collections import Counter
from collections.abc import Iterator

from ptodoc.model.api import OP_NAMES
from ptodoc.model.chain import BARE_CHAINS
from ptodoc.model.compiler import (
    ASSEMBLER,
    NO_INTRINSICS,
    Assembler,
    AssemblerOp,
    intrinsic_source,
    namespace,
)
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Outcome, Skipped
from ptodoc.model.matrix import AVAILABLE, MATRICES, Matrix, Row
from ptodoc.model.wording import did_you_mean, likely_name

_ROW, _TOTAL = "registry/matrix-row", "registry/matrix-total"
_FEW = 10  # more ops without a row are one finding


def totals(facts: Facts) -> Iterator[Outcome]:
    matrices = facts.get(MATRICES)
    yield from (Skipped(_TOTAL, problem) for problem in matrices.problems)
    for figure in (figure for matrix in matrices.pages for figure in matrix.figures):
        if figure.stated != figure.counted:
            message = f"the page counts {figure.stated} {figure.subject}, the table has {figure.counted}"
            yield Finding(_TOTAL, figure.place, message, edits=(Edit(figure.place, str(figure.counted)),))


def rows(facts: Facts) -> Iterator[Outcome]:
    matrices, assembler = facts.get(MATRICES), facts.get(ASSEMBLER)
    named = any(row.intrinsics for matrix in matrices.pages for row in matrix.rows)
    no_intrinsics = facts.get(NO_INTRINSICS) if named else ""
    yield from (Skipped(_ROW, why) for why in (*matrices.problems, assembler.problem, no_intrinsics) if why)
    for matrix in matrices.pages:
        yield from _repeated(matrix)
        if assembler.ops and not assembler.problem:
            yield from _against_assembler(facts, matrix, assembler)
        if named and not no_intrinsics:
            yield from _undeclared(facts, matrix)


def _repeated(matrix: Matrix) -> Iterator[Finding]:
    first: dict[str, Row] = {}
    for row in matrix.rows:
        if first.setdefault(row.mnemonic, row) is not row:
            earlier = Note(first[row.mnemonic].place, "its first row is")
            yield Finding(_ROW, row.place, f"{row.mnemonic} has two rows", row.mnemonic, related=(earlier,))


def _against_assembler(facts: Facts, matrix: Matrix, assembler: Assembler) -> Iterator[Finding]:
    listed = {row.mnemonic for row in matrix.rows}
    unlisted = {name: op for name, op in assembler.ops.items() if name not in listed}
    excess = len(unlisted) - matrix.excluded
    for row in matrix.rows:
        if not assembler.has(row.mnemonic) and row.mark(AVAILABLE) != "no":
            remedy = did_you_mean(row.mnemonic, unlisted)
            if unlisted.pop(likely_name(row.mnemonic, unlisted), None):
                excess -= 1  # a misspelt row is not also a missing one
            message = f"the assembler defines no {row.mnemonic}"
            yield Finding(_ROW, row.place, message, row.mnemonic, help=remedy)
    if excess <= 0:
        return
    missing = _most_public(facts, matrix, list(unlisted.values()), excess) if excess <= _FEW else []
    if missing:
        for op in missing:
            related = (Note(op.place, f"{op.mnemonic} is defined"),)
            yield Finding(_ROW, matrix.place, f"{op.mnemonic} has no row", op.mnemonic, related=related)
    else:
        message = f"{len(unlisted)} assembler ops have no row, but the page leaves out {matrix.excluded}"
        yield Finding(_ROW, matrix.place, message, help=f"Without a row: {', '.join(unlisted)}.")


def _most_public(facts: Facts, matrix: Matrix, unlisted: list[AssemblerOp], count: int) -> list[AssemblerOp]:
    """A page counts the ops that it leaves out, and does not name them. Empty if none stand out."""
    chains, ops = facts.get(BARE_CHAINS), facts.get(ASSEMBLER).ops
    bases = Counter(ops[row.mnemonic].base for row in matrix.rows if row.mnemonic in ops)
    usual = max(bases, key=bases.__getitem__, default="")

    def rank(op: AssemblerOp) -> tuple[bool, bool, bool]:
        chain = chains[op.mnemonic]
        fronted = any(namespace(other.name) in facts.settings.matrix.frontends for other in chain.ops)
        return bool(chain.rows), fronted, op.base == usual

    ranked = sorted(unlisted, key=rank, reverse=True)
    return ranked[:count] if len(ranked) == count or rank(ranked[count - 1]) > rank(ranked[count]) else []


def _undeclared(facts: Facts, matrix: Matrix) -> Iterator[Finding]:
    declared = set(facts.get(OP_NAMES, source=intrinsic_source(facts.settings) or ""))
    for row in matrix.rows:
        for word in row.intrinsics:
            if word.name not in declared:
                message = f"the row of {row.mnemonic} names the intrinsic {word.name}, which is not declared"
                remedy = did_you_mean(word.name, sorted(declared))
                yield Finding(_ROW, word.place, message, row.mnemonic, help=remedy)
