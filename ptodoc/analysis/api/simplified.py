"""The ways in which a guide shortens a declaration without misleading a caller."""

from collections.abc import Sequence

from ptodoc.analysis.api.meant import Meant
from ptodoc.analysis.api.overload_match import Difference
from ptodoc.analysis.api.scopes import is_private
from ptodoc.model.api import Overload, Tokens


def is_counterpart(meant: Meant, real: Overload) -> bool:
    """Whether the nearest overload is the one, or of the family, that a declaration is meant for."""
    page, others = meant.shown.overload, {*meant.overloads, *meant.namesakes} - {real}
    sizes = len(page.operands), len(real.operands)
    if is_private(real.namespace) or (sizes[0] != sizes[1] and any(o.pack for o in real.operands)):
        return False
    if page.name.startswith("operator") and not (meant.shown.owner or meant.shown.qualifier):
        return False  # every class has the same few
    names = [operand.name for operand in page.operands]
    shares_name = any(operand.name in names for operand in real.operands)
    if sizes[0] != sizes[1] and meant.is_loose and not shares_name:
        return False
    alike = [each for each in (real, *others) if len(each.operands) == len(names)]
    named_alike = [each for each in alike if [operand.name for operand in each.operands] == names]
    if not others or [real] in (alike, named_alike):
        return True
    # Overloads for several types share their operands' names. Whichever is meant, it has to fit one.
    is_stated_member = meant.is_stated and bool(meant.owners)
    return is_stated_member and len(names) > 1 and all(names) and real in named_alike


def only_simplifies(meant: Meant, real: Overload, found: Sequence[Difference]) -> bool:
    """Whether the page says less than the header, and nothing that a caller would find untrue."""
    page = meant.shown.overload
    filled_in = {p.name for p in real.template} - {p.name for p in page.template}
    if len(page.template) >= len(real.template):
        filled_in = set()  # the page only has other names for them

    def is_simpler(shown: Tokens, declared: Tokens) -> bool:
        """Whether a type is only written more briefly, or stands for a template parameter."""
        unqualified = {word for before, word in zip(("", *shown), shown, strict=False) if before != "::"}
        is_respelt = (shown != declared or bool(filled_in)) and _bare(shown) == _bare(declared)
        return is_respelt or bool(filled_in.intersection(declared) - unqualified)

    def is_harmless(difference: Difference) -> bool:
        mine, theirs = difference.shown, difference.real
        if difference.what == "qualifier":
            is_static = difference.word == "const" and "static" in real.specifiers
            is_macro = difference.word == "noexcept" and "noexcept?" in page.qualifiers
            return is_static or is_macro or difference.word in real.qualifiers
        if difference.what == "returns":
            return is_simpler(page.returns, real.returns)
        if difference.part == "template parameter":  # unless a caller has to write it out
            parameter = mine or theirs
            return parameter is not None and (
                not parameter.required or parameter.name in (*page.deduced, *real.deduced)
            )
        if mine and theirs and difference.what == "type":
            is_passed_alike = _by_value(mine.type) == _by_value(theirs.type)
            return is_passed_alike or is_simpler(mine.type, theirs.type)
        return difference.what == "default" and mine is not None and not mine.default

    # One declaration with a default may stand for two overloads.
    required = sum(operand.required for operand in page.operands)
    has_more_defaults = required < sum(operand.required for operand in real.operands) == len(page.operands)
    is_merged = has_more_defaults and any(len(other.operands) == required for other in meant.overloads)
    return is_merged or all(is_harmless(difference) for difference in found if difference.is_proven)


def _by_value(type_: Tokens) -> list[str]:
    """`T`, `const T&` and `T&&` take much the same arguments, and `T&` does not."""
    words = _bare(type_)
    if words[-1:] == ["&"] and "const" in words:
        return [word for word in words[:-1] if word != "const"]
    return words[:-1] if words[-1:] == ["&&"] else words


def _bare(type_: Tokens) -> list[str]:
    """`Queue::Event` as `Event`."""
    pairs = zip(type_, (*type_[1:], ""), strict=False)
    return [word for word, after in pairs if word not in ("::", "typename") and after != "::"]
