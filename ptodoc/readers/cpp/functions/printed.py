"""The functions that a target's ops reach, as clang prints them.

Cursors say which functions there are, and where. They do not show the template arguments of a dependent call
or the terms of a dependent condition. clang's printer does, with the macros expanded and in one layout.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from clang.cindex import CursorKind
from msgspec import Struct

from ptodoc.model.api import qualify
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Note, Place
from ptodoc.readers.cpp.functions.expressions import NAME
from ptodoc.readers.cpp.headers.header import all_op_names
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.jobs import target_job
from ptodoc.readers.cpp.parser.libclang import Cursor, children, kind_of, name_of
from ptodoc.readers.cpp.parser.parse import inspect
from ptodoc.readers.cpp.parser.unit import NOT_FOUND, Unit

_CHECKS = re.compile(r"assert|Assert|ASSERT|throw\b|abort\b|terminate\b|trap\b|unreachable\b")

Landmark = Literal["if", "static_assert", "assert"]


def _kinds(names: str) -> frozenset[int]:
    return frozenset(getattr(CursorKind, name).value for name in names.split())


_NAMESPACES = _kinds("NAMESPACE LINKAGE_SPEC")
_CLASSES = _kinds("STRUCT_DECL CLASS_DECL CLASS_TEMPLATE CLASS_TEMPLATE_PARTIAL_SPECIALIZATION")
_FUNCTIONS = _kinds("FUNCTION_DECL FUNCTION_TEMPLATE CXX_METHOD")
_VARIABLES = _kinds("VAR_DECL UNEXPOSED_DECL")  # the latter is a variable template
_PARAMETERS = _kinds("TEMPLATE_TYPE_PARAMETER TEMPLATE_NON_TYPE_PARAMETER")
_IN_CLASS_BODY = _kinds("TYPE_ALIAS_DECL VAR_DECL STATIC_ASSERT")
_REFERENCES = _kinds("DECL_REF_EXPR OVERLOADED_DECL_REF")
_STATEMENTS = range(CursorKind.UNEXPOSED_STMT.value, CursorKind.DECL_STMT.value + 1)
_LANDMARKS: dict[int, Landmark] = {
    CursorKind.IF_STMT.value: "if",
    CursorKind.STATIC_ASSERT.value: "static_assert",
}
# After these, clang may have lost track of where a body ends.
_UNPAIRED = ("expected '}'", "extraneous closing brace")
_DERAILING = ("expected", "extraneous", "function definition is not allowed")
_UNDECLARED = re.compile(
    r"(?:no (?:member|type|template) named|use of undeclared identifier) '(\w+)'(?! in ')"
)
_IN_EXPRESSIONS = re.compile(r"\]\(|\] \{|(?<!static_)assert\w*\(|ASSERT\w*\(")
_ASSERTION = re.compile(r"assert[^;]*", re.IGNORECASE)
_MEMBER = re.compile(r"(?:::|\.|->)(\w+)")
_CONSTANT = re.compile(r"[^\n]*\bconstexpr\b")


class Printed(Struct, frozen=True, array_like=True):
    """A function, or a constant."""

    name: str
    namespace: str
    owner: str  # the class that it is a member of
    owner_template: tuple[str, ...]  # that class's template parameters
    place: Place
    text: str
    is_variable: bool
    uses: tuple[str, ...]  # the names in it that are worth following
    errors: tuple[str, ...]  # with one, clang may have dropped a statement
    landmarks: tuple[tuple[Landmark, int], ...]  # each such statement in order, with its line

    @property
    def undeclared(self) -> list[str]:
        return [found[1] for error in self.errors if (found := _UNDECLARED.match(error))]


class ScopeNames(Struct, frozen=True):
    """The names that may stand before `::`."""

    namespaces: tuple[str, ...]
    enums: tuple[str, ...]


class Program(Struct, frozen=True):
    """One target's ops, their implementations, and whatever leads from there to an assertion."""

    functions: dict[str, list[Printed]]  # by name
    scopes: ScopeNames
    files: tuple[str, ...]
    errors: dict[str, Note]  # by file, its first error outside a function's body
    missing_includes: tuple[Note, ...]
    redefined: tuple[str, ...]  # the functions that are defined twice
    derailed: Note | None  # an error after which clang may have taken declarations for part of a body
    unread: dict[str, list[str]]  # by op: the members that its classes assert on, where no walk leads


@fact(slow=True)
def read_program(sources: Sources, target: str) -> Program:
    wanted = (
        frozenset(all_op_names(sources)),
        sources.settings.backends.suffixes,
        target in sources.settings.examples.stand_in_targets,
    )
    return inspect(sources, target_job(sources, target, bodies=True), _print_program, wanted).value


@fact
def printed_named(sources: Sources, target: str, name: str) -> list[Printed]:
    """A walk asks for each name by itself, so an edit of one function reaches only the ops that use it."""
    return read_program(sources, target).functions.get(name, [])


@fact
def scopes_on(sources: Sources, target: str) -> ScopeNames:
    return read_program(sources, target).scopes


