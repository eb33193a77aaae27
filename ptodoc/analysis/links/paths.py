"""Looks for a path that a page names. The reader may be at the root, beside the page or in another folder."""

import posixpath
from collections import defaultdict

from ptodoc.analysis.links.built_files import why_built
from ptodoc.analysis.links.link_targets import kind_of
from ptodoc.model.facts import Facts, fact
from ptodoc.model.strings import beside
from ptodoc.readers.built import is_generated, is_ignored


@fact
def by_name(facts: Facts) -> dict[str, list[str]]:
    """By name: the files and folders that have it."""
    paths = set()
    for path in facts.files(["*"]):
        while path and path not in paths:
            paths.add(path)
            path = path.rpartition("/")[0]
    named = defaultdict(list)
    for path in sorted(paths):
        named[path.rpartition("/")[2]].append(path)
    return dict(named)


@fact
def with_name(facts: Facts, name: str = "") -> list[str]:
    """A slice of `by_name`, so that a new file leaves alone the pages that do not name it."""
    return by_name(facts).get(name, [])


@fact
def top_folders(facts: Facts) -> tuple[str, ...]:
    """The folders that a path may start with: at the root, or where the compiler looks for headers."""
    roots = ["", *(f"{posixpath.normpath(folder)}/" for folder in facts.settings.api.include)]
    below = (path[len(root) :] for path in facts.files(["*"]) for root in roots if path.startswith(root))
    return tuple(sorted({path.partition("/")[0] for path in below if "/" in path}))


def paths_meant(facts: Facts, page: str, named: str) -> list[str]:
    """What a path may mean: from the root or the page, or else from some folder that the reader may be in."""
    path = posixpath.normpath(named)
    near = beside(page, path)
    places = (near,) if path.startswith("../") else dict.fromkeys((path, near))
    return [at for at in places if kind_of(facts, at) != "missing"] or [
        found for found in with_name(facts, posixpath.basename(path)) if found.endswith(f"/{path}")
    ]


def why_unknown(facts: Facts, path: str) -> str:
    """Why a path from the root may be there after a build, or ""."""
    if is_ignored(facts, path):
        return f"git ignores {path}"
    if is_generated(facts, posixpath.basename(path)):
        return f"the build may write {path}"
    return why_built(facts, path)
