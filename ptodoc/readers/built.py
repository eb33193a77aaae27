"""Whether a missing path may be there after a build, or on somebody's machine."""

import posixpath
import re

from ptodoc.model import patterns
from ptodoc.model.facts import Sources, fact

BUILD_FILES = ("CMakeLists.txt", "*.cmake", "Makefile*", "meson.build", "BUILD*", "*.bzl", "configure*")
_WRITES = re.compile(
    r"(?:configure_\w*file|write_\w*file|generate_export_header|AC_CONFIG_\w+) ?\(([^()]{0,500})"
    r"|(?:OUTPUT|BYPRODUCTS|WRITE|outs? ?=|output ?:)\s+(\S+)"
)


@fact
def is_ignored(sources: Sources, path: str) -> bool:
    """Whether any `.gitignore` above a path matches it.

    Git itself lists only the ignored files that exist.
    """
    parts = posixpath.normpath(path).split("/")
    for depth in reversed(range(len(parts))):
        ignore_file = "/".join([*parts[:depth], ".gitignore"])
        if sources.kind(ignore_file) == "file":
            ignored, below = patterns.ignore_file(sources.text(ignore_file)), "/".join(parts[depth:])
            if (verdict := ignored.verdict(f"{below}/") or ignored.verdict(below)) is not None:
                return verdict
    return False


@fact
def is_generated(sources: Sources, name: str) -> bool:
    """Whether a file of this name has a template, such as `x.h.in`, or a build file writes it."""
    stem, ending = posixpath.splitext(name)
    templates = {f"{name}.in", f"{name}.cmake", f"{stem}.in{ending}"}
    return bool(ending) and (name in _written(sources) or bool(templates & _templates(sources).keys()))


@fact
def script_naming(sources: Sources, name: str) -> str:
    """A script or a workflow that has the name of a file, or ""."""
    scripts = sources.files(["*.py", "*.sh", "*.yml", "*.yaml"])
    return next((path for path in scripts if name.encode() in sources.read(path)), "")


@fact
def _templates(sources: Sources) -> dict[str, None]:
    return dict.fromkeys(map(posixpath.basename, sources.files(["*.in", "*.cmake", "*.in.*"])))


@fact
def _written(sources: Sources) -> dict[str, None]:
    """The last name in each command of the build files that writes a file."""
    found = (each for path in sources.files(BUILD_FILES) for each in _WRITES.findall(sources.text(path)))
    return dict.fromkeys(name for each in found for name in re.findall(r"[\w-]+\.\w+", "".join(each))[-1:])
