"""What one parse leaves behind: where each thing is declared, before anyone has asked how it is spelt.

Offsets count the code points of `Sources.text`.
"""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Place
from ptodoc.model.symbol import Access, Kind

Range = tuple[int, int]
Use = tuple[int, int, str]  # of a macro: its range, and the text that clang makes of it


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """One declaration. It holds all that is needed to spell it, so it is equal on targets that agree."""

    kind: Kind
    name: str  # empty for `using namespace`
    scope: str
    start: int
    at: int  # the name, or the macro that writes it
    end: int
    access: Access = "public"
    refers_to: tuple[str, ...] = ()
    number: int | None = None
    is_defined: bool = True
    is_specialization: bool = False
    is_unscoped: bool = False  # an enumerator that is also visible beside its enum
    friend_of: str = ""
    first: tuple[str, int] | None = None  # the file and `at` of the function's first declaration, if another
    nth: int = 0  # among those of this name that one macro writes
    uses: tuple[Use, ...] = ()
    gaps: tuple[Range, ...] = ()  # `#if` branches that were not taken


class FileOutline(Struct, frozen=True, array_like=True):
    entries: list[Entry]
    unread: list[Range]  # branches that were not taken, or the whole file if it has errors


ErrorKind = Literal[
    "include",  # that was not followed
    "slip",  # wrong with any compiler and any macros, as a line without its semicolon is
    "syntax",
    "refusal",  # `#error`
    "meaning",
]


class Error(Struct, frozen=True, array_like=True):
    kind: ErrorKind
    place: Place  # its path is empty outside the project's files
    message: str
    header: str = ""  # the name in the `#include`, if a file of the project spells it


class TargetOutline(Struct, frozen=True, array_like=True):
    """The headers as one target sees them."""

    files: dict[str, FileOutline]
    errors: list[Error]
