"""What clang's cursors are, and which classes their types stand for. This runs in the child."""

import re
from collections.abc import Iterator
from typing import Any

from clang.cindex import CursorKind, TypeKind

from ptodoc.model.api import qualify
from ptodoc.model.symbol import Kind
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.libclang import Cursor, children, kind_of, name_of


def _values(*names: str) -> frozenset[int]:
    return frozenset(getattr(CursorKind, name).value for name in names)


CLASS_TEMPLATES = _values("CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION")
_CURSORS: dict[Kind, frozenset[int]] = {
    "namespace": _values("NAMESPACE"),
    "class": _values("STRUCT_DECL", "UNION_DECL", "CLASS_DECL") | CLASS_TEMPLATES,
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
KINDS = {value: kind for kind, values in _CURSORS.items() for value in values}
SCOPES = _CURSORS["namespace"] | _CURSORS["class"] | _CURSORS["enum"]
_REFERENCES = _values("TYPE_REF", "TEMPLATE_REF", "NAMESPACE_REF")
_UNIT = CursorKind.TRANSLATION_UNIT.value
_DEPENDENT = (TypeKind.UNEXPOSED.value, TypeKind.AUTO.value, TypeKind.INVALID.value)
_CHOOSES = re.compile(r"std::(?:conditional|is_\w+)")


def qualified_name(cursor: Cursor) -> str:
    names = []
    while cursor is not None and kind_of(cursor) != _UNIT:
        if kind_of(cursor) in SCOPES and not is_transparent(cursor):
            names.append(name_of(cursor))
        cursor = cursor.semantic_parent
    return qualify(*reversed(names))


def is_transparent(scope: Cursor) -> bool:
    """Whether the scope's members are named as if they stood outside it."""
    return libclang.is_unnamed(scope) or libclang.is_inline_namespace(scope)


def referred_to(cursor: Cursor) -> tuple[str, ...]:
    """What an alias, a `using`, a field or a variable refers to, as `Symbol.refers_to` has it."""
    value = kind_of(cursor)
    if KINDS.get(value) == "using" or value == CursorKind.NAMESPACE_ALIAS.value:
        named = [each.referenced for each in children(cursor) if kind_of(each) in _REFERENCES]
        scope = _scope_named(named[-1]) if named else ""
        if value == CursorKind.USING_DECLARATION.value:  # its references are those of its qualifier
            return (qualify(scope, name_of(cursor)) if scope or not named else "",)
        return (scope,)
    cursor = _without_template(cursor)
    if libclang.is_invalid(cursor):
        return ("",)
    return _class_of(cursor.underlying_typedef_type if KINDS.get(value) == "alias" else cursor.type)


def classes_of_base(base: Cursor) -> tuple[str, ...]:
    """The class of a base specifier. Where `std::conditional` chooses it, each class that it names."""
    if (named := _class_of(base.type)) and named[0]:
        return named
    mentioned = {qualified_name(each): each for each in _classes_in(base, set())}
    if "std::conditional" not in mentioned:
        return ("",)
    choices = [name for name in mentioned if not _CHOOSES.fullmatch(name)]
    computes = any(name_of(member) == "type" for name in choices for member in children(mentioned[name]))
    return (*choices, "") if computes or not choices else tuple(choices)


def _classes_in(cursor: Cursor, aliases: set[libclang.Position]) -> Iterator[Cursor]:
    for child in children(_without_template(cursor)):
        named = child.referenced if kind_of(child) in _REFERENCES else None
        kind = None if named is None else KINDS.get(kind_of(named))
        if kind == "class":
            yield named
        elif kind == "alias" and libclang.position_of(named) not in aliases:
            aliases.add(libclang.position_of(named))
            yield from _classes_in(named, aliases)


def _without_template(alias: Cursor) -> Cursor:
    if kind_of(alias) != CursorKind.TYPE_ALIAS_TEMPLATE_DECL.value:
        return alias
    return next((each for each in children(alias) if KINDS.get(kind_of(each)) == "alias"), alias)


def _scope_named(declaration: Cursor) -> str:
    if declaration is None:
        return ""
    if kind_of(declaration) in SCOPES:
        return qualified_name(declaration)
    return "".join(referred_to(declaration)) if KINDS.get(kind_of(declaration)) == "alias" else ""


def _class_of(type_: Any) -> tuple[str, ...]:
    """The class or the enum that a type is, if any. Its name is empty if a template's arguments decide."""
    type_ = type_.get_canonical()
    declaration = type_.get_declaration()
    if declaration is not None and kind_of(declaration) in SCOPES:
        return (qualified_name(declaration),)
    return ("",) if libclang.type_kind(type_) in _DEPENDENT else ()
