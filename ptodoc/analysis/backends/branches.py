"""What is left of an overload's assertions in the case that a page speaks of."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ptodoc.analysis.backends.operand_names import operands_called
from ptodoc.analysis.backends.properties import in_properties
from ptodoc.analysis.claims.constraint_cases import Case
from ptodoc.model.constraint import Contract
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.functions.conditions import Condition, Test, parse, rewritten


def in_case(settings: Settings, contract: Contract, case: Case) -> Contract | None:
    """Drops the branches that the case does not take, and the guards that it meets.

    None if the overload refuses the case.
    """
    known = {
        f"{operands[0]}.{member}": values
        for owner, member, values in case
        if len(operands := operands_called(settings, contract, owner)) == 1
    }

    def decided(text: str) -> Condition:
        return rewritten(in_properties(settings.backends, parse(text)), lambda test: _decided(test, known))

    kept = []
    for each in contract.constraints:
        guards = {guard: decided(guard) for guard in each.guards}
        if False not in guards.values():
            kept.append(
                replace(each, guards=tuple(text for text, left in guards.items() if left is not True))
            )
    if any(each.always and decided(each.condition) is False for each in kept):
        return None
    return replace(contract, constraints=tuple(kept))


def _decided(test: Test, known: Mapping[str, Sequence[str]]) -> Condition:
    if test.left not in known or test.relation not in ("==", "!=") or not test.right.isidentifier():
        return test
    truths = {(value == test.right) == (test.relation == "==") for value in known[test.left]}
    return truths.pop() if len(truths) == 1 else test
