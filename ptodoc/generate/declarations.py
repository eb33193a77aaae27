"""An op's overloads, constraints and operands, ready for a template."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ptodoc.analysis.api.overload_match import identity
from ptodoc.analysis.twins.pairs import Language
from ptodoc.generate.comments import comment_of
from ptodoc.generate.markup import code
from ptodoc.model.api import Op, Overload, Parameter, Tokens, spell
from ptodoc.model.settings import Settings

_CONJUNCTIONS = {"||": {"en": " or ", "zh": "，或 "}, "&&": {"en": " and ", "zh": "，且 "}}


def alike_overloads(op: Op) -> list[list[Overload]]:
    """An overload that is declared once for each of several targets is shown once."""
    alike: dict[object, list[Overload]] = {}
    for overload in op.overloads:
        alike.setdefault((identity(overload), overload.constraints), []).append(overload)
    return list(alike.values())


def overloads(settings: Settings, op: Op, language: Language) -> list[dict[str, Any]]:
    shown = []
    for number, group in enumerate(alike_overloads(op), 1):
        having = [t for t in op.targets if any(t in overload.targets for overload in group)]
        lacking = [settings.api.label(target) for target in op.targets if target not in having]
        conditions = filter(None, (_condition(each, settings, language) for each in group[0].constraints))
        shown.append(
            {
                "number": number,
                "declaration": f"{_declaration(group[0], settings)};",
                "requires": _CONJUNCTIONS["&&"][language].join(conditions),
                "only_on": list(map(settings.api.label, having)) if lacking else [],
                "not_on": lacking,
            }
        )
    return shown


def operands(op: Op) -> list[dict[str, Any]]:
    """Each name once. One that only some overloads have comes before the name that follows it there."""
    order: list[str] = []
    by_name: dict[str, list[Parameter]] = {}
    for overload in op.overloads:
        at = len(order)
        for operand in reversed(overload.operands):
            if operand.brief not in by_name:
                order.insert(at, operand.brief)
            at = order.index(operand.brief)
            by_name.setdefault(operand.brief, []).append(operand)
    meanings = {name: text for each in op.overloads[::-1] for name, text in comment_of(each).operands.items()}
    return [
        {
            "name": name,
            "meaning": meanings.get(by_name[name][0].name, ""),
            "types": list(dict.fromkeys(spell(o.type) + "..." * o.pack for o in by_name[name])),
            "defaults": list(dict.fromkeys(spell(o.default) for o in by_name[name] if o.default)),
            "in_every_overload": len(by_name[name]) == len(op.overloads),
        }
        for name in order
    ]


def _declaration(overload: Overload, settings: Settings) -> str:
    """The header's own text or, where macros and `#if` shape it, what they come to."""
    if re.search(rf"\b{overload.name}\s*\(", overload.source) and not re.search("#|//|/\\*", overload.source):
        return overload.dedented_source
    start = " ".join(filter(None, [settings.api.macro, spell(overload.returns), overload.name]))
    return f"{overload.template_head}{start}({', '.join(map(str, overload.operands))})"


def _condition(tokens: Tokens, settings: Settings, language: Language, within: str = "") -> str:
    for operator, words in _CONJUNCTIONS.items():
        terms = list(_split(tokens, operator))
        if len(terms) > 1:
            said = [text for term in terms if (text := _condition(term, settings, language, operator))]
            if operator == "||" and len(said) < len(terms):
                return ""  # one alternative goes without saying
            text = words[language].join(said)
            return f"({text})" if within not in ("", operator) and len(said) > 1 else text
    if tokens[:1] == ("(",) and _depths(tokens).index(0) == len(tokens) - 1:
        return _condition(tokens[1:-1], settings, language, within)
    phrase = settings.generate.traits.get(tokens[0]) if tokens else None
    if phrase and tokens[1:2] == ("<",) and tokens.count("<") == 1 and tokens[-1] == ">":
        return phrase.of(language).replace("{}", code(spell(tokens[2:-1])))
    return code(spell(tokens))


def _split(tokens: Tokens, operator: str) -> Iterator[Tokens]:
    """Splits at the operator, unless brackets enclose it. A `<` that never closes keeps the rest whole."""
    start = 0
    for at, depth in enumerate(_depths(tokens)):
        if tokens[at] == operator and depth == 0:
            yield tokens[start:at]
            start = at + 1
    yield tokens[start:]


def _depths(tokens: Sequence[str]) -> list[int]:
    """After each token, how many brackets are open."""
    opened: list[str] = []
    depths = []
    for word in tokens:
        if word in ("(", "<"):
            opened.append(word)
        elif word == ">" and opened[-1:] == ["<"]:
            opened.pop()
        elif word == ")":
            while opened and opened.pop() != "(":
                pass
        depths.append(len(opened))
    return depths
