"""Calls of the compiler's ops by their registered names, such as `tile.load(x, offsets)`."""

from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.compiler.dsl import read_dsl
from ptodoc.analysis.python.names import Modules, PythonName
from ptodoc.analysis.python.readings import PythonReading
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.page import Fence
from ptodoc.model.python import ExpressionStep
from ptodoc.model.wording import counted, did_you_mean
from ptodoc.readers.registry.registry import read_registry

_RULE = "python/bad-call"


class Accepted(Struct, frozen=True):
    """What an op, or any wrapper that a page may mean by its name, takes. None stands for no limit."""

    place: Place
    registered: int
    most: int | None
    keywords: tuple[str, ...] | None


@fact
def accepted_by(facts: Facts, op: str) -> Accepted | None:
    registration = read_registry(facts).get(op)
    if not registration:
        return None
    modules = Modules(facts)
    wrappers = [wrapper for wrapper in read_dsl(facts).wrappers if op in wrapper.ops]
    by_wrapper = [(w, modules.binding(PythonName(w.place.path, w.function)).signatures) for w in wrappers]
    signatures = [signature for _, found in by_wrapper for signature in found]
    own = [item.name for item in registration.arguments] + [item.name for item in registration.attributes]
    # Pages shorten `pl.tile.load` to `tile.load`, and the DSL's function may take more than the op.
    spelled = (
        s for w, found in by_wrapper if any(name.endswith(f".{op}") for name in w.names) for s in found
    )
    counts = [sum(p.kind in ("positional", "either") for p in signature.parameters) for signature in spelled]
    # The function of the op's name may take unregistered attributes by position, behind all the arguments.
    for signature in (s for w, found in by_wrapper if op.endswith(f".{w.function}") for s in found):
        required = [p.name for p in signature.parameters if p.is_required and p.kind != "keyword"]
        if all(item.name not in required[len(registration.arguments) :] for item in registration.arguments):
            counts.append(len(required))
    keywords = {*own, *(parameter.name for signature in signatures for parameter in signature.parameters)}
    # An op without registered arguments declares nothing about them.
    is_variadic = not registration.arguments or any(signature.has("*") for signature in signatures)
    return Accepted(
        registration.place,
        len(registration.arguments),
        None if is_variadic else max([len(own), *counts]),
        None if any(signature.has("**") for signature in signatures) else tuple(sorted(keywords)),
    )


@fact
def op_namespaces(facts: Facts) -> tuple[str, ...]:
    return tuple(sorted({op.partition(".")[0] for op in read_registry(facts)}))


def op_calls(reading: PythonReading) -> Iterator[Finding | Unchecked]:
    for step, op, accepted in _called_ops(reading):
        yield from _call(reading, step, op, accepted)


def printed_ir_lines(reading: PythonReading) -> set[int]:
    """The lines of the fences that call an op by its registered name, which no Python program can."""
    calls = {step.place.line for step, _, _ in _called_ops(reading) if not step.in_prose}
    blocks = reading.page().blocks if calls else ()
    fences = (range(block.line, block.end_line + 1) for block in blocks if isinstance(block, Fence))
    return {line for lines in fences if not calls.isdisjoint(lines) for line in lines}


def _called_ops(reading: PythonReading) -> Iterator[tuple[ExpressionStep, str, Accepted]]:
    facts, steps = reading.facts, reading.code.steps
    for step in steps if facts.settings.compiler.registry else ():
        if step.kind == "call" and step.arguments and not reading.meanings[step.of]:
            op = _free_name(steps, step.of)
            if (
                "." in op
                and op.partition(".")[0] in op_namespaces(facts)
                and (accepted := accepted_by(facts, op))
            ):
                yield step, op, accepted


def _free_name(steps: tuple[ExpressionStep, ...], index: int) -> str:
    """The dotted name that a step ends, if the page never binds its first part."""
    parts = []
    while steps[index].kind == "attribute":
        parts.append(steps[index].name)
        index = steps[index].of
    return ".".join([steps[index].name, *reversed(parts)]) if steps[index].kind == "name" else ""


def _call(reading: PythonReading, step: ExpressionStep, op: str, accepted: Accepted) -> Iterator[Finding]:
    related = (Note(accepted.place, f"{op} is registered"),)
    given = sum(not argument.keyword for argument in step.arguments)
    if accepted.most is not None and given > accepted.most:
        message = (
            f"`{op}` is registered with {counted(accepted.registered, 'argument')}, and is given {given}"
        )
        yield Finding(_RULE, step.place, message, op, related=related, subjects=("surplus",))
    if accepted.keywords is None:
        return
    for argument in step.arguments:
        keyword = argument.keyword
        if keyword.isidentifier() and keyword not in (
            *accepted.keywords,
            *reading.package.overview.parser_keywords,
        ):
            message, remedy = (
                f"`{op}` has no argument or attribute `{keyword}`",
                did_you_mean(keyword, accepted.keywords),
            )
            yield Finding(
                _RULE, argument.place, message, op, related=related, help=remedy, subjects=(f"{keyword}=",)
            )
