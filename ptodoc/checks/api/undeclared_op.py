"""api/undeclared-op."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ptodoc.analysis.claims.cues import sentence_around
from ptodoc.analysis.op_pages import is_op_page, loose, stem, subjects_of, title_word
from ptodoc.model.api import Overload
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place
from ptodoc.model.page import Heading, Page, Paragraph
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.settings.section import says
from ptodoc.model.snippet import Call
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.header import all_op_names, ops_named
from ptodoc.readers.cpp.library import applied_in, library_has, where_mentioned
from ptodoc.readers.cpp.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page

_HEADER = re.compile(r"[\w./-]+\.(?:h|hh|hpp|hxx|cuh)\b")
_DISTINCTIVE = 7  # letters: a name this long is not nearly an op's by chance
_PLANNED = re.compile(r"ptodoc:\s*planned\b(.*)", re.IGNORECASE)


AHEAD = where_mentioned


class _Claim(Struct, frozen=True):
    """ "Declared in `header`", which speaks for the rest of its section."""

    headers: tuple[str, ...]
    names: tuple[str, ...]  # the ops that the sentence itself names
    bare: bool  # it has no subject of its own, so it speaks of the page's op
    shared: bool  # it names other headers too
    place: Place
    last_line: int


def check(facts: Facts, path: str) -> Iterator[Finding]:
    page, snippets, api = read_page(facts, path), read_snippets(facts, path), facts.settings.api
    shown = [s.overload for s in snippets.declarations]
    reported: set[str] = set()
    for claim in _claims(page, api):
        under = {o.name: o for o in reversed(shown) if claim.place.line < o.place.line <= claim.last_line}
        for name in dict.fromkeys((*under, *claim.names) or _page_op(facts, page, claim)):
            if finding := _false_claim(facts, claim, name, under.get(name)):
                reported.add(name)
                yield finding
    on_op_page = bool(api.op_pages) and is_op_page(facts, path)
    names = [(o.name, o.place) for o in shown if (o.marked and on_op_page) or api.looks_like_op(o.name)]
    names += [(call.name, call.place) for call in snippets.calls if _passes_for_op(facts, call)]
    for name, place in names:
        if name in reported or ops_named(facts, name) or api.is_placeholder(name):
            continue
        if not _is_excused(facts, page, name) and not library_has(facts, name):
            yield _finding(facts, name, place, f"{name} is not declared in the API headers")


def _passes_for_op(facts: Facts, call: Call) -> bool:
    """Other libraries have macros in capitals too: an op's call is given data, or is a slip of the pen."""
    api = facts.settings.api
    if ops_named(facts, call.name) or call.elided or (call.namespace and not call.namespace.islower()):
        return False
    has_data = any(api.is_data(a.text) or a.kind in set(api.kinds) - {"scalar"} for a in call.arguments)
    signs = has_data + api.looks_like_op(call.name) + (call.setting == "cell")
    if signs > 1:
        return True
    name, ops = call.name, all_op_names(facts)
    if not signs:
        return len(name) >= _DISTINCTIVE and _is_slip(name, ops)
    has_suffix = any(name.startswith(f"{op}_") for op in ops)
    return has_suffix or _is_slip(name, ops) or bool(suggestion(name, ops, closeness=0.85))


def _is_slip(name: str, ops: Sequence[str]) -> bool:
    """One letter added, dropped, changed or out of place. But another first one marks another family."""
    near = (op for op in ops if op[0] == name[0] and abs(len(op) - len(name)) <= 1)
    return any(_cut_once(name) & _cut_once(op) for op in near)


