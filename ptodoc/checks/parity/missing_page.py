"""parity/missing-page."""

import posixpath
from collections.abc import Iterator

from ptodoc.analysis.twins.expected import lacking_twins
from ptodoc.analysis.twins.pairs import CHINESE, LANGUAGE_NAMES, OTHER, name_of, twin_pairs, twin_path
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place, Unchecked
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import git_ignores

_RULE = "parity/missing-page"
_STUB_BLOCKS, _STUB_LENGTH = 6, 800  # characters


def check(facts: Facts) -> Iterator[Finding | Unchecked]:
    parity, pages, twins = facts.settings.parity, facts.files(facts.settings.pages), twin_pairs(facts)
    present, lacking = set(pages), set(lacking_twins(facts))
    for path in (path for path in pages if path not in twins):
        name = name_of(parity, path)
        if name.language == "en" and name.suffix and name.shared in present:
            reason = f"{name.shared} counts as English too; if it is the twin, list it in `parity.chinese`"
            yield Unchecked(Place(path), _RULE, reason)
        elif (name.folders or name.language == "zh") and path not in lacking:
            reason = "few pages around it are translated; to ask for its twin, list it in `parity.translated`"
            yield Unchecked(Place(path), _RULE, reason)
        elif path in lacking and _is_redirect(facts, path):
            yield Unchecked(Place(path), _RULE, "it only points to another page")
        elif path in lacking and (other := _renamed_twin(facts, path)):
            yield Unchecked(Place(path), _RULE, f"its twin may have another name, such as {other}")
        elif path in lacking and (twin := twin_path(facts, path)) and not _is_there(facts, twin):
            wanted = LANGUAGE_NAMES[OTHER[name.language]]
            message, remedy = f"this page has no {wanted} twin", f"translate it as {twin}"
            if name.language == "en" and CHINESE.search(read_page(facts, path).title):
                message = "this page has a Chinese title but an English page's name, and no twin"
                remedy = f"move it to {twin}, and put the English here"
            elif original := _paired_namesake(facts, path):
                remedy = f"it may be a misplaced copy of {original}, which has a twin; if so, merge the two"
            yield Finding(_RULE, Place(path), message, help=remedy, subjects=(f"no {wanted} twin",))


def _is_redirect(facts: Facts, path: str) -> bool:
    texts = [block.body.text for block in read_page(facts, path).blocks]
    is_stub = len(texts) <= _STUB_BLOCKS and sum(map(len, texts)) <= _STUB_LENGTH
    return is_stub and any(says(facts.settings.parity.redirects, text) for text in texts)


def _is_there(facts: Facts, twin: str) -> bool:
    """Whether a twin exists. One that is left out of `pages` does, and one that git ignores does not."""
    return facts.kind(twin) == "file" and not git_ignores(facts, twin)


def _paired_namesake(facts: Facts, path: str) -> str:
    """The one page of this name and language that has a twin. A name that any folder has says nothing."""
    parity = facts.settings.parity
    name, file = name_of(parity, path), posixpath.basename(path)
    if posixpath.basename(name.shared).lower() in ("readme.md", "index.md"):
        return ""
    namesakes = (page for page in twin_pairs(facts) if posixpath.basename(page) == file)
    found = [page for page in namesakes if name_of(parity, page).language == name.language]
    return found[0] if len(found) == 1 else ""


def _renamed_twin(facts: Facts, path: str) -> str:
    """The root's README for a folder's, or a page without a twin where file names are translated too."""
    if facts.settings.claims.assume_own:
        return ""
    parity, twins = facts.settings.parity, twin_pairs(facts)
    language, name = name_of(parity, path).language, posixpath.basename(path)
    lone = (page for page in facts.files(facts.settings.pages) if page not in twins)
    others = (page for page in lone if name_of(parity, page).language != language)
    return next((page for page in others if CHINESE.search(page + name) or page.lower() == name.lower()), "")
