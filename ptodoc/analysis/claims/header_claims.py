"""Sentences that say in which header something is declared."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.analysis.claims.sentences import clause_around
from ptodoc.model.finding import Place
from ptodoc.model.page import Heading, Page, Paragraph
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says

HEADER = re.compile(r"[\w./-]+\.(?:h|hh|hpp|hxx|cuh)\b")


class HeaderClaim(Struct, frozen=True):
    """ "Declared in `header`", which speaks for the rest of its section."""

    headers: tuple[str, ...]
    names: tuple[str, ...]  # the ops that the sentence itself names
    bare: bool  # it has no subject of its own, so it speaks of the page's op
    shared: bool  # it names other headers too
    place: Place
    last_line: int


def header_claims(page: Page, settings: Settings) -> Iterator[HeaderClaim]:
    """Those about the API headers."""
    api = settings.api
    known = (*api.headers, *api.optional_headers)
    file_names = {posixpath.basename(header) for header in known}
    for index, (above, block) in enumerate(page.outline()):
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
                following = (
                    b.line for b in page.blocks[index:] if isinstance(b, Heading) and b.level <= level
                )
                yield HeaderClaim(
                    tuple(headers),
                    tuple(name for name in re.findall(r"`(\w+)[`(<]", subject) if api.looks_like_op(name)),
                    bare=not re.search(r"\w", subject),
                    shared=len(set(paths)) > len(headers),
                    place=block.body.place(page.path, *mention.span()),
                    last_line=next(following, page.blocks[-1].end_line),
                )
                break


def is_said_undeclared(page: Page, settings: Settings, name: str) -> bool:
    """Whether a sentence says in so many words that the headers lack a name."""
    exemptions, starts = Exemptions(page, settings), re.compile(rf"{re.escape(name)}\b")
    for _, passage in page.prose:
        for span in (span for span in passage.of("code") if starts.match(span.value)):
            sentence = clause_around(passage, span.start)
            if says(settings.api.declared_cues, sentence) or HEADER.search(sentence):
                denied = exemptions.of_mention(passage, span.start, span.end, settings.api.absent_cues)
                if denied or says(settings.api.undeclared_cues, sentence):
                    return True
    return False
