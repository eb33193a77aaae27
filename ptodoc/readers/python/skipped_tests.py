"""The lines of a test file that never run, because the tests that reach them are always skipped."""

import ast
import re

from ptodoc.readers.python.syntax import dotted, parse

_SKIP = re.compile(r"\b(?:mark|unittest)\.skip\b")
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def skipped_lines(text: str) -> set[int]:
    try:
        module = parse(text) if _SKIP.search(text) else ast.Module([], [])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    for node in module.body:
        if isinstance(node, ast.Assign) and dotted(node.targets[0]) == "pytestmark" and _skips(node.value):
            return set(range(text.count("\n") + 2))
    definitions = (node for node in ast.walk(module) if isinstance(node, _Definition))
    skipped = {line for node in definitions if any(map(_skips, node.decorator_list)) for line in _lines(node)}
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
    return bool(_SKIP.search(dotted(mark.func if isinstance(mark, ast.Call) else mark)))


def _lines(node: _Definition) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
