"""Where a page points at lines of a file, as `src/add.cpp:12` and `#L12` do, and what it says is there."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from ptodoc.analysis.claims.sentences import Range, range_at, sentences
from ptodoc.analysis.links.link_targets import is_local
from ptodoc.model.finding import Place
from ptodoc.model.page import Block, Fence, Page, Passage, Table

_SIGN = re.compile(r":\d|#L\d")
_REFERENCE = re.compile(
    r"(?<![\w./:~$}>*-])([\w./+-]+\.[a-z]\w{0,4})(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?(?!\d|\.\d)", re.ASCII
)
_NAME = re.compile(r"[A-Za-z_]\w{3,}", re.ASCII)
_DEFINED = re.compile(r"\b(?:def|class|struct|enum(?: class)?) +(\w+)|(\w+)\(", re.ASCII)
_FILE = re.compile(r"/|\.[a-z]{1,3}(?::\d|$)")


class LineReference(NamedTuple):
    path: str  # as written
    first: int
    last: int
    place: Place
    names: tuple[str, ...]  # those that its sentence sets in code type


def line_references(page: Page) -> Iterator[LineReference]:
    for block, passage in page.prose:
        if not _SIGN.search(passage.text):
            continue
        links, text = passage.of("link"), list(passage.text)
        names_in = cache(partial(_names_in, passage))  # one sentence may have thousands of references
        found = [
            (link.start, link.end, _REFERENCE.fullmatch(link.value)) for link in links if is_local(link.value)
        ]
        for link in links:  # a label is left to its address
            text[link.start : link.end] = " " * (link.end - link.start)
        found += [(*each.span(), each) for each in _REFERENCE.finditer("".join(text))]
        for start, end, reference in found:
            if reference:
                first, last = int(reference[2]), int(reference[3] or reference[2])
                sentence = range_at(sentences(passage.text), start)
                names = names_in(sentence) or _names_below(page, block, passage, end)
                yield LineReference(reference[1], first, last, passage.place(page.path, start, end), names)


def _names_in(passage: Passage, sentence: Range) -> tuple[str, ...]:
    start, end = sentence
    if len(_REFERENCE.findall(re.sub(r"\]\([^()]*\)", "", passage.text[start:end]))) > 1:
        return ()  # which name goes with which?
    first, last = (bisect_left(passage.spans, at, key=lambda span: span.start) for at in sentence)
    spans = (s for s in passage.spans[first:last] if s.kind == "code" and not _FILE.search(s.value))
    return tuple(
        dict.fromkeys(name for span in spans for name in _NAME.findall(span.value.partition("=")[0]))
    )


def _names_below(page: Page, block: Block, passage: Passage, end: int) -> tuple[str, ...]:
    """What the fence that a reference leads up to defines or calls."""
    index = page.index_at(block.line) + 1
    below = page.blocks[index] if index < len(page.blocks) and not isinstance(block, Table) else None
    if not isinstance(below, Fence) or passage.text[end:].strip("`)） ") not in (":", "："):
        return ()
    return tuple(dict.fromkeys("".join(each) for each in _DEFINED.findall(below.body.text)))
