"""The status matrix: its rows, and the figures that it states about them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ptodoc.model.compiler import Mention
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.matrix import AVAILABLE, Cell, Figure, Matrices, Matrix, Row
from ptodoc.model.page import Page, Paragraph, Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.matrix import MatrixSettings, Total
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page

_GROUP = re.compile(r"[*_\s]*(.*?)\s*[(（]\s*(\d{1,9})\s*[)）][*_\s]*")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_CAPITALS = re.compile(r"[\s`*]*(?:\w+::)*([A-Z][A-Z0-9_]+)[\s`*]*")


@fact
def read_matrices(facts: Facts) -> Matrices:
    patterns = facts.settings.matrix.pages
    found = {path: read_matrix(facts, path) for path in facts.files(patterns)}
    problems = [
        f"{path} has no table with the matrix's columns: check the headings against `[matrix]`"
        for path, matrix in found.items()
        if matrix is None
    ]
    if patterns and not found:
        problems.append(f"no page matches {', '.join(patterns)}: correct `matrix.pages`, or set it to []")
    return Matrices(tuple(filter(None, found.values())), tuple(problems))


@fact
def read_matrix(facts: Facts, path: str) -> Matrix | None:
    page, settings = read_page(facts, path), facts.settings
    tables = [b for b in page.blocks if isinstance(b, Table) and _columns(b, settings.matrix)]
    rows: list[Row] = []
    figures: list[Figure] = []
    for table in tables:
        for title, members in _groups(path, table, settings):
            rows += members
            if title and (found := _GROUP.fullmatch(title.text)):
                place = title.place(path, *found.span(2))
                figures.append(Figure(f'rows under "{found[1]}"', place, int(found[2]), len(members)))
    if not rows:
        return None
    for subject, total in settings.matrix.totals.items():
        if not total.columns or any(column in rows[0].cells for column in total.columns):
            counted = sum(_counts(row, total) for row in rows)
            figures += (Figure(subject, *stated, counted) for stated in _stated(page, total.phrases).items())
    excluded = next(iter(_stated(page, settings.matrix.excluded).values()), 0)
    return Matrix(tables[0].header[0].place(path), tuple(rows), tuple(figures), excluded)


def _columns(table: Table, settings: MatrixSettings) -> dict[str, int]:
    """Where the columns of marks are. The first column is the op's, whatever its heading says."""
    headings = {AVAILABLE: settings.available, **settings.frontends, **settings.tests}
    found = ((name, _column(table, pattern)) for name, pattern in headings.items())
    return {name: index for name, index in found if index}


def _column(table: Table, pattern: str) -> int:
    named = (i for i, cell in enumerate(table.header) if i and says((pattern,), cell.text.strip("*`_ ")))
    return next(named, 0) if pattern else 0


def _groups(path: str, table: Table, settings: Settings) -> list[tuple[Passage | None, list[Row]]]:
    """A row that fills only its first cell, and not with an op, heads a group."""
    columns, intrinsic = _columns(table, settings.matrix), _column(table, settings.matrix.intrinsic)
    op = re.compile(rf"[\[`*\s]*({re.escape(settings.api.ir_prefix)}[\w.]+)", re.ASCII | re.IGNORECASE)
    groups: list[tuple[Passage | None, list[Row]]] = [(None, [])]
    for row in table.rows:
        if found := op.match(row[0].text):
            cells = {
                name: _cell(path, table.header[i], row[i], settings.matrix) for name, i in columns.items()
            }
            words = tuple(_intrinsics(path, row[intrinsic], settings)) if intrinsic else ()
            groups[-1][1].append(Row(found[1].lower(), row[0].place(path, *found.span(1)), words, cells))
        elif not any(cell.text for cell in row[1:]):
            groups.append((row[0], []))
    return groups


def _cell(path: str, heading: Passage, cell: Passage, settings: MatrixSettings) -> Cell:
    text = cell.text.lstrip("*`_ ")
    start = len(cell.text) - len(text)
    for pair in zip(settings.yes, settings.no, strict=False):
        for word, opposite in (pair, pair[::-1]):
            if found := re.match(rf"{re.escape(word)}\ufe0f?(?![a-z])", text, re.IGNORECASE):
                place = cell.place(path, start, start + found.end())
                return Cell(heading.text, "yes" if word == pair[0] else "no", place, opposite)
    return Cell(heading.text, "none", cell.place(path), "")


def _intrinsics(path: str, cell: Passage, settings: Settings) -> Iterator[Mention]:
    """Beside ordinary words, one in capitals may name a mechanism: it must then look like an op."""
    text = _ASIDE.sub(lambda found: " " * len(found[0]), cell.text)
    parts = [_CAPITALS.fullmatch(text, *part.span()) for part in re.finditer(r"[^/+,／＋，、]+", text)]
    op_like = (f"^(?:{settings.api.op_names})$",)
    for found in filter(None, parts):
        if all(parts) or says(op_like, found[1]):
            yield Mention(found[1], cell.place(path, *found.span(1)))


def _counts(row: Row, total: Total) -> bool:
    marks: Iterable[bool] = (row.mark(column) == total.mark for column in total.columns)
    return all(marks) if total.mark == "none" or not total.columns else any(marks)


def _stated(page: Page, phrases: Sequence[str]) -> dict[Place, int]:
    patterns = [re.compile(phrase.replace(" ", r"\s*"), re.IGNORECASE) for phrase in phrases]
    stated = {}
    for block in page.blocks:
        if isinstance(block, Paragraph):
            text = block.body.text.translate(_PLAIN)
            for found in (found for pattern in patterns for found in pattern.finditer(text)):
                if found.lastindex and (found[1] or "").isdecimal():
                    stated[block.body.place(page.path, *found.span(1))] = int(found[1])
    return stated


# Each keeps the length, so that offsets hold.
_PLAIN = str.maketrans("*`（），；：／", "  (),;:/")
