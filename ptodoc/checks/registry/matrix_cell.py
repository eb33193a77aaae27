"""registry/matrix-cell."""

from collections.abc import Iterator

from ptodoc.analysis.chain import compiler_ops
from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.checks.registry.ways import Ways
from ptodoc.model.compiler import Assembler, namespace
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Outcome, Skipped
from ptodoc.model.matrix import AVAILABLE, Cell, Row
from ptodoc.readers.registry.siblings import read_assembler

_RULE = "registry/matrix-cell"


AHEAD = compiler_ops


def check(facts: Facts) -> Iterator[Outcome]:
    matrices, assembler, ways = read_matrices(facts), read_assembler(facts), Ways(facts)
    rows = [row for matrix in matrices.pages for row in matrix.rows]
    yield from (Skipped(_RULE, problem) for problem in matrices.problems)
    if assembler.problem and any(AVAILABLE in row.cells for row in rows):
        yield Skipped(_RULE, assembler.problem)
    for row in rows:
        if assembler.ops and not assembler.problem:
            if not assembler.has(row.mnemonic):
                continue  # the row's own finding, and no reason to rewrite its cells
            yield from _availability(row, assembler)
        for level in facts.settings.matrix.frontends:
            yield from _frontend(row, level, ways)


def _availability(row: Row, assembler: Assembler) -> Iterator[Finding]:
    if row.mark(AVAILABLE) == "no" and (op := assembler.ops.get(row.mnemonic)):
        yield _wrong(row, row.cells[AVAILABLE], "the assembler defines it", Note(op.place, "it is defined"))


def _frontend(row: Row, level: str, ways: Ways) -> Iterator[Finding]:
    python = ways.settings.compiler.dsl
    if row.mark(level) == "yes":
        possible = ways.possible(row.mnemonic)
        # A wrapper may be offered at a level although its op is registered at another.
        spelled = (name for op in possible for wrapper in op.wrappers for name in wrapper.names)
        registered = [op for op in possible if namespace(op.name) == level]
        if any(namespace(name).partition(".")[2] == level for name in spelled):
            return
        if not registered:
            yield _wrong(row, row.cells[level], f"no {level} op leads to it")
        elif python and not any(op.wrappers for op in registered):
            yield _wrong(row, row.cells[level], f"{registered[0].name} has no Python wrapper")
    elif row.mark(level) == "no":
        for op in ways.certain(row.mnemonic):
            if op.registration and namespace(op.name) == level and (op.public or not python):
                note = Note(op.registration.place, f"{op.name} is registered")
                yield _wrong(row, row.cells[level], f"{op.name} is its public frontend", note)
                return


def _wrong(row: Row, cell: Cell, truth: str, *related: Note) -> Finding:
    marked = "ticked" if cell.mark == "yes" else "crossed"
    message = f'column "{cell.heading}" of {row.mnemonic} is {marked}, but {truth}'
    edits = (Edit(cell.place, cell.opposite),)
    return Finding(_RULE, cell.place, message, row.mnemonic, related=related, edits=edits)
