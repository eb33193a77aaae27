"""api/bad-call."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.api.excuses import Excuses
from ptodoc.analysis.api.scopes import Scopes, ends_with, overload_of
from ptodoc.analysis.api.unseen import other_spellings, unmarked_overloads
from ptodoc.analysis.claims.cpp_names import uses_on
from ptodoc.analysis.op_pages import loose, nearest_namespace
from ptodoc.model.api import Overload, Parameter
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.snippet import Argument, Call
from ptodoc.model.wording import quoted
from ptodoc.readers.cpp.headers.header import ops_named
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page

_RULE = "api/bad-call"
_NUMBERS = ("scalar", "enum", "value")


class _Misfit(Struct, frozen=True):
    distance: int
    message: str
    place: Place
    label: str = ""


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    api, calls = facts.settings.api, read_snippets(facts, path).calls
    excuses = Excuses(facts, path)
    meant = [(call, *_callees(facts, path, call)) for call in calls]
    meant += [(call, overloads, ()) for call, overloads in _member_calls(facts, path)]
    for call, overloads, namesakes in meant:
        if not overloads or not all(_misfit(call, o, api) for o in (*overloads, *namesakes)):
            continue
        if reason := _doubt(facts, path, call, overloads, excuses.is_step(call)):
            yield Unchecked(call.place, _RULE, reason)
            continue
        misfits = [(misfit, o) for o in overloads if (misfit := _misfit(call, o, api))]
        misfit, real = min(misfits, key=lambda pair: pair[0].distance)
        several = len({overload.brief for overload in overloads}) > 1
        note = f"the nearest overload is {real.brief}" if several else f"declared as {real.brief}"
        message = f"no overload fits: {misfit.message}" if several else misfit.message
        written = f"({', '.join(argument.text for argument in call.arguments)})"
        if call.template:
            written = f"<{', '.join(argument.text for argument in call.template)}>{written}"
        related = (Note(real.place, note),)
        finding = Finding(
            _RULE, misfit.place, message, call.name, misfit.label, related, subjects=(written[:80],)
        )
        yield excuses.judged(finding, call)


def _callees(facts: Facts, path: str, call: Call) -> tuple[Sequence[Overload], Sequence[Overload]]:
    """The overloads that a call most likely means, and those that it may mean as well."""
    if ops := tuple(op for op in ops_named(facts, call.name) if call.may_mean(op.namespace)):
        return nearest_namespace(ops, path)[0].overloads, [o for op in ops for o in op.overloads]
    # In a sentence, `Path::trim(n)` more often names a member than it shows a call.
    if not call.namespace or call.setting != "fence":
        return (), ()
    members = _members(facts, call.namespace, call.name)
    return members if any("static" in o.specifiers for o in members) else (), ()


def _member_calls(facts: Facts, path: str) -> Iterator[tuple[Call, list[Overload]]]:
    """The calls on a variable that its fence declares with one of the library's classes."""
    calls = {call.place: call for call in read_snippets(facts, path).member_calls}
    for use in uses_on(read_page(facts, path)) if calls else ():
        place, written = use.places[-1], "::".join(use.names[:-1])
        if not place or place not in calls or use.basis != "declared":
            continue
        # A bare `string` may be the standard library's.
        if ("::" in written or not written.islower()) and (
            members := _members(facts, written, use.names[-1])
        ):
            yield replace(calls[place], namespace=members[0].namespace), members


def _members(facts: Facts, written: str, name: str) -> list[Overload]:
    """The functions of a name in the classes that are written so. None if there may be more."""
    scopes = Scopes(facts)
    owners = scopes.classes(written)
    members = [o for owner in owners for o in scopes.functions(owner, name)]
    return members if members and all(scopes.table.is_complete(owner, name) for owner in owners) else []


def _doubt(facts: Facts, path: str, call: Call, overloads: Sequence[Overload], is_step: bool) -> str:
    """Why a call that fits no overload may be right all the same."""
    api = facts.settings.api
    if call.setting == "sentence" and all(_is_shorthand(call, o, api, is_step) for o in overloads):
        return "it names no data, so it is shorthand and not a call"
    if not facts.settings.claims.assume_own and (reason := _why_not_ours(facts, path, call, overloads)):
        return reason
    if overloads[0].marked:
        is_taken = not all(_misfit(call, o, api) for o in unmarked_overloads(facts, overloads))
        return f"an overload without `{api.macro}` takes it" if is_taken else ""
    others = [*other_spellings(facts, overloads)]
    others += (
        [o for symbol in SymbolTable(facts).named(call.name) for o in overload_of(symbol)]
        if not call.namespace
        else []
    )
    return "another function of that name takes it" if not all(_misfit(call, o, api) for o in others) else ""


def _why_not_ours(facts: Facts, path: str, call: Call, overloads: Sequence[Overload]) -> str:
    if call.setting != "fence":
        return "a sentence or a table need not write a call in full"
    if any(not symbol.overload for symbol in SymbolTable(facts).named(call.name)):
        return "a type or an object has that name too"
    namespace, page = overloads[0].namespace, read_page(facts, path)
    code = page.blocks[page.index_at(call.place.line)].body.text
    is_used = not namespace or f"using namespace {namespace};" in code
    if ends_with(namespace, call.namespace) if call.namespace else is_used:
        return ""
    return f"nothing says that it is the function of {namespace}"


