"""What each part's template is given: the facts about an op, as plain data."""

from collections.abc import Callable, Collection, Sequence
from typing import Any
from urllib.parse import quote

from ptodoc.analysis.backends.offered_types import offered_types
from ptodoc.analysis.compiler.chain import bare_chains
from ptodoc.analysis.compiler.dps import dps_form
from ptodoc.analysis.lists import listed_summaries
from ptodoc.analysis.twins.pairs import CHINESE, Language, language_of
from ptodoc.generate import declarations, layout
from ptodoc.generate.comments import comment_of, summary_of
from ptodoc.generate.constraints import constraints
from ptodoc.generate.diagram import is_drawable
from ptodoc.generate.example import example_of
from ptodoc.generate.markup import relative_link
from ptodoc.generate.regions import Calls
from ptodoc.generate.support import status_on
from ptodoc.model.api import Op
from ptodoc.model.compiler import mnemonic_key
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts
from ptodoc.readers.cpp.compiling.probes import read_probes
from ptodoc.readers.cpp.functions.backends import may_have, read_backends, support_of
from ptodoc.readers.cpp.parser.precompiled import why_incomplete
from ptodoc.readers.cpp.parser.toolchain import compiler_problem
from ptodoc.readers.mkdocs.site import read_site
from ptodoc.readers.registry.siblings import read_assembler

Values = dict[str, Any]


class Unavailable(Exception):
    """The facts cannot be had on this machine."""


def has_compiler(facts: Facts) -> bool:
    settings = facts.settings
    return bool(settings.compiler.registry) or settings.generate.compiler_sibling in settings.sources


def why_not_compiling(facts: Facts) -> str:
    unusable = (why_incomplete(facts, target) for target in compiled_targets(facts.settings))
    return compiler_problem(facts) or next(filter(None, unusable), "")


def figure_to_draw(facts: Facts, op: Op, page: str) -> str:
    """Where ptodoc's drawing of an op goes if the project has no figure there, or ""."""
    path = layout.figure(facts, op, page)
    return path if path.endswith(".svg") and is_drawable(facts.settings, op) else ""


def _language(facts: Facts, page: str) -> Language:
    return language_of(facts.settings.parity, page)


def _listed_summary(facts: Facts, page: str, op: Op) -> str:
    """That of the manifest or an index, unless they only repeat the header."""
    listed = listed_summaries(facts, op.qualified).get(_language(facts, page), "")
    return listed if listed != summary_of(op) else ""


def _summary(facts: Facts, page: str, op: Op) -> Values:
    if listed := _listed_summary(facts, page, op):
        return {"paragraphs": [listed], "remarks": [], "is_untranslated": False}
    comment = comment_of(op.overloads[0])
    is_chinese = any(map(CHINESE.search, comment.paragraphs))
    return {
        "paragraphs": comment.paragraphs,
        "remarks": comment.remarks,
        "is_untranslated": is_chinese != (_language(facts, page) == "zh"),
    }


def _diagram(facts: Facts, page: str, op: Op) -> Values:
    path = layout.figure(facts, op, page)
    is_shown = path and (facts.kind(path) == "file" or figure_to_draw(facts, op, page))
    return {"link": relative_link(page, path) if is_shown else ""}


def _signature(facts: Facts, page: str, op: Op) -> Values:
    return {"overloads": declarations.overloads(facts.settings, op, _language(facts, page))}


def _comments(facts: Facts, page: str, op: Op) -> Values:
    """The overloads' comments that the summary does not show."""
    comments = [comment_of(group[0]).paragraphs for group in declarations.alike_overloads(op)]
    told = [] if _listed_summary(facts, page, op) else comments[0]
    rest = [(at, each) for at, each in enumerate(comments, 1) if each and each != told]
    return {"comments": rest, "is_overloaded": len(comments) > 1}


def _operands(facts: Facts, page: str, op: Op) -> Values:
    operands = declarations.operands(op)
    return {"operands": operands, "is_filler": not any(each["meaning"] for each in operands)}


def _constraints(facts: Facts, page: str, op: Op) -> Values:
    lacking = (t for t in compiled_targets(facts.settings) if not may_have(facts, t, op.qualified))
    groups = constraints(facts, op, _language(facts, page))
    return {"groups": groups, "missing_on": list(map(facts.settings.api.label, lacking))}


def _example(facts: Facts, page: str, op: Op) -> Values:
    if reason := why_not_compiling(facts):
        raise Unavailable(reason)
    found = example_of(facts, op.qualified)
    targets = found.targets if found and facts.settings.api.targets else ()
    return {"code": found.code if found else "", "targets": list(map(facts.settings.api.label, targets))}


