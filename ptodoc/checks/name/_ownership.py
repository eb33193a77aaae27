"""Whether a name that the source lacks is meant as one of the project's, where that is not assumed."""

from ptodoc.analysis.absent_words import absent_words, is_known_word
from ptodoc.analysis.claims.code_words import page_words
from ptodoc.analysis.claims.mentions import NameMention
from ptodoc.model.facts import Facts
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.type_texts import is_defined

_SHORTEST = 5  # letters


def may_be_foreign(facts: Facts, path: str, mention: NameMention, meant: list[str]) -> bool:
    """Whether it may be the reader's or another library's. It may be a slip for the words in `meant`."""
    if facts.settings.claims.assume_own:
        return False
    scope = mention.scope
    if scope and (says(facts.settings.names.external, scope) or not is_defined(facts, scope)):
        return True
    if any(_is_slip_for(facts, path, mention, word) for word in meant):
        return False
    return not _has_own_prefix(facts, path, mention)


def _is_slip_for(facts: Facts, path: str, mention: NameMention, word: str) -> bool:
    """Any large source has a word that is one letter away. It has to be one that the page could mean."""
    shorter, longer = sorted((mention.word, word), key=len)
    if len(shorter) < _SHORTEST or longer.startswith(shorter):
        return False  # `Time` and `Timer` are two names
    symbols = SymbolTable(facts).named(word) if facts.settings.api.headers else ()
    is_public = any(symbol.access == "public" for symbol in symbols)
    is_compound = not (word.isalpha() and word.islower())
    return is_public or (is_compound and not mention.in_fence and word in page_words(facts, path))


def _has_own_prefix(facts: Facts, path: str, mention: NameMention) -> bool:
    """`TILES_MODE` is the project's, unless it may be derived from `tiles_mode` or begins a longer name."""
    word = mention.word
    if not word.isupper() or word.partition("_")[0].lower() not in facts.settings.names.marks:
        return False
    is_prefix = word.endswith("_") or any(each.startswith(f"{word}_") for each in page_words(facts, path))
    # A build or a macro may put it together: `TILES_${name}_TESTS`.
    cuts = [at for at, letter in enumerate(word) if letter == "_"]
    pieces = (*(word[at:] for at in cuts[1:]), *(word[: at + 1] for at in cuts[1:]))
    is_assembled = any(is_known_word(facts, piece) for piece in pieces)
    return bool(cuts) and not (is_prefix or is_assembled) and not absent_words(facts, path)[word].spellings
