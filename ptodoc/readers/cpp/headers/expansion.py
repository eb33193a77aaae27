"""Has clang expand the macros that stand in declarations, in the child.

libclang finds a macro's uses but shows no expansion. So a second, tiny unit repeats the project's
definitions and turns each use into a message. The toolchain's macros, such as `NULL`, stay as written.
"""

import re
from collections import defaultdict
from collections.abc import Callable

from clang.cindex import CursorKind

from ptodoc.readers.cpp.headers.entries import Entry, Use
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.libclang import Cursor
from ptodoc.readers.cpp.parser.unit import Unit

_DEFINITION, _USE = CursorKind.MACRO_DEFINITION.value, CursorKind.MACRO_INSTANTIATION.value
_LONGEST = 100_000  # characters of one expansion; a longer one stays as written
_START = b"#define PTODOC_QUOTE(...) #__VA_ARGS__\n#define PTODOC_TEXT(...) PTODOC_QUOTE(__VA_ARGS__)\n"
_FLAGS = ("-xc++", "-nostdinc", "-undef", "-ferror-limit=0", "-Wno-everything", "-W#pragma-messages")
_NAME = re.compile(rb"[\w$]+")
_MESSAGE = re.compile(r"ptodoc (\d+) (.*)", re.DOTALL)


class Macros:
    def __init__(self, unit: Unit, cursors: list[Cursor], marker: str) -> None:
        """The `marker` of ops is never expanded."""
        self.unit = unit
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        self._marker = marker.encode()
        self._definitions: list[bytes] = []
        # A use's file and offset, its cursor, and how many definitions precede it.
        self._uses: list[tuple[str, int, Cursor, int]] = []
        self._takes_arguments: dict[bytes, bool] = {}  # by name, in any definition
        for cursor in cursors:
            kind = libclang.kind_of(cursor)
            if kind == _DEFINITION:
                self._define(cursor)
            elif kind == _USE:
                file, start = libclang.position_of(cursor)
                if path := unit.path(file):
                    self._uses.append((path, start, cursor, len(self._definitions)))

    def _define(self, cursor: Cursor) -> None:
        file, _, start, end = libclang.span_of(cursor)
        path, name = self.unit.path(file), libclang.name_of(cursor)
        if path:
            self.entries[path].append(Entry("macro", name, "", start, start, end))
        is_given = file and not path and libclang.file_name(file) == self.unit.main  # a define or a stand-in
        if (path or is_given) and name.encode() != self._marker:
            text, key = self.unit.text(path or self.unit.main)[start:end], name.encode()
            self._definitions.append(b"#define %b\n" % text)
            self._takes_arguments[key] = self._takes_arguments.get(key) or text.startswith(b"(", len(key))

    def expand(self, is_wanted: Callable[[str, int], bool], standard: str) -> dict[str, list[Use]]:
        """By file, in order, the wanted uses that are not among another's arguments."""
        lines, defined = [_START], 0
        numbers: dict[tuple[bytes, int], int] = {}
        asked: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for path, start, cursor, definitions in self._uses:
            text = self.unit.text(path)
            name = _NAME.match(text, start)
            if not name or name[0] not in self._takes_arguments or not is_wanted(path, start):
                continue
            end = libclang.span_of(cursor)[3] if self._takes_arguments[name[0]] else name.end()
            key = text[start:end], definitions
            if key not in numbers:
                numbers[key] = len(numbers)
                lines += self._definitions[defined:definitions]
                defined = definitions
                lines.append(
                    b'#pragma message("ptodoc %d " PTODOC_TEXT(%b))\n' % (numbers[key], _line(key[0]))
                )
            asked[path].append((start, end, numbers[key]))
        texts = _messages(b"".join(lines), standard) if numbers else {}
        return {path: _outermost(uses, texts) for path, uses in asked.items()}


def _line(use: bytes) -> bytes:
    if b"\n" not in use and b"\r" not in use:
        return use
    tokens = libclang.tokenize(use.decode(errors="replace"))
    return " ".join(token.text for token in tokens if token.kind != libclang.COMMENT).encode()


def _messages(code: bytes, standard: str) -> dict[int, str]:
    raw = libclang.translate("macros.cpp", [*_FLAGS, f"-std={standard}"], {"macros.cpp": code}, 0)
    found = (_MESSAGE.match(libclang.message_of(each)) for each in (raw.diagnostics if raw else ()))
    return {int(each[1]): each[2] for each in found if each and len(each[2]) <= _LONGEST}


def _outermost(uses: list[tuple[int, int, int]], texts: dict[int, str]) -> list[Use]:
    kept: list[Use] = []
    for start, end, number in sorted(uses):
        if number in texts and (not kept or start >= kept[-1][1]):
            kept.append((start, end, texts[number]))
    return kept
