"""name/removed."""

import re
from collections.abc import Iterator

from ptodoc.analysis.claims.code_words import page_words
from ptodoc.analysis.claims.mentions import NameMention, mentions
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.analysis.python.overview import read_overview
from ptodoc.model.changes import Changes
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.python.modules import read_interface
from ptodoc.readers.words import code_words, is_in_source, source_files, users_of

_RULE = "name/removed"
_PROPER = re.compile(r"[A-Z]\w*[a-z][A-Z\d]\w*|[A-Z]{2}\w{2,}|[a-z]+[A-Z][a-z]{2}\w*")
_SEVERAL_WORDS = re.compile(r"[a-z\d]{2}_[a-z]{2}")


def check(before: Facts, after: Facts, changes: Changes) -> Iterator[Finding | Unchecked]:
    left = _left_their_files(before, after, changes)
    pages = after.files(after.settings.pages) if left else ()
    for path, words in zip(pages, after.many(page_words, pages), strict=True):
        if gone := [word for word in words if word in left and _is_gone(before, after, word)]:
            yield from _uses(after, path, gone, left)


def _left_their_files(before: Facts, after: Facts, changes: Changes) -> dict[str, str]:
    """The words that some file's code no longer has, each with that file."""
    patterns, was_source = after.settings.names.source, set(source_files(before))
    earlier = {changes.origin(path): path for path in changes.edited(patterns)} | dict.fromkeys(
        changes.removed(patterns), ""
    )
    left: dict[str, str] = {}
    for old, new in earlier.items():
        if old in was_source:
            for word in set(code_words(before, old)) - set(code_words(after, new) if new else ()):
                left.setdefault(word, new or old)
    return {word: path for word, path in left.items() if not says(after.settings.names.external, word)}


def _is_gone(before: Facts, after: Facts, word: str) -> bool:
    if any(is_in_source(after, word, source=name) for name in after.settings.sources):
        return False
    users = users_of(after, word)
    if not users or not after.settings.python.roots or not all(path.endswith(".py") for path in users):
        return not users
    # A class or function of the package is gone even if tests and examples still try to import it.
    if not read_overview(before).by_name.get(word) or read_overview(after).by_name.get(word):
        return False
    bindings = (read_interface(after, path).bindings.get(word) for path in users)
    return bool(_PROPER.fullmatch(word)) and all(
        not binding or binding.kind == "import" for binding in bindings
    )


def _uses(facts: Facts, path: str, gone: list[str], files: dict[str, str]) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    findings = (
        Finding(
            _RULE,
            mention.at.place(path),
            f"this change takes `{mention.word}` out of the source",
            help=f"It was in {files[mention.word]}.",
            subjects=(mention.word,),
        )
        for mention in mentions(page, gone, facts.settings)
        if _is_use(mention)
    )
    return unless_exempt(findings, lambda: page, facts.settings)


def _is_use(mention: NameMention) -> bool:
    """A plain word may be the page's own, and have been in the source by chance."""
    if mention.role == "text":
        return False
    if mention.role in ("call", "prototype", "option", "variable") or _PROPER.fullmatch(mention.word):
        return True
    if mention.word[0].isupper():
        return mention.role != "other" and len(mention.word) > 3
    return mention.role != "other" and bool(_SEVERAL_WORDS.search(mention.word))
