"""The parts that a region can hold: each gathers its facts as plain data, and renders its template."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any
from urllib.parse import quote

from ptodoc.analysis.chain import bare_chains
from ptodoc.analysis.op_pages import nearest_namespace, subjects_of
from ptodoc.analysis.twins.pairs import language_of
from ptodoc.generate import declarations, layout
from ptodoc.generate.markup import relative_link
from ptodoc.generate.templating import render
from ptodoc.model.api import Op
from ptodoc.model.compiler import mnemonic_key
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, fact
from ptodoc.model.region import PARTS_OF_THE_PROJECT, Rendered
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.backends import doubt_about, read_backends, support_of
from ptodoc.readers.cpp.header import all_op_names, ops_named, read_api
from ptodoc.readers.cpp.precompiled import why_incomplete
from ptodoc.readers.cpp.probes import read_probes
from ptodoc.readers.cpp.toolchain import compiler_problem
from ptodoc.readers.mkdocs.site import read_site
from ptodoc.readers.registry.siblings import read_assembler

COMPILER_SIBLING = "pypto"

Values = dict[str, Any]


class _Unavailable(Exception):
    """The facts cannot be had on this machine."""


@fact
def read_part(facts: Facts, page: str, part: str, names: tuple[str, ...]) -> Rendered:
    return render_part(facts, page, part, names)


def render_part(
    facts: Facts, page: str, part: str, names: Sequence[str], new: Collection[str] = ()
) -> Rendered:
    """`new` are the pages that are about to be written, which may be linked already."""
    ops = []
    for name in names:
        if not (op := op_called(facts, name, page)):
            near = suggestion(name, all_op_names(facts))
            return Rendered(mistake=f"there is no op {name}" + (f": did you mean {near}?" if near else ""))
        ops.append(op)
    api = facts.settings.api
    targets = api.target_names if part in ("backends", "backend-matrix") else ()
    doubts = {target: doubt for target in targets if (doubt := doubt_about(facts, target))}
    if broken := [doubt.message(t, api.label(t)) for t, doubt in doubts.items() if doubt.place]:
        return Rendered(unavailable=broken[0])
    if part in PARTS_OF_THE_PROJECT:
        values = _listing(facts, page, ops or read_api(facts).ops, part, new)
        return Rendered(render(facts, part, page, **values), unsure=bool(doubts))
    if not (ops := ops or list(subjects_of(facts, page))):
        return Rendered(mistake=f"this is no op's page, so name the op: `ptodoc:{part} OP`")
    try:
        texts = [render(facts, part, page, op=op.name, **_OF_AN_OP[part](facts, page, op)) for op in ops]
    except _Unavailable as lack:
        return Rendered(unavailable=str(lack))
    return Rendered("\n\n".join(filter(None, texts)), unsure=bool(doubts))


def op_called(facts: Facts, name: str, page: str) -> Op | None:
    """`TGATHER` or `comm::TGATHER`. Of several, the page's folder picks one, as it does for its title."""
    ops = ops_named(facts, bare) if (bare := name.rpartition("::")[2]) else ()
    fitting = tuple(op for op in ops if f"::{op.qualified}".endswith(f"::{name.removeprefix('::')}"))
    return next(iter(nearest_namespace(fitting, page)), None)


def marker_name(facts: Facts, op: Op) -> str:
    return op.name if len(ops_named(facts, op.name)) == 1 else op.qualified


def has_compiler(facts: Facts) -> bool:
    return bool(facts.settings.compiler.registry) or COMPILER_SIBLING in facts.settings.sources


def _summary(facts: Facts, page: str, op: Op) -> Values:
    return {"paragraphs": declarations.comments(op)}


def _signature(facts: Facts, page: str, op: Op) -> Values:
    return {"overloads": declarations.overloads(facts.settings, op, language_of(facts.settings.parity, page))}


def _operands(facts: Facts, page: str, op: Op) -> Values:
    return {"operands": declarations.operands(op)}


