"""backend/unimplemented."""

from collections.abc import Iterator

from ptodoc.analysis.claims.target_names import labelled
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Skipped
from ptodoc.readers.cpp.backends import read_backends
from ptodoc.readers.cpp.header import read_api

AHEAD = read_backends


def check(facts: Facts) -> Iterator[Finding | Skipped]:
    api, backends = facts.settings.api, read_backends(facts)
    reached = [target for target in api.target_names if target not in backends.unreached]
    if not reached and api.targets:
        reason = "no target's includes reach an implementation: check `backends.suffixes` and the `defines`"
        yield Skipped("backend/unimplemented", reason)
    for op in read_api(facts).ops if reached else ():
        support = backends.ops[op.qualified]
        if all(support[target].status == "missing" for target in reached):
            causes: dict[tuple[str, object], list[str]] = {}
            for target in reached:
                causes.setdefault((support[target].evidence, support[target].place), []).append(target)
            yield Finding(
                "backend/unimplemented",
                op.place,
                f"{op.name} is declared, but no backend implements it",
                op=op.name,
                related=tuple(
                    support[targets[0]].note(labelled(facts, targets)) for targets in causes.values()
                ),
                help="Implement it and include the file in a backend's header, or remove the declaration.",
            )
