"""api/operand-table."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ptodoc.analysis.op_pages import loose, subjects_of
from ptodoc.model.api import Op, Overload, Parameter
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place
from ptodoc.model.page import Fence, Heading, Page, Paragraph, Passage, Table, prose_of
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.header import ops_named
from ptodoc.readers.cpp.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page

_RULE = "api/operand-table"
# "`a`", "**`a`**", "`a`, `b` and `c`" at the start of an item or a cell.
_LEADING = re.compile(r"(?:[*_\s,/、，]|and |和|与)*`([^`]+)`")
_SERIES = re.compile(r"%?([A-Za-z_]+)(\d) ?(?:\.{2,3}|[…~–/-]) ?%?(?:\1)?(\d)")
_NAME = re.compile(r"%?([A-Za-z_]\w*)(?:\.\.\.|…)?")


class _Listed(Struct, frozen=True):
    name: str
    place: Place


def check(facts: Facts, path: str) -> Iterator[Finding]:
    api = facts.settings.api
    for op in subjects_of(facts, path):
        page = read_page(facts, path)
        if listed := list(_listed(page, op, api)):
            shown = [
                s.overload.name for s in read_snippets(facts, path).declarations if s.overload.name != op.name
            ]
            variants = [
                o for name in dict.fromkeys(shown) for v in ops_named(facts, name) for o in v.overloads
            ]
            has_outputs = any(
                isinstance(b, Heading) and says(api.output_headings, b.body.text) for b in page.blocks
            )
            yield from _Comparison(op, variants, listed, _mentioned(page, api), has_outputs, api).findings()


def _listed(page: Page, op: Op, api: ApiSettings) -> Iterator[_Listed]:
    """The entries under an operands heading, or of an operand table that follows the op's signature."""
    after_signature = False
    for section in page.sections:
        in_section = bool(section.above) and says(api.operand_headings, section.above[-1].body.text)
        for block in section.blocks:
            if isinstance(block, (Fence, Heading)):
                after_signature = isinstance(block, Fence) and f"{op.name}(" in block.body.text
            elif isinstance(block, Table):
                bare = bool(says(api.operand_headings, block.header[0].text))
                for row in block.rows if in_section or (after_signature and bare) else ():
                    yield from _entries(page, row[0], bare)
            elif in_section and isinstance(block, Paragraph) and block.role == "item" and block.depth == 1:
                yield from _entries(page, block.body, bare=False)


def _entries(page: Page, passage: Passage, bare: bool) -> Iterator[_Listed]:
    at, spans = 0, []
    while found := _LEADING.match(passage.text, at):
        at = found.end()
        spans.append(found.span(1))
    for start, end in spans or ([(0, len(passage.text))] if bare else []):
        if name := _NAME.fullmatch(passage.text[start:end].strip("*")):
            yield _Listed(name[1], passage.place(page.path, start, end))


def _mentioned(page: Page, api: ApiSettings) -> set[str]:
    """An operand that the list leaves to the prose around it, or to the outputs, is still documented."""
    codes: list[str] = []
    for section in page.sections:
        heading = section.above[-1].body.text if section.above else ""
        passages = (passage for block in section.blocks for passage in prose_of(block))
        if says(api.operand_headings, heading):
            codes += (span.value for passage in passages for span in passage.of("code"))
        elif says(api.output_headings, heading):  # "`dst` holds the sum of `src`" does not document `src`
            codes += (entry.name for passage in passages for entry in _entries(page, passage, False))
    return {loose(name) for code in codes for name in _names(code)}


def _names(code: str) -> list[str]:
    """`src0...src3` covers `src1`, and the `src` of a form with one source."""
    if series := _SERIES.fullmatch(code):
        return [series[1], *(f"{series[1]}{n}" for n in range(int(series[2]), int(series[3]) + 1))]
    return [code]


