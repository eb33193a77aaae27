"""From an entry to a symbol. clang's tree cannot be trusted for the spelling, so the tokens give it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from msgspec.structs import replace

from ptodoc.model.api import Macro, Overload
from ptodoc.model.cpp_syntax import STRING
from ptodoc.model.finding import Place
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.symbol import FUNCTIONS, Symbol
from ptodoc.readers.cpp.headers.entries import Entry, Range, Use
from ptodoc.readers.cpp.parser.libclang import COMMENT, IDENTIFIER, Token, tokenize
from ptodoc.readers.cpp.text.code import Code, without_gaps
from ptodoc.readers.cpp.text.declarations import Declarations, read_function
from ptodoc.readers.cpp.text.source import SourceFile

_START = attrgetter("start")
_BOUNDARIES = (";", "{", "}")
_BEFORE_A_CALL = frozenset({"return", "(", ",", "=", ".", "->", "?", "!", "+", "-", "else", "new"})
_PRAGMA = re.compile(rf"_Pragma\s*\(\s*{STRING}\s*\)")
_SPLICE = re.compile(r"\\[ \t]*\n")  # a continued line


class _Expanded:
    """Tokens of a file as the preprocessor leaves them. A macro's get offsets beyond the file's end."""

    def __init__(self, source: SourceFile, tokens: Sequence[Token], uses: Sequence[Use]) -> None:
        self.source = source
        self.tokens: list[Token] = []
        self._uses: list[Use] = []
        self._origins: list[int] = []
        at, origin = 0, len(source.text) + 1
        for use in uses:
            first = bisect_left(tokens, use[0], at, key=_START)
            if first == len(tokens) or tokens[first].start != use[0]:
                continue  # in a directive, or in another declaration
            self.tokens += tokens[at:first]
            self.tokens += (Token(token.text, token.kind, origin + token.start) for token in _lexed(use[2]))
            self._uses.append(use)
            self._origins.append(origin)
            at, origin = bisect_left(tokens, use[1], first, key=_START), origin + len(use[2]) + 1
        self.tokens += tokens[at:]

    def start(self, offset: int) -> int:
        """Where the text at an offset starts in the file."""
        index = bisect_right(self._origins, offset) - 1
        return offset if index < 0 else self._uses[index][0]

    def end(self, offset: int) -> int:
        index = bisect_right(self._origins, offset) - 1
        return offset if index < 0 else self._uses[index][1]

    def locate(self, start: int, end: int) -> Place:
        return self.source.place(self.start(start), self.end(end))


@lru_cache(maxsize=1024)
def _lexed(text: str) -> list[Token]:
    return tokenize(_PRAGMA.sub("", text))


def spelt(source: SourceFile, entry: Entry, api: ApiSettings) -> Symbol:
    place = source.place(entry.at, entry.at + len(entry.name) * source.text.startswith(entry.name, entry.at))
    symbol = Symbol(
        entry.name,
        entry.scope,
        entry.kind,
        place,
        place,
        entry.access,
        number=entry.number,
        refers_to=entry.refers_to,
        is_defined=entry.is_defined,
        is_specialization=entry.is_specialization,
        friend_of=entry.friend_of,
    )
    symbol = _macro(source, entry, symbol) if entry.kind == "macro" else _declared(source, entry, symbol, api)
    text = source.text_at(symbol.extent)
    doc = source.comment_above(symbol.extent.line) or source.comment_behind(symbol.extent.end_line)
    overload = symbol.overload and replace(symbol.overload, source=text, doc=doc)
    return replace(symbol, source=text, doc=doc, overload=overload)


def _macro(source: SourceFile, entry: Entry, symbol: Symbol) -> Symbol:
    """A macro's symbol. Only a parenthesis that touches the name opens parameters."""
    text = _SPLICE.sub("", source.text[entry.at : entry.end])
    words = tuple(token.text for token in tokenize(text) if token.kind != COMMENT)
    if text.startswith("(", len(entry.name)) and ")" in words:
        close = words.index(")")
        names = "".join(words[2:close]).split(",")
        macro = Macro(
            tuple("__VA_ARGS__" if name == "..." else name for name in names if name), words[close + 1 :]
        )
    else:
        macro = Macro(None, words[1:])
    extent = source.place(max(0, source.text.rfind("#", 0, entry.at)), entry.end)
    return replace(symbol, extent=extent, tokens=("#", "define", *words), macro=macro)


def _declared(source: SourceFile, entry: Entry, symbol: Symbol, api: ApiSettings) -> Symbol:
    expanded = _Expanded(source, _around(source, entry), entry.uses)
    code = Code(expanded.tokens)
    offsets = [expanded.start(token.start) for token in code.tokens]
    name = _name(code, offsets, entry)
    if name is None:
        return symbol
    start = _first(code, name if entry.start == entry.at else bisect_left(offsets, entry.start), entry)
    overload, end = None, _last(code, offsets, name, entry)
    if entry.kind in FUNCTIONS and (found := read_function(code, start, expanded.locate, api, name)):
        overload, end = _of_symbol(found[0], entry), found[1].stop
    end = min(end, len(code.tokens))
    extent = expanded.locate(code.tokens[start].start, code.tokens[end - 1].end)
    place = overload.place if overload else symbol.place
    return replace(symbol, place=place, extent=extent, tokens=code.slice(start, end), overload=overload)


