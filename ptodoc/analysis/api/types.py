"""Whether two spellings are one type or one value."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ptodoc.analysis.api.scopes import enclosing, is_private
from ptodoc.model.api import Parameter, Tokens, last_name
from ptodoc.model.facts import Facts, fact
from ptodoc.model.symbol import Headers, Symbol
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.written import definition_of, written_as

_NOISE = frozenset({"typename", "template", "struct", "class", "enum", "::", "const"})
_INTEGER_WORDS = ("unsigned", "signed", "short", "long")
_INTEGER = re.compile(r"(-?)(0x[\da-f]+|0b[01]+|\d+)[ulz]*")
_FLOAT = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)[fl]?")
_USUAL_DEFAULT = re.compile(r" , (?:allocator|char_traits|default_delete|less) < [^<>]* >(?= >)")
_WITH_UNIT = re.compile(r"\d[\d.']*(?:[num]?s|min|h|_\w+)")  # `30s` may be `seconds{30}`
_DESCRIPTION = re.compile(r"[a-z] - [a-z]|< >|unspecified|implementation.defined|see.below", re.IGNORECASE)
_DEEPEST = 6  # aliases of aliases
_LONGEST = 200  # tokens


def meaning(tokens: Tokens, names: Mapping[str, str]) -> Tokens:
    """The tokens in a normal form: renamed, with `const` in one place, and without what changes nothing."""
    words = _essence(tokens)
    return tuple(map(names.get, words, words)) if names else words


@lru_cache(maxsize=4096)
def _essence(tokens: Tokens) -> Tokens:
    words: list[str] = []
    starts = [0]  # where the innermost type begins: a template's argument is one of its own
    for at, word in enumerate(tokens):
        if word == "const":
            if "*" not in words[-1:]:  # a pointer that cannot be moved is passed like any other
                words.insert(starts[-1], word)
        elif not _is_noise(tokens, at):
            words.append(word)
            if word in ("<", "("):
                starts.append(len(words))
            elif word == "," and len(starts) > 1:
                starts[-1] = len(words)
            elif word in (">", ")") and len(starts) > 1:
                starts.pop()
    is_copied = not {"&", "&&", "*", "]", ")"}.intersection(words[-1:])
    while words[:1] == ["const"] and (is_copied or words[1:2] == ["const"]):
        del words[0]
    return tuple(words)


def _is_noise(tokens: Tokens, at: int) -> bool:
    word = tokens[at]
    is_namespace = word.islower() and tokens[at + 1 : at + 2] == ("::",)
    is_implied = word == "int" and at > 0 and tokens[at - 1] in _INTEGER_WORDS
    return word in _NOISE or is_namespace or is_implied or _names_a_parameter(tokens, at)


def _names_a_parameter(tokens: Tokens, at: int) -> bool:
    """As `depth` does in `std::function<bool(int depth)>`."""
    if at < 2 or tokens[at + 1 : at + 2] not in ((",",), (")",)) or "(" not in tokens[:at]:
        return False
    before, word = tokens[at - 1], tokens[at]
    ends_type = before in ("&", "&&", "*", ">") or (
        before.isidentifier() and before not in (*_NOISE, *_INTEGER_WORDS)
    )
    return ends_type and word.isidentifier()


def number(tokens: Tokens) -> float | None:
    """The value of a literal."""
    text = "".join(tokens).lower().replace("'", "")
    text = {"true": "1", "false": "0"}.get(text, text)
    if len(text) > _LONGEST:
        return None
    if found := _INTEGER.fullmatch(text):
        is_octal = re.fullmatch(r"0[0-7]+", found[2])
        return int(found[1] + found[2], 8 if is_octal else 10 if found[2].isdigit() else 0)
    return float(found[1]) if (found := _FLOAT.fullmatch(text)) else None


class Types:
    """Compares a page's spelling with a header's, in the scope of the header's. None means unknown."""

    def __init__(
        self, table: SymbolTable, scope: str, implied: Tokens = (), is_instance: bool = False
    ) -> None:
        """`implied` are template parameters that the page may leave out of argument lists.

        Where the page may show one instance of a class template, any type may stand for its parameters.
        """
        self.is_cautious = not table.facts.settings.claims.assume_own
        self._table = table
        self._scope = scope
        self._implied = implied
        self._is_instance = is_instance
        self._parameters: dict[str, list[Parameter]] = {}

    def same(self, shown: Tokens, real: Tokens, names: Mapping[str, str]) -> bool | None:
        if meaning(shown, names) == meaning(real, {}):
            return True
        mine = _essence(self.resolved(tuple(names.get(word, word) for word in shown)))
        theirs = _essence(self.resolved(real))
        if mine in (theirs, _without_arguments(theirs, self._implied)):
            return True
        if _without_usual_defaults(mine) == _without_usual_defaults(theirs):
            return None
        # `Box<...>` and `Box<Policy = sorted>` are notation.
        is_notation = shown.count("...") > real.count("...") or "…" in shown or "=" in shown
        has_macro = any(self._is_macro(word) for word in shown if word not in real)
        # The page may have the alias of one instance for a template: `string` for `basic_string<Char>`.
        is_alias = "<" in real and "<" not in shown and _may_be_alias(mine, theirs)
        is_instance = self._may_be_instance(mine, theirs) or _may_be_trait_result(mine, theirs)
        is_unknown = is_notation or has_macro or is_alias or is_instance or self._is_abstracted(shown, real)
        return None if is_unknown else False

    def _is_abstracted(self, shown: Tokens, real: Tokens) -> bool:
        """Whether the page has a description for a type, or the header one that is not for users to see."""
        if not self.is_cautious:
            return False
        if _DESCRIPTION.search(" ".join(shown)) or is_private(" ".join(real)) or self._is_computed(real):
            return True
        if any(_is_conditional(self._table.facts, self._table.headers, word) for word in real):
            return True
        coined = (word for word in shown if word[0].isupper() and word not in real)
        return any(not self._table.named(word) and not suggestion(word, real) for word in coined)

    def same_result(self, shown: Tokens, real: Tokens, names: Mapping[str, str]) -> bool | None:
        """A page may show what a computed type comes to."""
        verdict = True if "auto" in shown else self.same(shown, real, names)
        return None if verdict is False and self._is_computed(self.resolved(real)) else verdict

    def same_value(self, shown: Tokens, real: Tokens, names: Mapping[str, str]) -> bool | None:
        """Whether two values are one, or None.

        Without a compiler, only literals and enumerators can differ.
        """
        if bool(shown) != bool(real):
            return False
        if (verdict := self.same(shown, real, names)) is not False:
            return verdict
        mine, theirs = (_unwrapped(self.resolved(tokens)) for tokens in (shown, real))
        if mine == theirs or (number(mine) is not None and number(mine) == number(theirs)):
            return True
        if self.is_cautious and any(map(_WITH_UNIT.fullmatch, (*mine, *theirs))):
            return None
        if not mine or not theirs:  # `{}` makes zero, or an empty object
            return number(mine or theirs) == 0 or (False if number(mine or theirs) else None)
        return False if all(len(_essence(value)) <= 2 for value in (mine, theirs)) else None

    def resolved(self, tokens: Tokens) -> Tokens:
        """The tokens, with aliases and constants replaced by what they stand for."""
        return _resolved_in(self._table.facts, self._table.headers, self._scope, tokens)

    def _resolved(self, tokens: Tokens, scope: str, depth: int) -> Tokens:
        words: list[str] = []
        at = 0
        while at < len(tokens):
            is_start = tokens[at].isidentifier() and tokens[at - 1 : at] != ("::",)
            symbol, end = self._find(tokens, at, scope) if is_start else (None, at + 1)
            if symbol and depth < _DEEPEST and len(words) < _LONGEST:
                words += self._stands_for(symbol, depth)
                if symbol.kind == "class" and symbol.qualified in enclosing(self._scope):
                    end = self._behind_own_arguments(tokens, end, is_alias=depth > 0)
            elif default := depth < _DEEPEST and is_start and self._default_of(tokens[at], scope):
                words += self._resolved(default, scope, depth + 1)
            else:
                words += tokens[at:end]
            at = end
        return tuple(words)

    def _find(self, tokens: Tokens, at: int, scope: str) -> tuple[Symbol | None, int]:
        """What the longest qualified name at a token means, and where it ends."""
        found = next(filter(None, (self._in(outer, tokens[at]) for outer in enclosing(scope))), None)
        at += 1
        while found and tokens[at : at + 1] == ("::",) and at + 1 < len(tokens):
            if not (inner := self._in(found.qualified, tokens[at + 1])):
                break
            found, at = inner, at + 2
        return found, at

    def _in(self, scope: str, name: str) -> Symbol | None:
        symbols = self._table.lookup(scope, name) if self._table.named(name) else ()
        return next((s for s in symbols if not s.overload and s.kind not in ("macro", "constructor")), None)

    def _stands_for(self, symbol: Symbol, depth: int) -> Tokens:
        if symbol.kind == "variable" and symbol.number is not None:
            return (str(symbol.number),)
        alias = definition_of(symbol) if symbol.kind == "alias" else None
        if alias and alias.type and alias.template is None:
            # As in `using Kind = detail::Kind`.
            is_own = alias.type[-1] == symbol.name and symbol.refers_to and "<" not in alias.type
            return (symbol.name,) if is_own else self._resolved(alias.type, symbol.scope, depth + 1)
        return (symbol.name,)

    def _behind_own_arguments(self, tokens: Tokens, at: int, is_alias: bool) -> int:
        """Inside a class template, `Box<T>` is `Box`, and pages use an alias of one instance for it too."""
        own = {",", "...", *(parameter.name for parameter in self.class_parameters(self._scope))}
        end = (
            len(tokens) - 1
            if is_alias
            else next((i for i in range(at + 1, len(tokens)) if tokens[i] not in own), at)
        )
        return end + 1 if tokens[at : at + 1] == ("<",) and tokens[end] == ">" else at

    def _default_of(self, name: str, scope: str) -> Tokens:
        """Pages show a class template's parameter as the type that it usually is."""
        return next((p.default for p in self.class_parameters(scope) if p.name == name), ())

    def class_parameters(self, scope: str) -> list[Parameter]:
        if scope not in self._parameters:
            owners = (
                s for o in enclosing(scope)[:-1] for s in self._table.named(last_name(o)) if s.qualified == o
            )
            heads = (definition_of(symbol) for symbol in owners if symbol.kind == "class")
            self._parameters[scope] = [p for head in heads if head for p in head.template or ()]
        return self._parameters[scope]

    def _may_be_instance(self, shown: Tokens, real: Tokens) -> bool:
        """Whether the two are alike around a template parameter, for which the page has one type."""
        own = {parameter.name for parameter in self.class_parameters(self._scope)}
        at = [index for index, word in enumerate(real) if word in own or word in self._implied]
        if not at:
            return False
        before, after = real[: at[0]], real[at[-1] + 1 :]
        middle = shown[len(before) : len(shown) - len(after)]
        if (*before, *middle, *after) != shown or middle in ((), ("void",)) or middle[-1] in ("&", "*"):
            return False
        # A reference page too may show the class that is nearly always meant: `json` for `Value`.
        return (self._is_instance and real[at[0]] in own) or (len(at) == 1 and "<" in middle)

    def _is_macro(self, word: str) -> bool:
        return word.isidentifier() and any(symbol.kind == "macro" for symbol in self._table.named(word))

    def _is_computed(self, tokens: Tokens) -> bool:
        """Whether it is deduced, a trait's result, or a member of a template parameter."""
        if "auto" in tokens or "decltype" in tokens:
            return True
        return any(
            (word == "::" and (after == "type" or before == ">")) or (word.endswith("_t") and after == "<")
            for before, word, after in zip(("", *tokens), tokens, (*tokens[1:], ""), strict=False)
        )


