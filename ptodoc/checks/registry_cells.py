"""registry/matrix-cell and registry/test-evidence.

A mark is wrong only when the source leaves no doubt: a tick when nothing at all could stand behind it, a
cross when the op itself is there. In between, as where one op merely uses another, people decide.
"""

from collections import defaultdict
from collections.abc import Iterator

from ptodoc.model.chain import COMPILER_OPS, CompilerOp
from ptodoc.model.compiler import (
    ASSEMBLER,
    LOWERINGS,
    PASSES,
    Assembler,
    any_is,
    leaf,
    mnemonic_key,
    namespace,
    same_name_keys,
)
from ptodoc.model.dsl import TESTS
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Outcome, Skipped
from ptodoc.model.matrix import AVAILABLE, MATRICES, Cell, Row

_CELL, _EVIDENCE = "registry/matrix-cell", "registry/test-evidence"


class _Ways:
    """The ways from the compiler's ops to a mnemonic."""

    def __init__(self, facts: Facts) -> None:
        self.settings = facts.settings
        self.ops = facts.get(COMPILER_OPS)
        self._named: dict[str, list[CompilerOp]] = defaultdict(list)
        self._emitting: dict[str, list[CompilerOp]] = defaultdict(list)
        self._converting: dict[str, list[CompilerOp]] = defaultdict(list)
        self._uncertain: list[CompilerOp] = []
        rows = {row.mnemonic for matrix in facts.get(MATRICES).pages for row in matrix.rows}
        self._varying: dict[str, list[CompilerOp]] = defaultdict(list)
        for op in (op for op in self.ops.values() if op.registration):
            emits = [emit for entry in op.lowerings for emit in (*entry.emits, *entry.indirect)]
            self._uncertain += [op] if not all(emit.certain for emit in emits) else []
            for key in same_name_keys(op.name, self.settings):
                self._named[key].append(op)
            for emit in emits:
                self._emitting[emit.mnemonic].append(op)
                if emit.mnemonic not in rows:  # the row of `x.push` then stands for `x.push_left` too
                    self._varying[emit.mnemonic.partition("_")[0]].append(op)
            for target in (target for conversion in op.conversions for target in conversion.targets):
                self._converting[target].append(op)

    def namesakes(self, mnemonic: str) -> list[CompilerOp]:
        return self._named[mnemonic_key(mnemonic, self.settings)]

    def emitters(self, mnemonic: str) -> list[CompilerOp]:
        maybe = [op for op in self._uncertain if any(entry.may_emit(mnemonic) for entry in op.lowerings)]
        return [*self._emitting[mnemonic], *self._varying[mnemonic], *maybe]

    def with_converters(self, ops: list[CompilerOp]) -> list[CompilerOp]:
        found = {op.name: op for op in ops}
        pending = list(found)
        for name in pending:
            pending += [op.name for op in self._converting[name] if op.name not in found]
            found |= {op.name: op for op in self._converting[name]}
        return list(found.values())

    def possible(self, mnemonic: str) -> list[CompilerOp]:
        return self.with_converters([*self.namesakes(mnemonic), *self.emitters(mnemonic)])

    def certain(self, mnemonic: str) -> list[CompilerOp]:
        """The namesakes, or else the ops that emit nothing else, and what converts to them by name."""
        sole = (op for op in self.emitters(mnemonic) if all(e.mnemonics == [mnemonic] for e in op.lowerings))
        direct = self.namesakes(mnemonic) or [op for op in sole if not self._has_own_mnemonic(op)]
        above = ((op, other) for op in direct for other in self._converting[op.name])
        return [*direct, *(up for op, up in above if leaf(up.name) == leaf(op.name) and not up.lowerings)]

    def _has_own_mnemonic(self, op: CompilerOp) -> bool:
        keys = same_name_keys(op.name, self.settings)
        return any(mnemonic_key(name, self.settings) in keys for name in self._emitting)


def cells(facts: Facts) -> Iterator[Outcome]:
    matrices, assembler, ways = facts.get(MATRICES), facts.get(ASSEMBLER), _Ways(facts)
    rows = [row for matrix in matrices.pages for row in matrix.rows]
    yield from (Skipped(_CELL, problem) for problem in matrices.problems)
    if assembler.problem and any(AVAILABLE in row.cells for row in rows):
        yield Skipped(_CELL, assembler.problem)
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


def _frontend(row: Row, level: str, ways: _Ways) -> Iterator[Finding]:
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
    return Finding(_CELL, cell.place, message, row.mnemonic, related=related, edits=edits)


def test_evidence(facts: Facts) -> Iterator[Outcome]:
    matrices, ways, assembler = facts.get(MATRICES), _Ways(facts), facts.get(ASSEMBLER)
    yield from (Skipped(_EVIDENCE, problem) for problem in matrices.problems)
    for row in (row for matrix in matrices.pages for row in matrix.rows):
        ticks = [row.cells[column] for column in facts.settings.matrix.tests if row.mark(column) == "yes"]
        misspelt = assembler.ops and not assembler.problem and not assembler.has(row.mnemonic)
        if ticks and not misspelt and (reason := _unreached(facts, ways, row.mnemonic)):
            message = f'column "{ticks[0].heading}" of {row.mnemonic} is ticked, but {reason}'
            remedy = "Add the test, or clear the tick until one has passed on hardware."
            yield Finding(_EVIDENCE, ticks[0].place, message, row.mnemonic, help=remedy)


def _unreached(facts: Facts, ways: _Ways, mnemonic: str) -> str:
    """Why no system test can reach a mnemonic, or "". Any test may reach what the compiler inserts."""
    passes, tests = facts.get(PASSES), facts.get(TESTS, "system")
    unknown = [op for op in ways.namesakes(mnemonic) if op.lowerings and not op.lowerings[0].emits]
    ops = ways.with_converters([*ways.emitters(mnemonic), *unknown])
    if any_is(passes.emits, mnemonic) or any(op.name in tests or op.name in passes.built for op in ops):
        return ""
    if ops:
        return f"no system test uses {' or '.join(op.name for op in ops[:3])}"
    entries = (entry for found in facts.get(LOWERINGS).entries.values() for entry in found)
    unowned = any_is(facts.get(LOWERINGS).emits, mnemonic) and not any(e.may_emit(mnemonic) for e in entries)
    return "" if unowned else "no registered op is lowered to it"
