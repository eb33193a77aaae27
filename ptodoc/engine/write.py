"""The one way in which ptodoc changes a user's file."""

import contextlib
import difflib
import os
import re
import stat

from msgspec import Struct

from ptodoc.model.failure import Failure


class Change(Struct, frozen=True):
    path: str
    old: bytes | None  # None: the file is new
    new: bytes

    def diff(self) -> bytes:
        """A patch that `git apply` takes."""
        name = os.fsencode(self.path)
        old, new = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (self.old or b"", self.new))
        name += b"\t" if b" " in name else b""  # `patch` ends a name at a space unless a tab follows
        before = b"/dev/null" if self.old is None else b"a/" + name
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, before, b"b/" + name)
        return b"".join(
            line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
        )


def write(root: str, change: Change) -> bool:
    """Replace the file whole or not at all. False if it changed since it was read, and so was left alone."""
    target = os.path.realpath(os.path.join(root, change.path))
    if not target.startswith(os.path.join(root, "")):
        raise Failure(f"{change.path} leads outside the project", "ptodoc writes only below its root.")
    folder, name = os.path.split(target)
    scratch = os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}.ptodoc")
    try:
        status = os.stat(target) if os.path.exists(target) else None
        if status and change.old is not None and not status.st_mode & stat.S_IWUSR:
            raise Failure(f"{change.path} is read-only, and was left as it is", "Make it writable.")
        os.makedirs(folder, exist_ok=True)
        _prepare(scratch, change.new, status)
        # As late as can be, so that an editor's save in the meantime is not lost.
        if _current(target) != change.old:
            return False
        os.replace(scratch, target)
    except OSError as error:
        raise Failure(
            f"cannot write {change.path}: {error.strerror}", "The file is as it was. Mend that and run again."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            os.unlink(scratch)
    return True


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
