"""The ops that a new one can be copied from."""

from difflib import SequenceMatcher

from ptodoc.analysis.compiler.chain import bare_chains, intrinsics
from ptodoc.model.chain import Chain
from ptodoc.model.compiler import leaf
from ptodoc.model.facts import Facts


def like_ops(facts: Facts, chain: Chain) -> list[Chain]:
    """The lowered ops, or in a library its intrinsics. The same operands count first, and then the name."""
    own, name = _operands(chain), _name(chain)

    def likeness(other: Chain) -> tuple[int, float]:
        alike = sum(bool(mine) and mine == theirs for mine, theirs in zip(own, _operands(other), strict=True))
        return alike, SequenceMatcher(None, name, _name(other)).ratio()

    lowered = [c for c in bare_chains(facts).values() if c.ops and c.ops[0].registration and c.ops[0].lowered]
    chains = lowered or [Chain("", ops[:1], None, (), ()) for ops in intrinsics(facts).values()]
    return sorted((other for other in chains if _name(other) != name), key=likeness, reverse=True)


def _name(chain: Chain) -> str:
    names = (chain.mnemonic, *(op.name for op in chain.intrinsics), *(op.name for op in chain.ops))
    return leaf(next(filter(None, names), "")).lower()


def _operands(chain: Chain) -> tuple[tuple[object, ...], ...]:
    """As the assembler, the intrinsic and the registry have them."""
    registrations = [op.registration for op in chain.ops if op.registration]
    return (
        tuple(field.type for field in chain.assembler.operands) if chain.assembler else (),
        tuple(operand.kind for op in chain.intrinsics[:1] for operand in op.overloads[0].operands),
        tuple(argument.name for entry in registrations[:1] for argument in entry.arguments),
    )
