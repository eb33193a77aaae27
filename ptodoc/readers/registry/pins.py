"""The revision of a sibling that the project pins, and the revision that the checkout is at."""

import os
import re

from ptodoc.model.compiler import Pinning
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.checkouts import folder_of
from ptodoc.workspace import git

_COMMIT = re.compile(r"[0-9a-f]{7,64}", re.IGNORECASE)


@fact
def read_pinning(sources: Sources, sibling: str) -> Pinning | None:
    """How a checkout stands to the pin. None when nothing is pinned, or the checkout does not tell."""
    pin, folder = sources.settings.compiler.pins.get(sibling), folder_of(sources, sibling)
    if not pin or not folder:
        return None
    for path, pattern in pin.pinned.items():
        if not (pinned := stated_in(sources, path, pattern)):
            continue
        if _COMMIT.fullmatch(pinned):
            head = _head(sources, folder)
            return Pinning(path, pinned[:10], head[:10], head.startswith(pinned.lower())) if head else None
        versions = (stated_in(sources, *where, source=sibling) for where in pin.version.items())
        version = next(filter(None, versions), "")
        return Pinning(path, pinned, version, _plain(version) == _plain(pinned)) if version else None
    return None


@fact
def stated_in(sources: Sources, path: str, pattern: str) -> str:
    """The pattern's first group in a file, or ""."""
    text = sources.text(path) if sources.kind(path) == "file" else ""
    found = re.search(pattern, text, re.IGNORECASE | re.MULTILINE)
    return (found[1] if found.lastindex else found[0]) if found else ""


def _plain(version: str) -> str:
    """`v1.2.0` is 1.2."""
    return re.sub(r"^[vV]|(?:\.0)+$", "", version)


def _head(sources: Sources, folder: str) -> str:
    """The commit of a checkout, or "" for a plain copy."""
    if not sources.stamp(os.path.join(folder, ".git")):
        return ""
    try:
        branch = git.run(folder, "symbolic-ref", "--quiet", "HEAD")
        for name in filter(None, ("HEAD", "packed-refs", "reftable", branch)):
            sources.stamp(os.path.join(folder, git.run(folder, "rev-parse", "--git-path", name)))
        return git.find_commit(folder, "HEAD")
    except Failure:
        return ""
