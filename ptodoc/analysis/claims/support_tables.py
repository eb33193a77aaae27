"""Claims about backends in tables."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from ptodoc.analysis.claims.support import SupportClaim, op_named
from ptodoc.analysis.claims.target_names import plain, targets_named
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit
from ptodoc.model.page import Passage, Table
from ptodoc.model.settings.section import says
from ptodoc.model.strings import IN_BRACKETS

_Said = Literal["implemented", "missing"]
_REMARK = re.compile(rf"\s*{IN_BRACKETS}$")


def row_op(facts: Facts, path: str, row: tuple[Passage, ...]) -> Op | None:
    """The op that a row's first cell names, or its second after a number or a category."""
    for cell in row[:2]:
        links = cell.of("link")
        if op := op_named(facts, plain(cell.text), path, links[0].value if links else ""):
            return op
    return None


def status_claims(facts: Facts, path: str, table: Table, context: str) -> Iterator[SupportClaim]:
    """`context` is the heading and the lead-in, which tell a status table from one of other ticks."""
    settings = facts.settings
    if not says(settings.backends.status_cues, f"{context} {table.body.text}") and context:
        return
    columns = {
        at: found for at, head in enumerate(table.header) if (found := targets_named(settings, head.text))
    }
    if not columns and not _is_status_head(facts, table):
        return
    words = StatusWords(facts, table)
    for row in table.rows:
        if not columns:
            yield from _target_row(facts, path, table, row, words)
        elif op := row_op(facts, path, row) or _own_op(facts, path, len(columns) == len(row)):
            for at, targets in columns.items():
                yield from words.claim(
                    op, targets, row[at], path, f"the {plain(table.header[at].text)} column"
                )


def _own_op(facts: Facts, path: str, applies: bool) -> Op | None:
    return next(iter(subjects_of(facts, path)), None) if applies else None


def _is_status_head(facts: Facts, table: Table) -> bool:
    """Whether the second column is "Status" or "Supported", and not the support of something."""
    head = plain(table.header[1].text) if len(table.header) > 1 else ""
    cue = says(facts.settings.backends.status_cues, head)
    return cue is not None and len(head) - len(cue[0]) < (6 if head.isascii() else 3)


def _target_row(
    facts: Facts, path: str, table: Table, row: tuple[Passage, ...], words: "StatusWords"
) -> Iterator[SupportClaim]:
    """The claim of one row of `| Backend | Status |`, on an op's page."""
    head, targets = plain(table.header[1].text), targets_named(facts.settings, row[0].text)
    if op := _own_op(facts, path, bool(targets)):
        yield from words.claim(op, targets, row[1], path, f"the {head} column for {plain(row[0].text)}")


class StatusWords:
    """Reads status cells, and writes them in the table's own words."""

    def __init__(self, facts: Facts, table: Table) -> None:
        backends = facts.settings.backends
        self.table = table
        self.known: dict[_Said, tuple[str, ...]] = {
            "implemented": backends.implemented_cells,
            "missing": backends.missing_cells,
        }
        self.meaning = {word.casefold(): said for said, words in self.known.items() for word in words}
        self._usual: dict[_Said, str] = {}

    def claim(
        self, op: Op, targets: tuple[str, ...], cell: Passage, path: str, where: str
    ) -> Iterator[SupportClaim]:
        text = plain(cell.text)
        word = _REMARK.sub("", text)
        said = self.meaning.get(word.casefold())
        # "No (emulated)" may not mean no; "Yes (half only)" still means yes, and its remark is a person's.
        if said == "implemented" or (said and word == text):
            start = cell.text.find(word)
            other = self.word_for("missing" if said == "implemented" else "implemented")
            fixable = word == text and start >= 0 and other
            edit = Edit(cell.place(path, start, start + len(word)), other) if fixable else None
            yield SupportClaim(op, said, targets, cell.place(path), f"{where} says `{text}`", edit)

    def word_for(self, said: _Said) -> str:
        if said not in self._usual:
            cells = Counter(plain(cell.text) for row in self.table.rows for cell in row)
            used = [word for word, _ in cells.most_common() if word.casefold() in self.meaning]
            kinds = [_script(word) for word in used] or ["latin"]
            is_chinese = _script(self.table.body.text) == "chinese" and "symbol" not in kinds
            script = "chinese" if is_chinese else kinds[0]
            own = (word for word in used if self.meaning[word.casefold()] == said)
            alike = (word for word in self.known[said] if _script(word) == script)
            self._usual[said] = next(own, "") or next(alike, "")
        return self._usual[said]


def _script(word: str) -> str:
    if word.isascii():
        return "latin"
    return "chinese" if any("\u4e00" <= letter <= "\u9fff" for letter in word) else "symbol"
