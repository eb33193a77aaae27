"""libclang, with each of its quirks and every private detail of its Python bindings kept here.

What the bindings lack, do slowly or do differently from version to version goes by the stable C interface.
"""

import contextlib
import ctypes
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from ctypes import POINTER, byref, c_int, c_uint, c_void_p
from functools import cache
from operator import add
from typing import Any

from clang import cindex
from msgspec import Struct

Cursor = Any  # cindex has no type annotations
Position = tuple[int | None, int]  # a handle of the file, and an offset in bytes

PUNCTUATION, KEYWORD, IDENTIFIER, LITERAL, COMMENT = range(5)

RECORD_MACROS = 0x01
SKIP_BODIES = 0x40
KEEP_GOING = 0x200  # past a missing include
FOR_SERIALIZATION = 0x10
ERROR = 3  # the least severity of a diagnostic that stops a build
_NEXT_SIBLING = 1
_IN_MACRO = 1 << 31  # of a location
_INTEGER = 1  # of the result of an evaluation

# The parser sees one unfinished raw string and so does nothing, while the lexer can start behind this.
_INERT = b'R"ptodoc~lex~only('
_CONTINUATION = re.compile(rb"[\x80-\xbf][\x80-\xbf]*")  # with `+`, the search would not skip
_LEX_FLAGS = ["-xc++", "-std=c++20", "-nostdinc", "-undef", "-fno-builtin", "-w", "--target=wasm32"]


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
    return cindex.Index.create(excludeDecls=True)  # a walk leaves out what is precompiled


@cache
def _lexer() -> Any:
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
    array, count = POINTER(cindex.Token)(), c_uint()
    extent = cindex.SourceRange.from_locations(first, last)
    cindex.conf.lib.clang_tokenize(unit, extent, byref(array), byref(count))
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
    """Turns ascending offsets in UTF-8 into offsets in code points."""
    points: list[int] = []
    surplus = 0
    for tail in _CONTINUATION.finditer(data):
        points += [at - surplus for at in offsets[len(points) : bisect_right(offsets, tail.start())]]
        surplus += len(tail[0])
    return points + [at - surplus for at in offsets[len(points) :]]


class _String(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _Ranges(ctypes.Structure):
    _fields_ = (("count", c_uint), ("ranges", POINTER(cindex.SourceRange)))


_CURSOR, _LOCATION, _RANGE = cindex.Cursor, cindex.SourceLocation, cindex.SourceRange
_FILE = POINTER(c_void_p)
_VISITOR = ctypes.CFUNCTYPE(c_int, _CURSOR, _CURSOR, c_void_p)
_INCLUSION_VISITOR = ctypes.CFUNCTYPE(None, _FILE, POINTER(_LOCATION), c_uint, c_void_p)

# The result and the parameters of `clang_<name>`.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "Cursor_Evaluate": (c_void_p, _CURSOR),
    "Cursor_isAnonymous": (c_uint, _CURSOR),
    "Cursor_isInlineNamespace": (c_uint, _CURSOR),
    "EvalResult_dispose": (None, c_void_p),
    "EvalResult_getAsLongLong": (ctypes.c_longlong, c_void_p),
    "EvalResult_getAsUnsigned": (ctypes.c_ulonglong, c_void_p),
    "EvalResult_getKind": (c_int, c_void_p),
    "EvalResult_isUnsignedInt": (c_uint, c_void_p),
    "PrintingPolicy_dispose": (None, c_void_p),
    "disposeSourceRangeList": (None, POINTER(_Ranges)),
    "disposeString": (None, _String),
    "getCString": (ctypes.c_char_p, _String),
    "getCXXAccessSpecifier": (c_uint, _CURSOR),
    "getCanonicalCursor": (_CURSOR, _CURSOR),
    "getSpecializedCursorTemplate": (_CURSOR, _CURSOR),
    "getTemplateCursorKind": (c_int, _CURSOR),
    "getCursorExtent": (_RANGE, _CURSOR),
    "getCursorLocation": (_LOCATION, _CURSOR),
    "getCursorPrettyPrinted": (_String, _CURSOR, c_void_p),
    "getCursorPrintingPolicy": (c_void_p, _CURSOR),
    "getCursorSpelling": (_String, _CURSOR),
    "getDiagnosticSpelling": (_String, cindex.Diagnostic),
    "getExpansionLocation": (None, _LOCATION, c_void_p, c_void_p, c_void_p, c_void_p),
    "getFileName": (_String, c_void_p),
    "getInclusions": (None, cindex.TranslationUnit, _INCLUSION_VISITOR, c_void_p),
    "getRangeEnd": (_LOCATION, _RANGE),
    "getRangeStart": (_LOCATION, _RANGE),
    "getSkippedRanges": (POINTER(_Ranges), cindex.TranslationUnit, c_void_p),
    "isInvalidDeclaration": (c_uint, _CURSOR),
    "visitChildren": (c_uint, _CURSOR, _VISITOR, c_void_p),
}


