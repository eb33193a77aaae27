"""The C++ names on a page that say what they belong to: `Layout::Wide`, and `tile.rows()` of a `Tile`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from ptodoc.model.finding import Place
from ptodoc.model.page import CPP_LANGUAGES, Fence, Page, Passage
from ptodoc.model.strings import blanked
from ptodoc.readers.cpp.text.type_texts import plain_code, template_parameters, types_in, without_comments

_WORD = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_QUALIFIED = re.compile(
    r"(?<![\w:.\\$%@/-])[A-Za-z_]\w*+(?:(?:<[^<>\n]{0,200}>)?::[A-Za-z_]\w*+)+(?![\\*{…]|\.\.\.)(?<!_(?=<))",
    re.ASCII,
)
_ARGUMENTS = re.compile(r"<[^<>]*>")
_ACCESS = re.compile(
    r"(?<![\w.>:/])([A-Za-z_]\w*+)(\.|->)(?:template +)?([A-Za-z_]\w*+)(?!\.\.\.|…|(?<=_)[*<])", re.ASCII
)
_DECLARED = re.compile(
    r"(?<![\w:.>])([A-Za-z_][\w:]*+)((?:[ \t]++const\b|[ \t]*+[*&])*+)[ \t]*+"
    r"((?:\w++(?:\([^()\n]*\))?, *+){0,30}\w++(?:\([^()\n]*\))?(?=;)|\w++(?= *[=({,):]))",
    re.ASCII,
)
_MADE = re.compile(r" *= *(?:std::)?make_(?:shared|unique)<(?:const )?([\w:]+)>")
_NO_TYPES = frozenset({"return", "co_return", "co_await", "delete", "throw", "else", "case", "const", "new"})
_OTHER_TEXT = ("", "text", "txt", "plain")
_MOST_ALIASES = 5  # of aliases


# How the scope is known: it is written before the name, a variable is declared with it, or is named after it.
Basis = Literal["written", "declared", "guessed"]


class Use(NamedTuple):
    names: tuple[str, ...]  # the outermost first. The first ends in `*` where the page follows a pointer
    places: tuple[Place | None, ...]  # None for a name that comes from a declaration
    basis: Basis = "written"
    is_loose: bool = False  # it is named outside C++ code, and not called


def uses_on(page: Page) -> Iterator[Use]:
    fences = [block for block in page.blocks if isinstance(block, Fence)]
    code = [fence.body.text for fence in fences if fence.language in CPP_LANGUAGES]
    spans = (
        span.value for _, passage in page.prose if "template" in passage.text for span in passage.of("code")
    )
    own = _OwnTypes("\n".join([*code, *(f"{span};" for span in spans if span.startswith("template"))]))
    for _, passage in page.prose:
        if "::" in passage.text:
            yield from own.resolved(_qualified(page.path, passage, passage.text, in_prose=True))
        for span in passage.of("code") if "(" in passage.text else ():
            if (found := _ACCESS.match(span.value)) and span.value.startswith("(", found.end()):
                place = passage.place(page.path, span.start + found.start(3), span.start + found.end(3))
                yield from own.resolved(_accessed(found, place, own.variables))
    for fence in fences:
        if "::" in fence.body.text and (fence.language in CPP_LANGUAGES or fence.language in _OTHER_TEXT):
            text, in_prose = without_comments(fence.body.text), fence.language in _OTHER_TEXT
            yield from own.resolved(_qualified(page.path, fence.body, text, in_prose))
        if fence.language in CPP_LANGUAGES and _ACCESS.search(fence.body.text):
            variables = _variables(fence.body.text)
            for found in _ACCESS.finditer(plain_code(fence.body.text)):
                place = fence.body.place(page.path, *found.span(3))
                yield from own.resolved(_accessed(found, place, variables))


def _qualified(path: str, passage: Passage, text: str, in_prose: bool) -> Iterator[Use]:
    at = 0
    while found := _QUALIFIED.search(text, at):
        bare = blanked(_ARGUMENTS, found[0])
        words = list(_WORD.finditer(bare))
        places = (passage.place(path, found.start() + w.start(), found.start() + w.end()) for w in words)
        is_loose = in_prose and not text.startswith("(", found.end())
        yield Use(tuple(word[0] for word in words), tuple(places), is_loose=is_loose)
        at = found.start() + found[0].find("<") if "<" in found[0] else found.end()


def _accessed(found: re.Match[str], place: Place, variables: dict[str, str]) -> Iterator[Use]:
    variable, operator, member = found.groups()
    is_guess = variable not in variables
    type_ = variable.title().replace("_", "") if is_guess else variables[variable]
    if type_.endswith("*"):
        type_ = type_[:-1] if operator == "->" else ""
    elif operator == "->":
        type_ = "" if is_guess or not type_ else f"{type_.rpartition('::')[2]}*"
    if type_ and (not is_guess or found.string.startswith("(", found.end())):
        names = type_.split("::")
        yield Use((*names, member), (*(None for _ in names), place), "guessed" if is_guess else "declared")


def _variables(text: str) -> dict[str, str]:
    """The type of each. It is "" where it is not written out, or where two variables share the name."""
    types = defaultdict(set)
    for found in _DECLARED.finditer(plain_code(text)):
        type_ = found[1] + "*" * found[2].count("*")
        if type_ == "auto":
            type_ = f"{made[1]}*" if (made := _MADE.match(text, found.end())) else ""
        for name in _WORD.findall(re.sub(r"\([^()]*\)", "", found[3])) if found[1] not in _NO_TYPES else ():
            types[name].add(type_ if re.fullmatch(r"\w+(?:::\w+)*\*?", type_) else "")
    return {name: each.pop() if len(each) == 1 else "" for name, each in types.items()}


class _OwnTypes:
    """What the page's C++ fences define, and the parameters of the templates in its sentences."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._meanings: dict[str, tuple[str, set[str]]] = {}

    @cached_property
    def variables(self) -> dict[str, str]:
        """A sentence need not mean the variable of an example, so those are of no known type."""
        return dict.fromkeys(_variables(self._code), "")

    def resolved(self, uses: Iterator[Use]) -> Iterator[Use]:
        """The uses with aliases replaced, and without the members that the page gives to a type."""
        for use in uses:
            first, members = self._meaning(use.names[0].rstrip("*"))
            names = (first + "*" * use.names[0].endswith("*")).split("::")
            if names == [use.names[0]]:
                yield from [use] if members.isdisjoint(use.names[1:2]) else []
            elif first and use.names[1] not in members:
                places = (*(None for _ in names), *use.places[1:])
                yield use._replace(names=(*names, *use.names[1:]), places=places)

    def _meaning(self, name: str, depth: int = 0) -> tuple[str, set[str]]:
        """The type that a name stands for, or "" if that is unknown, and the members that the page shows."""
        if name not in self._meanings:
            texts = list(types_in(self._code, name))
            targets = {text.bases[0] for text in texts if text.kind == "alias" and not text.is_open}
            if name in template_parameters(self._code) or depth > _MOST_ALIASES:
                self._meanings[name] = "", set()
            elif not any(text.kind == "alias" for text in texts):
                self._meanings[name] = name, {word for text in texts for word in text.words}
            elif len(targets) == 1 and re.fullmatch(r"\w+(?:::\w+)*", target := targets.pop()):
                self._meanings[name] = self._meaning(target, depth + 1)
            else:
                self._meanings[name] = "", set()
        return self._meanings[name]
