"""What facts rest on at last: the requests that are answered by looking, and not by running a function."""

import os
from collections.abc import Callable

from ptodoc.workspace.tree import Tree, digest

FILE, KIND, LISTING, IGNORED, STAMP, ENVIRONMENT = "file", "kind", "listing", "ignored", "stamp", "variable"
LOCATION, LINKED = "location", "linked"
SIBLING = "sibling"  # a fact of a sibling checkout, which that checkout's store answers


def _stamp(tree: Tree, path: str) -> str:
    stamp = tree.stamp(path)
    return digest(repr(stamp).encode()) if stamp else ""


def _linked(tree: Tree, path: str) -> str:
    while path:
        path, _, name = path.rpartition("/")
        if tree.listing(path).get(name) == "link":
            return "link"
    return ""


def _ignored(tree: Tree, _: str) -> str:
    return digest(repr(tree.ignored()).encode())


# Each gives a digest of what it sees for a key, or a word that is no longer than one.
INPUTS: dict[str, Callable[[Tree, str], str]] = {
    FILE: lambda tree, path: tree.digest(path),
    KIND: lambda tree, path: tree.kind(path),
    LISTING: lambda tree, folder: digest(tree.packed_listing(folder)),
    LINKED: _linked,
    IGNORED: _ignored,
    STAMP: _stamp,
    LOCATION: lambda tree, _: digest(os.fsencode(tree.root)),
    ENVIRONMENT: lambda tree, name: digest(os.fsencode(os.environ.get(name, ""))),
}
