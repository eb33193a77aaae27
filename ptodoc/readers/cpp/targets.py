"""The API headers as one target sees them."""

import os
import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from clang import cindex
from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.api import Macro, Overload, Parameter
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.cpp import libclang
from ptodoc.readers.cpp.code import Code, without_gaps
from ptodoc.readers.cpp.declarations import Declarations, Known
from ptodoc.readers.cpp.libclang import Token
from ptodoc.readers.cpp.macros import definition_at, expand
from ptodoc.readers.cpp.source import SourceFile, source_file

_MACRO_LIKE = re.compile(r"[A-Z_][A-Z0-9_]+|_\w+")
_PRIVATE = re.compile(r"\b(detail|details|internal|impl)\b")
_ENUM = cindex.CursorKind.ENUM_DECL.value
_KNOWN: WeakKeyDictionary[Sources, dict[str, Known]] = WeakKeyDictionary()  # by header


class TargetView(Struct, frozen=True):
    overloads: tuple[Overload, ...]
    macros: dict[str, Macro]


def api_headers(sources: Sources) -> list[str]:
    api = sources.settings.api
    for path in filter(None, (*api.headers, api.entry)):
        if sources.kind(path) != "file":
            raise Failure(
                f"{os.path.join(sources.root, path)} is missing",
                "Correct `api.headers` or `api.entry` in the configuration, or pass the right --root.",
            )
    return [*api.headers, *(path for path in api.optional_headers if sources.kind(path) == "file")]


def main_file(sources: Sources) -> str:
    """A translation unit that includes the API as its users do."""
    paths = [sources.settings.api.entry] if sources.settings.api.entry else api_headers(sources)
    return "".join(f'#include "{path}"\n' for path in paths)


@fact(slow=True)
def read_target(sources: Sources, name: str) -> TargetView:
    build = Build(sources, name)
    macros: dict[str, Macro] = {}
    headers = (_Header(build, path, macros) for path in build.headers if path in build.files)
    return TargetView(tuple(overload for header in headers for overload in header.overloads()), macros)


class Build:
    """One target's parse of the library, without function bodies."""

    def __init__(self, sources: Sources, name: str) -> None:
        api = sources.settings.api
        target = api.target(name)
        flags = ("-nostdinc", "-w", *(f"-D{define}" for define in (*api.defines, *target.defines)))
        options = libclang.SKIP_BODIES | libclang.KEEP_GOING | libclang.RECORD_MACROS
        self.sources = sources
        self.headers = (*api_headers(sources), *target.headers)
        self.unit, self.files = libclang.parse(sources, main_file(sources), flags, options)

    def header(self, path: str) -> tuple[SourceFile, list[Token]]:
        """With the tokens of it that this target compiles."""
        source = source_file(path, self.sources.text(path))
        skipped = libclang.skipped_lines(self.unit, self.files[path])
        gaps = [(source.offset(first), source.offset(last + 1)) for first, last in skipped]
        return source, without_gaps(source.tokens, gaps)


class _Header:
    def __init__(self, build: Build, path: str, macros: dict[str, Macro]) -> None:
        self.api = build.sources.settings.api
        self.unit = build.unit
        self.file = build.files[path]
        self.source, self._compiled = build.header(path)
        self.macros = macros
        self._byte_lines = build.sources.read(path).splitlines()
        self._known = _KNOWN.setdefault(build.sources, {}).setdefault(path, {})
        self._looked_up = {self.api.macro}
        self._enums: dict[str, bool] = {}

    def overloads(self) -> Iterator[Overload]:
        code = Code(expand(self._outline(), self._macro))
        for overload, _ in Declarations(code, self.source.place, self.api, self._known).scan():
            if overload.marked if self.api.macro else not _PRIVATE.search(overload.namespace):
                yield replace(
                    overload,
                    operands=tuple(self._with_enum(operand) for operand in overload.operands),
                    source=self.source.text_at(overload.extent),
                    doc=self.source.comment_above(overload.extent.line),
                )

    def _outline(self) -> list[Token]:
        """The tokens that this target compiles, without what is inside function bodies."""
        kept: list[Token] = []
        depth = 0
        for token in self._compiled:
            if depth:
                depth += (token.text == "{") - (token.text == "}")
            if not depth:
                depth = token.text == "{" and bool(kept) and kept[-1].text == ")"
                kept.append(token)
        return kept

    def _macro(self, token: Token) -> Macro | None:
        if token.text not in self._looked_up and token.text not in self.macros:
            self._looked_up.add(token.text)
            if _MACRO_LIKE.fullmatch(token.text):
                for name, macro in definition_at(self.unit, self._location(token.start)):
                    if name != self.api.macro:
                        self.macros[name] = macro
        return self.macros.get(token.text)

    def _with_enum(self, operand: Parameter) -> Parameter:
        name = operand.type[-1] if operand.type else ""
        if operand.kind == "scalar" or not name.isidentifier():
            return operand
        if name not in self._enums:
            start = self.source.offset(operand.place.line, operand.place.column)
            location = self._location(max(start, self.source.text.find(name, start)))
            declaration = cindex.Cursor.from_location(self.unit, location).referenced
            self._enums[name] = declaration is not None and declaration._kind_id == _ENUM
        return replace(operand, kind="enum") if self._enums[name] else operand

    def _location(self, offset: int) -> cindex.SourceLocation:
        line = self.source.position(offset)[0]
        after = self.source.text[offset : self.source.offset(line + 1)].rstrip("\n")
        byte_column = len(self._byte_lines[line - 1]) - len(after.encode()) + 1
        return cindex.SourceLocation.from_position(self.unit, self.file, line, max(byte_column, 1))
