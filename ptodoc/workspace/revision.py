"""A revision's files. Most are the work tree's, so they are only written out for libclang to read."""

import contextlib
import os
import posixpath
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby

from ptodoc.model.facts import PathKind
from ptodoc.model.failure import Failure, OutOfReach
from ptodoc.workspace import git
from ptodoc.workspace.names import as_text, on_disk
from ptodoc.workspace.tree import DIGEST_LENGTH, MAX_FILE_BYTES, MISSING, Listing, Seen, Tree, blob_name

_SHA1_LENGTH = 40
_MOST_HOPS = 40  # as in Linux
_MOST_FETCHED = 30  # one by one; beyond that, unpacking all is sooner done


@contextlib.contextmanager
def temporary_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="ptodoc-") as folder:
        yield os.path.realpath(folder)


class Revision:
    """What a commit or the index holds below `root`, and the place for it in the empty folder `scratch`."""

    def __init__(self, root: str, entries: list[git.TreeEntry], scratch: str) -> None:
        self.folder = os.path.join(scratch, "tree")
        self.files: dict[str, tuple[str, git.TreeEntry]] = {}  # each with its repository
        self.listings: dict[str, Listing] = defaultdict(dict, {"": {}})
        self.borrowed: dict[str, bytes] = {}
        self.scratch = scratch
        self._add(root, entries, "")

    def _add(self, repository: str, entries: list[git.TreeEntry], prefix: str) -> None:
        for entry in entries:
            if {"", ".", "..", ".git"} & set(entry.path.replace(os.sep, "/").split("/")):
                raise Failure(f"the revision holds the unsafe path {entry.path}", "Name another revision.")
            path = prefix + as_text(entry.path)
            if entry.mode != git.SUBMODULE:
                self.files[path] = repository, entry
                self._list(path, "link" if entry.mode == git.LINK else "file")
                continue
            self._list(path, "folder")
            self.listings[path] = {}  # one that is not checked out stays empty, as it is in the work tree
            if os.path.exists(os.path.join(checkout := os.path.join(repository, entry.path), ".git")):
                self.listings[path][".git"] = "file"
                commit = git.find_commit(checkout, entry.object) or "HEAD"
                self._add(checkout, git.entries(checkout, commit), f"{path}/")

    def borrow(self, path: str, data: bytes) -> None:
        """Take in a file of the work tree that git ignores, unless the revision has something in its way."""
        above = accumulate(path.split("/"), posixpath.join)
        if path not in self.listings and self.files.keys().isdisjoint(above):
            self.borrowed[path] = data
            self.files[path] = "", git.TreeEntry("", blob_name(data), path)
            self._list(path, "file")

    def _list(self, path: str, kind: str) -> None:
        folder, _, name = path.rpartition("/")
        if folder not in self.listings:
            self._list(folder, "folder")
        self.listings[folder][name] = kind

    def unpack(self) -> None:
        """Workers may ask at the same time, so each writes a copy, and the first to finish wins."""
        if not os.path.exists(self.folder):
            self._write(copy := tempfile.mkdtemp(dir=self.scratch))
            try:
                os.rename(copy, self.folder)
            except OSError:
                if not os.path.exists(self.folder):
                    raise

    def _write(self, target: str) -> None:
        # Every folder is made before any link, so nothing is ever written through a link.
        for folder in self.listings:
            os.makedirs(os.path.join(target, on_disk(folder)), exist_ok=True)
        for path, data in self.borrowed.items():
            create(os.path.join(target, on_disk(path)), data)
        committed = (file for file in self.files.items() if file[0] not in self.borrowed)
        for repository, group in groupby(committed, lambda file: file[1][0]):
            entries = [entry._replace(path=on_disk(path)) for path, (_, entry) in group]
            for entry, data in git.contents(repository, entries):
                if entry.mode == git.LINK:
                    with contextlib.suppress(OSError):  # not every system has links
                        os.symlink(os.fsdecode(data), os.path.join(target, entry.path))
                else:
                    create(os.path.join(target, entry.path), data)


