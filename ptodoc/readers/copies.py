"""The files that a folder's build scripts copy."""

import posixpath
import re
import shlex

from ptodoc.model.facts import Sources, fact

_SCRIPT = re.compile(r".*\.(?:sh|bash|mk)|(?:GNU)?[Mm]akefile|[Jj]ustfile|package\.json")
_COPY = re.compile(r"""(?:^|&&|;|": *")[ \t@-]*(?:cp|rsync|ln)[ \t]+([^\n;&|]{1,1000})""", re.MULTILINE)


@fact
def read_copies(sources: Sources, folder: str) -> tuple[tuple[str, str, str], ...]:
    """Each script with a source and a destination, both from the root. The source may be a glob pattern."""
    copies = []
    for name, kind in sorted(sources.listing(folder).items()):
        if kind == "file" and _SCRIPT.fullmatch(name):
            script = posixpath.join(folder, name)
            for arguments in _COPY.findall(sources.text(script)):
                words = _words(arguments.partition('"')[0] if name == "package.json" else arguments)
                paths = [posixpath.normpath(posixpath.join(folder, it)) for it in words if it[:1] != "-"]
                copies += [(script, source, paths[-1]) for source in paths[:-1]]
    return tuple(copies)


def _words(arguments: str) -> list[str]:
    try:
        return shlex.split(arguments, comments=True)
    except ValueError:  # the command goes on in the next line
        return []
