"""Reads the comment above a declaration as prose: plain text, or Doxygen's commands."""

import re
from typing import NamedTuple

from ptodoc.model.api import Op, Overload

_RULE = re.compile(r"^\W*[-=*#/~_]{3,}(?:.*[-=*#/~_]{3,})?\W*$|^\s*[-=]{4,}.*$", re.MULTILINE)
_GROUP = re.compile(r".*[@\\][{}]|[@\\](?:name|defgroup|addtogroup|file|page|section)\b.*", re.DOTALL)
_LISTING = re.compile(r"[@\\](code|verbatim)\b.*?(?:[@\\]end\1|\Z)|```.*?(?:```|\Z)", re.DOTALL)
_FOR_TOOLS = re.compile(
    r"^\s*(?:NOLINT|clang-format o|cppcheck-|IWYU |MARK:|#?(?:pragma )?(?:end)?region(?: \w+)?$).*",
    re.MULTILINE,
)
_NO_PROSE = re.compile(r"(?:TODO|FIXME|XXX|HACK|Copyright|SPDX-)")
_INLINE = re.compile(r"(?<!\w)[@\\](?:[pca]|ref)\s+([\w:]*\w(?:\(\))?)")
_STRESS = re.compile(r"(?<!\w)[@\\](?:[be]|em)\s+")
_COMMAND = re.compile(r"(?:^\s*[@\\]|(?<=\s)@)([a-z]{2,})\b(?:\[[a-z, ]*\])?", re.MULTILINE)


class Comment(NamedTuple):
    """Code stands between backticks."""

    paragraphs: list[str]  # the summary first
    operands: dict[str, str]
    remarks: list[tuple[str, str]]  # "return", "note", "warning" or "deprecated", and the text


def comment_of(overload: Overload) -> Comment:
    text = _FOR_TOOLS.sub("", _LISTING.sub("", _GROUP.sub("", _without_banner(overload.doc, overload.name))))
    plain, *rest = _COMMAND.split(_STRESS.sub("", _INLINE.sub(r"`\1`", text)))
    comment = Comment(_paragraphs(plain), {}, [])
    for command, body in zip(rest[::2], rest[1::2], strict=True):
        own, *later = _paragraphs(body) or [""]  # a blank line ends a command
        names, _, meaning = re.sub(r"^(\w+(?:,\w+)*)(?:\.\.\.)?\s*[-:]?\s*", r"\1 ", own).partition(" ")
        if command in ("brief", "short") and own:
            comment.paragraphs.insert(0, own)
        elif command in ("details", "remark", "remarks") and own:
            comment.paragraphs.append(own)
        elif command == "param" and meaning:
            comment.operands.update(dict.fromkeys(names.split(","), meaning))
        elif command.removesuffix("s") in ("return", "note", "warning", "deprecated"):
            comment.remarks.append((command.removesuffix("s"), own))
        comment.paragraphs.extend(later)
    return comment


def summary_of(op: Op) -> str:
    """The first sentence above the first overload. A later one's comment says how that one differs."""
    first = next(iter(comment_of(op.overloads[0]).paragraphs), "")
    return re.split(r"(?<=[a-z]{2}\.) |(?<=。)", first)[0]


def _without_banner(text: str, name: str) -> str:
    """What stands between ruled lines is the title of a section, unless it reads as a description."""
    *boxed, last = _RULE.split(text)
    if last.strip() or not boxed:
        return last
    describes = re.search(rf"\b{re.escape(name)}\b\W*\w|[@\\]brief|\w \w+[.。]\s", boxed[-1])
    return boxed[-1] if describes else ""


def _paragraphs(text: str) -> list[str]:
    """A line that starts with a capital after one without a stop starts a new one, as in a list."""
    parts = re.split(r"\n\s*\n|(?<=[\w)])\n\s*(?=[A-Z][a-z]+ )|\n\s*[-*] ", text)
    lines = (" ".join(part.split()) for part in parts)
    return [line for line in lines if line and not _NO_PROSE.match(line)]
