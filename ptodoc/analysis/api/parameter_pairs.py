"""Pairs the parameters of a documented declaration with those of an overload."""

from collections.abc import Mapping, Sequence

from ptodoc.analysis.api.types import meaning
from ptodoc.model.api import Overload, Parameter

Pairs = list[tuple[Parameter | None, Parameter | None]]


def pair_parameters(page: Overload, real: Overload) -> Pairs:
    """Each template parameter and operand with its counterpart, if it has one."""
    operands = pair_operands(page.operands, real.operands)
    return [*pair_heads(page.template, real.template, template_renaming(page, real, operands)), *operands]


def pair_operands(shown: Sequence[Parameter], real: Sequence[Parameter]) -> Pairs:
    common = {p.name for p in shown} & {p.name for p in real}

    def keys(operands: Sequence[Parameter]) -> list[str]:
        return ["..." if p.pack else p.name if p.name in common else f"({p.kind})" for p in operands]

    return _align(shown, real, keys(shown), keys(real))


def pair_heads(shown: Sequence[Parameter], real: Sequence[Parameter], names: Mapping[str, str]) -> Pairs:
    return _align(shown, real, [names.get(p.name, p.name) for p in shown], [p.name for p in real])


def template_renaming(page: Overload, real: Overload, operands: Pairs) -> dict[str, str]:
    """The header's name for each of the page's template parameters."""
    if _outline(page.template) == _outline(real.template):
        return {mine.name: theirs.name for mine, theirs in zip(page.template, real.template, strict=True)}
    theirs = {parameter.name for parameter in real.template}
    own = {parameter.name for parameter in page.template}
    names: dict[str, str] = {}
    for shown, declared in operands:
        if shown and declared:
            for mine, word in zip(meaning(shown.type, {}), meaning(declared.type, {}), strict=False):
                is_allowed = not real.marked and any({mine, word} <= set(each) for each in real.constraints)
                if word in names.values() and not real.marked:
                    continue  # one parameter stands for one type
                if word in theirs and (not own or "" in own or mine in own or is_allowed):
                    names.setdefault(mine, word)
    return names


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


def _is_elision(parameter: Parameter) -> bool:
    return not parameter.name and parameter.type in ((), ("…",))


def _outline(template: Sequence[Parameter]) -> list[tuple[bool, bool]]:
    return [(parameter.pack, parameter.type == ("typename",)) for parameter in template]
