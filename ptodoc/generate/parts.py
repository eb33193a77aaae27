"""Renders the parts that a region can hold, unless their facts are unknown."""

from collections.abc import Collection, Sequence

from ptodoc.analysis.op_pages import nearest_namespace, subjects_of
from ptodoc.generate import layout
from ptodoc.generate.constraints import implementing
from ptodoc.generate.part_values import GATHERERS, Unavailable, figure_to_draw, listing
from ptodoc.generate.templating import render
from ptodoc.model.api import Op, last_name
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, fact
from ptodoc.model.region import COMPILED_PARTS, PARTS_OF_THE_PROJECT, Rendered
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.functions.backends import doubt_about
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.headers.header import all_op_names, ops_named, read_api
from ptodoc.readers.cpp.headers.problems import why_ops_unknown


@fact
def read_part(facts: Facts, page: str, part: str, names: tuple[str, ...]) -> Rendered:
    return render_part(facts, page, part, names)


def render_part(
    facts: Facts, page: str, part: str, names: Sequence[str], new: Collection[str] = ()
) -> Rendered:
    """`new` are the files that are about to be written, which may be linked already. So may figures then."""
    if facts.settings.api.headers and (reason := why_ops_unknown(facts)):
        return Rendered(unavailable=reason)
    ops = []
    for name in names:
        if not (op := op_called(facts, name, page)):
            near = suggestion(name, all_op_names(facts))
            return Rendered(mistake=f"there is no op {name}" + (f": did you mean {near}?" if near else ""))
        ops.append(op)
    api = facts.settings.api
    targets = api.target_names if part in ("backends", "backend-matrix") else []
    targets = compiled_targets(facts.settings) if part in ("constraints", "example") else targets
    doubts = {target: doubt for target in targets if (doubt := doubt_about(facts, target))}
    if broken := [doubt.message(t, api.label(t)) for t, doubt in doubts.items() if doubt.place]:
        return Rendered(unavailable=broken[0])
    unknown = tuple((api.label(t), doubt.message(t, api.label(t))) for t, doubt in doubts.items())
    if part in PARTS_OF_THE_PROJECT:
        values = listing(facts, page, ops or read_api(facts).ops, part, new)
        return Rendered(render(facts, part, page, **values), unsure=bool(doubts), unknown=unknown)
    if not (ops := ops or list(subjects_of(facts, page))):
        return Rendered(mistake=f"this is no op's page, so name the op: `ptodoc:{part} OP`")
    for figure in (figure_to_draw(facts, op, page) for op in ops if part == "diagram"):
        if figure and not new and layout.is_vacant(facts, figure):
            return Rendered(mistake=f"{figure} is missing: `ptodoc generate` draws it")
    errors = _errors_in(facts, ops) if part in ("constraints", *COMPILED_PARTS) else {}
    for target, error in errors.items():
        if target not in facts.settings.examples.stand_in_targets:  # among stand-ins, errors are expected
            return Rendered(unavailable=f"the code for {api.label(target)} has an error ({error}); mend that")
    try:
        gathered = [{"op": op.name, **GATHERERS[part](facts, page, op)} for op in ops]
    except Unavailable as lack:
        return Rendered(unavailable=str(lack))
    return Rendered(
        "\n\n".join(filter(None, (render(facts, part, page, **values) for values in gathered))),
        unsure=bool(doubts) or bool(errors),
        unknown=unknown,
        is_filler=all(values.get("is_filler") for values in gathered),
        is_untranslated=any(values.get("is_untranslated") for values in gathered),
    )


def _errors_in(facts: Facts, ops: Sequence[Op]) -> dict[str, str]:
    """By target, an error in the code that the ops reach."""
    contracts = (
        (t, c) for op in ops for t in implementing(facts, op) for c in contracts_of(facts, t, op.qualified)
    )
    return {target: contract.error for target, contract in contracts if contract.error}


def render_if_known(
    facts: Facts, page: str, part: str, names: Sequence[str], new: Collection[str], compile: bool
) -> Rendered | None:
    """A part for a new page, or None if it has to wait for another run."""
    if part in COMPILED_PARTS and not compile:
        return None
    fresh = render_part(facts, page, part, names, new)
    return None if fresh.unavailable or fresh.mistake else fresh


def op_called(facts: Facts, name: str, page: str) -> Op | None:
    """`SEND` or `net::SEND`. Of several, the page's folder picks one, as it does for its title."""
    ops = ops_named(facts, bare) if (bare := last_name(name)) else ()
    fitting = tuple(op for op in ops if f"::{op.qualified}".endswith(f"::{name.removeprefix('::')}"))
    return next(iter(nearest_namespace(fitting, page)), None)


def marker_name(facts: Facts, op: Op) -> str:
    return op.name if len(ops_named(facts, op.name)) == 1 else op.qualified
