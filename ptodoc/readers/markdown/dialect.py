"""markdown-it, taught the blocks of Python-Markdown that MkDocs sites use.

Each is a block rule, added through the ruler as any plugin's is.
"""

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
_TIGHT_HEADING = re.compile(r"(#{2,6}+|#(?!include|define|pragma|if|el|endif|undef|error|[\W\d]))(\S.*)")
_DESCRIPTION = re.compile(r": {1,3}(?=\S)")
_CLOSERS = {"<!--": ("comment", "-->"), "$$": ("math", "$$"), "\\[": ("math", "\\]")}


class _Parser(MarkdownIt):
    """Nothing is rendered, so an address stays as it is written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


@cache
def parser() -> MarkdownIt:
    """The parser of blocks. Other HTML is left to paragraphs: MkDocs sees a fence under `<summary>`."""
    md = _Parser("commonmark", {"maxNesting": MAX_NESTING, "inline_definitions": True})
    md.disable(["normalize", "inline", "text_join", "html_block"])
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.after("code", "extensions", _extension, {"alt": interrupts})
    md.block.ruler.after("heading", "rows", _table, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("hr", _ruler, {"alt": interrupts})
    md.block.ruler.at("lheading", _underlined)
    md.block.ruler.at("reference", _reference)
    return md


def _extension(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The blocks that are known by their first character. One rule costs less than one for each."""
    at = state.bMarks[start] + state.tShift[start]
    rule = _EXTENSIONS.get(state.src[at : at + 1])
    return rule is not None and not state.is_code_block(start) and rule(state, start, end, silent)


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
    if start or silent or state.level or _line(state, 0).rstrip() != "---":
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
    if not opening:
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
    if not opening:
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
    """Finds a table's rows, and no cells: markdown-it's own rule splits those at a pipe inside code."""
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


def _tight_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`##Title`. With one `#` it must open a block and be a word: `#12` in a sentence is not meant as one."""
    found = _TIGHT_HEADING.match(_line(state, start))
    if not found or found[2][0] == "#" or state.sCount[start] > state.blkIndent:
        return False
    if silent:
        return len(found[1]) > 1
    _push(state, "tight_heading", start, start + 1, found[2].rstrip().rstrip("#").rstrip())
    state.tokens[-1].markup = found[1]
    return True


def _description(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The `: text` under a term of a definition list, with the blocks that are indented below it."""
    marker = _DESCRIPTION.match(_line(state, start))
    if not marker or silent:
        return bool(marker)
    if not state.tokens or state.tokens[-1].type not in ("paragraph_close", "description_close"):
        return False
    state.push("description_open", "dd", 1).map = [start, start + 1]
    # As in a list item, the content is indented as far as the text after the marker.
    outer = state.blkIndent, state.tShift[start], state.sCount[start]
    state.blkIndent = state.sCount[start] = state.sCount[start] + marker.end()
    state.tShift[start] += marker.end()
    state.md.block.tokenize(state, start, end)
    state.blkIndent, state.tShift[start], state.sCount[start] = outer
    state.push("description_close", "dd", -1)
    return True


_EXTENSIONS: dict[str, RuleFuncBlockType] = {
    "-": _front_matter,
    "#": _tight_heading,
    ":": _description,
    **dict.fromkeys("!?=", _container),
    **dict.fromkeys("<$\\", _opaque),
}
