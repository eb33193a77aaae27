"""Precompiled headers, and the one that all others stand on: the standard library.

The standard library's function bodies are left out. Instantiating threads and containers would cost more
than all the rest, and tells nothing about the project.
"""

import contextlib
import os
import re
import warnings
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakSet

from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.cpp.compiling.compiler import Result, compile_job
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.contained import Stopped
from ptodoc.readers.cpp.parser.includes import digest_of, header_patterns
from ptodoc.readers.cpp.parser.parse import Job, common_flags
from ptodoc.readers.cpp.parser.toolchain import find_toolchain

_SECONDS = 60
_STANDARD_HEADER = re.compile(rb"#[ \t]*include[ \t]*<(\w+)>")
_NO_ROOM: WeakSet[Any] = WeakSet()  # moments


@fact
def _standard_headers(sources: Sources) -> list[str]:
    """The standard headers that the project's headers name."""
    names = {b"cstddef", b"cstdint"}
    for path in sources.files(header_patterns(sources)):
        names.update(_STANDARD_HEADER.findall(sources.read(path)))
    folders = find_toolchain(sources).folders
    return [name for name in sorted(map(bytes.decode, names)) if _is_in(folders, name)]


def _is_in(folders: Sequence[str], name: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for folder in folders)


def standard_flags(sources: Sources) -> list[str]:
    """The flags that start a unit with only the standard headers, precompiled if there is room for that."""
    names = _standard_headers(sources)
    if names and sources.moment not in _NO_ROOM:
        code = "".join(f"#include <{name}>\n" for name in names)
        try:
            return Layer(sources, "the standard library", code, [], False).ready("", libclang.SKIP_BODIES)
        except _NoRoom:
            _NO_ROOM.add(sources.moment)
    return [f"-include{name}" for name in names]


class _NoRoom(Failure):
    """A precompiled header cannot be written."""


class Layer:
    """A precompiled file, and beside it a seal: what it was made from, and its checksum."""

    def __init__(
        self, sources: Sources, title: str, code: str, beneath: list[str], of_project: bool = True
    ) -> None:
        """A layer that is not `of_project` reads none of its files, and so serves every checkout."""
        self.sources = sources
        self.title = title
        self.code = code
        self.beneath = beneath
        self.of_project = of_project
        flags = common_flags(sources, () if of_project else None)
        self.identity = digest_of(list(map(os.fsencode, flags)), find_toolchain(sources), code)
        self.path = sources.scratch_file(f"{self.identity}.pch")
        self._draft = f"{self.path}.{os.getpid()}.cache"
        self._seal = sources.scratch_file(f"{self.identity}.seal")

    def ready(self, contents: str, options: int = 0, flags: Sequence[str] = ()) -> list[str]:
        """A file that has vanished, is damaged or is out of date is made again."""
        if not self._is_sealed(contents):
            with self.locked():
                if not self._is_sealed(contents):  # by the process that held the lock
                    self.build(options, flags)
                    self.publish(contents)
        return ["-include-pch", self.path]

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps two processes from making the same file."""
        with warnings.catch_warnings(action="ignore"):  # that there is no `fcntl`
            import filelock

        lock = filelock.FileLock(self.sources.scratch_file(f"{self.identity}.lock"))
        try:
            with contextlib.ExitStack() as stack:
                with contextlib.suppress(filelock.Timeout):  # left by a process that was killed
                    stack.enter_context(lock.acquire(_SECONDS, poll_interval=0.01))
                yield
        except OSError as error:
            problem = f"cannot write a precompiled header in {os.path.dirname(self.path)}"
            raise _NoRoom(problem, "Make room there, or name another folder in PTODOC_CACHE_DIR.") from error

    def build(self, options: int = 0, flags: Sequence[str] = ()) -> Result:
        """Into a file of this process. Others compile without the lock, and must never see a trial."""
        self._drop_draft()  # or it would pass for this build if saving failed
        job = Job(
            self.code,
            ["-xc++-header", *self.beneath, *flags],
            name=f"ptodoc-{self.identity}.h",
            options=options | libclang.FOR_SERIALIZATION | libclang.KEEP_GOING,
            include=() if self.of_project else None,
            title=self.title,
            save_as=self._draft,
            most_complaints=1,
        )
        try:
            return compile_job(self.sources, job, _SECONDS)
        except Stopped:  # clang also gives up when it cannot write, and then so does this
            try:
                Path(self._draft).write_bytes(bytes(2**20))
            finally:
                self._drop_draft()
            raise

    def publish(self, contents: str) -> None:
        """The last build takes the file's place. Both files are replaced, never written through a link."""
        os.replace(self._draft, self.path)
        with open(self._draft, "xb") as file:
            file.write(self._stamp(contents))
        os.replace(self._draft, self._seal)

    def _drop_draft(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._draft)

    def _is_sealed(self, contents: str) -> bool:
        stamp = self._stamp(contents)
        try:
            with open(self._seal, "rb") as file:
                if file.read(len(stamp)) != stamp:
                    return False
            os.utime(self._seal)  # so that another run does not evict it while it is in use
        except OSError:
            return False
        return True

    def _stamp(self, contents: str) -> bytes:
        bases = [flag for flag in self.beneath if not flag.startswith("-")]
        files = [*bases, self.path]
        # clang refuses a layer whose base was written anew, even with the same bytes.
        times = list(map(_written_at, bases))
        return digest_of(contents, files, list(map(_checksum, files)), times).encode()


def _written_at(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return None


def _checksum(path: str) -> int | None:
    try:
        status = os.stat(path)
        return _checksum_at(path, status.st_ino, status.st_ctime_ns, status.st_size)
    except OSError:
        return None


@cache
def _checksum_at(path: str, *stamp: int) -> int:
    with open(path, "rb") as file:
        return zlib.crc32(file.read())
