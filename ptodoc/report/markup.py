"""Users' text in Markdown that a code host renders.

Escapes are not enough there: GitHub finds mentions, issue numbers and addresses in the rendered text. It
leaves only code alone, so whatever is not an ordinary word is set as code.
"""

import re

from ptodoc.report.terminal import printable

# A code span, a call with its operands, or a word.
_PIECE = re.compile(r"(\(?)`([^`]+)`([),;.:]*)(?!\S)|[^\s(`]{1,200}\([^()`]{0,200}\)\S*|\S+")
_PLAIN = re.compile(r"\(?[^\W_]+(?:['/-][^\W_]+)*\)?[,;.:?]?")
_REFERENCE = re.compile(r"\bgh-\d|\b[0-9a-f]{7,}\b", re.IGNORECASE)  # to an issue or a commit
_TOO_MANY_TICKS = re.compile("`{40,}")  # renderers stop counting them at some length
_LONGEST = 600  # characters of one text


def code(text: str) -> str:
    text = _TOO_MANY_TICKS.sub("…", printable(text)).strip() or "?"
    ticks = "`" * (_longest_run(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text or text.endswith("\\") else f"`{text}`"


def prose(text: str) -> str:
    """A message, with its own code spans kept. It must not start a line."""
    text = printable(text if len(text) <= _LONGEST else f"{text[:_LONGEST]} …")
    return " ".join(map(_piece, _PIECE.finditer(text)))


def _piece(found: re.Match[str]) -> str:
    if found[2]:
        return found[1] + code(found[2]) + found[3]
    if _PLAIN.fullmatch(found[0]) and not _REFERENCE.search(found[0]):
        return found[0]
    word = found[0].rstrip(",;.:").removeprefix("(") or found[0]
    before, _, after = found[0].partition(word)
    return before + code(word) + after


def fenced(text: str, language: str) -> str:
    """The text in a fence. Empty if no fence can hold it."""
    if _TOO_MANY_TICKS.search(text):
        return ""
    fence = "`" * max(3, _longest_run(text) + 1)
    return f"{fence}{language}\n{text}{fence}"


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
