"""Names that exist somewhere in the library, though they are not ops: backend functions, macros, types."""

import re
from itertools import pairwise

from ptodoc.cpp.libclang import IDENTIFIER, library_patterns, tokenize
from ptodoc.model.facts import Fact, Sources
from ptodoc.model.snippet import APPLIED_IN

_MENTIONS: Fact[tuple[str, ...]] = Fact("cpp.library:mentions_in", tuple[str, ...])
_WHERE: Fact[dict[str, list[str]]] = Fact("cpp.library:where_mentioned", dict[str, list[str]])
_MENTION = re.compile(r"[(<] ?(\w{2,}+)(?<=[A-Z])")  # backwards: a search can skip from bracket to bracket


def has_name(sources: Sources, name: str) -> bool:
    return any(name in sources.get(APPLIED_IN, path) for path in sources.get(_WHERE).get(name, ()))


def where_mentioned(sources: Sources) -> dict[str, list[str]]:
    """A plain search first, so that only the few headers that mention a name need lexing."""
    # A target's copy of the API may keep an op that the API itself has dropped or renamed.
    copies = {path for target in sources.settings.api.targets.values() for path in target.headers}
    paths = [path for path in sources.files(library_patterns(sources)) if path not in copies]
    where: dict[str, list[str]] = {}
    for path, names in zip(paths, sources.many(_MENTIONS, paths), strict=True):
        for name in names:
            where.setdefault(name, []).append(path)
    return where


def mentions_in(sources: Sources, path: str) -> tuple[str, ...]:
    return tuple(sorted(name[::-1] for name in set(_MENTION.findall(sources.text(path)[::-1]))))


def applied_in(sources: Sources, path: str) -> tuple[str, ...]:
    pairs = pairwise(tokenize(sources.text(path)))
    return tuple(sorted({a.text for a, b in pairs if a.kind == IDENTIFIER and b.text in ("(", "<")}))
