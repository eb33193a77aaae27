"""The baseline after `ptodoc rename`: an old fault is not new under the op's new name."""

import re
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from ptodoc.lint import baseline
from ptodoc.lint.identity import Fault
from ptodoc.model.facts import Sources
from ptodoc.workspace.write import Change


def renamed_baseline(
    sources: Sources, old: str, new: str, moves: Mapping[str, str], others: Collection[str]
) -> list[Change]:
    """`others` are the pages of the op's namesakes."""
    if not baseline.exists(sources):
        return []
    spellings = {old.lower(): new.lower(), old: new}
    names = re.compile(rf"\b(?:{'|'.join(spellings)})\b(?![.-]\w)", re.ASCII)

    def renamed(fault: Fault) -> Fault:
        op, subject = (
            names.sub(lambda found: spellings[found[0]], text) for text in (fault.op, fault.subject)
        )
        return replace(fault, path=moves.get(fault.path, fault.path), op=op, subject=subject)

    before = baseline.read_entries(sources)
    after = [fault if fault.path in others else renamed(fault) for fault in before]
    return (
        [Change(baseline.FILE, sources.read(baseline.FILE), baseline.render(after))]
        if after != before
        else []
    )
