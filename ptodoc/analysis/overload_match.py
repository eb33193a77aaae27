"""How a documented declaration differs from an overload, by meaning and not by spelling."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.api import Overload, Parameter, Tokens, spell
from ptodoc.model.finding import Place
from ptodoc.model.snippet import Shown

Part = Literal["operand", "template parameter"]


class Difference(Struct, frozen=True):
    what: Literal["missing", "extra", "type", "default", "order", "returns"]
    part: Part
    shown: Parameter | None = None
    real: Parameter | None = None

    @property
    def weight(self) -> int:
        """Operands tell overloads apart far more than template heads do, or a pack that is left out."""
        if self.what == "missing" and self.real and self.real.pack:
            return 1
        alike = self.shown and self.real and ("&" in self.shown.type) == ("&" in self.real.type)
        return (4 if self.part == "operand" else 1) * (1 if alike else 2)


def meaning(tokens: Tokens, names: Mapping[str, str]) -> Tokens:
    """Without namespaces and keywords that change nothing, with `const` in one place, and renamed."""
    words = _essence(tokens)
    return tuple(map(names.get, words, words)) if names else words


@lru_cache(maxsize=4096)
def _essence(tokens: Tokens) -> Tokens:
    kept = tuple(
        word
        for at, word in enumerate(tokens)
        if word not in ("typename", "::", "const")
        and not (word.islower() and tokens[at + 1 : at + 2] == ("::",))
    )
    return ("const", *kept) if "const" in tokens and ("&" in tokens or "*" in tokens) else kept


def identity(overload: Overload) -> object:
    """Equal for overloads that a page cannot tell apart, such as one declared anew for each target."""
    names = {parameter.name: str(at) for at, parameter in enumerate(overload.template)}
    parameters = (*overload.template, *overload.operands)
    return tuple((meaning(p.type, names), meaning(p.default, names), p.pack, p.kind) for p in parameters)


def differences(shown: Shown, real: Overload, is_synopsis: bool = False) -> list[Difference]:
    """A synopsis, on a page other than the op's own, may stop short of a trailing pack."""
    page = _with_elisions(shown.overload)
    if is_synopsis and not any(operand.pack for operand in page.operands):
        real = _without_packs(real)
    operands = _aligned(page.operands, real.operands)
    names = _renaming(page, real, operands)
    found = list(_compare(operands, names, "operand"))
    if shown.has_head or real.explicit:
        heads = _compare(_aligned_heads(page.template, real.template, names), names, "template parameter")
        # The default of a type that the operands give away is never used.
        found += [d for d in heads if d.what != "default" or not d.real or d.real.name not in real.deduced]
    is_deduced = ("auto",) in (page.returns, real.returns)
    if not is_deduced and meaning(page.returns, names) != meaning(real.returns, {}):
        found.append(Difference("returns", "template parameter"))
    return found or list(_swapped(operands))


def _with_elisions(page: Overload) -> Overload:
    """A pack of types that no operand uses stands for "and so on"."""
    used = {word for operand in page.operands for word in operand.type}
    has_packs = any(operand.pack for operand in page.operands)
    template = [
        replace(p, name="", type=()) if has_packs and p.pack and p.name not in used else p
        for p in page.template
    ]
    return replace(page, template=tuple(template))


def _without_packs(real: Overload) -> Overload:
    template, operands = (tuple(p for p in each if not p.pack) for each in (real.template, real.operands))
    return replace(real, template=template, operands=operands)


Pairs = list[tuple[Parameter | None, Parameter | None]]


def _is_elision(parameter: Parameter) -> bool:
    return not parameter.name and parameter.type in ((), ("…",))


