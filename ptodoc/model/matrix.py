"""A status matrix: one row per assembler op, in counted groups, with totals in the prose."""

from msgspec import Struct

from ptodoc.model.compiler import Mention
from ptodoc.model.finding import Place
from ptodoc.model.settings.matrix import Mark

AVAILABLE = "available"


class MarkCell(Struct, frozen=True, array_like=True, gc=False):
    heading: str
    mark: Mark
    place: Place  # of the mark
    opposite: str  # the word that a fix writes
    unread: bool = False  # it holds something that is neither a mark nor a dash


class StatusRow(Struct, frozen=True, array_like=True):
    mnemonic: str
    place: Place
    intrinsics: tuple[Mention, ...]  # the words of its intrinsic cell that claim to be ops
    cells: dict[str, MarkCell]  # by a key of `matrix.frontends` or `matrix.tests`, or AVAILABLE
    remarks: str = ""  # the text of its other cells
    is_ragged: bool = False  # it has more or fewer cells than the header

    def mark(self, column: str) -> Mark:
        return self.cells[column].mark if column in self.cells else "none"


class StatedCount(Struct, frozen=True, array_like=True):
    """A number that a page states, and what its rows give."""

    subject: str
    place: Place
    stated: int
    counted: int
    doubtful: int = 0  # further rows that may count: those without an op, or with a mark of their own
    restated: bool = False  # other numbers on the page repeat it, or add up to it
    doubt: str = ""  # why it may not be meant as a count of today's whole table
    columns: tuple[str, ...] = ()  # whose marks it counts
    names_release: bool = False  # which may or may not be today's


class Matrix(Struct, frozen=True):
    place: Place  # of the header row
    rows: tuple[StatusRow, ...]
    figures: tuple[StatedCount, ...]
    excluded: int  # how many assembler ops it says that it leaves out
    slip: str  # what is wrong with its rows, so that counting them proves nothing


class Matrices(Struct, frozen=True):
    pages: tuple[Matrix, ...]
    problems: tuple[str, ...]  # why a configured page could not be read, with the remedy
