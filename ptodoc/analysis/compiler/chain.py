"""Links what the readers found into one chain per assembler op."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.analysis.compiler.dsl import read_dsl
from ptodoc.analysis.op_pages import nearest_namespace
from ptodoc.model.api import Op
from ptodoc.model.chain import Chain, CompilerOp
from ptodoc.model.compiler import intrinsic_source, leaf, mnemonic_key, namespace, same_name_keys
from ptodoc.model.dsl import Wrapper
from ptodoc.model.facts import Facts, fact
from ptodoc.model.matrix import StatusRow
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.python.evidence import read_tests
from ptodoc.readers.python.handlers import read_handlers
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import lowered_namespaces, read_passes
from ptodoc.readers.registry.registry import read_registry
from ptodoc.readers.registry.siblings import read_assembler


@fact
def compiler_ops(facts: Facts) -> dict[str, CompilerOp]:
    """The compiler's ops by name, without tests and debug handlers."""
    if not facts.settings.compiler.registry:
        return {}
    registry, lowerings, passes = read_registry(facts), read_lowerings(facts).entries, read_passes(facts)
    wrappers: dict[str, list[Wrapper]] = defaultdict(list)
    for wrapper in read_dsl(facts).wrappers:
        for op in wrapper.ops:
            wrappers[op].append(wrapper)
    return {
        name: CompilerOp(
            name,
            registry.get(name),
            lowerings.get(name, ()),
            passes.conversions.get(name, ()),
            passes.rewrites.get(name, ()),
            tuple(sorted(wrappers[name], key=lambda w: (w.layer == "dsl", len(w.ops)))),
        )
        for name in sorted({*registry, *lowerings})
    }


def intrinsics(facts: Facts) -> dict[str, tuple[Op, ...]]:
    """The intrinsics by name, one per namespace."""
    source = intrinsic_source(facts.settings)
    found: dict[str, tuple[Op, ...]] = {}
    for op in () if source is None else read_api(facts, source=source).ops:
        found[op.name] = (*found.get(op.name, ()), op)
    return found


def intrinsic_key(facts: Facts, op: Op) -> str:
    """`lib::net::SEND` has the key of `ir.net.send`."""
    return mnemonic_key(op.inner_name, facts.settings)


@fact
def bare_chains(facts: Facts) -> dict[str, Chain]:
    """The chains by mnemonic, in the assembler's order. Without one, the matrix and the backends name them.

    They lack tests and debug handlers, which take reading many files.
    """
    settings, assembler, ops = facts.settings, read_assembler(facts).ops, compiler_ops(facts)
    rows: dict[str, list[StatusRow]] = defaultdict(list)
    for page in read_matrices(facts).pages:
        for row in page.rows:
            rows[row.mnemonic].append(row)
    emitters = _emitters(ops.values())
    mnemonics = list(dict.fromkeys([*assembler, *rows, *(() if assembler else emitters)]))
    namesakes = _namesakes(facts, mnemonics)
    converters = _converters(ops.values())
    declared = intrinsics(facts)
    by_key = {intrinsic_key(facts, op): op for found in declared.values() for op in found}
    chains = {}
    for mnemonic in mnemonics:
        direct = [*namesakes[mnemonic], *emitters.get(mnemonic, ())]
        members = dict.fromkeys([*direct, *(op for target in direct for op in converters[target])])
        # The matrix knows the intrinsics of composite and renamed ops. The mnemonic tells their namespace.
        stated = dict.fromkeys(word.name for row in rows[mnemonic][:1] for word in row.intrinsics)
        folder = mnemonic.replace(".", "/")
        found = [op for name in stated for op in nearest_namespace(declared.get(name, ()), folder)]
        if not stated and (same := by_key.get(mnemonic_key(mnemonic, settings))):
            found = [same]
        linked = sorted((ops[name] for name in members), key=lambda op: not op.lowerings)
        chains[mnemonic] = Chain(
            mnemonic, tuple(found), assembler.get(mnemonic), tuple(linked), tuple(rows[mnemonic])
        )
    return chains


def _emitters(ops: Iterable[CompilerOp]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for op in ops:
        for mnemonic in (name for entry in op.lowerings for name in entry.mnemonics if "*" not in name):
            found[mnemonic].append(op.name)
    return found


def _namesakes(facts: Facts, mnemonics: list[str]) -> dict[str, list[str]]:
    by_key = {mnemonic_key(mnemonic, facts.settings): mnemonic for mnemonic in mnemonics}
    found: dict[str, list[str]] = defaultdict(list)
    for op in compiler_ops(facts):
        keys = same_name_keys(op, facts.settings) if namespace(op) in lowered_namespaces(facts) else []
        if mnemonic := next((by_key[key] for key in keys if key in by_key), ""):
            found[mnemonic].append(op)
    return found


def _converters(ops: Iterable[CompilerOp]) -> dict[str, list[str]]:
    """By op: the ops that are the same thing at a higher level, not those that merely use it."""
    found: dict[str, list[str]] = defaultdict(list)
    for op in ops:
        for conversion in () if op.lowerings else op.conversions:
            for target in conversion.targets:
                if leaf(target) == leaf(op.name) or len(conversion.targets) == 1:
                    found[target].append(op.name)
    return found


def with_evidence(facts: Facts, chain: Chain) -> Chain:
    if not chain.ops:
        return chain
    handlers, system, unit = read_handlers(facts), read_tests(facts, "system"), read_tests(facts, "unit")
    ops = (
        replace(op, handler=handlers.get(op.name), tests=system.get(op.name, ()) + unit.get(op.name, ()))
        for op in chain.ops
    )
    return replace(chain, ops=tuple(ops))
