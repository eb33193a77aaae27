"""Claims about backends in tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from ptodoc.analysis.claims.support import SupportClaim, op_named
from ptodoc.analysis.claims.target_names import plain, targets_named, without_targets
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit
from ptodoc.model.page import Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.model.strings import IN_BRACKETS

_Said = Literal["implemented", "missing"]
_PARTIAL = "the cell may be about one form of the op"
_LONGEST_TITLE = 120  # characters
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
    if not columns:
        yield from (claim for row in table.rows for claim in _target_row(facts, path, table, row, words))
        return
    ops = [row_op(facts, path, row) or _own_op(facts, path, len(columns) == len(row)) for row in table.rows]
    rows = [(op, row) for op, row in zip(ops, table.rows, strict=True) if op]
    labels = {(op.qualified, *(c.text for at, c in enumerate(row) if at not in columns)) for op, row in rows}
    forms = Counter(label[0] for label in labels)
    heads = {at: plain(table.header[at].text) for at in columns}
    narrow = {at for at, head in heads.items() if _has_condition(settings, head)}
    for (op, row), at in product(rows, columns):
        for claim in words.claim(op, columns[at], row[at], path, f"the {heads[at]} column"):
            is_partial = claim.says == "missing" and (at in narrow or forms[op.qualified] > 1)
            yield claim._replace(doubt=_PARTIAL) if is_partial else claim


def why_narrower(settings: Settings, table: Table, titles: Sequence[str]) -> str:
    """Why a status table need not say which targets have each op today, going by its titles and heads."""
    for text in map(plain, (*titles, *(head.text for head in table.header))):
        if says(settings.backends.narrowing_cues, without_targets(settings, text[-_LONGEST_TITLE:])):
            return f'"{text[-_LONGEST_TITLE:]}" narrows what the table is about'
    return ""


def _has_condition(settings: Settings, head: str) -> bool:
    """As "CPU (vectorised)" has. "CPU (simulator)" and "CPU (ON_CPU)" only name the target again."""
    remark = found[0] if (found := _REMARK.search(head)) else ""
    words = re.findall(r"\b[A-Z]?[a-z][a-z\d]+\b|[\u4e00-\u9fff]+", without_targets(settings, remark))
    return not all(says(settings.backends.target_words, word) for word in words)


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
        self._ragged = set(table.ragged)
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
            fixable = word == text and start >= 0 and other and cell.line not in self._ragged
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
