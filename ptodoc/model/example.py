"""Examples on pages, and what the compiler says about them."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ptodoc.model.cpp_syntax import INCLUDE
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Place
from ptodoc.model.settings import Settings

_UNDECLARED = re.compile(r"(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'")
_INCLUDE = re.compile(rf'{INCLUDE}([^<>"\n]+)')


class Complaint(Struct, frozen=True, array_like=True):
    """One of clang's errors."""

    message: str
    # Where in the compiled text the error is, or what led to it there. 0 when clang does not say.
    line: int
    column: int  # in bytes
    origin: Place | None  # when the error itself is in a header of the project
    own: bool  # the error itself is in the compiled text
    reason: str = ""  # why the closest overload does not fit

    @property
    def assertion(self) -> bool:
        return self.message.startswith("static assertion failed")

    @property
    def undeclared(self) -> str:
        """The name that the error misses, if it is of that kind."""
        found = _UNDECLARED.match(self.message)
        return found[1] if found else ""


class Compiled(Struct, frozen=True, array_like=True):
    """What one target makes of one example.

    - doubtful: its errors may come from what the example leaves out, or from what this machine lacks.
    - foreign: it includes a file that is missing or not to be read, so no target can tell.
    - stopped: clang crashed, or ran out of time or memory.
    """

    outcome: Literal["valid", "invalid", "doubtful", "foreign", "stopped"]
    complaints: tuple[Complaint, ...] = ()  # of an invalid example: those that are certain
    reason: str = ""  # why it is doubtful or foreign


def library_includes(code: str, facts: Facts) -> Iterator[int]:
    """The offsets of the includes that name a header of the project, or a path in one of its folders."""
    for found in _INCLUDE.finditer(code):
        top = found[1].partition("/")[0]
        folders = facts.settings.api.include or (".",)
        paths = [posixpath.normpath(f"{folder}/{top}") for folder in folders if top.strip(".")]
        if any(facts.kind(path) in ("file", "folder") for path in paths):
            yield found.start()


def compiled_targets(settings: Settings) -> list[str]:
    return list(settings.examples.targets or settings.api.target_names)
