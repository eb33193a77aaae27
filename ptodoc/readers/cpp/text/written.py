"""Headers as they are written, read as a page's code is.

The symbol table has what the configured targets compile. A page may as rightly show another `#if` branch, a
header that the entry does not include, or a macro unexpanded. So what seems absent is sought here.
"""

import re
from functools import lru_cache

from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Place
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.snippet import Definition, Listing
from ptodoc.model.symbol import Symbol
from ptodoc.readers.cpp.parser.libclang import tokenize
from ptodoc.readers.cpp.text.code import Code
from ptodoc.readers.cpp.text.listing import read_listing
from ptodoc.readers.cpp.text.source import source_file


@lru_cache(maxsize=64)  # one header is asked about many names
def _listing(path: str, text: str, macro: str) -> Listing:
    file = source_file(path, text)
    return read_listing(text, tokenize(text), Code(file.tokens), file.place, ApiSettings(macro=macro))


@fact
def written_as(sources: Sources, path: str, name: str) -> Listing:
    """What a header declares under a name, in any scope and in every `#if` branch."""
    listing = _listing(path, sources.text(path), sources.settings.api.macro)
    functions = tuple(shown for shown in listing.functions if shown.overload.name == name)
    return Listing(functions, tuple(each for each in listing.definitions if each.name == name), False)


@fact
def is_configurable(sources: Sources, path: str, macro: str) -> bool:
    """Whether a header asks if a macro is defined, so that users may define it first."""
    return bool(re.search(rf"(?:#\s*ifn?def\s+|\bdefined[\s(]+){re.escape(macro)}\b", sources.text(path)))


def definition_of(symbol: Symbol) -> Definition | None:
    """The parts of a class's or an enum's head, of an alias or of a variable, with macros expanded."""
    return _parsed(" ".join(symbol.tokens), symbol.name) if not symbol.overload else None


@lru_cache(maxsize=1024)
def _parsed(text: str, name: str) -> Definition | None:
    tokens = tokenize(text)
    listing = read_listing(text, tokens, Code(tokens), lambda start, end: Place(""), ApiSettings())
    return next((each for each in listing.definitions if each.name == name), None)
