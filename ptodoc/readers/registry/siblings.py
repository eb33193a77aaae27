"""The assembler and the intrinsics, from the project or a sibling, and whether they fit this revision."""

from collections.abc import Collection

from msgspec.structs import replace

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.model.assembler import Assembler
from ptodoc.model.compiler import Pinning, intrinsic_source
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.matrix import AVAILABLE
from ptodoc.model.wording import suggestion
from ptodoc.readers.checkouts import folder_of
from ptodoc.readers.cpp.headers.header import all_op_names
from ptodoc.readers.cpp.headers.problems import why_ops_unknown
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.pins import read_pinning
from ptodoc.readers.registry.registry import read_registry
from ptodoc.readers.registry.tablegen import read_tablegen

# Where no pin tells, a few names that a sibling lacks are slips.
# So many, in every language alike, are another revision.
_TOO_MANY = 5
_SLIPS = 2


@fact
def read_assembler(facts: Facts) -> Assembler:
    path, sibling = facts.settings.compiler.assembler, facts.settings.compiler.assembler_sibling
    if not path:
        return Assembler()
    folder = folder_of(facts, sibling)
    if not folder and sibling and facts.kind(path) != "file":
        return Assembler(problem=_absent(sibling, "the assembler's ops"))
    found = read_tablegen(facts, facts.settings.api.ir_prefix, path, source=assembler_source(facts))
    if not found.ops:
        checkout = f"that --source {sibling}=DIR is a checkout's root"
        raise Failure(
            f"{folder or '.'}/{path} is missing or defines no op",
            f"Check `compiler.assembler`, and {checkout if sibling else '`compiler.assembler-sibling`'}.",
        )
    if not folder:
        return found
    ops = {name: replace(op, place=op.place.within(folder)) for name, op in found.ops.items()}
    found, pinning = replace(found, ops=ops), read_pinning(facts, sibling)
    if pinning is None:
        drift = _assembler_drift(facts, found)
        return replace(found, problem=drift and _wrong_revision(sibling, drift))
    if pinning.agrees:
        return found
    if _is_described_by_matrix(facts, found):
        evidence = f"{_off_pin(pinning)} (only the names of its ops are used, since the matrix lists them)"
        return replace(found, off_pin=_wrong_revision(sibling, evidence))
    return replace(found, problem=_wrong_revision(sibling, _off_pin(pinning)))


def assembler_source(facts: Facts) -> str:
    """The `source` to ask for the assembler's files: "" for the project itself."""
    sibling = facts.settings.compiler.assembler_sibling
    return sibling if sibling in facts.settings.sources else ""


def _assembler_drift(facts: Facts, assembler: Assembler) -> str:
    """What shows that the checkout is another revision than the project expects, or ""."""
    pages = read_matrices(facts).pages
    listed = [{row.mnemonic for row in page.rows if row.mark(AVAILABLE) != "no"} for page in pages]
    registry, lowerings = read_registry(facts), read_lowerings(facts).entries
    live = (entry for op in registry for entry in lowerings.get(op, ()))
    named = _in_all(listed) | {emit.mnemonic for entry in live for emit in entry.emits if emit.certain}
    unnamed = [name for name in assembler.ops if name not in named]
    lacking = [name for name in sorted(named) if not assembler.has(name) and not suggestion(name, unnamed)]
    if len(lacking) >= _TOO_MANY:
        return f"it lacks {_some(lacking)} that this project names"
    extra = [len(assembler.ops) - len(page.rows) - page.excluded for page in pages if page.excluded]
    if min(extra, default=0) >= _TOO_MANY:
        return f"it has {min(extra)} more ops than the matrix accounts for"
    return ""


def _is_described_by_matrix(facts: Facts, assembler: Assembler) -> bool:
    """A matrix may be written against another revision than the pinned one, and is then judged by that.

    It then accounts for the revision's ops, but for a slip or two.
    """
    for page in read_matrices(facts).pages:
        lacking = [
            row for row in page.rows if row.mark(AVAILABLE) != "no" and not assembler.has(row.mnemonic)
        ]
        unlisted = assembler.ops.keys() - {row.mnemonic for row in page.rows}
        if max(len(lacking), abs(len(unlisted) - page.excluded)) <= _SLIPS:
            return True
    return False


@fact
def intrinsics_problem(facts: Facts) -> str:
    """Why intrinsics cannot be judged, with the remedy; "" when they can."""
    source = intrinsic_source(facts.settings)
    if source is None:
        sibling = facts.settings.compiler.intrinsic_sibling
        unset = "it needs the intrinsics: set `api.headers` or `compiler.intrinsic-sibling`"
        return _absent(sibling, "the intrinsics") if sibling else unset
    if (unknown := why_ops_unknown(facts, source=source)) or not source:
        return unknown
    declared = all_op_names(facts, source=source)
    if not declared:
        raise Failure(
            f"{folder_of(facts, source)} declares no op",
            f"Check that --source {source}=DIR names the checkout's root.",
        )
    if pinning := read_pinning(facts, source):
        return "" if pinning.agrees else _wrong_revision(source, _off_pin(pinning))
    pages = read_matrices(facts).pages
    named = [{word.name for row in page.rows for word in row.intrinsics} for page in pages]
    lacking = _in_all(named) - set(declared)
    if len(lacking) >= _TOO_MANY:
        return _wrong_revision(source, f"it lacks {_some(lacking)} that the matrix names")
    return ""


def _in_all(sets: list[set[str]]) -> set[str]:
    return set.intersection(*sets) if sets else set()


def _some(names: Collection[str]) -> str:
    return f"{len(names)} ops ({', '.join(sorted(names)[:3])}, ...)"


def _absent(name: str, purpose: str) -> str:
    return f"it needs a checkout of {name} for {purpose}: pass --source {name}=DIR"


def _off_pin(pinning: Pinning) -> str:
    return f"it is at {pinning.actual}, and {pinning.path} pins {pinning.pinned}"


def _wrong_revision(name: str, evidence: str) -> str:
    return f"the checkout of {name} is at the wrong revision: {evidence}; check out the pinned one"
