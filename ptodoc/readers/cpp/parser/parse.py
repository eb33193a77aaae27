"""The one way from project text to the parser: contained, with unsaved text, and with its reads recorded."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.facts import Sources
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.contained import A, R, Stopped, give_up, run_contained
from ptodoc.readers.cpp.parser.includes import record_reading, search_folders
from ptodoc.readers.cpp.parser.toolchain import Toolchain, find_toolchain
from ptodoc.readers.cpp.parser.unit import Unit
from ptodoc.workspace.generated import is_private

SECONDS = 30  # of processor time, for one target's headers

_REMEDY = "Look for an include of a pipe or a device, a runaway macro or template, or very deep nesting."
_FLAGS = (
    "-nostdinc",
    "-ferror-limit=0",
    "-ftemplate-backtrace-limit=0",
    "-fno-spell-checking",
    "-Wno-everything",  # also the warnings that clang, unlike g++, makes errors of
    "-fpch-instantiate-templates",  # once, and not again in every unit
    *("-Xclang", "-fno-validate-pch"),  # it would go by timestamps
)


class Job(Struct, frozen=True):
    """A translation unit."""

    code: str
    flags: list[str]
    name: str = "ptodoc-example.cpp"
    prelude: str = ""  # compiled first, without shifting the lines
    options: int = 0
    include: tuple[str, ...] | None = ()  # folders besides `api.include`; None for not even those
    title: str = "the headers"  # for messages
    save_as: str = ""
    first_line: int = 1  # an error is traced to the innermost line of the code from this one on
    most_complaints: int | None = None


@dataclass(frozen=True)
class Inspected(Generic[R]):
    value: R
    files: list[str]  # that were read, less the toolchain's and the precompiled; absolute if outside
    refused: bool  # an include led to a file that is not to be read, and so counted as empty
    digest: str  # of all that the parse depends on, but for the job


class _Request(Struct, frozen=True):
    root: str
    job: Job
    flags: list[str]
    unsaved: dict[str, bytes]
    toolchain: Toolchain
    folders: tuple[str, ...]
    private: tuple[str, ...] = ()  # files of the project that are read as empty


# By moment of the files: a number that tells the child whether its last unit still holds, and what stopped.
_MOMENTS: WeakKeyDictionary[Any, tuple[bytes, list[tuple[_Request, Stopped]]]] = WeakKeyDictionary()
_latest: tuple[bytes, _Request, Unit] | None = None  # in the child


def common_flags(sources: Sources, include: tuple[str, ...] | None = ()) -> list[str]:
    folders = (os.path.normpath(os.path.join(sources.root, each)) for each in _folders(sources, include))
    return [
        f"-std={sources.settings.api.standard}",
        *_FLAGS,
        *(f"-I{folder}" for folder in folders),
        *(f"-isystem{folder}" for folder in find_toolchain(sources).folders),
    ]


def _folders(sources: Sources, include: tuple[str, ...] | None) -> tuple[str, ...]:
    return () if include is None else search_folders(sources, include)


def inspect(
    sources: Sources, job: Job, reader: Callable[[Unit, A], R], argument: A, seconds: float = SECONDS
) -> Inspected[R]:
    """Parse the job in the child, and call the top-level function `reader` there. May raise `Stopped`."""
    sources.unpack()
    unsaved = {path: text for path, text in sources.unsaved().items() if not path.endswith(".md")}
    folders = _folders(sources, job.include)
    flags = common_flags(sources, job.include)
    request = _Request(sources.root, job, flags, unsaved, find_toolchain(sources), folders)
    while True:
        value, files, missing, refused = _ask(sources, request, reader, argument, seconds)
        # Asked only of what was read, so that no parse depends on all that git ignores.
        private = [path for path in files if not os.path.isabs(path) and is_private(sources, path)]
        if set(private) <= set(request.private):
            break
        request = replace(request, private=(*request.private, *private))
    # What a fact depends on must not differ with whether the standard library's layer had to be made.
    digest = record_reading(sources, folders, f"{job.prelude}\n{job.code}", files, missing) if folders else ""
    return Inspected(value, files, refused, digest)


def _ask(
    sources: Sources, request: _Request, reader: Callable[[Unit, A], R], argument: A, seconds: float
) -> tuple[R, list[str], list[str], bool]:
    moment, stopped = _MOMENTS.setdefault(sources.moment, (os.urandom(8), []))
    for earlier, failure in stopped:  # several rules ask, and one wait is enough
        if earlier == request:
            raise failure
    try:
        return run_contained(_inspect, (moment, request, reader, argument), seconds)
    except Stopped as stop:
        stopped.append((request, Stopped(f"{stop.problem} while reading {request.job.title}", _REMEDY)))
        raise stopped[-1][1] from None


def _inspect(
    call: tuple[bytes, _Request, Callable[[Unit, Any], Any], Any],
) -> tuple[Any, list[str], list[str], bool]:
    global _latest
    moment, request, reader, argument = call
    if _latest is None or _latest[:2] != (moment, request) or request.job.save_as:
        _latest = None  # two units at once would count against the memory
        _latest = moment, request, _parse(request)
    unit = _latest[2]
    return reader(unit, argument), list(unit.files), unit.missing, bool(unit.refused)


def _parse(request: _Request) -> Unit:
    """An error quotes the text that it is about, so what the project may not include is read as empty."""
    root, job = request.root, request.job
    main = os.path.join(root, job.name)
    given = {main: job.code.encode()}
    flags = [*request.flags, *job.flags]
    if job.prelude:
        given[f"{main}.h"] = job.prelude.encode()
        flags += ["-include", f"{main}.h"]
    unsaved = {os.path.normpath(os.path.join(root, path)): text for path, text in request.unsaved.items()}
    vendors = tuple(folder for folder in request.folders if os.path.isabs(folder))
    refused: set[str] = set()
    while True:
        texts = unsaved | given | dict.fromkeys(refused, b"\n")
        raw = libclang.translate(main, flags, texts, job.options) or give_up()
        unit = Unit(raw, root, main, texts, set(given), request.toolchain, vendors, request.private)
        if unit.refused.keys() <= refused:
            return unit
        refused.update(unit.refused)
