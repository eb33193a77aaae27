"""Turns parsed snippets into steps, following imports and variables."""

import ast
from collections.abc import Iterable, Sequence

from ptodoc.model.finding import Place
from ptodoc.model.python import ExpressionStep, PythonArgument
from ptodoc.readers.python.fragments import Fragment
from ptodoc.readers.python.syntax import Function, dotted, last_name, parameters

UNKNOWN = -1
_EXPECTED_ERRORS = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"}
_OWN_SCOPE = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Steps:
    """The steps of one page. Its fences share their names, as a reader's session would."""

    def __init__(self) -> None:
        self.steps: list[ExpressionStep] = []
        self.scope: dict[str, int] = {}  # the step that gave each name its value
        self.imports: dict[str, str] = {}
        self.imported: dict[str, int] = {}
        self.starred = UNKNOWN  # the module of the last `from ... import *`
        self.partial = self.in_prose = False  # of the calls to come

    def add(self, step: ExpressionStep) -> int:
        self.steps.append(step)
        return len(self.steps) - 1

    def read(self, fragment: Fragment) -> None:
        self.fragment = fragment
        self._earlier = len(self.steps)
        self._body(fragment.tree.body)

    def _body(self, body: Iterable[ast.AST]) -> None:
        for node in body:
            if isinstance(node, ast.stmt):
                self._statement(node)
            elif isinstance(node, ast.expr):
                self._value(node)
            else:
                self._body(ast.iter_child_nodes(node))

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Assign(targets, value):
                given = self._value(value)
                for target in targets:
                    self._bind(target, given)
            case ast.AnnAssign(target, annotation, value):
                self._body(filter(None, [value]))
                self._bind(target, self._instance(annotation))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._definition(node)
            case ast.With(items, body) if not any(last_name(i.context_expr) == "raises" for i in items):
                for item in items:
                    self._enter(item)
                self._body(body)
            case ast.With():
                self._forget(node)
            case ast.Try(_, handlers) if any(_names(handler.type) & _EXPECTED_ERRORS for handler in handlers):
                self._forget(node)  # the code is prepared for names that are not there
            case ast.If(test) if "hasattr" in _names(test):
                self._forget(node)
            case ast.Expr() | ast.Return():
                self._body(ast.iter_child_nodes(node))
            case _:
                self._branches(node)

    def _branches(self, node: ast.stmt) -> None:
        """What a branch or a loop assigns is known only inside it."""
        for _, part in ast.iter_fields(node):
            self._forget(node, imports=False)
            self._body(
                child for child in (part if isinstance(part, list) else [part]) if isinstance(child, ast.AST)
            )
        self._forget(node, imports=False)

    def _forget(self, node: ast.AST, imports: bool = True) -> None:
        for part in ast.walk(node):
            match part:
                case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(_, str(name)):
                    self.scope[name] = UNKNOWN
                case ast.MatchAs(_, str(name)):
                    self.scope[name] = UNKNOWN
                case ast.alias(name, asname) if imports:
                    self.scope[asname or name] = UNKNOWN

    def _definition(self, node: Function | ast.ClassDef) -> None:
        self._body(node.decorator_list)
        own = {}
        if isinstance(node, ast.ClassDef):
            self._body(node.bases)
        else:
            for _, arg, default in parameters(node):
                self._body(filter(None, [default]))
                own[arg.arg] = self._instance(arg.annotation) if arg.annotation else UNKNOWN
            self._body(filter(None, [node.returns]))
        outer = self.scope
        outer[node.name] = UNKNOWN
        self.scope = outer | own
        self._body(node.body)
        # A head on its own has its body in the fragments that follow.
        self.scope = self.scope if self.partial else outer

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                chain = self._module(alias.name, self.fragment.span(alias)[0])
                bound = alias.name if alias.asname else alias.name.partition(".")[0]
                self._bind_import(alias.asname or bound, bound, chain[-1 if alias.asname else 0])
        elif node.level or not node.module:
            self._forget(node)
        else:
            module = self._module(node.module, self.fragment.span(node)[0])[-1]
            if node.names[0].name == "*":
                self.starred = module
                return
            for alias in node.names:
                place, _ = self.fragment.word(alias.name, self.fragment.span(alias)[0])
                step = self.add(ExpressionStep("import", place, alias.name, module))
                self._bind_import(alias.asname or alias.name, f"{node.module}.{alias.name}", step)

    def _module(self, name: str, start: int) -> list[int]:
        chain: list[int] = []
        for part in name.split("."):
            place, start = self.fragment.word(part, start)
            chain.append(
                self.add(
                    ExpressionStep("import", place, part, chain[-1])
                    if chain
                    else ExpressionStep("module", place, part)
                )
            )
        return chain

    def _bind_import(self, name: str, absolute: str, step: int) -> None:
        self.scope[name] = self.imported[name] = self.add(
            ExpressionStep("alias", self.steps[step].place, name, step)
        )
        self.imports[name] = absolute

    def _enter(self, item: ast.withitem) -> None:
        value = self._value(item.context_expr)
        if item.optional_vars and value != UNKNOWN:
            place = self.steps[value].place
            method = self.add(ExpressionStep("attribute", place, "__enter__", value))
            value = self.add(ExpressionStep("call", place, of=method, partial=True))
        if item.optional_vars:
            self._bind(item.optional_vars, value)

    def _bind(self, target: ast.expr, value: int) -> None:
        if isinstance(target, ast.Name):
            self.scope[target.id] = value
        elif not isinstance(target, ast.Attribute):
            self._value(target)
        elif (owner := self._owner(target.value)) != UNKNOWN:
            self.add(
                ExpressionStep("store", self._last_word(target), target.attr, owner, in_prose=self.in_prose)
            )

    def _instance(self, annotation: ast.expr) -> int:
        of = self._owner(annotation)
        return UNKNOWN if of == UNKNOWN else self.add(ExpressionStep("instance", self.steps[of].place, of=of))

    def _owner(self, node: ast.expr) -> int:
        """As `_value`, where a name that the page never binds is of interest too."""
        if isinstance(node, ast.Name) and node.id not in self.scope:
            return self.add(
                ExpressionStep(
                    "name", self.fragment.place(node), node.id, UNKNOWN if self.in_prose else self.starred
                )
            )
        return self._value(node)

    def _value(self, node: ast.expr) -> int:
        match node:
            case ast.Name(name, ast.Load()):
                return self._variable(node, name)
            case ast.Name(name):
                self.scope[name] = UNKNOWN
            case ast.Attribute(value, name):
                if (owner := self._owner(value)) != UNKNOWN:
                    return self.add(
                        ExpressionStep(
                            "attribute", self._last_word(node), name, owner, in_prose=self.in_prose
                        )
                    )
            case ast.Call():
                return self._call(node)
            case _ if isinstance(node, _OWN_SCOPE):
                outer, self.scope = self.scope, dict(self.scope)
                self._forget(node)
                self._body(ast.iter_child_nodes(node))
                self.scope = outer
            case _:
                self._body(ast.iter_child_nodes(node))
        return UNKNOWN

    def _variable(self, node: ast.expr, name: str) -> int:
        step = self.scope.get(name, UNKNOWN)
        # After `from ir import op`, the `op` of a sentence may still be any op.
        is_plain_word = self.in_prose and name.islower() and self.imports.get(name, "").endswith(f".{name}")
        if (
            step == UNKNOWN
            or step >= self._earlier
            or (step == self.imported.get(name) and not is_plain_word)
        ):
            return step
        return self.add(ExpressionStep("earlier", self.fragment.place(node), name, step))

    def _call(self, node: ast.Call) -> int:
        callee = self._owner(node.func)
        arguments = tuple(self._arguments(node.args, node.keywords))
        if callee == UNKNOWN:
            return UNKNOWN
        start, end = self.fragment.span(node.func)[1], self.fragment.span(node)[1]
        partial = self.partial or self.fragment.is_elided(start, end)
        place = (
            self._last_word(node.func)
            if isinstance(node.func, ast.Attribute)
            else self.fragment.place(node.func)
        )
        return self.add(ExpressionStep("call", place, "", callee, arguments, partial, self.in_prose))

    def _arguments(
        self, positional: Sequence[ast.expr], keywords: Sequence[ast.keyword]
    ) -> Iterable[PythonArgument]:
        for node in positional:
            is_any_number = isinstance(node, ast.Starred) or getattr(node, "value", None) is Ellipsis
            yield PythonArgument(
                "*" if is_any_number else "", self.fragment.place(node), self._value(node), dotted(node)
            )
        for given in keywords:
            start = self.fragment.span(given)[0]
            place = self.fragment.between(start, start + len(given.arg or "**"))
            yield PythonArgument(given.arg or "**", place, self._value(given.value))

    def _last_word(self, node: ast.Attribute) -> Place:
        end = self.fragment.span(node)[1]
        return self.fragment.between(end - len(node.attr), end)


def _names(node: ast.expr | None) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} if node else set()
