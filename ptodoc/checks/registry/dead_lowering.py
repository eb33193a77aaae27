"""registry/dead-lowering."""

from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.registry import read_registry


def check(facts: Facts) -> Iterator[Finding]:
    registry = read_registry(facts)
    for op, entries in read_lowerings(facts).entries.items():
        for entry in () if op in registry else entries:
            yield Finding(
                "registry/dead-lowering",
                entry.place,
                f"the backend lowers {op}, which is not registered",
                op,
                help=did_you_mean(op, registry) or "Register the op, or remove the entry.",
            )
