"""The SSA and DPS forms that a page gives under headings of those names."""

import re
from collections.abc import Iterator

from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Fence, Passage
from ptodoc.model.settings.section import says
from ptodoc.model.snippet import IrForm
from ptodoc.readers.markdown.page import read_page

_VALUE = re.compile(r"%([\w.]+)")
_GROUP = re.compile(r"\b(?:ins|outs)\s*\(")


@fact
def read_forms(facts: Facts, path: str) -> tuple[IrForm, ...]:
    headings = tuple(facts.settings.compiler.form_headings.values())
    prefix = re.escape(facts.settings.api.ir_prefix)
    start = rf"[ \t]*(?:(%[^=\n(]*)=\s*)?{prefix}"
    # A statement goes on up to the next one, a comment or a gap.
    statement = re.compile(rf"^{start}([\w.]+)(.*(?:\n(?!{start}|\s*(?:#|//|$)).*)*)", re.MULTILINE)
    return tuple(
        form
        for section in read_page(facts, path).sections
        if section.above and says(headings, section.above[-1].body.text)
        for block in section.blocks
        if isinstance(block, Fence)
        for form in _forms(path, block.body, statement)
    )


def _forms(path: str, body: Passage, statement: re.Pattern[str]) -> Iterator[IrForm]:
    for found in statement.finditer(body.text):
        rest = re.sub(r"\{[^{}]*\}|(?:#|//) .*", "", found[3])
        is_dps = bool(_GROUP.search(rest))
        # Types and shapes stand behind a colon, and may be elided without hiding an operand.
        operands = re.sub(r":[^)]*", "", rest) if is_dps else f"{found[1] or ''} {rest.partition(':')[0]}"
        yield IrForm(
            style="DPS" if is_dps else "SSA",
            mnemonic=found[2],
            values=tuple(dict.fromkeys(_VALUE.findall(operands))),
            elided=bool(re.search(r"\.\.\.|…|\[", operands)),
            text=found[0],
            place=body.place(path, *found.span(2)),
        )
