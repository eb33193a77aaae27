"""The names that the body of a module or a class binds."""

import ast
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from ptodoc.model.finding import Place
from ptodoc.model.python import Binding, PythonParameter
from ptodoc.readers.python import syntax
from ptodoc.readers.python.syntax import Function, dotted, last_name, statements

# Decorators that leave a function's parameters, or a class's members, as they are written.
PLAIN_DECORATORS = {
    *("overload", "staticmethod", "classmethod", "abstractmethod", "final", "override", "deprecated"),
    *("cache", "lru_cache", "contextmanager", "asynccontextmanager"),
    *("dataclass", "unique", "total_ordering", "runtime_checkable"),
}


class Parsed:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.lines = text.split("\n")
        self.tree = syntax.parse(text)

    def place(self, node: ast.stmt | ast.expr | ast.alias, word: str) -> Place:
        """The place of `word` in the node's first line."""
        line = self.lines[node.lineno - 1]
        start = syntax.characters(line, node.col_offset)
        if isinstance(node, Function | ast.ClassDef):
            start = line.find(" ", start)
        column = max(start, line.find(word, start)) + 1
        return Place(self.path, node.lineno, column, node.lineno, column + len(word))


def bindings_of(
    parsed: Parsed, scope: ast.Module | ast.ClassDef, package: list[str]
) -> tuple[dict[str, Binding], tuple[str, ...]]:
    """The names of a body, and the modules that it imports with a star."""
    bindings: dict[str, Binding] = {}
    overloaded: set[str] = set()
    stars = []
    unconditional = set(scope.body)
    for node in statements(scope):
        decorators = set(map(last_name, node.decorator_list)) if isinstance(node, Function) else set()
        for name, binding in _bound(parsed, node, package):
            earlier = bindings.get(name)
            if name == "*":
                stars.append(binding.target.removesuffix(".*"))
            elif earlier and decorators & {"setter", "deleter"}:
                bindings[name] = replace(earlier, writable=earlier.writable or "setter" in decorators)
            elif earlier and name in overloaded:
                bindings[name] = _with_overloads(binding, earlier, "overload" in decorators)
            elif earlier and node not in unconditional and _differ(earlier, binding):
                bindings[name] = Binding("value", binding.place)  # either one may hold
            else:
                bindings[name] = binding
            if "overload" in decorators:
                overloaded.add(name)
    return bindings, tuple(stars)


def _differ(one: Binding, other: Binding) -> bool:
    return replace(one, place=other.place, doc=other.doc) != other


def _with_overloads(binding: Binding, earlier: Binding, is_overload: bool) -> Binding:
    """The implementation counts as one more, unless it only hands on whatever it is given."""
    own = tuple(signature for signature in binding.signatures if is_overload or not signature.has("**"))
    signatures = (*earlier.signatures, *own) if earlier.signatures and binding.signatures else ()
    return replace(binding, signatures=signatures)


def _bound(parsed: Parsed, node: ast.stmt, package: list[str]) -> Iterator[tuple[str, Binding]]:
    if isinstance(node, Function):
        yield node.name, _function(parsed, node)
    elif isinstance(node, ast.ClassDef):
        yield node.name, _class(parsed, node, package)
    elif isinstance(node, ast.Import):
        for alias in node.names:
            target = alias.name if alias.asname else alias.name.partition(".")[0]
            yield alias.asname or target, Binding("import", parsed.place(alias, alias.name), target)
    elif isinstance(node, ast.ImportFrom):
        base = package[: len(package) + 1 - node.level] if node.level else []
        for alias in node.names:
            target = ".".join(filter(None, (*base, node.module, alias.name)))
            yield alias.asname or alias.name, Binding("import", parsed.place(alias, alias.name), target)
    else:
        names = (name for name in _assigned(node) if isinstance(name, ast.Name))
        yield from ((name.id, _value(parsed, node, name)) for name in names)


def _assigned(node: ast.stmt) -> Iterator[ast.expr]:
    """The names and attributes that a statement gives a value or a type."""
    targets = [*getattr(node, "targets", ()), getattr(node, "target", None), getattr(node, "name", None)]
    targets += (item.optional_vars for item in getattr(node, "items", ()))
    for target in targets:
        if isinstance(target, ast.Tuple | ast.List):
            targets += target.elts
        elif isinstance(target, ast.Starred):
            targets.append(target.value)
        elif isinstance(target, ast.Name | ast.Attribute):
            yield target


