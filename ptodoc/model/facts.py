"""How readers and checks ask for what they need.

Every request is recorded, and an answer is reused until something that it asked for changes. So a reader or
a check must be a pure function of its key, the settings and its requests.
"""

from collections.abc import Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar

from ptodoc.model.settings import Settings

T = TypeVar("T")

# "unknown" is a place that cannot be looked into: an absent submodule, or a link that leaves the project.
PathKind = Literal["file", "folder", "missing", "unknown"]


class Fact(Generic[T]):
    """A kind of fact: the function that derives it, and the type that it is stored as.

    The reader is named ("cpp.header:read_api"), not imported, so that a warm run never loads a parser. It is
    called as `reader(sources)`, or as `reader(sources, key)` when there is a key.
    """

    def __init__(self, reader: str, stored_as: Any, kept: bool = True, slow: bool = False) -> None:
        self.slow = slow  # even two are worth a worker each
        self.kept = kept  # False where deriving it costs less than storing it
        self.reader = reader
        self.stored_as = stored_as


class Facts(Protocol):
    """What a check may know. Paths are relative to the root, with `/`."""

    @property
    def settings(self) -> Settings: ...

    def get(self, fact: Fact[T], key: str = "", *, source: str = "") -> T:
        """One fact about this project or, under its own settings, about the sibling checkout `source`."""

    def many(self, fact: Fact[T], keys: Sequence[str]) -> list[T]:
        """`get` for each key, on all cores when that pays."""

    def prepare(self, fact: Fact[T], keys: Sequence[str]) -> None:
        """Derive facts that will be asked for, as `many` does, without depending on them yet."""

    def files(self, patterns: Sequence[str]) -> tuple[str, ...]:
        """The sorted files that match gitignore-style patterns, less the ignored and the excluded."""

    def kind(self, path: str) -> PathKind:
        """What is at a normalised path. Letter case counts on every system."""


class Sources(Facts, Protocol):
    """What a reader may know: facts, and the files themselves."""

    @property
    def root(self) -> str: ...

    def unpack(self) -> None:
        """Before a library reads below `root` for itself: a revision's files are written only on demand."""

    def read(self, path: str) -> bytes: ...

    def text(self, path: str) -> str:
        """The file as positions count it: no byte-order mark, LF line ends, bad bytes replaced."""

    def depend(self, path: str) -> None:
        """Record that a library read this file, or looked for it. A toolchain's files go by absolute path."""

    def scratch_file(self, name: str) -> str:
        """Where to keep a derived binary: in the cache, or else a temporary folder. It may vanish."""

    def environment(self, name: str) -> str:
        """An environment variable, or ""."""

    def stamp(self, path: str) -> str:
        """Changes with the file or folder at an absolute path, without reading it. Empty if missing."""
