"""clang's errors in one unit of the headers, placed in the project's files. This runs in the child."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ptodoc.model.finding import Place, place_at
from ptodoc.readers.cpp.headers.entries import Error, ErrorKind
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.libclang import Cursor
from ptodoc.readers.cpp.parser.unit import NOT_FOUND, Unit
from ptodoc.readers.cpp.text.code import without_directives, without_gaps
from ptodoc.workspace.tree import decode

# clang skips a body that never closes in silence, with all that follows it. So a last name must be found.
_LAST_NAME = "ptodoc_reached_the_end"
LAST_LINE = f"\nextern int {_LAST_NAME};\n"

OPEN_BRACE = "a '}' is missing after this '{'"

_MOST_KEPT = 1000
# A `#pragma` may be closed in a body that was skipped.
_ALWAYS_WRONG = re.compile(
    r"unterminated (?!'#pragma)|#e(?:ndif|lse|lif) (?:without|after)|version control conflict"
)
_ENDS_LINE = re.compile(rb"[ \t]*(?://|\r|\n|\Z)")
_CATEGORIES: dict[str, ErrorKind] = {
    "Parse Issue": "syntax",
    "Lexical or Preprocessor Issue": "syntax",
    "User-Defined Issue": "refusal",
}


class Errors:
    def __init__(self, unit: Unit, top: list[Cursor]) -> None:
        """`top` holds the unit's own cursors."""
        self.unit = unit
        self.all = list(self._found())  # with their offsets in bytes
        self.reached_end = any(libclang.name_of(cursor) == _LAST_NAME for cursor in reversed(top))
        if not self.reached_end:
            self._blame_open_brace()

    def telling(self) -> list[Error]:
        """Each slip, each include that was not followed, and a file's first error of each other kind."""
        kept: dict[object, tuple[int, Error]] = {}
        for offset, error in self.all:
            is_own = error.kind in ("include", "slip") and len(kept) < _MOST_KEPT
            kept.setdefault((error.place.path, offset if is_own else error.kind), (offset, error))
        return [self._placed(*each) for each in kept.values()]

    def _found(self) -> Iterator[tuple[int, Error]]:
        for location in self.unit.refused.values():
            file, offset = libclang.position(location)
            message = (
                "an include leads out of the project, into .git, or to an ignored file that is no header"
            )
            yield offset, Error("include", Place(self.unit.path(file)), message)
        for diagnostic in self.unit.errors():
            yield self._error(diagnostic)

    def _error(self, diagnostic: Any) -> tuple[int, Error]:
        file, offset = libclang.position(diagnostic.location)
        path, said = self.unit.path(file), libclang.message_of(diagnostic)
        message = self.unit.portable(said)
        if missing := NOT_FOUND.match(said):
            # A name that the project itself spells is no secret of a vendor's.
            is_spelt = bool(path) and missing[1].encode() in self.unit.text(path)
            return offset, Error(
                "include", Place(path), missing[0] if is_spelt else message, missing[1] * is_spelt
            )
        lacks_semicolon = (
            said.startswith("expected ';'") and path and _ENDS_LINE.match(self.unit.text(path), offset)
        )
        if lacks_semicolon or _ALWAYS_WRONG.match(said):
            return offset, Error("slip", Place(path), message)
        return offset, Error(_CATEGORIES.get(diagnostic.category_name, "meaning"), Place(path), message)

    def _blame_open_brace(self) -> None:
        """clang complains at the end of the unit, if at all. The cause is a file whose braces do not pair."""
        for path in self.unit.own_files:
            if (offset := self._open_brace(path)) is not None:
                self.all.insert(0, (offset, Error("slip", Place(path), OPEN_BRACE)))
                return
        self.all.append((0, Error("meaning", Place(""), "clang did not reach the end of the headers")))

    def _open_brace(self, path: str) -> int | None:
        text = self.unit.text(path).decode("latin-1")  # which keeps the offsets
        gaps = libclang.skipped(self.unit.raw, self.unit.files[path])
        opened: list[int] = []
        for token in without_gaps(without_directives(text, libclang.tokenize(text)), gaps):
            if token.text == "{":
                opened.append(token.start)
            elif token.text == "}" and opened:
                opened.pop()
        return opened[-1] if opened else None

    def _placed(self, offset: int, error: Error) -> Error:
        if not error.place.path:
            return error
        before = decode(self.unit.text(error.place.path)[:offset])
        return replace(error, place=place_at(error.place.path, before, len(before)))


def errors_in(unit: Unit, _: None) -> list[Error]:
    return Errors(unit, libclang.children(unit.raw.cursor)).telling()
