"""The attributes that the assembler's C++ knows beyond those of its TableGen file."""

import re
from typing import Literal

from ptodoc.model.facts import Sources, fact

_LOOKUP = re.compile(r"(?:Attr\w*(?:<[\w:]+>)?\(|AttrName\w*(?:\[\])?\s*=)\s*$")
_NEAR = 120  # characters


@fact
def use_of_word(sources: Sources, patterns: tuple[str, ...], word: str) -> Literal["attribute", "quoted", ""]:
    """Whether it reads an attribute of that name, on whichever op, or has the word, as a parser would."""
    quoted = re.compile(re.escape(f'"{word}"'))
    uses = [found for path in sources.files(patterns) for found in quoted.finditer(sources.text(path))]
    if any(_LOOKUP.search(use.string, max(0, use.start() - _NEAR), use.start()) for use in uses):
        return "attribute"
    return "quoted" if uses else ""
