"""The words of a page that the source lacks, and the real names that are spelled almost like them."""

import string
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.claims.code_words import page_words
from ptodoc.model.facts import Facts, fact
from ptodoc.model.wording import suggestion
from ptodoc.readers.words import Words, has_code, is_in_path, is_in_source, read_words

_SHORTEST_SLIP = 8  # letters. In a large source, most shorter words are one letter away from some other word
_SHORTEST_MEMBER = 4
_LONGEST_SLIP = 80


class Absent(Struct, frozen=True, array_like=True):
    spellings: tuple[str, ...]  # the source's words that equal it but for case and underscores
    names_file: bool  # it is part of some file's name


def indexes(facts: Facts) -> list[Words]:
    """The word indexes of the project and of each sibling checkout."""
    return [read_words(facts, source=source) for source in ("", *sorted(facts.settings.sources))]


def is_known_word(facts: Facts, word: str) -> bool:
    """Whether the project or a sibling checkout has it."""
    return any(is_in_source(facts, word, source=source) for source in ("", *facts.settings.sources))


@fact
def absent_words(facts: Facts, path: str) -> dict[str, Absent]:
    words = page_words(facts, path) if has_code(facts) or facts.settings.sources else ()
    known = indexes(facts) if words else []
    for index in known:
        words = tuple(word for word in words if word not in index)
    return {
        word: Absent(
            tuple(sorted({other for index in known for other in index.spellings(word)})),
            any(is_in_path(facts, word, source=source) for source in ("", *facts.settings.sources)),
        )
        for word in words
    }


@fact
def slips_for(facts: Facts, word: str, is_member: bool) -> list[str]:
    """The words of the source that a long word, or the name of a member, may be a slip of the pen for."""
    if not (_SHORTEST_MEMBER if is_member else _SHORTEST_SLIP) <= len(word) <= _LONGEST_SLIP:
        return []
    is_distinctive = len(word) >= _SHORTEST_SLIP or (len(word) > _SHORTEST_MEMBER and word.istitle())
    near = {*_swapped_or_doubled(word), *(_one_letter_away(word) if is_distinctive else ())}
    near = {each for index in indexes(facts) for each in index.in_files.keys() & near}
    if word.islower():  # a term is often a name in lower case
        near = {each for each in near if each.lower() != word}
    return sorted(each for each in near if suggestion(word, [each]))


@fact
def has_family(facts: Facts, beginning: str) -> bool:
    """Whether some constant of the source begins with this word and an underscore."""
    return any(beginning in index.families for index in indexes(facts))


def _swapped_or_doubled(word: str) -> Iterator[str]:
    """With two letters swapped back, or a doubled one undone. These seldom make another word."""
    for at in range(1, len(word)):
        head, tail = word[:at], word[at:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        if head[-1] == tail[0] != "_":
            yield head + tail[1:]


def _one_letter_away(word: str) -> Iterator[str]:
    """A letter more near either end usually makes another name, unless it makes a plural."""
    for at in range(1, len(word)):
        head, tail = word[:at], word[at:]
        if tail[0] != "_" and (
            1 < at < len(word) - 1 or (tail == "s" and not (head.isalpha() and head.islower()))
        ):
            yield head + tail[1:]
        for letter in string.ascii_letters:
            if tail != "_":  # `item_` may stand for one of the `items_`
                yield head + letter + tail
            yield head + letter + tail[1:]
