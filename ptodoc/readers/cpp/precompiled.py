"""Precompiled headers, in two layers: the standard library, and on it the project's for one target.

The standard library's function bodies are left out. Instantiating threads and containers would cost more
than all the rest, and tells nothing about the library's use. Even so it is the larger layer, and a first
look at an op does without it.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Iterator, Sequence
from functools import cache

import msgspec
from msgspec import Struct

from ptodoc.model.example import Complaint
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.cpp import libclang, prelude
from ptodoc.readers.cpp.compiler import Job, Result, common_flags, run
from ptodoc.readers.cpp.toolchain import find_toolchain

_FOR_SERIALIZATION = 0x10
_SECONDS = 300
_END = "ptodoc reached the end"

# An error in a template's body is silently dropped, with whatever its statement would have instantiated.
# Parsing each body when it is first used brings the error to the units that it concerns, at twice the cost.
_LAZILY = "-fdelayed-template-parsing"


class Library(Struct, frozen=True):
    """The project's headers on one target."""

    contents: str  # a digest
    lazy: bool
    broken: Complaint | None  # an error in a declaration, after which clang's silence proves nothing
    left_out: str = ""  # C++ that keeps out the headers that would swallow those after them


@fact
def read_library(sources: Sources, target: str) -> Library:
    known = sources.settings.api.target_names
    if target not in known:
        remedy = did_you_mean(target, known) or f"The targets are {', '.join(known)}."
        raise Failure(f"`examples.targets` names `{target}`, which is not in `api.targets`", remedy)
    layer = _library_layer(sources, target)
    with layer.locked():
        build = layer.build()
        paths, contents = layer.made_from(build)
        lazy = bool(build.complaints)
        broken = _declaration_error(layer) if lazy else None
        if lazy:
            layer.build(flags=[_LAZILY])
        layer.publish(contents)
    return Library(contents, lazy, broken, prelude.without_unbalanced(sources, paths) if broken else "")


@fact
def read_bare_library(sources: Sources, target: str) -> str:
    """The digest of a target's headers, if they compile with no standard header but their own."""
    layer = _bare_layer(sources, target)
    with layer.locked():
        build = layer.build(flags=[_LAZILY])  # few of the bodies will be used
        _, contents = layer.made_from(build)
        layer.publish(contents)
    return "" if build.complaints else contents


def _declaration_error(layer: "_Layer") -> Complaint | None:
    """A body that never closes is skipped in silence, with all that follows it. So the end must speak up."""
    complaints = layer.build(libclang.SKIP_BODIES, last=f'\nstatic_assert(false, "{_END}");').complaints
    first = next(iter(complaints), Complaint("a function's body never closes", 0, 0, None, False))
    return None if _END in first.message else first


@fact
def why_unusable(sources: Sources, target: str) -> str:
    """Why a target's headers are of no use for compiling, with the remedy; "" when they are.

    Errors are expected among stand-ins. Elsewhere they mean that the set-up is wrong.
    """
    broken = read_library(sources, target).broken
    if broken is None or target in sources.settings.examples.stand_in_targets:
        return ""
    where = f"{broken.origin}: " if broken.origin else ""
    return (
        f"the headers do not compile for {sources.settings.api.label(target)} ({where}{broken.message}), "
        "so only what other targets prove is reported; "
        "mend that, list the target in `examples.stand-in-targets`, or pass --no-compile"
    )


def library_flags(sources: Sources, target: str) -> list[str]:
    """The flags that start a unit with the project's headers."""
    library = read_library(sources, target)
    layer = _library_layer(sources, target, library.left_out)
    return layer.ready(library.contents, flags=[_LAZILY] * library.lazy)


def bare_flags(sources: Sources, target: str) -> list[str]:
    """As `library_flags`, with no standard header but the target's own. Empty if that does not compile."""
    contents = read_bare_library(sources, target)
    return _bare_layer(sources, target).ready(contents, flags=[_LAZILY]) if contents else []


