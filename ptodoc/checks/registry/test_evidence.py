"""registry/test-evidence."""

from collections.abc import Iterator

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.analysis.compiler.routes import Routes
from ptodoc.model.compiler import any_is
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Outcome, Skipped, Unchecked
from ptodoc.readers.python.evidence import read_tests
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.siblings import read_assembler

_RULE = "registry/test-evidence"
_UNLOWERED = "no registered op is lowered to it"
_ADD_A_TEST = "Add the test, or clear the tick until one has passed on hardware."


def check(facts: Facts) -> Iterator[Outcome]:
    matrices, routes, assembler = read_matrices(facts), Routes(facts), read_assembler(facts)
    yield from (Skipped(_RULE, problem) for problem in matrices.problems)
    for row in (row for matrix in matrices.pages for row in matrix.rows):
        ticks = [row.cells[column] for column in facts.settings.matrix.tests if row.mark(column) == "yes"]
        has_assembler = assembler.ops and not assembler.problem
        if not ticks or (has_assembler and not assembler.has(row.mnemonic)):
            continue
        if not has_assembler and routes.may_be_misspelt(row):
            yield Unchecked(ticks[0].place, _RULE, f"only the assembler can tell if {row.mnemonic} exists")
        elif reason := _unreached(facts, routes, row.mnemonic, with_skipped=True):
            message = f'column "{ticks[0].heading}" of {row.mnemonic} is ticked, but {reason}'
            remedy = "Clear the tick." if reason == _UNLOWERED else _ADD_A_TEST
            yield Finding(_RULE, ticks[0].place, message, row.mnemonic, help=remedy, subjects=("test",))
        elif _unreached(facts, routes, row.mnemonic, with_skipped=False):
            yield Unchecked(
                ticks[0].place, _RULE, f"every system test that reaches {row.mnemonic} is skipped"
            )


def _unreached(facts: Facts, routes: Routes, mnemonic: str, with_skipped: bool) -> str:
    """Why no system test can reach a mnemonic, or "". Any test may reach what the compiler inserts."""
    passes, tests = read_passes(facts), read_tests(facts, "system")
    unknown = [op for op in routes.namesakes(mnemonic) if op.lowerings and not op.lowerings[0].emits]
    ops = routes.with_converters([*routes.emitters(mnemonic), *unknown])
    tested = any(with_skipped or not test.skipped for op in ops for test in tests.get(op.name, ()))
    if tested or any_is(passes.emits, mnemonic) or any(op.name in passes.built for op in ops):
        return ""
    if ops:
        return f"no system test uses {' or '.join(op.name for op in ops[:3])}"
    entries = (entry for found in read_lowerings(facts).entries.values() for entry in found)
    unowned = any_is(read_lowerings(facts).emits, mnemonic) and not any(e.may_emit(mnemonic) for e in entries)
    return "" if unowned else _UNLOWERED
