"""name/unknown."""

import re
from collections.abc import Iterator

from ptodoc.analysis.absent_words import Absent, absent_words
from ptodoc.analysis.claims.mentions import NameMention, mentions
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.checks.name._members import unknown_members, unknown_types
from ptodoc.checks.name._ownership import may_be_foreign
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Unchecked
from ptodoc.model.page import Table
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.words import first_use

_RULE = "name/unknown"
_SHORTEST = 6  # letters. Shorter words are alike by chance


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    found = {outcome.place: outcome for outcome in unknown_members(facts, page)}
    for finding in (*_respelled(facts, path), *unknown_types(facts, page)):
        if not isinstance(found.get(finding.place), Finding):
            found[finding.place] = finding
    return unless_exempt(found.values(), lambda: page, facts.settings)


def _respelled(facts: Facts, path: str) -> Iterator[Finding]:
    """Names that differ from a real one only in case or underscores."""
    absent = {word: about for word, about in absent_words(facts, path).items() if about.spellings}
    words = [
        word for word in absent if len(word) >= _SHORTEST and not says(facts.settings.names.external, word)
    ]
    found = mentions(read_page(facts, path), words, facts.settings) if words else []
    called = {mention.word for mention in found if mention.role in ("call", "prototype")}
    named = {mention.word for mention in found if mention.is_definite}
    # A declaration's finding is another rule's, which would leave the old spelling behind.
    declared = {mention.word for mention in found if mention.role == "prototype"}
    for mention in (mention for mention in found if mention.word in named and mention.role != "text"):
        alike = [
            real
            for real in absent[mention.word].spellings
            if _may_mean(mention, absent[mention.word], real, called)
            and not may_be_foreign(facts, path, mention, [real])
        ]
        # A table of renamings, or a sentence that contrasts the two, means both.
        alike = [] if any(_stands_beside(mention, real) for real in alike) else alike
        used = {real: place for real in alike if (place := first_use(facts, real))}
        if len(used) == 1:
            (real, source), place = used.popitem(), mention.at.place(path)
            yield Finding(
                _RULE,
                place,
                f"`{mention.word}` is spelled `{real}` in the source",
                related=(Note(source, f"`{real}` is used"),),
                edits=(Edit(place, real),),
                unsafe=mention.word in declared,
                subjects=(mention.word,),
            )


def _stands_beside(mention: NameMention, word: str) -> bool:
    at = mention.at
    if isinstance(at.block, Table):
        row = at.passage.line - at.block.line - 2
        near = " ".join(cell.text for cell in (at.block.rows[row] if row >= 0 else at.block.header))
    else:
        near = mention.clause or f"{at.before} {at.after}"
    return bool(re.search(rf"\b{word}\b", near, re.ASCII))


def _may_mean(mention: NameMention, absent: Absent, real: str, called: set[str]) -> bool:
    """The same words in another style (`RowMax`, `row_max`, `ROW_MAX`) usually name another thing."""
    word, is_called = mention.word, mention.word in called
    if mention.at.before.endswith("std::"):
        return False
    if _margins(word) != _margins(real) or (absent.names_file and not is_called):
        return False
    styles = _style(word), _style(real)
    if styles == ("lower", "lower"):
        return is_called or word.count("_") >= 2  # or it may be a formula's variable
    if styles == ("Mixed", "UPPER"):
        return word[:2].isupper()  # `VAdd` for `VADD`
    if styles == ("Mixed", "Mixed"):
        return word.lower() == real.lower()
    # The method of an unknown object may be another library's, in that library's style.
    is_function = is_called and not mention.at.before.endswith((".", "->"))
    return styles == ("UPPER", "UPPER") or (is_function and set(styles) <= {"mixed", "Mixed"})


def _margins(word: str) -> list[str]:
    """An underscore at either end, or two in a row, mark a private, reserved or generated name."""
    return re.findall(r"^_*|_*$|__+", word)


def _style(word: str) -> str:
    letters = word.strip("_")
    return (
        "lower"
        if letters.islower()
        else "UPPER"
        if letters.isupper()
        else "Mixed"
        if letters[:1].isupper()
        else "mixed"
    )
