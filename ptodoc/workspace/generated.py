"""The headers that a build has put into the work tree, and that no revision holds."""

import posixpath
import re

from ptodoc.model.facts import Sources, fact
from ptodoc.workspace.files import git_ignores

_INCLUDE = re.compile(rb'include(?:_next)?[ \t(]*[<"]([^>"\n\0]{1,300})[>"]')


@fact
def ignored_headers(sources: Sources) -> tuple[str, ...]:
    """The files that git ignores and that the API's headers include, in any `#if` branch."""
    api = sources.settings.api
    if not sources.ignored():
        return ()
    own = (path for target in api.targets.values() for path in target.headers)
    pending = [*api.headers, *api.optional_headers, api.entry, *own]
    seen, found = set[str](), []
    for path in map(posixpath.normpath, pending):
        if path in seen:
            continue
        seen.add(path)
        if sources.kind(path) != "file":
            continue
        if git_ignores(sources, path):
            found.append(path)
        folders = (posixpath.dirname(path), *(api.include or (".",)))
        for name in _INCLUDE.findall(sources.read(path)):
            pending += (posixpath.join(folder, name.decode(errors="replace")) for folder in folders)
    return tuple(sorted(found))
