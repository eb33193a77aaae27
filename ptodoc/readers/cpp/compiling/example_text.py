"""What an example's tokens show: whether it is whole, and whether it can share a unit."""

import re
from collections import Counter
from functools import cached_property

from ptodoc.model.example import Complaint
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.text.code import Code, without_directives

_DOTS = re.compile(r"\.\.\.|…")
_STATEMENTS = frozenset({"for", "while", "do", "if", "switch", "return", "try"})
_INCLUDES = re.compile(r'\A(?:#include *[<"][\w./-]+[>"]\n)+')
_ELIDED = "it leaves out code"


class ExampleText:
    def __init__(self, text: str) -> None:
        tokens = libclang.tokenize(text)
        self._text = text
        self._code = Code(without_directives(text, tokens))
        self._comments = [token for token in tokens if token.kind == libclang.COMMENT]
        self._top = list(self._code.top(0, len(self._code.words)))

    @cached_property
    def why_partial(self) -> str:
        """Why no error in it can be trusted, or ""."""
        if "<<<" in self._text:
            return "it launches a kernel, which takes the vendor's compiler"
        if any(map(self._is_gap, range(len(self._code.words)))) or self._trails_off():
            return _ELIDED
        return "it is a fragment: its statements stand in no function" if self._is_fragment() else ""

    def excuse(self, error: Complaint) -> str:
        """Why an error may be about something that a comment stands for, or ""."""
        for comment in self._comments:
            line = self._text.count("\n", 0, comment.start) + 1
            if comment.text.startswith("/*") and line == error.line and self._stands_for_code(comment):
                return _ELIDED
            if _DOTS.search(comment.text) and line <= error.line and error.undeclared:
                return _ELIDED
        return ""

    def as_plain(self) -> tuple[str, str] | None:
        """Its includes and the rest, if the rest means the same inside a namespace of its own.

        That holds for using-directives, and for functions that nothing calls. Any other name could hide one
        of the library's that it would clash with.
        """
        code, uses, start = self._code, Counter(self._code.words), 0
        for before, at in zip([0, *self._top], self._top, strict=False):
            if code.words[at] == ";" and code.slice(start, start + 2) != ("using", "namespace"):
                return None
            if code.words[at] == "{":
                name = code.word(before - 1)
                is_function = code.word(before) == "(" and code.is_name(before - 1) and at in code.closer
                if not is_function or uses[name] > 1 or name == "main" or code.word(before - 2) == "::":
                    return None
            if code.words[at] in (";", "{"):
                start = code.after(at)
        rest = _INCLUDES.sub("", self._text)
        is_plain = start == len(code.words) and not re.search(r"#|_Pragma|\\$", rest, re.MULTILINE)
        return (self._text.removesuffix(rest), rest) if is_plain else None

    def _is_fragment(self) -> bool:
        """Statements outside any function, or no function at all. Unpaired braces only make it look so."""
        code = self._code
        if code.words.count("{") != code.words.count("}"):
            return not any(map(self._is_function_head, self._top))
        return any(map(self._is_statement, self._top)) or not any(code.words[at] == "{" for at in self._top)

    def _is_function_head(self, at: int) -> bool:
        code = self._code
        opener = code.applied(at) if code.is_name(at) else 0
        follows_type = bool(re.fullmatch(r"\w+|[>*&]", code.word(at - 1)))
        return bool(opener) and follows_type and code.word(code.after(opener)) not in (";", ",")

    def _is_statement(self, at: int) -> bool:
        code = self._code
        if code.word(at - 1) not in ("", ";", "}"):
            return False
        if code.word(at) == "{":  # a bare block, unless a constructor's initializers end before it
            return code.word(at - 1) != "}" or all(code.words[each] != ":" for each in self._top)
        while code.is_name(at) and code.word(at + 1) == "::":
            at += 2
        if code.word(at) != "operator" and code.word(at + 1) in (".", "->", "<<", "="):
            return True
        opener = code.applied(at) if code.is_name(at) else 0
        return (bool(opener) and code.word(code.after(opener)) == ";") or code.word(at) in _STATEMENTS

    def _is_gap(self, at: int) -> bool:
        """Dots that expand no pack."""
        word, before = self._code.words[at], self._code.word(at - 1)
        if word == "..." and self._code.word(at - 2) != "catch":
            return before in ("", "(", ",", "{", "}", ";", "=", "<", "[", ":", "return")
        return word == "…"

    def _trails_off(self) -> bool:
        """Whether it stops inside a function, at a comment with dots."""
        words, last = self._code.words, self._text.rpartition("\n")[2]
        return words.count("{") > words.count("}") and bool(_DOTS.search(last))

    def _stands_for_code(self, comment: libclang.Token) -> bool:
        """As in `f(a, /* the rest */)`, and not as in `f(/* rows */ 16)`."""
        before, after = self._text[: comment.start].rstrip()[-1:], self._text[comment.end :].lstrip()[:1]
        return before in "(,<={" and after in "),>;}"
