"""The base of every table in the configuration."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Annotated, Any, TypeVar, TypeVarTuple

from msgspec import Meta, Struct

# A regular expression, matched without regard to case unless it says `(?-i:...)`.
Regex = Annotated[str, Meta(extra={"regex": True})]

# Gitignore-style patterns: a later `!pattern` takes files out again.
Patterns = tuple[str, ...]

S = TypeVar("S")
T = TypeVar("T")
Key = TypeVarTuple("Key")


class Section(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


@lru_cache(maxsize=8192)  # pages share their headings, labels and stock sentences
def says(cues: tuple[str, ...], text: str) -> re.Match[str] | None:
    """The first place where one of the regular expressions in a setting matches."""
    return _compiled(cues).search(text) if cues else None


def remembered(function: Callable[[S, *Key], T]) -> Callable[[S, *Key], T]:
    """Caches a function of the settings until they change. They hold tables, and so cannot be a key."""
    latest: tuple[Any, Any] = None, None

    def cached(settings: S, /, *key: *Key) -> T:
        nonlocal latest
        if latest[0] is not settings:
            latest = settings, lru_cache(maxsize=16384)(lambda *each: function(settings, *each))
        answer: T = latest[1](*key)
        return answer

    return cached


@cache
def _compiled(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{cue})" for cue in cues), re.IGNORECASE)
