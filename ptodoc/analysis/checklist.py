"""An op's chain as a checklist: each link with its places, and what is missing."""

import re
from collections.abc import Callable, Iterable, Iterator

from ptodoc.analysis.checklist_api import api_links, documenting_pages
from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.analysis.lookup import chains_named, every_name
from ptodoc.model.chain import Chain, CompilerOp
from ptodoc.model.checklist import Checklist, Item, Link
from ptodoc.model.compiler import OP_NAME, Registration, intrinsic_source
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.registry.siblings import read_assembler


@fact
def checklists_of(facts: Facts, name: str, dtypes: bool) -> tuple[Checklist, ...]:
    """For any name of an op. The element types take compiling, and come only with `dtypes`."""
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
    links = (
        *api_links(facts, chain, dtypes),
        *_assembler(facts, chain),
        *_compiler(facts, chain),
        _pages(facts, chain),
        *_matrix(facts, chain),
    )
    return Checklist(tuple(filter(None, names)), links)


def _assembler(facts: Facts, chain: Chain) -> Iterator[Link]:
    assembler = read_assembler(facts)
    if op := chain.assembler:
        text = op.brief + (f": {op.summary}" if op.summary else "")
        yield Link("assembler", (Item(text, op.place),), unknown=assembler.problem)
    elif assembler.problem:
        yield Link("assembler", unknown=assembler.problem)
    elif assembler.ops and not _is_rewritten(chain):
        yield Link("assembler", missing=(f"the assembler defines no {chain.mnemonic or 'such op'}",))


def _is_rewritten(chain: Chain) -> bool:
    """Such an op needs no mnemonic, and so no row."""
    return not chain.mnemonic and bool(chain.ops) and all(op.lowered for op in chain.ops)


def _compiler(facts: Facts, chain: Chain) -> Iterator[Link]:
    settings = facts.settings.compiler
    registered = [op for op in chain.ops if op.registration]

    def link(name: str, items_of: Callable[[CompilerOp], Iterable[Item]], lack: str) -> Link:
        found = {op.name: list(items_of(op)) for op in chain.ops}
        items = tuple(dict.fromkeys(item for items in found.values() for item in items))
        missing = tuple(f"{op.name} has no {lack}" for op in registered if not found[op.name])
        return Link(name, items, missing if registered or items else (f"there is no {lack}",))

    if settings.registry:
        entries = tuple(_registration(op.registration) for op in chain.ops if op.registration)
        dead = tuple(f"{op.name} is not registered" for op in chain.ops if not op.registration)
        yield Link("registry", entries, dead if chain.ops else ("no compiler op leads to it",))
        yield link("lowering", _lowerings, "backend entry, conversion or rewriting pass")
    if settings.ir_wrappers:
        yield link("ir wrappers", lambda op: _wrappers(op, "ir"), "IR wrapper")
    if settings.dsl:
        yield link("dsl wrappers", lambda op: _wrappers(op, "dsl"), "DSL wrapper")
    if settings.debug_handlers:
        yield link(
            "debug handler", lambda op: [Item(op.name, op.handler)] * bool(op.handler), "debug handler"
        )
    for kind, patterns in (("unit", settings.unit_tests), ("system", settings.system_tests)):
        if patterns:
            yield _tests(chain, kind)


def _registration(entry: Registration) -> Item:
    parameters = ", ".join(argument.name for argument in entry.arguments)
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


def _tests(chain: Chain, kind: str) -> Link:
    tests = (test for op in chain.ops for test in op.tests if test.kind == kind)
    items = tuple(dict.fromkeys(Item(test.through, test.place) for test in tests))
    return Link(f"{kind} tests", items, () if items else (f"no {kind} test uses it",))


def _pages(facts: Facts, chain: Chain) -> Link:
    items = list(documenting_pages(facts, chain))
    if chain.ops:
        spelled = (name for op in chain.ops for w in op.wrappers if w.ops[0] == op.name for name in w.names)
        names = [*(op.name for op in chain.ops), *spelled, chain.mnemonic]
        listed = {item.place.path for item in items if item.place}
        paths = [path for path in facts.files(facts.settings.pages) if path not in listed]
        for path, lines in zip(paths, facts.many(names_on_page, paths), strict=True):
            items += [Item(name, Place(path, lines[name])) for name in names if name in lines][:1]
    return Link("pages", tuple(items), () if items else ("no page documents it",))


@fact
def names_on_page(facts: Facts, path: str) -> dict[str, int]:
    """Where each dotted name first stands in a code span."""
    lines: dict[str, int] = {}
    for _, passage in read_page(facts, path).prose:
        for span in passage.of("code"):
            for name in re.findall(OP_NAME, span.value):
                lines.setdefault(name, passage.position(span.start)[0])
    return lines


def _matrix(facts: Facts, chain: Chain) -> Iterator[Link]:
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
    yield Link("matrix rows", tuple(items), missing, "; ".join(matrices.problems))
