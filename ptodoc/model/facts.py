"""How readers and checks ask for what they need.

Every request is recorded, and an answer is reused until something that it asked for changes. So a reader or
a check must be a pure function of its key, the settings and its requests.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar, TypeVarTuple, overload

from ptodoc.model.settings import Settings

T = TypeVar("T")
K = TypeVar("K")
Key = TypeVarTuple("Key")
Given = TypeVar("Given", bound="Facts")

# "unknown" is a place that cannot be looked into: an absent submodule, or a link that leaves the project.
PathKind = Literal["file", "folder", "missing", "unknown"]


class Fact(Generic[T, *Key]):
    """A function whose answers the store keeps. Calling it asks the store, which runs it only if it must."""

    def __init__(self, derive: Callable[..., T], kept: bool, slow: bool) -> None:
        self.derive = derive
        self.kept = kept
        self.slow = slow
        self.name = f"{derive.__module__}:{derive.__name__}"
        self.__doc__ = derive.__doc__

    def __call__(self, facts: "Facts", /, *key: *Key, source: str = "") -> T:
        """The fact about this project or, under its own settings, about the sibling checkout `source`."""
        return facts.get(self, *key, source=source)


Need = tuple[Fact[Any, Any], object]  # a fact with a key of one part, and that key


class _Decorator(Protocol):
    def __call__(self, derive: Callable[[Given, *Key], T], /) -> Fact[T, *Key]: ...


@overload
def fact(derive: Callable[[Given, *Key], T], /) -> Fact[T, *Key]: ...
@overload
def fact(*, kept: bool = True, slow: bool = False) -> _Decorator: ...
def fact(derive: Any = None, /, *, kept: bool = True, slow: bool = False) -> Any:
    """Make a top-level function a fact. Its key and its result are stored as their annotations say.

    A fact that is not `kept` costs less to derive than to store. Even two `slow` ones deserve a worker each.
    """
    return Fact(derive, kept, slow) if derive else lambda function: Fact(function, kept, slow)


class Facts(Protocol):
    """What a check may know. Paths are relative to the root, with `/`."""

    @property
    def settings(self) -> Settings: ...

    def get(self, fact: Fact[T, *Key], /, *key: *Key, source: str = "") -> T:
        """What calling the fact does."""

    def many(self, fact: Fact[T, K], keys: Sequence[K]) -> list[T]:
        """The fact for each key, on all cores when that pays."""

    def prepare(self, fact: Fact[T, K], keys: Sequence[K]) -> None:
        """Derive facts that will be asked for, as `many` does, without depending on them yet."""

    def prepare_each(self, fact: Fact[T, *Key], keys: Sequence[tuple[*Key]]) -> None:
        """As `prepare`, for a key of several parts."""

    def prepare_together(
        self,
        fact: Fact[T, *Key],
        keys: Sequence[tuple[*Key]],
        batch: Fact[list[T | None], tuple[tuple[*Key], ...]],
        size: int,
    ) -> None:
        """As `prepare_each`, where `batch` can answer up to `size` keys at less cost than one by one.

        The keys of a batch have the same first part. It must answer each as `fact` would, or with None to
        leave it to `fact`.
        """

    def files(self, patterns: Sequence[str]) -> tuple[str, ...]:
        """The sorted files that match gitignore-style patterns, less the ignored and the excluded."""

    def kind(self, path: str) -> PathKind:
        """What is at a normalised path. Letter case counts on every system."""


class Sources(Facts, Protocol):
    """What a reader may know: facts, and the files themselves."""

    @property
    def root(self) -> str: ...

    def location(self) -> str:
        """The root, for a fact whose value holds it."""

    def unpack(self) -> None:
        """Writes a revision's files to disk. Call it before a library reads below `root` for itself."""

    def listing(self, folder: str) -> dict[str, str]:
        """A folder's entries, each "file", "folder" or "link". Ignored and excluded ones are there too."""

    def is_linked(self, path: str) -> bool:
        """Whether a file, or a folder above it, is a symbolic link."""

    def ignored(self) -> tuple[str, ...] | None:
        """The untracked files and folders (with a last `/`) that git ignores. None without a repository."""

    @property
    def moment(self) -> object:
        """Another object after each change of the files: a weak key for what a reader keeps in memory."""

    def unsaved(self) -> Mapping[str, bytes]:
        """By path, the text that stands in for a file on disk. `read` gives it; a library must be told."""

    def read(self, path: str) -> bytes: ...

    def text(self, path: str) -> str:
        """The file as positions count it: no byte-order mark, LF line ends, bad bytes replaced."""

    def scratch_file(self, name: str) -> str:
        """Where to keep a derived binary: in the cache, or else a temporary folder. It may vanish."""

    def environment(self, name: str) -> str:
        """An environment variable, or ""."""

    def stamp(self, path: str) -> str:
        """Changes with the file or folder at an absolute path, without reading it. Empty if missing."""
