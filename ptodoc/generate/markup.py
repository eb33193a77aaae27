"""Puts text from the source into Markdown so that it stays text, on GitHub and in MkDocs alike."""

import re
from urllib.parse import quote

from ptodoc.analysis.links.link_targets import relative_path

# Python-Markdown honours a backslash before only a few characters; the others become entities.
_ESCAPABLE = re.compile(r"[\\`*\[\]{}]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {c: f"&#{ord(c)};" for c in "|$~^"}
_OPENS_A_BLOCK = re.compile(r"^(\d*)([#+=!?:.)/-])")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape(text: str) -> str:
    """As one line of prose, fit for a table cell."""
    return _as_paragraph(_escaped(_one_line(text)))


def prose(text: str) -> str:
    """As `escape`, but what stands between backticks is code."""
    pieces = re.split(r"`([^`]+)`", _one_line(text))
    return _as_paragraph(
        "".join(cell(piece) if at % 2 else _escaped(piece) for at, piece in enumerate(pieces))
    )


def code(text: str) -> str:
    line = " ".join(text.split())
    ticks = _ticks(line, 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`" if line else ""


def cell(text: str) -> str:
    """Code in a table. The two renderers disagree about a pipe between backticks."""
    return f"<code>{escape(text)}</code>" if "|" in text else code(text)


def fence(text: str, language: str) -> str:
    ticks = _ticks(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def relative_link(page: str, target: str) -> str:
    return quote(relative_path(page, target))


def _one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def _escaped(text: str) -> str:
    return _ESCAPABLE.sub(r"\\\g<0>", "".join(_ENTITIES.get(character, character) for character in text))


def _as_paragraph(line: str) -> str:
    return _OPENS_A_BLOCK.sub(lambda found: f"{found[1]}&#{ord(found[2])};", line)


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
