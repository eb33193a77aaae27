"""The lines of a test file that never run, because the tests that reach them are always skipped."""

import ast
import re

from ptodoc.readers.python.syntax import UNREADABLE, dotted, parse, statements

_SKIP = re.compile(r"\b(?:(?:mark|unittest|pytest)\.skip\b|skip[iI]f\(\s*True\b)")
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def skipped_lines(text: str) -> set[int]:
    try:
        module = parse(text) if "skip" in text and _SKIP.search(text) else ast.Module([], [])
    except UNREADABLE:
        return set()
    marks = (
        n.value for n in module.body if isinstance(n, ast.Assign) and dotted(n.targets[0]) == "pytestmark"
    )
    if any(map(_skips, marks)) or _calls_skip(module):
        return set(range(text.count("\n") + 2))
    definitions = (n for n in statements(module, into_definitions=True) if isinstance(n, _Definition))
    never_run = (node for node in definitions if any(map(_skips, node.decorator_list)) or _calls_skip(node))
    skipped = {line for node in never_run for line in _lines(node)}
    if not skipped:
        return skipped
    uses: dict[str, set[int]] = {}
    for name in ast.walk(module):
        if isinstance(name, ast.Name):
            uses.setdefault(name.id, set()).add(name.lineno)
    # A kernel stands above the tests and the helpers that use it.
    for node in reversed(module.body):
        if isinstance(node, _Definition) and node.name in uses and uses[node.name] <= skipped:
            skipped.update(_lines(node))
    return skipped


def _skips(mark: ast.expr) -> bool:
    if isinstance(mark, ast.List):
        return any(map(_skips, mark.elts))
    return bool(_SKIP.search(ast.unparse(mark)[:40]))


def _calls_skip(node: ast.Module | _Definition) -> bool:
    """Whether a test skips itself under no condition. One that is skipped on some machines runs on others."""
    calls = (each.value for each in node.body if isinstance(each, ast.Expr))
    return any(isinstance(call, ast.Call) and dotted(call.func) == "pytest.skip" for call in calls)


def _lines(node: _Definition) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
