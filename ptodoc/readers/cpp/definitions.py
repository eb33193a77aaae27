"""The implementation functions that one target's includes define."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from clang import cindex
from msgspec.structs import replace

from ptodoc.model.api import Macro, Overload, qualify
from ptodoc.model.finding import Place, line_starts
from ptodoc.readers.cpp import libclang
from ptodoc.readers.cpp.bodies import ASSERTION, Body
from ptodoc.readers.cpp.code import without_gaps
from ptodoc.readers.cpp.functions import (
    Function,
    functions_in,
    implementations_in,
    lex,
    likely_extent,
    plain_function,
)
from ptodoc.readers.cpp.libclang import Token
from ptodoc.readers.cpp.macros import defined_by, expand
from ptodoc.readers.cpp.targets import Build

_KINDS = cindex.CursorKind
_FUNCTIONS = (_KINDS.FUNCTION_DECL.value, _KINDS.FUNCTION_TEMPLATE.value)
_SCOPES = (_KINDS.NAMESPACE.value, _KINDS.LINKAGE_SPEC.value)
_MACRO = _KINDS.MACRO_DEFINITION.value


class Definitions:
    """clang says where the definitions are. Their bodies, which it skipped, are lexed one by one."""

    def __init__(self, build: Build) -> None:
        self.sources = build.sources
        self.unit = build.unit
        self.files = build.files
        self.headers = build.headers
        self.is_implementation = self.sources.settings.backends.is_implementation
        self.namespaces: set[str] = set()
        self._cursors: dict[str, list[tuple[str, Any]]] = defaultdict(list)
        self._macro_cursors: dict[str, Any] = {}
        self._macros: dict[str, Macro | None] = {}
        self._read_already: dict[tuple[str, int, str], list[Function]] = {}
        self._collect(self.unit.cursor, "")

    def named(self, name: str) -> Iterator[tuple[Overload, Body]]:
        """Lazily, since the first one mostly settles the question."""
        for namespace, cursor in self._cursors.get(name, ()):
            for found in self._at(cursor.extent.start, name):
                if found.body:
                    yield replace(found.overload, namespace=namespace), found.body
        # clang drops a function whose return type it cannot name, such as `std::enable_if_t<...>`.
        for path in self._mentioning.get(name, ()):
            for found in self._read(path, 1, self.sources.text(path)):
                if found.body and found.overload.name == name:
                    yield found.overload, found.body

    def macro(self, token: Token) -> Macro | None:
        return self._macro_named(token.text) if token.text in self._macro_cursors else None

    def _macro_named(self, name: str) -> Macro | None:
        """Assertions stay as they are written, to be known by their names."""
        if name not in self._macros:
            cursor = self._macro_cursors[name]
            is_read = cursor.extent.start.file and not ASSERTION.search(name)
            self._macros[name] = defined_by(cursor) if is_read else None
        return self._macros[name]

    def _collect(self, parent: Any, namespace: str) -> None:
        for cursor in libclang.children(parent):
            kind = cursor._kind_id
            if kind == _MACRO:
                self._macro_cursors[cursor.spelling] = cursor
            elif kind in _FUNCTIONS and self.is_implementation(cursor.spelling):
                self._cursors[cursor.spelling].append((namespace, cursor))
            elif kind in _SCOPES:
                self.namespaces.add(cursor.spelling)
                self._collect(cursor, qualify(namespace, cursor.spelling))

    @cached_property
    def _mentioning(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            for name in () if path in self.headers else implementations_in(self.sources, path):
                paths[name].append(path)
        return paths

    def _at(self, start: Any, name: str) -> list[Function]:
        path = libclang.project_path(self.sources, start.file.name)
        plain = plain_function(self.sources, path, start.line)
        if plain and plain.overload.name == name:
            used = (
                word for word in (plain.body.openers if plain.body else ()) if word in self._macro_cursors
            )
            if not any(map(self._macro_named, used)):
                return [plain]
        text = self.sources.text(path)
        for lines in (likely_extent(text, start.line), text[line_starts(text)[start.line - 1] :]):
            if found := [each for each in self._read(path, start.line, lines) if each.overload.name == name]:
                return found
        return []

    def _read(self, path: str, line: int, text: str) -> list[Function]:
        """Whole lines of a file, as this target's preprocessor leaves them."""
        if (path, line, text) not in self._read_already:
            starts = line_starts(self.sources.text(path))
            skipped = libclang.skipped_lines(self.unit, self.files[path])
            gaps = [(starts[a - 1] - starts[line - 1], starts[b] - starts[line - 1]) for a, b in skipped]
            tokens = expand(without_gaps(lex(text), gaps), self.macro)
            functions = functions_in(self.sources.settings, Place(path, line), text, tokens)
            self._read_already[path, line, text] = list(functions)
        return self._read_already[path, line, text]
