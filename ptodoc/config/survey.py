"""What a project without a configuration holds, for `ptodoc init`. Each part has a survey of its own."""

import posixpath
import re

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.config.library_survey import VENDORED, LibrarySurvey, survey_library, up_to
from ptodoc.config.twins import Twins, literal, survey_twins
from ptodoc.model.facts import Sources
from ptodoc.store.project import Project

# A change log rightly shows an API that is no more.
_HISTORY = re.compile(
    r"(?:^|/)(?:change-?log|changes|history|release[-_]?notes)(?:/|[^/]*\.md$)", re.IGNORECASE
)


class Survey(Struct, frozen=True):
    pages: list[str]
    exclude: list[str]
    twins: Twins
    library: LibrarySurvey


def survey(project: Project) -> Survey:
    with project.facts() as facts:
        pages = facts.files(project.settings.pages)
        vendored = {*(up_to(path, VENDORED) for path in pages), *_other_projects(facts)} - {""}
        pages = tuple(path for path in pages if not any(path.startswith(f"{top}/") for top in vendored))
        history = [path for path in pages if _HISTORY.search(path)]
        pages = tuple(path for path in pages if path not in history)
        twins = survey_twins(pages, facts.text)
    settings = replace(project.settings, parity=twins.applied_to(project.settings.parity))
    exclude = [f"/{literal(folder)}/" for folder in sorted(vendored)]
    settings = replace(settings, exclude=(*settings.exclude, *exclude))
    return Survey(
        [*settings.pages, *(f"!/{literal(path)}" for path in history)],
        exclude,
        twins,
        survey_library(replace(project, settings=settings), pages),
    )


def _other_projects(facts: Sources) -> list[str]:
    """The folders that have a build and pages of their own, and a licence that is not the root's."""
    licences = facts.files(["LICEN[SC]E*", "COPYING*"])
    own = {facts.read(path) for path in licences if "/" not in path}
    folders = (posixpath.dirname(path) for path in licences if own and facts.read(path) not in own)
    parts = ("CMakeLists.txt", "README.md")
    return [folder for folder in folders if all(facts.kind(f"{folder}/{name}") == "file" for name in parts)]
