"""What the coverage page shows, in no language."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.backends.offered_types import Offer, types_to_show
from ptodoc.analysis.compiler.chain import bare_chains
from ptodoc.analysis.compiler.lookup import chains_named
from ptodoc.analysis.op_pages import pages_of, subjects_of
from ptodoc.analysis.twins.pairs import Language, language_of, twin_of
from ptodoc.model.api import Op
from ptodoc.model.chain import Chain
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.reason import Reason
from ptodoc.readers.cpp.functions.backends import read_backends
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.parser.toolchain import compiler_problem
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.siblings import read_assembler

Status = Literal["yes", "no", "unknown"]
Group = Literal["pages", "backends", "compiler"]

_OF_BACKEND: dict[str, Status] = {"implemented": "yes", "missing": "no", "unknown": "unknown"}


class Cell(Struct, frozen=True, array_like=True, gc=False):
    status: Status
    place: Place | None  # the evidence; for a gap, what is there without its counterpart
    name: str = ""  # what the op is called there
    reason: Reason | None = None  # of a backend


class Row(Struct, frozen=True, array_like=True):
    name: str
    place: Place | None
    cells: tuple[Cell, ...]  # in the order of the columns
    pages: tuple[str, ...] = ()  # the op's own, or else those that the cells lead to
    types: tuple[tuple[str, Offer], ...] = ()  # each with its target's label


class Coverage(Struct, frozen=True):
    columns: dict[Group, list[str]]  # languages, the targets' labels, and links of the compiler's chain
    rows: tuple[Row, ...]
    unknown: tuple[tuple[Group, str], ...]  # the columns that are left out, as they would say nothing


@fact
def read_coverage(facts: Facts, compiling: bool) -> Coverage:
    """A row for each declared op or, in a compiler without headers, for each mnemonic."""
    api, compiler = facts.settings.api, facts.settings.compiler
    configured = {
        "assembler": compiler.assembler,
        "lowering": compiler.backends,
        "dsl": compiler.dsl_wrappers,
    }
    links = [link for link, setting in configured.items() if setting]
    if not api.headers:
        chains = bare_chains(facts).values() if compiler.registry else ()
        rows = (Row(c.mnemonic, None, tuple(_compiler_cells(facts, [c], links, None))) for c in chains)
        return _table({"compiler": links}, sorted(rows, key=lambda row: row.name))
    written = {language_of(facts.settings.parity, page) for page in facts.files(facts.settings.pages)}
    languages: list[Language] = sorted(written) or ["en"]
    columns: dict[Group, list[str]] = {
        "pages": list(languages),
        "backends": [api.label(target) for target in api.targets],
        "compiler": links,
    }
    ops = sorted(read_api(facts).ops, key=lambda op: (op.namespace, op.name))
    op_rows = [_op_row(facts, op, languages, links) for op in ops]
    if compiling and not compiler_problem(facts):
        facts.prepare(types_to_show, [op.qualified for op in ops])
        op_rows = [replace(row, types=_types(facts, op)) for row, op in zip(op_rows, ops, strict=True)]
    return _table(columns, op_rows)


def _table(groups: dict[Group, list[str]], rows: Sequence[Row]) -> Coverage:
    columns = [(group, name) for group, names in groups.items() for name in names]
    known = [any(row.cells[at].status != "unknown" for row in rows) for at in range(len(columns))]
    shown: dict[Group, list[str]] = {}
    for group, name in compress(columns, known):
        shown.setdefault(group, []).append(name)
    return Coverage(
        shown,
        tuple(replace(row, cells=tuple(compress(row.cells, known))) for row in rows),
        tuple(column for column, is_known in zip(columns, known, strict=True) if not is_known),
    )


def _op_row(facts: Facts, op: Op, languages: Sequence[Language], links: Sequence[str]) -> Row:
    # An op's own page comes before one that only shows its declaration.
    found = pages_of(facts).get(op.qualified, [])
    pages = sorted(found, key=lambda page: (op not in subjects_of(facts, page), page.count("/")))
    pages += [twin for page in pages if (twin := twin_of(facts, page))]
    cells = [_page_cell(facts, op, pages, language) for language in languages]
    shown = [cell.place.path for cell in cells if cell.place and cell.status == "yes"]
    shown += [page for page in found if op in subjects_of(facts, page)]
    for target in facts.settings.api.targets:
        support = read_backends(facts)[op.qualified][target]
        cells.append(Cell(_OF_BACKEND[support.status], support.place, reason=support.reason))
    if links:
        cells += _compiler_cells(facts, chains_named(facts, op.qualified), links, op.place)
    return Row(op.inner_name, op.place, tuple(cells), tuple(dict.fromkeys(shown)))


def _page_cell(facts: Facts, op: Op, pages: Sequence[str], language: Language) -> Cell:
    own = [page for page in pages if language_of(facts.settings.parity, page) == language]
    return Cell("yes", Place(own[0])) if own else Cell("no", Place(pages[0]) if pages else op.place)


def _types(facts: Facts, op: Op) -> tuple[tuple[str, Offer], ...]:
    support = read_backends(facts)[op.qualified]
    return tuple(
        (facts.settings.api.label(target), offer)
        for target, offers in types_to_show(facts, op.qualified).items()
        if support[target].status != "missing"
        for offer in offers
    )


def _compiler_cells(
    facts: Facts, chains: Sequence[Chain], links: Sequence[str], declared: Place | None
) -> Iterable[Cell]:
    ops = [op for chain in chains for op in chain.ops if op.registration]
    mnemonics = [chain.assembler for chain in chains if chain.assembler]
    found = {
        "assembler": [(op.place, op.mnemonic) for op in mnemonics],
        "lowering": [
            *((lowering.place, op.name) for op in ops for lowering in op.lowerings),
            *((conversion.place, op.name) for op in ops for conversion in op.conversions),
            *((place, op.name) for op in ops for place in op.rewrites),
            *(_emitted(facts, {op.mnemonic for op in mnemonics}) if "lowering" in links else ()),
        ],
        "dsl": [
            (wrapper.place, wrapper.names[0])
            for op in sorted(ops, key=lambda op: not op.lowerings)
            for wrapper in op.wrappers
            if wrapper.names
        ],
    }
    nearest = [*(op.registration.place for op in ops if op.registration), *(op.place for op in mnemonics)]
    for link in links:
        if found[link]:
            yield Cell("yes", *found[link][0])
        elif link == "assembler" and read_assembler(facts).problem:
            yield Cell("unknown", None)
        else:
            yield Cell("no", nearest[0] if nearest else declared)


def _emitted(facts: Facts, mnemonics: set[str]) -> list[tuple[Place, str]]:
    """The compiler emits some mnemonics by itself, for no registered op."""
    emits = (*read_lowerings(facts).emits, *read_passes(facts).emits)
    return [(emit.place, emit.mnemonic) for emit in emits if emit.certain and emit.mnemonic in mnemonics]
