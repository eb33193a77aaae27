"""python/bad-call."""

from collections.abc import Iterator

from ptodoc.analysis.python.arguments import Misfit, bind
from ptodoc.analysis.python.objects import Callee
from ptodoc.analysis.python.readings import Meaning, PythonReading, in_docstrings, in_page
from ptodoc.checks.python._op_calls import op_calls, printed_ir_lines
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.python import ExpressionStep, PythonArgument, PythonParameter, Signature
from ptodoc.model.wording import counted, did_you_mean
from ptodoc.readers.python.bindings import bound_words

_RULE = "python/bad-call"
_PLAIN_TYPES = ("int", "float", "bool", "str", "None")


@fact
def check(facts: Facts, path: str) -> tuple[Finding | Unchecked, ...]:
    return in_page(facts, path, _faults)


def check_project(facts: Facts) -> Iterator[Finding | Unchecked]:
    return in_docstrings(facts, _faults)


def _faults(reading: PythonReading) -> Iterator[Finding | Unchecked]:
    printed_ir = printed_ir_lines(reading)
    for step, called in reading.steps("call"):
        if callee := reading.package.callee(called.thing):
            outcomes = list(_call(reading, step, called, callee))
            if outcomes and called.assumed and step.place.line in printed_ir:
                yield Unchecked(step.place, _RULE, f"`{called.written}` stands in printed IR")
            else:
                yield from outcomes
        elif step.arguments:
            yield Unchecked(step.place, _RULE, f"the parameters of `{called.written}` are not known")
    yield from op_calls(reading)


def _call(
    reading: PythonReading, step: ExpressionStep, called: Meaning, callee: Callee
) -> Iterator[Finding | Unchecked]:
    arguments = []
    for argument in step.arguments:
        if reason := _taken_otherwise(reading, callee, argument.keyword):
            yield Unchecked(argument.place, _RULE, reason)
        else:
            arguments.append(argument)
    yield from _slips_for_parser_keywords(reading, called, callee, arguments)
    tried = [(_misfits(reading, step, arguments, callee, s), s) for s in callee.signatures]
    # The overload that the page most likely meant has the most of its keywords.
    misfits, signature = min(
        tried, key=lambda pair: (sum(m.kind == "unknown" for m in pair[0]), len(pair[0]))
    )
    unknown = [misfit for misfit in misfits if misfit.kind == "unknown"]
    if misfits and (doubt := _doubt(reading, step, called, signature, misfits)):
        yield Unchecked(step.place, _RULE, doubt)
    elif unknown:  # a wrong keyword also leaves its parameter without a value, which is no second fault
        yield _wrong_keywords(reading, step, called.written, callee, signature, unknown)
    elif misfits:
        name, related = called.written, reading.definition(callee.target, called.written)
        subjects = tuple(f"{name} {misfit.kind} {misfit.name}".strip() for misfit in misfits)
        message = f"`{name}` {'; it '.join(_problem(step, signature, misfit) for misfit in misfits)}"
        if not all(set(misfits) <= set(others) for others, _ in tried):
            message, subjects = f"no overload of `{name}` takes these arguments", (f"{name} arguments",)
        yield Finding(_RULE, step.place, message, related=related, subjects=subjects)


def _doubt(
    reading: PythonReading, step: ExpressionStep, called: Meaning, signature: Signature, misfits: list[Misfit]
) -> str:
    """Why a call that does not fit may be no fault."""
    names = {parameter.name for parameter in signature.parameters}
    if unknown := [misfit.name for misfit in misfits if misfit.kind == "unknown"]:
        fitting = sum(argument.keyword in names for argument in step.arguments)
        is_meant = not called.assumed or fitting >= len(unknown)
        if is_meant or not all(reading.is_in_source(keyword) for keyword in unknown):
            return ""
    elif not called.assumed:
        # A sentence lists the parameters, as in `reserve(name, size)`, without minding how they are passed.
        lists_names = all(argument.keyword or argument.name in names for argument in step.arguments)
        is_shorthand = step.in_prose and (lists_names or misfits[0].kind != "surplus")
        return f"the call of `{called.written}` may be shorthand" if is_shorthand else ""
    return f"the page does not say which `{called.written}` it means"


