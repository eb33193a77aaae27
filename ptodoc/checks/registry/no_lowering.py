"""registry/no-lowering."""

from collections.abc import Iterator

from ptodoc.analysis.compiler.namesakes import namesakes, ops_by_key
from ptodoc.model.compiler import any_is, namespace
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Unchecked
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import lowered_namespaces, read_passes
from ptodoc.readers.registry.registry import read_registry
from ptodoc.readers.registry.siblings import read_assembler

_RULE = "registry/no-lowering"


def check(facts: Facts) -> Iterator[Outcome]:
    passes, namespaces = read_passes(facts), lowered_namespaces(facts)
    lowered = {*read_lowerings(facts).entries, *passes.conversions, *passes.dispatched}
    for op, registration in read_registry(facts).items():
        if op in lowered or namespace(op) not in namespaces:
            continue
        if not (lack := _lack(facts, op)):
            reason = f"{op} has no backend entry, and a pass that tests for it may or may not replace it"
            yield Unchecked(registration.place, _RULE, reason)
        else:
            sources = [c for found in passes.conversions.values() for c in found if op in c.targets]
            related = [Note(source.place, f"{source.op} is converted to it") for source in sources]
            related += [Note(place, "a pass tests for it") for place in passes.rewrites.get(op, ())[:1]]
            yield Finding(
                _RULE,
                registration.place,
                f"{op} is registered, but no backend lowers it{lack}",
                op,
                related=tuple(related),
                help="Add a backend entry or a conversion: a kernel that uses the op cannot be compiled.",
                subjects=(op,),
            )


def _lack(facts: Facts, op: str) -> str:
    """A pass that tests for an op may rewrite it, unless the assembler takes it as it does its kin."""
    passes = read_passes(facts)
    if op not in passes.rewrites:
        return " and no pass replaces it"
    entries, conversions = (
        list(map(namespace, ops)).count(namespace(op))
        for ops in (read_lowerings(facts).entries, passes.conversions)
    )
    assembler = read_assembler(facts)
    is_judged = entries > conversions and not assembler.problem
    same = namesakes(facts, op, ops_by_key(facts, assembler)) if is_judged else []
    is_left = same and not any_is(passes.emits, same[0].mnemonic)
    return f", though the assembler has {same[0].mnemonic}" if is_left else ""
