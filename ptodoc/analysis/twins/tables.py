"""Compares the rows and cells of two twins' tables."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from ptodoc.analysis.twins.alignment import align, moved, overlap
from ptodoc.analysis.twins.conflict import STRUCTURE, Conflict, sides, subject, versus
from ptodoc.analysis.twins.numbers import ADDRESS
from ptodoc.analysis.twins.outline import marks_of
from ptodoc.analysis.twins.pairs import in_english
from ptodoc.analysis.twins.statements import Statement, Stretch, are_spelt_out, conflicts, words
from ptodoc.model.page import Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says

_ONLY_CODE = re.compile(r"(?:`[^`]+`|[\s,，、/+])+")
_ONLY_VALUES = re.compile(r"(?:`[^`]+`|[a-zA-Z]*\d\w*+|[^\w`])+", re.ASCII)
_NAME = re.compile(r"(?:`[^`]*+`| ?[/,] ?|[^\s`])++")
_GROUP = re.compile(r"[/,，、]|\.\.(?!\.)[^\s`/]|` *(?:and|or|[和或与]) *`")


class _Lack(NamedTuple):
    cell: Passage  # the first of a row without a twin
    near: int  # the line of the twin's row that it would follow
    message: str
    rows: list[str]


class _Row:
    def __init__(self, cells: tuple[Passage, ...], settings: Settings) -> None:
        self.cells = cells
        self._settings = settings
        self.label = ADDRESS.sub("]", cells[0].text)
        self.name = frozenset({self.label}) if self.label.isdigit() else marks_of(self.label)

    @cached_property
    def marks(self) -> frozenset[str]:
        text = ADDRESS.sub(" ", " ".join(cell.text for cell in self.cells))
        return marks_of(in_english(self._settings.parity, text))

    @cached_property
    def subjects(self) -> frozenset[str]:
        """One row may be about several types or ops, to which the twin gives a row each."""
        return Statement(self.cells[0], self._settings).dtypes or self.name


def table_conflicts(
    english: Table, chinese: Table, spare: tuple[list[Table], list[Table]], settings: Settings
) -> Iterator[Conflict]:
    """`spare` has each page's tables nearby that lack a twin: one page may split what the other joins."""
    left, right = ([_Row(cells, settings) for cells in table.rows] for table in (english, chinese))
    if message := _why_incomparable(english, chinese, left, right):
        # The cells are not compared, but whatever only one table names is still a fault of its own.
        marks = _marks(left), _marks(right)
        subjects = sides(*(map("in a table: {}".format, sorted(marks[at] - marks[1 - at])) for at in (0, 1)))
        shape = f"tables of {len(english.header)} and {len(chinese.header)} columns"
        yield Conflict(english.body, chinese.body, message, (shape, *subjects), rule=STRUCTURE)
        return
    pairs = _pairs(left, right)
    for i, j in pairs.items():
        one, other, first = left[i], right[j], 0
        if len(left) != len(right) and one.name != other.name:
            first = one.subjects < other.subjects or other.subjects < one.subjects
            if not first and overlap(one.marks, other.marks) < 0.5:
                continue  # they may only happen to stand in the same place
        for column in range(first, len(english.header)):
            if _are_examples(english.header[column], one.cells[column], other.cells[column]):
                continue
            for found in _cell_conflicts(one, other, column, settings):
                head, row = _brief(english.header[column]), " ".join(sorted(one.name))
                subjects = tuple(subject(f"{row} {head}: {each}") for each in found.subjects)
                yield found._replace(message=f"in column {head}, {found.message}", subjects=subjects)
    more = [[_Row(cells, settings) for table in tables for cells in table.rows] for tables in spare]
    for cell, near, lack, rows in _lacks(left, right + more[1], pairs):
        yield Conflict(cell, None, f"the Chinese table has {lack}", sides(rows, ()), near or chinese.line)
    for cell, near, lack, rows in _lacks(right, left + more[0], {j: i for i, j in pairs.items()}):
        yield Conflict(None, cell, f"the English table has {lack}", sides((), rows), near or english.line)


def _marks(rows: list[_Row]) -> frozenset[str]:
    return frozenset().union(*(row.marks for row in rows))


def _why_incomparable(english: Table, chinese: Table, left: list[_Row], right: list[_Row]) -> str:
    if len(english.header) != len(chinese.header):
        return versus(f"a table of {len(english.header)} columns", f"one of {len(chinese.header)}")
    is_other = [row.name for row in left] != [row.name for row in right] and _are_unrelated(left, right)
    return "the twins have different tables here" if is_other else ""


def _are_unrelated(left: list[_Row], right: list[_Row]) -> bool:
    few, many = sorted((_marks(left), _marks(right)), key=len)
    return len(many) > 3 and 5 * len(few & many) < 2 * max(1, len(few))


def _score(one: _Row, other: _Row) -> float:
    return 0.1 + overlap(one.name, other.name) + overlap(one.marks, other.marks)


