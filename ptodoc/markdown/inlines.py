"""Code spans, links, anchors, comments and maths, with the offsets that markdown-it does not keep."""

import html
import re
from collections.abc import Iterator

from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline, image, link
from markdown_it.utils import EnvType

from ptodoc.markdown.dialect import parser
from ptodoc.model.page import Span

# An escape, a code span, or backticks that open none.
LITERAL = r"\\[^(]|(?P<ticks>`+)(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)|`+"

_OPENER = re.compile(
    LITERAL
    + r"""|<!--(?P<comment>(?:(?!<!--).)*?)-->
    |(?P<math>\$\$[^$]+\$\$|\$(?![\s$])[^$`\n]+(?<!\s)\$(?!\d)|\\\((?:(?!\\\().)+?\\\))
    |<(?P<autolink>[a-z][a-z0-9+.-]+://[^\s<>]*)>
    |<(?P<tag>[a-zA-Z][a-zA-Z0-9]*)\s[^<>]*>
    |\{:?[ ]*(?:\.[\w-]+[ ]+)*\#(?P<id>[^\s{}]+)[^{}\n]*\}
    |(?P<bracket>!?\[)""",
    re.DOTALL | re.VERBOSE,
)
_ANY_OPENER = re.compile(r"[`<$\\{\[]")
_ATTRIBUTE = re.compile(r"""\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)


def spans_of(text: str, env: EnvType) -> tuple[Span, ...]:
    return tuple(_scan(text, 0, len(text), env)) if _ANY_OPENER.search(text) else ()


def _scan(text: str, at: int, end: int, env: EnvType) -> Iterator[Span]:
    while found := _OPENER.search(text, at, end):
        at = found.end()
        match found.lastgroup:
            case "code":
                code = found["code"].strip()
                start = found.start("code") + found["code"].find(code)
                yield Span("code", start, start + len(code), code)
            case "comment":
                yield Span("comment", found.start(), at, found["comment"])
            case "math":
                yield Span("math", found.start(), at, found["math"].strip("$"))
            case "autolink":
                yield Span("link", found.start(), at, found["autolink"])
            case "id":
                yield Span("id", found.start(), at, found["id"])
            case "tag":
                yield from _attributes(found)
            case "bracket":
                if parsed := _link(text, found.start(), end, env):
                    span, label_end = parsed
                    yield span
                    yield from _scan(text, at, label_end, env)
                    at = span.end


def _attributes(tag: re.Match[str]) -> Iterator[Span]:
    for found in _ATTRIBUTE.finditer(tag.string, *tag.span()):
        group = found.lastindex or 0
        name, value = found[1].lower(), html.unescape(found[group])
        if name in ("href", "src"):
            yield Span("link" if name == "href" else "image", *found.span(group), value)
        elif name == "id" or tag["tag"].lower() == "a":
            yield Span("id", *found.span(group), value)


def _link(text: str, start: int, end: int, env: EnvType) -> tuple[Span, int] | None:
    """The link or image at `start`, and where its label ends."""
    if text.find("](", start, end) < 0 and not env.get("references"):
        return None
    is_image = text[start] == "!"
    state = StateInline(text, parser(), env, [])
    state.pos, state.posMax = start, end
    if not (image if is_image else link)(state, False):
        return None
    destination = str(state.tokens[0].attrs["src" if is_image else "href"])
    span = Span("image" if is_image else "link", start, state.pos, destination)
    return span, parseLinkLabel(state, start + is_image)
