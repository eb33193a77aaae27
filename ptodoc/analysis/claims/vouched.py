"""Sets aside the findings about names that a page does not vouch for."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from ptodoc.analysis.claims.additions import ADDED, names_added
from ptodoc.analysis.claims.exemptions import Exemptions, why_dated
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Outcome, Place, Unchecked
from ptodoc.model.page import Page, Passage, Span
from ptodoc.model.settings import Settings
from ptodoc.readers.markdown.page import read_page


def unless_exempt(
    outcomes: Iterable[Finding | Unchecked],
    page: Callable[[], Page],
    settings: Settings,
    cues: tuple[str, ...] = (),
) -> Iterator[Finding | Unchecked]:
    """A finding in code that is labelled as wrong, or about a name that is denied, becomes unchecked.

    The page is read only if there is a finding.
    """
    found = list(dict.fromkeys(outcomes))
    if not any(isinstance(outcome, Finding) for outcome in found):
        yield from found
        return
    exemptions, spans = Exemptions(page(), settings), CodeSpans(page())
    added = names_added(page(), settings)
    for outcome in found:
        reason = ""
        if isinstance(outcome, Finding) and not (reason := why_dated(outcome.place.path, settings)):
            if any(subject.rpartition(".")[2] in added for subject in outcome.subjects if "." in subject):
                reason = ADDED
            elif at := spans.at(outcome.place):
                reason = exemptions.of_mention(at[0], at[1].start, at[1].end, cues)
            else:
                reason = exemptions.of_line(outcome.place.line)
        yield Unchecked(outcome.place, outcome.rule, reason) if reason else outcome


def unless_dated(outcomes: Iterable[Outcome], facts: Facts, path: str) -> Iterator[Outcome]:
    """A finding in a section about an earlier version, or about plans, becomes unchecked."""
    exemptions = cache(lambda: Exemptions(read_page(facts, path), facts.settings))
    for outcome in outcomes:
        if isinstance(outcome, Finding) and (reason := exemptions().of_section(outcome.place.line)):
            outcome = Unchecked(outcome.place, outcome.rule, reason)
        yield outcome


class CodeSpans:
    """Finds the code span at a place."""

    def __init__(self, page: Page) -> None:
        self._by_line: dict[int, list[tuple[tuple[int, int], Passage, Span]]] = defaultdict(list)
        for _, passage in page.prose:
            for span in passage.of("code"):
                start, end = passage.position(span.start), passage.position(span.end)
                for line in range(start[0], end[0] + 1):
                    self._by_line[line].append((start, passage, span))

    def at(self, place: Place) -> tuple[Passage, Span] | None:
        spans, position = self._by_line.get(place.line, []), (place.line, place.column)
        index = bisect_right(spans, position, key=lambda entry: entry[0]) - 1
        if index < 0:
            return None
        _, passage, span = spans[index]
        return (passage, span) if position <= passage.position(span.end) else None
