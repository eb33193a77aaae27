"""An op's chain as a checklist: each link with its places, and what is missing."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.analysis.compiler.chain import compiler_ops, with_evidence
from ptodoc.analysis.compiler.dsl import DslModules
from ptodoc.analysis.compiler.lookup import chains_named, every_name
from ptodoc.analysis.compiler.mentions import mentions
from ptodoc.analysis.python.names import PythonName
from ptodoc.analysis.show.checklist_api import api_links, documenting_pages
from ptodoc.analysis.show.checklist_contracts import contract_links
from ptodoc.analysis.show.like_ops import like_ops
from ptodoc.model.chain import Chain, CompilerOp
from ptodoc.model.checklist import ChainLink, Checklist, Item
from ptodoc.model.compiler import Registration, intrinsic_source, leaf, namespace
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.siblings import read_assembler

_ROWS = "matrix rows"
_TRIED = 8  # like ops


@fact
def checklists_of(facts: Facts, name: str, dtypes: bool) -> tuple[Checklist, ...]:
    """The checklists for any name of an op. The element types take compiling, and come only with `dtypes`."""
    if intrinsic_source(facts.settings) is None and not facts.settings.compiler.registry:
        raise Failure(
            "this project names neither headers nor a compiler",
            "Set `api.headers` or `compiler.registry`, or pass the right --root.",
        )
    if not (chains := chains_named(facts, name)):
        remedy = did_you_mean(name, every_name(facts))
        raise Failure(f"there is no op `{name}`", remedy or "Name an intrinsic, a mnemonic or a compiler op.")
    return tuple(_checklist(facts, chain, dtypes) for chain in chains)


def _checklist(facts: Facts, chain: Chain, dtypes: bool) -> Checklist:
    names = (*(op.qualified for op in chain.intrinsics), chain.mnemonic, *(op.name for op in chain.ops))
    links = [*api_links(facts, chain, dtypes), *contract_links(facts, chain), *_own_links(facts, chain)]
    return Checklist(tuple(filter(None, names)), _with_examples(facts, chain, links))


def _own_links(facts: Facts, chain: Chain) -> list[ChainLink]:
    return [
        *_assembler(facts, chain),
        *_compiler(facts, chain),
        *_pages(facts, chain),
        *_matrix(facts, chain),
    ]


def _with_examples(facts: Facts, chain: Chain, own: list[ChainLink]) -> tuple[ChainLink, ...]:
    """Each link that is lacking points at that of the most like op which has it."""
    links = {link.name: link for link in own}
    lacking = {link.name for link in own if link.missing or (link.optional and not link.items)}
    for other in like_ops(facts, chain)[:_TRIED] if lacking else ():
        of_library = api_links(facts, other, False) if lacking & {"overloads", "backends"} else ()
        for link in (*of_library, *_own_links(facts, with_evidence(facts, other))):
            if link.name in lacking and (example := _example(links[link.name], link, other)):
                links[link.name] = replace(links[link.name], example=example)
                lacking.remove(link.name)
        if not lacking:
            break
    return tuple(links.values())


def _example(own: ChainLink, like: ChainLink, chain: Chain) -> Item | None:
    items = [item for item in like.items if item.place]
    if own.name == _ROWS:  # the twin that has no row yet
        filled = {item.place.path for item in own.items if item.place}
        items = [item for item in items if item.place and item.place.path not in filled]
    names = [*(op.name for op in chain.ops), *(op.name for op in chain.intrinsics)]
    for item in items[:1]:
        return Item(next((name for name in names if item.text.startswith(name)), names[0]), item.place)
    return None


def _assembler(facts: Facts, chain: Chain) -> Iterator[ChainLink]:
    assembler = read_assembler(facts)
    if op := chain.assembler:
        text = op.brief + (f": {op.summary}" if op.summary else "")
        yield ChainLink("assembler", (Item(text, op.place),), unknown=assembler.problem)
    elif assembler.problem:
        yield ChainLink("assembler", unknown=assembler.problem)
    elif assembler.ops and not _is_rewritten(chain):
        yield ChainLink("assembler", missing=(f"the assembler defines no {chain.mnemonic or 'such op'}",))


def _is_rewritten(chain: Chain) -> bool:
    """Such an op needs no mnemonic, and so no row."""
    return not chain.mnemonic and bool(chain.ops) and all(op.lowered for op in chain.ops)


def _compiler(facts: Facts, chain: Chain) -> Iterator[ChainLink]:
    settings = facts.settings.compiler
    registered = [op for op in chain.ops if op.registration]

    def link(name: str, items_of: Callable[[CompilerOp], Iterable[Item]], lack: str) -> ChainLink:
        found = {op.name: list(items_of(op)) for op in chain.ops}
        items = tuple(dict.fromkeys(item for items in found.values() for item in items))
        missing = tuple(f"{op.name} has no {lack}" for op in registered if not found[op.name])
        return ChainLink(name, items, missing if registered or items else (f"there is no {lack}",))

    if settings.registry:
        entries = tuple(_registration(op.registration) for op in chain.ops if op.registration)
        dead = tuple(f"{op.name} is not registered" for op in chain.ops if not op.registration)
        yield ChainLink("registry", entries, dead if chain.ops else ("no compiler op leads to it",))
        yield link("lowering", _lowerings, "backend entry, conversion or rewriting pass")
        if read_passes(facts).conversions:
            yield _conversions(facts, chain)
    if settings.ir_wrappers:
        yield link("ir wrappers", lambda op: _wrappers(op, "ir"), "IR wrapper")
    if settings.dsl:
        yield link("dsl wrappers", lambda op: _wrappers(op, "dsl"), "DSL wrapper")
        yield _exports(facts, chain)
    if settings.debug_handlers:
        yield link(
            "debug handler", lambda op: [Item(op.name, op.handler)] * bool(op.handler), "debug handler"
        )
    for kind, patterns in (("unit", settings.unit_tests), ("system", settings.system_tests)):
        if patterns:
            yield _tests(chain, kind)


def _registration(entry: Registration) -> Item:
    parameters = ", ".join(argument.brief for argument in entry.arguments)
    attributes = ", ".join(f"{attribute.name}: {attribute.type}" for attribute in entry.attributes)
    return Item(f"{entry.op}({parameters})" + (f" {{{attributes}}}" if attributes else ""), entry.place)


def _lowerings(op: CompilerOp) -> Iterator[Item]:
    for entry in op.lowerings:
        emitted = ", ".join(entry.mnemonics) or "no mnemonic that can be seen"
        doubt = " (put together at run time)" if entry.emits and not entry.known else ""
        yield Item(f"{op.name} -> {emitted}{doubt}", entry.place)
    for conversion in op.conversions:
        yield Item(f"{op.name} -> {', '.join(conversion.targets) or 'other IR'}", conversion.place)
    if not op.lowerings and not op.conversions:
        yield from (Item(f"{op.name} is handled by a pass", place) for place in op.rewrites)


def _wrappers(op: CompilerOp, layer: str) -> Iterator[Item]:
    for wrapper in op.wrappers:
        if layer == "dsl" and (wrapper.names or wrapper.layer == layer):
            yield Item(", ".join(wrapper.names) or f"{wrapper.function} (not exported)", wrapper.place)
        elif wrapper.layer == layer:
            yield Item(wrapper.function, wrapper.place)


def _tests(chain: Chain, kind: str) -> ChainLink:
    tests = (test for op in chain.ops for test in op.tests if test.kind == kind)
    items = tuple(dict.fromkeys(Item(test.through, test.place) for test in tests))
    return ChainLink(f"{kind} tests", items, () if items else (f"no {kind} test uses it",))


def _conversions(facts: Facts, chain: Chain) -> ChainLink:
    """The conversions from a higher level. One is missing only where that level registers the op."""
    names = {op.name for op in chain.ops if op.lowerings} or {op.name for op in chain.ops}
    conversions = [each for found in read_passes(facts).conversions.values() for each in found]
    own = {op.name for op in chain.ops}
    items = (
        Item(f"{c.op} -> {', '.join(c.targets)}", c.place)
        for c in conversions
        if c.op in own and c.op not in names
    )
    levels, leaves = {namespace(each.op) for each in conversions}, set(map(leaf, names))
    above = (
        op for op in compiler_ops(facts).values() if namespace(op.name) in levels and leaf(op.name) in leaves
    )
    missing = tuple(f"{op.name} is not converted" for op in above if not op.lowered)
    return ChainLink("conversions", tuple(items), missing, optional=True)


def _exports(facts: Facts, chain: Chain) -> ChainLink:
    """The `__all__` of each DSL wrapper's module, and those of the packages that offer it."""
    modules, items, missing = DslModules(facts), [], []
    wrappers = dict.fromkeys(w for op in chain.ops for w in op.wrappers if w.layer == "dsl")
    for wrapper in wrappers:
        target = PythonName(wrapper.place.path, wrapper.function)
        for path in dict.fromkeys([target.path, *modules.packages.values()]):
            module = modules[path]
            offered = [
                name
                for name in module.bindings
                if name == target.name and modules.resolve(path, name) == target
            ]
            listed = [entry for entry in module.exports or () if entry.name in offered]
            items += [Item(entry.name, entry.place) for entry in listed]
            if offered and not listed and module.exports is not None:
                missing.append(f"`{offered[0]}` is not in the `__all__` of {path}")
    return ChainLink(
        "exports", tuple(items), tuple(missing) if wrappers else ("there is no wrapper to export",)
    )


