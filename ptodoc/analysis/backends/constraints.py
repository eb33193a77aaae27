"""An op's constraints on one target, over all its overloads, as `show` lists and `diff` compares them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ptodoc.model.constraint import Constraint, Contract
from ptodoc.readers.cpp.functions.expressions import NAME
from ptodoc.readers.cpp.functions.printed import Program, with_callers


class ConstraintChange(Struct, frozen=True):
    """`old` is empty for what was added, and `new` for what was removed."""

    aspect: str
    old: str
    new: str
    always: bool  # and not only on some paths
    # Where a closed list changed: the property, and the values.
    subject: str = ""
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()


def described(constraint: Constraint) -> str:
    """The condition, with a list written as one."""
    if len(constraint.allowed) < 2:
        return constraint.condition
    return f"{constraint.subject} is one of {', '.join(constraint.allowed)}"


def listed(contracts: Sequence[Contract]) -> Iterator[tuple[str, Constraint]]:
    """Each condition once, with when it is asserted. Those that always are come first."""
    ways: dict[tuple[str, bool], list[tuple[Contract, Constraint]]] = defaultdict(list)
    for contract in contracts:
        for constraint in contract.constraints:
            ways[described(constraint), constraint.static].append((contract, constraint))
    for (text, static), found in sorted(ways.items(), key=lambda way: not all(c.always for _, c in way[1])):
        remarks = [] if static else ["at run time"]
        guards = {constraint.guards if constraint.certain else None for _, constraint in found}
        if len(guards) > 1 or None in guards:
            remarks.append("on some paths")
        elif only := guards.pop():
            remarks.append(
                "if " + " && ".join(f"({each})" if len(only) > 1 and "||" in each else each for each in only)
            )
        places = {contract.place for contract, _ in found}
        named = set(found[0][1].operands)
        if any(named <= set(each.operands) and each.place not in places for each in contracts):
            remarks.append("in some overloads")
        yield f"{text} ({'; '.join(remarks)})" if remarks else text, found[0][1]


def constraint_changes(old: Sequence[Contract], new: Sequence[Contract]) -> Iterator[ConstraintChange]:
    """An assertion that only moved, or is now reached by another way, has not changed."""
    was, now = _distinct(old), _distinct(new)
    gone = [constraint for key, constraint in was.items() if key not in now]
    for constraint in (constraint for key, constraint in now.items() if key not in was):
        lists = (
            each
            for each in gone
            if each.subject == constraint.subject != "" and each.always == constraint.always
        )
        earlier = max(lists, key=lambda each: len({*each.allowed} & {*constraint.allowed}), default=None)
        if earlier is None:
            yield ConstraintChange(constraint.aspect, "", described(constraint), constraint.always)
            continue
        gone.remove(earlier)
        gained, lost = (
            tuple(value for value in a.allowed if value not in b.allowed)
            for a, b in ((constraint, earlier), (earlier, constraint))
        )
        is_list = max(len(earlier.allowed), len(constraint.allowed)) > 1
        values = (constraint.subject, gained, lost) if is_list else ("", (), ())
        yield ConstraintChange(
            constraint.aspect, described(earlier), described(constraint), constraint.always, *values
        )
    yield from (ConstraintChange(each.aspect, described(each), "", each.always) for each in gone)


def _distinct(contracts: Sequence[Contract]) -> dict[object, Constraint]:
    """The constraints, without those about a backend's own variables, whose names change freely."""
    found = (each for contract in contracts for each in contract.constraints if "$" not in each.condition)
    return {
        (each.subject, frozenset(each.allowed)) if each.allowed else each.condition: each
        for each in sorted(found, key=lambda each: each.always)
    }


def touched(old: Program, new: Program) -> set[str]:
    """The names of the functions that differ, and of all that lead to them."""
    texts = [
        {name: [each.text for each in found] for name, found in side.functions.items()} for side in (old, new)
    ]
    changed = {name for name in texts[0].keys() | texts[1].keys() if texts[0].get(name) != texts[1].get(name)}
    uses = {name: set(NAME.findall(" ".join(found))) for name, found in texts[1].items()} if changed else {}
    return with_callers(changed, uses)
