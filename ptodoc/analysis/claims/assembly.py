"""The SSA and DPS forms in a page's fences."""

import re
from collections.abc import Iterator

from ptodoc.model.assembly import AssemblyForm, FormValue
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.page import Fence, Page, Passage
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page

_VALUE = re.compile(r"%([\w.]+)")
_GROUP = re.compile(r"\b([a-z]\w*)\s*\(((?:[^()]|\([^()]*\))*)")
_ATTRIBUTES = re.compile(r"\{[^{}]*\}")
_TYPE_ARGUMENTS = re.compile(r"<(?:[^<>]|<[^<>]*>)*>")


@fact
def read_forms(facts: Facts, path: str) -> tuple[AssemblyForm, ...]:
    settings = facts.settings
    headings = tuple(settings.compiler.form_headings.values())
    start = rf"[ \t]*(?:(%[^=\n(]*)=\s*)?{re.escape(settings.api.ir_prefix)}"
    # A statement goes on up to the next one, a comment or a gap.
    statement = re.compile(rf"^{start}([\w.]+)(.*(?:\n(?!{start}|\s*(?:#|//|$)).*)*)", re.MULTILINE)
    forms = []
    for section in read_page(facts, path).sections:
        headed = bool(section.above and says(headings, section.above[-1].body.text))
        for block in section.blocks:
            if isinstance(block, Fence) and (headed or "outs(" in block.body.text):
                forms += [
                    _form(path, block.body, found, headed, settings)
                    for found in statement.finditer(block.body.text)
                ]
    return tuple(forms)


def syntax_listings(page: Page, settings: Settings) -> Iterator[list[tuple[str, Place]]]:
    """The mnemonics of each fence that stands under a heading about syntax."""
    for section in page.sections if settings.api.ir_prefix else ():
        if any(says(settings.links.syntax_headings, heading.body.text) for heading in section.above[1:]):
            for fence in (block for block in section.blocks if isinstance(block, Fence)):
                yield list(_mnemonics_in(page.path, fence, settings.api.ir_prefix))


def _mnemonics_in(path: str, fence: Fence, prefix: str) -> Iterator[tuple[str, Place]]:
    """The mnemonic of each statement that has an operand such as `%a`, with or without the prefix."""
    start = rf"^[ \t]*(?:%[^=\n(]*=\s*)?(?:{re.escape(prefix)})?"
    for found in re.finditer(rf"{start}([a-z][\w.]*)[ \t(]+(?:ins\()?%", fence.body.text, re.MULTILINE):
        yield found[1], fence.body.place(path, *found.span(1))


def _form(path: str, body: Passage, found: re.Match[str], headed: bool, settings: Settings) -> AssemblyForm:
    written = re.sub(r"(?:#|//) .*", "", found[3])
    rest = _ATTRIBUTES.sub("", written)
    groups, others = list(_GROUP.finditer(rest)), []
    is_dps = any(group[1] in ("ins", "outs") for group in groups)
    if is_dps:
        ins, outs = (next((g[2] for g in groups if g[1] == name), "") for name in ("ins", "outs"))
        others = [value for g in groups if g[1] not in ("ins", "outs") for value in _values(g[2], settings)]
    else:
        ins, _, results = rest.partition("->")
        outs = f"{found[1] or ''}:{results}"
    # Types and shapes stand behind a colon, and may be elided without hiding an operand.
    operands = " ".join(group.partition(":")[0] for group in (ins, outs))
    returned = tuple(_values(found[1], settings)) if is_dps and found[1] and not outs else ()
    dictionaries = " ".join(_ATTRIBUTES.findall(_TYPE_ARGUMENTS.sub("", written)))
    return AssemblyForm(
        style="DPS" if is_dps else "SSA",
        mnemonic=found[2],
        ins=(*_values(ins, settings), *others),
        outs=(*_values(outs, settings), *returned),
        attributes=tuple(re.findall(r"[{,]\s*([A-Za-z_]\w*)\s*=", dictionaries)),
        elided=bool(re.search(r"\.\.\.|…|\[", operands)),
        text=found[0],
        place=body.place(path, *found.span(2)),
        headed=headed,
    )


def _values(group: str, settings: Settings) -> Iterator[FormValue]:
    """`%a, %b : tile, f32`, or `%a : tile, %b : f32`."""
    group = _TYPE_ARGUMENTS.sub("", group)
    for run in re.split(r",\s*(?=%)", group) if re.search(r":[^%\n]*,\s*%", group) else [group]:
        listed, _, typed = run.partition(":")
        names, types = _VALUE.findall(listed), typed.split(",")
        for name, type_ in zip(names, types if len(types) == len(names) else [""] * len(names), strict=True):
            kinds = [kind for kind, how in settings.compiler.ir_kinds.items() if says(how.types, type_)]
            yield FormValue(name, kinds[0] if len(kinds) == 1 else "")
