"""The links of a checklist that come from the op library, be it the project or a sibling."""

from collections.abc import Iterator

from ptodoc.analysis.backends.constraints import listed
from ptodoc.analysis.backends.offered_types import Offer, types_to_show
from ptodoc.analysis.op_pages import pages_of
from ptodoc.model.chain import Chain
from ptodoc.model.checklist import ChainLink, Item
from ptodoc.model.compiler import intrinsic_source
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.readers.checkouts import folder_of
from ptodoc.readers.cpp.functions.backends import support_of
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.parser.toolchain import compiler_problem
from ptodoc.readers.registry.siblings import intrinsics_problem


@fact
def target_labels(facts: Facts) -> dict[str, str]:
    return {name: facts.settings.api.label(name) for name in facts.settings.api.target_names}


def api_links(facts: Facts, chain: Chain, dtypes: bool) -> Iterator[ChainLink]:
    source = intrinsic_source(facts.settings)
    if source is None:
        yield ChainLink("overloads", unknown=intrinsics_problem(facts))
        return
    overloads = tuple(Item(o.brief, _seen(facts, o.place)) for op in chain.intrinsics for o in op.overloads)
    declared = {op.name for op in chain.intrinsics}
    stated = dict.fromkeys(word.name for row in chain.rows for word in row.intrinsics)
    missing = tuple(f"{name} is not declared" for name in stated if name not in declared)
    yield ChainLink("overloads", overloads, missing)
    if chain.intrinsics:
        yield _backends(facts, chain, source)
        if dtypes:
            yield _dtypes(facts, chain, source)
            yield from _constraints(facts, chain, source)


def documenting_pages(facts: Facts, chain: Chain) -> Iterator[Item]:
    for op in chain.intrinsics:
        for path in pages_of(facts, source=intrinsic_source(facts.settings) or "").get(op.qualified, ()):
            yield Item(op.name, _seen(facts, Place(path)))


def _backends(facts: Facts, chain: Chain, source: str) -> ChainLink:
    items, missing = [], []
    for op in chain.intrinsics:
        supports = support_of(facts, op.qualified, source=source)
        for target, support in supports.items():
            status = "not implemented" if support.status == "missing" else support.status
            text = f"{_label(facts, chain, op.name, target)}: {status}; {support.evidence}"
            items.append(Item(text, _seen(facts, support.place)))
        if all(support.status == "missing" for support in supports.values()):
            missing.append(f"no backend implements {op.name}")
    return ChainLink("backends", tuple(items), tuple(missing))


def _dtypes(facts: Facts, chain: Chain, source: str) -> ChainLink:
    if reason := compiler_problem(facts, source=source):
        return ChainLink("dtypes", unknown=reason)
    items: list[Item] = []
    for op in chain.intrinsics:
        for target, offers in types_to_show(facts, op.qualified, source=source).items():
            items += (_offered(facts, _label(facts, chain, op.name, target), offer) for offer in offers)
    return ChainLink(
        "dtypes", tuple(items), unknown="" if items else "neither an assertion nor a probe tells"
    )


def _offered(facts: Facts, label: str, offer: Offer) -> Item:
    operands = f", {'/'.join(offer.operands)}" if offer.operands else ""
    types = ", ".join(offer.dtypes) or f"only the size is asserted: {', '.join(map(str, offer.sizes))} bytes"
    text = f"{label}{operands}: {types}{'; others unknown' if offer.others_unknown else ''}"
    return Item(text, _seen(facts, offer.proof.place) if offer.proof else None)


@fact
def constraint_items(facts: Facts, op: str) -> dict[str, list[Item]]:
    """An op's constraints by target. The secondary targets count only where no other has the op."""
    names, secondary = facts.settings.api.target_names, facts.settings.backends.secondary
    for targets in ([name for name in names if name not in secondary], names):
        if found := {
            target: contracts for target in targets if (contracts := contracts_of(facts, target, op))
        }:
            return {
                target: [Item(text, each.place) for text, each in listed(found[target])] for target in found
            }
    return {}


def _constraints(facts: Facts, chain: Chain, source: str) -> Iterator[ChainLink]:
    items = [
        Item(f"{_label(facts, chain, op.name, target)}: {item.text}", item.place and _seen(facts, item.place))
        for op in chain.intrinsics
        for target, found in constraint_items(facts, op.qualified, source=source).items()
        for item in found
    ]
    if items:
        yield ChainLink("constraints", tuple(items))


def _label(facts: Facts, chain: Chain, name: str, target: str) -> str:
    label = target_labels(facts, source=intrinsic_source(facts.settings) or "")[target]
    return f"{name} on {label}" if len(chain.intrinsics) > 1 else label


def _seen(facts: Facts, place: Place) -> Place:
    source = intrinsic_source(facts.settings)
    return place.within(folder_of(facts, source)) if source else place
