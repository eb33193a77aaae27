"""registry/dead-lowering."""

from collections.abc import Iterator

from ptodoc.model.compiler import Lowering, mnemonic_key, same_name_keys
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.wording import respelling, suggestion
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.registry import read_registry

_RULE = "registry/dead-lowering"


def check(facts: Facts) -> Iterator[Finding | Unchecked]:
    registry = read_registry(facts)
    for op, entries in read_lowerings(facts).entries.items():
        for entry in () if op in registry else entries:
            if op in read_passes(facts).pending:
                yield Unchecked(
                    entry.place, _RULE, f"a pass lists {op} as unregistered, so it may be planned"
                )
            else:
                message = f"the backend lowers {op}, which is not registered"
                yield Finding(_RULE, entry.place, message, op, help=_remedy(facts, entry), subjects=(op,))


def _remedy(facts: Facts, entry: Lowering) -> str:
    """Another op is meant only if it is the same name respelt, or waits for just what the entry emits."""
    registry, lowered = read_registry(facts), read_lowerings(facts).entries
    emitted = {mnemonic_key(mnemonic, facts.settings) for mnemonic in entry.mnemonics}
    waiting = [
        op
        for op in registry
        if op not in lowered and emitted.intersection(same_name_keys(op, facts.settings))
    ]
    meant = respelling(entry.op, registry) or suggestion(entry.op, waiting)
    if meant in lowered:
        return f"`{meant}` has an entry of its own: remove this one."
    return f"Did you mean `{meant}`?" if meant else "Register the op, or remove the entry."
