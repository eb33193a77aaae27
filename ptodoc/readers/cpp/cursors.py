"""Walks clang's tree, in the child, for the name, scope, kind and access of each declaration.

Offsets still count bytes here.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from typing import Any

from clang.cindex import CursorKind, TypeKind
from msgspec import Struct

from ptodoc.model.api import qualify, spell
from ptodoc.model.symbol import Access, Kind
from ptodoc.readers.cpp import libclang
from ptodoc.readers.cpp.entries import Entry
from ptodoc.readers.cpp.libclang import Cursor, children, kind_of, name_of
from ptodoc.readers.cpp.unit import Unit


def _values(*names: str) -> frozenset[int]:
    return frozenset(getattr(CursorKind, name).value for name in names)


_CLASS_TEMPLATES = _values("CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION")
_CURSORS: dict[Kind, frozenset[int]] = {
    "namespace": _values("NAMESPACE"),
    "class": _values("STRUCT_DECL", "UNION_DECL", "CLASS_DECL") | _CLASS_TEMPLATES,
    "enum": _values("ENUM_DECL"),
    "enumerator": _values("ENUM_CONSTANT_DECL"),
    "alias": _values("TYPEDEF_DECL", "TYPE_ALIAS_DECL", "TYPE_ALIAS_TEMPLATE_DECL", "NAMESPACE_ALIAS"),
    "using": _values("USING_DIRECTIVE", "USING_DECLARATION"),
    "concept": _values("CONCEPT_DECL"),
    "function": _values("FUNCTION_DECL", "FUNCTION_TEMPLATE"),
    "method": _values("CXX_METHOD", "DESTRUCTOR", "CONVERSION_FUNCTION"),
    "constructor": _values("CONSTRUCTOR"),
    "field": _values("FIELD_DECL"),
    "variable": _values("VAR_DECL", "UNEXPOSED_DECL"),  # libclang does not expose a variable template
}
_KINDS = {value: kind for kind, values in _CURSORS.items() for value in values}
_SCOPES = _CURSORS["namespace"] | _CURSORS["class"] | _CURSORS["enum"]
_REFERENCES = _values("TYPE_REF", "TEMPLATE_REF", "NAMESPACE_REF")
_FRIEND, _BASE = CursorKind.FRIEND_DECL.value, CursorKind.CXX_BASE_SPECIFIER.value
_LINKAGE, _FUNCTION_TEMPLATE = CursorKind.LINKAGE_SPEC.value, CursorKind.FUNCTION_TEMPLATE.value
_UNIT = CursorKind.TRANSLATION_UNIT.value
_ACCESS: tuple[Access, ...] = ("public", "public", "protected", "private")

_QUALIFIED = re.compile(rb"::\s*$")
_SPECIALIZES = re.compile(rb"template\s*<\s*>")
_INSTANTIATES = re.compile(rb"(?:extern\s+)?template\s+\w")
_CONVERSION = re.compile(rb"operator\b([^(;{]+)")


class _Context(Struct, frozen=True):
    scope: str = ""
    in_class: bool = False
    in_template: bool = False  # where clang leaves every enumerator at 0
    is_unscoped: bool = False
    friend_of: str = ""


class Walk:
    def __init__(self, unit: Unit, errors: dict[str, list[int]]) -> None:
        """`errors` has the ascending offsets of each file's errors."""
        self.unit = unit
        self.errors = errors
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        self.last_function: tuple[str, int] | None = None
        self._seen: dict[tuple[str, int, str, str], int] = defaultdict(int)

    def visit(self, cursors: list[Cursor], context: _Context = _Context()) -> None:  # noqa: B008
        for cursor in cursors:
            value = kind_of(cursor)
            if value in _KINDS:
                self._declaration(cursor, value, context)
            elif value == _LINKAGE:
                self.visit(children(cursor), context)
            elif value == _FRIEND:
                functions = [each for each in children(cursor) if _KINDS.get(kind_of(each)) == "function"]
                self.visit(functions, _Context(friend_of=context.scope))

    def _declaration(self, cursor: Cursor, value: int, context: _Context) -> None:
        file, at = libclang.position_of(cursor)
        path, kind = self.unit.path(file), _KINDS[value]
        if not path:
            if kind == "namespace":  # it may hold an include of the project's
                self.visit(children(cursor), _Context(qualified_name(cursor)))
            return
        text = self.unit.text(path)
        (start_file, start), (end_file, end) = libclang.extent_of(cursor)
        start, end = start if start_file == file else at, max(at, end if end_file == file else len(text))
        name = name_of(cursor)
        if value == _FUNCTION_TEMPLATE:
            value = libclang.templated_kind(cursor)
            kind = _KINDS.get(value, "variable")
        if name.startswith("<") or _INSTANTIATES.match(text, start):  # a deduction guide is no function
            return
        is_elsewhere = context.friend_of or _QUALIFIED.search(text, max(start, at - 40), at)
        is_member = context.in_class or kind in ("method", "constructor")
        if kind != "using" and (is_elsewhere or is_member != context.in_class):
            scope = qualified_name(cursor.semantic_parent)
        else:
            scope = context.scope
        details: dict[str, Any] = {}
        if kind in ("function", "method", "constructor"):
            if self._is_instantiated(cursor, context):
                return
            self.last_function = path, at
            name = _function_name(name, value, text, at)
            details = {"first": self._first(cursor, file, at), "friend_of": context.friend_of}
        elif value in _SCOPES:
            inside = children(cursor)
            name = "" if _is_transparent(cursor) else name
            self._enter(cursor, kind, inside, qualify(scope, name), context, (path, start, end))
            details = self._scope_details(cursor, kind, inside, (path, start, text.find(b"{", at, end)))
        elif kind == "enumerator":
            number = None if context.in_template else cursor.enum_value
            details = {"number": number, "is_unscoped": context.is_unscoped}
        elif kind != "concept":
            details = _value_details(cursor, kind, name)
        if not name and kind != "using":
            return
        if is_member or is_elsewhere:
            details["access"] = _ACCESS[libclang.access_of(cursor)] if not context.friend_of else "public"
        if _SPECIALIZES.search(text, start, at):
            details["is_specialization"] = True
        key = path, at, name, kind
        self.entries[path].append(Entry(kind, name, scope, start, at, end, nth=self._seen[key], **details))
        self._seen[key] += 1

    def _is_instantiated(self, cursor: Cursor, context: _Context) -> bool:
        """clang lists what it instantiated at the top of the unit, wherever it was declared."""
        if context.scope or context.friend_of or not libclang.is_specialized(cursor):
            return False
        return bool(libclang.position_of(cursor) == libclang.position_of(libclang.specialized(cursor)))

    def _first(self, cursor: Cursor, file: int | None, at: int) -> tuple[str, int] | None:
        first_file, first_at = libclang.position_of(libclang.first_declaration(cursor))
        if (first_file, first_at) == (file, at) or libclang.is_invalid(cursor):
            return None
        path = self.unit.path(first_file)
        return (path, first_at) if path else None

    def _enter(
        self,
        cursor: Cursor,
        kind: Kind,
        inside: list[Cursor],
        scope: str,
        outer: _Context,
        extent: tuple[str, int, int],
    ) -> None:
        in_template = outer.in_template or kind_of(cursor) in _CLASS_TEMPLATES
        if kind == "enum":
            is_unscoped = not cursor.is_scoped_enum() and not _is_transparent(cursor)
            context = _Context(scope, False, in_template or self._has_error(*extent), is_unscoped)
        else:
            context = _Context(scope, kind == "class", in_template)
        self.visit(inside, context)

    def _scope_details(
        self, cursor: Cursor, kind: Kind, inside: list[Cursor], head: tuple[str, int, int]
    ) -> dict[str, Any]:
        if kind == "namespace":
            return {}
        bases = [_class_of(each.type) or "" for each in inside if kind_of(each) == _BASE]
        if self._has_error(*head):  # clang drops a base that it cannot name
            bases.append("")
        return {
            "refers_to": tuple(bases) if kind == "class" else (),
            "is_defined": bool(cursor.is_definition()),
            "is_specialization": kind == "class"
            and libclang.is_specialized(cursor)
            and not _is_member(cursor),
        }

    def _has_error(self, path: str, start: int, end: int) -> bool:
        offsets = self.errors.get(path, [])
        return bisect_left(offsets, start) < bisect_left(offsets, end)


