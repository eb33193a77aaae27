"""The part of backend/dtype-claim that follows a compiler op to the intrinsic that it is lowered to."""

from collections.abc import Iterator

from ptodoc.analysis.backends.dtypes import refusal_of
from ptodoc.analysis.claims.compiler_dtypes import StatedTypes, stated_in_source, stated_on_page
from ptodoc.analysis.compiler.chain import bare_chains, compiler_ops
from ptodoc.model.compiler import intrinsic_source
from ptodoc.model.dtype import DTYPE_RULE, is_size, listed
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Note, Outcome, Skipped, Unchecked
from ptodoc.readers.checkouts import folder_of
from ptodoc.readers.cpp.parser.toolchain import compiler_problem
from ptodoc.readers.registry.siblings import intrinsics_problem


def claims_on_page(facts: Facts, path: str) -> Iterator[Outcome]:
    return _judge(facts, list(stated_on_page(facts, path)))


@fact
def claims_in_source(facts: Facts) -> tuple[Outcome, ...]:
    if not facts.settings.compiler.registry:
        return ()
    return tuple(_judge(facts, stated_in_source(facts)))


def _judge(facts: Facts, stated: list[StatedTypes]) -> Iterator[Outcome]:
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
            folder = folder_of(facts, source)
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
