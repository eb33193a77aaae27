"""Whether a page presents a word that the source lacks as a name, and as whose."""

import re
from collections import Counter

from ptodoc.analysis.absent_words import has_family, is_known_word
from ptodoc.analysis.claims.code_words import page_words
from ptodoc.analysis.claims.mentions import NameMention, mentions
from ptodoc.model.facts import Facts
from ptodoc.model.page import Page
from ptodoc.model.settings.names import NameSettings
from ptodoc.model.settings.section import says

_TYPE_NAME = re.compile(r"[A-Z]+[a-z][a-z\d]*(?:[A-Z]+[a-z\d]*)*[A-Z][a-z]{2,}\w*")
_CONSTANT = re.compile(r"_*[A-Z][A-Z\d]+(?:_[A-Z\d]+)+_*")
_BEGINNING = re.compile(r"prefix|(?:begin|start)\w* with|前缀|开头", re.IGNORECASE)
_NOTATION = re.compile(r"\((?:\.\.\.\)|%|\w+\[[ijk][],])")  # of a grammar or a formula
_SEVERAL_WORDS = re.compile(r"[a-z\d]{2}(?:_[a-z]{2}|[A-Z][a-z]{2})")


def name_claims(facts: Facts, page: Page, words: list[str]) -> list[tuple[NameMention, bool]]:
    """The mentions of some words that may be names, each with whether the page presents it as one."""
    settings = facts.settings.names
    found = mentions(page, words, facts.settings) if words else []
    of_examples = {mention.word for mention in found if _is_of_example(mention)}
    left_out = of_examples | _foreign_constants(facts, page, found)
    terms = {m.word for m in found if m.is_term and not _is_marked(m.word, settings)}
    found = [mention for mention in found if mention.is_definite and mention.word not in left_out]
    names = {mention.word for mention in found if _is_meant_as_name(facts, mention)} - terms
    return [(m, m.word in names and not has_external_scope(m, settings)) for m in found]


def has_external_scope(mention: NameMention, settings: NameSettings) -> bool:
    return bool(mention.scope and says(settings.external, mention.scope))


def other_repository(facts: Facts, page: Page, mention: NameMention) -> str:
    """One that the name or the text before it refers to, and whose words are not known."""
    index = page.index_at(mention.at.block.line)
    text = " ".join(
        (
            mention.word,
            mention.at.passage.text,
            *(block.body.text for block in page.blocks[max(0, index - 1) : index]),
        )
    )
    for name in facts.settings.names.siblings:
        if name not in facts.settings.sources and re.search(
            rf"(?<![a-z]){re.escape(name)}(?![a-z])", text, re.I
        ):
            return name
    if site := re.search(r"https?://([\w.-]+)", mention.clause):
        return site[1]
    lead = mention.clause.partition(f"`{mention.word}")[0]
    for vendor in re.findall(r"\b[A-Z]{3,}\b", lead[-30:], re.ASCII):
        if says(facts.settings.names.external, f"{vendor}_"):
            return str(vendor)
    possessor = re.search(r"\b([A-Z]\w+)(?:'s|’s| 的) ?[^.;,]*$", lead)
    return possessor[1] if possessor and possessor[1].lower() not in facts.settings.names.marks else ""


def _foreign_constants(facts: Facts, page: Page, found: list[NameMention]) -> set[str]:
    """Hardware and other programs have constants too. Their families are ones that the source hardly has."""
    settings = facts.settings.names
    constants = [mention for mention in found if _CONSTANT.fullmatch(mention.word)]
    absent = Counter(_family(word) for word in {mention.word for mention in constants})
    on_page = Counter(_family(word) for word in page_words(facts, page.path) if "_" in word) if absent else {}
    own = {
        _family(mention.word)
        for mention in constants
        if mention.role in ("option", "variable", "member", "call")
        or _is_marked(mention.word, settings)
        or _is_named(mention, settings)
    }
    return {
        mention.word
        for mention in constants
        if (family := _family(mention.word)) not in own
        and (not has_family(facts, family) or absent[family] > max(1, on_page[family] // 2))
    }


def _family(word: str) -> str:
    return word.partition("_")[0]


def _is_marked(word: str, settings: NameSettings) -> bool:
    return "_" in word and not set(word.lower().split("_")).isdisjoint(settings.marks)


def _is_named(mention: NameMention, settings: NameSettings) -> bool:
    """Whether its sentence or the head of its column says what it is."""
    texts = (mention.clause.replace(f"`{mention.word}`", "@"), f"@ {mention.column_head}")
    return any(says(settings.kinds, text) for text in texts)


def _is_of_example(mention: NameMention) -> bool:
    """What an example declares, or uses without saying where it comes from, is the example's own."""
    is_helper = mention.role == "prototype" or (mention.in_python and mention.word.islower())
    return mention.in_fence and (is_helper or not mention.is_definite)


def _is_meant_as_name(facts: Facts, mention: NameMention) -> bool:
    """Code type also holds formulas, values and terms, so a word needs the shape or the company of a name."""
    word, before, settings = mention.word, mention.at.before, facts.settings.names
    is_method = mention.role == "call" and _TYPE_NAME.fullmatch(word)
    if before.endswith(".") and not word.endswith("_") and not is_method:
        return False  # it may be a mnemonic, a key or another library's attribute
    if has_external_scope(mention, settings):
        return False
    if word.isupper() and word.endswith("_") and not word.startswith("_"):
        return False  # the beginning of some constants' names
    if mention.role == "variable" or _is_marked(word, settings):
        return True
    if mention.role == "option":
        return word.isupper()
    if mention.in_fence or " = " in before:
        return False  # an example may call helpers that it does not show, and `y = f(x)` is a formula
    if _TYPE_NAME.fullmatch(word) or _CONSTANT.fullmatch(word):
        return True
    if word.endswith("_") and not word.startswith("_"):  # a field, unless it is one of the `items_`
        is_continued = re.search(rf"\b{word}[A-Za-z]", mention.at.passage.text)
        is_prefix = is_continued or _BEGINNING.search(mention.clause)
        return not is_prefix and not is_known_word(facts, f"{word[:-1]}s_")
    if before.endswith("::"):
        return "_" in word or word[0].isupper()
    is_called = mention.role == "call" and not before and not _NOTATION.match(mention.at.after)
    return bool(_SEVERAL_WORDS.search(word)) and (is_called or _is_named(mention, settings))
