"""Which page documents which op."""

import posixpath
import re
from functools import lru_cache

from ptodoc.model.api import OP_NAMES, OPS_NAMED, SUBJECTS, Op
from ptodoc.model.facts import Fact, Facts
from ptodoc.model.page import PAGE, Page
from ptodoc.model.snippet import SNIPPETS

BY_LOOSE_NAME: Fact[dict[str, str]] = Fact("derived.op_pages:names_by_key", dict[str, str])
OP_PAGES: Fact[dict[str, None]] = Fact("derived.op_pages:op_page_paths", dict[str, None])
# A slice of it, so that adding a page does not make the checks of all the others run again.
IS_OP_PAGE: Fact[bool] = Fact("derived.op_pages:is_op_page", bool)
_DOCUMENTS: Fact[tuple[str, ...]] = Fact("derived.op_pages:documents", tuple[str, ...])

# By qualified name, the pages that document an op: its own, and those that show its declaration.
PAGES_OF: Fact[dict[str, list[str]]] = Fact("derived.op_pages:pages_of", dict[str, list[str]])


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """File names and titles match an op whatever their case and separators."""
    return re.sub(r"[\W_]", "", name).casefold()


def names_by_key(facts: Facts) -> dict[str, str]:
    """Of names that differ only in case, the one in capitals."""
    return {loose(name): name for name in sorted(facts.get(OP_NAMES), reverse=True)}


def op_page_paths(facts: Facts) -> dict[str, None]:
    return dict.fromkeys(facts.files(facts.settings.api.op_pages or facts.settings.pages))


def is_op_page(facts: Facts, path: str) -> bool:
    return path in facts.get(OP_PAGES)


def stem(facts: Facts, path: str) -> str:
    name = posixpath.splitext(posixpath.basename(path))[0]
    suffix = next((s for s in facts.settings.parity.suffixes if name.lower().endswith(s.lower())), "")
    return name[: len(name) - len(suffix)]


def title_word(page: Page) -> str:
    """`tadd` for the titles "TADD", "`pto.tadd`" and "pto::TADD (Add)"."""
    found = re.match(r"[`*\s]*(?:\w+(?:\.|::))?([A-Za-z_][\w.]*)[`*\s]*(?:$|[(（:：—–{]|- )", page.title)
    return found[1] if found else ""


def subjects(facts: Facts, path: str) -> tuple[Op, ...]:
    if not facts.settings.api.headers or not facts.get(IS_OP_PAGE, path):
        return ()
    known = facts.get(BY_LOOSE_NAME)
    word = stem(facts, path)
    if loose(word) not in known:
        word = title_word(facts.get(PAGE, path))
    if not (name := known.get(loose(word))):
        return ()
    return nearest_namespace(facts.get(OPS_NAMED, word) or facts.get(OPS_NAMED, name), path)


def nearest_namespace(ops: tuple[Op, ...], path: str) -> tuple[Op, ...]:
    """Of ops that share a name: the one whose namespace the page's folder names, or else the outermost."""
    folders = path.casefold().split("/")[:-1]

    def distance(op: Op) -> int:
        inner = op.namespace.casefold().split("::")[1:]
        return -len(inner) if all(part in folders for part in inner) else len(inner)

    return (min(ops, key=distance),) if ops else ()


def ops_meant(facts: Facts, name: str, path: str) -> tuple[Op, ...]:
    """The ops that a name on a page may mean. On an op's own page, its name means that op."""
    own = tuple(op for op in facts.get(SUBJECTS, path) if op.name == name)
    return own or facts.get(OPS_NAMED, name)


def documents(facts: Facts, path: str) -> tuple[str, ...]:
    ops: list[Op] = list(facts.get(SUBJECTS, path))
    for shown in facts.get(SNIPPETS, path).declarations:
        ops += nearest_namespace(facts.get(OPS_NAMED, shown.overload.name), path)
    return tuple(dict.fromkeys(op.qualified for op in ops))


def pages_of(facts: Facts) -> dict[str, list[str]]:
    paths = list(facts.get(OP_PAGES))
    pages: dict[str, list[str]] = {}
    for path, names in zip(paths, facts.many(_DOCUMENTS, paths), strict=True):
        for name in names:
            pages.setdefault(name, []).append(path)
    return pages
