"""The project's headers, precompiled for one target on top of the standard library."""

import re
from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

from ptodoc.model.example import Complaint, compiled_targets
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.cpp.compiling.compiler import compile_job
from ptodoc.readers.cpp.parser import libclang, prelude
from ptodoc.readers.cpp.parser.includes import digest_of
from ptodoc.readers.cpp.parser.layers import Layer, standard_flags
from ptodoc.readers.cpp.parser.parse import SECONDS, Job
from ptodoc.readers.cpp.parser.unit import NOT_FOUND

_END = "ptodoc reached the end"
_MOST_ERRORS = 5000
_AROUND = 3  # lines: a declaration's name stands this near to an error in it
_DECLARED = re.compile(
    r"\b(?:struct|class|union|enum(?: class)?|using|define|constexpr [\w:]+(?= \w+ =)) (\w+)"
    r"|(?:^|[\w>&*] )\s*(\w+)\(|^\s*(\w+)(?: = [^;]*)?,?$"
)

# An error in a template's body is silently dropped, with whatever its statement would have instantiated.
# Parsing each body when it is first used brings the error to the units that it concerns, at twice the cost.
_LAZILY = "-fdelayed-template-parsing"
# A template that recurses until a class fits never ends on a class that has an error, and can take gigabytes.
_SHALLOW = "-ftemplate-depth=256"
_UNTIL_ERROR = "-ferror-limit=1"


class Damage(Struct, frozen=True):
    """Errors in a target's declarations. clang drops what they concern, and is silent about its uses."""

    first: Complaint
    near: tuple[str, ...]  # the names that seem to be declared near an error
    names: tuple[str, ...]  # and those in a file that has one, which a stray brace may have moved
    lacking: str  # a header that was not found


class Library(Struct, frozen=True):
    """The project's headers on one target."""

    contents: str  # a digest
    lazy: bool
    damage: Damage | None
    left_out: str = ""  # C++ that keeps out the headers that would swallow those after them


@fact(slow=True)
def read_library(sources: Sources, target: str) -> Library:
    known = sources.settings.api.target_names
    if target not in known:
        remedy = did_you_mean(target, known) or f"The targets are {', '.join(known)}."
        raise Failure(f"`examples.targets` names `{target}`, which is not in `api.targets`", remedy)
    layer = _library_layer(sources, target)
    # A target that is not listed for examples is apt to be damaged. Knowing that spares a build.
    is_listed = target in compiled_targets(sources.settings)
    damage = None if is_listed else _damage(sources, layer)
    with layer.locked():
        lazy = bool(damage or (build := layer.build(flags=[_UNTIL_ERROR])).complaints)
        if lazy:
            damage = _damage(sources, layer) if is_listed else damage
            build = layer.build(flags=_lazy_flags(damage))
        contents = digest_of(layer.identity, build.digest)
        layer.publish(contents)
    left_out = prelude.without_unbalanced(sources, build.included) if damage else ""
    return Library(contents, lazy, damage, left_out)


def _lazy_flags(damage: Damage | None) -> list[str]:
    return [_LAZILY, _SHALLOW] if damage else [_LAZILY]


def _damage(sources: Sources, layer: Layer) -> Damage | None:
    """A body that never closes is skipped in silence, with all that follows it. So the end must speak up."""
    job = Job(
        f'{layer.code}\nstatic_assert(false, "{_END}");',
        layer.beneath,
        options=libclang.SKIP_BODIES | libclang.KEEP_GOING,
        title=layer.title,
        most_complaints=_MOST_ERRORS,
    )
    complaints = compile_job(sources, job, SECONDS).complaints
    first = next(iter(complaints), Complaint("a function's body never closes", 0, 0, None, False))
    if _END in first.message:
        return None
    lacking = next((found[1] for c in complaints if (found := NOT_FOUND.match(c.message))), "")
    places = [c.origin for c in complaints if c.origin and not NOT_FOUND.match(c.message)]
    lines = {path: sources.text(path).split("\n") for path in {at.path for at in places}}
    near = (
        line for at in places for line in lines[at.path][max(at.line - 1 - _AROUND, 0) : at.line + _AROUND]
    )
    return Damage(first, _declared_in(near), _declared_in(chain(*lines.values())), lacking)


def _declared_in(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(
        sorted({found[found.lastindex or 0] for line in lines for found in _DECLARED.finditer(line)})
    )


@fact
def damage_on(sources: Sources, target: str) -> Damage | None:
    """Unlike the library's contents, this stays the same after most edits of the headers."""
    return read_library(sources, target).damage


@fact
def why_incomplete(sources: Sources, target: str) -> str:
    """Why a target's headers cannot answer every question, with the remedy; "" when they can.

    Errors are expected among stand-ins. Elsewhere the headers or the set-up are wrong.
    """
    damage = damage_on(sources, target)
    if damage is None or target in sources.settings.examples.stand_in_targets:
        return ""
    label, rest = sources.settings.api.label(target), "so what depends on it is not judged"
    if NOT_FOUND.match(damage.first.message):
        return (
            f"the headers for {label} include `{damage.lacking}`, which was not found, {rest}; "
            "install it, add its folder to `api.include`, or set CXX to a compiler that has it"
        )
    where = f"{damage.first.origin}: " if damage.first.origin else ""
    return (
        f"the headers have an error for {label} ({where}{damage.first.message}), {rest}; "
        "mend that, list the target in `examples.stand-in-targets`, or pass --no-compile"
    )


def library_flags(sources: Sources, target: str) -> list[str]:
    """The flags that start a unit with the project's headers."""
    library = read_library(sources, target)
    layer = _library_layer(sources, target, library.left_out)
    return layer.ready(library.contents, flags=_lazy_flags(library.damage) if library.lazy else [])


def _library_layer(sources: Sources, target: str, first: str = "") -> Layer:
    title = f"the headers for {sources.settings.api.label(target)}"
    return Layer(sources, title, first + prelude.library(sources, target), standard_flags(sources))
