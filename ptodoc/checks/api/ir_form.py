"""api/ir-form."""

from collections.abc import Iterator, Sequence

from ptodoc.analysis.claims.assembly import read_forms
from ptodoc.analysis.op_pages import loose, subjects_of
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.snippet import IrForm
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.header import all_op_names


def check(facts: Facts, path: str) -> Iterator[Finding]:
    api = facts.settings.api
    for op in subjects_of(facts, path):
        forms = read_forms(facts, path)
        own = [form for form in forms if _is_form_of(form, op)]
        said: set[str] = set()
        for form in forms:
            peers = [other for other in own if other.style == form.style]
            if form in own:
                problem = (
                    _against_intrinsic(form, op, api)
                    or _against_ssa(form, own, op, api)
                    or _no_event(form, op, api)
                )
            elif peers or not suggestion(loose(form.mnemonic), map(loose, all_op_names(facts)), 0.8):
                continue  # context for the op's own form, or an op of the assembler alone
            else:
                problem = f"this {form.style} form is of {api.ir_prefix}{form.mnemonic}, not of {op.name}"
            if problem and problem not in said:
                said.add(problem)
                note = Note(op.place, f"declared as {op.overloads[0].brief}")
                yield Finding("api/ir-form", form.place, problem, op.name, related=(note,))


def _is_form_of(form: IrForm, op: Op) -> bool:
    """`tmatmul.acc` is a form of TMATMUL and of TMATMUL_ACC, and `comm.tput` one of TPUT."""
    parts = form.mnemonic.replace("_", ".").split(".")
    names = {loose("".join(parts[start:end])) for start in (0, 1) for end in range(start + 1, len(parts) + 1)}
    return loose(op.name) in names or loose(op.name.partition("_")[0]) in names


def _values(form: IrForm, api: ApiSettings) -> list[str]:
    """The operands, without events, and without the scratch space that the assembler may provide itself."""
    return [name for name in form.values if api.kind_named(name) != "event" and not api.is_scratch(name)]


def _against_intrinsic(form: IrForm, op: Op, api: ApiSettings) -> str:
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


def _against_ssa(form: IrForm, forms: Sequence[IrForm], op: Op, api: ApiSettings) -> str:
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


def _no_event(form: IrForm, op: Op, api: ApiSettings) -> str:
    returns_event = all(api.kind_named(" ".join(overload.returns)) == "event" for overload in op.overloads)
    if api.ir_event and returns_event and api.ir_event not in form.text:
        return f"{op.name} returns an event, and this {form.style} form has no `{api.ir_event}` result"
    return ""
