"""Instantiates an op for each element type, and reads the answer from what clang says or does not say."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.api import Overload, last_name
from ptodoc.model.dtype import COLUMN_MAJOR, TypeVerdicts, Verdict
from ptodoc.model.example import Complaint, compiled_targets
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.finding import Note
from ptodoc.readers.cpp.compiling.compiler import run
from ptodoc.readers.cpp.compiling.element_types import (
    UNLISTED_TEMPLATE,
    read_types,
    synonyms_in,
    using_directive,
)
from ptodoc.readers.cpp.compiling.recipes import ProbeCall, calls
from ptodoc.readers.cpp.functions.backends import may_have, why_set_up_wrongly
from ptodoc.readers.cpp.headers.header import ops_named
from ptodoc.readers.cpp.parser.parse import Job
from ptodoc.readers.cpp.parser.precompiled import library_flags, read_library
from ptodoc.readers.cpp.parser.toolchain import compiler_problem

_SECONDS = 60
_COMMON = 3  # types
_UNLISTED = "unlisted"  # a type that is like an accepted one in all but its name
_GAVE_UP = Complaint("clang gave up", 0, 0, None, False)

# Every probe is a template, so that clang instantiates them one after another, each to its end.
_HEAD = """\
template <class T> T& ptodoc_operand();
{classes}
{using}
template <class ptodoc_t, bool ptodoc_on = false> void ptodoc_rows() {{ {rows}; }}
template <class ptodoc_t, bool ptodoc_on = false> void ptodoc_columns() {{ {columns}; }}
"""
_CHANGED = (
    "template <class T, bool on> struct {name} : T {{"
    " static constexpr auto {member} = on ? {value} : T::{member}; }};"
)
FIRST_LINE = _HEAD.count("\n") + 1

Errors = dict[str, list[Complaint]]


class Trial(Struct, frozen=True):
    varied: tuple[str, ...]  # the operands that were given each type
    passing: tuple[str, ...]


@fact
def read_probes(sources: Sources, op: str) -> dict[str, TypeVerdicts]:
    """The types to offer for an op, on each target that was probed. Empty where nothing is known.

    Where only a size is asserted, the vendor's intrinsics have the last word, so no type is "accepted".
    """
    found = {}
    for target in compiled_targets(sources.settings):
        if (row := read_probe(sources, target, op)) and may_have(sources, target, op):
            if target in sources.settings.examples.stand_in_targets and not row.by_name:
                row = replace(row, dtypes=row.dtypes | dict.fromkeys(row.accepted, "unknown"))
            found[target] = row
    return found


@fact
def try_types(
    sources: Sources, target: str, op: str, line: int, fitting: str, names: tuple[str, ...]
) -> Trial | None:
    """Instantiate the overload at a line for a few types. None unless some call passes for `fitting`."""
    prober = Prober(sources, target)
    for overload in (each for each in overloads_on(sources, op, target) if each.place.line == line):
        for call in calls(overload, sources.settings.dtypes.recipes):
            errors = prober.errors(overload, call, [fitting, *names], unless_failing=fitting)
            if not errors[fitting]:
                return Trial(call.varied, tuple(name for name in names if not errors[name]))
    return None


@fact
def try_members(
    sources: Sources, target: str, op: str, line: int, changes: tuple[tuple[str, str, str], ...]
) -> bool | None:
    """Whether the overload at a line compiles with each change: an operand, its member and another value.

    None unless some call compiles without the changes.
    """
    overloads = [each for each in overloads_on(sources, op, target) if each.place.line == line]
    if not overloads or not sources.settings.dtypes.recipes or compiler_problem(sources):
        return None
    return Prober(sources, target).with_members(overloads[0], changes)


def overloads_on(facts: Facts, name: str, target: str) -> list[Overload]:
    """The overloads of a qualified op that a target declares. None are known if it is set up wrongly."""
    if why_set_up_wrongly(facts, target):
        return []
    ops = [op for op in ops_named(facts, last_name(name)) if op.qualified == name]
    return [overload for op in ops for overload in op.overloads if target in overload.targets]


def _covered(sources: Sources, name: str, target: str) -> list[Overload]:
    """All or none: an overload that no recipe covers may take other types, and then there is no one list."""
    overloads = overloads_on(sources, name, target)
    return overloads if all(any(calls(o, sources.settings.dtypes.recipes)) for o in overloads) else []


@fact
def read_probe(sources: Sources, target: str, name: str) -> TypeVerdicts | None:
    """Instantiate the op with every operand of one type, for each type."""
    overloads = _covered(sources, name, target)
    if not overloads or compiler_problem(sources):
        return None
    prober = Prober(sources, target)
    rows = [row for overload in overloads if (row := prober.row(overload))]
    # An overload that leaves its types to the vendor says nothing against one that names them.
    if any(row.by_name for row in rows):
        rows = [row for row in rows if row.by_name or row.accepted]
    return _agreed(rows)


class Prober:
    """Compiles calls that the recipes make, on one target."""

    def __init__(self, sources: Sources, target: str) -> None:
        self.settings = sources.settings.dtypes
        self.sources = sources
        self.flags = library_flags(sources, target)
        self.absent = self.settings.absent.get(target, ())
        self.types = read_types(sources, target)
        self.sound = read_library(sources, target).damage is None
        # Only here does any error prove that a type is rejected.
        self.native = self.sound and target not in sources.settings.examples.stand_in_targets

    def attempts(self, overload: Overload) -> Iterator[str]:
        """The code of one call after another: each recipe with the most widely accepted types."""
        for call in calls(overload, self.settings.recipes):
            head = self._head(overload, call)
            for name in list(self.types)[:_COMMON]:
                yield _unit(head, [f"ptodoc_rows<{name}>"])

    def errors_of(self, code: str) -> list[Complaint]:
        result = run(self.sources, Job(code, self.flags, first_line=FIRST_LINE), _SECONDS)
        return result.complaints if result else [_GAVE_UP]

    def errors(
        self, overload: Overload, call: ProbeCall, names: Sequence[str], unless_failing: str
    ) -> Errors:
        """The errors of the call with each type, unless it fails with that one."""
        head, errors = self._head(overload, call), Errors()
        while not errors.get(unless_failing) and (waiting := [name for name in names if name not in errors]):
            errors |= self._round(head, {name: f"ptodoc_rows<{name}>" for name in waiting})
        return errors

    def with_members(self, overload: Overload, changes: Sequence[tuple[str, str, str]]) -> bool | None:
        """A class that derives from the operand's hides the member. One that hides nothing is tried first."""
        written = {parameter.name for parameter in overload.template[: overload.explicit]}
        if any(written.intersection(operand.type) for operand in overload.operands):
            return None  # the operand would be converted to the type that the call writes out
        classes, wrappers = "", dict[str, str]()
        for operand, member, value in changes:
            name = f"ptodoc_{member}_{value}".replace("-", "_")
            is_literal = value in ("true", "false") or not value.isidentifier()
            code = f"decltype(T::{member})({value})" if is_literal else f"decltype(T::{member})::{value}"
            classes += "" if f" {name} " in classes else _CHANGED.format(name=name, member=member, value=code)
            wrappers[operand] = f"{name}<{wrappers.get(operand, '{}')}, ptodoc_on>"
        for call in calls(overload, self.settings.recipes, wrappers):
            head = self._head(overload, call, classes)
            for name in list(self.types)[:_COMMON]:
                usual, changed = self._compile(head, [f"ptodoc_rows<{name}>", f"ptodoc_rows<{name}, true>"])
                if not usual:
                    return not changed
        return None

    def row(self, overload: Overload) -> TypeVerdicts | None:
        """An overload's verdicts by type.

        Under a recipe that does not fit, a type or two may pass by luck.
        """
        narrow = []
        for call in calls(overload, self.settings.recipes):
            if row := self._try(overload, call):
                passing = [name for name, verdict in row.dtypes.items() if verdict != "rejected"]
                if len(passing) > 2 or passing == list(self.types)[:2]:
                    return row
                # A type list is one assertion. A second one is about an operand that the recipe got wrong.
                if len({note.place for name, note in row.assertions.items() if name in row.dtypes}) <= 1:
                    narrow.append((len(passing), row))
        most = max((count for count, _ in narrow), default=0)
        return _agreed([row for count, row in narrow if count == most])

    def _head(self, overload: Overload, call: ProbeCall, classes: str = "") -> str:
        layouts = [*self.settings.layouts, "", ""]
        rows, columns = (call.code.safe_substitute(dtype="ptodoc_t", layout=layout) for layout in layouts[:2])
        classes, using = UNLISTED_TEMPLATE + classes, using_directive(overload.namespace)
        return _HEAD.format(classes=classes, using=using, rows=rows, columns=columns if layouts[1] else "")

    def _try(self, overload: Overload, call: ProbeCall) -> TypeVerdicts | None:
        head = self._head(overload, call)
        probes = {name: f"ptodoc_rows<{name}>" for name in self.types if name not in self.absent}
        errors = self._round(head, probes)
        while errors.keys() < probes.keys() and all(errors.values()):
            errors |= self._round(head, {name: code for name, code in probes.items() if name not in errors})
        passing = next((name for name, found in errors.items() if not found), "")
        if not passing:
            return None
        if "$layout" in call.code.template and len(self.settings.layouts) > 1:
            probes[COLUMN_MAJOR] = f"ptodoc_columns<{passing}>"
        probes[_UNLISTED] = f"ptodoc_rows<ptodoc_unlisted<{passing}>>"
        while waiting := {name: code for name, code in probes.items() if name not in errors}:
            errors |= self._round(head, waiting)
        return replace(self._read(errors), varied=call.varied)

    def _round(self, head: str, probes: Mapping[str, str]) -> Errors:
        """clang reports an error in shared code only once, so silence after an error settles nothing."""
        found = self._compile(head, list(probes.values()))
        first_failure = next((at for at, complaints in enumerate(found) if complaints), len(found))
        return {name: found[at] for at, name in enumerate(probes) if found[at] or at < first_failure}

    def _compile(self, head: str, probes: Sequence[str]) -> list[list[Complaint]]:
        found: list[list[Complaint]] = [[] for _ in probes]
        for complaint in self.errors_of(_unit(head, probes)):
            at = complaint.line - FIRST_LINE
            for complaints in found[at : at + 1] if 0 <= at < len(found) else found:
                complaints.append(complaint)
        return found

    def _read(self, errors: Errors) -> TypeVerdicts:
        asserted = {name: c for name, found in errors.items() for c in reversed(found) if c.assertion}
        refusing_unlisted = {complaint.origin for complaint in errors.pop(_UNLISTED) if complaint.assertion}
        asserted.pop(_UNLISTED, None)
        refusing_listed = {
            c.origin for name in self.settings.aliases for c in errors.get(name, ()) if c.assertion
        }
        by_name = bool(refusing_unlisted & refusing_listed if refusing_listed else refusing_unlisted)
        # Where no assertion looks at the type, the vendor's intrinsics decide, and stand-ins take anything.
        checked = self.native or by_name or bool(refusing_listed)
        # An error in the headers may keep clang from an assertion, but not from one the unlisted type met.
        trusted = self.sound or by_name
        dtypes: dict[str, Verdict] = {}
        for name in self.settings.aliases:
            if name in self.absent:
                dtypes[name] = "rejected"
            elif name in self.types:
                dtypes[name] = self._verdict(errors[name], trusted) if checked else "unknown"
        column_major = (
            self._verdict(errors[COLUMN_MAJOR], self.sound) if COLUMN_MAJOR in errors else "unknown"
        )
        causes = {name: found[0] for name, found in errors.items() if found and self.native} | asserted
        notes = {name: Note(c.origin, "checked") for name, c in causes.items() if c.origin}
        return TypeVerdicts(dtypes, column_major, notes, by_name, synonyms_in(self.types))

    def _verdict(self, errors: Sequence[Complaint], trusted: bool) -> Verdict:
        if not errors:
            return "accepted" if trusted else "unknown"
        certain = (error.assertion or (self.native and error is not _GAVE_UP) for error in errors)
        return "rejected" if any(certain) else "unknown"


def _unit(head: str, probes: Sequence[str]) -> str:
    return head + "".join(f"void ptodoc_{at}() {{ {probe}(); }}\n" for at, probe in enumerate(probes))


def _agreed(rows: Sequence[TypeVerdicts]) -> TypeVerdicts | None:
    """What all overloads say. Where they differ, a page's list may be about either."""
    if not rows:
        return None
    first, *others = rows
    for other in others:
        first = replace(
            first,
            dtypes={
                name: v if other.dtypes.get(name) == v else "unknown" for name, v in first.dtypes.items()
            },
            column_major=first.column_major if first.column_major == other.column_major else "unknown",
            by_name=first.by_name and other.by_name,
            varied=(*first.varied, *other.varied),
        )
    return first
