"""Moves a user's file."""

import os

from ptodoc.model.failure import Failure
from ptodoc.workspace.names import on_disk


def move(root: str, path: str, target: str) -> None:
    """Renames a file within its folder, in one step, and never over another file."""
    source, destination = (os.path.join(root, on_disk(each)) for each in (path, target))
    try:
        # Where case does not count, a name that differs only in case is the file itself.
        is_listed = os.path.basename(destination) in os.listdir(os.path.dirname(destination))
        if is_listed or (os.path.lexists(destination) and not os.path.samefile(source, destination)):
            raise Failure(f"{path} would replace {target}", "Move one of them away and run again.")
        os.rename(source, destination)
    except OSError as error:
        raise Failure(
            f"cannot move {path}: {error.strerror}", "The file is as it was. Mend that and run again."
        ) from error