@fact
def unread_members(sources: Sources, target: str, op: str) -> list[str]:
    return read_program(sources, target).unread.get(op, [])


def _print_program(unit: Unit, wanted: tuple[frozenset[str], tuple[str, ...], bool]) -> Program:
    ops, suffixes, has_stand_ins = wanted
    reader = _Reader(unit)
    uses = reader.reached_from(ops)
    declared = {name: reader.declared[name] for name in uses}
    checking = with_callers({name for name in uses if any(each.checks for each in declared[name])}, uses)

    def is_followed(name: str) -> bool:
        return name in checking or name in ops or name.endswith(suffixes)

    constants = {name for name in uses if any(_CONSTANT.match(each.text) for each in declared[name])}
    kept = (name for name in uses if is_followed(name) or name in constants)
    errors = reader.errors_outside_bodies()
    # A stand-in or a missing header causes syntax errors too, but leaves the braces in pairs.
    is_unpaired = any(libclang.message_of(each).startswith(_UNPAIRED) for each in unit.errors())
    is_syntax_sure = is_unpaired or not (has_stand_ins or unit.missing)
    return Program(
        {name: [reader.printed(each, is_followed) for each in declared[name]] for name in sorted(kept)},
        ScopeNames(tuple(sorted(reader.namespaces)), tuple(sorted(reader.enums))),
        tuple(path for path, file in unit.files.items() if unit.path(file)),
        {note.place.path: note for note in reversed(errors)},
        tuple(note for note in errors if NOT_FOUND.match(note.message)),
        tuple(found[1] for note in errors if (found := re.match(r"redefinition of '(\w+)", note.message))),
        next((note for note in errors if is_syntax_sure and note.message.startswith(_DERAILING)), None),
        _unread(reader, ops, uses),
    )


