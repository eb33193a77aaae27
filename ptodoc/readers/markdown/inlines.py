"""Code spans, links, anchors, comments and maths, with the offsets that markdown-it does not keep."""

import html
import re
from collections import deque
from collections.abc import Iterator
from typing import Literal

from markdown_it.common.utils import normalizeReference
from markdown_it.helpers import parseLinkDestination, parseLinkTitle
from markdown_it.utils import EnvType

from ptodoc.model.page import Span

# An escape, a code span, or backticks that open none. Each length of run may cost one search to the end.
# Here and wherever this is used, every alternative starts with a plain character: `re` then skips to one.
LITERAL = r"\\[^(]|`(?P<ticks>`{0,15})(?P<code>[^`]++(?:`++[^`]++)*?)`(?P=ticks)(?!`)|``*"

_OPENER = re.compile(
    LITERAL
    + r"""|<!--(?P<comment>(?:(?!<!--).)*?)-->
    |\$(?P<dollars>\$[^$]+\$\$|(?![\s$])[^$`\n]+(?<!\s)\$(?!\d))
    |\\\((?P<formula>(?:(?!\\\().)+?)\\\)
    |<(?P<autolink>[a-z][a-z0-9+.-]+://[^\s<>]*)>
    |<(?P<tag>[a-zA-Z][a-zA-Z0-9]*)\s[^<>]*>
    |\{:?[ ]*+(?P<attributes>(?:[#.]|[\w-]+=)(?:[^{}\n`$<\["]|"[^"{\n]*")*+)\}
    |\[(?P<link>)|!\[(?P<image>)""",
    re.DOTALL | re.VERBOSE,
)
_BRACKET = re.compile(LITERAL + r"|\[|\]", re.DOTALL)
_MAX_BRACKETS = 20  # inside each other
_ATTRIBUTE = re.compile(r"""\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_LISTED_ID = re.compile(r"""(?:^|\s)(?:#([^\s=]+)|id=(?:"([^"]*)"|'([^']*)'|([^\s=]+)))|"[^"]*"|'[^']*'""")
_SPACE = re.compile(r"[ \t\n]*")
# Python-Markdown allows spaces in an address. Without a file's suffix, `a[i](x, y)` is more likely code.
_SPACED = re.compile(r"""([^\n()<>"]{1,300}?\.[a-zA-Z]\w{1,7}(?:#[^\s()]*)?)(?: +"[^"\n]*")? *\)""")
_REFERENCE = re.compile(r"\[([^\[\]]*)\]")
_MAX_LABEL = 1000  # of a reference, as in CommonMark


def plain_spaces(code: str) -> str:
    """Pasted code has no-break and full-width spaces, which a lexer takes for tokens."""
    return code.replace("\xa0", " ").replace("\u3000", " ")


def spans_of(text: str, env: EnvType, gap: str) -> tuple[Span, ...]:
    """`gap` sets off a list of attributes at the end: a space in a heading or a cell, else a line break."""
    first = _OPENER.search(text)
    return tuple(_scan(text, first, len(text), env, gap)) if first else ()


def _scan(text: str, found: re.Match[str] | None, end: int, env: EnvType, gap: str) -> Iterator[Span]:
    labels = _labels(text, found.start(), end, env) if found and text.find("]", found.end(), end) >= 0 else {}
    while found:
        at = found.end()
        match found.lastgroup:
            case "code":
                padded = found["code"]
                code = padded.strip()
                start = found.start("code") + padded.find(code)
                yield Span("code", start, start + len(code), plain_spaces(code))
            case "comment":
                yield Span("comment", found.start(), at, found["comment"])
            case "dollars" | "formula":
                yield Span("math", found.start(), at, found[0].strip("$"))
            case "autolink":
                yield Span("link", found.start(), at, found["autolink"])
            case "attributes":
                yield from _attribute_list(found, gap)
            case "tag":
                yield from _attributes(found)
            case "link" | "image":
                if at in labels and (span := _link(found, labels[at], end, env)):
                    yield span
                    yield from _scan(text, _OPENER.search(text, at, labels[at]), labels[at], env, gap)
                    at = span.end
        found = _OPENER.search(text, at, end)


def _attributes(tag: re.Match[str]) -> Iterator[Span]:
    for found in _ATTRIBUTE.finditer(tag.string, *tag.span()):
        group = found.lastindex or 0
        name, value = found[1].lower(), html.unescape(found[group])
        if name in ("href", "src"):
            yield Span("link" if name == "href" else "image", *found.span(group), value)
        elif name == "id" or tag["tag"].lower() == "a":
            yield Span("id", *found.span(group), value)


def _attribute_list(found: re.Match[str], gap: str) -> Iterator[Span]:
    """Other renderers take `{#id}` in more places than attr_list does, so an id counts anywhere."""
    text, start = found.string, found.start()
    before = text[max(0, start - 20) : start]
    is_last = found.end() == len(text) and before.rstrip(" " if gap == "\n" else "").endswith(gap)
    applies = is_last or before.endswith((")", "]", "`", "*", "_", ">"))
    ids = [each for each in _LISTED_ID.finditer(found["attributes"]) if each.lastindex]
    if ids and (applies or ids[-1][1]):
        yield Span("id", *found.span(), ids[-1][ids[-1].lastindex or 0])
    if applies:
        yield Span("attributes", *found.span(), found["attributes"].strip())


def _labels(text: str, start: int, end: int, env: EnvType) -> dict[int, int]:
    """Where each text in brackets that may be a link's starts and ends."""
    labels = {}
    opened: deque[int] = deque(maxlen=_MAX_BRACKETS)
    for found in _BRACKET.finditer(text, start, end):
        if found[0] == "[":
            opened.append(found.end())
        elif found[0] == "]" and opened:
            first = opened.pop()
            if text.startswith("(", found.end()) or env.get("references"):
                labels[first] = found.start()
    return labels


def _link(opener: re.Match[str], closer: int, end: int, env: EnvType) -> Span | None:
    """The link or image whose label ends at `closer`, if it has an address."""
    text = opener.string
    kind: Literal["image", "link"] = "image" if opener.lastgroup == "image" else "link"
    if text.startswith("(", closer + 1, end) and (inline := _address(text, closer + 2, end)):
        return Span(kind, opener.start(), inline[1], inline[0])
    named = _REFERENCE.match(text, closer + 1, end)
    label = (named and named[1]) or text[opener.end() : min(closer, opener.end() + _MAX_LABEL)]
    if definition := env.get("references", {}).get(normalizeReference(label)):
        return Span(kind, opener.start(), named.end() if named else closer + 1, definition["href"])
    return None


def _address(text: str, start: int, end: int) -> tuple[str, int] | None:
    """The address that follows `](`, and the end of the link."""
    at = start = _after_space(text, start, end)
    destination = parseLinkDestination(text, at, end)
    if destination.ok:
        at = _after_space(text, destination.pos, end)
        if at > destination.pos and (title := parseLinkTitle(text, at, end)).ok:
            at = _after_space(text, title.pos, end)
    if text.startswith(")", at, end):
        return destination.str, at + 1
    spaced = _SPACED.match(text, start, end)
    return (spaced[1], spaced.end()) if spaced else None


def _after_space(text: str, at: int, end: int) -> int:
    space = _SPACE.match(text, at, end)
    return space.end() if space else at
