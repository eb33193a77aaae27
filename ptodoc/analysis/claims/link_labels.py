"""The labels of links that are the name or the path of a page."""

import posixpath
import re

from ptodoc.analysis.links.link_targets import Link
from ptodoc.analysis.op_pages import loose, stem
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Heading
from ptodoc.readers.markdown.page import read_page

_LABEL = re.compile(r"\[[`*]*([\w./:-]+)(?:\(\))?[`*]*\]\(")
_NUMBER = re.compile(r"^\d+[-_]")  # that orders the pages of a folder
_LISTS = ("index", "readme")


def label_of(link: Link) -> str:
    """The label of a link to a whole page, if that is one name or path. Otherwise ""."""
    found = _LABEL.match(link.source) if link.to_page and not link.anchor else None
    return found[1] if found else ""


def other_page_named(facts: Facts, link: Link, label: str) -> tuple[str, str] | None:
    """The name in a label and its own page, if the link opens the page of another name beside that."""
    *scopes, word = re.split(r"::|\.", label)
    is_prose = link.source.startswith(f"[{word}]") and word.isalpha() and not word.isupper()
    if is_prose or _key(facts, link.target) in (*map(loose, (*scopes, word)), *_LISTS):
        return None
    own = _pages_beside(facts, link.target).get(loose(word))
    if own and _is_about_only(facts, own, "") and _is_about_only(facts, link.target, word):
        return word, own
    return None


def _key(facts: Facts, path: str) -> str:
    return loose(_NUMBER.sub("", stem(facts, path)))


@fact
def _pages_beside(facts: Facts, path: str) -> dict[str, str]:
    """The pages in a page's folder and language, by name."""
    folder, name = posixpath.split(path)
    ending = name[len(stem(facts, path)) :]
    pages = _pages_by_folder(facts).get(folder, ())
    return {_key(facts, each): each for each in pages if each.endswith(stem(facts, each) + ending)}


@fact
def _pages_by_folder(facts: Facts) -> dict[str, list[str]]:
    pages: dict[str, list[str]] = {}
    for path in facts.files(facts.settings.pages):
        pages.setdefault(posixpath.dirname(path), []).append(path)
    return pages


@fact
def _is_about_only(facts: Facts, path: str, other: str) -> bool:
    """Whether a page is titled with the name of its file, and has no heading about another name."""
    page = read_page(facts, path)
    headings = " ".join(block.body.text for block in page.blocks if isinstance(block, Heading))
    names = set(map(loose, re.findall(r"\w+", headings.replace("\\", ""))))
    titled = map(loose, re.findall(r"\w+", page.title.replace("\\", "")))
    return _key(facts, path) in titled and not (other and loose(other) in names)