def _assembly(facts: Facts, page: str, op: Op) -> Values:
    assembler = read_assembler(facts)
    if reason := assembler.problem or assembler.off_pin:
        raise Unavailable(reason)
    if not assembler.ops:
        raise Unavailable("they need the assembler's ops: set `compiler.assembler`")
    forms = [
        {
            "mnemonic": mnemonic,
            "text": form.text if (form := dps_form(facts, mnemonic)) else "",
            "operands": [field.name for field in found.operands if not field.optional],
            "attributes": [field.name for field in found.attributes if not field.optional],
            "optional": [field.name for field in found.fields or () if field.optional],
        }
        for mnemonic, found in assembler.ops.items()
        if _is_named_after(facts, mnemonic, op)
    ]
    return {"forms": forms}


def _is_named_after(facts: Facts, mnemonic: str, op: Op) -> bool:
    keys = (mnemonic_key(name, facts.settings) for name in (op.inner_name, op.qualified))
    return mnemonic_key(mnemonic, facts.settings) in keys


def backends(facts: Facts, page: str, op: Op, failing: Calls) -> Values:
    rows = [
        {
            "target": facts.settings.api.label(target),
            "status": status_on(facts, target, op, failing),
            "file": _file(facts, page, support.place.path) if support.status == "implemented" else None,
        }
        for target, support in support_of(facts, op.qualified).items()
    ]
    return {"backends": rows}


def _dtypes(facts: Facts, page: str, op: Op) -> Values:
    if reason := why_not_compiling(facts):
        raise Unavailable(reason)
    rows = {target: row for target, row in read_probes(facts, op.qualified).items() if row.accepted}
    dtypes = [
        {"name": dtype, "verdicts": [row.dtypes.get(dtype, "rejected") for row in rows.values()]}
        for dtype in facts.settings.dtypes.aliases
        if any(dtype in row.accepted for row in rows.values())
    ]
    label = facts.settings.api.label
    offers = [
        {"target": label(target), "operands": each.operands, "dtypes": each.dtypes, "sizes": each.sizes}
        for target in compiled_targets(facts.settings)
        for each in (() if target in rows else offered_types(facts, target, op.qualified))
    ]
    return {
        "targets": list(map(label, rows)),
        "dtypes": dtypes,
        "offers": offers,
        "is_filler": not (dtypes or offers),
    }


def _compiler(facts: Facts, page: str, op: Op) -> Values:
    sibling = facts.settings.generate.compiler_sibling
    if not has_compiler(facts):
        remedy = f"pass --source {sibling}=DIR" if sibling else "set `generate.compiler-sibling`"
        raise Unavailable(f"they need a checkout of the compiler: {remedy}")
    source = "" if facts.settings.compiler.registry else sibling
    if not source and (problem := read_assembler(facts).problem):
        raise Unavailable(problem)
    chains = list(bare_chains(facts, source=source).values())
    if source:  # a sibling's chains do not know this project's ops
        chains = [chain for chain in chains if _is_named_after(facts, chain.mnemonic, op)]
    else:
        chains = [chain for chain in chains if any(o.qualified == op.qualified for o in chain.intrinsics)]
    ops = {each.name: each for chain in chains for each in chain.ops if each.registration}
    return {
        "mnemonics": [chain.mnemonic for chain in chains],
        "is_filler": not chains,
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
    is_published = site and (site.holds(page) or facts.settings.links.site_roots)
    reachable = not site or not is_published or (site.holds(page) and site.holds(path))
    return {"path": path, "link": relative_link(page, path) if reachable else ""}


def listing(
    facts: Facts, page: str, ops: Sequence[Op], part: str, new: Collection[str], failing: Calls
) -> Values:
    language = _language(facts, page)
    support = read_backends(facts) if part == "backend-matrix" else {}
    rows = []
    for op in sorted(ops, key=lambda op: (op.namespace, op.name)):
        usual = layout.op_page(facts, op, language)
        pages = [usual] if usual in new else layout.pages_in(facts, op, language)
        rows.append(
            {
                "name": op.inner_name,
                "link": relative_link(page, pages[0]) if pages else "",
                "summary": summary_of(op),
                "statuses": [
                    status_on(facts, target, op, failing) for target in support.get(op.qualified, ())
                ],
            }
        )
    return {"ops": rows, "targets": list(map(facts.settings.api.label, facts.settings.api.target_names))}


GATHERERS: dict[str, Callable[[Facts, str, Op], Values]] = {
    "summary": _summary,
    "diagram": _diagram,
    "constraints": _constraints,
    "example": _example,
    "assembly": _assembly,
    "signature": _signature,
    "comments": _comments,
    "operands": _operands,
    "dtypes": _dtypes,
    "compiler": _compiler,
    "source": _source,
}