def _of_symbol(overload: Overload, entry: Entry) -> Overload:
    returns = () if entry.kind == "constructor" else overload.returns
    return replace(overload, name=entry.name, namespace=entry.scope, returns=returns)


def _around(source: SourceFile, entry: Entry) -> list[Token]:
    """The tokens since the last declaration, up to this one's end.

    Clang's extent lacks macros and attributes.
    """
    tokens = source.tokens
    first = bisect_left(tokens, entry.start, key=_START)
    while entry.kind != "enumerator" and first and tokens[first - 1].text not in _BOUNDARIES:
        first -= 1
    reach = entry.at if entry.kind in ("namespace", "class", "enum") else entry.end
    reach = max([reach, *(use[1] for use in entry.uses if use[0] <= reach)])
    last = bisect_left(tokens, reach, key=_START)
    while entry.kind != "enumerator" and last < len(tokens) and tokens[last].text not in _BOUNDARIES:
        last += 1
    return without_gaps(tokens[first : last + 1], entry.gaps)


def _name(code: Code, offsets: list[int], entry: Entry) -> int | None:
    """The first token of the name. One macro may write many declarations, and bodies between them."""
    candidates = range(bisect_left(offsets, entry.at), bisect_right(offsets, entry.at))
    if len(candidates) < 2 or not entry.name:
        return candidates[0] if candidates else None
    first = "operator" if re.match(r"operator\b", entry.name) else "~" if "~" in entry.name else entry.name
    found = [at for at in _outside_bodies(code, candidates) if code.words[at] == first]
    if entry.kind in FUNCTIONS:
        found = [at for at in found if _declares_function(code, at, entry)]
    return found[min(entry.nth, len(found) - 1)] if found else None


def _outside_bodies(code: Code, indexes: range) -> Iterator[int]:
    at = indexes.start
    while at < indexes.stop:
        yield at
        is_body = code.words[at] == "{" and code.word(at - 1) in (")", "const", "noexcept", "override")
        at = code.after(at) if is_body else at + 1


def _declares_function(code: Code, at: int, entry: Entry) -> bool:
    before = code.word(at - 1)
    if before in _BEFORE_A_CALL:
        return False
    if code.words[at] == "operator":
        return "".join(code.words[at : at + 12]).startswith(entry.name.replace(" ", "") + "(")
    if entry.kind == "constructor" or code.words[at] == "~":
        return before != "~" and "(" in code.words[at + 1 : at + 3]
    return before not in _BOUNDARIES and bool(code.applied(at))


def _first(code: Code, at: int, entry: Entry) -> int:
    """Back over what belongs to the declaration, which a macro with nothing behind it does not."""
    stops = (*_BOUNDARIES, ",") if entry.kind == "enumerator" else (*_BOUNDARIES, ":")
    while at and code.words[at - 1] not in stops:
        at -= 1
    return at


def _last(code: Code, offsets: list[int], name: int, entry: Entry) -> int:
    """The index behind the declaration, without a body or a semicolon."""
    stops = {
        "namespace": ";{",
        "class": ";{",
        "enum": ";{",
        "enumerator": ",}",
        "field": ",;",
        "variable": ",;",
    }
    ending = stops.get(entry.kind, ";{" if entry.kind in FUNCTIONS else ";")
    is_written_out = offsets[name] == code.tokens[name].start
    for at in code.top(name + 1, len(code.words)):
        # A comparison can hide from `Code` that a comma is inside template arguments, but not from clang.
        is_inside = is_written_out and code.words[at] == "," and offsets[at] < entry.end
        if len(code.words[at]) == 1 and code.words[at] in ending and not is_inside:
            return at
    return len(code.words)


def functions_by_tokens(
    source: SourceFile, uses: list[Use], gaps: list[Range], api: ApiSettings
) -> list[Entry]:
    """The free functions of a file, without clang's tree."""
    expanded = _Expanded(source, without_gaps(source.tokens, gaps), uses)
    code = Code(expanded.tokens)
    entries = []
    written: dict[tuple[int, str], int] = {}
    for overload, span in Declarations(code, expanded.locate, api).scan():
        at = source.offset(overload.place.line, overload.place.column)
        names = (index for index in span if code.words[index] == overload.name and code.applied(index))
        name = next((index for index in names if expanded.start(code.tokens[index].start) == at), None)
        if name is None or code.word(name - 1) == "::" or code.tokens[name].kind != IDENTIFIER:
            continue  # an operator, or a member outside its class
        start, end = (
            expanded.start(code.tokens[span.start].start),
            expanded.end(code.tokens[span.stop - 1].end),
        )
        nth = written[at, overload.name] = written.get((at, overload.name), -1) + 1
        is_specialization = code.word(name + 1) == "<"
        entry = Entry("function", overload.name, overload.namespace, start, at, end, nth=nth)
        entries.append(replace(entry, is_specialization=is_specialization))
    return entries
