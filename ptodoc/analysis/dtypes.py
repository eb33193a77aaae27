"""What the probed targets together say of an op's element types."""

from collections.abc import Iterable, Mapping, Sequence

from ptodoc.model.dtype import COLUMN_MAJOR, Refusal, Row, Verdict
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Note
from ptodoc.readers.cpp.backends import may_have, support_of
from ptodoc.readers.cpp.probes import has_recipes, read_probe, surely_accepted


def targets_to_probe(facts: Facts, op: str, named: Sequence[str]) -> list[str]:
    """A claim that names no target is about the hardware that has the op, if any: simulators take more."""
    probed = compiled_targets(facts.settings)
    if named:
        return [target for target in probed if target in named]
    lacking = [target for target, support in support_of(facts, op).items() if support.status == "missing"]
    having = [target for target in probed if target not in lacking]
    return [target for target in having if target in _hardware(facts)] or having


def _hardware(facts: Facts) -> list[str]:
    return [t for t in compiled_targets(facts.settings) if t in facts.settings.examples.stand_in_targets]


def probed_rows(facts: Facts, op: str, named: Sequence[str]) -> dict[str, Row]:
    """To speak of the op as such, every target has to be known."""
    rows = {target: read_probe(facts, target, op) for target in targets_to_probe(facts, op, named)}
    return {target: row for target, row in rows.items() if row} if named or all(rows.values()) else {}


@fact
def refusal_of(facts: Facts, op: str, claimed: tuple[str, ...]) -> Refusal:
    names = [name for name in claimed if name in facts.settings.dtypes.aliases]
    if not has_recipes(facts, op):
        return Refusal("", {})
    # Most claims are true, and one target that has the op and takes the types shows it.
    for target in _hardware(facts):
        if set(names) <= set(surely_accepted(facts, target, op)) and may_have(facts, target, op):
            return Refusal("", {})
    rows = probed_rows(facts, op, ())
    return Refusal(
        target_labels(facts, rows),
        {name: assertion_notes(rows, name) for name in rejected_by_all(names, rows) if rows},
    )


def target_labels(facts: Facts, rows: Mapping[str, Row]) -> str:
    return " and ".join(map(facts.settings.api.label, rows))


def rejected_by_all(names: Iterable[str], rows: Mapping[str, Row]) -> list[str]:
    return [name for name in names if all(verdict_on(row, name) == "rejected" for row in rows.values())]


def verdict_on(row: Row, name: str) -> Verdict:
    return row.column_major if name == COLUMN_MAJOR else row.dtypes.get(name, "unknown")


def assertion_notes(rows: Mapping[str, Row], cause: str) -> tuple[Note, ...]:
    """What rejects `cause`, or else any type: that is where the list is."""
    notes = []
    for row in rows.values():
        of_types = (note for name, note in row.assertions.items() if name != COLUMN_MAJOR)
        notes.append(row.assertions.get(cause) or next(of_types, None))
    return tuple(dict.fromkeys(filter(None, notes)))
