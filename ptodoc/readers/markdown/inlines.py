"""Code spans, links, anchors, comments and maths, with the offsets that markdown-it does not keep."""

import html
import re
from collections import deque
from collections.abc import Iterator

from markdown_it.rules_inline import StateInline, image, link
from markdown_it.utils import EnvType

from ptodoc.model.page import Span
from ptodoc.readers.markdown.dialect import parser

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
    |\{:?[ ]*(?:\.[\w-]+[ ]+)*\#(?P<id>[^\s{}]+)[^{}\n]*\}
    |\[(?P<link>)|!\[(?P<image>)""",
    re.DOTALL | re.VERBOSE,
)
_BRACKET = re.compile(LITERAL + r"|\[|\]", re.DOTALL)
_MAX_BRACKETS = 20  # inside each other
_ATTRIBUTE = re.compile(r"""\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)


def plain_spaces(code: str) -> str:
    """Pasted code has no-break and full-width spaces, which a lexer takes for tokens."""
    return code.replace("\xa0", " ").replace("\u3000", " ")


def spans_of(text: str, env: EnvType) -> tuple[Span, ...]:
    first = _OPENER.search(text)
    return tuple(_scan(text, first, len(text), env)) if first else ()


def _scan(text: str, found: re.Match[str] | None, end: int, env: EnvType) -> Iterator[Span]:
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
            case "id":
                yield Span("id", found.start(), at, found["id"])
            case "tag":
                yield from _attributes(found)
            case "link" | "image":
                if at in labels and (span := _link(text, found.start(), end, env)):
                    yield span
                    yield from _scan(text, _OPENER.search(text, at, labels[at]), labels[at], env)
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


def _labels(text: str, start: int, end: int, env: EnvType) -> dict[int, int]:
    """Where each text in brackets that may be a link's starts and ends. The parser is slow to say no."""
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


def _link(text: str, start: int, end: int, env: EnvType) -> Span | None:
    is_image = text[start] == "!"
    state = StateInline(text, parser(), env, [])
    state.pos, state.posMax = start, end
    if not (image if is_image else link)(state, False):
        return None
    destination = str(state.tokens[0].attrs["src" if is_image else "href"])
    return Span("image" if is_image else "link", start, state.pos, destination)
