"""A run of libclang's tokens with its brackets paired."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from ptodoc.model.api import Tokens
from ptodoc.readers.cpp.parser.libclang import COMMENT, IDENTIFIER, Token

_OPENERS = {")": "(", "]": "[", "}": "{"}
_STRUCTURAL = frozenset((*"()[]{}<>,=;", ">>"))
_DIRECTIVE = re.compile(r"#(?:.*\\\n)*.*\n?")
_START = attrgetter("start")
_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]+|k[A-Z]\w*|value")


def without_directives(text: str, tokens: Iterable[Token]) -> list[Token]:
    """Drop comments and preprocessor lines."""
    kept = [token for token in tokens if token.kind != COMMENT]
    marks = [token.start for token in kept if token.text == "#"] if "#" in text else []
    directives = (
        _DIRECTIVE.match(text, at) for at in marks if not text[text.rfind("\n", 0, at) + 1 : at].strip()
    )
    return without_gaps(kept, (found.span() for found in directives if found))


def without_gaps(tokens: Sequence[Token], gaps: Iterable[tuple[int, int]]) -> list[Token]:
    """The tokens outside ranges of offsets."""
    kept: list[Token] = []
    at = 0
    for start, end in sorted(gaps):
        kept += tokens[at : bisect_left(tokens, start, at, key=_START)]
        at = bisect_left(tokens, end, at, key=_START)
    kept += tokens[at:]
    return kept


class Code:
    """Ranges are half-open token indexes."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens: list[Token] = []
        self.closer: dict[int, int] = {}
        self.angle_opener: dict[int, int] = {}
        self._open: list[int] = []
        self._parameters: set[str] = set()  # of the template being declared
        for token in tokens:
            if token.text not in _STRUCTURAL:
                self.tokens.append(token)
            elif token.text == ">>" and self._in_angles():
                self._add(Token(">", token.kind, token.start))
                self._add(Token(">", token.kind, token.start + 1))
            else:
                self._add(token)
        self.words = [token.text for token in self.tokens]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def is_name(self, index: int) -> bool:
        return 0 <= index < len(self.tokens) and self.tokens[index].kind == IDENTIFIER

    def slice(self, start: int, end: int) -> Tokens:
        return tuple(self.words[start:end])

    def after(self, index: int) -> int:
        """The index behind a token, or behind the group that it opens."""
        return self.closer.get(index, index) + 1

    def applied(self, name: int) -> int:
        """The bracket that opens the arguments behind a name and its template arguments, or 0."""
        opener = self.after(name + 1) if self.word(name + 1) == "<" else name + 1
        return opener if self.word(opener) == "(" and opener in self.closer else 0

    def top(self, start: int, end: int) -> Iterator[int]:
        """The indexes in a range that are not inside its brackets."""
        while start < end:
            yield start
            start = self.after(start)

    def items(self, opener: int) -> list[tuple[int, int]]:
        """The comma-separated ranges inside a pair of brackets."""
        end = self.closer[opener]
        commas = [at for at in self.top(opener + 1, end) if self.words[at] == ","]
        ranges = zip([opener, *commas], [*commas, end], strict=True)
        return [(left + 1, right) for left, right in ranges if right > left + 1]

    def _in_angles(self) -> bool:
        return bool(self._open) and self.tokens[self._open[-1]].text == "<"

    def _in_template_head(self) -> bool:
        return any(at and self.tokens[at - 1].text == "template" for at in self._open[-8:])

    def _names_a_template(self) -> bool:
        """As the last token of `template <class> class Box` does."""
        return len(self.tokens) > 2 and self.tokens[-3].text == ">"

    def _add(self, token: Token) -> None:
        tokens, opened, word = self.tokens, self._open, token.text
        innermost = tokens[opened[-1]].text if opened else ""
        if word in (";", "{"):
            self._parameters.clear()
        if word in ("(", "[", "{") or (word == "<" and self._opens_arguments()):
            opened.append(len(tokens))
        elif word in _OPENERS or word == ";":
            while innermost == "<":  # those were comparisons
                opened.pop()
                innermost = tokens[opened[-1]].text if opened else ""
            while word == "}" and innermost not in ("", "{"):  # a bracket was left open
                opened.pop()
                innermost = tokens[opened[-1]].text if opened else ""
            if innermost == _OPENERS.get(word):
                self.closer[opened.pop()] = len(tokens)
        elif innermost == "<" and word != "<":
            if tokens[opened[-1] - 1].text == "template" and not self._names_a_template():
                self._parameters.add(tokens[-1].text)
            if word == ">":
                self.angle_opener[len(tokens)] = opened[-1]
                self.closer[opened.pop()] = len(tokens)
        tokens.append(token)

    def _opens_arguments(self) -> bool:
        """Whether a `<` follows a template's name. Parameters compare, and in a head so do constants."""
        if not self.tokens:
            return False
        name = self.tokens[-1]
        if name.text == "template" and not self._in_angles():
            self._parameters.clear()
        if name.kind != IDENTIFIER:
            return name.text == "template" or name.text.endswith("_cast")
        in_head = self._in_template_head()
        if not in_head and not (self._parameters and self._in_angles()):
            return True
        scope = self.tokens[-3].text if len(self.tokens) > 2 and self.tokens[-2].text == "::" else name.text
        return scope not in self._parameters and not (in_head and _CONSTANT.fullmatch(name.text))