def _backends(facts: Facts, page: str, op: Op) -> Values:
    rows = [
        {
            "target": facts.settings.api.label(target),
            "status": support.status,
            "file": _file(facts, page, support.place.path) if support.status == "implemented" else None,
        }
        for target, support in support_of(facts, op.qualified).items()
    ]
    return {"backends": rows}


def _dtypes(facts: Facts, page: str, op: Op) -> Values:
    unusable = (why_incomplete(facts, target) for target in compiled_targets(facts.settings))
    if reason := compiler_problem(facts) or next(filter(None, unusable), ""):
        raise _Unavailable(reason)
    rows = {target: row for target, row in read_probes(facts, op.qualified).items() if row.accepted}
    dtypes = [
        {"name": dtype, "verdicts": [row.dtypes.get(dtype, "rejected") for row in rows.values()]}
        for dtype in facts.settings.dtypes.aliases
        if any(dtype in row.accepted for row in rows.values())
    ]
    return {"targets": list(map(facts.settings.api.label, rows)), "dtypes": dtypes}


def _compiler(facts: Facts, page: str, op: Op) -> Values:
    if not has_compiler(facts):
        raise _Unavailable(f"they need a checkout of the compiler: pass --source {COMPILER_SIBLING}=DIR")
    source = "" if facts.settings.compiler.registry else COMPILER_SIBLING
    if not source and (problem := read_assembler(facts).problem):
        raise _Unavailable(problem)
    chains = list(bare_chains(facts, source=source).values())
    if source:  # a sibling's chains do not know this project's ops
        keys = {
            mnemonic_key(name, facts.settings) for name in (op.qualified.partition("::")[2], op.qualified)
        }
        chains = [chain for chain in chains if mnemonic_key(chain.mnemonic, facts.settings) in keys]
    else:
        chains = [chain for chain in chains if any(o.qualified == op.qualified for o in chain.intrinsics)]
    ops = {each.name: each for chain in chains for each in chain.ops if each.registration}
    return {
        "mnemonics": [chain.mnemonic for chain in chains],
        "ops": sorted(ops),
        "functions": sorted({name for each in ops.values() for w in each.wrappers for name in w.names}),
    }


def _source(facts: Facts, page: str, op: Op) -> Values:
    paths = dict.fromkeys(overload.place.path for overload in op.overloads)
    return {"files": [_file(facts, page, path) for path in paths]}


def _file(facts: Facts, page: str, path: str) -> Values:
    """A site cannot link to a file outside its folder, unless it knows the file's address."""
    if url := facts.settings.generate.source_url:
        return {"path": path, "link": url.replace("{path}", quote(path))}
    site = read_site(facts)
    reachable = not site or not site.holds(page) or site.holds(path)
    return {"path": path, "link": relative_link(page, path) if reachable else ""}


def _listing(facts: Facts, page: str, ops: Sequence[Op], part: str, new: Collection[str]) -> Values:
    language = language_of(facts.settings.parity, page)
    support = read_backends(facts).ops if part == "backend-matrix" else {}
    rows = []
    for op in sorted(ops, key=lambda op: (op.namespace, op.name)):
        usual = layout.op_page(facts, op, language)
        pages = [usual] if usual in new else layout.pages_in(facts, op, language)
        first = " ".join(next(iter(declarations.comments(op)), "").split())
        rows.append(
            {
                "name": "::".join([*op.namespace.split("::")[1:], op.name]),
                "link": relative_link(page, pages[0]) if pages else "",
                "summary": re.split(r"(?<=[a-z]{2}\.) |(?<=。)", first)[0],
                "statuses": [each.status for each in support.get(op.qualified, {}).values()],
            }
        )
    return {"ops": rows, "targets": list(map(facts.settings.api.label, facts.settings.api.target_names))}


_OF_AN_OP: dict[str, Callable[[Facts, str, Op], Values]] = {
    "summary": _summary,
    "signature": _signature,
    "operands": _operands,
    "backends": _backends,
    "dtypes": _dtypes,
    "compiler": _compiler,
    "source": _source,
}
