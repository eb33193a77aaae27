"""libclang, with each of its quirks kept here."""

import ctypes
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from operator import add
from typing import Any
from weakref import WeakKeyDictionary

from clang import cindex
from msgspec import Struct

from ptodoc.model.facts import Sources

Unit = Any  # cindex has no type annotations

PUNCTUATION, KEYWORD, IDENTIFIER, LITERAL, COMMENT = range(5)

RECORD_MACROS = 0x01
SKIP_BODIES = 0x40
KEEP_GOING = 0x200  # past a missing include
_NEXT_SIBLING = 1

# The parser sees one unfinished raw string and so does nothing, while the lexer can start behind this.
_INERT = b'R"ptodoc~lex~only('
_CONTINUATION = re.compile(rb"[\x80-\xbf][\x80-\xbf]*")  # with `+`, the search would not skip
_LEX_FLAGS = ["-xc++", "-std=c++20", "-nostdinc", "-undef", "-fno-builtin", "-w", "--target=wasm32"]

# A target's backend is read right after its declarations, from the same parse.
_LATEST: WeakKeyDictionary[Sources, dict[object, tuple[Unit, dict[str, Any]]]] = WeakKeyDictionary()


class Token(Struct, frozen=True, gc=False):
    text: str
    kind: int
    start: int  # in code points

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@cache
def index() -> Any:
    os.environ["LIBCLANG_NOTHREADS"] = "1"  # a thread per parse costs more than lexing a snippet
    return cindex.Index.create()


@cache
def _lexer() -> Unit:
    """Parsing again spares the driver's start-up, which is most of a snippet's cost."""
    return index().parse("snippet.cpp", _LEX_FLAGS, [("snippet.cpp", b"")])


def tokenize(text: str) -> list[Token]:
    """The tokens of any text, with comments and directives. Nothing is included or expanded."""
    return _tokens(text, *_lex(text))


def tokenize_each(texts: Sequence[str]) -> list[list[Token]]:
    """As `tokenize`, but in one crossing into libclang, which costs more than a snippet's tokens do."""
    if len(texts) < 2 or any(text.rstrip().endswith("\\") for text in texts):
        return list(map(tokenize, texts))
    kinds, starts, ends = _lex("".join(f"{text}\n;\n" for text in texts))
    found, first, origin = [], 0, 0
    for text in texts:
        semicolon = origin + len(text) + 1
        last = bisect_left(starts, semicolon)
        if starts[last : last + 1] != [semicolon]:  # a comment or a raw string was left open
            return list(map(tokenize, texts))
        own = ([at - origin for at in offsets[first:last]] for offsets in (starts, ends))
        found.append(_tokens(text, kinds[first:last], *own))
        first, origin = last + 1, semicolon + 2
    return found


def _tokens(text: str, kinds: Sequence[int], starts: list[int], ends: list[int]) -> list[Token]:
    return list(map(Token, [text[start:end] for start, end in zip(starts, ends, strict=True)], kinds, starts))


def _lex(text: str) -> tuple[Sequence[int], list[int], list[int]]:
    """The kind, the start and the end of each token."""
    data = text.encode()
    unit = _lexer()
    unit.reparse([("snippet.cpp", _INERT + data)])
    file = unit.get_file("snippet.cpp")
    first, last = (cindex.SourceLocation.from_offset(unit, file, len(_INERT) + at) for at in (0, len(data)))
    array, count = ctypes.POINTER(cindex.Token)(), ctypes.c_uint()
    extent = cindex.SourceRange.from_locations(first, last)
    cindex.conf.lib.clang_tokenize(unit, extent, ctypes.byref(array), ctypes.byref(count))
    if not count.value:
        return [], [], []
    # A CXToken starts with its kind, location and length. Reading them in bulk saves three calls a token.
    fields = memoryview(ctypes.string_at(array, count.value * ctypes.sizeof(cindex.Token))).cast("I")
    cindex.conf.lib.clang_disposeTokens(unit, array, count)
    step, origin = ctypes.sizeof(cindex.Token) // fields.itemsize, first.int_data
    kinds, starts, sizes = fields[0::step], [at - origin for at in fields[1::step]], fields[2::step]
    ends = list(map(add, starts, sizes))
    if len(data) > len(text):  # clang counts bytes
        starts, ends = (_in_code_points(data, offsets) for offsets in (starts, ends))
    return kinds, starts, ends


