"""From any name of an op to its chain."""

from ptodoc.analysis.compiler.chain import bare_chains, compiler_ops, intrinsic_key, intrinsics, with_evidence
from ptodoc.model.api import Op
from ptodoc.model.chain import Chain
from ptodoc.model.compiler import leaf, mnemonic_key, namespace, same_name_keys
from ptodoc.model.facts import Facts, fact


@fact
def chains_named(facts: Facts, name: str = "") -> tuple[Chain, ...]:
    """The chains behind any name of an op: its intrinsic, mnemonic, compiler op or DSL name.

    Usually one, none for an unknown name, and several, best first, where an op stands for several mnemonics.
    """
    chains, lower = bare_chains(facts), name.lower()
    found = (
        ([chains[lower]] if lower in chains else [])
        or _of_compiler_ops(facts, _spelled(facts, lower))
        or _of_intrinsics(facts, name)
        or ([chains[key]] if (key := facts.settings.api.ir_prefix + lower) in chains else [])
        or _of_compiler_ops(facts, [op for op in compiler_ops(facts) if leaf(op) == lower])
        or _of_future_op(facts, lower)
    )
    return tuple(with_evidence(facts, chain) for chain in found)


def every_name(facts: Facts) -> list[str]:
    ops = compiler_ops(facts)
    spelled = (name for op in ops.values() for wrapper in op.wrappers for name in wrapper.names)
    return [*intrinsics(facts), *bare_chains(facts), *ops, *spelled]


def _spelled(facts: Facts, name: str) -> list[str]:
    """A registered name, or the ops behind a DSL name with or without its alias."""
    ops = compiler_ops(facts)
    if name in ops:
        return [name]
    spellings = {name, *(f"{alias}.{name}" for alias in facts.settings.compiler.dsl if "." in name)}
    found = [op.name for op in ops.values() if any(spellings.intersection(w.names) for w in op.wrappers)]
    return [op for op in found if leaf(op) == leaf(name).rstrip("_")] or found


def _of_compiler_ops(facts: Facts, names: list[str]) -> list[Chain]:
    found: dict[str, Chain] = {}
    for name in names:
        holding = [c for c in bare_chains(facts).values() if any(op.name == name for op in c.ops)]
        keys = same_name_keys(name, facts.settings)
        same = [chain for chain in holding if mnemonic_key(chain.mnemonic, facts.settings) in keys]
        for chain in same or holding or [_unlinked(facts, name)]:
            found.setdefault(chain.mnemonic or leaf(name), chain)
    return list(found.values())


def _of_future_op(facts: Facts, name: str) -> list[Chain]:
    """An op that is not registered here, or not yet, is known by the mnemonic that would bear its name."""
    if namespace(name) not in facts.settings.matrix.frontends:
        return []
    chains, prefix = bare_chains(facts).values(), facts.settings.api.ir_prefix
    for key in same_name_keys(name, facts.settings):
        same = [chain for chain in chains if mnemonic_key(chain.mnemonic, facts.settings) == key]
        if found := same or _of_intrinsics(facts, prefix + key):
            return found
    return []


def _unlinked(facts: Facts, name: str) -> Chain:
    """An op that leads to no known mnemonic, with its namesakes at other levels and its intrinsic."""
    ops, declared = compiler_ops(facts), intrinsics(facts)
    same_name = [op for op in ops.values() if op.name != name and leaf(op.name) == leaf(name)]
    related = [op for op in same_name if _converts(facts, op.name, name) or _converts(facts, name, op.name)]
    keys = same_name_keys(name, facts.settings)
    same = [found[0] for found in declared.values() if mnemonic_key(found[0].name, facts.settings) in keys]
    return Chain("", tuple(same), None, (ops[name], *related), ())


def _converts(facts: Facts, source: str, target: str) -> bool:
    return any(target in conversion.targets for conversion in compiler_ops(facts)[source].conversions)


def _of_intrinsics(facts: Facts, name: str) -> list[Chain]:
    prefix = facts.settings.api.ir_prefix
    declared = [op for ops in intrinsics(facts).values() for op in ops]
    if prefix and name.lower().startswith(prefix):
        named = [op for op in declared if intrinsic_key(facts, op) == mnemonic_key(name, facts.settings)]
    else:
        named = [op for op in declared if f"::{op.qualified}".lower().endswith(f"::{name.lower()}")]
    return [chain for op in named for chain in _of_intrinsic(facts, op)]


def _of_intrinsic(facts: Facts, op: Op) -> list[Chain]:
    chains = bare_chains(facts).values()
    using = [chain for chain in chains if any(other.qualified == op.qualified for other in chain.intrinsics)]
    same = [
        chain for chain in using if mnemonic_key(chain.mnemonic, facts.settings) == intrinsic_key(facts, op)
    ]
    if same or using:
        return same or using
    ops = compiler_ops(facts).values()
    namesakes = tuple(o for o in ops if intrinsic_key(facts, op) in same_name_keys(o.name, facts.settings))
    return [Chain("", (op,), None, namesakes, ())]
