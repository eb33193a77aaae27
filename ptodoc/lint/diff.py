"""`ptodoc diff` for a library."""

from ptodoc.analysis.api_changes import OpChange
from ptodoc.analysis.api_diff import api_diff, surface_of
from ptodoc.analysis.type_changes import TypeChange
from ptodoc.model.failure import Failure
from ptodoc.store.project import Project
from ptodoc.store.revisions import both_sides


def diff(project: Project, old: str, new: str | None) -> list[OpChange | TypeChange]:
    if not project.settings.api.headers:
        raise Failure("this project names no API headers", "Set `api.headers`, or run `ptodoc init`.")
    with both_sides(project, old, new, surface_of) as (before, after):
        return api_diff(before, after)
