"""The Python in a page's fences and code spans."""

import ast
import re
from collections.abc import Iterator

from msgspec.structs import replace

from ptodoc.model.compiler import Mention
from ptodoc.model.finding import Place
from ptodoc.model.page import Fence, Heading, Page, Passage, Span
from ptodoc.model.python import ExpressionStep, PythonCode, ShownParameter, ShownSignature
from ptodoc.readers.python import fragments, syntax
from ptodoc.readers.python.definitions import PLAIN_DECORATORS
from ptodoc.readers.python.fragments import Fragment
from ptodoc.readers.python.steps import UNKNOWN, Steps
from ptodoc.readers.python.syntax import Function, last_name

LANGUAGES = frozenset({"python", "py", "python3", "py3", "pycon", "pyi"})

_OWNER = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?=\.[A-Za-z_])")
_MAY_BE_CODE = re.compile(r"\w\.[A-Za-z_]|\w\(|import ")


def read_code(page: Page, file_endings: tuple[str, ...]) -> PythonCode:
    steps, shown = Steps(), list[ShownSignature]()
    for block in page.blocks:
        if isinstance(block, Fence) and block.language in LANGUAGES:
            shown += _fence(page.path, block.body, steps)
    imports, variables = dict(steps.imports), set(steps.scope)
    # In a sentence, the name of some fence's variable may mean anything.
    scope = dict.fromkeys(variables, UNKNOWN) | steps.imported
    steps.partial = steps.in_prose = True
    for block, passage, span in page.code_spans:
        if _MAY_BE_CODE.search(span.value) and span.value.rpartition(".")[2] not in file_endings:
            steps.scope = dict(scope)
            shown += _span(page.path, passage, span, steps, isinstance(block, Heading))
    return PythonCode(tuple(steps.steps), tuple(shown), imports)


def _fence(path: str, body: Passage, steps: Steps) -> Iterator[ShownSignature]:
    code = fragments.without_prompts(body.text)
    whole = fragments.program(path, body, code)
    steps.partial = whole is None
    if whole and _read(whole, steps):
        yield from _stubs(whole, whole.tree)
        return
    for start, text in fragments.logical_lines(code):
        line = fragments.statement(path, body, start, text)
        is_bare_head = text.lstrip().startswith("def ") and ":" not in text.rpartition(")")[2]
        if (not line or is_bare_head) and (shown := read_signature(path, body, start, text)):
            yield shown
        elif not line or not _read(line, steps):
            for name in dict.fromkeys(_OWNER.findall(text.partition("#")[0])):
                place = body.place(path, start, start + len(text))
                steps.add(ExpressionStep("unread", place, name, steps.scope.get(name, UNKNOWN)))


def _read(fragment: Fragment, steps: Steps) -> bool:
    try:
        steps.read(fragment)
    except RecursionError:
        return False
    return True


def _span(path: str, passage: Passage, span: Span, steps: Steps, is_title: bool) -> Iterator[ShownSignature]:
    text = passage.text[span.start : span.end].replace("\n", " ")
    line = None if text.startswith("def ") else fragments.statement(path, passage, span.start, text)
    shown = read_signature(path, passage, span.start, text) if is_title or not line else None
    if shown and shown.names[0] and shown.parameters:
        yield replace(shown, may_be_call=bool(line))
    if shown and not line:  # its name is still a use of it
        line = fragments.statement(path, passage, span.start, text.partition("(")[0])
    if line:
        _read(line, steps)


def read_signature(path: str, passage: Passage, start: int, text: str) -> ShownSignature | None:
    """`name(a: int = 1) -> T`. In a table, a bar is written with a backslash."""
    found = fragments.signature(path, passage, start, text.replace("\\|", " |"))
    if found and isinstance(node := found[2].tree.body[0], Function):
        return _shown(found[2], node, found[0], found[1])
    return None


def _stubs(fragment: Fragment, scope: ast.AST, prefix: str = "") -> Iterator[ShownSignature]:
    """The functions that are shown without a body. An example's own ones have one, or a decorator."""
    for node in syntax.statements(scope):
        if (
            isinstance(node, Function | ast.ClassDef)
            and set(map(last_name, node.decorator_list)) <= PLAIN_DECORATORS
        ):
            if isinstance(node, ast.ClassDef):
                yield from _stubs(fragment, node, f"{prefix}{node.name}.")
            elif all(map(_does_nothing, node.body)):
                place, _ = fragment.word(node.name, fragment.span(node)[0])
                yield _shown(fragment, node, prefix + node.name, place)


def _does_nothing(node: ast.stmt) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _shown(fragment: Fragment, node: Function, name: str, place: Place) -> ShownSignature:
    parameters = []
    for parameter, arg, default in syntax.parameters(node):
        if parameter.name not in ("self", "cls"):
            start = fragment.span(arg)[0]
            at = fragment.between(start, start + len(arg.arg))
            end, default_place = (
                fragment.span(default or arg)[1],
                fragment.place(default) if default else None,
            )
            parameters.append(ShownParameter(parameter, at, default_place, end=fragment.between(end, end)))
    returns = Mention(syntax.annotation(node.returns), fragment.place(node.returns)) if node.returns else None
    is_elided = fragment.is_elided(fragment.span(node)[0], fragment.span(node.returns or node.body[0])[0])
    return ShownSignature((name,), place, tuple(parameters), returns, "partial" if is_elided else "signature")
