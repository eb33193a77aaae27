"""The words that a page sets in code type."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.page import Block, Fence, Page, Passage
from ptodoc.readers.markdown.page import read_page

_WORD = re.compile(r"(?:(?<!\w)-D|(?<!\w))([A-Za-z_]\w*)", re.ASCII)
_NEAR = 200  # characters


class Occurrence(NamedTuple):
    word: str
    block: Block
    passage: Passage
    start: int
    before: str  # the code in front of it, in its span or on its line
    after: str

    def place(self, path: str) -> Place:
        return self.passage.place(path, self.start, self.start + len(self.word))


def _code(page: Page) -> Iterator[tuple[Block, Passage, int, int]]:
    for block, passage, span in page.code_spans:
        yield block, passage, span.start, span.end
    for block in page.blocks:
        if isinstance(block, Fence):
            yield block, block.body, 0, len(block.body.text)


@lru_cache(maxsize=4096)  # several rules search a page, and pages share much of their code
def _words_in(code: str) -> frozenset[str]:
    return frozenset(_WORD.findall(code))


@fact
def page_words(facts: Facts, path: str) -> tuple[str, ...]:
    """The words of a page's code spans and fences. The word of `-DNAME` is `NAME`."""
    code = {passage.text[start:end] for _, passage, start, end in _code(read_page(facts, path))}
    return tuple(sorted(set[str]().union(*map(_words_in, code))))


def occurrences(page: Page, words: set[str]) -> Iterator[Occurrence]:
    for block, passage, start, end in _code(page) if words else ():
        text = passage.text
        if words.isdisjoint(_words_in(text[start:end])):
            continue
        for found in _WORD.finditer(text, start, end):
            if found[1] in words:
                before = text[max(start, found.start(1) - _NEAR) : found.start(1)].rpartition("\n")[2]
                after = text[found.end() : min(end, found.end() + _NEAR)].partition("\n")[0]
                yield Occurrence(found[1], block, passage, found.start(1), before, after)


@fact
def name_like_words(facts: Facts, path: str) -> tuple[str, ...]:
    """The words in code type, and those in plain text that can only be names: `TileView`, `row_max`."""
    prose = " ".join(passage.text for _, passage in read_page(facts, path).prose)
    plain = (word for word in re.findall(r"\w+", prose, re.ASCII) if "_" in word or not word[1:].islower())
    return tuple(sorted({*page_words(facts, path), *plain}))
