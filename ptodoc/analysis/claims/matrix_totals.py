"""The totals that the prose around a status matrix states, and what the rows give."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ptodoc.analysis.claims.sentences import clauses, range_at
from ptodoc.model.finding import Place
from ptodoc.model.matrix import StatedCount, StatusRow
from ptodoc.model.page import Heading, Page, Paragraph, Passage
from ptodoc.model.settings.matrix import MatrixSettings, Total
from ptodoc.model.settings.section import says

_NEAR = 200  # characters
# Each keeps the length, so that offsets hold.
_PLAIN = str.maketrans("*`（），；：／", "  (),;:/")
_NUMBER = re.compile(r"(?<![\w.#/-])\d{1,9}(?![\w%/-]|\.\d)", re.ASCII)
_BREAKDOWN = re.compile(r"[^\d().,;。]{0,20}\(([^()]*)\)")
_RELEASE = re.compile(r"\b(?:in|as of|at) (?:release |version |v)?\d+\.\d[^;]*@", re.IGNORECASE)
_PART = re.compile(r"[^,;+、和]+")


class Counted(NamedTuple):
    """What a figure counts."""

    subject: str
    total: Total
    aside: tuple[str, ...] = ()  # "74 tests (8 distributed)" may mean 74 in all, or 74 and 8 more

    def figure(self, place: Place, stated: int, rows: Sequence[StatusRow]) -> StatedCount:
        verdicts = [self._includes(row) for row in rows]
        counts = verdicts.count(True), verdicts.count(None)
        return StatedCount(self.subject, place, stated, *counts, columns=self.total.columns)

    def _includes(self, row: StatusRow) -> bool | None:
        """Whether a row counts. None where the page's author may or may not have counted it."""
        columns, mark = self.total.columns, self.total.mark
        unread = any(row.cells[column].unread for column in columns if column in row.cells)
        marks = [row.mark(column) == mark for column in columns]
        if mark == "none" or not columns:
            return all(marks) and ((bool(row.mnemonic) and not unread) or None)
        if any(marks):
            is_sure = any(row.mark(column) == mark for column in columns if column not in self.aside)
            return (is_sure and bool(row.mnemonic)) or None
        return None if unread else False


def stated_totals(
    page: Page, rows: Sequence[StatusRow], groups: Sequence[str], settings: MatrixSettings
) -> list[StatedCount]:
    """`groups` are the titles of the table's groups of rows."""
    present = {column for row in rows for column in row.cells}
    found: dict[Place, StatedCount] = {}
    for subject, total in settings.totals.items():
        if total.columns and present.isdisjoint(total.columns):
            continue
        for passage, phrase in _phrases(page, total.phrases):
            parts = list(_breakdown(phrase, total, settings))
            told = {column for part, _ in parts for column in part.total.columns}
            aside = tuple(told) if told < set(total.columns) else ()
            context = _context(page, passage, phrase.start(1))
            doubt, names_release = _doubt(context, groups, settings), bool(_RELEASE.search(context))
            for count, (start, end) in [(Counted(subject, total, aside), phrase.span(1)), *parts]:
                place = passage.place(page.path, start, end)
                figure = count.figure(place, int(passage.text[start:end]), rows)
                found[place] = replace(figure, doubt=doubt, names_release=names_release)
    restated = _restated(page, found)
    # Where the page gives the right count too, the other figure may count something else.
    right = {f.subject for f in found.values() if f.stated == f.counted}
    return [
        replace(f, restated=f.stated in restated if _is_of_all(f, settings) else f.subject in right)
        for f in found.values()
    ]


def stated_exclusions(page: Page, settings: MatrixSettings) -> int:
    found = _phrases(page, settings.excluded)
    told = ((int(number[1]), _context(page, passage, number.start(1))) for passage, number in found)
    return next((count for count, context in told if not says(settings.former_cues, context)), 0)


def _doubt(context: str, groups: Sequence[str], settings: MatrixSettings) -> str:
    if says(settings.former_cues, context):
        return "the figure may be that of an earlier release"
    lead = context.partition("@")[0].casefold()
    if group := next((title for title in groups if title and title.casefold() in lead), ""):
        return f'the figure may count only the rows under "{group}"'
    return "the figure may be a bound, a goal or a part" if says(settings.inexact_cues, context) else ""


def _context(page: Page, passage: Passage, offset: int) -> str:
    """The heading of a figure's section, a semicolon, and its clause with `@` before the figure."""
    start, end = range_at(clauses(passage.text), offset)
    before, after = passage.text[max(start, offset - _NEAR) : offset], passage.text[offset:end][:_NEAR]
    above = reversed(page.blocks[: page.index_at(passage.line)])
    heading = next((block for block in above if isinstance(block, Heading)), None)
    section = heading.body.text if heading and heading.level > 1 else ""
    return " ".join(f"{section}; {before}@{after}".split())


def _paragraphs(page: Page) -> list[Passage]:
    return [block.body for block in page.blocks if isinstance(block, Paragraph)]


def _phrases(page: Page, phrases: Sequence[str]) -> Iterator[tuple[Passage, re.Match[str]]]:
    """The phrases whose figure is a whole number, and not the end of a date or a version."""
    patterns = [re.compile(phrase.replace(" ", r"\s*"), re.IGNORECASE) for phrase in phrases]
    for passage in _paragraphs(page):
        text = passage.text.translate(_PLAIN)
        numbers = {number.span() for number in _NUMBER.finditer(text)}
        for found in (found for pattern in patterns for found in pattern.finditer(text)):
            if found.lastindex and found.span(1) in numbers:
                yield passage, found


def _breakdown(
    phrase: re.Match[str], whole: Total, settings: MatrixSettings
) -> Iterator[tuple[Counted, tuple[int, int]]]:
    """The parts of a total, such as the two in "9 lack a test (7 regular and 2 distributed)"."""
    text = re.sub(r"\band\b", "  ,", phrase.string)
    if not (brackets := _BREAKDOWN.match(text, phrase.end())):
        return
    for part in _PART.finditer(text, *brackets.span(1)):
        numbers = list(_NUMBER.finditer(text, *part.span()))
        rest = _NUMBER.sub("", part[0]).strip()
        for subject, total in settings.totals.items() if len(numbers) == 1 else ():
            column = total.columns[0] if len(total.columns) == 1 else ""
            is_part = column in whole.columns and column in settings.parts and total.mark == whole.mark
            if is_part and re.fullmatch(settings.parts[column], rest, re.IGNORECASE):
                yield Counted(subject, total), numbers[0].span()


def _restated(page: Page, figures: dict[Place, StatedCount]) -> set[int]:
    """The numbers that no phrase reads, and each paragraph's sum of them."""
    found: set[int] = set()
    for passage in _paragraphs(page):
        numbers = _NUMBER.finditer(passage.text)
        unread = [int(n[0]) for n in numbers if passage.place(page.path, *n.span()) not in figures]
        found.update(unread, [sum(unread)] if unread else [])
    return found


def _is_of_all(figure: StatedCount, settings: MatrixSettings) -> bool:
    """Whether a figure counts all ops. Smaller ones equal other numbers by chance."""
    return not settings.totals[figure.subject].columns
