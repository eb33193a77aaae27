"""name/absent."""

import re
from collections.abc import Iterator

from ptodoc.analysis.absent_words import absent_words, slip_for
from ptodoc.analysis.claims.mentions import Mention, mentions
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.checks.name.flags import unknown_flags
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.page import Page
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page

_RULE = "name/absent"
_KINDS = {"option": "the build option ", "variable": "the environment variable "}
_TYPE_NAME = re.compile(r"[A-Z]+[a-z][a-z\d]*(?:[A-Z]+[a-z\d]*)*[A-Z][a-z]{2,}\w*")
_CONSTANT = re.compile(r"_*[A-Z][A-Z\d]+(?:_[A-Z\d]+)+_*")
_SCOPE = re.compile(r"(\w+)(?:::\w+)*::$")
_BEGINNING = re.compile(r"prefix|(?:begin|start)\w* with|前缀|开头", re.IGNORECASE)
_SEVERAL_WORDS = re.compile(r"[a-z\d]{2}(?:_[a-z]{2}|[A-Z][a-z]{2})")


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    return unless_exempt([*_names(facts, page), *unknown_flags(facts, page)], lambda: page, facts.settings)


def _names(facts: Facts, page: Page) -> Iterator[Finding | Unchecked]:
    absent, settings = absent_words(facts, page.path), facts.settings
    words = [
        word for word in absent if not absent[word].names_file and not says(settings.names.external, word)
    ]
    found = mentions(page, words, settings) if words else []
    in_prose = {mention.word for mention in found if not mention.in_fence and mention.is_definite}
    terms = {mention.word for mention in found if mention.is_term}
    in_examples = {mention.word for mention in found if _is_of_example(mention)}
    for mention in found:
        word, place = mention.word, mention.at.place(page.path)
        if not mention.is_definite or word in in_examples:
            continue
        slip = slip_for(facts, word)
        if not slip and (word in terms or not _is_meant_as_name(facts, mention, word in in_prose)):
            continue
        if other := _other_repository(facts, page, mention):
            yield Unchecked(place, _RULE, f"`{word}` may be a name of {other}, which is not at hand")
        else:
            message = f"{_KINDS.get(mention.role, '')}`{word}` occurs nowhere in the source"
            yield Finding(_RULE, place, message, help=slip and f"Did you mean `{slip}`?", subjects=(word,))


def _is_of_example(mention: Mention) -> bool:
    """What an example declares, or uses without saying where it comes from, is the example's own."""
    is_helper = mention.role == "prototype" or (mention.in_python and mention.word.islower())
    return mention.in_fence and (is_helper or not mention.is_definite)


def _is_meant_as_name(facts: Facts, mention: Mention, is_in_prose: bool) -> bool:
    """Code type also holds formulas, values and terms, so a word needs the shape or the company of a name."""
    word, settings = mention.word, facts.settings.names
    if mention.at.before.endswith(".") and not word.endswith("_"):
        return False  # it may be a mnemonic, a key or another library's attribute
    if (scope := _SCOPE.search(mention.at.before)) and says(settings.external, scope[1]):
        return False
    if mention.role == "variable" or ("_" in word and set(word.lower().split("_")) & set(settings.marks)):
        return True
    if mention.role == "option":
        return word.isupper()
    if not is_in_prose:
        return False  # an example may call helpers that it does not show
    if _TYPE_NAME.fullmatch(word) or _CONSTANT.fullmatch(word):
        return True
    is_member = word.endswith("_") and not word.startswith("_") and not _BEGINNING.search(mention.clause)
    if mention.at.before.endswith("::") or is_member:
        return "_" in word or word[0].isupper()
    is_named = says(settings.kinds, mention.clause.replace(f"`{word}`", "@"))
    # `clause(...)` may be a piece of some grammar, and `y = f(x)` a formula.
    is_called = (
        mention.role == "call"
        and (mention.in_fence or not mention.at.before)
        and not mention.at.after.startswith(("(...)", "(%"))
    )
    return bool(_SEVERAL_WORDS.search(word)) and (is_called or bool(is_named))


def _other_repository(facts: Facts, page: Page, mention: Mention) -> str:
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
    possessor = re.search(
        r"\b([A-Z]\w+)(?:'s|’s| 的) ?[^.;,]*$", mention.clause.partition(f"`{mention.word}")[0]
    )
    return possessor[1] if possessor and possessor[1].lower() not in facts.settings.names.marks else ""
