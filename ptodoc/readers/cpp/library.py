"""Names that exist somewhere in the library, though they are not ops: backend functions, macros, types."""

import re
from itertools import pairwise

from ptodoc.model.facts import Sources, fact
from ptodoc.readers.cpp.libclang import IDENTIFIER, library_patterns, tokenize

_MENTION = re.compile(r"[(<] ?(\w{2,}+)(?<=[A-Z])")  # backwards: a search can skip from bracket to bracket


@fact
def library_has(sources: Sources, name: str) -> bool:
    """Whether any header of the library has a function, macro or type of this name."""
    return any(name in applied_in(sources, path) for path in where_mentioned(sources).get(name, ()))


@fact
def where_mentioned(sources: Sources) -> dict[str, list[str]]:
    """A plain search first, so that only the few headers that mention a name need lexing."""
    # A target's copy of the API may keep an op that the API itself has dropped or renamed.
    copies = {path for target in sources.settings.api.targets.values() for path in target.headers}
    paths = [path for path in sources.files(library_patterns(sources)) if path not in copies]
    where: dict[str, list[str]] = {}
    for path, names in zip(paths, sources.many(mentions_in, paths), strict=True):
        for name in names:
            where.setdefault(name, []).append(path)
    return where


@fact
def mentions_in(sources: Sources, path: str) -> tuple[str, ...]:
    return tuple(sorted(name[::-1] for name in set(_MENTION.findall(sources.text(path)[::-1]))))


@fact
def applied_in(sources: Sources, path: str) -> tuple[str, ...]:
    """The names in a header's code that take arguments or template arguments."""
    pairs = pairwise(tokenize(sources.text(path)))
    return tuple(sorted({a.text for a, b in pairs if a.kind == IDENTIFIER and b.text in ("(", "<")}))