def _in_code_points(data: bytes, offsets: list[int]) -> list[int]:
    """Of ascending offsets in UTF-8."""
    points: list[int] = []
    surplus = 0
    for tail in _CONTINUATION.finditer(data):
        points += [at - surplus for at in offsets[len(points) : bisect_right(offsets, tail.start())]]
        surplus += len(tail[0])
    return points + [at - surplus for at in offsets[len(points) :]]


def parse(sources: Sources, main: str, flags: tuple[str, ...], options: int) -> tuple[Unit, dict[str, Any]]:
    """Parse `main` against the project's headers. The files that it read, by path, become dependencies."""
    request = main, flags, options
    if request not in _LATEST.get(sources, ()):
        _LATEST[sources] = {request: _parse(sources, *request)}
    unit, files = _LATEST[sources][request]
    sources.files(library_patterns(sources))  # a new header may satisfy or shadow an include
    for path in files:
        sources.depend(path)
    return unit, files


def _parse(sources: Sources, main: str, flags: tuple[str, ...], options: int) -> tuple[Unit, dict[str, Any]]:
    sources.unpack()
    api = sources.settings.api
    folders = include_flags(sources.root, api.include)
    name = os.path.join(sources.root, "ptodoc-main.cpp")
    arguments = ["-xc++", f"-std={api.standard}", "-ferror-limit=0", "-fno-spell-checking", *folders, *flags]
    unit = index().parse(name, list(map(os.fsencode, arguments)), [(name, main)], options)
    return unit, {project_path(sources, file.name): file for file in included_files(unit)}


def include_flags(root: str, folders: Iterable[str]) -> list[str]:
    return [f"-I{os.path.normpath(os.path.join(root, folder))}" for folder in folders]


def included_files(unit: Unit) -> list[Any]:
    files: list[Any] = []

    def visit(file: Any, stack: Any, depth: int, data: Any) -> None:
        if depth:
            files.append(cindex.File(file))

    cindex.conf.lib.clang_getInclusions(unit, cindex.callbacks["translation_unit_includes"](visit), None)
    return files


def children(parent: Any) -> list[Any]:
    """`Cursor.get_children` crosses into libclang twice more for each, to assert that it is not null."""
    found: list[Any] = []

    def visit(child: Any, parent: Any, unit: Unit) -> int:
        child._tu = unit
        found.append(child)
        return _NEXT_SIBLING

    cindex.conf.lib.clang_visitChildren(parent, cindex.callbacks["cursor_visit"](visit), parent._tu)
    return found


def spelling(token: Any) -> str:
    """The bindings decode strictly, and a header may be in a legacy encoding."""
    try:
        return str(token.spelling)
    except UnicodeDecodeError as error:
        return error.object.decode(errors="replace")


def library_patterns(sources: Sources) -> list[str]:
    """Patterns for every header that an include can reach."""
    folders = [os.path.normpath(folder).replace(os.sep, "/") for folder in sources.settings.api.include]
    tops = ["" if folder == "." else f"/{folder}/**/" for folder in folders or ["."]]
    return [f"{top}*.{ending}" for top in tops for ending in ("h", "hh", "hpp", "hxx", "inc", "inl", "cuh")]


def project_path(sources: Sources, name: str) -> str:
    """Relative for a file of the project, absolute for any other."""
    return os.path.normpath(name).removeprefix(sources.root + os.sep).replace(os.sep, "/")


class _Ranges(ctypes.Structure):
    _fields_ = (("count", ctypes.c_uint), ("ranges", ctypes.POINTER(cindex.SourceRange)))


def skipped_lines(unit: Unit, file: Any) -> list[tuple[int, int]]:
    """The first and last line of each `#if` branch not taken. The Python bindings lack this call."""
    lib = cindex.conf.lib
    lib.clang_getSkippedRanges.argtypes = [cindex.TranslationUnit, cindex.File]
    lib.clang_getSkippedRanges.restype = ctypes.POINTER(_Ranges)
    lib.clang_disposeSourceRangeList.argtypes = [ctypes.POINTER(_Ranges)]
    found = lib.clang_getSkippedRanges(unit, file)
    lines = [(extent.start.line, extent.end.line) for extent in found.contents.ranges[: found.contents.count]]
    lib.clang_disposeSourceRangeList(found)
    return lines