def _cut_once(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def _claims(page: Page, api: ApiSettings) -> Iterator[_Claim]:
    known = (*api.headers, *api.optional_headers)
    file_names = [posixpath.basename(header) for header in known]
    for index, (above, block) in enumerate(page.outline()):
        if not isinstance(block, Paragraph) or not any(map(block.body.text.__contains__, file_names)):
            continue
        for mention in _HEADER.finditer(block.body.text):
            sentence = sentence_around(block.body, mention.start())
            paths = [path.lstrip("./") for path in _HEADER.findall(sentence)]
            headers = [header for header in known if any(f"/{header}".endswith(f"/{path}") for path in paths)]
            cue = says(api.declared_cues, sentence)
            if headers and cue and not says(api.absent_cues, sentence):
                subject = sentence[: cue.start()]
                level = max(above[-1].level, 2) if above else 6
                following = (
                    b.line for b in page.blocks[index:] if isinstance(b, Heading) and b.level <= level
                )
                yield _Claim(
                    tuple(headers),
                    tuple(name for name in re.findall(r"`(\w+)[`(<]", subject) if api.looks_like_op(name)),
                    bare=not re.search(r"\w", subject),
                    shared=len(set(paths)) > len(headers),
                    place=block.body.place(page.path, *mention.span()),
                    last_line=next(following, page.blocks[-1].end_line),
                )
                break


def _page_op(facts: Facts, page: Page, claim: _Claim) -> list[str]:
    """The op that the page is about, whether or not it exists."""
    if not claim.bare:
        return []
    if ops := subjects_of(facts, page.path):
        return [ops[0].name]
    word = title_word(page)
    calls = read_snippets(facts, page.path).calls
    if not word or loose(word) != loose(stem(facts, page.path)):
        return []
    name = next(
        (name for name in all_op_names(facts) if loose(name) == loose(word)), word.upper().replace(".", "_")
    )
    # A topic page says where the ops that it goes on to call are declared.
    about_others = any(claim.place.line < c.place.line <= claim.last_line and c.name != name for c in calls)
    return [] if about_others else [name]


def _false_claim(facts: Facts, claim: _Claim, name: str, shown: Overload | None) -> Finding | None:
    where = " or ".join(claim.headers)
    places = [overload.place for op in ops_named(facts, name) for overload in op.overloads]
    if places:
        if claim.shared or any(declared.path in claim.headers for declared in places):
            return None
        message = f"{name} is not declared in {where}, but in {places[0].path}"
        return Finding(
            "api/undeclared-op", claim.place, message, name, related=(Note(places[0], "declared"),)
        )
    if shown and shown.marked and not claim.shared:  # shown as an op of this very header
        exists = any(facts.kind(h) == "file" and name in applied_in(facts, h) for h in claim.headers)
    else:
        exists = library_has(facts, name)
    if exists or facts.settings.api.is_placeholder(name):
        return None
    if shown:
        return _finding(facts, name, shown.place, f"this shows {name} from {where}, which has no such op")
    return _finding(facts, name, claim.place, f"{name} is said to be declared in {where}, and is not")


def _is_excused(facts: Facts, page: Page, name: str) -> bool:
    """The page marks the op as planned, or says in so many words that the header lacks it."""
    for _, _, comment in page.comments():
        if marker := _PLANNED.match(comment):
            planned = re.findall(r"\w+", marker[1]) or [stem(facts, page.path), title_word(page)]
            if loose(name) in map(loose, planned):
                return True
    api = facts.settings.api
    for _, passage in page.prose:
        for span in passage.of("code"):
            if re.match(rf"{name}\b", span.value):
                sentence = sentence_around(passage, span.start)
                if says(api.absent_cues, sentence) and (
                    says(api.declared_cues, sentence) or _HEADER.search(sentence)
                ):
                    return True
    return False


def _finding(facts: Facts, name: str, place: Place, message: str) -> Finding:
    close = suggestion(name, all_op_names(facts))
    planned = (
        f"If it is still to come, mark the page with `<!-- ptodoc: planned {name} -->` and name no header."
    )
    return Finding(
        "api/undeclared-op", place, message, name, help=f"Did you mean {close}?" if close else planned
    )