def _is_shorthand(call: Call, real: Overload, api: ApiSettings, is_step: bool) -> bool:
    """As in "`SCALE(-1)`, then `EXP`": a sentence gives the detail that matters and leaves out the data."""
    data = [operand for operand in real.operands if operand.required and operand.kind not in ("", *_NUMBERS)]
    details = [operand for operand in real.operands if operand not in data and not operand.pack]
    if sum(argument.kind not in _NUMBERS for argument in call.arguments) > len(details) and not is_step:
        return False  # in `ADD(a)`, the name can only be data
    names, kinds = {loose(operand.name) for operand in data}, {operand.kind for operand in data}
    given = (a for a in call.arguments if api.is_data(a.text) or a.kind in kinds or loose(a.text) in names)
    return bool(data) and len(call.arguments) < sum(o.required for o in real.operands) and not any(given)


def _misfit(call: Call, real: Overload, settings: ApiSettings) -> _Misfit | None:
    return (None if call.elided else _operand_misfit(call, real, settings)) or _template_misfit(
        call, real, settings
    )


def _operand_misfit(call: Call, real: Overload, settings: ApiSettings) -> _Misfit | None:
    fixed = [operand for operand in real.operands if not operand.pack]
    pack = next((operand for operand in real.operands if operand.pack), None)
    required = sum(operand.required for operand in fixed)
    extra = [a for a in call.arguments[len(fixed) :] if not (pack and _joins(a, pack))]
    clashes = [(a, o) for a, o in zip(call.arguments, fixed, strict=False) if not _fits(a, o, real, settings)]
    passed = min(len(call.arguments), len(fixed)) + len(extra)
    takes = f"{required} to {len(fixed)}" if required < len(fixed) else str(required)
    counts = f"{call.name} takes {takes} operand{'' if takes == '1' else 's'}, this call passes {passed}"
    distance = 1 + 2 * len(clashes) + 3 * (len(extra) + max(0, required - passed))
    if passed < required:
        given = {loose(argument.text) for argument in call.arguments}
        absent = [o.brief for o in fixed if o.required and loose(o.name) not in given][passed - required :]
        return _Misfit(distance, counts, call.place, f"lacks {quoted(absent)}")
    if extra:
        after = f" follow `{fixed[-1].brief}`" if fixed else " be passed"
        label = f"only {pack.kind}s may{after}" if pack else "one operand too many"
        return _Misfit(distance, counts, extra[0].place, label)
    for argument, operand in clashes:
        message = (
            f"`{operand.brief}` of {call.name} is {_a(operand.kind)}, this call passes `{argument.text}`"
        )
        return _Misfit(distance, message, argument.place, f"not {_a(operand.kind)}")
    return None


def _a(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"


def _joins(argument: Argument, pack: Parameter) -> bool:
    """A pack swallows anything as far as C++ overloads go, so its arguments must look the part."""
    return not pack.kind or argument.kind == pack.kind or (argument.declared and not argument.kind)


def _fits(argument: Argument, operand: Parameter, real: Overload, settings: ApiSettings) -> bool:
    if not operand.kind or (not argument.declared and loose(argument.text) == loose(operand.name)):
        return True
    if operand.kind in _NUMBERS and argument.declared:
        return argument.kind in ("", *_NUMBERS)
    if operand.kind in _NUMBERS:  # `tileRows` is no tile, so only a plain name counts against a number
        return not settings.is_data(argument.text) and argument.text not in set(settings.kinds) - {"scalar"}
    if argument.kind in _NUMBERS or settings.is_event(argument.kind):
        return not argument.declared and settings.is_event(argument.kind)
    constrained = any(word in constraint for word in operand.type[:1] for constraint in real.constraints)
    return argument.kind in ("", operand.kind) or (operand.kind in settings.generic_kinds and not constrained)


def _template_misfit(call: Call, real: Overload, settings: ApiSettings) -> _Misfit | None:
    if call.template_elided:
        return None
    for argument, parameter in zip(call.template, real.template, strict=False):
        if parameter.pack:
            break  # it takes all the rest
        is_type = parameter.type == ("typename",)
        if argument.kind == ("value" if is_type else "type"):
            takes = "type" if is_type else "value"
            message = f"`{parameter}` of {call.name} takes a {takes}, not `{argument.text}`"
            return _Misfit(0, message, argument.place)
        typed = (operand for operand in real.operands if operand.type[:1] == (parameter.name,))
        for operand in typed if argument.kind in settings.kinds else ():
            if operand.kind in settings.kinds and not _fits(argument, operand, real, settings):
                message = (
                    f"`{parameter}` of {call.name} is the type of {_a(operand.kind)}, not `{argument.text}`"
                )
                return _Misfit(0, message, argument.place, _a(argument.kind))
    if len(call.template) < real.explicit and call.setting != "sentence":
        head = ", ".join(parameter.brief for parameter in real.template[: real.explicit])
        message = f"{call.name} needs its template arguments written out: {call.name}<{head}>(...)"
        return _Misfit(
            0, message, call.place, f"`{real.template[real.explicit - 1].brief}` cannot be deduced"
        )
    return None
