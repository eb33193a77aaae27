"""Whether a C++ scope has a name: by the symbol table, and by the text of the other files."""

from collections.abc import Sequence

from msgspec import Struct

from ptodoc.analysis.absent_words import is_known_word
from ptodoc.analysis.api.scopes import is_class, is_private, is_shared_namespace, lies_in
from ptodoc.analysis.claims.cpp_names import Basis
from ptodoc.model.api import last_name
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.settings.section import says
from ptodoc.model.symbol import Symbol
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.library import headers_naming
from ptodoc.readers.cpp.text.type_texts import (
    defined_names,
    has_namesake,
    is_defined,
    is_in_macro,
    types_named,
)

_SCOPES = ("namespace", "class", "enum", "alias", "using")
_MOST_BASES = 50
_SHORTEST = 3  # letters. A page calls any type `T` or `It`, and any object `e`


class Lack(Struct, frozen=True):
    index: int  # of the name that the scope before it lacks
    home: Place  # of that scope
    meant: str = ""  # the member that the name is a slip for
    doubt: str = ""  # why the scope may have it all the same


class _Text(Struct, frozen=True):
    """The types of one name, with their bases."""

    places: list[Place]
    words: dict[str, None]
    is_open: bool


@fact
def lack_in(facts: Facts, names: tuple[str, ...], basis: Basis) -> Lack | None:
    """Where a qualified name goes wrong. None if it exists, or if its scope is not the project's."""
    if says(facts.settings.names.external, names[0]):
        return None
    if basis == "guessed" and facts.settings.compiler.registry:
        return None  # `tile.add(a, b)` is how a compiler's ops are written
    if names[0].endswith("*"):
        pointees = {text.bases for _, text in types_named(facts, names[0][:-1])}
        bases = pointees.pop() if len(pointees) == 1 else ()
        if len(bases) != 1 or not bases[0].endswith("*"):
            return None
        names = (last_name(bases[0][:-1]), *names[1:])
    if basis != "written" and {text.kind for _, text in types_named(facts, names[-2])} == {"enum"}:
        return None  # an enum's value has no members, so this is another library's type
    table = SymbolTable(facts)
    symbols = table.named(names[0]) if facts.settings.api.headers else ()
    symbols = tuple(symbol for symbol in symbols if symbol.kind in _SCOPES and symbol.is_defined)
    if scopes := [symbol for symbol in symbols if _stands_alone(table, symbol, basis)]:
        lack = _lack_in_table(facts, names, scopes)
    elif not symbols and basis != "guessed" and is_defined(facts, names[0]):
        lack = _lack_in_text(facts, names)
    else:
        return None
    if lack and lack.index == 1 and _may_be_namesake(names[0], scopes, basis):
        return Lack(lack.index, lack.home, doubt=f"the page may mean another `{names[0]}`")
    if lack and lack.index == 1 and not (lack.meant or _is_evidently_own(facts, scopes, basis)):
        return Lack(lack.index, lack.home, doubt=f"the reader may have a `{names[0]}` too")
    if lack and not lack.meant and lack.index == 1 and is_shared_namespace(facts, names[0]):
        return Lack(lack.index, lack.home, doubt="other libraries may share that namespace")
    if lack and not lack.doubt and _is_elsewhere(facts, *names[lack.index - 1 : lack.index + 1]):
        return Lack(lack.index, lack.home, doubt="another type of that name has it")
    return lack


@fact
def type_meant(facts: Facts, word: str) -> str:
    """The class, enum, alias or namespace that a word is a slip for, or ""."""
    return suggestion(word, (name for name in defined_names(facts) if name[0] == word[0]))


@fact
def api_slips(facts: Facts, word: str) -> list[str]:
    """The names in the API that a word may be a slip for."""
    names = SymbolTable(facts).names() if facts.settings.api.headers else ()
    return [name for name in names if name[0] == word[0] and suggestion(word, [name])]


def _may_be_namesake(name: str, scopes: list[Symbol], basis: Basis) -> bool:
    """Whether a placeholder or a variable may have a type's name by chance."""
    if len(name) < _SHORTEST:
        return not any(scope.kind == "namespace" for scope in scopes)
    return basis == "guessed" and all(is_private(scope.scope) for scope in scopes)