@fact(kept=False)
def _resolved_in(facts: Facts, headers: Headers, scope: str, tokens: Tokens) -> Tokens:
    """A declaration may be held against hundreds of overloads, which spell the same few types."""
    return Types(SymbolTable(facts, headers), scope)._resolved(tokens, scope, 0)


@fact
def _is_conditional(facts: Facts, headers: Headers, word: str) -> bool:
    """Whether an alias may stand for another type in another `#if` branch."""
    for alias in (symbol for symbol in SymbolTable(facts, headers).named(word) if symbol.kind == "alias"):
        written = written_as(facts, alias.place.path, word).definitions
        if len({each.type for each in written if each.kind == "alias" and not each.owner}) > 1:
            return True
    return False


def _without_usual_defaults(type_: Tokens) -> str:
    """`vector<T, allocator<T>>` as `vector<T>`."""
    return _USUAL_DEFAULT.sub("", " ".join(type_))


def _may_be_alias(shown: Tokens, real: Tokens) -> bool:
    """The library's aliases are resolved by now. The standard ones drop `basic_` from the template's name."""
    if "<" in shown:
        return _template_of(shown) == _template_of(real)
    return shown != _template_of(real) and shown == tuple(
        w.removeprefix("basic_") for w in _template_of(real)
    )


