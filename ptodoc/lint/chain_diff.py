"""`ptodoc diff` for a compiler: its own registry at two revisions, or a sibling's ops."""

from contextlib import nullcontext

from msgspec.structs import replace

from ptodoc.analysis import chain_changes
from ptodoc.analysis.api_changes import OpChange
from ptodoc.analysis.chain_changes import ChainChange, Summary, compare, lowerings_to, pages_naming
from ptodoc.config.load import load_settings
from ptodoc.lint.diff import diff
from ptodoc.model.compiler import Mention, leaf
from ptodoc.model.facts import Facts
from ptodoc.model.failure import Failure
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.tablegen import read_tablegen
from ptodoc.store.project import Project
from ptodoc.workspace import git


def registry_diff(project: Project, old: str, new: str | None) -> list[ChainChange]:
    """Without `new`, the work tree is the later side."""
    first, second = git.commit(project.root, old), new is not None and git.commit(project.root, new)
    summaries = chain_changes.registry_summaries
    with (
        project.facts() as now,
        now.at(second, summaries) if second else nullcontext(now) as after,
    ):
        later = summaries(after)
        with now.at(first, summaries) as before:
            earlier = summaries(before)
        changes = []
        for change in compare(earlier, later):
            sides = (side[change.op] for side in (earlier, later) if change.op in side)
            # A wrapper of several ops, which has another name, would bring in pages about the others.
            spelled = (
                name
                for side in sides
                for name in side.parts["wrappers"]
                if leaf(name).rstrip("_") == leaf(change.op)
            )
            entries = read_lowerings(after).entries.get(change.op, ())
            lowerings = tuple(Mention(entry.op, entry.place) for entry in entries)
            changes.append(
                replace(change, lowerings=lowerings, pages=pages_naming(after, [change.op, *sorted(spelled)]))
            )
        return changes


def sibling_project(project: Project, name: str) -> Project:
    settings = project.settings.compiler
    known = list(filter(None, (settings.assembler_sibling, settings.intrinsic_sibling)))
    if name not in known:
        remedy = f"Its siblings are {' and '.join(known)}." if known else "Set `compiler.assembler-sibling`."
        raise Failure(f"this project has no sibling `{name}`", remedy)
    if not (root := project.settings.sources.get(name)):
        raise Failure(
            f"there is no checkout of {name}",
            f"Pass --source {name}=DIR, a git checkout with both revisions.",
        )
    return replace(project, root=root, settings=load_settings(root))


def assembler_diff(project: Project, sibling: Project, old: str, new: str | None) -> list[ChainChange]:
    """Without `new`, the sibling's work tree is the later side."""
    settings = project.settings

    def summaries(facts: Facts) -> dict[str, Summary]:
        assembler = read_tablegen(facts, settings.api.ir_prefix, settings.compiler.assembler)
        if not assembler.ops:
            path = settings.compiler.assembler or "the TableGen file"
            raise Failure(f"{path} is missing or defines no op", "Check `compiler.assembler`.")
        return chain_changes.assembler_summaries(assembler)

    first, second = git.commit(sibling.root, old), new is not None and git.commit(sibling.root, new)
    with sibling.facts() as now:
        with now.at(first, summaries) as before:
            earlier = summaries(before)
        with now.at(second, summaries) if second else nullcontext(now) as after:
            later = summaries(after)
    with project.facts() as facts:
        return [_touching(facts, change, [change.op]) for change in compare(earlier, later)]


def intrinsic_diff(
    project: Project, sibling: Project, old: str, new: str | None
) -> list[tuple[ChainChange, OpChange]]:
    found = [change for change in diff(sibling, old, new) if isinstance(change, OpChange)]
    with project.facts() as facts:
        return [
            (
                _touching(
                    facts,
                    ChainChange(change.op.qualified, change.kind, change.op.place),
                    [change.op.name, *chain_changes.mnemonics_of(facts, change.op.qualified)],
                ),
                change,
            )
            for change in found
        ]


def _touching(facts: Facts, change: ChainChange, names: list[str]) -> ChainChange:
    lowerings = lowerings_to(facts, names)
    ops = (lowering.name for lowering in lowerings if lowering.name)
    return replace(change, lowerings=lowerings, pages=pages_naming(facts, [*names, *ops]))
