"""The API headers and the backend behind them, as one target sees them in one parse."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from clang import cindex
from msgspec import Struct
from msgspec.structs import replace

from ptodoc.cpp import libclang
from ptodoc.cpp.bodies import closing_brace
from ptodoc.cpp.code import Code
from ptodoc.cpp.declarations import Declarations
from ptodoc.cpp.definitions import Definitions, without_gaps
from ptodoc.cpp.dispatch import Dispatch
from ptodoc.cpp.libclang import Token, Unit
from ptodoc.cpp.macros import definition_at, expand
from ptodoc.cpp.source import SourceFile, source_file
from ptodoc.model.api import Macro, Overload, Parameter
from ptodoc.model.backend import Support
from ptodoc.model.facts import Fact, Sources
from ptodoc.model.failure import Failure

_MACRO_LIKE = re.compile(r"[A-Z_][A-Z0-9_]+|_\w+")
_PRIVATE = re.compile(r"\b(detail|details|internal|impl)\b")
_ENUM = cindex.CursorKind.ENUM_DECL.value


class TargetView(Struct, frozen=True):
    overloads: tuple[Overload, ...]
    macros: dict[str, Macro]
    support: dict[str, Support]  # by qualified op
    has_backend: bool


TARGET_VIEW: Fact[TargetView] = Fact("cpp.targets:read_target", TargetView, slow=True)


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


def read_target(sources: Sources, name: str) -> TargetView:
    api = sources.settings.api
    target = api.target(name)
    flags = ["-nostdinc", "-w", *(f"-D{define}" for define in (*api.defines, *target.defines))]
    options = libclang.SKIP_BODIES | libclang.KEEP_GOING | libclang.RECORD_MACROS
    headers = (*api_headers(sources), *target.headers)
    unit = libclang.parse(sources, main_file(sources), flags, options)
    included = {libclang.project_path(sources, file.name): file for file in libclang.included_files(unit)}
    wrappers: list[tuple[Overload, list[Token]]] = []
    macros: dict[str, Macro] = {}
    for path in headers:
        if path in included:
            header = _Header(sources, unit, included[path], source_file(path, sources.text(path)), macros)
            wrappers += [(overload, header.body(overload)) for overload in header.overloads()]
    dispatch = Dispatch(Definitions(sources, unit, included, headers), wrappers)
    support = dispatch.support()
    return TargetView(tuple(overload for overload, _ in wrappers), macros, support, dispatch.has_backend)


class _Header:
    def __init__(
        self, sources: Sources, unit: Unit, file: Any, source: SourceFile, macros: dict[str, Macro]
    ) -> None:
        self.api = sources.settings.api
        self.unit = unit
        self.file = file
        self.source = source
        self.macros = macros
        skipped = libclang.skipped_lines(unit, file)
        gaps = [(source.offset(first), source.offset(last + 1)) for first, last in skipped]
        self._compiled = without_gaps(source.tokens, gaps)
        self._byte_lines = sources.read(source.path).splitlines()
        self._looked_up = {self.api.macro}
        self._enums: dict[str, bool] = {}

    def overloads(self) -> Iterator[Overload]:
        code = Code(expand(self._outline(), self._macro))
        for overload, _ in Declarations(code, self.source.place, self.api).scan():
            if overload.marked if self.api.macro else not _PRIVATE.search(overload.namespace):
                yield replace(
                    overload,
                    operands=tuple(self._with_enum(operand) for operand in overload.operands),
                    source=self.source.text_at(overload.extent),
                    doc=self.source.comment_above(overload.extent.line),
                )

    def body(self, overload: Overload) -> list[Token]:
        """Empty where the wrapper is only declared, or is written by a macro."""
        end = self.source.offset(overload.extent.end_line, overload.extent.end_column)
        at = bisect_left(self._compiled, end, key=lambda token: token.start)
        opens = at < len(self._compiled) and self._compiled[at].text == "{"
        return self._compiled[at + 1 : closing_brace(self._compiled, at)] if opens else []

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
