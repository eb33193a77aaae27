"""Reads what a page says about element types and layouts, from its sentences and tables."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.dtype import COLUMN_MAJOR, Mention, dtypes_in
from ptodoc.model.finding import Place
from ptodoc.model.page import Block, Heading, Page, Paragraph, Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says

# Between two types of one list: separators, a remark on the first, or a type that is not in the vocabulary.
_JOINT = re.compile(
    r"(?:[\s`*,，、/|\\]|\b(?:or|and)\b|[或和与及者以]|\b(?:unsigned|signed|int|short|long|char|double|bool)\b)*",
    re.ASCII | re.IGNORECASE,
)
_STOP = re.compile(r"[。；;]|(?<!e\.g)(?<!i\.e)\.(?=\s|$)")
_FULL_STOP = re.compile(r"。|(?<!e\.g)(?<!i\.e)\.(?=\s|$)")
_QUALIFIER = re.compile(
    r"[\s`*]*(?:only\s+)?(?:[(（](?![^)）]*(?:一致|相同|same|like|as on))|(?:for|on)\b|仅?(?:适用于|用于))",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")
_NEAR = 300  # characters: a very long line must not be read once for each list in it
_LABEL = 120


Kind = Literal["closed", "open", "denial"]


class Claim(Struct, frozen=True, array_like=True):
    """A closed list is all that is supported; an open one is some of it; a denial, some of what is not."""

    kind: Kind
    targets: tuple[str, ...]  # none when the page speaks of the op as such
    dtypes: dict[str, Place]  # or COLUMN_MAJOR
    place: Place
    section: int = 0  # the line of its heading


def claims_of(page: Page, settings: Settings) -> Iterator[Claim]:
    reader = ListReader(page.path, settings)
    parents: list[Paragraph] = []  # the paragraphs and list items that lead up to a block, outermost first
    for headings, block in page.outline():
        parents = [] if isinstance(block, Heading) else [p for p in parents if _leads_to(p, block)]
        context = [above.body.text[:_LABEL] for above in (*headings[1:], *parents)]
        claims: Iterator[Claim] = iter(())
        if isinstance(block, Table):
            claims = reader.table(block, context)
        elif isinstance(block, Paragraph):
            claims = reader.sentences(block.body, context)
            if block.role in ("item", "title") or re.search(r"[:：*]\s*$", block.body.text[-_LABEL:]):
                parents = [*(p for p in parents if p.depth < block.depth), block]
        yield from (replace(claim, section=headings[-1].line if headings else 0) for claim in claims)


def _leads_to(parent: Paragraph, block: Block) -> bool:
    if parent.role == "title":  # of a tab or an admonition, whose content is indented
        return block.body.columns[0] > parent.body.columns[0] - 5 and block.body.columns[0] > 2
    if block.depth != parent.depth:
        return block.depth > parent.depth
    return not (isinstance(block, Paragraph) and block.role in ("item", "title")) and (
        parent.role == "item" or block.line <= parent.end_line + 2
    )


class ListReader:
    def __init__(self, path: str, settings: Settings) -> None:
        self.path = path
        self.settings = settings
        self.cues = settings.dtypes.cues

    def sentences(self, passage: Passage, context: Sequence[str]) -> Iterator[Claim]:
        text = passage.text
        runs = self._runs(text)
        layout = says(self.cues.any_layout, text[:_NEAR])
        if not (runs or layout) or says(self.cues.aside, "\n".join(context[-2:])):
            return
        around = self._innermost_targets(context)
        if layout and not says((*self.cues.aside, *self.cues.denials), text):
            at = passage.place(self.path, *layout.span())
            yield Claim("open", self._targets(text) or around, {COLUMN_MAJOR: at}, at)
        start, last = 0, None
        for run, following in zip(runs, [*runs[1:], None], strict=False):
            lead = text[max(start, run[0].start - _NEAR) : run[0].start]
            if _FULL_STOP.search(lead):
                last = None
            rest = text[run[-1].end : following[0].start if following else None][:_NEAR]
            tail = _STOP.split(rest)[0]
            if following and not _QUALIFIER.match(tail):
                tail = ""  # it leads up to the next list
            start = run[-1].end + len(tail)
            lead = _FULL_STOP.split(lead)[-1]
            targets = (self._targets(tail) if _QUALIFIER.match(tail) else ()) or self._targets(lead)
            kind = self._kind(lead, tail, context[-1] if context else "", bool(targets), last)
            if kind:
                yield self._claim(kind, targets or around, passage, run)
            last = kind or "aside"

    def _kind(self, lead: str, tail: str, parent: str, targeted: bool, last: str | None) -> Kind | None:
        """`last` is what the sentence's previous list was."""
        cues = self.cues
        introduced = says(cues.lists, _BRACKETED.sub("", lead))
        if last == "aside" or says(cues.aside, lead) or says(cues.aside, tail):
            return None
        if denied := says(cues.denials, lead[-40:]) or (not introduced and says(cues.denials, tail)):
            # Anything more than a target may narrow it, as in "not supported with a column-major source".
            return "denial" if self._is_bare(tail.replace(denied[0], "")) else None
        if not introduced:
            if last in ("closed", "open") and targeted and self._is_bare(lead):
                return "open" if last == "open" else "closed"
            if last is None and says(cues.lists, _BRACKETED.sub("", parent)) and len(lead) < 40:
                return "closed" if targeted and self._is_bare(lead) else "open"
            return None
        return "open" if says(cues.open, lead) or says(cues.open, tail) else "closed"

    def _is_bare(self, text: str) -> bool:
        """Whether the text holds little but names of targets."""
        if self._targets(text):
            text = re.sub(r"[(（].*?[)）]|(?<![a-z])(?:Atlas|Ascend)|\S*系列产品", "", text)
        return len(re.findall(r"[A-Za-z]{4,}|[^\W\0-\x7f]{3,}", text)) <= bool(self._targets(text))

    def table(self, table: Table, context: Sequence[str]) -> Iterator[Claim]:
        if says(self.cues.aside, "\n".join(context[-2:])):
            return
        around = self._innermost_targets(context)
        columns = [(head, self._targets(head.text), self._only_types(head)) for head in table.header[1:]]
        for first, *cells in table.rows:
            row = (first, self._targets(first.text), self._only_types(first))
            for column, cell in zip(columns, cells, strict=True):
                # Targets may run either way, and types or their caption run the other.
                (_, targets, _), (label, _, types) = (column, row) if column[1] else (row, column)
                if targets and not says(self.cues.aside, label.text):
                    yield from self._cell(cell, targets, label, types)
                elif row[2] and self._answer(column[0]) == "open":  # a column headed "Supported"
                    yield from self._cell(cell, around, first, row[2])

    def captioned(self, caption: Passage, cell: Passage) -> Iterator[Claim]:
        """A cell may be a bare list, where its caption says what the list is."""
        listed = self._only_types(cell)
        if listed and says(self.cues.lists, caption.text) and not says(self.cues.aside, caption.text):
            yield self._claim("closed", self._targets(caption.text), cell, listed)
        else:
            yield from self.sentences(cell, ())

    def _cell(
        self, cell: Passage, targets: tuple[str, ...], label: Passage, types: Sequence[Mention]
    ) -> Iterator[Claim]:
        at = cell.place(self.path)
        if types and (answer := self._answer(cell)):
            yield Claim(answer, targets, {mention.dtype: at for mention in types}, at)
        elif (listed := self._only_types(cell)) and says(self.cues.lists, label.text):
            yield self._claim("closed", targets, cell, listed)
        elif says(self.cues.any_layout, f"{label.text}: {cell.text}"[:_NEAR]):
            yield Claim("open", targets, {COLUMN_MAJOR: at}, at)

    def _answer(self, cell: Passage) -> Literal["open", "denial"] | None:
        word = cell.text.strip("*_` .。")
        if any(re.fullmatch(cue, word, re.IGNORECASE) for cue in self.cues.yes):
            return "open"
        return "denial" if any(re.fullmatch(cue, word, re.IGNORECASE) for cue in self.cues.no) else None

    def _only_types(self, cell: Passage) -> list[Mention]:
        runs = self._runs(cell.text)
        outside = cell.text[: runs[0][0].start] + cell.text[runs[0][-1].end :] if len(runs) == 1 else "more"
        return [] if re.search(r"\w", outside) else runs[0]

    def _runs(self, text: str) -> list[list[Mention]]:
        runs: list[list[Mention]] = []
        for mention in dtypes_in(text, self.settings.dtypes):
            between = text[runs[-1][-1].end : mention.start] if runs else ""
            # An alias in brackets, as in "`half` (fp16), `float`".
            is_alias = bool(runs) and mention.dtype == runs[-1][-1].dtype
            if runs and _JOINT.fullmatch(re.sub(r"[()（）]" if is_alias else r"^`?[)）]", "", between)):
                runs[-1].append(mention)
            else:
                runs.append([mention])
        return runs

    def _targets(self, text: str) -> tuple[str, ...]:
        return tuple(name for name, target in self.settings.api.targets.items() if says(target.names, text))

    def _innermost_targets(self, context: Sequence[str]) -> tuple[str, ...]:
        return next(filter(None, map(self._targets, reversed(context))), ())

    def _claim(self, kind: Kind, targets: tuple[str, ...], passage: Passage, run: Sequence[Mention]) -> Claim:
        firsts = {mention.dtype: mention for mention in reversed(run)}
        dtypes = {
            m.dtype: passage.place(self.path, m.start, m.end)
            for m in sorted(firsts.values(), key=lambda m: m.start)
        }
        return Claim(kind, targets, dtypes, passage.place(self.path, run[0].start, run[-1].end))