class _Interface:
    """Functions of our own, so that the bindings' stay as they are."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function: Any = cindex.conf.lib[f"clang_{name}"]
        function.restype, *parameters = _SIGNATURES[name]
        function.argtypes = parameters
        setattr(self, name, function)
        return function  # type: ignore[no-any-return]


_C = _Interface()


def _bytes(string: _String) -> bytes:
    data: bytes = _C.getCString(string) or b""
    _C.disposeString(string)
    return data


def _text(string: _String) -> str:
    """The bindings decode strictly, and a header may be in a legacy encoding."""
    return _bytes(string).decode(errors="replace")


def translate(main: str, flags: Sequence[str], texts: Mapping[str, bytes], options: int) -> Any:
    """Parse in this process, with `texts` in place of files. None if libclang caught its own crash."""
    files = [(os.fsencode(name), text) for name, text in texts.items()]
    try:
        return index().parse(os.fsencode(main), list(map(os.fsencode, flags)), files, options)
    except cindex.TranslationUnitLoadError:
        return None


def save(raw: Any, path: str) -> None:
    """Write a precompiled header. If that fails, the file is missing."""
    with contextlib.suppress(cindex.TranslationUnitSaveError):
        raw.save(path)


def inclusions(raw: Any) -> list[tuple[Any, Any]]:
    """Each file that was included, with the location of the directive."""
    found: list[tuple[Any, Any]] = []

    def visit(file: Any, stack: Any, depth: int, data: Any) -> None:
        if depth:
            found.append((cindex.File(file), _LOCATION.from_buffer_copy(stack[0])))

    _C.getInclusions(raw, _INCLUSION_VISITOR(visit), None)
    return found


def file_name(file: Any) -> str:
    """The name of one of the bindings' files, or of a handle."""
    return os.fsdecode(_bytes(_C.getFileName(file)))


def message_of(diagnostic: Any) -> str:
    return _text(_C.getDiagnosticSpelling(diagnostic))


def children(parent: Cursor) -> list[Cursor]:
    """`Cursor.get_children` crosses into libclang twice more for each, to assert that it is not null."""
    found: list[Cursor] = []
    raw = parent.translation_unit

    def visit(child: Cursor, parent: Cursor, data: Any) -> int:
        child._tu = raw
        found.append(child)
        return _NEXT_SIBLING

    _C.visitChildren(parent, _VISITOR(visit), None)
    return found


def kind_of(cursor: Cursor) -> int:
    """The value of `cursor.kind`, which fails for the kinds that the bindings do not list."""
    return int(cursor._kind_id)


def templated_kind(cursor: Cursor) -> int:
    """The kind of what a template declares."""
    return int(_C.getTemplateCursorKind(cursor))


def type_kind(type_: Any) -> int:
    return int(type_._kind_id)


def first_declaration(cursor: Cursor) -> Cursor:
    """An earlier declaration that came first, or None.

    Like `specialized`, it is good only for kind and position.
    """
    first = _C.getCanonicalCursor(cursor)
    return None if first.data[0] == cursor.data[0] else first


def specialized(cursor: Cursor) -> Cursor:
    """The template that a declaration specializes, or was instantiated from."""
    return _C.getSpecializedCursorTemplate(cursor)


def name_of(cursor: Cursor) -> str:
    return _text(_C.getCursorSpelling(cursor))


def access_of(cursor: Cursor) -> int:
    """A member's access: 0 outside a class, then public, protected and private."""
    return int(_C.getCXXAccessSpecifier(cursor))


def is_unnamed(cursor: Cursor) -> bool:
    return bool(_C.Cursor_isAnonymous(cursor))


def is_inline_namespace(cursor: Cursor) -> bool:
    return bool(_C.Cursor_isInlineNamespace(cursor))


def is_invalid(cursor: Cursor) -> bool:
    return bool(_C.isInvalidDeclaration(cursor))


def position(location: Any) -> Position:
    """A location's file and offset. For what a macro wrote, where the macro is used."""
    file, offset = c_void_p(), c_uint()
    _C.getExpansionLocation(location, byref(file), None, None, byref(offset))
    return file.value, offset.value


def file_and_line(location: Any) -> tuple[int | None, int]:
    """As `position`, with the line for the offset."""
    file, line = c_void_p(), c_uint()
    _C.getExpansionLocation(location, byref(file), byref(line), None, None)
    return file.value, line.value


def position_of(cursor: Cursor) -> Position:
    """The position of a cursor's name."""
    return position(_C.getCursorLocation(cursor))


def span_of(cursor: Cursor) -> tuple[int | None, int, int, int]:
    """The file, and the offsets of the start, the name and the end. An end in another file is out of range.

    Within a file, locations differ as offsets do, which saves four calls for most declarations.
    """
    location, extent = _C.getCursorLocation(cursor), _C.getCursorExtent(cursor)
    file, at = position(location)
    name, start, end = location.int_data, extent.begin_int_data, extent.end_int_data
    if not (name | start | end) & _IN_MACRO:
        return file, at + start - name, at, at + end - name
    (start_file, start), (end_file, end) = (
        position(_C.getRangeStart(extent)),
        position(_C.getRangeEnd(extent)),
    )
    return file, start if start_file == file else -1, at, end if end_file == file else -1


def skipped(raw: Any, file: Any) -> list[tuple[int, int]]:
    """The offsets of each `#if` branch that was not taken."""
    found = _C.getSkippedRanges(raw, file)
    ranges = found.contents.ranges[: found.contents.count]
    offsets = [(position(_C.getRangeStart(each))[1], position(_C.getRangeEnd(each))[1]) for each in ranges]
    _C.disposeSourceRangeList(found)
    return offsets


def integer_value(cursor: Cursor) -> int | None:
    """The value of a constant or an expression, if clang can work it out."""
    result = _C.Cursor_Evaluate(cursor)
    if not result:
        return None
    read = _C.EvalResult_getAsUnsigned if _C.EvalResult_isUnsignedInt(result) else _C.EvalResult_getAsLongLong
    value = int(read(result)) if _C.EvalResult_getKind(result) == _INTEGER else None
    _C.EvalResult_dispose(result)
    return value


def pretty_printed(cursor: Cursor) -> str:
    """A declaration as clang understood it, with macros expanded."""
    policy = _C.getCursorPrintingPolicy(cursor)
    text = _text(_C.getCursorPrettyPrinted(cursor, policy))
    _C.PrintingPolicy_dispose(policy)
    return text
