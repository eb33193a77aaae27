"""The part of backend/dtype-claim that follows a compiler op to the intrinsic that it is lowered to."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.chain import bare_chains, compiler_ops
from ptodoc.analysis.claims.dtype_lists import Claim, ListReader
from ptodoc.analysis.dtypes import refusal_of
from ptodoc.model.compiler import OP_NAME, intrinsic_source
from ptodoc.model.dtype import DTYPE_RULE, listed
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Note, Outcome, Skipped
from ptodoc.model.page import Paragraph, Passage, Table
from ptodoc.readers.cpp.toolchain import compiler_problem
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.python.modules import read_module
from ptodoc.readers.registry.siblings import intrinsics_problem
from ptodoc.workspace.files import read_text

_ARGUMENT = re.compile(r"\n(?=\s*\w+:\s)|\n\s*\n")


class Stated(Struct, frozen=True, array_like=True):
    name: str  # of an op, or of its wrapper
    claim: Claim


def lowered_claims(facts: Facts) -> Iterator[Outcome]:
    on_pages = facts.many(on_page, facts.files(facts.settings.pages))
    yield from _judge(facts, [said for page in on_pages for said in page])
    yield from docstring_claims(facts)


@fact
def docstring_claims(facts: Facts) -> tuple[Outcome, ...]:
    return tuple(_judge(facts, list(_in_docstrings(facts))))


def _judge(facts: Facts, stated: list[Stated]) -> Iterator[Outcome]:
    if not stated:
        return
    source = intrinsic_source(facts.settings)
    if source is None or compiler_problem(facts, source=source):
        yield Skipped(DTYPE_RULE, intrinsics_problem(facts) if source is None else compiler_problem(facts))
        return
    intrinsics = sole_intrinsics(facts)
    for said in (said for said in stated if said.name in intrinsics):
        intrinsic = intrinsics[said.name]
        refusal = refusal_of(facts, intrinsic, tuple(said.claim.dtypes), source=source)
        if rejected := [name for name in said.claim.dtypes if name in refusal.dtypes]:
            folder = facts.settings.sources.get(source)
            notes = (
                Note(n.place.within(folder), n.message) if folder else n for n in refusal.dtypes[rejected[0]]
            )
            yield Finding(
                DTYPE_RULE,
                said.claim.dtypes[rejected[0]],
                f"{said.name} is lowered to {intrinsic.rpartition('::')[2]}, "
                f"which rejects {listed(rejected)} on {refusal.where}",
                said.name,
                related=tuple(notes),
            )


@fact
def sole_intrinsics(facts: Facts) -> dict[str, str]:
    """By an op's or a wrapper's name: the qualified intrinsic that is all it is lowered to.

    An op that is converted first, or becomes several instructions, may well change its operands' types.
    """
    chains = bare_chains(facts)
    found: dict[str, str] = {}
    for op in compiler_ops(facts).values():
        mnemonics = {mnemonic for entry in op.lowerings for mnemonic in entry.mnemonics}
        chain = chains.get(mnemonics.pop()) if len(mnemonics) == 1 else None
        if chain and len(chain.intrinsics) == 1 and not op.conversions and all(e.known for e in op.lowerings):
            names = [name for wrapper in op.wrappers if wrapper.ops == (op.name,) for name in wrapper.names]
            found |= dict.fromkeys((op.name, *names), chain.intrinsics[0].qualified)
    return found


@fact
def on_page(facts: Facts, path: str) -> tuple[Stated, ...]:
    """Table rows with a cell that only names ops, and list items that open with an op's name."""
    reader, found = ListReader(path, facts.settings), []
    for block in read_page(facts, path).blocks:
        if isinstance(block, Table):
            for row in block.rows:
                names = next(filter(None, map(_only_names, row[:2])), [])
                for head, cell in zip(block.header, row, strict=True) if names else ():
                    found += [Stated(n, claim) for claim in reader.captioned(head, cell) for n in names]
        elif isinstance(block, Paragraph) and (spans := block.body.of("code")) and spans[0].start <= 3:
            names = [span.value for span in spans if OP_NAME.fullmatch(span.value)]
            if names == [spans[0].value]:
                found += [Stated(names[0], claim) for claim in reader.sentences(block.body, ())]
    return tuple(said for said in found if said.claim.kind != "denial")


def _only_names(cell: Passage) -> list[str]:
    names = [span.value for span in cell.of("code")]
    alone = not re.search(r"\w", re.sub(r"`[^`]*`", "", cell.text))
    return names if alone and all(map(OP_NAME.fullmatch, names)) else []


def _in_docstrings(facts: Facts) -> Iterator[Stated]:
    for op in compiler_ops(facts).values():
        for wrapper in (wrapper for wrapper in op.wrappers if wrapper.ops == (op.name,)):
            path = wrapper.place.path
            doc = read_module(facts, path).bindings[wrapper.function].doc
            reader = ListReader(path, facts.settings)
            # A docstring has no positions, so it is looked up in the file only once it is known to matter.
            for part in (part for part in _ARGUMENT.split(doc) if any(reader.sentences(_loose(part), ()))):
                claims = (
                    c
                    for at in _located(facts, path, wrapper.place.line, part)
                    for c in reader.sentences(at, ())
                )
                yield from (Stated(op.name, claim) for claim in claims if claim.kind != "denial")


def _loose(text: str) -> Passage:
    return Passage(text, 1, (1,) * (text.count("\n") + 1))


def _located(facts: Facts, path: str, first: int, part: str) -> Iterator[Passage]:
    lines = read_text(facts, path).text.split("\n")
    wanted = [line.strip() for line in part.strip().split("\n")]
    for at in range(first - 1, len(lines) - len(wanted) + 1):
        columns = [lines[at + row].find(line) + 1 for row, line in enumerate(wanted)]
        if all(columns):
            yield Passage("\n".join(wanted), at + 1, tuple(columns))
            return
