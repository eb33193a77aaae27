"""registry/matrix-total."""

from collections.abc import Iterator

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.checks.registry import matrix_cell
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Edit, Finding, Outcome, Skipped, Unchecked
from ptodoc.model.matrix import StatedCount

_RULE = "registry/matrix-total"


def check(facts: Facts) -> Iterator[Outcome]:
    matrices = read_matrices(facts)
    yield from (Skipped(_RULE, problem) for problem in matrices.problems)
    for matrix, figure in ((each, figure) for each in matrices.pages for figure in each.figures):
        if figure.stated == figure.counted:
            continue
        if figure.doubt:
            yield Unchecked(figure.place, _RULE, figure.doubt)
        elif not figure.counted < figure.stated <= figure.counted + figure.doubtful:
            yield _wrong(figure, matrix.slip or _wrong_marks_behind(facts, figure))
        elif figure.stated < figure.counted + figure.doubtful:
            yield Unchecked(figure.place, _RULE, f"it is not clear which rows count as {figure.subject}")


def _wrong_marks_behind(facts: Facts, figure: StatedCount) -> str:
    """Says so if wrong marks are enough to explain the difference."""
    wrong = _wrong_marks(facts) if figure.columns and facts.settings.compiler.registry else []
    count = sum(path == figure.place.path and column in figure.columns for path, column in wrong)
    return "marks that it counts are wrong" if count >= abs(figure.stated - figure.counted) else ""


@fact
def _wrong_marks(facts: Facts) -> list[tuple[str, str]]:
    """The page and the column of each."""
    findings = (each for each in matrix_cell.check(facts) if isinstance(each, Finding))
    return [(finding.place.path, finding.subjects[0]) for finding in findings]


def _wrong(figure: StatedCount, slip: str) -> Finding:
    """With a `slip` in the rows, the figure may be right and the table wrong."""
    counted = f"{figure.counted} to {figure.counted + figure.doubtful}" if figure.doubtful else figure.counted
    advice = "Other numbers on the page bear on this one: see whether to change them too." * figure.restated
    edits = () if figure.doubtful or slip else (Edit(figure.place, str(figure.counted)),)
    return Finding(
        _RULE,
        figure.place,
        f"the page counts {figure.stated} {figure.subject}, the table has {counted}",
        help=f"Mend the table first: {slip}." if slip else advice,
        edits=edits,
        unsafe=bool(edits) and (figure.restated or figure.names_release),
        subjects=(figure.subject,),
    )
