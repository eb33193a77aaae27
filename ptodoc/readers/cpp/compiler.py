"""One translation unit through clang's front end. Nothing is generated, linked or run."""

import contextlib
import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
from clang import cindex
from msgspec import Struct

from ptodoc.model.example import Complaint
from ptodoc.model.facts import Sources
from ptodoc.model.finding import Place
from ptodoc.readers.cpp import libclang
from ptodoc.readers.cpp.confine import Confined
from ptodoc.readers.cpp.toolchain import find_toolchain

_FLAGS = (
    "-nostdinc",
    "-ferror-limit=0",
    "-ftemplate-backtrace-limit=0",
    "-fno-spell-checking",
    "-Wno-everything",  # also the warnings that clang, unlike g++, makes errors of
    "-fpch-instantiate-templates",  # once, and not again in every unit
    *("-Xclang", "-fno-validate-pch"),  # it would go by timestamps
)
_TRAIL = re.compile(r"in (?!file included)|while ")
_REASON = re.compile(r"candidate [\w ]*?(?:not viable|ignored): (.*)", re.DOTALL)


class Job(Struct, frozen=True):
    code: str
    flags: list[str]
    name: str = "ptodoc-example.cpp"
    prelude: str = ""  # compiled first, without shifting the lines
    options: int = 0
    save_as: str = ""
    first_line: int = 1  # an error is traced to the innermost line of the code from this one on
    most_complaints: int | None = None


class Result(Struct, frozen=True):
    included: list[str]  # the real paths of what was read, less precompiled and toolchain headers
    complaints: list[Complaint]


def common_flags(sources: Sources) -> list[str]:
    api = sources.settings.api
    return [
        f"-std={api.standard}",
        *_FLAGS,
        *libclang.include_flags(sources.root, api.include or ["."]),
        *(f"-isystem{folder}" for folder in find_toolchain(sources).folders),
    ]


def run(sources: Sources, job: Job, seconds: int) -> Result | None:
    """None if clang crashed, or ran out of time or memory."""
    sources.unpack()
    request = msgspec.msgpack.encode((sources.root, common_flags(sources), job))
    answer = _CLANG.ask(request, seconds)
    if answer is None:
        return None
    result, toolchain = msgspec.msgpack.decode(answer, type=Result), find_toolchain(sources)
    included = [n for n in result.included if n.startswith(sources.root + os.sep) or not toolchain.holds(n)]
    return Result(included, result.complaints)


def _compile(request: bytes) -> bytes:
    root, flags, job = msgspec.msgpack.decode(request, type=tuple[str, list[str], Job])
    main = os.path.join(root, job.name)
    files = {main: job.code.encode()}
    if job.prelude:
        files[f"{main}.h"] = job.prelude.encode()
        flags += ["-include", f"{main}.h"]
    arguments = list(map(os.fsencode, [*flags, *job.flags]))
    try:
        unit = libclang.index().parse(main, arguments, list(files.items()), job.options)
    except cindex.TranslationUnitLoadError as error:  # libclang caught its own crash: start afresh
        raise SystemExit from error
    if job.save_as:
        with contextlib.suppress(cindex.TranslationUnitSaveError):  # the caller misses the file
            unit.save(job.save_as)
    included = {os.path.realpath(file.name) for file in libclang.included_files(unit)} - set(files)
    complaints = islice(_Diagnostics(root, main).complaints(unit, job.first_line), job.most_complaints)
    return msgspec.msgpack.encode(Result(sorted(included), list(complaints)))


_CLANG = Confined(_compile)


class _Diagnostics:
    def __init__(self, root: str, main: str) -> None:
        self.prefix = root + os.sep
        self.main = main

    def complaints(self, unit: libclang.Unit, first_line: int) -> Iterator[Complaint]:
        led_from = (0, 0)
        for diagnostic in unit.diagnostics:
            if diagnostic.severity < cindex.Diagnostic.Error:
                continue
            at, notes = diagnostic.location, [(_text(note), note) for note in diagnostic.children]
            trail = [note.location for text, note in notes if _TRAIL.match(text)]
            own = self._in_main(at)
            # clang leaves out a trail of instantiations that is the same as the last one.
            if own or trail:
                ours = (place for place in (at, *trail) if self._in_main(place) and place.line >= first_line)
                led_from = next(((place.line, place.column) for place in ours), (0, 0))
            reason = next((found[1] for text, _ in notes if (found := _REASON.match(text))), "")
            origin = None if own else self._place(at)
            yield Complaint(self._portable(_text(diagnostic)), *led_from, origin, own, self._portable(reason))

    def _in_main(self, location: Any) -> bool:
        return bool(location.file) and location.file.name == self.main

    def _place(self, location: Any) -> Place | None:
        name = os.path.normpath(location.file.name) if location.file else ""
        inside = name.startswith(self.prefix) and os.path.exists(name)
        return Place(name.removeprefix(self.prefix), location.line) if inside else None

    def _portable(self, message: str) -> str:
        """Without the checkout's path and without line numbers, which would change a finding's identity."""
        return " ".join(re.sub(r"(\.[a-z]{1,3})(?::\d+)+", r"\1", message.replace(self.prefix, "")).split())


def _text(diagnostic: Any) -> str:
    try:
        return str(diagnostic.spelling)
    except UnicodeDecodeError:
        return "an error whose text is not UTF-8"
