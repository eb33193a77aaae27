"""How one function is declared, from tokens. Headers and pages both come through here.

clang's tree says what a header declares, but not how it is spelt: it rewrites types that it does not know,
and a page's declarations know none. A macro that was not expanded is passed over where no type can stand.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ptodoc.model.api import Overload, Tokens, qualify, spell
from ptodoc.model.settings.api import ApiSettings
from ptodoc.readers.cpp.text.code import Code
from ptodoc.readers.cpp.text.parameters import (
    ARITHMETIC,
    ATTRIBUTES,
    QUALIFIERS,
    Locate,
    Parameters,
    kind_of,
    without_concepts,
)

_SPECIFIERS = ("static", "explicit", "virtual", "constexpr", "friend")
_PASSED_OVER = frozenset(
    {"inline", "consteval", "constinit", "extern", '"C"', "mutable", "thread_local", "["}
)
_BUILT_IN = re.compile(r"void|auto|decltype|bool|w?char(\d*_t)?|short|int|long|(un)?signed|float|double|_\w+")
_TYPE_PUNCTUATION = frozenset({"::", "*", "&", "&&", "template"})
MACRO_LIKE = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]+|__\w+")


def is_built_in(word: str) -> bool:
    return bool(_BUILT_IN.fullmatch(word) or ARITHMETIC.fullmatch(word))


def read_function(
    code: Code, start: int, locate: Locate, settings: ApiSettings, name: int = -1
) -> tuple[Overload, range] | None:
    """The function whose declaration starts at a token, with the tokens up to the end of its declarator.

    `name` is the first token of its name, if that is known. Its namespace is only the qualifier as written.
    """
    return Declarations(code, locate, settings).function(start, name)


class Declarations(Parameters):
    def scan(self) -> Iterator[tuple[Overload, range]]:
        """Each function at namespace scope, with the tokens of its declaration."""
        code, at = self.code, 0
        scopes = [(len(code.words), "")]
        while at < len(code.words):
            if at >= scopes[-1][0]:
                at = scopes.pop()[0] + 1
            elif (found := self.function(at)) and (found[0].returns or found[0].name.startswith("operator")):
                yield replace(found[0], namespace=qualify(scopes[-1][1], found[0].namespace)), found[1]
                at = found[1].stop
            else:
                stop = self._statement_end(at, scopes[-1][0])
                head = code.words[at:stop]
                if code.word(stop) == "{" and ("namespace" in head[:2] or head[:1] == ["extern"]):
                    names = [] if head[0] != "namespace" else [word for word in head[1:] if word != "::"]
                    namespace = qualify(scopes[-1][1], *names)
                    scopes.append((code.closer.get(stop, len(code.words)), namespace))
                    at = stop + 1
                else:
                    at = min(code.after(stop), scopes[-1][0])

    def _statement_end(self, start: int, end: int) -> int:
        for at in self.code.top(start, end):
            if self.code.words[at] in (";", "{"):
                return at
            # Pages elide code and leave out semicolons, so a template head starts afresh.
            if self.code.word(self.code.after(at)) == "template" and self.code.words[at] not in ("::", "."):
                return at
        return end

    def function(self, start: int, name: int = -1) -> tuple[Overload, range] | None:
        code, head = self.code, self.template_head(start)
        kept, at = self.type_before_name(head.end, name)
        opener = self._operands_after(at)
        if not opener:
            return None
        marked = self.settings.macro in code.words[start:at]
        written = [code.words[index] for index in code.top(head.end, at)]
        scope, kept = self.qualifier(kept)
        constraints = head.constraints
        operands = list(self._operands(opener, constraints))
        end, qualifiers, trailing = self._tail(code.after(opener))
        if trailing and code.word(end) == "(":
            return None  # `make()->run()` is a call
        end = self._requires(end, constraints)
        spelt = self._name(at, opener)
        has_type = not re.match(r"~|operator (?!new\b|delete\b)", spelt)
        kept = self.one_type(trailing or kept) if has_type else []
        returns = self.words_of(kept)
        if kept and (guard := self._enable_if(kept[0], code.after(kept[-1]))):
            constraints.append(guard[0])
            returns = guard[1]
        template = without_concepts(head.parameters, operands, constraints)
        specifiers = [word for word in _SPECIFIERS if word in written]
        if code.word(end) == "=" and code.word(end + 1) in ("delete", "default"):
            specifiers.append(code.words[end + 1])
        overload = Overload(
            name=spelt,
            namespace=scope,
            template=template,
            constraints=tuple(constraints),
            returns=returns,
            operands=tuple(replace(o, kind=kind_of(o.type, self.settings)) for o in operands),
            marked=marked,
            place=self.place(at, at + 1 if code.is_name(at) else opener),
            extent=self.place(start, end),
            qualifiers=qualifiers,
            specifiers=tuple(specifiers),
        )
        return overload, range(start, end)

    def type_before_name(self, at: int, name: int = -1) -> tuple[list[int], int]:
        """The tokens that may belong to a type, and where they end: at a function's name at the latest."""
        code = self.code
        kept: list[int] = []
        while at < len(code.words) and at != name:
            word, is_applied = code.words[at], code.word(at + 1) == "("
            if word == "decltype":
                kept += [at, at + 1]
                at += 1
            elif is_applied and (
                word in ATTRIBUTES or word == "explicit" or self._is_decoration(at, kept, name)
            ):
                at += 1
            elif name < 0 and self._operands_after(at):
                break
            elif code.is_name(at) or _is_type_word(word) or (word == "<" and at in code.closer):
                kept += [at] if word != self.settings.macro else []
            elif word not in _PASSED_OVER and word not in _SPECIFIERS:
                break
            at = code.after(at)
        return [index for index in kept if index < len(code.words)], at

    def qualifier(self, kept: list[int]) -> tuple[str, list[int]]:
        """The scope that ends the tokens, as `geo::Path<T>::` does, and those before it."""
        words, names = self.code.words, []
        while len(kept) > 1 and words[kept[-1]] == "::":
            kept = kept[:-2] if words[kept[-2]] == "<" and len(kept) > 2 else kept[:-1]
            names.append(words[kept[-1]])
            kept = kept[:-1]
        return qualify(*reversed(names)), [] if [words[at] for at in kept] == ["::"] else kept

    def one_type(self, kept: list[int]) -> list[int]:
        """A type without the macros around it, as in `INTERNAL void`: no type has two names side by side."""
        code = self.code
        starts = [
            at
            for before, at in zip([-1, *kept], kept, strict=False)
            if code.word(before) not in ("::", "template")
            and (code.is_name(at) or _BUILT_IN.fullmatch(code.words[at]))
        ]
        names = [at for at in starts if code.is_name(at) and code.word(at + 1) not in ("::", "<")]
        if len(names) == len(starts) and names:
            names.remove(max(names, key=lambda at: (not MACRO_LIKE.fullmatch(code.words[at]), at)))
        return [at for at in kept if at not in names]

    def words_of(self, indexes: list[int]) -> Tokens:
        return tuple(word for at in indexes for word in self.code.words[at : self.code.after(at)])

    def _is_decoration(self, at: int, kept: list[int], name: int) -> bool:
        """A macro with arguments, before the return type."""
        code = self.code
        if name >= 0 or not code.is_name(at):
            return code.is_name(at)
        before, after = [code.words[index] for index in kept], code.word(code.after(at + 1))
        goes_on = (after.isidentifier() or after in ("[", "~")) and after not in (
            "const",
            "noexcept",
            "template",
        )
        is_macro = MACRO_LIKE.fullmatch(code.words[at]) or self.settings.macro in (after, code.word(at - 1))
        return goes_on and bool(is_macro) and all(map(MACRO_LIKE.fullmatch, before))

    def _operands_after(self, name: int) -> int:
        """The bracket that opens the operands of the function whose name starts at a token, or 0."""
        code = self.code
        if code.word(name) != "operator":
            name += code.word(name) == "~"
            return code.applied(name) if code.is_name(name) else 0
        for at in code.top(code.after(name + 1), min(name + 40, len(code.words))):
            if code.words[at] in ("(", ";", "{"):
                return at if code.words[at] == "(" and at in code.closer else 0
        return 0

    def _name(self, at: int, opener: int) -> str:
        words = self.code.words[at:opener]
        if words[0] != "operator":
            return "".join(words[: 2 if words[0] == "~" else 1])
        if words[1].isidentifier():
            return f"operator {spell(words[1:])}"
        return "".join(words)

    def _tail(self, at: int) -> tuple[int, Tokens, list[int]]:
        """Where the declarator ends, its qualifiers, and its trailing return type."""
        code = self.code
        qualifiers: list[str] = []
        trailing: list[int] = []
        while True:
            word, following = code.word(at), at + 1
            if word == "->":
                trailing, following = self._trailing_type(at + 1)
            elif word in ("noexcept", "throw", *ATTRIBUTES):
                has_condition = code.word(at + 1) == "("
                following = code.after(at + 1) if has_condition else at + 1
                qualifiers += _exception_promise(word, code.slice(at + 2, following - 1))
            elif word not in ("const", "volatile", "&", "&&", "override", "final"):
                if not (MACRO_LIKE.fullmatch(word) and code.word(at + 1) in (";", "{", "=", "const", "")):
                    return at, tuple(qualifiers), trailing
                qualifiers += ["noexcept?"] if re.search("NOEXCEPT|NOTHROW", word) else []
            elif word == "const" and self._starts_declaration(at):
                return at, tuple(qualifiers), trailing
            elif word not in ("override", "final"):
                qualifiers.append(word)
            at = following

    def _starts_declaration(self, at: int) -> bool:
        """Whether a `const` opens the next line's return type: pages leave out semicolons."""
        return (
            self.starts_line(at)
            and not self.starts_line(at + 1)
            and self.code.word(at + 1).isidentifier()
            and (self.code.word(at + 1) not in ("noexcept", "override", "final"))
        )

    def starts_line(self, at: int) -> bool:
        if not 0 < at < len(self.code.words):
            return True
        return self.place(at - 1, at).line < self.place(at, at + 1).line

    def _trailing_type(self, start: int) -> tuple[list[int], int]:
        code = self.code
        trailing: list[int] = []
        for at in code.top(start, len(code.words)):
            word, before = code.words[at], code.word(at - 1)
            is_next = (
                at > start
                and word.isidentifier()
                and before not in ("::", "typename")
                and self.starts_line(at)
            )
            is_group = word == "<" or (word == "(" and before == "decltype")
            if (
                is_next
                or not (code.is_name(at) or _is_type_word(word) or is_group)
                or word in ("override", "final")
            ):
                break
            trailing.append(at)
        return trailing, code.after(trailing[-1]) if trailing else start


def _is_type_word(word: str) -> bool:
    return word in QUALIFIERS or word in _TYPE_PUNCTUATION or bool(_BUILT_IN.fullmatch(word))


def _exception_promise(keyword: str, condition: Tokens) -> list[str]:
    if keyword in ATTRIBUTES or condition == ("false",) or (keyword == "throw" and condition):
        return []
    return ["noexcept" if condition in ((), ("true",)) else "noexcept?"]