def _align(shown: Sequence[Parameter], real: Sequence[Parameter], left: list[str], right: list[str]) -> Pairs:
    """Pair by position where the lengths allow, and else by the keys."""
    gap = next((at for at, parameter in enumerate(shown) if _is_elision(parameter)), None)
    if gap is not None:
        return list(zip(shown[:gap], real, strict=False))
    if [p.pack for p in shown] == [p.pack for p in real]:
        return list(zip(shown, real, strict=True))
    from difflib import SequenceMatcher  # most pages never need it

    pairs: Pairs = []
    for _, a, b, c, d in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        both = min(b - a, d - c) if a == b or c == d or shown[a].pack == real[c].pack else 0
        pairs += zip(shown[a : a + both], real[c : c + both], strict=True)
        pairs += [(extra, None) for extra in shown[a + both : b]]
        pairs += [(None, missing) for missing in real[c + both : d]]
    return pairs


def _aligned(shown: Sequence[Parameter], real: Sequence[Parameter]) -> Pairs:
    common = {p.name for p in shown} & {p.name for p in real}

    def keys(operands: Sequence[Parameter]) -> list[str]:
        return ["..." if p.pack else p.name if p.name in common else p.kind for p in operands]

    return _align(shown, real, keys(shown), keys(real))


def _aligned_heads(shown: Sequence[Parameter], real: Sequence[Parameter], names: Mapping[str, str]) -> Pairs:
    return _align(shown, real, [names.get(p.name, p.name) for p in shown], [p.name for p in real])


def _renaming(page: Overload, real: Overload, operands: Pairs) -> dict[str, str]:
    """The header's name for each of the page's template parameters."""
    if _outline(page.template) == _outline(real.template):
        return {mine.name: theirs.name for mine, theirs in zip(page.template, real.template, strict=True)}
    theirs = {parameter.name for parameter in real.template}
    own = {parameter.name for parameter in page.template}
    names: dict[str, str] = {}
    for shown, declared in operands:
        if shown and declared:
            for mine, word in zip(meaning(shown.type, {}), meaning(declared.type, {}), strict=False):
                if word in theirs and (not own or "" in own or mine in own):
                    names.setdefault(mine, word)
    return names


def _outline(template: Sequence[Parameter]) -> list[tuple[bool, bool]]:
    return [(parameter.pack, parameter.type == ("typename",)) for parameter in template]


def _compare(pairs: Pairs, names: Mapping[str, str], part: Part) -> Iterator[Difference]:
    for shown, real in pairs:
        if shown is None or real is None:
            yield Difference("extra" if shown else "missing", part, shown, real)
        elif not _same_type(shown, real, names):
            yield Difference("type", part, shown, real)
        elif meaning(shown.default, names) != meaning(real.default, {}):
            yield Difference("default", part, shown, real)


def _same_type(shown: Parameter, real: Parameter, names: Mapping[str, str]) -> bool:
    if shown.pack != real.pack or (shown.type == ("typename",)) != (real.type == ("typename",)):
        return False
    if shown.kind and real.kind and shown.kind != real.kind and shown.type != real.type:
        return False  # a tile for a global tensor is no mere renaming
    return ("auto",) in (shown.type, real.type) or meaning(shown.type, names) == meaning(real.type, {})


def _swapped(operands: Pairs) -> Iterator[Difference]:
    """Names may change, but two that trade places say that the order is another."""
    pairs = {(shown.name, real.name): (shown, real) for shown, real in operands if shown and real}
    for (mine, theirs), pair in pairs.items():
        if mine != theirs and (theirs, mine) in pairs:
            yield Difference("order", "operand", *pair)
            return


def nearest(
    shown: Shown, overloads: Sequence[Overload], is_synopsis: bool
) -> list[tuple[Overload, list[Difference]]]:
    """Each overload with its differences, the nearest first."""
    compared = [(overload, differences(shown, overload, is_synopsis)) for overload in overloads]
    return sorted(compared, key=lambda pair: sum(difference.weight for difference in pair[1]))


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
    return f"it returns `{spell(real.returns)}`, not `{spell(page.returns)}`", page.place
