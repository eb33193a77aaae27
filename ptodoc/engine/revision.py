"""A revision's files in a temporary folder, where libclang can read them as it does the work tree's."""

import contextlib
import os
import tempfile
from collections.abc import Iterator

from ptodoc.engine import git
from ptodoc.engine.files import ALL_FILES
from ptodoc.engine.names import as_text, on_disk
from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure


@contextlib.contextmanager
def temporary_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="ptodoc-") as folder:
        yield os.path.realpath(folder)


def export(root: str, commit: str, target: str) -> None:
    """Write what `commit` holds below `root` into the empty folder `target`."""
    entries = git.entries(root, commit)
    for entry in entries:
        if {"", ".", "..", ".git"} & set(entry.path.replace(os.sep, "/").split("/")):
            raise Failure(f"{commit[:10]} holds the unsafe path {entry.path}", "Name another revision.")
    # Every folder is made before any link, so nothing is ever written through a link.
    folders = {e.path if e.mode == git.SUBMODULE else os.path.dirname(e.path) for e in entries}
    for folder in folders:
        os.makedirs(os.path.join(target, folder), exist_ok=True)
    for entry in entries:
        if entry.mode == git.SUBMODULE:
            _export_submodule(os.path.join(root, entry.path), entry.object, os.path.join(target, entry.path))
    for entry, data in git.contents(root, (entry for entry in entries if entry.mode != git.SUBMODULE)):
        if entry.mode == git.LINK:
            with contextlib.suppress(OSError):  # not every system has links
                os.symlink(os.fsdecode(data), os.path.join(target, entry.path))
        else:
            _create(os.path.join(target, entry.path), data)


def _export_submodule(checkout: str, commit: str, target: str) -> None:
    """One that is not checked out stays an empty folder, as it is in the work tree."""
    if os.path.exists(os.path.join(checkout, ".git")):
        export(checkout, git.find_commit(checkout, commit) or "HEAD", target)
        _create(os.path.join(target, ".git"), b"")


def _create(path: str, data: bytes) -> None:
    try:
        # Two names may be one file where letter case does not count.
        with contextlib.suppress(FileExistsError), open(path, "xb") as file:
            file.write(data)
    except OSError as error:
        raise Failure(
            f"cannot unpack a revision in {tempfile.gettempdir()}: {error.strerror}",
            "Make room there, or set TMPDIR to another folder.",
        ) from error


def renames(before: Sources, after: Sources) -> dict[str, str]:
    """The new path of each moved file. Git compares copies, so a move need not be staged."""
    old, new = set(before.get(ALL_FILES)), set(after.get(ALL_FILES))
    if old <= new or new <= old:
        return {}
    with temporary_folder() as folder:
        for side, sources, paths in (("a", before, old - new), ("b", after, new - old)):
            os.mkdir(os.path.join(folder, side))
            for path in paths:
                with contextlib.suppress(Failure):  # too large to check, and so without findings
                    data = sources.read(path).replace(b"\r\n", b"\n")
                    os.makedirs(
                        os.path.dirname(copy := os.path.join(folder, side, on_disk(path))), exist_ok=True
                    )
                    _create(copy, data)
        options = ("--no-index", "--find-renames", "-l0", "--diff-filter=R", "--name-status", "-z")
        fields = as_text(git.run(folder, "diff", *options, "a", "b")).split("\0")
    return {source[2:]: target[2:] for source, target in zip(fields[1::3], fields[2::3], strict=True)}
