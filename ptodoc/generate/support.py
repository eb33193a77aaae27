"""Which backends a generated text credits with an op. A definition that no call can use gets no "Yes"."""

from collections.abc import Iterable

from ptodoc.generate.regions import Calls
from ptodoc.model.api import Op
from ptodoc.model.backend import Status
from ptodoc.model.facts import Facts
from ptodoc.readers.cpp.compiling.trial_calls import call_compiles, can_refute
from ptodoc.readers.cpp.functions.backends import support_on


def calls_to_try(facts: Facts, ops: Iterable[Op]) -> Calls:
    targets = [target for target in facts.settings.api.target_names if can_refute(facts, target)]
    calls = sorted({(target, op.qualified) for op in ops for target in targets})
    return tuple(call for call in calls if support_on(facts, *call).status == "implemented")


def failing_calls(facts: Facts, ops: Iterable[Op], compile: bool, noted: Calls = ()) -> Calls:
    """Where this run cannot tell, what an earlier one has `noted` stands."""
    proofs = {
        call: call_compiles(facts, *call) if compile else "unknown" for call in calls_to_try(facts, ops)
    }
    return tuple(
        call for call, proof in proofs.items() if (call in noted if proof == "unknown" else proof != "yes")
    )


def status_on(facts: Facts, target: str, op: Op, failing: Calls) -> Status:
    return "unknown" if (target, op.qualified) in failing else support_on(facts, target, op.qualified).status
