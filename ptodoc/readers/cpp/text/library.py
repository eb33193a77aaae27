"""Which of the library's headers mention a name or include each other, whatever a target compiles."""

import posixpath
import re
from itertools import pairwise

from ptodoc.model.cpp_syntax import INCLUDE
from ptodoc.model.facts import Sources, fact
from ptodoc.readers.cpp.parser.includes import header_patterns
from ptodoc.readers.cpp.parser.libclang import IDENTIFIER, tokenize

_APPLIED = re.compile(r"[(<{=] ?(\w{2,}+)")  # backwards: a search can skip from bracket to bracket
_INCLUDE = re.compile(rf'{INCLUDE}([^<>"\n]+)')


@fact
def library_has(sources: Sources, name: str) -> bool:
    """Whether any header of the library has or calls a function, macro or type of this name."""
    return any(name in applied_in(sources, path) for path in headers_naming(sources, name))


@fact
def headers_naming(sources: Sources, name: str) -> tuple[str, ...]:
    """A plain search, so that only the few headers that may have a name need lexing."""
    word = "operator" if name.startswith("operator") else name
    return tuple(path for path, names in library_index(sources).items() if f" {word} " in names)


@fact
def library_index(sources: Sources) -> dict[str, str]:
    # A target's copy of the API may keep an op that the API itself has dropped or renamed.
    copies = {path for target in sources.settings.api.targets.values() for path in target.headers}
    paths = [path for path in sources.files(header_patterns(sources)) if path not in copies]
    return dict(zip(paths, sources.many(names_in, paths), strict=True))


@fact
def names_in(sources: Sources, path: str) -> str:
    """The words before a bracket or `=`, between spaces: one string loads much faster than many."""
    text = sources.text(path)
    names = {*_APPLIED.findall(text[::-1]), "operator"[::-1] * ("operator" in text)}
    return f" {' '.join(sorted(names))[::-1]} "


@fact
def applied_in(sources: Sources, path: str) -> tuple[str, ...]:
    """The names in a header's code that take arguments or template arguments."""
    pairs = pairwise(tokenize(sources.text(path)))
    return tuple(sorted({a.text for a, b in pairs if a.kind == IDENTIFIER and b.text in ("(", "<")}))


@fact
def includes_in(sources: Sources, path: str) -> tuple[str, ...]:
    """The names in a header's `#include`s, under any condition."""
    return tuple(_INCLUDE.findall(sources.text(path)))


@fact
def included_by(sources: Sources, header: str) -> tuple[str, ...]:
    """The project's headers that one may bring along, with itself."""
    found = [header] if sources.kind(header) == "file" else []
    for path in found:
        for name in includes_in(sources, path):
            folders = (posixpath.dirname(path), *sources.settings.api.include)
            paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
            inside = (each for each in paths if not each.startswith(("/", "..")))
            found += [
                each for each in dict.fromkeys(inside) if each not in found and sources.kind(each) == "file"
            ]
    return tuple(found)