def qualified_name(cursor: Cursor) -> str:
    names = []
    while cursor is not None and kind_of(cursor) != _UNIT:
        if kind_of(cursor) in _SCOPES and not _is_transparent(cursor):
            names.append(name_of(cursor))
        cursor = cursor.semantic_parent
    return qualify(*reversed(names))


def _is_transparent(scope: Cursor) -> bool:
    """Whether the scope's members are named as if they stood outside it."""
    return libclang.is_unnamed(scope) or libclang.is_inline_namespace(scope)


def _is_member(cursor: Cursor) -> bool:
    """Whether a class comes from a member of a template, and not from a template of its own."""
    return kind_of(libclang.specialized(cursor)) not in _CLASS_TEMPLATES


def _function_name(name: str, value: int, text: bytes, at: int) -> str:
    """clang adds a class's template parameters, and resolves the type of a conversion."""
    if value == CursorKind.CONVERSION_FUNCTION.value and (written := _CONVERSION.match(text, at)):
        tokens = libclang.tokenize(written[1].decode(errors="replace"))
        return "operator " + spell(token.text for token in tokens if token.kind != libclang.COMMENT)
    return name if re.match(r"operator\b", name) else name.partition("<")[0]


def _value_details(cursor: Cursor, kind: Kind, name: str) -> dict[str, Any]:
    """What an alias, a `using`, a field or a variable refers to."""
    value = kind_of(cursor)
    if kind == "using" or value == CursorKind.NAMESPACE_ALIAS.value:
        named = [each.referenced for each in children(cursor) if kind_of(each) in _REFERENCES]
        if value == CursorKind.USING_DECLARATION.value:  # the references are those of its qualifier
            scope = _scope_named(named[-1]) if named else ""
            return {"refers_to": (qualify(scope, name) if scope or not named else "",)}
        return {"refers_to": (_scope_named(named[-1]) if named else "",)}
    if value == CursorKind.TYPE_ALIAS_TEMPLATE_DECL.value:
        cursor = next((each for each in children(cursor) if _KINDS.get(kind_of(each)) == "alias"), cursor)
    if libclang.is_invalid(cursor):
        return {"refers_to": ("",)}
    target = _class_of(cursor.underlying_typedef_type if kind == "alias" else cursor.type)
    details: dict[str, Any] = {"refers_to": () if target is None else (target,)}
    if kind == "variable" and cursor.type.is_const_qualified():
        details["number"] = libclang.integer_value(cursor)
    return details


def _scope_named(declaration: Cursor) -> str:
    if declaration is None:
        return ""
    if kind_of(declaration) in _SCOPES:
        return qualified_name(declaration)
    if _KINDS.get(kind_of(declaration)) == "alias":
        return str(next(iter(_value_details(declaration, "alias", "")["refers_to"]), ""))
    return ""


def _class_of(type_: Any) -> str | None:
    """The class or the enum behind a type. "" if a template's arguments decide, None if there is none."""
    type_ = type_.get_canonical()
    declaration = type_.get_declaration()
    if declaration is not None and kind_of(declaration) in _SCOPES:
        return qualified_name(declaration)
    is_open = libclang.type_kind(type_) in (
        TypeKind.UNEXPOSED.value,
        TypeKind.AUTO.value,
        TypeKind.INVALID.value,
    )
    return "" if is_open else None
