"""The numbers with which a page counts a file's entries, or the list that follows."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ptodoc.analysis.claims.sentences import clauses
from ptodoc.model.finding import Place
from ptodoc.model.page import Block, Heading, Page, Paragraph, Table

_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: at for words in (_WORDS, "两三四五六七八九十") for at, word in enumerate(words, 2)}
_NUMBER = rf"(\d{{1,4}}|{'|'.join(_NUMBERS)})"
_OF_FILE = re.compile(
    r"`([\w./-]+\.(?:json|ya?ml|h|hpp))`\s*"
    r"(?:[(（]|(?:has|lists|contains|declares|holds) |中?(?:共有|包含|列出了?|有))"
    r"\s*共? ?\**(\d{1,5})\** ?(?:(?:unique |distinct )?(?:entries|items|instructions?|ops|intrinsics)\b"
    r"|[个条]?(?:[条项](?=[)）。，]|$)|条目|(?:唯一的?)?指令))"
)
_OF_LIST = re.compile(
    rf"(?:(?<![\w.-])\**(?!0){_NUMBER}\** (?!or |in |for )(?:[a-z-]+ ){{0,2}}[a-z-]{{2,}}s"
    rf"|(?<![第这每前后\d.]){_NUMBER}\** ?[个种类条项][^\W\d的都中里有]{{0,5}})\**\s*[:：]$",
    re.IGNORECASE,
)
# What stands before the end of a range, an estimate or a bound, and what a quantity is measured in.
_INEXACT = re.compile(
    r"(?:[~～≈<>≤≥±–到至约]|\d ?[-—]|\d,$|\b(?:up to|about|around|roughly|approximately|least|most|than|over)"
    rf"|\b{_NUMBER} (?:to|or|and))[ *]*$",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"(?:\b(?:digits|decimals|bits|[a-z]*bytes|characters|[a-z]*seconds|minutes|hours|days|cycles|times)"
    r"|字节|字符|周期|小时)\W*$",
    re.IGNORECASE,
)
_OF_SECTION = re.compile(
    r"[(（](?:共 ?)?(\d{1,4}) ?(?:instructions|ops|operations|entries|[条个](?:指令|算子)?)[)）]$"
)


class Count(NamedTuple):
    stated: int
    place: Place  # of the number
    file: str = ""  # as written, if it counts a file's entries
    listed: int = 0  # or else what the page goes on to list


def counts_on(page: Page) -> Iterator[Count]:
    for _, passage in page.prose:
        for each in _OF_FILE.finditer(passage.text) if passage.spans else ():
            yield Count(int(each[2]), passage.place(page.path, *each.span(2)), file=each[1])
    for index, block in enumerate(page.blocks[:-1]):
        text, found = block.body.text, None
        if isinstance(block, Heading):
            found = _OF_SECTION.search(text)
        elif isinstance(block, Paragraph) and text.endswith((":", "：")):
            found = _OF_LIST.search(text, clauses(text)[-1][0])
            if found and (_INEXACT.search(text[: found.start()][-30:]) or _UNIT.search(found[0])):
                continue
        if found and found.lastindex and (listed := _listed(page.blocks, index)):
            number = found[found.lastindex].lower()
            place = block.body.place(page.path, *found.span(found.lastindex))
            yield Count(_NUMBERS.get(number) or int(number), place, listed=listed)


def _listed(blocks: tuple[Block, ...], index: int) -> int:
    """The rows or items right behind a block. 0 if there are none, or if one may stand for several things."""
    lead, first = blocks[index], blocks[index + 1]
    if isinstance(first, Table):
        may_be_columns = len(first.header) > 2 and not isinstance(lead, Heading)
        return 0 if may_be_columns else _one_each([row[0].text for row in first.rows])
    labels: dict[int, str] = {}  # by the line of each item
    for block in islice(blocks, index + 1, None):
        *around, item = block.containers[: len(lead.containers) + 1] or (None,)
        if not item or item.kind != "item" or tuple(around) != lead.containers:
            if not isinstance(block, Heading | Paragraph):
                return 0  # the list may go on behind a fence that is not indented
            break
        if item.is_numbered != first.containers[len(around)].is_numbered:
            return 0  # a list inside an item, which is indented too little
        labels.setdefault(item.line, re.split(r"[:：(（—]| - ", block.body.text)[0])
    return _one_each(list(labels.values()))


def _one_each(labels: list[str]) -> int:
    has_several = any(
        re.search(r"[`*]\s*(?:[,/、]|and |or |和|与)|\w ?/ ?\w|\.\.\.|…|^$", each) for each in labels
    )
    return 0 if has_several or not 1 < len(set(labels)) == len(labels) else len(labels)
