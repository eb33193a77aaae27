"""The paths on the command line of `check`, and the project that they belong to."""

import os
from collections.abc import Sequence
from pathlib import Path

from ptodoc.config.load import find_root, is_configured
from ptodoc.model.failure import Failure
from ptodoc.workspace.names import as_text


def locate(paths: Sequence[str], given_root: str | None) -> tuple[str, tuple[str, ...]]:
    """The project's root, and the paths from there. Without --root, the paths choose their project."""
    root = Path(os.path.realpath(given_root or find_root(".")))
    files = [_on_disk(path, root, given_root is not None) for path in paths]
    owners = [_owner(file, root) for file in files]
    project = root if given_root or not owners else owners[0]
    for path, owner in zip(paths, owners, strict=True):
        if owner != project:
            raise Failure(
                f"{path} belongs to the project at {owner}, not to the one at {project}",
                "Check each project in a run of its own.",
            )
    return str(project), tuple(as_text(file.relative_to(project).as_posix()) for file in files)


def _on_disk(path: str, root: Path, only_below_root: bool) -> Path:
    """A path is taken from the current folder or, failing that, from the root."""
    for candidate in (Path(os.path.realpath(path)), Path(os.path.realpath(root / path))):
        if candidate.exists() and (
            candidate.is_relative_to(root) or (not only_below_root and _owner(candidate, root) != root)
        ):
            return candidate
    raise Failure(
        f"{path} is not a file or folder of the project at {root}", "Check the path, or pass --root."
    )


def _owner(file: Path, root: Path) -> Path:
    """The nearest project around the file. The root, if there is none or the root is nearer."""
    found = Path(find_root(str(file if file.is_dir() else file.parent)))
    if file.is_relative_to(root) and not found.is_relative_to(root):
        return root
    return found if is_configured(str(found)) or (found / ".git").exists() else root
