"""Whether a type that a list for the op as such leaves out may only be a shared helper's.

Stand-ins take anything, so on hardware a helper's assertion lets through what any of its ops takes.
"""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ptodoc.analysis.backends.dtypes import Answer, answer
from ptodoc.model.dtype import DtypeClaim
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.headers.header import read_api


def refused_elsewhere(
    facts: Facts, op: str, claim: DtypeClaim, answers: Mapping[str, Answer], omitted: Sequence[str]
) -> dict[str, bool]:
    """The omitted types that another target rejects, and whether it takes each for an op of the same helper.

    If it does, the library tells these ops apart. If it does not, that target may only lag behind.
    """
    asked = replace(claim, run=tuple(claim.run[0]._replace(dtype=name) for name in omitted))
    refused: dict[str, bool] = {}
    for target in (each for each in compiled_targets(facts.settings) if each not in answers):
        rejected = answer(facts, target, op, asked).rejected
        others = _sharing(facts, op, answers) if rejected else ()
        taken = {name for other in others for name in answer(facts, target, other, asked).picked}
        refused |= {name: refused.get(name) or name in taken for name in rejected}
    return refused


def _sharing(facts: Facts, op: str, answers: Mapping[str, Answer]) -> Iterator[str]:
    """The other ops that meet the same type assertion on each target."""
    notes = {target: each.note("") for target, each in answers.items()}
    for other in sorted({each.qualified for each in read_api(facts).ops} - {op}):
        if all(
            note
            and any(
                c.place == note.place for own in contracts_of(facts, target, other) for c in own.constraints
            )
            for target, note in notes.items()
        ):
            yield other
