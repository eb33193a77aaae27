"""A page's DPS form against the assembler op's, for api/ir-form and registry/wrong-lowering."""

from collections.abc import Iterator

from ptodoc.analysis.compiler.dps import dps_form, field_kind, unknown_attributes, wrong_count
from ptodoc.model.assembler import DpsForm, Field
from ptodoc.model.assembly import AssemblyForm, FormValue
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note
from ptodoc.model.settings import Settings
from ptodoc.readers.registry.siblings import read_assembler


def against_assembler(facts: Facts, form: AssemblyForm, rule: str, op: str = "") -> Iterator[Finding]:
    mnemonic = facts.settings.api.ir_prefix + form.mnemonic
    if form.style != "DPS" or not (real := dps_form(facts, mnemonic)):
        return
    defined = read_assembler(facts).ops[mnemonic]
    problems = {"operands": "" if form.elided else _operands(form, real, facts.settings)}
    for name in unknown_attributes(facts, list(form.attributes), [defined]):
        problems[name] = f"has the attribute `{name}`, which the assembler's op does not"
    for subject, problem in problems.items():
        if problem:
            yield Finding(
                rule,
                form.place,
                f"this DPS form of {mnemonic} {problem}",
                op or mnemonic,
                related=(Note(defined.place, f"defined as {defined.brief}"),),
                subjects=(f"{mnemonic} {subject}",),
            )


def _operands(form: AssemblyForm, real: DpsForm, settings: Settings) -> str:
    """Scratch operands aside: the assembler may provide them itself."""
    is_scratch = settings.api.is_scratch
    for group, written, defined in (("ins", form.ins, real.ins), ("outs", form.outs, real.outs)):
        if f"{group}(" not in form.text.replace(" ", "") or not (real.text or written):
            continue  # a fragment
        values = [value for value in written if not is_scratch(value.name)]
        fields = tuple(field for field in defined if not is_scratch(field.name))
        # A scratch operand may be passed under any name, and C++ may take any operand in either group.
        spare = len(defined if real.text else real.ins + real.outs) - len(fields)
        if takes := wrong_count(group, len(values) - spare, len(written), fields):
            shown = ", ".join(f"%{value.name}" for value in written)
            return f"has {group}({shown}), and the assembler takes {takes}"
        if real.text and len(values) == len(fields) and (problem := _kinds(values, fields, settings)):
            return problem
    return ""


def _kinds(values: list[FormValue], fields: tuple[Field, ...], settings: Settings) -> str:
    for value, field in zip(values, fields, strict=True):
        kind = field_kind(field, settings)
        if not field.optional and not kinds_agree(value.kind, kind, settings):
            return f"gives a {value.kind} as %{value.name}, where the assembler's `{field.name}` is a {kind}"
    return ""


def kinds_agree(written: str, declared: str, settings: Settings) -> bool:
    """Whether a page's kind may be the declared one. A generic kind stands for any data, but no number."""
    if not written or not declared or written == declared:
        return True
    return declared in settings.api.generic_kinds and written != "scalar"
