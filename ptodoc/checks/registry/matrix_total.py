"""registry/matrix-total."""

from collections.abc import Iterator

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Outcome, Skipped, Unchecked
from ptodoc.model.matrix import StatedCount

_RULE = "registry/matrix-total"


def check(facts: Facts) -> Iterator[Outcome]:
    matrices = read_matrices(facts)
    yield from (Skipped(_RULE, problem) for problem in matrices.problems)
    for figure in (figure for matrix in matrices.pages for figure in matrix.figures):
        if figure.stated == figure.counted:
            continue
        if figure.doubt:
            yield Unchecked(figure.place, _RULE, figure.doubt)
        elif not figure.counted < figure.stated <= figure.counted + figure.doubtful:
            yield _wrong(figure)
        elif figure.stated < figure.counted + figure.doubtful:
            yield Unchecked(figure.place, _RULE, f"it is not clear which rows count as {figure.subject}")


def _wrong(figure: StatedCount) -> Finding:
    counted = f"{figure.counted} to {figure.counted + figure.doubtful}" if figure.doubtful else figure.counted
    return Finding(
        _RULE,
        figure.place,
        f"the page counts {figure.stated} {figure.subject}, the table has {counted}",
        help="Other numbers on the page bear on this one: see whether to change them too." * figure.restated,
        edits=() if figure.doubtful else (Edit(figure.place, str(figure.counted)),),
        unsafe=figure.restated,
        subjects=(figure.subject,),
    )
