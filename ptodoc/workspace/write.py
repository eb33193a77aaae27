"""The one way in which ptodoc changes a user's file."""

import contextlib
import os
import stat
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.model.failure import Failure
from ptodoc.workspace.names import on_disk

_SCRATCH = ".ptodoc-scratch"


class Change(Struct, frozen=True):
    path: str
    old: bytes | None  # None: the file is new
    new: bytes


def write(root: str, change: Change) -> bool:
    """Replace the file whole or not at all. False if it changed since it was read, and so was left alone."""
    target = os.path.realpath(os.path.join(root, on_disk(change.path)))
    if not target.startswith(os.path.join(root, "")):
        raise Failure(f"{change.path} leads outside the project", "ptodoc writes only below its root.")
    if ".git" in target.removeprefix(root).lower().split(os.sep):
        raise Failure(f"{change.path} leads into .git", "ptodoc never writes there. Remove the link.")
    try:
        status = os.stat(target) if os.path.exists(target) else None
        if status and change.old is not None and not status.st_mode & stat.S_IWUSR:
            raise Failure(f"{change.path} is read-only, and was left as it is", "Make it writable.")
        os.makedirs(folder := os.path.dirname(target), exist_ok=True)
        with _scratch_in(folder) as scratch:
            _prepare(scratch, change.new, status)
            # As late as can be, so that an editor's save in the meantime is not lost.
            if (current := _current(target)) != change.old:
                return current == change.new  # another run may have been quicker
            os.replace(scratch, target)
    except OSError as error:
        raise Failure(
            f"cannot write {change.path}: {error.strerror}", "The file is as it was. Mend that and run again."
        ) from error
    return True


@contextlib.contextmanager
def _scratch_in(folder: str) -> Iterator[str]:
    """Runs take turns in a folder. So one name serves, and what a killed run left there can be removed."""
    with contextlib.ExitStack() as stack:
        scratch = os.path.join(folder, _SCRATCH)
        try:
            import fcntl

            stack.callback(os.close, lock := os.open(folder, os.O_RDONLY))
            fcntl.flock(lock, fcntl.LOCK_EX)
        except (ImportError, OSError):  # Windows and NFS lock no folders
            scratch += f"-{os.urandom(4).hex()}"
        _remove(scratch)
        stack.callback(_remove, scratch)
        yield scratch


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)


def _prepare(path: str, data: bytes, like: os.stat_result | None) -> None:
    with open(path, "xb") as file:
        if like:
            if hasattr(os, "chown"):
                with contextlib.suppress(OSError):  # only some users may give a file away
                    os.chown(path, like.st_uid, like.st_gid)
            os.chmod(path, stat.S_IMODE(like.st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _current(path: str) -> bytes | None:
    with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read()
    return None
