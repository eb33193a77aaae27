"""How a documented declaration differs from an overload, by meaning and not by spelling."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.api.parameter_pairs import Pairs, pair_heads, pair_operands, template_renaming
from ptodoc.analysis.api.scopes import is_class
from ptodoc.analysis.api.types import Types, meaning
from ptodoc.model.api import Overload, Parameter, last_name, spell
from ptodoc.model.finding import Place
from ptodoc.model.snippet import Shown
from ptodoc.readers.cpp.headers.symbols import SymbolTable

Part = Literal["operand", "template parameter"]

_OVERLOADING = ("const", "volatile", "&", "&&")


class Difference(Struct, frozen=True):
    what: Literal["missing", "extra", "type", "default", "order", "returns", "qualifier", "pack"]
    part: Part
    shown: Parameter | None = None
    real: Parameter | None = None
    word: str = ""  # the qualifier that only one of the two has
    is_proven: bool = True  # or else the two spellings may be one type

    @property
    def subject(self) -> str:
        parameter = self.shown or self.real
        return f"{self.what} {parameter.brief if parameter else self.word}".strip()

    @property
    def weight(self) -> int:
        """Operands tell overloads apart far more than template heads do, or a pack that is left out."""
        if not self.is_proven:
            return 0
        if self.what == "missing" and self.real and self.real.pack:
            return 1
        alike = self.shown and self.real and ("&" in self.shown.type) == ("&" in self.real.type)
        return (4 if self.part == "operand" else 1) * (1 if alike else 2)


Ranked = list[tuple[Overload, list[Difference]]]


def identity(overload: Overload) -> object:
    """Equal for overloads that a page cannot tell apart, such as one declared anew for each target."""
    names = {parameter.name: str(at) for at, parameter in enumerate(overload.template)}
    parameters = (*overload.template, *overload.operands)
    spelt = tuple((meaning(p.type, names), meaning(p.default, names), p.pack, p.kind) for p in parameters)
    return (*spelt, *(word for word in overload.qualifiers if word in _OVERLOADING))


class OverloadMatcher:
    """Holds one declaration against overloads."""

    def __init__(self, table: SymbolTable, shown: Shown, is_synopsis: bool, stated: Sequence[str]) -> None:
        """A synopsis, on a page other than the op's own, may stop short of a trailing pack.

        `stated` are the classes that the page names. Any other class template may be shown as one instance.
        """
        self._table = table
        self._shown = shown
        self._page = _with_elisions(shown)
        self._is_synopsis = is_synopsis
        self._stated = stated
        self._differences = cache(self._find_differences)

    def nearest(self, overloads: Sequence[Overload]) -> Ranked:
        """Each overload with its differences, the nearest first."""
        names = {operand.name for operand in self._page.operands} - {""}

        def rank(pair: tuple[Overload, list[Difference]]) -> tuple[bool, bool, int, int]:
            real, found = pair
            is_callable = not real.marked and is_short_form(real, found)
            # Without kinds of operand, their names tell best which overload was meant.
            shared = 0 if real.marked else sum(operand.name in names for operand in real.operands)
            far = distance(found)
            return far > 0, far > 0 and not is_callable, far and far - 4 * shared, len(found)

        return sorted(((real, self._differences(self._page, real)) for real in overloads), key=rank)

    def spanned(self, overloads: Sequence[Overload]) -> tuple[list[Overload], bool]:
        """The overloads that it stands for by its defaults, and whether each call that it allows has one."""
        page, found = self._page, list[Overload]()
        while True:
            compared = ((real, self._differences(page, real)) for real in overloads)
            fits = [(real, surplus) for real, surplus in compared if all(map(_is_surplus_default, surplus))]
            if not fits:
                return found, False
            found += [real for real, _ in fits]
            if not (surplus := min((surplus for _, surplus in fits), key=len)):
                return found, True
            last = max((d.shown for d in surplus if d.shown), key=lambda parameter: parameter.place)
            template, operands = (tuple(p for p in ps if p != last) for ps in (page.template, page.operands))
            page = replace(page, template=template, operands=operands)

    def _find_differences(self, page: Overload, real: Overload) -> list[Difference]:
        if self._is_synopsis and not any(operand.pack for operand in page.operands):
            real = _without_packs(real) if any(o.pack and o.kind for o in real.operands) else real
        declared = real
        plain = tuple(parameter for parameter in real.template if not _is_helper(parameter, real))
        real = replace(real, template=plain) if len(page.template) == len(plain) else real
        implied = () if self._shown.has_head else tuple(parameter.name for parameter in real.template)
        types = Types(self._table, real.namespace, implied, is_instance=real.namespace not in self._stated)
        absorbed = _absorbed(page, real)
        operands = pair_operands(page.operands[:absorbed], real.operands[:absorbed])
        names = self._shown.renamed | template_renaming(page, real, operands)
        found = list(_compare(types, operands, names, "operand"))
        if absorbed is not None:
            found.append(Difference("pack", "operand", is_proven=False))
        elif self._shown.has_head or (real.explicit and real.marked):
            heads = pair_heads(page.template, real.template, names)
            # A member or a friend may be shown with its class's parameters.
            own = {parameter.name for parameter in types.class_parameters(real.namespace)}
            heads = [(mine, its) for mine, its in heads if its or not mine or mine.name not in own]
            found += [
                d for d in _compare(types, heads, names, "template parameter") if _matters(d, real, names)
            ]
        if real.returns and real.name != last_name(real.namespace):
            same = _same_result(types, page, declared, names)
            found += [] if same else [Difference("returns", "template parameter", is_proven=same is False)]
        if not real.marked and _generalises(page, real, found):
            found = [replace(difference, is_proven=False) for difference in found]
        found += _qualifiers(self._table, page, real)
        if types.is_cautious and self._shown.has_comment:  # it may stand for any part
            found = [replace(difference, is_proven=False) for difference in found]
        return found if distance(found) else [*found, *_swapped(operands)]


def _is_surplus_default(difference: Difference) -> bool:
    return difference.what == "default" and difference.real is not None and not difference.real.default


def is_call_form(found: Sequence[Difference]) -> bool:
    """Whether a declaration is an overload with each of its defaults either taken or written out."""
    return all(
        d.real
        and d.real.default
        and (d.what == "missing" or (d.what == "default" and d.shown and not d.shown.default))
        for d in found
        if d.is_proven
    )


def is_short_form(real: Overload, found: Sequence[Difference]) -> bool:
    """Whether a declaration only stops short of the last operands, and those have defaults."""
    proven = [difference for difference in found if difference.is_proven]
    left_out = tuple(d.real for d in proven if d.what == "missing" and d.real and d.real.default)
    return len(left_out) == len(proven) > 0 and left_out == real.operands[-len(left_out) :]


def _absorbed(page: Overload, real: Overload) -> int | None:
    """Where one of the two has a pack that takes anything, while the other spells operands out."""
    if not real.marked and any(o.pack for o in page.operands[:-1]) and any(o.pack for o in real.operands):
        return 0  # `(int size1 ... int sizeN, T value)` is notation
    for packed, spelt in ((real, page), (page, real)):
        last = packed.operands[-1] if packed.operands else None
        if last and last.pack and last.name and not last.kind and not real.marked:
            is_spelt = len(spelt.operands) >= len(packed.operands) and not any(o.pack for o in spelt.operands)
            if is_spelt:
                return len(packed.operands) - 1
    return None


def _generalises(page: Overload, real: Overload, found: Sequence[Difference]) -> bool:
    """Whether the page only differs by having one parameter, `Box`, for the header's `box<T, N>`."""
    mine, theirs = ({parameter.name for parameter in each.template} for each in (page, real))
    types = [(d.shown, d.real) for d in found if d.part == "operand" or d.what == "returns"]
    return bool(types) and all(
        a and b and mine & set(a.type) and theirs & set(b.type) and "<" in b.type and "<" not in a.type
        for a, b in types
    )


