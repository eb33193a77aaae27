"""Compares the rows and cells of two twins' tables."""

import re
from collections.abc import Iterator
from functools import cached_property

from ptodoc.checks.twin_alignment import align, moved, overlap
from ptodoc.checks.twin_outline import marks_of
from ptodoc.checks.twin_statements import (
    ADDRESS,
    Conflict,
    Statement,
    Stretch,
    are_spelt_out,
    conflict,
    versus,
    words,
)
from ptodoc.model.page import Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.model.twins import in_english

_ONLY_CODE = re.compile(r"(?:`[^`]+`|[\s,，、/+])+")
_ONLY_VALUES = re.compile(r"(?:`[^`]+`|[a-zA-Z]*\d\w*+|[^\w`])+", re.ASCII)


class _Row:
    def __init__(self, cells: tuple[Passage, ...], settings: Settings) -> None:
        self.cells = [Statement(cell, settings) for cell in cells]
        self.name = marks_of(ADDRESS.sub(" ", cells[0].text)) or frozenset(
            re.findall(r"^\d+$", cells[0].text)
        )

    @cached_property
    def marks(self) -> frozenset[str]:
        return marks_of(" ".join(ADDRESS.sub(" ", cell.passage.text) for cell in self.cells))

    @cached_property
    def subjects(self) -> frozenset[str]:
        """One row may be about several types or ops, to which the twin gives a row each."""
        return self.cells[0].dtypes or self.name


def table_conflicts(english: Table, chinese: Table, settings: Settings) -> Iterator[Conflict]:
    left, right = ([_Row(cells, settings) for cells in table.rows] for table in (english, chinese))
    pairs = _pairs(left, right)
    is_regrouped = len(left) != len(right)
    for i, j in pairs.items():
        one, other = left[i], right[j]
        grouped = is_regrouped and (one.subjects < other.subjects or other.subjects < one.subjects)
        for column in range(grouped, len(english.header)):
            if message := _cell_conflict(one, other, column, settings):
                message = f"in column {_brief(english.header[column])}, {message}"
                yield Conflict(one.cells[column].passage, other.cells[column].passage, message)
    for cell, near in _lone(left, right, pairs):
        yield Conflict(cell, None, f"the Chinese table has no row for {_brief(cell)}", near or chinese.line)
    for cell, near in _lone(right, left, {j: i for i, j in pairs.items()}):
        yield Conflict(None, cell, f"the English table has no row for {_brief(cell)}", near or english.line)


def _score(one: _Row, other: _Row) -> float:
    return 0.1 + overlap(one.name, other.name) + overlap(one.marks, other.marks)


def _pairs(left: list[_Row], right: list[_Row]) -> dict[int, int]:
    in_order = align(left, right, lambda row: row.name or row.marks, _score)
    # A row that was moved must not be compared with whichever row took its place.
    pairs = {i: j for i, j in in_order.items() if left[i].name == right[j].name}
    pairs |= moved(left, right, pairs, lambda a, b: bool(a.name) and a.name == b.name)
    taken = set(pairs.values())
    pairs |= {i: j for i, j in in_order.items() if i not in pairs and j not in taken}
    return pairs | moved(left, right, pairs, lambda a, b: overlap(a.marks, b.marks) > 0.6)


def _lone(rows: list[_Row], twins: list[_Row], pairs: dict[int, int]) -> Iterator[tuple[Passage, int]]:
    """The first cell of each row without a twin, and the line of the twin's row that it would follow."""
    if len(pairs) == len(rows):
        return
    groups = {row.subjects for row in twins if len(row.subjects) > 1} - {row.subjects for row in rows}
    grouped = frozenset().union(*groups)
    near = 0
    for index, row in enumerate(rows):
        if index in pairs:
            near = twins[pairs[index]].cells[0].passage.line
        elif not (row.subjects and row.subjects <= grouped):
            yield row.cells[0].passage, near


def _cell_conflict(one: _Row, other: _Row, column: int, settings: Settings) -> str:
    english, chinese = one.cells[column], other.cells[column]
    if english.passage.text == chinese.passage.text:
        return ""
    texts = [in_english(settings.parity, cell.passage.text) for cell in (english, chinese)]
    differs = versus(_brief(english.passage), _brief(chinese.passage))
    if (status := _status(texts[0], settings)) and _status(texts[1], settings) not in ("", status):
        return differs
    # Words move between the cells of a row in translation, and bare values do not.
    is_bare = all(_ONLY_VALUES.fullmatch(text) for text in texts)
    around = ([english], [chinese]) if is_bare else (one.cells, other.cells)
    if message := conflict(english, chinese, *map(Stretch, around)):
        return message
    is_code = all(_ONLY_CODE.fullmatch(text) for text in texts) and are_spelt_out(*texts)
    return differs if is_code and not english.dtypes and set(words(texts[0])) != set(words(texts[1])) else ""


def _status(text: str, settings: Settings) -> str:
    word = text.strip("*` \ufe0f")
    statuses = settings.parity.statuses.items() if len(word) < 30 else ()
    return next((name for name, names in statuses if says((f"^(?:{names})$",), word)), "")


def _brief(cell: Passage) -> str:
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)|\*\*", r"\1", cell.text[:300]).replace("`", "")
    return f"`{text[:60]}`" if text else "(empty)"
