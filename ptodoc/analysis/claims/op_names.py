"""The compiler's ops and the DSL's functions that a page names."""

import re
from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

from ptodoc.model.compiler import Mention
from ptodoc.model.finding import Place
from ptodoc.model.page import Fence, Page, Passage, Table
from ptodoc.model.settings.compiler import CompilerSettings
from ptodoc.model.strings import IN_BRACKETS, blanked
from ptodoc.readers.python.snippets import LANGUAGES

_DOTTED = re.compile(r"(?<![\w./%@$\\-])[a-z]\w*(?:\.[A-Za-z_]\w*)+(?:/[a-z_]\w*(?![\w.]))*", re.ASCII)
_MAX_DEPTH = 8  # of a namespace
_SHORTHAND = ("*", "{", "<", "[_", "…", "...", "/", "-")
_NOT_CODE = re.compile(r"#.*|\"[^\"\n]*\"|'[^'\n]*'")
_IMPORT = re.compile(r"^\s*import\s+([\w.]+)\s+as\s+(\w+)", re.MULTILINE)
_CATEGORY = re.compile(r"(\w+)\s*[:：]")
_ITEM = re.compile(r"(?:^|(?<=[:：,，、]))\s*`?([a-z]\w*)`?\s*(?=$|[,，、])", re.ASCII)


class DottedName(NamedTuple):
    namespace: str
    name: str
    in_full: str  # `row_max` for the `max` of `tile.row_sum/max`, which may mean either
    passage: Passage
    span: tuple[int, int]

    def place(self, path: str) -> Place:
        return self.passage.place(path, *self.span)


def names_in_prose(page: Page, namespaces: Container[str]) -> Iterator[DottedName]:
    """The names in code spans that start with one of the namespaces."""
    for _, passage in page.prose:
        for span in passage.of("code") if "." in passage.text else ():
            yield from _dotted(passage, passage.text, span.start, span.end, namespaces)


def names_in_fences(
    page: Page, namespaces: Collection[str], settings: CompilerSettings
) -> Iterator[DottedName]:
    """The names in Python that start with a namespace of the DSL, unless another package has its alias."""
    for fence in page.blocks:
        if isinstance(fence, Fence) and fence.language in LANGUAGES:
            code = blanked(_NOT_CODE, fence.body.text)
            imports = _IMPORT.findall(code)
            taken = {alias for package, alias in imports if settings.dsl.get(alias, package) != package}
            own = {each for each in namespaces if each.partition(".")[0] not in taken}
            yield from _dotted(fence.body, code, 0, len(code), own)


def names_by_category(page: Page, categories: Container[str]) -> Iterator[tuple[str, Mention]]:
    """The names in cells such as "TileOp: add, sub", each with its category."""
    tables = (block for block in page.blocks if isinstance(block, Table))
    for cell in (cell for table in tables for row in table.rows for cell in row):
        if (category := _CATEGORY.match(cell.text)) and category[1] in categories:
            for found in _ITEM.finditer(blanked(IN_BRACKETS, cell.text)):
                yield category[1], Mention(found[1], cell.place(page.path, *found.span(1)))


def _dotted(
    passage: Passage, text: str, start: int, end: int, namespaces: Container[str]
) -> Iterator[DottedName]:
    """The names between two offsets. `tile.add/sub` has two, and `tile.row_*` none."""
    for found in _DOTTED.finditer(text, start, end):
        dotted, *others = found[0].split("/")
        parts = dotted.split(".")
        depths = range(min(len(parts) - 1, _MAX_DEPTH), 0, -1)
        if not (depth := next((n for n in depths if ".".join(parts[:n]) in namespaces), 0)):
            continue
        namespace, at = ".".join(parts[:depth]), found.start()
        names = [parts[depth], *(others if depth == len(parts) - 1 else ())]
        if text.startswith(_SHORTHAND, found.end()) and depth == len(parts) - 1:
            names.pop()
        for index, name in enumerate(names):
            width = len(name) + (0 if index else len(namespace) + 1)
            in_full = f"{names[0].rpartition('_')[0]}_{name}" if index else name
            yield DottedName(namespace, name, in_full, passage, (at, at + width))
            at += width + 1
