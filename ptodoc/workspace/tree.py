"""The files on disk: contents, listings and their digests, each looked at once per run."""

import copy
import hashlib
import os
import posixpath
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, repeat

from msgspec import Struct, msgpack

from ptodoc.model.facts import PathKind
from ptodoc.model.failure import Failure
from ptodoc.workspace.names import as_text, on_disk

MAX_FILE_BYTES = 16 * 2**20
DIGEST_LENGTH = 24
MISSING = "missing"
_MOST_HELD = 64 * 2**20  # bytes of content. Many readers ask for the same files, and each read is hashed

# A file changed again within one tick of its timestamp would look the same, so young stamps prove nothing.
_SETTLED_NS = 2_000_000_000

Stamp = tuple[int, int, int, int]
Listing = dict[str, str]  # name: "file", "folder" or "link"


class Seen(Struct, array_like=True):
    """What earlier runs learnt, each entry valid while its stamp is."""

    digests: dict[str, tuple[Stamp, str]] = {}
    listings: dict[str, tuple[Stamp, bytes]] = {}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def blob_name(data: bytes) -> str:
    """Git's name for a file's content."""
    name = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    name.update(data)
    return name.hexdigest()


def file_digest(data: bytes) -> str:
    """As git has it, so that a revision's files need not be read to be recognised."""
    return blob_name(data)[:DIGEST_LENGTH]


@lru_cache(maxsize=4)
def decode(data: bytes) -> str:
    text = data.decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def repository_top(folder: str) -> str:
    """The top of the repository around a folder, or ""."""
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return ""
    return folder


