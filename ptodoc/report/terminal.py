"""Users' text, made safe and measurable for a terminal."""

import re
import unicodedata
from functools import cache

import msgspec

# Controls, line separators and the marks that reorder text, and what stands for a bad byte in a name.
_CONTROLS = "\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U0010fe80-\U0010feff"
# CI runners obey `##[error]` anywhere in a line. They obey `::error` only at its start, which no report
# leaves to users' text.
_UNSAFE = re.compile(f"[{_CONTROLS}]|#(?=#(?:vso|teamcity)?\\[)")


def printable(text: str) -> str:
    """The same length as `text`, so that columns still hold."""
    if text.isprintable() and "##" not in text:
        return text
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", text)


def json_line(document: object) -> str:
    """JSON that is as safe to print, and loses nothing."""
    text = msgspec.json.encode(document).decode()
    return _UNSAFE.sub(
        lambda found: "\\u" + found[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u"), text
    )


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(map(_cells, text))


@cache
def _cells(character: str) -> int:
    return 0 if unicodedata.combining(character) else 1 + (unicodedata.east_asian_width(character) in "WF")
