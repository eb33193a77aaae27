"""api/ir-form."""

from collections.abc import Iterator, Sequence

from ptodoc.analysis.claims.assembly import read_forms
from ptodoc.analysis.op_pages import loose, stem, subjects_of
from ptodoc.checks.registry._forms import against_assembler, kinds_agree
from ptodoc.model.api import Op, Parameter
from ptodoc.model.assembly import AssemblyForm, FormValue
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Outcome, Unchecked
from ptodoc.model.settings import Settings
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.wording import closest
from ptodoc.readers.cpp.headers.header import all_op_names
from ptodoc.readers.registry.siblings import read_assembler

_RULE = "api/ir-form"


def check(facts: Facts, path: str) -> Iterator[Outcome]:
    for op in subjects_of(facts, path):
        forms = [form for form in read_forms(facts, path) if form.headed]
        own = [form for form in forms if _is_form_of(form, op)]
        found = (outcome for form in forms for outcome in _judge(facts, form, own, op))
        # A page repeats a form for each mode of use.
        first: dict[str, Outcome] = {}
        for outcome in found:
            first.setdefault(outcome.message if isinstance(outcome, Finding) else outcome.reason, outcome)
        yield from first.values()


def _judge(
    facts: Facts, form: AssemblyForm, own: Sequence[AssemblyForm], op: Op
) -> Iterator[Finding | Unchecked]:
    api = facts.settings.api
    if form in own:
        problems = {
            "count": _against_intrinsic(form, op, api) or _against_ssa(form, own, op, api),
            "direction": _direction(form, facts.settings),
            "kinds": _kinds(form, op, facts.settings),
            "event": _no_event(form, op, api),
        }
    elif any(other.style == form.style for other in own) or not closest(
        loose(form.mnemonic), map(loose, all_op_names(facts)), 0.8
    ):
        return  # context for the op's own form, or an op of the assembler alone
    elif loose(form.mnemonic) == loose(stem(facts, form.place.path)):
        return  # the page is named after the mnemonic, which the op need not share
    else:
        problems = {
            form.mnemonic: f"this {form.style} form is of {api.ir_prefix}{form.mnemonic}, not of {op.name}"
        }
    if subject := next((subject for subject, problem in problems.items() if problem), ""):
        note = Note(op.place, f"declared as {op.overloads[0].brief}")
        subjects = (f"{form.style} {subject}",)
        yield Finding(_RULE, form.place, problems[subject], op.name, related=(note,), subjects=subjects)
    elif form.style == "DPS" and facts.settings.compiler.assembler:
        assembler = read_assembler(facts)
        if problem := assembler.problem or assembler.off_pin:
            yield Unchecked(form.place, _RULE, f"the form is not held to the assembler's: {problem}")
        else:
            yield from against_assembler(facts, form, _RULE, op.name)


def _is_form_of(form: AssemblyForm, op: Op) -> bool:
    """`mul.acc` is a form of MUL and of MUL_ACC, and `net.send` one of SEND."""
    parts = form.mnemonic.replace("_", ".").split(".")
    names = {loose("".join(parts[start:end])) for start in (0, 1) for end in range(start + 1, len(parts) + 1)}
    return loose(op.name) in names or loose(op.name.partition("_")[0]) in names


def _values(form: AssemblyForm, api: ApiSettings) -> list[str]:
    """The operands, without events, and without the scratch space that the assembler may provide itself."""
    return [
        name for name in form.values if not api.is_event(api.kind_named(name)) and not api.is_scratch(name)
    ]