def _pairs(left: list[_Row], right: list[_Row]) -> dict[int, int]:
    in_order = align(left, right, lambda row: row.name or row.marks, _score)
    uses = Counter(row.name for row in left)

    def is_same(one: _Row, other: _Row) -> bool:
        if one.name and uses[one.name] == 1:
            return one.name == other.name
        return len(one.marks) > 2 and one.marks == other.marks

    # A row that was moved must not be compared with whichever row took its place.
    pairs = {i: j for i, j in in_order.items() if is_same(left[i], right[j])}
    pairs |= moved(left, right, pairs, is_same)
    taken = set(pairs.values())
    pairs |= {i: j for i, j in in_order.items() if i not in pairs and j not in taken}
    return pairs | moved(left, right, pairs, lambda a, b: overlap(a.marks, b.marks) > 0.6)


def _lacks(rows: list[_Row], twins: list[_Row], pairs: dict[int, int]) -> Iterator[_Lack]:
    """A row is known by a name that stands alone in its first cell. Other rows can only be counted."""
    if len(pairs) == len(rows):
        return
    own = {row.subjects for row in rows}
    groups = [row for row in twins if row.subjects not in own and _GROUP.search(row.label)]
    grouped = frozenset().union(*(row.subjects for row in groups), _listed(twins) - _listed(rows))
    has_range = any(".." in row.label for row in groups)
    uses = Counter(word for row in rows for word in row.name)
    lacking = {word for word in uses if uses[word] == 1}.difference(*(row.name for row in twins))
    near, unnamed, surplus = 0, [], len(rows) - len(twins)
    for index, row in enumerate(rows):
        first = row.cells[0]
        if index in pairs:
            near = twins[pairs[index]].cells[0].line
        elif has_range or (row.subjects and row.subjects <= grouped):
            surplus -= 1
        elif row.name & lacking and _NAME.fullmatch(row.label):
            surplus -= 1
            yield _Lack(first, near, f"no row for {_brief(first)}", [f"row {_brief(first)}"])
        else:
            unnamed.append((first, near))
    if unnamed and surplus > 0:
        yield _Lack(*unnamed[0], "fewer rows than this one", ["a further row"] * surplus)


def _listed(rows: list[_Row]) -> frozenset[str]:
    """The names that fill cells after the first: one row may gather what the twin has a row each for."""
    cells = (cell for row in rows for cell in row.cells[1:] if _ONLY_CODE.fullmatch(cell.text))
    return marks_of(" ".join(cell.text for cell in cells))


def _cell_conflicts(one: _Row, other: _Row, column: int, settings: Settings) -> list[Conflict]:
    cells = one.cells[column], other.cells[column]
    if cells[0].text == cells[1].text:
        return []
    status = _status(cells[0].text, settings)
    if status and (translated := _status(cells[1].text, settings)) not in ("", status):
        return [Conflict(*cells, versus(*map(_brief, cells)), (f"en {status}, zh {translated}",))]
    texts = [in_english(settings.parity, cell.text) for cell in cells]
    english, chinese = (Statement(cell, settings) for cell in cells)
    if english.may_contradict(chinese):
        # Words move between the cells of a row in translation, and bare values do not.
        is_bare = all(_ONLY_VALUES.fullmatch(text) for text in texts)
        around = ([cell] for cell in cells) if is_bare else (one.cells, other.cells)
        stretches = (Stretch([Statement(cell, settings) for cell in side]) for side in around)
        if found := list(conflicts(english, chinese, *stretches)):
            return found
    if not _is_other_code(*texts) or english.dtypes:
        return []
    left, right = (set(words(text)) for text in texts)
    return [Conflict(*cells, versus(*map(_brief, cells)), sides(sorted(left - right), sorted(right - left)))]


def _are_examples(head: Passage, *cells: Passage) -> bool:
    """Whether a column holds examples, for which each twin may pick its own names."""
    lists = [[span.value for span in cell.spans if span.kind == "code"] for cell in cells]
    are_names = all(len(names) > 1 and all(re.fullmatch(r"[\w.:]+", n) for n in names) for names in lists)
    return are_names and bool(re.search(r"example|typical|e\.g\.", head.text, re.IGNORECASE))


def _is_other_code(*texts: str) -> bool:
    if not (all(_ONLY_CODE.fullmatch(text) for text in texts) and are_spelt_out(*texts)):
        return False
    short, long = sorted(map(words, texts), key=len)
    # One twin may only name the op of which the other shows a use.
    is_use = short == long[:1] and any(re.match(r"`[\w.]+[ (][^`]+`$", text) for text in texts)
    return set(short) != set(long) and not is_use


def _status(text: str, settings: Settings) -> str:
    word = text.strip("*` \ufe0f")
    return _status_of(word, tuple(settings.parity.statuses.items())) if len(word) < 30 else ""


@lru_cache(maxsize=1024)
def _status_of(word: str, statuses: tuple[tuple[str, str], ...]) -> str:
    return next((name for name, names in statuses if says((f"^(?:{names})$",), word)), "")


def _brief(cell: Passage) -> str:
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)|\*\*", r"\1", cell.text[:300]).replace("`", "")
    return f"`{text[:60]}`" if text else "(empty)"
