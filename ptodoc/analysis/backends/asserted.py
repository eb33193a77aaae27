"""What an intrinsic admits on one target, going by the assertions that every call of it reaches."""

import re
from collections.abc import Iterable

from ptodoc.model.admission import BROADCAST, MIXED, Admission
from ptodoc.model.constraint import Constraint, Contract
from ptodoc.model.dtype import COLUMN_MAJOR, Verdict, dtypes_in
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.functions.backends import support_on
from ptodoc.readers.cpp.functions.constraints import contracts_of

# Other names of types in `dtypes.aliases`, which C++ itself gives.
_BUILT_IN = {"int": "int32_t", "unsigned int": "uint32_t", "short": "int16_t", "unsigned short": "uint16_t"}
_SAME_EXTENT = re.compile(r"(\w+)(\.\w+\(\)|::\w+) == (\w+)\2")


@fact
def hardware_targets(facts: Facts) -> tuple[str, ...]:
    """A library's targets that only a vendor's compiler builds, or else all of them."""
    return tuple(facts.settings.examples.stand_in_targets or facts.settings.api.target_names)


def asserted_admission(
    facts: Facts, source: str, target: str, op: str, tiles: int, keeps_type: bool
) -> Admission | None:
    """What an op admits in a call that reads so many tiles. None where the target lacks the op."""
    support = support_on(facts, target, op, source=source)
    if support.status == "missing":
        return None
    settings = facts.settings
    fitting = [c for c in contracts_of(facts, target, op, source=source) if len(_read(c, settings)) == tiles]
    each = [_of_overload(contract, keeps_type, settings) for contract in fitting]
    if not each:
        return Admission({}, {}, support.place)
    verdicts: dict[str, Verdict] = {
        case: verdict if all(other.verdicts[case] == verdict for other in each) else "unknown"
        for case, verdict in each[0].verdicts.items()
    }
    return Admission(verdicts, each[0].proofs, each[0].place)


def _read(contract: Contract, settings: Settings) -> list[str]:
    """The operands that hold the op's data, without those that it writes or uses as scratch space."""
    api, is_output = settings.api, settings.compiler.is_output
    typed = (
        name for name in contract.operands if name in contract.types and api.kind_named(name) != "scalar"
    )
    return [name for name in typed if not is_output(name) and not api.is_scratch(name)]


def _of_overload(contract: Contract, keeps_type: bool, settings: Settings) -> Admission:
    always = [constraint for constraint in contract.constraints if constraint.always]
    first, *others = _read(contract, settings)
    written = [name for name in contract.operands if settings.compiler.is_output(name)]
    same_type = _linked(first, (c for c in always if c.aspect == "same type" and "||" not in c.condition))
    typed = {*same_type, *(written if keeps_type and len(written) == 1 else ())}
    of_type = [
        c for c in contract.constraints if c.aspect in ("type", "size") and typed.issuperset(c.operands)
    ]
    lists = [constraint for constraint in of_type if constraint.always and constraint.allowed]
    is_named = any(constraint.aspect == "type" for constraint in lists) and contract.complete
    # A condition on the type that is no list, such as a trait, may reject what the lists let through.
    subjects = [constraint.subject for constraint in lists if constraint.aspect == "type"]
    unread = (c for c in always if not c.allowed and c.aspect in ("type", "size", ""))
    is_named &= not any(subject in constraint.condition for constraint in unread for subject in subjects)
    proofs: dict[str, Place | None] = {}
    verdicts: dict[str, Verdict] = {}
    for dtype in settings.compiler.contracts.widths:
        proofs[dtype] = next((c.place for c in lists if _allows(c, dtype, settings) is False), None)
        if is_named and all(_allows(c, dtype, settings) for c in of_type if c.allowed):
            verdicts[dtype] = "accepted"
    if others:
        rows = (
            c for c in always if c.aspect in ("valid region", "shape") and _SAME_EXTENT.fullmatch(c.condition)
        )
        proofs[MIXED], proofs[BROADCAST] = (
            same_type.get(others[0]),
            _same_extents(first, others[0], list(rows)),
        )
    layouts = (
        c for c in always if c.aspect == "layout" and c.operands == (first,) and c.allowed == ("true",)
    )
    row_major = settings.compiler.contracts.row_major
    proofs[COLUMN_MAJOR] = next(
        (c.place for c in layouts if re.search(row_major, c.subject, re.IGNORECASE)), None
    )
    verdicts = {
        case: "rejected" if place else verdicts.get(case, "unknown") for case, place in proofs.items()
    }
    return Admission(verdicts, {case: place for case, place in proofs.items() if place}, contract.place)


def _linked(first: str, equalities: Iterable[Constraint]) -> dict[str, Place | None]:
    """The operands that a chain of equalities ties to the first, each with the last link."""
    pairs = [
        constraint
        for constraint in equalities
        if len(constraint.operands) == 2 and "!=" not in constraint.condition
    ]
    linked: dict[str, Place | None] = {first: None}
    for _ in pairs:
        for pair in pairs:
            if not linked.keys().isdisjoint(pair.operands):
                linked = dict.fromkeys(pair.operands, pair.place) | linked
    return linked


def _same_extents(first: str, second: str, equalities: list[Constraint]) -> Place | None:
    """Where both the rows and the columns of two operands are tied: one of them alone allows broadcasting."""
    members = dict.fromkeys(found[2] for c in equalities if (found := _SAME_EXTENT.fullmatch(c.condition)))
    ties = [
        _linked(first, (c for c in equalities if c.condition.endswith(member))).get(second)
        for member in members
    ]
    proofs = list(filter(None, ties))
    return proofs[0] if len(proofs) >= 2 else None


def _allows(constraint: Constraint, dtype: str, settings: Settings) -> bool | None:
    if constraint.aspect == "size":
        is_plain = all(size.isdecimal() for size in constraint.allowed)
        return str(settings.compiler.contracts.widths[dtype] // 8) in constraint.allowed if is_plain else None
    named = [dtype_named(spelling, settings) for spelling in constraint.allowed]
    return True if dtype in named else None if "" in named else False


def dtype_named(spelling: str, settings: Settings) -> str:
    """The element type that a spelling names. Empty for one that is not known, and so may be any type."""
    name = spelling.removeprefix("std::")
    whole = (
        found.dtype for found in dtypes_in(name, settings.dtypes) if found.end - found.start == len(name)
    )
    return _BUILT_IN.get(name) or next(whole, "")
