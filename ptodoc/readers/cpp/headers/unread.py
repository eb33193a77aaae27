"""The names in text that no target read cleanly: behind an `#if` that none takes, or among errors."""

from collections import defaultdict

from ptodoc.model.facts import Sources, fact
from ptodoc.model.symbol import Headers
from ptodoc.readers.cpp.headers.entries import Range
from ptodoc.readers.cpp.headers.outline import outlines
from ptodoc.readers.cpp.parser.libclang import IDENTIFIER, tokenize_each


@fact
def unread_names(sources: Sources, headers: Headers) -> dict[str, list[tuple[str, int]]]:
    """By name, the file and the offset of each mention. Every operator goes by `operator`."""
    unread: dict[str, list[Range]] = {}
    for outline in outlines(sources, headers).values():
        for path, file in outline.files.items():
            unread[path] = _overlap(unread[path], file.unread) if path in unread else file.unread
    mentions: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for path, ranges in unread.items():
        for name, offsets in _mentions(sources, path, ranges).items() if ranges else ():
            mentions[name] += [(path, offset) for offset in offsets]
    return dict(mentions)


@fact
def _mentions(sources: Sources, path: str, ranges: list[Range]) -> dict[str, list[int]]:
    text = sources.text(path)
    found = defaultdict(list)
    for (start, _), tokens in zip(ranges, tokenize_each([text[a:b] for a, b in ranges]), strict=True):
        for token in tokens:
            if token.kind == IDENTIFIER or token.text == "operator":
                found[token.text].append(start + token.start)
    return dict(found)


def _overlap(first: list[Range], second: list[Range]) -> list[Range]:
    """What two ascending lists of ranges have in common."""
    both, a, b = [], 0, 0
    while a < len(first) and b < len(second):
        start, end = max(first[a][0], second[b][0]), min(first[a][1], second[b][1])
        both += [(start, end)] if start < end else []
        a, b = (a + 1, b) if first[a][1] == end else (a, b + 1)
    return both
