"""markdown-it, taught the blocks of Python-Markdown that MkDocs sites use."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock, hr, lheading, reference

MAX_NESTING = 100

_CONTAINER = re.compile(
    r"""(?:!!!|\?\?\?\+?) ?([\w-]+)(?: +[\w-]+)*(?: +"(.*)")?\s*$|===[!+]{0,2} +"(.*)"\s*$"""
)
_DELIMITER_ROW = re.compile(r"\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?$")
_OPAQUE = re.compile(r"<!--|\$\$|\\\[$|<(script|style|pre)(?=[\s>]|$)", re.IGNORECASE)
_UNDERLINE = re.compile(r"\n(?<!\n\n)[ \t>]*[-=]+[ \t]*$", re.MULTILINE)
_MARKERS = {
    "front_matter": "-",
    "fence": "`~",
    "container": "!?=",
    "opaque": "<$\\",
    "blockquote": ">",
    "hr": "*-_",
    "list": "*-+0123456789",
    "reference": "[",
    "heading": "#",
}
_CLOSERS = {"<!--": ("comment", "-->"), "$$": ("math", "$$"), "\\[": ("math", "\\]")}


@cache
def parser() -> MarkdownIt:
    """Other HTML is left to paragraphs: unlike CommonMark, MkDocs sees a fence under `<summary>`."""
    md = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING, "inline_definitions": True})
    md.disable("html_block")
    md.normalizeLink = lambda url: url  # type: ignore[method-assign]
    md.validateLink = lambda url: True  # type: ignore[method-assign]
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("code", "front_matter", _front_matter)
    md.block.ruler.after("fence", "container", _container, {"alt": interrupts})
    md.block.ruler.after("fence", "opaque", _opaque, {"alt": interrupts})
    md.block.ruler.at("hr", _ruler, {"alt": interrupts})
    md.block.ruler.at("lheading", _underlined)
    md.block.ruler.at("reference", _reference)
    md.block.ruler.after("heading", "rows", _table, {"alt": ["paragraph", "reference"]})
    names = dict(zip(md.block.ruler.getRules(""), md.block.ruler.get_active_rules(), strict=True))
    chains = {chain: [_dispatcher(md.block.ruler.getRules(chain), names)] for chain in ("", *interrupts)}
    md.block.ruler.getRules = lambda chainName="": chains[chainName]  # type: ignore[method-assign]
    return md


def _dispatcher(rules: list[RuleFuncBlockType], names: dict[RuleFuncBlockType, str]) -> RuleFuncBlockType:
    """One rule that tries only those that a line's first character can start."""
    always = [rule for rule in rules if names[rule] not in _MARKERS]
    by_marker = {
        marker: [rule for rule in rules if marker in _MARKERS.get(names[rule], marker)]
        for marker in "".join(_MARKERS.values())
    }

    def dispatch(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        at = state.bMarks[start] + state.tShift[start]
        for rule in by_marker.get(state.src[at : at + 1], always):  # noqa: SIM110 (a generator costs more)
            if rule(state, start, end, silent):
                return True
        return False

    return dispatch


def _ruler(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule would walk a long line of `- - -` once for each list that it opens."""
    return not _line(state, start).rstrip("*-_ \t") and hr(state, start, end, silent)


def _underlined(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule reads every paragraph a second time, so spare the many pages that have no such heading."""
    if "underlines" not in state.env:
        state.env["underlines"] = bool(_UNDERLINE.search(state.src))
    return state.env["underlines"] and lheading(state, start, end, silent)


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _push(state: StateBlock, kind: str, start: int, end: int, content: str) -> bool:
    token = state.push(kind, "", 0)
    token.map, token.content = [start, end], content
    state.line = end
    return True


def _front_matter(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start or state.level or _line(state, 0).rstrip() != "---":
        return False
    last = next((line for line in range(1, end) if _line(state, line).rstrip() in ("---", "...")), 0)
    if not last or not re.match(r"[\w\"'-]+.*:|#", _line(state, 1)):
        return False
    return _push(state, "front-matter", 0, last + 1, state.getLines(0, last + 1, 0, False))


def _reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A footnote is no link definition, although one without spaces, as in Chinese, looks like one."""
    return not _line(state, start).startswith("[^") and reference(state, start, end, silent)


def _container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An admonition or a tab, whose indented body is Markdown and not code."""
    opening = _CONTAINER.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not opening or state.is_code_block(start):
        return False
    if silent:
        return True
    kind = "admonition" if opening[1] else "tab"
    token = state.push(f"{kind}_open", "div", 1)
    token.map, token.info = [start, start + 1], (opening[1] or "").lower()
    _push(state, "title", start, start + 1, opening[2] or opening[3] or "")
    outer, state.blkIndent = state.blkIndent, state.sCount[start] + 4
    state.md.block.tokenize(state, start + 1, end)
    state.push(f"{kind}_close", "div", -1)
    state.blkIndent = outer
    return True


def _opaque(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A comment, display maths or raw HTML that fills its lines: nothing inside is Markdown."""
    opening = _OPAQUE.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not opening or state.is_code_block(start):
        return False
    kind, closer = _CLOSERS.get(opening[0]) or ("html", f"</{opening[1]}>")
    closes = state.src.find(closer, opening.end())
    if closes < 0:
        return False
    last = start
    while state.eMarks[last] < closes:
        last += 1
        if last >= end or (kind == "math" and state.isEmpty(last)):
            return False
    if last == start and state.src[closes + len(closer) : state.eMarks[last]].strip():
        return False  # a paragraph that only starts so
    return silent or _push(
        state, kind, start, last + 1, state.getLines(start, last + 1, state.blkIndent, False)
    )


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only finds the rows: markdown-it's own rule splits cells at a pipe inside code."""
    if start + 1 >= end or state.sCount[start + 1] < state.blkIndent or "|" not in _line(state, start):
        return False
    delimiter = _line(state, start + 1).rstrip()
    if "|" not in delimiter or not _DELIMITER_ROW.match(delimiter) or state.is_code_block(start):
        return False
    if _line(state, start).rstrip() == "|":
        return False  # it has no column: a drawn tree, say
    if silent:
        return True
    last = start + 2
    while last < end and state.sCount[last] >= state.blkIndent and "|" in _line(state, last):
        last += 1
    return _push(state, "table", start, last, "\n".join(_line(state, line) for line in range(start, last)))
