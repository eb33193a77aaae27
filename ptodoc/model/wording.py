"""Phrases that many messages share, and the search for the name that a page meant."""

import re
from collections.abc import Iterable

from ptodoc.model.strings import only

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SHORT = 4  # letters. Among words this short, another letter makes another word: `sum`, `sub`


def folded(name: str) -> str:
    """What is left of a name without case, underscores and hyphens."""
    return name.casefold().replace("_", "").replace("-", "")


def respelling(word: str, known: Iterable[str]) -> str:
    """The one known name that differs from `word` only in case, underscores and hyphens, or ""."""
    key = folded(word)
    return only(name for name in known if folded(name) == key)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The known name that `word` is a slip of the pen for, or "" if there is none or more than one.

    This is for advice. A name that is merely similar is usually another thing.
    """
    names, key = list(known), folded(word)
    if alike := [name for name in names if folded(name) == key]:
        return only(alike)
    return only(name for name in names if _is_slip(word, name))


def _is_slip(word: str, name: str) -> bool:
    """Whether one letter is doubled, dropped, added, mistyped or swapped with the next."""
    if abs(len(word) - len(name)) > 1:
        return False
    typed, real = word.lower(), name.lower()
    start = _shared(typed, real)
    end = _shared(typed[start:][::-1], real[start:][::-1])
    wrong, right = typed[start : len(typed) - end], real[start : len(real) - end]
    if any(map(str.isdigit, wrong + right)):
        return False  # `INT4` is no slip for `INT8`
    if len(wrong) == 2:
        return wrong == right[::-1]
    if len(wrong + right) == 1:
        is_doubled = wrong + right == typed[start - 1 : start]
        return is_doubled or min(len(text.rpartition(".")[2]) for text in (typed, real)) >= _SHORT
    if len(wrong) != 1 or len(right) != 1:
        return False
    piece = next((piece for piece in _PIECE.finditer(name) if piece.start() <= start < piece.end()), None)
    return piece is not None and len(piece[0]) > _SHORT and start < piece.end() - 1


def _shared(one: str, other: str) -> int:
    """How many letters two texts begin with alike."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def closest(word: str, known: Iterable[str], closeness: float) -> str:
    """The known name that is most like `word`, or "". It tells what a text is about, and is no advice."""
    import difflib

    by_case = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), by_case, n=1, cutoff=closeness)
    return by_case[close[0]] if close else ""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = suggestion(name, known)
    return f"Did you mean `{close}`?" if close else ""


def quoted(names: Iterable[str]) -> str:
    """Each in code type, with commas between them."""
    return ", ".join(f"`{name}`" for name in names)


def series(words: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
