"""Where a project's pages name compiler ops, mnemonics and DSL functions."""

import re
from collections.abc import Iterable, Sequence

from ptodoc.model.compiler import OP_NAME, Mention
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.page import Fence, Table, prose_of
from ptodoc.readers.markdown.page import read_page

_NAME = re.compile(rf"(?<![\w.!#])(?:{OP_NAME.pattern}|[A-Z][A-Z0-9_]+\b)", re.ASCII)


@fact
def names_on_page(facts: Facts, path: str) -> dict[str, int]:
    """The line on which each name first stands: one with dots or in capitals, or a code span of one word."""
    lines: dict[str, int] = {}
    for block in read_page(facts, path).blocks:
        for passage in (block.body,) if isinstance(block, Fence) else prose_of(block):
            spans = [(span.start, span.end) for span in passage.of("code")]
            for start, end in [(0, len(passage.text))] if isinstance(block, (Fence, Table)) else spans:
                for name in _NAME.finditer(passage.text, start, end):
                    lines.setdefault(name[0], passage.position(name.start())[0])
            for span in (span for span in passage.of("code") if span.value.isidentifier()):
                lines.setdefault(span.value, passage.position(span.start)[0])
    return lines


def mentions(facts: Facts, names: Iterable[str], paths: Sequence[str]) -> list[Mention]:
    """For each page that has any of the names, the first of them that it has."""
    wanted, found = list(names), []
    for path, lines in zip(paths, facts.many(names_on_page, paths), strict=True):
        found += [Mention(name, Place(path, lines[name])) for name in wanted if name in lines][:1]
    return found
