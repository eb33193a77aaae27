"""The status matrix: its rows, and the figures that it states about them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ptodoc.analysis.claims.matrix_totals import Counted, stated_exclusions, stated_totals
from ptodoc.model.compiler import Mention
from ptodoc.model.facts import Facts, fact
from ptodoc.model.matrix import AVAILABLE, MarkCell, Matrices, Matrix, StatedCount, StatusRow
from ptodoc.model.page import Page, Paragraph, Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.matrix import MatrixSettings, Total
from ptodoc.model.settings.section import says
from ptodoc.model.strings import IN_BRACKETS, blanked
from ptodoc.readers.markdown.page import read_page

_GROUP = re.compile(r"[*_\s]*(.*?)\s*[(（]\s*(\d{1,9})\s*[)）][*_\s]*")
_BLANK = re.compile(r"(?:n/?a|不适用)?[-—–*`_\s]*", re.IGNORECASE)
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
    rows: list[StatusRow] = []
    figures: list[StatedCount] = []
    groups: list[str] = []
    for table in tables:
        for title, members in _groups(path, table, settings):
            rows += members
            if title and (found := _GROUP.fullmatch(title.text)):
                groups.append(found[1])
                count = Counted(f'rows under "{found[1]}"', Total())
                figures.append(count.figure(title.place(path, *found.span(2)), int(found[2]), members))
    if not (named := tuple(row for row in rows if row.mnemonic)):
        return None
    figures += stated_totals(page, rows, groups, settings.matrix)
    excluded = stated_exclusions(page, settings.matrix)
    return Matrix(
        tables[0].header[0].place(path), named, tuple(figures), excluded, _slip(page, named, settings)
    )


def _slip(page: Page, rows: Sequence[StatusRow], settings: Settings) -> str:
    mnemonic, count = Counter(row.mnemonic for row in rows).most_common(1)[0]
    if count > 1:
        return f"{mnemonic} has {count} rows"
    if ragged := next((row for row in rows if row.is_ragged), None):
        return f"the row of {ragged.mnemonic} has too few or too many cells"
    row_like = re.compile(rf"\|[\[`*\s]*{re.escape(settings.api.ir_prefix)}.*\|")
    stray = (b.line for b in page.blocks if isinstance(b, Paragraph) and row_like.match(b.body.text))
    return next((f"the rows from line {line} on are cut off from the table" for line in stray), "")


def _columns(table: Table, settings: MatrixSettings) -> dict[str, int]:
    """Where the columns of marks are. The first column is the op's, whatever its heading says."""
    headings = {AVAILABLE: settings.available, **settings.frontends, **settings.tests}
    found = ((name, _column(table, pattern)) for name, pattern in headings.items())
    return {name: index for name, index in found if index}


def _column(table: Table, pattern: str) -> int:
    named = (i for i, cell in enumerate(table.header) if i and says((pattern,), cell.text.strip("*`_ ")))
    return next(named, 0) if pattern else 0


def _groups(path: str, table: Table, settings: Settings) -> list[tuple[Passage | None, list[StatusRow]]]:
    """A row that fills only its first cell heads a group. Other rows without an op have no mnemonic."""
    columns, intrinsic = _columns(table, settings.matrix), _column(table, settings.matrix.intrinsic)
    op = re.compile(rf"[\[`*\s]*({re.escape(settings.api.ir_prefix)}[\w.]+)", re.ASCII | re.IGNORECASE)
    groups: list[tuple[Passage | None, list[StatusRow]]] = [(None, [])]
    ragged = set(table.ragged)
    for row in table.rows:
        found = op.match(row[0].text)
        if not found and not any(cell.text for cell in row[1:]):
            groups.append((row[0], []))
            continue
        cells = {name: _cell(path, table.header[i], row[i], settings.matrix) for name, i in columns.items()}
        words = tuple(_intrinsics(path, row[intrinsic], settings)) if intrinsic else ()
        remarks = " | ".join(cell.text for i, cell in enumerate(row) if i not in (0, intrinsic))
        place = row[0].place(path, *found.span(1)) if found else row[0].place(path)
        mnemonic, is_ragged = found[1].lower() if found else "", place.line in ragged
        groups[-1][1].append(StatusRow(mnemonic, place, words, cells, remarks, is_ragged))
    return groups


def _cell(path: str, heading: Passage, cell: Passage, settings: MatrixSettings) -> MarkCell:
    text = cell.text.lstrip("*`_ ")
    start = len(cell.text) - len(text)
    for pair in zip(settings.yes, settings.no, strict=False):
        for word, opposite in (pair, pair[::-1]):
            if found := re.match(rf"{re.escape(word)}\ufe0f?(?![a-z])", text, re.IGNORECASE):
                place = cell.place(path, start, start + found.end())
                return MarkCell(heading.text, "yes" if word == pair[0] else "no", place, opposite)
    return MarkCell(heading.text, "none", cell.place(path), "", unread=not _BLANK.fullmatch(text))


def _intrinsics(path: str, cell: Passage, settings: Settings) -> Iterator[Mention]:
    """Beside ordinary words, one in capitals may name a mechanism: it must then look like an op."""
    text = blanked(IN_BRACKETS, cell.text)
    parts = [_CAPITALS.fullmatch(text, *part.span()) for part in re.finditer(r"[^/+,／＋，、]+", text)]
    op_like = (f"^(?:{settings.api.op_names})$",)
    for found in filter(None, parts):
        if all(parts) or says(op_like, found[1]):
            yield Mention(found[1], cell.place(path, *found.span(1)))
