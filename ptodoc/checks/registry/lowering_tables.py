"""The part of registry/wrong-lowering that reads pages: tables that say what an op is lowered to."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.chain import compiler_ops
from ptodoc.model.chain import CompilerOp
from ptodoc.model.compiler import OP_NAME, Lowering, Mention
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Note
from ptodoc.model.page import Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page


class Stated(Struct, frozen=True, array_like=True):
    name: str
    mnemonics: tuple[Mention, ...]


def stated_lowerings(facts: Facts) -> Iterator[Finding]:
    stated = [row for page in facts.many(read_stated, facts.files(facts.settings.pages)) for row in page]
    if not stated:
        return
    ops = compiler_ops(facts)
    meanings = {name: w.ops for op in ops.values() for w in op.wrappers for name in w.names}
    for row in stated:
        meant = (row.name,) if row.name in ops else meanings.get(row.name, ())
        entries = _entries([ops[op] for op in meant])
        if entries and not any(entry.may_emit(said.name) for entry in entries for said in row.mnemonics):
            said = " and ".join(dict.fromkeys(mnemonic.name for mnemonic in row.mnemonics))
            emitted = " and ".join(dict.fromkeys(name for entry in entries for name in entry.mnemonics))
            yield Finding(
                "registry/wrong-lowering",
                row.mnemonics[0].place,
                f"the table lowers {row.name} to {said}, the backend emits {emitted}",
                row.name,
                related=(Note(entries[0].place, "its backend entry is"),),
            )


def _entries(ops: list[CompilerOp]) -> list[Lowering]:
    """Empty unless everything that the ops become is known, if only as a pattern."""
    entries = [entry for op in ops for entry in op.lowerings]
    known = all(op.lowerings and not op.conversions for op in ops) and all(e.emits for e in entries)
    return entries if known else []


@fact
def read_stated(facts: Facts, path: str) -> tuple[Stated, ...]:
    tables = (block for block in read_page(facts, path).blocks if isinstance(block, Table))
    found = []
    for subject, *cells in (row for table in tables for row in table.rows):
        spans = subject.of("code")
        alone = len(spans) == 1 and not subject.text.replace(spans[0].value, "").strip("`* ")
        if (
            alone
            and (name := OP_NAME.match(spans[0].value))
            and not name.string[name.end() :].strip()[:1].strip("(")
        ):
            mnemonics = tuple(said for cell in cells for said in _mnemonics(path, cell, facts.settings))
            found += [Stated(name[0], mnemonics)] if mnemonics else []
    return tuple(found)


def _mnemonics(path: str, cell: Passage, settings: Settings) -> list[Mention]:
    """Those of a cell that opens with one, or that says "lowers to" before the first."""
    pattern = re.compile(
        rf"(?<![\w!#.]){re.escape(settings.api.ir_prefix)}\w+(?:\.\w+)*(?![\w*{{])", re.ASCII
    )
    spans = [
        (span, found)
        for span in cell.of("code")
        if (found := pattern.search(cell.text, span.start, span.end))
    ]
    if not spans:
        return []
    lead = cell.text[: spans[0][0].start].rstrip("`* ")
    if lead and not says(tuple(f"(?:{cue})$" for cue in settings.compiler.lowering_cues), lead):
        return []
    return [Mention(found[0], cell.place(path, *found.span())) for _, found in spans]
