"""What a project without a configuration holds, for `ptodoc init`. Each part has a survey of its own."""

import re

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.config.library_survey import VENDORED, LibrarySurvey, survey_library, up_to
from ptodoc.config.twins import Twins, literal, survey_twins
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
        vendored = {up_to(path, VENDORED) for path in pages} - {""}
        history = [path for path in pages if _HISTORY.search(path) and not up_to(path, VENDORED)]
        pages = tuple(path for path in pages if path not in history and not up_to(path, VENDORED))
        twins = survey_twins(pages, facts.text)
    settings = replace(project.settings, parity=twins.applied_to(project.settings.parity))
    return Survey(
        [*settings.pages, *(f"!/{literal(path)}" for path in history)],
        [f"/{literal(folder)}/" for folder in sorted(vendored)],
        twins,
        survey_library(replace(project, settings=settings), pages),
    )
