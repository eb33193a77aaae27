"""registry/unknown-op."""

from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.claims.op_names import names_by_category, names_in_fences, names_in_prose
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.analysis.compiler.dsl import read_dsl
from ptodoc.model.compiler import leaf, namespace
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Place, Unchecked
from ptodoc.model.page import Page
from ptodoc.model.settings.section import says
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.registry.passes import lowered_namespaces
from ptodoc.readers.registry.registry import read_registry

_RULE = "registry/unknown-op"


class Vocabulary(Struct, frozen=True):
    """Small and without places, so that pages are left alone when the compiler is edited."""

    ops: dict[str, tuple[str, ...]]  # by the registry's namespace: what pages may put behind it
    dsl: dict[str, tuple[str, ...]]
    categories: dict[str, tuple[str, ...]]
    # What may be recommended:
    registered: dict[str, list[str]]
    public: dict[str, tuple[str, ...]]


@fact
def read_vocabulary(facts: Facts) -> Vocabulary:
    registry, dsl = read_registry(facts), read_dsl(facts).members
    ops, categories = {}, dict[str, tuple[str, ...]]()
    for space in lowered_namespaces(facts):
        # Pages shorten `pld.tile.put` to `tile.put`, and `pl.tile.and_` to `tile.and_`.
        registered = (leaf(op) for op in registry if f".{namespace(op)}".endswith(f".{space}"))
        spelled = (name for prefix in dsl if f".{prefix}".endswith(f".{space}") for name in dsl[prefix])
        ops[space] = tuple(sorted({*registered, *spelled}))
    by_space: dict[str, list[str]] = {}
    for op, registration in registry.items():
        by_space.setdefault(namespace(op), []).append(leaf(op))
        categories[registration.category] = (*categories.get(registration.category, ()), op)
    return Vocabulary(ops, dsl, categories, by_space, read_dsl(facts).public)


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    return unless_exempt(
        _faults(facts, page), lambda: page, facts.settings, facts.settings.compiler.absent_cues
    )


def _faults(facts: Facts, page: Page) -> Iterator[Finding]:
    settings, known = facts.settings.compiler, read_vocabulary(facts)
    every = known.dsl | known.ops
    # In code, `tile` and `tensor` are as often variables, so only the DSL's names count there.
    for names, members in (
        (names_in_prose(page, every), every),
        (names_in_fences(page, known.dsl, settings), known.dsl),
    ):
        for each in names:
            real = members[each.namespace]
            if each.name not in real and each.in_full not in real and not says(settings.not_ops, each.name):
                yield _finding(f"{each.namespace}.{each.name}", each.place(page.path), known)
    for category, mention in names_by_category(page, known.categories):
        name, leaves = mention.name, [leaf(op) for op in known.categories[category]]
        # A plural, or a word that begins an op, names a family.
        is_family = name.endswith("s") or any(other.startswith(f"{name}_") for other in leaves)
        if name not in (*leaves, "etc") and not is_family:
            message, advice = f"no {category} is registered as `{name}`", did_you_mean(name, leaves)
            yield Finding(_RULE, mention.place, message, name, help=advice, subjects=(f"{category} {name}",))


def _finding(name: str, place: Place, known: Vocabulary) -> Finding:
    space, _, last = name.rpartition(".")
    is_op = space in known.ops
    offered = known.registered if is_op else known.public
    remedy = did_you_mean(name, (f"{space}.{other}" for other in offered.get(space, ())))
    if elsewhere := [f"`{other}.{last}`" for other in offered if last in offered[other]]:
        # An op of another namespace takes other operands, so it is only pointed out.
        remedy = f"{elsewhere[0]} is registered." if is_op else f"Did you mean {' or '.join(elsewhere[:2])}?"
    problem = "is not a registered op" if is_op else "is not in the DSL"
    return Finding(_RULE, place, f"`{name}` {problem}", name, help=remedy, subjects=(name,))
