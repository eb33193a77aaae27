"""Walks clang's tree, in the child, for the name, scope, kind and access of each declaration.

Offsets still count bytes here.
"""

import re
from bisect import bisect_left
from collections import defaultdict

from clang.cindex import CursorKind
from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.api import last_name, qualify, spell
from ptodoc.model.symbol import FUNCTIONS, Access
from ptodoc.readers.cpp.headers.entries import Entry
from ptodoc.readers.cpp.headers.kinds import (
    CLASS_TEMPLATES,
    KINDS,
    SCOPES,
    classes_of_base,
    is_transparent,
    qualified_name,
    referred_to,
)
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.libclang import Cursor, children, kind_of, name_of
from ptodoc.readers.cpp.parser.unit import Unit

_FRIEND, _BASE = CursorKind.FRIEND_DECL.value, CursorKind.CXX_BASE_SPECIFIER.value
_LINKAGE, _FUNCTION_TEMPLATE = CursorKind.LINKAGE_SPEC.value, CursorKind.FUNCTION_TEMPLATE.value
_CONVERSION = CursorKind.CONVERSION_FUNCTION.value
_ACCESS: tuple[Access, ...] = ("public", "public", "protected", "private")

_SPECIALIZES = re.compile(rb"template\s*<\s*>")
_INSTANTIATES = re.compile(rb"(?:extern\s+)?template\s+\w")
_CONVERTS_TO = re.compile(rb"operator\b([^(;{]+)")
_OPERATOR = re.compile(r"operator\b")


class _Context(Struct, frozen=True):
    scope: str = ""
    in_class: bool = False
    hides_values: bool = False  # in a template or after an error, clang's enumerators have wrong values
    is_unscoped: bool = False
    friend_of: str = ""
    access: Access = "public"  # of an unnamed union or enum, whose members count as its class's


_TOP = _Context()


