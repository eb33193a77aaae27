"""name/absent."""

import re
from collections.abc import Iterator

from ptodoc.analysis.absent_words import absent_words, is_known_word, slips_for
from ptodoc.analysis.api.members import api_slips
from ptodoc.analysis.api.scopes import is_class
from ptodoc.analysis.claims.mentions import NameMention
from ptodoc.analysis.claims.name_claims import has_external_scope, name_claims, other_repository
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.checks.name._flags import unknown_flags
from ptodoc.checks.name._ownership import may_be_foreign
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.page import Page, Paragraph
from ptodoc.model.settings.section import says
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.type_texts import is_defined, is_in_class
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.words import SHARDS, shard_words

ASIDE = [(shard_words, shard) for shard in range(SHARDS)]

_RULE = "name/absent"
_KINDS = {"option": "the build option ", "variable": "the environment variable "}
_CLASS_CODE = re.compile(r"\b(?:class|struct|this|override)\b|\w::~?\w+\([^(){};]*\)[\s\w]*\{")


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    found = [*_names(facts, page), *unknown_flags(facts, page)]
    word_at = {each.place: each.subjects for each in found if isinstance(each, Finding)}
    denied: dict[tuple[int, object], str] = {}  # a paragraph that has denied a name may go on to speak of it
    for outcome in unless_exempt(found, lambda: page, facts.settings, facts.settings.names.absent_cues):
        key = (page.index_at(outcome.place.line), word_at.get(outcome.place))
        if isinstance(outcome, Unchecked) and isinstance(page.blocks[key[0]], Paragraph):
            denied[key] = outcome.reason
        yield Unchecked(outcome.place, _RULE, denied[key]) if key in denied else outcome


def _names(facts: Facts, page: Page) -> Iterator[Finding | Unchecked]:
    absent, settings = absent_words(facts, page.path), facts.settings
    words = [
        word for word in absent if not absent[word].names_file and not says(settings.names.external, word)
    ]
    for mention, is_name in name_claims(facts, page, words):
        word, place = mention.word, mention.at.place(page.path)
        slips = _slips(facts, mention)
        if not slips and not is_name:
            continue
        if other := other_repository(facts, page, mention):
            yield Unchecked(place, _RULE, f"`{word}` may be a name of {other}, which is not at hand")
        elif may_be_foreign(facts, page.path, mention, slips):
            yield Unchecked(place, _RULE, f"`{word}` may be the reader's, or another library's")
        elif not is_name and _is_free_call(mention) and all(_is_only_member(facts, each) for each in slips):
            yield Unchecked(place, _RULE, f"`{word}` may be a placeholder: only a class has a name like it")
        elif maker := _maker(facts, mention):
            yield Unchecked(place, _RULE, f"`{word}` may stand for what `{maker}` returns")
        else:
            message = f"{_KINDS.get(mention.role, '')}`{word}` occurs nowhere in the source"
            yield Finding(_RULE, place, message, help=did_you_mean(word, slips), subjects=(word,))


def _slips(facts: Facts, mention: NameMention) -> list[str]:
    """A C++ member is likelier to be meant than any word of the source, so a short slip for one counts."""
    word, before = mention.word, mention.at.before
    if before.endswith(".") and word.isalpha() and word.islower() and mention.role != "call":
        return []  # the mnemonics of a dialect differ by one letter
    is_member = before.endswith(("::", "->")) or (before.endswith(".") and mention.role == "call")
    is_own = is_member and not mention.in_python and not has_external_scope(mention, facts.settings.names)
    return (api_slips(facts, word) if is_own else []) or slips_for(facts, word, is_own)


def _is_free_call(mention: NameMention) -> bool:
    """Whether an example calls it without an object, and shows no class whose member it could be."""
    is_call = mention.role == "call" and mention.in_fence and not mention.in_python
    is_bare = not mention.at.before.endswith((".", "::", "->"))
    return is_call and is_bare and not _CLASS_CODE.search(mention.at.block.body.text)


def _is_only_member(facts: Facts, word: str) -> bool:
    if is_defined(facts, word) or not is_in_class(facts, word):
        return False
    table = SymbolTable(facts)
    return not facts.settings.api.headers or all(is_class(table, each.scope) for each in table.named(word))


def _maker(facts: Facts, mention: NameMention) -> str:
    """Pages call a thing `RowPlan` after `CreateRowPlan`, whatever its class is called."""
    makers = (verb + mention.word for verb in ("Create", "Make", "Get") if mention.role != "call")
    return next((maker for maker in makers if is_known_word(facts, maker)), "")
