"""registry/matrix-total."""

from collections.abc import Iterator

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Outcome, Skipped

_RULE = "registry/matrix-total"


def check(facts: Facts) -> Iterator[Outcome]:
    matrices = read_matrices(facts)
    yield from (Skipped(_RULE, problem) for problem in matrices.problems)
    for figure in (figure for matrix in matrices.pages for figure in matrix.figures):
        if figure.stated != figure.counted:
            message = f"the page counts {figure.stated} {figure.subject}, the table has {figure.counted}"
            yield Finding(_RULE, figure.place, message, edits=(Edit(figure.place, str(figure.counted)),))
