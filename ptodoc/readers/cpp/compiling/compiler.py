"""One translation unit through clang's front end. Nothing is generated, linked or run."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from ptodoc.model.example import Complaint
from ptodoc.model.facts import Sources
from ptodoc.model.finding import Place
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.contained import Stopped
from ptodoc.readers.cpp.parser.parse import Job, inspect
from ptodoc.readers.cpp.parser.unit import Unit

_TRAIL = re.compile(r"in (?!file included)|while ")
_REASON = re.compile(r"candidate [\w ]*?(?:not viable|ignored): (.*)", re.DOTALL)


class Result(Struct, frozen=True):
    included: list[str]  # the paths of what was read, less precompiled and toolchain headers
    complaints: list[Complaint]
    refused: bool  # an include led out of the project or into `.git`, and was read as empty
    digest: str  # of all that was read or looked for


def compile_job(sources: Sources, job: Job, seconds: int) -> Result:
    """May raise `Stopped`."""
    found = inspect(sources, job, _complaints, job, seconds)
    return Result(found.files, found.value, found.refused, found.digest)


def run(sources: Sources, job: Job, seconds: int) -> Result | None:
    """Compiles a job. None if clang crashed, or ran out of time or memory."""
    try:
        return compile_job(sources, job, seconds)
    except Stopped:
        return None


def _complaints(unit: Unit, job: Job) -> list[Complaint]:
    if job.save_as:
        libclang.save(unit.raw, job.save_as)
    return list(islice(_Diagnostics(unit).complaints(job.first_line), job.most_complaints))


class _Diagnostics:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit

    def complaints(self, first_line: int) -> Iterator[Complaint]:
        led_from = (0, 0)
        portable = self.unit.portable
        for diagnostic in self.unit.errors():
            at = diagnostic.location
            notes = [(libclang.message_of(note), note) for note in diagnostic.children]
            trail = [note.location for text, note in notes if _TRAIL.match(text)]
            own = self._in_main(at)
            # clang leaves out a trail of instantiations that is the same as the last one.
            if own or trail:
                ours = (place for place in (at, *trail) if self._in_main(place) and place.line >= first_line)
                led_from = next(((place.line, place.column) for place in ours), (0, 0))
            reason = next((found[1] for text, _ in notes if (found := _REASON.match(text))), "")
            origin = None if own else self._place(at)
            message = portable(libclang.message_of(diagnostic))
            yield Complaint(message, *led_from, origin, own, portable(reason))

    def _in_main(self, location: Any) -> bool:
        return bool(location.file) and libclang.file_name(location.file) == self.unit.main

    def _place(self, location: Any) -> Place | None:
        path = self.unit.path(location.file)
        exists = path and os.path.exists(os.path.join(self.unit.root, path))  # a layer's own code does not
        return Place(path, location.line) if exists else None