class RevisionTree(Tree):
    """Answers from git's listing and the work tree. Rare cases are left to the disk."""

    def __init__(self, revision: Revision, work: Tree) -> None:
        super().__init__(revision.folder, Seen())
        self.scratch = revision.scratch
        self._revision = revision
        self._work = work
        self._targets: dict[str, str] = {}  # of links
        self._fetched = 0

    def unpack(self) -> None:
        self._revision.unpack()
        self._started = time.time_ns()  # or the new files would seem to have changed during the run

    def ignored(self) -> tuple[str, ...]:
        return tuple(self._revision.borrowed)

    def digest(self, path: str) -> str:
        if path not in self.digests and (plain := self._plain(path)) is not None:
            file = self._revision.files.get(plain)
            if file and len(file[1].object) == _SHA1_LENGTH:
                self.digests[path] = file[1].object[:DIGEST_LENGTH]
            elif file or plain in self._revision.listings:
                self.read(path)
            else:
                self.digests[path] = MISSING
        return super().digest(path)

    def _load(self, path: str) -> bytes:
        plain = self._plain(path) or ""
        if plain in self._revision.borrowed:
            return self._revision.borrowed[plain]
        if file := self._revision.files.get(plain):
            repository, entry = file
            with contextlib.suppress(Failure):  # the work tree's may be unreadable
                if self._work.digest(path) == entry.object[:DIGEST_LENGTH]:
                    return self._work.read(path)
            self._fetched += 1
            if self._fetched <= _MOST_FETCHED:
                ((_, data),) = git.contents(repository, [entry])
                if len(data) <= MAX_FILE_BYTES:
                    return data
        if not os.path.isabs(path):
            self.unpack()
        return super()._load(path)

    def _scan(self, folder: str) -> Listing:
        plain = self._plain(folder)
        if plain is None:
            return super()._scan(folder)
        return dict(sorted(self._revision.listings.get(plain, {}).items()))

    def _kind_behind_link(self, path: str) -> PathKind:
        plain = self._resolved(path)
        if plain is None:
            return "unknown"
        if plain in self._revision.listings:
            return "folder"
        return "file" if plain in self._revision.files else "missing"

    def _plain(self, path: str) -> str | None:
        """The path as git lists it, or None if the disk has to answer, which is then ready to."""
        if os.path.isabs(path) or path.startswith("../"):
            return None
        file = self._revision.files.get(path)
        is_plain = file[1].mode != git.LINK if file else path in self._revision.listings
        plain = path if is_plain else self._resolved(path)
        if plain is None:
            self.unpack()
        return plain

    def _resolved(self, path: str) -> str | None:
        """The path with its links followed. None if that leaves the project."""
        done, ahead, hops = "", path.split("/"), 0
        while ahead:
            here = posixpath.normpath(posixpath.join(done, ahead.pop(0)))
            repository, entry = self._revision.files.get(here, ("", None))
            if entry and entry.mode == git.LINK:
                if here not in self._targets:
                    ((_, target),) = git.contents(repository, [entry])
                    self._targets[here] = as_text(os.fsdecode(target))
                if (hops := hops + 1) > _MOST_HOPS:
                    return f"{here}/"  # a loop leads to nothing
                if os.path.isabs(self._targets[here]):
                    return None
                ahead[:0] = self._targets[here].split("/")
            elif here == ".." or posixpath.basename(here) == ".git":
                return None
            else:
                done = "" if here == "." else here
        return done


def create(path: str, data: bytes) -> None:
    try:
        # Two names may be one file where letter case does not count.
        with contextlib.suppress(FileExistsError), open(path, "xb") as file:
            file.write(data)
    except OSError as error:
        raise OutOfReach(
            f"cannot unpack a revision in {tempfile.gettempdir()}: {error.strerror}",
            "Make room there, or set TMPDIR to another folder.",
        ) from error
