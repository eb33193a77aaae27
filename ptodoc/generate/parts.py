"""Renders the parts that a region can hold, unless their facts are unknown."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from ptodoc.analysis.op_pages import nearest_namespace, subjects_of
from ptodoc.generate import layout
from ptodoc.generate.constraints import implementing
from ptodoc.generate.part_values import GATHERERS, Unavailable, Values, backends, figure_to_draw, listing
from ptodoc.generate.regions import Calls, WrittenRegion, noting
from ptodoc.generate.support import calls_to_try, failing_calls
from ptodoc.generate.templating import render
from ptodoc.model.api import Op, last_name
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, fact
from ptodoc.model.region import COMPILED_PARTS, PARTS_OF_THE_PROJECT, SUPPORT_PARTS, Rendered
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.compiling.trial_calls import prepare_calls
from ptodoc.readers.cpp.functions.backends import doubt_about
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.headers.header import all_op_names, ops_named, possible_ops, read_api, why_possible
from ptodoc.readers.cpp.headers.problems import why_ops_unknown


@fact
def read_part(
    facts: Facts, page: str, part: str, names: tuple[str, ...], compile: bool, noted: Calls
) -> Rendered:
    return render_part(facts, page, part, names, (), compile, noted)


def prepare_support(facts: Facts, regions: Iterable[WrittenRegion], more: Iterable[Op] = ()) -> None:
    """Tries in batches the calls that these regions, and those of `more` ops, will ask about."""
    ops = list(more)
    for each in (each for each in regions if each.part in SUPPORT_PARTS):
        page = each.region.place.path
        named = [op for name in each.ops if (op := op_called(facts, name, page))]
        ops += named or _ops_meant(facts, page, each.part)
    if ops:
        prepare_calls(facts, calls_to_try(facts, ops))


def _ops_meant(facts: Facts, page: str, part: str) -> Sequence[Op]:
    """The ops of a marker that names none."""
    return read_api(facts).ops if part in PARTS_OF_THE_PROJECT else subjects_of(facts, page)


def render_part(
    facts: Facts,
    page: str,
    part: str,
    names: Sequence[str],
    new: Collection[str] = (),
    compile: bool = False,
    noted: Calls = (),
) -> Rendered:
    """`new` are the files that are about to be written, which may be linked already. So may figures then.

    `compile` and `noted` matter only to the parts that say which backends have an op.
    """
    if facts.settings.api.headers and (reason := why_ops_unknown(facts)):
        return Rendered(unavailable=reason)
    ops = []
    for name in names:
        if not (op := op_called(facts, name, page)):
            if last_name(name) in possible_ops(facts):
                return Rendered(unavailable=why_possible(name))
            near = suggestion(name, all_op_names(facts))
            return Rendered(mistake=f"there is no op {name}" + (f": did you mean {near}?" if near else ""))
        ops.append(op)
    api = facts.settings.api
    targets = api.target_names if part in SUPPORT_PARTS else []
    targets = compiled_targets(facts.settings) if part in ("constraints", *COMPILED_PARTS) else targets
    doubts = {target: doubt for target in targets if (doubt := doubt_about(facts, target))}
    if broken := [doubt.message(t, api.label(t)) for t, doubt in doubts.items() if doubt.place]:
        return Rendered(unavailable=broken[0])
    unknown = tuple((api.label(t), doubt.message(t, api.label(t))) for t, doubt in doubts.items())
    ops = ops or list(_ops_meant(facts, page, part))
    failing = failing_calls(facts, ops, compile, noted) if part in SUPPORT_PARTS else ()
    for target, name in (call for call in failing if call not in noted):
        if error := next((each.error for each in contracts_of(facts, target, name) if each.error), ""):
            return _broken(facts, target, error)

    def text_of(gathered: Iterable[Values]) -> str:
        texts = (render(facts, part, page, **values) for values in gathered)
        return "\n\n".join(filter(None, (*texts, noting(failing))))

    if part in PARTS_OF_THE_PROJECT:
        text = text_of([listing(facts, page, ops, part, new, failing)])
        hidden = ((f"`{name}`", why_possible(name)) for name in possible_ops(facts))
        return Rendered(text, unsure=bool(doubts), unknown=(*unknown, *hidden))
    if not ops:
        return Rendered(mistake=f"this is no op's page, so name the op: `ptodoc:{part} OP`")
    for figure in (figure_to_draw(facts, op, page) for op in ops if part == "diagram"):
        if figure and not new and layout.is_vacant(facts, figure):
            return Rendered(mistake=f"{figure} is missing: `ptodoc generate` draws it")
    errors = _errors_in(facts, ops) if part in ("constraints", *COMPILED_PARTS) else {}
    for target, error in errors.items():
        if target not in facts.settings.examples.stand_in_targets:  # among stand-ins, errors are expected
            return _broken(facts, target, error)
    gather = partial(backends, failing=failing) if part == "backends" else GATHERERS[part]
    try:
        gathered = [{"op": op.name, **gather(facts, page, op)} for op in ops]
    except Unavailable as lack:
        return Rendered(unavailable=str(lack))
    return Rendered(
        text_of(gathered),
        unsure=bool(doubts) or bool(errors),
        unknown=unknown,
        is_filler=all(values.get("is_filler") for values in gathered),
        is_untranslated=any(values.get("is_untranslated") for values in gathered),
    )


def _broken(facts: Facts, target: str, error: str) -> Rendered:
    label = facts.settings.api.label(target)
    return Rendered(unavailable=f"the code for {label} has an error ({error}); mend that")


def _errors_in(facts: Facts, ops: Sequence[Op]) -> dict[str, str]:
    """By target, an error in the code that the ops reach."""
    contracts = (
        (t, c) for op in ops for t in implementing(facts, op) for c in contracts_of(facts, t, op.qualified)
    )
    return {target: contract.error for target, contract in contracts if contract.error}


def render_if_known(
    facts: Facts,
    page: str,
    part: str,
    names: Sequence[str],
    new: Collection[str],
    compile: bool,
    noted: Calls = (),
) -> Rendered | None:
    """A part for a new page, or None if it has to wait for another run."""
    if part in COMPILED_PARTS and not compile:
        return None
    fresh = render_part(facts, page, part, names, new, compile, noted)
    return None if fresh.unavailable or fresh.mistake else fresh


def op_called(facts: Facts, name: str, page: str) -> Op | None:
    """`SEND` or `net::SEND`. Of several, the page's folder picks one, as it does for its title."""
    ops = ops_named(facts, bare) if (bare := last_name(name)) else ()
    fitting = tuple(op for op in ops if f"::{op.qualified}".endswith(f"::{name.removeprefix('::')}"))
    return next(iter(nearest_namespace(fitting, page)), None)


def marker_name(facts: Facts, op: Op) -> str:
    return op.name if len(ops_named(facts, op.name)) == 1 else op.qualified