def _may_be_trait_result(shown: Tokens, real: Tokens) -> bool:
    """Whether the page has `T`, or a reference to it, where the header has `traits<T>::member`."""
    text, count = re.subn(r"\w+ < (\w+) > \w+", r"\1", " ".join(real))
    mine, theirs = ([word for word in words if word not in ("const", "&")] for words in (shown, text.split()))
    return count > 0 and mine == theirs


def _template_of(type_: Tokens) -> Tokens:
    """A type without its outermost arguments."""
    return tuple(re.sub(r"<.*>", "", " ".join(type_)).split())


def _without_arguments(tokens: Tokens, names: Tokens) -> Tokens:
    """The tokens without the argument lists that hold nothing but these names."""
    text = " ".join(tokens)
    for found in re.findall(r" < [\w ,.]* >", text) if names else ():
        if set(re.findall(r"\w+", found)) <= set(names):
            text = text.replace(found, "")
    return tuple(text.split(" "))


def _unwrapped(value: Tokens) -> Tokens:
    """What stands in the brackets of `char{'|'}` or `int(1)`. A null pointer is as empty as `{}`."""
    opener = next((at for at, word in enumerate(value) if word in ("(", "{")), None)
    if opener is not None and value[-1] in (")", "}") and {"(", "{"}.isdisjoint(value[opener + 1 :]):
        return value[opener + 1 : -1]
    return () if value in (("nullptr",), ("NULL",), ('""',)) else value
