"""The base of every table in the configuration."""

import re
from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

# A regular expression, matched without regard to case unless it says `(?-i:...)`.
Regex = Annotated[str, Meta(extra={"regex": True})]

# Gitignore-style patterns: a later `!pattern` takes files out again.
Patterns = tuple[str, ...]


class Section(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


def says(cues: tuple[str, ...], text: str) -> re.Match[str] | None:
    """The first place where one of the regular expressions in a setting matches."""
    return _compiled(cues).search(text) if cues else None


@cache
def _compiled(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{cue})" for cue in cues), re.IGNORECASE)