def _value(parsed: Parsed, node: ast.stmt, target: ast.Name) -> Binding:
    place = parsed.place(target, target.id)
    match node:
        case ast.AnnAssign(_, annotation, value):
            wrapper = last_name(annotation.value if isinstance(annotation, ast.Subscript) else annotation)
            if wrapper in ("Final", "ClassVar") and isinstance(annotation, ast.Subscript):
                annotation = annotation.slice
            alias = dotted(value) if wrapper == "TypeAlias" else ""
            return Binding(
                "value", place, alias, type=syntax.annotation(annotation), writable=wrapper != "Final"
            )
        case ast.Assign(targets, value) if target in targets:
            made_by = dotted(value.func) if isinstance(value, ast.Call) else ""
            return Binding("value", place, dotted(value), type=made_by)
    return Binding("value", place)


def _function(parsed: Parsed, node: Function) -> Binding:
    place, doc = parsed.place(node, node.name), ast.get_docstring(node) or ""
    decorators = set(map(last_name, node.decorator_list))
    if decorators & {"property", "cached_property"}:
        writable = "property" not in decorators
        return Binding("property", place, doc=doc, type=syntax.annotation(node.returns), writable=writable)
    if decorators == {"wraps"} and node.args.kwarg:
        texts = {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
        keywords = sorted(text for text in texts if isinstance(text, str) and text.isidentifier())
        return Binding("function", place, doc=doc, own_keywords=tuple(keywords))
    signatures = (syntax.signature(node),) if decorators <= PLAIN_DECORATORS else ()
    receives: Literal["self", "class", "nothing"] = (
        "nothing" if "staticmethod" in decorators else "class" if "classmethod" in decorators else "self"
    )
    return Binding("function", place, doc=doc, signatures=signatures, receives=receives)


def _class(parsed: Parsed, node: ast.ClassDef, package: list[str]) -> Binding:
    place = parsed.place(node, node.name)
    members, _ = bindings_of(parsed, node, package)
    dynamic = bool({"__getattr__", "__getattribute__"} & members.keys())
    decorated = not set(map(last_name, node.decorator_list)) <= PLAIN_DECORATORS
    fields = _fields(node)
    for name in _instance_attributes(node):
        if name != "*":
            members.setdefault(name, Binding("value", place))
        elif fields is None:  # a dataclass that sets attributes by name sets its fields
            dynamic = True
    bases = tuple(dotted(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases)
    metaclass = next((dotted(given.value) or "?" for given in node.keywords if given.arg == "metaclass"), "")
    return Binding(
        "class",
        place,
        doc=ast.get_docstring(node) or "",
        members=members,
        bases=bases,
        metaclass=metaclass,
        fields=fields,
        decorated=decorated,
        dynamic=dynamic or decorated,
    )


def _instance_attributes(node: ast.ClassDef) -> Iterator[str]:
    """What its methods set on an object, and its slots. "*" stands for names that are computed."""
    for statement in statements(node, into_definitions=True):
        for target in _assigned(statement):
            if isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name):
                yield target.attr
        match statement:
            case ast.Assign([ast.Name("__slots__")], ast.Tuple(items) | ast.List(items)):
                yield from (str(item.value) for item in items if isinstance(item, ast.Constant))
            case ast.Expr(ast.Call(function, [_, name, _])) if last_name(function).strip("_") == "setattr":
                yield str(name.value) if isinstance(name, ast.Constant) else "*"
            case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(_, "__dict__"), "update"))):
                yield "*"


def _fields(node: ast.ClassDef) -> tuple[PythonParameter, ...] | None:
    decorator = next((given for given in node.decorator_list if last_name(given) == "dataclass"), None)
    if not decorator and "NamedTuple" not in map(last_name, node.bases):
        return None
    options = _options(decorator)
    if options.get("init") == "False":
        return None
    fields, keyword_only = [], options.get("kw_only") == "True"
    for statement in node.body:
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
            annotation, value = syntax.annotation(statement.annotation), statement.value
            is_field_call = isinstance(value, ast.Call) and last_name(value) == "field"
            own = _options(value) if is_field_call else {"default": syntax.spelled(value)}
            if annotation.endswith("KW_ONLY"):
                keyword_only = True
            elif "ClassVar" not in annotation and own.get("init") != "False":
                default = "..." if "default_factory" in own else own.get("default", "")
                by_keyword = own.get("kw_only", str(keyword_only)) == "True"
                fields.append(
                    PythonParameter(
                        statement.target.id, "keyword" if by_keyword else "either", default, annotation
                    )
                )
    return tuple(fields)


def _options(call: ast.expr | None) -> dict[str, str]:
    keywords = call.keywords if isinstance(call, ast.Call) else ()
    return {given.arg or "": syntax.spelled(given.value) for given in keywords}