def standard_flags(sources: Sources) -> list[str]:
    """The flags that start a unit with only the standard headers."""
    layer = _Layer(sources, "the standard library", prelude.standard_headers(sources), [])
    return layer.ready("", libclang.SKIP_BODIES)


def _title(sources: Sources, target: str) -> str:
    return f"the headers for {sources.settings.api.label(target)}"


def _library_layer(sources: Sources, target: str, first: str = "") -> "_Layer":
    title = _title(sources, target)
    return _Layer(sources, title, first + prelude.library(sources, target), standard_flags(sources))


def _bare_layer(sources: Sources, target: str) -> "_Layer":
    return _Layer(
        sources, _title(sources, target), prelude.FOR_STAND_INS + prelude.library(sources, target), []
    )


class _Layer:
    """A precompiled file, and beside it a seal: what it was made from, and its checksum."""

    def __init__(self, sources: Sources, title: str, code: str, beneath: list[str]) -> None:
        self.sources = sources
        self.title = title
        self.code = code
        self.beneath = beneath
        self.identity = _digest(common_flags(sources), find_toolchain(sources), code)
        self.path = sources.scratch_file(f"{self.identity}.pch")
        self._draft = f"{self.path}.{os.getpid()}.cache"
        self._seal = sources.scratch_file(f"{self.identity}.seal")

    def ready(self, contents: str, options: int = 0, flags: Sequence[str] = ()) -> list[str]:
        """A file that has vanished, is damaged or is out of date is made again."""
        with self.locked() as seal:
            if seal != self._stamp(contents):
                self.build(options, flags)
                self.publish(contents)
            os.utime(self._seal)  # so that another run does not evict it while it is in use
        return ["-include-pch", self.path]

    @contextlib.contextmanager
    def locked(self) -> Iterator[bytes]:
        import fcntl  # not on Windows, where this module is imported but nothing is compiled

        try:
            with open(self._seal, "a+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                file.seek(0)
                try:
                    yield file.read()
                finally:  # closing would not do: clang's process may have inherited the file
                    fcntl.flock(file, fcntl.LOCK_UN)
        except OSError as error:
            problem = f"cannot write a precompiled header in {os.path.dirname(self.path)}"
            raise Failure(problem, "Make room there, or pass --no-compile.") from error

    def publish(self, contents: str) -> None:
        """The last build takes the file's place."""
        os.replace(self._draft, self.path)
        with open(self._seal, "wb") as file:
            file.write(self._stamp(contents))

    def build(self, options: int = 0, flags: Sequence[str] = (), last: str = "") -> Result:
        """Into a file of this process. Others compile without the lock, and must never see a trial."""
        with contextlib.suppress(FileNotFoundError):  # or it would pass for this build if saving failed
            os.unlink(self._draft)
        job = Job(
            self.code + last,
            ["-xc++-header", *self.beneath, *flags],
            name=f"ptodoc-{self.identity}.h",
            options=options | _FOR_SERIALIZATION | libclang.KEEP_GOING,
            save_as=self._draft,
            most_complaints=1,
        )
        build = run(self.sources, job, _SECONDS)
        if build is None:
            remedy = "Check `api.standard` and that the cache's disk is not full, or pass --no-compile."
            raise Failure(f"clang gave up on {self.title}", remedy)
        return build

    def made_from(self, build: Result) -> tuple[list[str], str]:
        """The project's files in a build, and a digest of them all."""
        sources = self.sources
        sources.files(libclang.library_patterns(sources))  # a new header may satisfy or shadow an include
        paths = [libclang.project_path(sources, name) for name in build.included]
        return paths, _digest(self.identity, paths, [_digest(sources.read(path)) for path in paths])

    def _stamp(self, contents: str) -> bytes:
        files = [*self.beneath[1:], self.path]
        # clang refuses a layer whose base was written anew, even with the same bytes.
        times = list(map(_written_at, self.beneath[1:]))
        return _digest(contents, files, list(map(_checksum, files)), times).encode()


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


def _digest(*parts: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(parts), digest_size=12).hexdigest()
