"""api/operand-table."""

from collections.abc import Iterator, Sequence

from ptodoc.analysis.claims.operand_lists import ListedOperand, listed_operands, mentioned_operands
from ptodoc.analysis.op_pages import loose, subjects_of
from ptodoc.model.api import Op, Overload, Parameter
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note
from ptodoc.model.page import Heading
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.settings.section import says
from ptodoc.model.wording import quoted
from ptodoc.readers.cpp.headers.header import ops_named
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page

_RULE = "api/operand-table"


def check(facts: Facts, path: str) -> Iterator[Finding]:
    api = facts.settings.api
    for op in subjects_of(facts, path):
        page = read_page(facts, path)
        if listed := list(listed_operands(page, op, api)):
            shown = [
                s.overload.name for s in read_snippets(facts, path).declarations if s.overload.name != op.name
            ]
            variants = [
                o for name in dict.fromkeys(shown) for v in ops_named(facts, name) for o in v.overloads
            ]
            has_outputs = any(
                isinstance(b, Heading) and says(api.output_headings, b.body.text) for b in page.blocks
            )
            yield from _Comparison(
                op, variants, listed, mentioned_operands(page, api), has_outputs, api
            ).findings()


class _Comparison:
    """A page may name an operand by its role, so an unknown name is wrong only if no operand is left."""

    def __init__(
        self,
        op: Op,
        variants: Sequence[Overload],
        listed: list[ListedOperand],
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
            message = f"the operands listed for {self.op.name} lack {quoted(o.brief for o in absent)}"
            subjects = tuple(f"missing {operand.brief}" for operand in absent)
            yield Finding(
                _RULE, self.listed[0].place, message, self.op.name, related=related, subjects=subjects
            )

    def _is_unmatched(self, name: str) -> bool:
        """Whether a name stands for no operand, event, template parameter or property of a type."""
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

    def _pair_off(self, operands: Sequence[Parameter]) -> tuple[list[ListedOperand], list[Parameter]]:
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

    def _may_be(self, entry: ListedOperand, operand: Parameter) -> bool:
        if operand.kind in ("scalar", "enum"):
            return not self.api.is_data(entry.name)
        return not operand.kind or self.api.kind_named(entry.name) in ("", operand.kind)


def _unlikeness(name: str, operand: Parameter) -> tuple[bool, str]:
    mine, theirs = loose(name), loose(operand.name)
    alike = mine in theirs or theirs in mine or mine == operand.kind
    return not alike, theirs if alike else ""