def _same_result(types: Types, page: Overload, real: Overload, names: Mapping[str, str]) -> bool | None:
    same = types.same_result(page.returns, real.returns, names)
    is_worked_out = any(p.name in real.returns and _is_helper(p, real) for p in real.template)
    return None if same is False and is_worked_out else same


def _is_helper(parameter: Parameter, real: Overload) -> bool:
    """Whether a template parameter is worked out from the others."""
    return any(other.name in parameter.default for other in real.template)


def compare_heads(types: Types, shown: Sequence[Parameter], real: Sequence[Parameter]) -> list[Difference]:
    """How the heads of two class templates differ."""
    pairs = pair_heads(shown, real, {})
    names = {mine.name: theirs.name for mine, theirs in pairs if mine and theirs}
    return list(_compare(types, pairs, names, "template parameter"))


def _matters(difference: Difference, real: Overload, names: Mapping[str, str]) -> bool:
    """Whether a difference in the template head is one for a caller."""
    mine, theirs = difference.shown, difference.real
    if not theirs:  # the class's own parameters may be repeated on a member
        used = (*real.returns, *(word for operand in real.operands for word in operand.type))
        return not mine or mine.name not in used or any(p.name == mine.name for p in real.template)
    if not mine:  # the page may show the one type that a constraint allows
        return not _is_helper(theirs, real) and (real.marked or theirs.name not in names.values())
    # The default of a type that the operands give away is never used.
    return difference.what != "default" or theirs.name not in real.deduced