def _taken_otherwise(reading: PythonReading, callee: Callee, keyword: str) -> str:
    """Why a keyword that no signature has may be right."""
    if not keyword.isidentifier() or any(p.name == keyword for s in callee.signatures for p in s.parameters):
        return ""
    if keyword in reading.package.overview.parser_keywords and reading.is_in_dsl(callee.target):
        return f"the DSL's parser may take the keyword `{keyword}`"
    if callee.target.path.endswith(".pyi") and keyword in bound_words(reading.facts):
        return f"the stub lacks the keyword `{keyword}`, but the compiled module may take it"
    return ""


def _slips_for_parser_keywords(
    reading: PythonReading, called: Meaning, callee: Callee, arguments: list[PythonArgument]
) -> Iterator[Finding]:
    """A function that the DSL's parser intercepts may have `**kwargs` only for the parser's keywords."""
    if all(signature.has("**") for signature in callee.signatures) and reading.is_in_dsl(callee.target):
        for keyword, place in ((argument.keyword, argument.place) for argument in arguments):
            remedy = keyword.isidentifier() and did_you_mean(
                keyword, reading.package.overview.parser_keywords
            )
            if remedy and not reading.is_in_source(keyword):
                name = called.written
                message = f"`{name}` takes no keyword `{keyword}`"
                yield Finding(_RULE, place, message, help=remedy, subjects=(f"{name} {keyword}=",))


def _misfits(
    reading: PythonReading,
    step: ExpressionStep,
    arguments: list[PythonArgument],
    callee: Callee,
    signature: Signature,
) -> list[Misfit]:
    pairs, misfits = bind(signature, arguments, step.partial)
    if misfits or step.partial or not callee.target.path.endswith(".pyi"):
        return misfits
    # A compiled function picks its overload by the arguments' types, so there they are part of binding.
    return [Misfit("type", p.name, given) for p, given in pairs if _is_other_type(reading, callee, p, given)]


def _is_other_type(
    reading: PythonReading, callee: Callee, parameter: PythonParameter, argument: PythonArgument
) -> bool:
    """Whether an object that the page has just made fits none of a parameter's types, all of them plain."""
    package = reading.package
    given = reading.meanings[argument.value] if argument.value >= 0 else None
    if not given or given.assumed or not given.thing.exact:
        return False
    lineage = package.lineage(given.thing.target)
    converts = any(package.definition(given.thing, name) for name in ("__int__", "__index__", "__float__"))
    names = [name for name in parameter.annotation.split(" | ") if name not in _PLAIN_TYPES]
    classes = [package.instance_of(callee.target.path, name) for name in names]
    fits = any(not wanted or wanted.target in lineage.classes for wanted in classes)
    return not (fits or converts or lineage.foreign)


def _wrong_keywords(
    reading: PythonReading,
    step: ExpressionStep,
    name: str,
    callee: Callee,
    signature: Signature,
    misfits: list[Misfit],
) -> Finding:
    """One stands at the keyword. Several have one cause, an outdated call, and stand at the call."""
    keywords, (_, first, argument) = [misfit.name for misfit in misfits], misfits[0]
    kinds = {p.kind for s in callee.signatures for p in s.parameters if p.name in keywords}
    problem = f"takes no keyword {' or '.join(f'`{keyword}`' for keyword in keywords)}"
    if kinds & {"either", "keyword"}:
        problem += " together with the others"
    elif kinds == {"positional"} and len(keywords) == 1:
        problem = f"takes `{first}` only by position"
    given = {argument.keyword for argument in step.arguments}
    free = {p.name for p in signature.parameters if p.kind in ("either", "keyword")} - given
    return Finding(
        _RULE,
        argument.place if argument and len(keywords) == 1 else step.place,
        f"`{name}` {problem}",
        related=reading.definition(callee.target, name),
        help=did_you_mean(first, free) if len(keywords) == 1 else "",
        subjects=tuple(f"{name} {keyword}=" for keyword in keywords),
    )


def _problem(step: ExpressionStep, signature: Signature, misfit: Misfit) -> str:
    if misfit.kind == "surplus":
        most = sum(parameter.kind in ("positional", "either") for parameter in signature.parameters)
        given = sum(not argument.keyword for argument in step.arguments)
        return f"takes at most {counted(most, 'positional argument')}, and is given {given}"
    if misfit.kind == "type":
        wanted = next(p.annotation for p in signature.parameters if p.name == misfit.name)
        return f"needs `{misfit.name}` to be `{wanted}`"
    return (
        f"is given `{misfit.name}` twice" if misfit.kind == "twice" else f"needs the argument `{misfit.name}`"
    )
