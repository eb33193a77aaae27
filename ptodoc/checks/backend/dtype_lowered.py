"""The part of backend/dtype-claim that follows a compiler op to the intrinsic that it is lowered to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ptodoc.analysis.chain import bare_chains, compiler_ops
from ptodoc.analysis.claims.dtype_lists import Claim, ListReader
from ptodoc.analysis.dtypes import refusal_of
from ptodoc.model.compiler import OP_NAME, intrinsic_source
from ptodoc.model.dtype import DTYPE_RULE, NamedType, is_size, listed
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Note, Outcome, Place, Skipped, Unchecked, line_starts
from ptodoc.model.page import Paragraph, Passage, Table
from ptodoc.readers.cpp.toolchain import compiler_problem
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.python.modules import read_module
from ptodoc.readers.registry.siblings import intrinsics_problem
from ptodoc.workspace.files import read_text

_ARGUMENT = re.compile(r"\n(?=\s*\w+:\s)|\n\s*\n")
_OPENING = 30  # characters by which a text is found; a long one is split over several literals
_GAP = 100  # characters between two of its words


class _Stated(NamedTuple):
    name: str  # of an op, or of its wrapper
    claim: Claim
    path: str


def claims_on_page(facts: Facts, path: str) -> Iterator[Outcome]:
    return _judge(facts, list(_on_page(facts, path)))


@fact
def claims_in_source(facts: Facts) -> tuple[Outcome, ...]:
    """In the wrappers' docstrings and the registrations' descriptions."""
    if not facts.settings.compiler.registry:
        return ()
    return tuple(_judge(facts, [*_in_docstrings(facts), *_in_registrations(facts)]))


def _judge(facts: Facts, stated: list[_Stated]) -> Iterator[Outcome]:
    if not (stated := [said for said in stated if said.claim.kind in ("closed", "open")]):
        return
    source = intrinsic_source(facts.settings)
    if source is None or compiler_problem(facts, source=source):
        yield Skipped(DTYPE_RULE, intrinsics_problem(facts) if source is None else compiler_problem(facts))
        return
    for name, claim, path in stated:
        intrinsic = sole_intrinsics(facts).get(name)
        if not intrinsic or claim.conditional or claim.given or is_size(claim.dtypes[0]):
            reason = "the words around the list narrow it" if intrinsic else f"{name} is not one intrinsic"
            yield Unchecked(claim.place(path), DTYPE_RULE, reason)
            continue
        refusal = refusal_of(facts, intrinsic, tuple(claim.dtypes), claim.about[:1], source=source)
        if rejected := list(refusal.dtypes):
            folder = facts.settings.sources.get(source)
            notes = refusal.dtypes[rejected[0]]
            yield Finding(
                DTYPE_RULE,
                claim.place(path, rejected[0]),
                f"{name} is lowered to {intrinsic.rpartition('::')[2]}, "
                f"which rejects {listed(rejected)} on {refusal.where}",
                name,
                related=tuple(Note(n.place.within(folder), n.message) if folder else n for n in notes),
                subjects=tuple(rejected),
            )
        elif refusal.doubt:
            yield Unchecked(claim.place(path), DTYPE_RULE, refusal.doubt)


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


def _on_page(facts: Facts, path: str) -> Iterator[_Stated]:
    """Table rows with a cell that only names ops, and list items that open with an op's name."""
    reader = ListReader(facts.settings)
    for block in read_page(facts, path).blocks:
        if isinstance(block, Table):
            for row in block.rows:
                names = next(filter(None, map(_only_names, row[:2])), [])
                for head, cell in zip(block.header, row, strict=True) if names else ():
                    yield from (
                        _Stated(n, claim, path) for claim in reader.captioned(head, cell) for n in names
                    )
        elif isinstance(block, Paragraph) and (spans := block.body.of("code")) and spans[0].start <= 3:
            names = [span.value for span in spans if OP_NAME.fullmatch(span.value)]
            if names == [spans[0].value]:
                yield from (_Stated(names[0], claim, path) for claim in reader.sentences(block.body, ()))


def _only_names(cell: Passage) -> list[str]:
    names = [span.value for span in cell.of("code")]
    alone = not re.search(r"\w", re.sub(r"`[^`]*`", "", cell.text))
    return names if alone and all(map(OP_NAME.fullmatch, names)) else []


def _in_docstrings(facts: Facts) -> Iterator[_Stated]:
    for op in compiler_ops(facts).values():
        for wrapper in (wrapper for wrapper in op.wrappers if wrapper.ops == (op.name,)):
            doc = read_module(facts, wrapper.place.path).bindings[wrapper.function].doc
            for part in _ARGUMENT.split(doc):
                yield from _in_text(facts, op.name, wrapper.place, "", part)


def _in_registrations(facts: Facts) -> Iterator[_Stated]:
    for op in compiler_ops(facts).values():
        if registration := op.registration:
            yield from _in_text(facts, op.name, registration.place, "", registration.description)
            for each in registration.arguments:
                yield from _in_text(facts, op.name, registration.place, f"{each.name}: ", each.description)


def _in_text(facts: Facts, op: str, after: Place, label: str, text: str) -> Iterator[_Stated]:
    """The text of a string has no positions, so each list is looked for in the file, from `after` on."""
    whole = label + text
    for claim in ListReader(facts.settings).sentences(Passage(whole, 1, (1,) * (whole.count("\n") + 1)), ()):
        source = read_text(facts, after.path).text
        file = Passage(source, 1, (1,) * (source.count("\n") + 1))
        at, run = line_starts(source)[after.line - 1], []
        at = max(at, source.find(text.strip().partition("\n")[0][:_OPENING], at))
        before = whole[len(label) : claim.run[0].start]
        for word in re.findall(r"\w+", before):  # an earlier mention of the type is not this one
            at = max(at, source.find(word, at, at + _GAP) + len(word))
        for named in claim.run:
            word = whole[named.start : named.end]
            at = max(at, source.find(word, at))
            run.append(NamedType(named.dtype, at, at := at + len(word)))
        yield _Stated(op, replace(claim, passage=file, run=tuple(run)), after.path)