def _qualifiers(table: SymbolTable, page: Overload, real: Overload) -> Iterator[Difference]:
    words = [word for word in _OVERLOADING if (word in page.qualifiers) != (word in real.qualifiers)]
    words = [] if "static" in real.specifiers and page.name == "operator()" else words  # called alike
    mine, theirs = (next((w for w in o.qualifiers if w.startswith("noexcept")), "") for o in (page, real))
    # A condition may be always true, or never. The compiler decides for a defaulted member.
    theirs = theirs or ("noexcept?" if "default" in real.specifiers else "")
    words += ["noexcept"] if (mine and not theirs) or (theirs == "noexcept" and not mine) else []
    # A page may leave out `static`, and a free function's says nothing to a caller.
    if "static" in page.specifiers and "static" not in real.specifiers and is_class(table, real.namespace):
        words.append("static")
    words += ["delete"] if ("delete" in page.specifiers) != ("delete" in real.specifiers) else []
    return (Difference("qualifier", "template parameter", word=word) for word in words)


def is_implicit(page: Overload, owner: str, declared: Sequence[Overload]) -> bool:
    """Whether the compiler may supply or delete a member by itself, as it does a destructor or a copy."""
    name = last_name(owner)
    if "delete" in page.specifiers and all(len(o.operands) != len(page.operands) for o in declared):
        return True
    if page.name.startswith("~") or (page.name == name and not page.operands):
        return not declared
    forms = [meaning(o.operands[0].type, {}) if len(o.operands) == 1 else () for o in (page, *declared)]
    is_special = page.name in (name, "operator=") and forms[0] in (("const", name, "&"), (name, "&&"))
    return is_special and not page.template and forms[0] not in forms[1:]


def _with_elisions(shown: Shown) -> Overload:
    """The shown overload, with what pages abbreviate made plain."""
    page = shown.overload
    used = {word for type_ in (page.returns, *(operand.type for operand in page.operands)) for word in type_}
    has_packs = any(operand.pack for operand in page.operands)
    template = []
    for parameter in page.template:
        if not parameter.name and len(parameter.type) == 1 and parameter.type[0] in used:  # `template <T>`
            parameter = replace(parameter, name=parameter.type[0], type=("typename",))
        elif has_packs and parameter.pack and parameter.name not in used:  # it stands for "and so on"
            parameter = replace(parameter, name="", type=())
        template.append(parameter)
    if shown.has_comment and not page.operands:  # `(/* unspecified */)`
        page = replace(page, operands=(Parameter("", (), (), False, page.place),))
    return replace(page, template=tuple(template))


def _without_packs(real: Overload) -> Overload:
    template, operands = (tuple(p for p in each if not p.pack) for each in (real.template, real.operands))
    return replace(real, template=template, operands=operands)


def _compare(types: Types, pairs: Pairs, names: Mapping[str, str], part: Part) -> Iterator[Difference]:
    for shown, real in pairs:
        if shown is None or real is None:
            yield Difference("extra" if shown else "missing", part, shown, real)
            continue
        type_ = _same_type(types, shown, real, names)
        default = type_ is False or types.same_value(shown.default, real.default, names)
        if not default:
            yield Difference("default", part, shown, real, is_proven=default is False)
        elif not type_:
            yield Difference("type", part, shown, real, is_proven=type_ is False)


def _same_type(types: Types, shown: Parameter, real: Parameter, names: Mapping[str, str]) -> bool | None:
    if shown.type[:1] == real.type[:1] == ("template",):
        return True
    if shown.pack != real.pack:
        return False
    if (shown.type == ("typename",)) != (real.type == ("typename",)):
        return None if types.is_cautious else False  # the other may be a concept
    if shown.kind and real.kind and shown.kind != real.kind and shown.type != real.type:
        return False  # a tile for a global tensor is no mere renaming
    return ("auto",) in (shown.type, real.type) or types.same(shown.type, real.type, names)


def _swapped(operands: Pairs) -> Iterator[Difference]:
    """Names may change, but two that trade places say that the order is another."""
    pairs = {(shown.name, real.name): (shown, real) for shown, real in operands if shown and real}
    for (mine, theirs), pair in pairs.items():
        if mine != theirs and (theirs, mine) in pairs:
            yield Difference("order", "operand", *pair)
            return


def distance(found: Sequence[Difference]) -> int:
    return sum(difference.weight for difference in found)


def describe(difference: Difference, page: Overload, real: Overload, source: str) -> tuple[str, Place]:
    """`source` is what the message calls `real`."""
    shown, declared, part = difference.shown, difference.real, difference.part
    if shown and declared:
        if difference.what == "order":
            return f"`{shown.name}` stands where {source} has `{declared.name}`", shown.place
        if str(shown) == str(declared):
            return f"the template parameters of `{shown}` are in another order", shown.place
        return f"the {part} `{shown}` is `{declared}` in {source}", shown.place
    if shown:
        return f"{source} has no {part} `{shown}`", shown.place
    if declared:
        return f"the {part} `{declared}` is missing", page.place
    if difference.what == "pack":
        return f"a pack stands for operands here or in {source}", page.place
    if word := difference.word:
        has = word in (*real.qualifiers, *real.specifiers)
        said = {"delete": "deleted"}.get(word, f"`{word}`")
        return f"it is {'' if has else 'not '}{said} in {source}", page.place
    return f"it returns `{spell(real.returns)}`, not `{spell(page.returns)}`", page.place