class Walk:
    def __init__(self, unit: Unit, errors: dict[str, list[int]]) -> None:
        """`errors` has the ascending offsets of each file's errors."""
        self.unit = unit
        self.errors = errors
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        self._written: dict[tuple[str, int, str, str], int] = defaultdict(int)

    def visit(self, cursors: list[Cursor], context: _Context = _TOP) -> None:
        for cursor in cursors:
            value = kind_of(cursor)
            if value in KINDS:
                self._declaration(cursor, value, context)
            elif value == _LINKAGE:
                self.visit(children(cursor), context)
            elif value == _FRIEND:
                functions = [each for each in children(cursor) if KINDS.get(kind_of(each)) == "function"]
                self.visit(functions, _Context(friend_of=context.scope))

    def _declaration(self, cursor: Cursor, value: int, context: _Context) -> None:
        file, start, at, end = libclang.span_of(cursor)
        path = self.unit.path(file)
        if not path:
            if KINDS[value] == "namespace":  # it may hold an include of the project's
                self.visit(children(cursor), _Context(qualified_name(cursor)))
            return
        text, name = self.unit.text(path), name_of(cursor)
        start, end = start if 0 <= start <= at else at, max(at, end) if 0 <= end <= len(text) else len(text)
        if name.startswith("<") or _INSTANTIATES.match(text, start):  # `<deduction guide for Box>`
            return
        if value == _FUNCTION_TEMPLATE:
            value = libclang.templated_kind(cursor)
        kind, scope, access = KINDS[value], context.scope, context.access
        is_qualified = kind != "using" and text[max(start, at - 40) : at].rstrip().endswith(b"::")
        if context.friend_of or is_qualified or (kind in ("method", "constructor") and not context.in_class):
            scope = qualified_name(cursor.semantic_parent)
        if access == "public" and not context.friend_of and (context.in_class or scope != context.scope):
            access = _ACCESS[libclang.access_of(cursor)]
        is_specialization = bool(_SPECIALIZES.search(text, start, at))
        entry = Entry(kind, name, scope, start, at, end, access, is_specialization=is_specialization)
        if kind in FUNCTIONS:
            if not context.scope and _is_instantiated(cursor):
                return
            first = self._first(cursor, file, at)
            if first or context.friend_of or not name.isidentifier():
                name = _function_name(name, value, text, at)
                entry = replace(entry, name=name, first=first, friend_of=context.friend_of)
        elif value in SCOPES:
            entry = self._scope(cursor, path, entry, context)
        elif kind != "concept":
            entry = self._value(cursor, entry, context)
        if entry.name or kind == "using":
            key = path, at, entry.name, kind
            self.entries[path].append(replace(entry, nth=self._written[key]) if self._written[key] else entry)
            self._written[key] += 1

    def _first(self, function: Cursor, file: int | None, at: int) -> tuple[str, int] | None:
        first = libclang.first_declaration(function)
        if first is None or libclang.is_invalid(function):
            return None
        first_file, first_at = libclang.position_of(first)
        path = self.unit.path(first_file)
        return (path, first_at) if path and (first_file, first_at) != (file, at) else None

    def _scope(self, cursor: Cursor, path: str, entry: Entry, outer: _Context) -> Entry:
        """Visits its members too."""
        inside = children(cursor)
        entry = replace(entry, name="") if is_transparent(cursor) else entry
        scope = qualify(entry.scope, entry.name)
        if entry.kind == "namespace":
            self.visit(inside, _Context(scope))
            return entry
        entry = replace(entry, is_defined=bool(cursor.is_definition()))
        inner = _Context(scope, access="public" if entry.name else entry.access)
        if entry.kind == "enum":
            hides_values = outer.hides_values or self._has_error(path, entry.start, entry.end)
            is_unscoped = bool(entry.name) and not cursor.is_scoped_enum()
            self.visit(inside, replace(inner, hides_values=hides_values, is_unscoped=is_unscoped))
            return entry
        hides_values = outer.hides_values or kind_of(cursor) in CLASS_TEMPLATES
        self.visit(inside, replace(inner, in_class=True, hides_values=hides_values))
        bases = [name for each in inside if kind_of(each) == _BASE for name in classes_of_base(each)]
        if self._has_error(path, entry.start, self.unit.text(path).find(b"{", entry.at, entry.end)):
            bases.append("")  # clang drops a base that it cannot name
        is_specialization = kind_of(libclang.specialized(cursor)) in CLASS_TEMPLATES
        return replace(entry, refers_to=tuple(bases), is_specialization=is_specialization)

    def _value(self, cursor: Cursor, entry: Entry, context: _Context) -> Entry:
        tells_values = not self.unit.reads_vendor  # a number could be the text of a file outside
        if entry.kind == "enumerator":
            number = cursor.enum_value if tells_values and not context.hides_values else None
            return replace(entry, number=number, is_unscoped=context.is_unscoped)
        entry = replace(entry, refers_to=referred_to(cursor))
        if entry.kind == "variable" and tells_values and cursor.type.is_const_qualified():
            return replace(entry, number=libclang.integer_value(cursor))
        if entry.kind == "using" and context.in_class and _inherits_constructors(entry):
            return replace(entry, name=last_name(entry.scope), refers_to=("",))
        return entry

    def _has_error(self, path: str, start: int, end: int) -> bool:
        offsets = self.errors.get(path, [])
        return bisect_left(offsets, start) < bisect_left(offsets, end)


def _is_instantiated(function: Cursor) -> bool:
    """clang lists what it instantiated at the top of the unit, with the template's position."""
    return libclang.position_of(function) == libclang.position_of(libclang.specialized(function))


def _function_name(name: str, value: int, text: bytes, at: int) -> str:
    """clang adds a class's template parameters, and resolves the type of a conversion."""
    if value == _CONVERSION and (written := _CONVERTS_TO.match(text, at)):
        tokens = libclang.tokenize(written[1].decode(errors="replace"))
        return "operator " + spell(token.text for token in tokens if token.kind != libclang.COMMENT)
    return name if _OPERATOR.match(name) else name.partition("<")[0]


def _inherits_constructors(using: Entry) -> bool:
    """As `using Base::Base` does. clang names that after either class."""
    classes = using.scope.split("::")[-1:] + using.refers_to[0].split("::")[-2:-1]
    return not _OPERATOR.match(using.name) and ("<" in using.name or using.name in classes)
