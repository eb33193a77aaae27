"""The assembler and the intrinsics, from the project or a sibling, and whether they fit this revision."""

from collections.abc import Collection

from msgspec.structs import replace

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.model.compiler import ASSEMBLER_SIBLING, INTRINSIC_SIBLING, Assembler, intrinsic_source
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.matrix import AVAILABLE
from ptodoc.model.wording import likely_name
from ptodoc.readers.cpp.header import all_op_names
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.registry import read_registry
from ptodoc.readers.registry.tablegen import read_tablegen

# A few names that a sibling lacks are slips. So many, in every language alike, are another revision.
_TOO_MANY = 5


@fact
def read_assembler(facts: Facts) -> Assembler:
    path, folder = facts.settings.compiler.assembler, facts.settings.sources.get(ASSEMBLER_SIBLING)
    if not path:
        return Assembler()
    own = not folder and facts.kind(path) == "file"
    if not folder and not own:
        return Assembler(problem=_absent(ASSEMBLER_SIBLING, "the assembler's ops"))
    found = read_tablegen(facts, facts.settings.api.ir_prefix, path, source="" if own else ASSEMBLER_SIBLING)
    if not found.ops:
        raise Failure(
            f"{folder or '.'}/{path} is missing or defines no op",
            f"Check `compiler.assembler`, and that --source {ASSEMBLER_SIBLING}=DIR is a checkout's root.",
        )
    if not folder:
        return found
    ops = {name: replace(op, place=op.place.within(folder)) for name, op in found.ops.items()}
    return Assembler(ops, found.included, _assembler_drift(facts, found))


def _assembler_drift(facts: Facts, assembler: Assembler) -> str:
    pages = read_matrices(facts).pages
    listed = [{row.mnemonic for row in page.rows if row.mark(AVAILABLE) != "no"} for page in pages]
    registry, lowerings = read_registry(facts), read_lowerings(facts).entries
    live = (entry for op in registry for entry in lowerings.get(op, ()))
    named = _in_all(listed) | {emit.mnemonic for entry in live for emit in entry.emits if emit.certain}
    unnamed = [name for name in assembler.ops if name not in named]
    lacking = [name for name in sorted(named) if not assembler.has(name) and not likely_name(name, unnamed)]
    if len(lacking) >= _TOO_MANY:
        return _wrong_revision(ASSEMBLER_SIBLING, f"it lacks {_some(lacking)} that this project names")
    extra = [len(assembler.ops) - len(page.rows) - page.excluded for page in pages if page.excluded]
    if min(extra, default=0) >= _TOO_MANY:
        return _wrong_revision(
            ASSEMBLER_SIBLING, f"it has {min(extra)} more ops than the matrix accounts for"
        )
    return ""


@fact
def intrinsics_problem(facts: Facts) -> str:
    """Why intrinsics cannot be judged, with the remedy; "" when they can."""
    source = intrinsic_source(facts.settings)
    if source is None:
        return _absent(INTRINSIC_SIBLING, "the intrinsics")
    if not source:
        return ""
    declared = all_op_names(facts, source=source)
    if not declared:
        raise Failure(
            f"{facts.settings.sources[source]} declares no op",
            f"Check that --source {source}=DIR names the checkout's root.",
        )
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


def _wrong_revision(name: str, evidence: str) -> str:
    return f"the checkout of {name} is at the wrong revision: {evidence}; check out the pinned one"
