"""The one way in which ptodoc changes a user's file."""

import contextlib
import difflib
import os
import re
import shutil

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
        before = b"/dev/null" if self.old is None else b"a/" + name
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, before, b"b/" + name)
        return b"".join(
            line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
        )


def write(root: str, change: Change) -> bool:
    """Replace the file whole or not at all. False if it changed since it was read, and so was left alone."""
    target = os.path.realpath(os.path.join(root, change.path))
    if not target.startswith(root + os.sep):
        raise Failure(f"{change.path} leads outside the project", "ptodoc writes only below its root.")
    folder, name = os.path.split(target)
    scratch = os.path.join(folder, f".{name[:100]}.{os.getpid()}.ptodoc")
    try:
        if change.old is not None and os.path.exists(target) and not os.stat(target).st_mode & 0o200:
            raise Failure(f"{change.path} is read-only, and was left as it is", "Make it writable.")
        os.makedirs(folder, exist_ok=True)
        with open(scratch, "xb") as file:
            file.write(change.new)
        if _current(target) != change.old:
            return False
        if change.old is not None:
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise Failure(
            f"cannot write {change.path}: {error.strerror}", "The file is as it was. Mend that and run again."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            os.unlink(scratch)
    return True


def _current(path: str) -> bytes | None:
    with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read()
    return None