def _unread(reader: "_Reader", ops: frozenset[str], uses: dict[str, set[str]]) -> dict[str, list[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    texts = {name: " ".join(each.text for each in reader.declared[name]) for name in uses}
    for owner, members in reader.asserted_in.items():
        is_named = re.compile(rf"{re.escape(owner)}\b").search
        users = {name for name, text in texts.items() if owner in text and is_named(text)}
        for op in sorted(with_callers(users, uses) & ops):
            found[op] |= members
    return {op: sorted(members) for op, members in found.items()}


def with_callers(names: set[str], uses: dict[str, set[str]]) -> set[str]:
    """The names, and all that use them directly or not."""
    callers = defaultdict(list)
    for caller, used in uses.items():
        for name in used:
            callers[name].append(caller)
    waiting = list(names)
    while waiting:
        waiting += (new := [caller for caller in callers[waiting.pop()] if caller not in names])
        names.update(new)
    return names


@dataclass
class _Declaration:
    cursor: Cursor
    name: str
    place: Place
    namespace: str
    owner: Cursor | None
    root: str

    @cached_property
    def text(self) -> str:
        """`__FILE__` must not bring in the checkout's path."""
        is_class = kind_of(self.cursor) in _CLASSES
        text = _as_function(self.cursor) if is_class else libclang.pretty_printed(self.cursor)
        return text.replace(os.path.join(self.root, ""), "")

    @cached_property
    def words(self) -> set[str]:
        return set(NAME.findall(self.text))

    @cached_property
    def checks(self) -> bool:
        """Whether it may assert something."""
        return bool(_CHECKS.search(self.text))


class _Reader:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.declared: dict[str, list[_Declaration]] = defaultdict(list)
        self.namespaces: set[str] = set()
        self.enums: set[str] = set()
        # By class: the members named by assertions in its body, its constructors and its call operator.
        self.asserted_in: dict[str, set[str]] = defaultdict(set)
        self._errors: dict[str, list[Note]] = defaultdict(list)  # by file
        for error in unit.errors():
            if place := self._place(error.location):
                self._errors[place.path].append(Note(place, unit.portable(libclang.message_of(error))))
        self._collect(unit.raw.cursor, "", None)

    def _place(self, location: Any) -> Place | None:
        """A location as a place, or None outside the project."""
        file, line = libclang.file_and_line(location)
        return Place(path, line) if (path := self.unit.path(file)) else None

    def _collect(self, parent: Cursor, namespace: str, owner: Cursor | None) -> None:
        class_name = "" if owner is None else name_of(owner)
        for cursor in children(parent):
            kind, name = kind_of(cursor), name_of(cursor)
            if owner is not None and _is_unwalked(kind, name, class_name):
                for assertion in _ASSERTION.findall(libclang.pretty_printed(cursor)):
                    self.asserted_in[class_name].update(_MEMBER.findall(assertion))
            if kind in _FUNCTIONS or (kind in _VARIABLES and owner is None):
                if (place := self._place(cursor.location)) and not self._is_instance(cursor, name, place):
                    home = _class_of(cursor) if owner is None else owner
                    found = _Declaration(cursor, name, place, namespace, home, self.unit.root)
                    self.declared[name].append(found)
            elif kind in _NAMESPACES and self._place(cursor.location):
                self.namespaces.add(name)
                is_hidden = libclang.is_inline_namespace(cursor)
                self._collect(cursor, namespace if is_hidden else qualify(namespace, name), None)
            elif kind in _CLASSES and (place := self._place(cursor.location)):
                if owner is None and _asserts(cursor):
                    self.declared[name].append(
                        _Declaration(cursor, name, place, namespace, None, self.unit.root)
                    )
                elif name in self.declared and kind != CursorKind.CLASS_TEMPLATE.value:
                    # It is not known whether a use means the template or this specialisation.
                    self.declared[name] = [
                        d for d in self.declared[name] if kind_of(d.cursor) not in _CLASSES
                    ]
                self._collect(cursor, namespace, cursor)
            elif kind == CursorKind.ENUM_DECL.value:
                self.enums.add(name)

    def _is_instance(self, cursor: Cursor, name: str, place: Place) -> bool:
        """libclang lists what it has instantiated among the unit's own declarations."""
        earlier = (each.cursor for each in self.declared.get(name, ()) if each.place == place)
        return kind_of(cursor) != CursorKind.FUNCTION_TEMPLATE.value and any(
            each.location == cursor.location for each in earlier
        )

    def reached_from(self, names: Iterable[str]) -> dict[str, set[str]]:
        """Each name that these lead to, with the names that it uses."""
        uses: dict[str, set[str]] = {}
        waiting = [name for name in names if name in self.declared]
        while waiting:
            if (name := waiting.pop()) not in uses:
                words = (word for each in self.declared[name] for word in each.words)
                uses[name] = set(filter(self.declared.__contains__, words))
                waiting += uses[name]
        return uses

    def printed(self, each: _Declaration, is_followed: Callable[[str], bool]) -> Printed:
        cursor, owner, text = each.cursor, each.owner, each.text
        is_primary = owner is not None and kind_of(owner) == CursorKind.CLASS_TEMPLATE.value
        parameters = children(owner) if is_primary else ()
        return Printed(
            each.name,
            each.namespace,
            "" if owner is None else name_of(owner),
            tuple(name_of(child) for child in parameters if kind_of(child) in _PARAMETERS),
            each.place,
            text,
            kind_of(cursor) in _VARIABLES,
            tuple(sorted(filter(is_followed, each.words))),
            tuple(note.message for note in self._errors_within(each.place.path, cursor)),
            tuple(_landmarks(cursor, text)) if each.checks else (),
        )

    def _errors_within(self, path: str, cursor: Cursor) -> list[Note]:
        if path not in self._errors or kind_of(cursor) in _CLASSES:
            return []
        lines = range(cursor.extent.start.line, cursor.extent.end.line + 1)
        return [note for note in self._errors[path] if note.place.line in lines]

    def errors_outside_bodies(self) -> list[Note]:
        """An error in a body that clang read to its end hides no other function."""
        inside = {
            note
            for declarations in self.declared.values()
            for each in declarations
            if each.place.path in self._errors
            for body in children(each.cursor)[-1:]
            if kind_of(body) == CursorKind.COMPOUND_STMT.value
            for note in self._errors_within(each.place.path, body)
            if not note.message.startswith((*_DERAILING, "redefinition"))
        }
        return [note for notes in self._errors.values() for note in notes if note not in inside]


def _is_unwalked(kind: int, name: str, class_name: str) -> bool:
    """Whether a member takes effect without a call that names it. A constructor may be a template."""
    return kind == CursorKind.STATIC_ASSERT.value or name.partition("<")[0] in ("operator()", class_name)


def _asserts(class_: Cursor) -> bool:
    is_template = kind_of(class_) == CursorKind.CLASS_TEMPLATE.value
    return is_template and CursorKind.STATIC_ASSERT.value in map(kind_of, children(class_))


def _as_function(class_: Cursor) -> str:
    """To use a class template is to call a function with its aliases, its constants and its assertions."""
    members = children(class_)
    template = ", ".join(libclang.pretty_printed(each) for each in members if kind_of(each) in _PARAMETERS)
    body = "".join(
        f"{libclang.pretty_printed(each)};\n" for each in members if kind_of(each) in _IN_CLASS_BODY
    )
    return f"template <{template}> void {name_of(class_)}(...) {{\n{body}}}\n"


def _class_of(cursor: Cursor) -> Cursor | None:
    """The class of a member that is defined outside its class."""
    parent = cursor.semantic_parent
    return parent if parent is not None and kind_of(parent) in _CLASSES else None


def _landmarks(function: Cursor, text: str) -> Iterator[tuple[Landmark, int]]:
    # Most cursors are in expressions, which matter only with a lambda or a call of an assertion.
    in_expressions = _IN_EXPRESSIONS.search(text) is not None
    waiting = children(function)[::-1]
    while waiting:
        cursor = waiting.pop()
        kind = kind_of(cursor)
        if kind in _LANDMARKS:
            yield _LANDMARKS[kind], cursor.location.line
        elif kind in _REFERENCES and "assert" in name_of(cursor).lower():
            yield "assert", cursor.location.line
        if in_expressions or kind in _STATEMENTS:
            waiting += children(cursor)[::-1]
