"""registry/matrix-cell."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.analysis.compiler.chain import compiler_ops
from ptodoc.analysis.compiler.routes import Routes
from ptodoc.model.assembler import Assembler
from ptodoc.model.compiler import namespace
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Outcome, Skipped, Unchecked
from ptodoc.model.matrix import AVAILABLE, StatusRow
from ptodoc.model.settings.matrix import MatrixSettings
from ptodoc.model.settings.section import says
from ptodoc.readers.registry.siblings import read_assembler

_RULE = "registry/matrix-cell"


AHEAD = compiler_ops


def check(facts: Facts) -> Iterator[Outcome]:
    matrices, assembler, routes = read_matrices(facts), read_assembler(facts), Routes(facts)
    rows = [row for matrix in matrices.pages for row in matrix.rows]
    yield from (Skipped(_RULE, problem) for problem in matrices.problems)
    if assembler.problem and any(AVAILABLE in row.cells for row in rows):
        yield Skipped(_RULE, assembler.problem)
    for row in rows:
        if not assembler.ops or assembler.problem:
            if routes.may_be_misspelt(row):
                yield from _unknown_op(row, facts.settings.matrix)
                continue
        else:
            if not assembler.has(row.mnemonic):
                continue  # the row's own finding, and no reason to rewrite its cells
            yield from _availability(row, assembler, facts.settings.matrix)
        for level in facts.settings.matrix.frontends:
            yield from _frontend(row, level, routes)
        for cell in row.cells.values():
            if cell.unread:
                yield Unchecked(cell.place, _RULE, "the cell holds no mark of `matrix.yes` or `matrix.no`")


def _unknown_op(row: StatusRow, settings: MatrixSettings) -> Iterator[Outcome]:
    """Reports the ticks of a row that nothing leads to. Without the assembler, its name may be misspelt."""
    for level in (level for level in settings.frontends if row.mark(level) == "yes"):
        finding = _wrong(row, level, f"no {level} op leads to it", settings)
        remedy = f"Either the tick or the name {row.mnemonic} is wrong: the assembler would tell which."
        yield replace(finding, help=remedy, unsafe=True)


def _availability(row: StatusRow, assembler: Assembler, settings: MatrixSettings) -> Iterator[Finding]:
    if row.mark(AVAILABLE) == "no" and (op := assembler.ops.get(row.mnemonic)):
        yield _wrong(row, AVAILABLE, "the assembler defines it", settings, Note(op.place, "it is defined"))


def _frontend(row: StatusRow, level: str, routes: Routes) -> Iterator[Finding]:
    python, settings = routes.settings.compiler.dsl, routes.settings.matrix
    if row.mark(level) == "yes":
        possible = routes.possible(row.mnemonic)
        # A wrapper may be offered at a level although its op is registered at another.
        spelled = (name for op in possible for wrapper in op.wrappers for name in wrapper.names)
        registered = [op for op in possible if namespace(op.name) == level]
        if any(namespace(name).partition(".")[2] == level for name in spelled):
            return
        if not registered:
            yield _wrong(row, level, f"no {level} op leads to it", settings)
        elif python and not any(op.wrappers for op in registered):
            yield _wrong(row, level, f"{registered[0].name} has no Python wrapper", settings)
    elif row.mark(level) == "no":
        for op in routes.certain(row.mnemonic):
            if op.registration and namespace(op.name) == level and (op.public or not python):
                note = Note(op.registration.place, f"{op.name} is registered")
                yield _wrong(row, level, f"{op.name} is its public frontend", settings, note)
                return


def _wrong(row: StatusRow, column: str, truth: str, settings: MatrixSettings, *related: Note) -> Finding:
    cell = row.cells[column]
    if cell.mark == "yes":
        marked, echo = "ticked", re.search(rf"\b{re.escape(column)}\b", row.remarks, re.ASCII)
    else:
        marked, echo = "crossed", says(settings.missing_cues, row.remarks)
    # A new mark beside words that agree with the old one would leave the row at odds with itself.
    return Finding(
        _RULE,
        cell.place,
        f'column "{cell.heading}" of {row.mnemonic} is {marked}, but {truth}',
        row.mnemonic,
        related=related,
        help=f'The row also says "{echo[0]}": change that together with the mark.' if echo else "",
        edits=() if echo or row.is_ragged else (Edit(cell.place, cell.opposite),),
        subjects=(column,),
    )
