"""Which files have moved between a revision and the work tree."""

import contextlib
import os

from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure
from ptodoc.workspace import git
from ptodoc.workspace.files import all_files
from ptodoc.workspace.names import as_text, on_disk
from ptodoc.workspace.revision import create, temporary_folder


def renames(before: Sources, after: Sources) -> dict[str, str]:
    """The new path of each moved file. Git compares copies, so a move need not be staged."""
    old, new = set(all_files(before)), set(all_files(after))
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
                    create(copy, data)
        options = ("--no-index", "--find-renames", "-l0", "--diff-filter=R", "--name-status", "-z")
        fields = as_text(git.run(folder, "diff", *options, "a", "b")).split("\0")
    return {source[2:]: target[2:] for source, target in zip(fields[1::3], fields[2::3], strict=True)}
