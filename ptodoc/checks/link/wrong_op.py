"""link/wrong-op."""

import posixpath
import re
from collections.abc import Iterator

from ptodoc.analysis.claims.assembly import read_forms, syntax_listings
from ptodoc.analysis.claims.link_labels import label_of, other_page_named
from ptodoc.analysis.links.link_targets import Link, links_on, place_of
from ptodoc.analysis.op_pages import is_op_page, loose, names_by_key, stem, title_word
from ptodoc.analysis.twins.pairs import english_path
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Edit, Finding
from ptodoc.model.page import MARKDOWN_SUFFIXES, Heading, Page
from ptodoc.readers.markdown.page import read_page

_RULE = "link/wrong-op"


def check(facts: Facts, path: str) -> Iterator[Finding]:
    page, links = read_page(facts, path), links_on(facts, path)
    for link in links:
        if label := label_of(link):
            yield from _label(facts, path, link, label)
    if (op := _op_named(facts, stem(facts, path))) and is_op_page(facts, path):
        yield from _title(facts, page, op)
        yield from _mnemonics(facts, page, op)
        for link in (link for link in links if link.span.kind == "image" and link.kind == "file"):
            yield from _picture(facts, path, link, op)


@fact
def _op_named(facts: Facts, word: str) -> str:
    return names_by_key(facts).get(loose(word), "") if facts.settings.api.headers else ""


def _other_op(facts: Facts, word: str, op: str) -> str:
    """A variant such as `ADD_ACC` may go by the name of its base, and the reverse."""
    other = _op_named(facts, word)
    return other if other.partition("_")[0] != op.partition("_")[0] else ""


def _title(facts: Facts, page: Page, op: str) -> Iterator[Finding]:
    word = title_word(page)
    if (other := _other_op(facts, word, op)) and loose(op) not in map(loose, re.findall(r"\w+", page.title)):
        title = next(block.body for block in page.blocks if isinstance(block, Heading))
        place = title.place(page.path, start := title.text.find(word), start + len(word))
        edit = Edit(place, op if word == other else op.lower())
        message = f"the page of {op} is titled after {other}"
        yield Finding(_RULE, place, message, op, edits=(edit,), unsafe=True, subjects=(f"title {other}",))


def _picture(facts: Facts, path: str, link: Link, op: str) -> Iterator[Finding]:
    """Ops without a picture of their own may share one."""
    folder, name = posixpath.split(link.target)
    word, ending = posixpath.splitext(name)
    own = (op if word.isupper() else op.lower()) + ending
    if (other := _other_op(facts, word, op)) and facts.kind(posixpath.join(folder, own)) == "file":
        shown = (each.target for each in links_on(facts, path))
        if posixpath.join(folder, own) not in shown:
            message = f"the page of {op} shows the picture of {other}"
            yield _of_link(path, link, message, name, own, op)


def _mnemonics(facts: Facts, page: Page, op: str) -> Iterator[Finding]:
    """A listing of one op alone, under a heading about syntax. api/ir-form has the SSA and DPS forms."""
    for found in syntax_listings(page, facts.settings):
        others = {_other_op(facts, word.partition(".")[0], op) for word, _ in found}
        if len(others) == 1 and (other := others.pop()):
            word, place = found[0]
            if not any(form.headed and form.place == place for form in read_forms(facts, page.path)):
                message = f"the page of {op} shows `{word}`, the assembly of {other}"
                yield Finding(_RULE, place, message, op, subjects=(f"assembly {other}",))


def _label(facts: Facts, path: str, link: Link, label: str) -> Iterator[Finding]:
    """A label that is another page's name or path."""
    parity, name = facts.settings.parity, posixpath.basename(link.target)
    if "/" in label and label.endswith(MARKDOWN_SUFFIXES):
        shared = english_path(parity, posixpath.normpath(label))
        if facts.kind(label) == "file" and not english_path(parity, link.target).endswith(shared):
            message = f"the label says {label}, and the link opens {link.target}"
            yield Finding(_RULE, place_of(path, link), message, subjects=(f"{label} {link.target}",))
    elif named := other_page_named(facts, link, label):
        word, own = named
        message = f"`{label}` has a page of its own, and this link opens {name}"
        yield _of_link(path, link, message, name, posixpath.basename(own), _op_named(facts, word))


def _of_link(path: str, link: Link, message: str, wrong: str, right: str, op: str) -> Finding:
    """Either the address or what is around it is wrong, so the fix is a guess."""
    start = link.span.start + link.source.rfind(wrong)
    place = link.passage.place(path, start, start + len(wrong))
    edits = (Edit(place, right),) if wrong in link.source else ()
    subjects = (f"{right} {wrong}",)
    return Finding(
        _RULE, place_of(path, link), message, op, edits=edits, unsafe=bool(edits), subjects=subjects
    )
