"""Sentences that say in which header something is declared."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.analysis.claims.sentences import clause_around
from ptodoc.model.cpp_syntax import HEADER_SUFFIXES
from ptodoc.model.finding import Place
from ptodoc.model.page import Fence, Heading, Page, Paragraph, Passage, Span
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.model.strings import any_of

HEADER = re.compile(rf"[\w./-]+{any_of(map(re.escape, HEADER_SUFFIXES))}\b")
_PLANNED = re.compile(r"ptodoc:\s*planned\b(.*)", re.IGNORECASE)


class HeaderClaim(Struct, frozen=True):
    """ "Declared in `header`", which speaks for the rest of its section, until another follows its code."""

    headers: tuple[str, ...]
    names: tuple[str, ...]  # the ops that the sentence itself names
    bare: bool  # it has no subject of its own, so it speaks of the page's op
    shared: bool  # it names other headers too
    place: Place
    last_line: int


def header_claims(page: Page, settings: Settings) -> Iterator[HeaderClaim]:
    """The sentences that say which API header declares something."""
    claims = list(_claims_to_section_end(page, settings))
    lines = [claim.place.line for claim in claims]
    fences = [block.line for block in page.blocks if isinstance(block, Fence)] if claims else []
    for claim in claims:
        own = bisect_left(fences, claim.place.line)
        following = bisect_left(lines, fences[own]) if own < len(fences) else len(lines)
        yield replace(claim, last_line=min([claim.last_line, *lines[following : following + 1]]))


def _claims_to_section_end(page: Page, settings: Settings) -> Iterator[HeaderClaim]:
    api = settings.api
    known = (*api.headers, *api.optional_headers)
    file_names = {posixpath.basename(header) for header in known}
    headings = [block for block in page.blocks if isinstance(block, Heading)]
    for above, block in page.outline():
        if not isinstance(block, Paragraph) or not any(map(block.body.text.__contains__, file_names)):
            continue
        for mention in HEADER.finditer(block.body.text):
            sentence = clause_around(block.body, mention.start())
            paths = [path.lstrip("./") for path in HEADER.findall(sentence)]
            headers = [header for header in known if any(f"/{header}".endswith(f"/{path}") for path in paths)]
            cue = says(api.declared_cues, sentence)
            if headers and cue and not says(api.undeclared_cues, sentence):
                subject = sentence[: cue.start()]
                level = max(above[-1].level, 2) if above else 6
                below = headings[bisect_left(headings, block.line, key=lambda heading: heading.line) :]
                following = (heading.line for heading in below if heading.level <= level)
                yield HeaderClaim(
                    tuple(headers),
                    tuple(name for name in re.findall(r"`(\w+)[`(<]", subject) if api.looks_like_op(name)),
                    bare=not re.search(r"\w", subject),
                    shared=len(set(paths)) > len(headers),
                    place=block.body.place(page.path, *mention.span()),
                    last_line=next(following, page.blocks[-1].end_line),
                )
                break


def planned_marks(page: Page) -> list[list[str]]:
    """The names in each `<!-- ptodoc: planned -->`. One without any is about the page's own op."""
    marks = (_PLANNED.match(comment) for _, _, comment in page.comments())
    return [re.findall(r"\w+", mark[1]) for mark in marks if mark]


def said_undeclared(page: Page, settings: Settings) -> Callable[[str], bool]:
    """A test of whether a sentence says in so many words that the headers lack a name."""
    api, exemptions = settings.api, Exemptions(page, settings)
    by_word: dict[str, list[tuple[Passage, Span]]] = defaultdict(list)
    for _, passage, span in page.code_spans:
        by_word[_first_word(span.value)].append((passage, span))

    def is_denied(passage: Passage, span: Span) -> bool:
        sentence = clause_around(passage, span.start)
        if not (says(api.declared_cues, sentence) or HEADER.search(sentence)):
            return False
        denied = exemptions.of_mention(passage, span.start, span.end, api.absent_cues)
        return bool(denied or says(api.undeclared_cues, sentence))

    @cache
    def is_said(name: str) -> bool:
        spans, starts = by_word[_first_word(name)], rf"{re.escape(name)}\b"
        return any(is_denied(passage, span) for passage, span in spans if re.match(starts, span.value))

    return is_said


def _first_word(code: str) -> str:
    return re.split(r"\W", code, maxsplit=1)[0]
