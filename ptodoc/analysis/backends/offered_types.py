"""The element types to show for an op: what a probe proves, or else what each operand may have."""

from msgspec import Struct

from ptodoc.analysis.backends.asserted_types import asserted_types
from ptodoc.model.dtype import size_of
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Note
from ptodoc.readers.cpp.compiling.probes import read_probes


class Offer(Struct, frozen=True):
    """What some operands may have in one form of the op or another. One of the two lists is empty."""

    operands: tuple[str, ...]  # empty if a probe gave them all the same type
    dtypes: tuple[str, ...]
    sizes: tuple[int, ...]  # where no more is asserted
    proof: Note | None
    others_unknown: bool = False


@fact
def types_to_show(facts: Facts, op: str) -> dict[str, tuple[Offer, ...]]:
    """The element types to show for an op, by target."""
    found: dict[str, tuple[Offer, ...]] = {}
    for target in compiled_targets(facts.settings):
        if (probe := read_probes(facts, op).get(target)) and probe.accepted:
            proof = next(iter(probe.assertions.values()), None)
            found[target] = (Offer((), tuple(probe.accepted), (), proof, not probe.known),)
        else:
            found[target] = offered_types(facts, target, op)
    return found


@fact
def offered_types(facts: Facts, target: str, op: str) -> tuple[Offer, ...]:
    """A type is offered only where an assertion names it: having the right size proves nothing."""
    ways = [way for way in asserted_types(facts, target, op, ()) if way.usual]
    alike: dict[tuple[tuple[str, ...], tuple[int, ...]], Offer] = {}
    for operand in dict.fromkeys(name for way in ways for name in way.operands):
        own = [way for way in ways if operand in way.operands]
        dtypes, sizes = tuple[str, ...](), tuple[int, ...]()
        if all(way.types.by_name and way.types.known for way in own):
            dtypes = tuple(
                name for name in own[0].types.dtypes if any(name in way.types.picked for way in own)
            )
        elif all(way.sizes.by_name and way.sizes.known for way in own):
            sizes = tuple(sorted({size_of(name) for way in own for name in way.sizes.accepted}))
        if dtypes or sizes:
            earlier = alike[dtypes, sizes].operands if (dtypes, sizes) in alike else ()
            proof = next(iter((own[0].types if dtypes else own[0].sizes).assertions.values()), None)
            alike[dtypes, sizes] = Offer((*earlier, operand), dtypes, sizes, proof)
    return tuple(alike.values())