def _against_intrinsic(form: AssemblyForm, op: Op, api: ApiSettings) -> str:
    if form.elided or loose(form.mnemonic) != loose(op.name):
        return ""
    count = len(_values(form, api))
    operands = [
        [o for o in overload.operands if not o.pack and not api.is_scratch(o.name)]
        for overload in op.overloads
    ]
    # Numbers may be attributes, and template values may be operands.
    fewest = min(
        sum(o.required and o.kind in api.kinds and o.kind != "scalar" for o in each) for each in operands
    )
    most = max(len(each) + overload.explicit for each, overload in zip(operands, op.overloads, strict=True))
    if count < fewest or count > most + (form.style == "SSA"):
        limit = f"at least {fewest}" if count < fewest else f"at most {most}"
        message = f"this {form.style} form has {count} operands and results, and {op.name} takes {limit}"
        has_scratch = any(map(api.is_scratch, form.values))
        return f"scratch space aside, {message}" if has_scratch else message
    return ""


def _against_ssa(form: AssemblyForm, forms: Sequence[AssemblyForm], op: Op, api: ApiSettings) -> str:
    twins = [other for other in forms if other.style == "SSA" and other.mnemonic == form.mnemonic]
    if (
        form.style == "SSA"
        or form.elided
        or not twins
        or any(t.elided or _against_intrinsic(t, op, api) for t in twins)
    ):
        return ""
    count, counts = len(_values(form, api)), [len(_values(twin, api)) for twin in twins]
    if count in counts:
        return ""
    return f"this DPS form of {op.name} has {count} operands and results, and its SSA form has {counts[0]}"


def _direction(form: AssemblyForm, settings: Settings) -> str:
    """An op may read what it writes, so only a source that is written, or a lost destination, is wrong."""
    names = settings.compiler
    if any(names.is_output(value.name) for value in form.outs):
        return ""
    written = next((value.name for value in form.outs if names.is_input(value.name)), "")
    read = next((value.name for value in form.ins if names.is_output(value.name)), "")
    return f"this {form.style} form reads %{read} and writes %{written}" if written and read else ""


def _kinds(form: AssemblyForm, op: Op, settings: Settings) -> str:
    """The form must fit one of the overloads that have as many operands, template values included."""
    if form.elided or loose(form.mnemonic) != loose(op.name):
        return ""
    api = settings.api
    ins, outs = ([v for v in group if v.name in _values(form, api)] for group in (form.ins, form.outs))
    problems = []
    for overload in op.overloads:
        operands = [o for o in overload.operands if not o.pack and not api.is_scratch(o.name)]
        written = [o for o in operands if settings.compiler.is_output(o.name)] or operands[:1]
        read = [o for o in operands if o not in written]
        required = sum(operand.required for operand in read)
        if len(outs) == len(written) and required <= len(ins) <= len(read) + overload.explicit:
            problems.append(_first_misfit(outs, written, "writes", settings) or _misfit(ins, read, settings))
    return f"this {form.style} form {problems[0]}" if problems and all(problems) else ""


def _first_misfit(values: list[FormValue], operands: list[Parameter], verb: str, settings: Settings) -> str:
    for value, operand in zip(values, operands, strict=False):
        declared = operand.kind if operand.kind in settings.compiler.ir_kinds else ""
        if not kinds_agree(value.kind, declared, settings):
            real = f"the intrinsic's `{operand.name}` is a {declared}"
            return f"{verb} a {value.kind} as %{value.name}, where {real}"
    return ""


def _misfit(values: list[FormValue], operands: list[Parameter], settings: Settings) -> str:
    """Assembly may give the inputs in another order, so only too many of one kind are wrong."""
    for kind in {value.kind for value in values} - {""}:
        known = settings.compiler.ir_kinds
        room = sum(kinds_agree(kind, o.kind if o.kind in known else "", settings) for o in operands)
        if sum(value.kind == kind for value in values) > room:
            return _first_misfit(values, operands, "reads", settings)
    return ""


def _no_event(form: AssemblyForm, op: Op, api: ApiSettings) -> str:
    returns_event = all(api.is_event(api.kind_named(" ".join(overload.returns))) for overload in op.overloads)
    if api.ir_event and returns_event and api.ir_event not in form.text:
        return f"{op.name} returns an event, and this {form.style} form has no `{api.ir_event}` result"
    return ""