def _is_evidently_own(facts: Facts, scopes: list[Symbol], basis: Basis) -> bool:
    """Whether a scope's name, as the page has it, is one that the API offers."""
    # A lone word in lower case, such as `type`, also serves to stand for any class.
    named = (s for s in scopes if s.kind == "namespace" or not (s.name.isalpha() and s.name.islower()))
    outer = (s for s in named if s.kind != "class" or not is_class(SymbolTable(facts), s.scope))
    is_offered = any(not is_private(scope.scope) for scope in outer)
    return facts.settings.claims.assume_own or (is_offered and basis != "guessed")


def _stands_alone(table: SymbolTable, symbol: Symbol, basis: Basis) -> bool:
    """Whether a page may name a scope without the class around it. `iterator` alone could be anyone's."""
    if symbol.kind == "enum":
        return basis == "written"
    return (symbol.kind == "class" and basis == "written") or not is_class(table, symbol.scope)


def _lack_in_table(facts: Facts, names: Sequence[str], scopes: list[Symbol]) -> Lack | None:
    table = SymbolTable(facts)
    for index, name in enumerate(names[1:], 1):
        owners = list(dict.fromkeys(scope.qualified for scope in scopes))
        found = [symbol for owner in owners for symbol in table.lookup(owner, name)]
        if any(scope.kind == "namespace" for scope in scopes) and not found:
            # Pages leave inner namespaces out, and any file may add to a namespace.
            found = [s for s in table.named(name) if any(lies_in(s.scope, owner) for owner in owners)]
            if found and not facts.settings.claims.assume_own:
                return None  # it may also be the name of an inline namespace
            if not found and is_known_word(facts, name) and not _is_slip_in(facts, owners, name):
                return None
        if not found and name not in (names[index - 1], "operator", "template"):
            text = _text_of(facts, names[index - 1])
            if any(symbol.kind == "macro" for symbol in table.named(name)):
                return None
            if name in text.words:
                return None  # clang passes over an `#if` branch, and drops a member whose types it lacks
            is_complete = (text.places and not text.is_open) or all(
                table.is_complete(o, name) for o in owners
            )
            if text.is_open and not facts.settings.claims.assume_own and headers_naming(facts, name):
                is_complete = False  # the class may include that header under an `#if`
            meant = _meant_in(facts, owners, name)
            return Lack(index, scopes[0].place, meant, "" if is_complete else "it was not read in full")
        if not (scopes := [symbol for symbol in found if symbol.kind in _SCOPES]):
            break
    return None


def _meant_in(facts: Facts, owners: list[str], name: str) -> str:
    table = SymbolTable(facts)
    alike = (each for each in table.names() if suggestion(name, [each]))
    members = [each for each in alike if any(table.lookup(owner, each) for owner in owners)]
    # `GATHER` is likelier a slip for `TGATHER` than for `Gather`.
    return suggestion(name, [each for each in members if each.isupper() == name.isupper()] or members)


def _is_slip_in(facts: Facts, namespaces: list[str], name: str) -> bool:
    """Whether a word that the source has somewhere is, in these namespaces, only a slip for another."""
    return bool(_meant_in(facts, namespaces, name)) and not (
        is_defined(facts, name) or headers_naming(facts, name) or is_in_macro(facts, name)
    )


def _lack_in_text(facts: Facts, names: Sequence[str]) -> Lack | None:
    for index, name in enumerate(names[1:], 1):
        text = _text_of(facts, names[index - 1])
        if text.places and name not in text.words and name not in (names[index - 1], "operator", "template"):
            doubt = "a base or a macro may add members" if text.is_open else ""
            return Lack(index, text.places[0], suggestion(name, text.words), doubt)
    return None


@fact
def _text_of(facts: Facts, name: str) -> _Text:
    names, words, is_open = [name], dict[str, None](), False
    for current in names:  # it grows
        texts = [text for _, text in types_named(facts, current)]
        is_open |= not texts or any(text.is_open for text in texts) or len(names) > _MOST_BASES
        words |= dict.fromkeys(word for text in texts for word in text.words)
        for base in (base for text in texts for base in text.bases if len(names) <= _MOST_BASES):
            is_open |= not is_defined(facts, base.partition("::")[0]) or base.startswith("std::")
            is_open |= last_name(base) == current  # a namesake, which the search may have missed
            names += [last_name(base)] if last_name(base) not in names else []
    return _Text([place for place, _ in types_named(facts, name)], words, is_open)


def _is_elsewhere(facts: Facts, owner: str, name: str) -> bool:
    """Whether any type of that name has the member: in a sibling, in a test, or in printed code."""
    texts = (_text_of(facts, owner, source=source) for source in facts.settings.sources)
    return any(name in text.words for text in texts) or has_namesake(facts, owner, name)
