"""Probes an op that picks its code by overloading on two element types, and so asserts nothing of them."""

from collections.abc import Iterator, Sequence

from ptodoc.model.api import Overload
from ptodoc.model.example import Complaint
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Note
from ptodoc.readers.cpp.compiling.probes import Prober, overloads_on
from ptodoc.readers.cpp.compiling.recipes import ProbeCall, calls

_NO_OVERLOAD = "no matching function for call to "


@fact
def try_pairs(
    sources: Sources, target: str, op: str, operand: str, dtype: str, names: tuple[str, ...]
) -> dict[str, Note] | None:
    """With one operand of a type, the types of the others for which the op has no code. None if unknown.

    A stand-in takes anything, so a call that no function matches is refused by the library itself.
    """
    prober, refused = Prober(sources, target), dict[str, Note]()
    if not {dtype, *names} <= prober.types.keys() or not _is_overloaded_by_type(sources, target, op, operand):
        return None
    for overload in overloads_on(sources, op, target):
        if (call := next(_calls(sources, overload, operand, dtype), None)) is None:
            return None
        errors = prober.errors(overload, call, names, unless_failing="")
        if not (names := tuple(name for name in names if errors[name])):
            return {}
        refused = {name: note for name in names if (note := _unmatched(errors[name]))}
        # A type with which nothing compiles may only be a poor stand-in.
        if len(refused) < len(names) or all(prober.errors(overload, call, list(prober.types), "").values()):
            return None
    return refused


@fact
def _is_overloaded_by_type(sources: Sources, target: str, op: str, operand: str) -> bool:
    """Whether a call finds no function for a type that the library has never heard of."""
    prober, overloads = Prober(sources, target), overloads_on(sources, op, target)
    usual = next(iter(prober.types))
    unlisted = f"ptodoc_unlisted<{usual}>"
    call = next(_calls(sources, overloads[0], operand, usual), None) if overloads and prober.sound else None
    return bool(call and _unmatched(prober.errors(overloads[0], call, [unlisted], "")[unlisted]))


def _calls(sources: Sources, overload: Overload, operand: str, dtype: str) -> Iterator[ProbeCall]:
    """Any value of an enum will do, as it is only known at run time."""
    enums = {f"enum {each.type[-1]}": "".join(each.type) for each in overload.operands if each.kind == "enum"}
    if any(each.name == operand for each in overload.operands):
        for recipe in sources.settings.dtypes.recipes[:1]:
            yield from calls(overload, [{**recipe, **enums}], fixed={operand: dtype})


def _unmatched(errors: Sequence[Complaint]) -> Note | None:
    is_all = errors and all(each.message.startswith(_NO_OVERLOAD) for each in errors)
    return Note(errors[0].origin, "no overload takes these types") if is_all and errors[0].origin else None
