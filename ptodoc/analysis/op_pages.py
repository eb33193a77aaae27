"""Which page documents which op."""

import posixpath
import re
from functools import lru_cache

from ptodoc.analysis.twins.pairs import english_path
from ptodoc.model.api import Op, last_name
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Page
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.headers.header import all_op_names, ops_named
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """File names and titles match an op whatever their case and separators."""
    return re.sub(r"[\W_]", "", name).casefold()


@fact
def names_by_key(facts: Facts) -> dict[str, str]:
    """The ops' names by their loose spelling. Of names that differ only in case, the one in capitals."""
    return {loose(name): name for name in sorted(all_op_names(facts), reverse=True)}


@fact
def op_page_paths(facts: Facts) -> dict[str, None]:
    return dict.fromkeys(facts.files(facts.settings.api.op_pages or facts.settings.pages))


@fact
def is_op_page(facts: Facts, path: str) -> bool:
    """A slice of `op_page_paths`, so that adding a page leaves the checks of the others alone."""
    return path in op_page_paths(facts)


def stem(facts: Facts, path: str) -> str:
    return posixpath.splitext(posixpath.basename(english_path(facts.settings.parity, path)))[0]


def title_word(page: Page) -> str:
    """`tadd` for the titles "TADD", "`pto.tadd`" and "pto::TADD (Add)"."""
    found = re.match(r"[`*\s]*(?:\w+(?:\.|::))?([A-Za-z_][\w.]*)[`*\s]*(?:$|[(（:：—–{]|- )", page.title)
    return found[1] if found else ""


@fact
def subjects_of(facts: Facts, path: str) -> tuple[Op, ...]:
    """The ops that this is the page of."""
    api = facts.settings.api
    if not (api.headers or api.optional_headers) or not is_op_page(facts, path):
        return ()
    known = names_by_key(facts)
    word = stem(facts, path)
    if loose(word) not in known:
        word = title_word(read_page(facts, path))
    if not (name := known.get(loose(word))):
        return ()
    ops = ops_named(facts, word) or ops_named(facts, name)
    return (
        ()
        if not ops[0].overloads[0].marked and _is_about_a_type(facts, path, word)
        else nearest_namespace(ops, path)
    )


def _is_about_a_type(facts: Facts, path: str, word: str) -> bool:
    """Whether the page is that of a type, or of a member, which shares its name with a free function."""
    table, title = SymbolTable(facts), read_page(facts, path).title
    around = {
        *re.findall(r"(\w+)(?:<[^<>]*>)?::", title.replace("\\", "")),
        posixpath.basename(posixpath.dirname(path)),
    }
    members = (symbol for symbol in table.named(word) if symbol.kind in ("method", "constructor"))
    if any(last_name(symbol.scope) in around for symbol in members):
        return True
    return not ops_named(facts, word) and any(s.kind in ("class", "enum", "alias") for s in table.named(word))


def nearest_namespace(ops: tuple[Op, ...], path: str) -> tuple[Op, ...]:
    """Of ops that share a name: the one whose namespace the page's folder names, or else the outermost."""
    folders = path.casefold().split("/")[:-1]

    def distance(op: Op) -> int:
        inner = op.namespace.casefold().split("::")[1:]
        return -len(inner) if all(part in folders for part in inner) else len(inner)

    return (min(ops, key=distance),) if ops else ()


def ops_meant(facts: Facts, name: str, path: str) -> tuple[Op, ...]:
    """The ops that a name on a page may mean. On an op's own page, its name means that op."""
    own = tuple(op for op in subjects_of(facts, path) if op.name == name)
    return own or ops_named(facts, name)


@fact
def documented_by(facts: Facts, path: str) -> tuple[str, ...]:
    ops: list[Op] = list(subjects_of(facts, path))
    for shown in read_snippets(facts, path).declarations:
        if not shown.owner and shown.is_evident and "const" not in shown.overload.qualifiers:
            ops += nearest_namespace(ops_named(facts, shown.overload.name), path)
    return tuple(dict.fromkeys(op.qualified for op in ops))


@fact
def pages_of(facts: Facts) -> dict[str, list[str]]:
    """By qualified name, the pages that document an op: its own, and those that show its declaration."""
    paths = list(op_page_paths(facts))
    pages: dict[str, list[str]] = {}
    for path, names in zip(paths, facts.many(documented_by, paths), strict=True):
        for name in names:
            pages.setdefault(name, []).append(path)
    return pages


def are_op_pages_wanted(settings: Settings) -> bool:
    """Whether the project asks for a page for every op."""
    return settings.rules.get("api/missing-page", settings.rules.get("api")) != "off"
