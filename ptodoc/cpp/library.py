"""Names that exist somewhere in the library, though they are not ops: backend functions, macros, types."""

import re

from ptodoc.cpp.libclang import IDENTIFIER, library_patterns, tokenize
from ptodoc.model.facts import Fact, Sources

_NAMES: Fact[tuple[str, ...]] = Fact("cpp.library:names_in", tuple[str, ...])
_MENTIONS: Fact[tuple[str, ...]] = Fact("cpp.library:mentions_in", tuple[str, ...])
_WHERE: Fact[dict[str, list[str]]] = Fact("cpp.library:where_mentioned", dict[str, list[str]])


def has_name(sources: Sources, name: str) -> bool:
    return any(name in sources.get(_NAMES, path) for path in sources.get(_WHERE).get(name, ()))


def where_mentioned(sources: Sources) -> dict[str, list[str]]:
    """A plain search first, so that only the few headers that mention a name need lexing."""
    paths = sources.files(library_patterns(sources))
    where: dict[str, list[str]] = {}
    for path, names in zip(paths, sources.many(_MENTIONS, paths), strict=True):
        for name in names:
            where.setdefault(name, []).append(path)
    return where


def mentions_in(sources: Sources, path: str) -> tuple[str, ...]:
    return tuple(sorted(set(re.findall(r"(?<!\w)([A-Z]\w+) ?[(<]", sources.text(path)))))


def names_in(sources: Sources, path: str) -> tuple[str, ...]:
    return tuple(sorted({token.text for token in tokenize(sources.text(path)) if token.kind == IDENTIFIER}))
