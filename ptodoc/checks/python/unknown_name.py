"""python/unknown-name."""

from collections.abc import Iterator

from ptodoc.analysis.claims.python_code import page_code
from ptodoc.analysis.python.overview import read_overview
from ptodoc.analysis.python.readings import Meaning, PythonReading, in_docstrings, in_page
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Edit, Finding, Outcome, Skipped, Unchecked
from ptodoc.model.python import ExpressionStep
from ptodoc.model.settings.section import says
from ptodoc.model.wording import folded, suggestion
from ptodoc.readers.cpp.text.type_texts import types_named
from ptodoc.readers.python.bindings import bound_words

_RULE = "python/unknown-name"


@fact
def check(facts: Facts, path: str) -> tuple[Finding | Unchecked | Skipped, ...]:
    skipped = _without_package(facts) if page_code(facts, path).steps else ()
    return (*skipped, *in_page(facts, path, _faults))


def check_project(facts: Facts) -> Iterator[Outcome]:
    yield from _without_package(facts)
    yield from in_docstrings(facts, _faults)


def _without_package(facts: Facts) -> Iterator[Skipped]:
    if read_overview(facts).is_empty:
        roots = ", ".join(facts.settings.python.roots)
        yield Skipped(_RULE, f"there is no Python package in {roots}: check `python.roots`")


def _faults(reading: PythonReading) -> Iterator[Finding | Unchecked]:
    placeholders = reading.facts.settings.names.placeholders
    assigned = {step.name for step in reading.code.steps if step.kind == "store"}
    for step, owner in reading.steps("attribute", "import"):
        is_beginning = (
            step.in_prose and step.name.endswith("_") and step.name[:-1].islower()
        )  # as in `pl.row_`
        if step.name not in assigned and not is_beginning and not says(placeholders, step.name):
            yield from _missing(reading, step, owner)
    for step, owner in reading.steps("store"):
        yield from _read_only(reading, step, owner)
    for step in reading.code.steps:
        if step.kind == "unread" and (reading.meanings[step.of] if step.of >= 0 else reading.free(step.name)):
            yield Unchecked(step.place, _RULE, "the line is pseudo-code, or newer Python than ptodoc runs on")


def _missing(reading: PythonReading, step: ExpressionStep, owner: Meaning) -> Iterator[Finding | Unchecked]:
    package, name = reading.package, f"{owner.written}.{step.name}"
    lacks = package.lacks(owner.thing, step.name)
    if lacks is False:
        return
    is_enum = owner.thing.kind == "class" and package.is_enum(owner.thing.target)
    if lacks is None:
        yield Unchecked(step.place, _RULE, f"`{owner.written}` may have names that its source does not show")
    elif not is_enum and package.is_compiled_thing(owner.thing) and step.name in bound_words(reading.facts):
        yield Unchecked(step.place, _RULE, f"the stub lacks `{name}`, but the compiled module may have it")
    elif not is_enum and _is_dsl_value(reading, owner) and reading.is_in_source(step.name):
        yield Unchecked(step.place, _RULE, f"the DSL's parser may give a meaning to `{name}`")
    elif owner.assumed and not is_enum and reading.is_in_source(step.name):
        yield Unchecked(step.place, _RULE, f"the page does not say which `{owner.written}` it means")
    elif owner.assumed and any(
        step.name in text.words for _, text in types_named(reading.facts, owner.written)
    ):
        yield Unchecked(step.place, _RULE, f"the page may mean `{owner.written}::{step.name}` of the C++")
    else:
        yield _finding(reading, step, owner, "member" if is_enum else "attribute")


def _is_dsl_value(reading: PythonReading, owner: Meaning) -> bool:
    """A kernel is parsed and not run, so the class of a value does not decide what attributes it has."""
    has_dsl = bool(reading.facts.settings.compiler.dsl)
    return has_dsl and owner.thing.kind == "instance" and reading.is_in_dsl(owner.thing.target)


def _finding(reading: PythonReading, step: ExpressionStep, owner: Meaning, kind: str) -> Finding:
    close = suggestion(step.name, reading.package.attributes(owner.thing))
    remedy = f"Did you mean `{owner.written}.{close}`?" if close else ""
    if owner.thing.kind == "module":
        kind, remedy = "name", _elsewhere(reading, step.name) or remedy
    # Mending an import alone would leave the uses of its name behind.
    is_fixable = close and close in remedy and (step.kind != "import" or reading.occurrences(step.name) == 1)
    return Finding(
        _RULE,
        step.place,
        f"`{owner.written}` has no {kind} `{step.name}`",
        related=reading.definition(owner.thing.target, owner.written),
        help=remedy,
        edits=(Edit(step.place, close),) if is_fixable else (),
        unsafe=bool(is_fixable) and (owner.assumed or folded(close) != folded(step.name)),
        subjects=(f"{owner.written}.{step.name}",),
    )


def _elsewhere(reading: PythonReading, name: str) -> str:
    """Where users get the one class or function of that name from."""
    package, targets = reading.package, reading.package.overview.by_name.get(name, [])
    if len(targets) != 1:
        return ""
    parts = package.module_name(targets[0].path).split(".")
    above = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    for written, module in (*reading.aliases.items(), *((module, module) for module in above)):
        path = package.file_of(module)
        if path and name in package.public(path) and package.member(path, name) == targets[0]:
            return f"It is `{written}.{name}`."
    return ""


def _read_only(reading: PythonReading, step: ExpressionStep, owner: Meaning) -> Iterator[Finding]:
    package = reading.package
    if owner.thing.kind != "instance" or owner.assumed or step.in_prose:
        return
    target = package.definition(owner.thing, step.name)
    if target and not package.binding(target).writable:
        name = f"{owner.written}.{step.name}"
        related = reading.definition(target, name)
        yield Finding(_RULE, step.place, f"`{name}` is read-only", related=related, subjects=(f"{name} =",))