class _Comparison:
    """A page may name an operand by its role, so an unknown name is wrong only if no operand is left."""

    def __init__(
        self,
        op: Op,
        variants: Sequence[Overload],
        listed: list[_Listed],
        mentioned: set[str],
        has_outputs: bool,
        api: ApiSettings,
    ) -> None:
        self.op = op
        self.overloads = (*op.overloads, *variants)
        self.listed = list({loose(entry.name): entry for entry in reversed(listed)}.values())[::-1]
        self.mentioned = mentioned | {loose(entry.name) for entry in listed}
        self.api = api
        self.unmatched = [entry for entry in self.listed if self._is_unmatched(entry.name)]
        # The first operand is the result. An outputs section shows it apart, and so do lists by role.
        self.result_apart = has_outputs or bool(self.unmatched)

    def findings(self) -> Iterator[Finding]:
        nearest = min(self.op.overloads, key=lambda overload: len(self._lacking(overload)))
        related = (Note(nearest.place, f"declared as {nearest.brief}"),)
        operands = {
            (o.name, o.kind): o for overload in self.overloads for o in overload.operands if not o.pack
        }
        names = [name for name, _ in operands]
        # Where one name is a tile in one overload and a scalar in another, the page may list both.
        free = [
            o for o in operands.values() if loose(o.name) not in self.mentioned or names.count(o.name) > 1
        ]
        extra, _ = self._pair_off(free)
        for entry in extra:
            message = f"{self.op.name} has no operand `{entry.name}`"
            subjects: tuple[str, ...] = (f"extra {entry.name}",)
            yield Finding(_RULE, entry.place, message, self.op.name, related=related, subjects=subjects)
        if not extra and (absent := self._lacking(nearest)):
            message = (
                f"the operands listed for {self.op.name} lack {', '.join(f'`{o.brief}`' for o in absent)}"
            )
            subjects = tuple(f"missing {operand.brief}" for operand in absent)
            yield Finding(
                _RULE, self.listed[0].place, message, self.op.name, related=related, subjects=subjects
            )

    def _is_unmatched(self, name: str) -> bool:
        """Not an operand's name, nor an event, nor one for a template parameter or a property of a type."""
        if (name[0].isupper() and len(name) > 1) or self.api.is_event(self.api.kind_named(name)):
            return False
        values = [p for overload in self.overloads for p in overload.template if p.type != ("typename",)]
        words = [loose(word) for p in values for word in (p.name, *p.type, *p.default[:1]) if len(word) > 3]
        alike = any(word in loose(name) or (len(name) > 3 and loose(name) in word) for word in words)
        if alike and not self.api.kind_named(name):
            return False
        return all(loose(o.name) != loose(name) for overload in self.overloads for o in overload.operands)

    def _is_mentioned(self, operand: Parameter) -> bool:
        """An enum's type names it as well."""
        names = (operand.name, operand.type[-1]) if operand.kind == "enum" else (operand.name,)
        return not self.mentioned.isdisjoint(map(loose, names))

    def _lacking(self, overload: Overload) -> list[Parameter]:
        needed = [o for o in overload.operands if o.required and not self._is_mentioned(o)]
        left = self._pair_off(needed)[1]
        return [operand for operand in left if not (self.result_apart and operand is overload.operands[0])]

    def _pair_off(self, operands: Sequence[Parameter]) -> tuple[list[_Listed], list[Parameter]]:
        """What is left of both once each unknown name has taken an operand that it can stand for."""
        entries, free = list(self.unmatched), list(operands)
        pairs = [
            (entry, operand)
            for entry in entries
            for operand in reversed(free)
            if self._may_be(entry, operand)
        ]
        for entry, operand in sorted(pairs, key=lambda pair: _unlikeness(pair[0].name, pair[1])):
            if entry in entries and operand in free:
                entries.remove(entry)
                free.remove(operand)
        return entries, free

    def _may_be(self, entry: _Listed, operand: Parameter) -> bool:
        if operand.kind in ("scalar", "enum"):
            return not self.api.is_data(entry.name)
        return not operand.kind or self.api.kind_named(entry.name) in ("", operand.kind)


def _unlikeness(name: str, operand: Parameter) -> tuple[bool, str]:
    mine, theirs = loose(name), loose(operand.name)
    alike = mine in theirs or theirs in mine or mine == operand.kind
    return not alike, theirs if alike else ""