def _pages(facts: Facts, chain: Chain) -> Iterator[ChainLink]:
    documenting, source = tuple(documenting_pages(facts, chain)), intrinsic_source(facts.settings)
    if source:
        yield ChainLink("library pages", documenting)
    items = [] if source else list(documenting)
    spelled = [name for op in chain.ops for w in op.wrappers if w.ops[0] == op.name for name in w.names]
    manual = facts.files(facts.settings.compiler.manual)
    if chain.ops:
        # The matrix has a row for every op, and documents none.
        listed = {item.place.path for item in items if item.place} | set(
            facts.files(facts.settings.matrix.pages)
        )
        paths = [path for path in facts.files(facts.settings.pages) if path not in listed]
        found = mentions(facts, [*(op.name for op in chain.ops), *spelled, chain.mnemonic], paths)
        listed |= {mention.place.path for mention in found}
        # The manual's catalogue lists the DSL's functions without their package.
        found += mentions(facts, map(leaf, spelled), [path for path in manual if path not in listed])
        items += [Item(mention.name, mention.place) for mention in found]
    yield ChainLink("pages", tuple(items), () if items else ("no page documents it",))
    if manual:
        named = tuple(item for item in items if item.place and item.place.path in manual)
        yield ChainLink("manual", named, () if named else ("the user manual does not name it",))


def _matrix(facts: Facts, chain: Chain) -> Iterator[ChainLink]:
    matrices = read_matrices(facts)
    if not facts.settings.matrix.pages or _is_rewritten(chain):
        return
    items = []
    for row in chain.rows:
        marks = (f"{cell.heading}: {cell.mark}" for cell in row.cells.values() if cell.mark != "none")
        items.append(Item(", ".join(marks) or row.mnemonic, row.place))
    having = {row.place.path for row in chain.rows}
    missing = tuple(
        f"no row in {page.place.path}" for page in matrices.pages if page.place.path not in having
    )
    yield ChainLink(_ROWS, tuple(items), missing, "; ".join(matrices.problems))
