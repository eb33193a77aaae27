"""Reads what a page says about element types and layouts in its tables."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from ptodoc.analysis.claims.dtype_lists import BRACKETED, NEAR, ListReader, type_lists
from ptodoc.model.dtype import COLUMN_MAJOR, DtypeClaim, NamedType, dtypes_in
from ptodoc.model.page import Passage, Table
from ptodoc.model.settings.section import says

_NAMES = re.compile(r"`\w+`(?: ?[,/、] ?`\w+`)*")
_ITEM = re.compile(r"(?:^|[,，、])[ `]*(\w+)`?(?=$|[,，、])(?![^(（]*[)）])")
LABEL = 120  # characters


class TableReader(ListReader):
    """A cell may hold sentences, which go on from those before the table."""

    def table(self, table: Table, context: Sequence[str]) -> Iterator[DtypeClaim]:
        answers = {self._answer(cell): cell.text for row in table.rows for cell in row}
        for row in table.rows:
            for claim in (*self._by_target(table.header, row), *self._by_operand(table.header, row)):
                if claim.opposite is not None:
                    claim = replace(
                        claim, opposite=answers.get("open" if claim.kind == "denial" else "denial", "")
                    )
                yield self._in_context(claim, context)

    def in_cells(self, table: Table, context: Sequence[str]) -> Iterator[DtypeClaim]:
        """A sentence in a cell is read under its head and its row. A first cell is mostly a row's case."""
        first = 0 if says(self.settings.backends.constraints.sections, table.header[0].text) else 1
        for row in table.rows:
            for head, cell in zip(table.header[first:], row[first:], strict=True):
                if dtypes_in(cell.text, self.settings.dtypes) and not self._only_types(cell):
                    label = " ".join(each.text for each in row[:2] if each is not cell)
                    yield from self.sentences(cell, (*context, head.text[:LABEL], label[:LABEL]))

    def _by_target(self, header: Sequence[Passage], row: Sequence[Passage]) -> Iterator[DtypeClaim]:
        """Targets may run either way, and types or their caption run the other."""
        first, sources = row[0], self._only_types(row[0])
        names = tuple(cell.text for cell in row if _NAMES.fullmatch(cell.text) and not self._only_types(cell))
        for head, cell in zip(header[1:], row[1:], strict=True):
            named, label = (head, first) if self._targets(head.text) else (first, head)
            targets, run = self._targets(named.text), self._types_among(cell)
            if targets and len(sources) == 1 and run:  # what each type converts to
                yield DtypeClaim(
                    "open", targets, cell, run, (head.text,), ((header[0].text, sources[0].dtype),)
                )
            elif targets:
                claims = self._cell(cell, targets, label)
                yield from (replace(claim, about=(*names, *claim.about)) for claim in claims)
            elif self._answer(head) == "open" and sources:  # a column headed "Supported"
                yield from self._cell(cell, (), first)

    def _by_operand(self, header: Sequence[Passage], row: Sequence[Passage]) -> Iterator[DtypeClaim]:
        """A row that names an operand and lists its types, or has a column of types for each operand."""
        typed = [
            (head.text, cell, run)
            for head, cell in zip(header, row, strict=True)
            if says(self.cues.columns, head.text) and (run := self._only_types(cell))
        ]
        if not typed or self._targets(" ".join(each.text for each in (*header, row[0]))):
            return
        *others, (caption, cell, run) = typed
        if not others and _NAMES.fullmatch(row[0].text) and row[0] is not cell:
            yield DtypeClaim("closed", (), cell, run, (row[0].text,))
        elif others and all(len(types) == 1 for _, _, types in others):
            given = tuple((head, types[0].dtype) for head, _, types in others)
            yield DtypeClaim("open", (), cell, run, (caption,), given, conditional=True)

    def captioned(self, caption: Passage, cell: Passage) -> Iterator[DtypeClaim]:
        """A cell may be a bare list, where its caption says what the list is."""
        if self._only_types(cell):
            yield from self._cell(cell, self._targets(caption.text), caption)
        else:
            yield from self.sentences(cell, ())

    def _cell(self, cell: Passage, targets: tuple[str, ...], label: Passage) -> Iterator[DtypeClaim]:
        words, cues = label.text[:NEAR], self.cues
        claim = DtypeClaim("open", targets, cell, (), (words,), (), words, bool(says(cues.conditions, words)))
        if (types := self._only_types(label)) and (answer := self._answer(cell)):
            run = tuple(NamedType(each.dtype, 0, len(cell.text)) for each in types)
            yield replace(claim, kind=answer, run=run, opposite="")
        elif (run := self._only_types(cell)) and says((*cues.lists, *cues.columns), words):
            yield replace(claim, kind="aside" if says(cues.aside, words) else "closed", run=run)
        elif says(cues.any_layout, f"{words}: {cell.text}"[:NEAR]):
            yield replace(claim, run=(NamedType(COLUMN_MAJOR, 0, len(cell.text)),))

    def _answer(self, cell: Passage) -> Literal["open", "denial"] | None:
        word = cell.text.strip("*_` .。")
        if any(re.fullmatch(cue, word, re.IGNORECASE) for cue in self.cues.yes):
            return "open"
        return "denial" if any(re.fullmatch(cue, word, re.IGNORECASE) for cue in self.cues.no) else None

    def _only_types(self, cell: Passage) -> tuple[NamedType, ...]:
        runs = type_lists(cell.text, self.settings.dtypes)
        outside = cell.text[: runs[0][0].start] + cell.text[runs[0][-1].end :] if len(runs) == 1 else "more"
        return () if re.search(r"\w", outside) else tuple(runs[0])

    def _types_among(self, cell: Passage) -> tuple[NamedType, ...]:
        """Those of a list that also has unknown names. One with a remark is left out, as that may deny it."""
        if only := self._only_types(cell):
            return only
        named = dtypes_in(cell.text, self.settings.dtypes)
        items = {each.span(1) for each in _ITEM.finditer(cell.text)}
        is_list = re.fullmatch(r"[A-Z0-9_\s`,，、]*", BRACKETED.sub("", cell.text))
        return tuple(each for each in named if is_list and each[1:] in items)
