"""Places as code hosts take them: paths from the top of the repository, and inclusive line ranges."""

import posixpath
from pathlib import Path

from msgspec.structs import replace

from ptodoc.model.finding import Note, Place, Report
from ptodoc.workspace.files import top_of


def path_from_top(root: str) -> str:
    """The root's path in its repository: "." at the top, or where there is none."""
    return Path(root).relative_to(top_of(Path(root))).as_posix()


def from_top(report: Report, root: str) -> Report:
    prefix = path_from_top(root)

    def moved(place: Place) -> Place:
        return replace(place, path=posixpath.normpath(posixpath.join(prefix, place.path)))

    findings = tuple(
        replace(
            finding,
            place=moved(finding.place),
            related=tuple(Note(moved(note.place), note.message) for note in finding.related),
            edits=tuple(replace(edit, place=moved(edit.place)) for edit in finding.edits),
        )
        for finding in report.findings
    )
    return replace(report, findings=findings)