class Tree:
    """The files at one moment."""

    def __init__(self, root: str, seen: Seen, unsaved: Mapping[str, bytes] | None = None) -> None:
        """`unsaved` text stands in for files, whether or not they are on disk."""
        self.root = root
        self.seen = seen
        self.learnt = Seen()
        self.unsaved = dict(unsaved or {})
        self.digests = {path: file_digest(data) for path, data in self.unsaved.items()}
        self.disturbed = False  # a file changed meanwhile, so facts and digests may not match
        self._git_was_asked = False
        self._ignored: tuple[str, ...] | None = None
        self._packed: dict[str, bytes] = {}
        self._listings: dict[str, Listing] = {}
        self._kinds: dict[str, PathKind] = {"": "folder", ".": "folder"}
        self._contents: dict[str, bytes] = {}
        self._held = 0  # bytes
        self._started = time.time_ns()
        self._unsaved_entries: dict[str, Listing] = {}
        for path in self.unsaved:
            for kind in chain(["file"], repeat("folder", path.count("/"))):
                path, _, name = path.rpartition("/")
                self._unsaved_entries.setdefault(path, {})[name] = kind

    def with_text(self, path: str, text: bytes) -> "Tree":
        """The next moment, in which only the content of one file differs."""
        tree = copy.copy(self)
        tree.unsaved, tree.digests = self.unsaved | {path: text}, self.digests | {path: file_digest(text)}
        tree._contents, tree._held, tree._started = {}, 0, time.time_ns()
        return tree

    def recognise(self, seen: Seen) -> None:
        """Take over what an earlier run learnt, with the digest of each file that has not changed since."""
        self.seen = seen
        for path, (stamp, known) in seen.digests.items():
            if self.stamp(path) == stamp:
                self.digests.setdefault(path, known)

    def known(self) -> Seen:
        return Seen(self.seen.digests | self.learnt.digests, self.seen.listings | self.learnt.listings)

    def ignored(self) -> tuple[str, ...] | None:
        """The untracked files and folders that git ignores. None where no repository speaks for the root."""
        if not self._git_was_asked:
            with self.asking_git():
                pass
        return self._ignored

    @contextmanager
    def asking_git(self) -> Iterator[None]:
        """Git looks for the ignored files while the block runs."""
        if repository_top(self.root):
            from ptodoc.workspace import git

            with git.start_ignored(self.root) as process:
                yield
                self._ignored = git.ignored(self.root, process)
        else:
            yield
        self._git_was_asked = True

    def unpack(self) -> None:
        """See to it that every file is on disk below `root`."""

    def read(self, path: str) -> bytes:
        if path not in self._contents:
            data = self.unsaved[path] if path in self.unsaved else self._load(path)
            self.disturbed |= self.digests.setdefault(path, found := file_digest(data)) != found
            if self._held + len(data) > _MOST_HELD:
                self._contents, self._held = {}, 0
            self._contents[path] = data
            self._held += len(data)
        return self._contents[path]

    def digest(self, path: str) -> str:
        if path not in self.digests:
            stamp = self.stamp(path)
            known = self.seen.digests.get(path)
            if stamp is None:
                self.digests[path] = MISSING
            elif known and known[0] == stamp:
                self.digests[path] = known[1]
            else:
                self.read(path)
                self.disturbed |= self._started < stamp[1] <= time.time_ns()
                if self._settled(stamp):
                    self.learnt.digests[path] = (stamp, self.digests[path])
        return self.digests[path]

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = msgpack.decode(self.packed_listing(folder))
        return self._listings[folder]

    def packed_listing(self, folder: str) -> bytes:
        """Most are only compared with the last run's."""
        if folder not in self._packed:
            stamp = self.stamp(folder)
            known = self.seen.listings.get(folder)
            if known and known[0] == stamp:
                self._packed[folder] = known[1]
            else:
                self._packed[folder] = msgpack.encode(self._scan(folder))
                if stamp and self._settled(stamp):
                    self.learnt.listings[folder] = (stamp, self._packed[folder])
            if added := self._unsaved_entries.get(folder):
                whole = added | msgpack.decode(self._packed[folder])
                self._packed[folder] = msgpack.encode(dict(sorted(whole.items())))
        return self._packed[folder]

    def kind(self, path: str) -> PathKind:
        if path not in self._kinds:
            self._kinds[path] = self._kind_of(path)
        return self._kinds[path]

    def _kind_of(self, path: str) -> PathKind:
        folder, _, name = path.rpartition("/")
        if name in ("..", ".git") or path.startswith("/"):
            return "unknown"
        above = self.kind(folder)
        if above != "folder":
            return "unknown" if above == "unknown" else "missing"
        listing = self.listing(folder)
        match listing.get(name):
            case "file":
                return "file"
            case "folder":
                return "folder"
            case "link":
                return self._kind_behind_link(path)
        # Git keeps no empty folders, so an empty one is a submodule that was not checked out.
        return "unknown" if folder and not listing else "missing"

    def _kind_behind_link(self, path: str) -> PathKind:
        real = os.path.realpath(self._locate(path))
        below = real.removeprefix(self.root + os.sep)
        if (below == real and real != self.root) or ".git" in below.split(os.sep):
            return "unknown"
        return "folder" if os.path.isdir(real) else "file" if os.path.isfile(real) else "missing"

    def _locate(self, path: str) -> str:
        return path if os.path.isabs(path) else f"{self.root}/{on_disk(path)}"

    def stamp(self, path: str) -> Stamp | None:
        try:
            status = os.stat(self._locate(path))
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino % 2**63

    def _settled(self, stamp: Stamp) -> bool:
        return max(stamp[:2]) < self._started - _SETTLED_NS

    def _load(self, path: str) -> bytes:
        try:
            status = os.stat(self._locate(path))
            if not stat.S_ISREG(status.st_mode):
                raise Failure(f"{path} is not a regular file", "Name a file in the configuration.")
            if status.st_size > MAX_FILE_BYTES:
                raise Failure(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB", "Add it to `exclude`.")
            with open(self._locate(path), "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            raise Failure(
                f"cannot read {path}: {error.strerror}", "Make it readable, or add it to `exclude`."
            ) from error

    def _scan(self, folder: str) -> Listing:
        try:
            with os.scandir(self._locate(folder)) as entries:
                found = {as_text(entry.name): _entry_kind(entry) for entry in entries}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise Failure(
                f"cannot list {posixpath.normpath(folder)}: {error.strerror}",
                "Make it readable, or add it to `exclude`.",
            ) from error
        return {name: found[name] for name in sorted(found) if found[name]}


def _entry_kind(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return "link"
    return "folder" if entry.is_dir() else "file" if entry.is_file() else ""
