"""Instantiates an op for each element type, and reads the answer from what clang says or does not say."""

from collections.abc import Mapping, Sequence
from string import Template

from msgspec.structs import replace

from ptodoc.model.api import Overload
from ptodoc.model.dtype import COLUMN_MAJOR, Row, Verdict
from ptodoc.model.example import Complaint, compiled_targets
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Note
from ptodoc.readers.cpp.compiler import Job, run
from ptodoc.readers.cpp.header import ops_named, read_api
from ptodoc.readers.cpp.precompiled import bare_flags, library_flags, read_library, why_incomplete
from ptodoc.readers.cpp.recipes import calls
from ptodoc.readers.cpp.toolchain import compiler_problem

_SECONDS = 60
_STRANGER = "stranger"  # a type that is like an accepted one in all but its name
_GAVE_UP = Complaint("clang gave up", 0, 0, None, False)

# Every probe is a template, so that clang instantiates them one after another, each to its end.
_HEAD = """\
template <class T> T& ptodoc_operand();
template <class T> struct ptodoc_stranger {{ T bits; ptodoc_stranger(double = 0); operator T() const; }};
{using}
template <class ptodoc_t> void ptodoc_rows() {{ {rows}; }}
template <class ptodoc_t> void ptodoc_columns() {{ {columns}; }}
"""
_FIRST_LINE = _HEAD.count("\n") + 1

Errors = dict[str, list[Complaint]]


@fact
def read_probes(sources: Sources, op: str) -> dict[str, Row]:
    """An op's row on each target that was probed. Empty where nothing is known."""
    rows = {target: read_probe(sources, target, op) for target in compiled_targets(sources.settings)}
    return {target: row for target, row in rows.items() if row}


@fact(slow=True)
def is_sound(sources: Sources, target: str) -> bool:
    """Whether the target's headers, once precompiled, are free of errors in declarations."""
    return read_library(sources, target).damage is None


@fact
def has_recipes(sources: Sources, op: str) -> bool:
    """Whether any recipe covers the op. Without one, no probe tells anything."""
    return any(_covered(sources, op, target) for target in compiled_targets(sources.settings))


def _covered(sources: Sources, name: str, target: str) -> list[Overload]:
    """All or none: an overload that no recipe covers may take other types, and then there is no one list."""
    ops = [op for op in ops_named(sources, name.rpartition("::")[2]) if op.qualified == name]
    overloads = [overload for op in ops for overload in op.overloads if target in overload.targets]
    return overloads if all(any(calls(o, sources.settings.dtypes.recipes)) for o in overloads) else []


@fact
def read_probe(sources: Sources, target: str, name: str) -> Row | None:
    if not (overloads := _covered(sources, name, target)):
        return None
    if compiler_problem(sources) or why_incomplete(sources, target):
        return None
    return _row(_Prober(sources, target, bare=False), overloads)


@fact
def surely_accepted(sources: Sources, target: str, name: str) -> list[str]:
    """Some of the types that an op takes, far cheaper than a probe where nothing else is compiled.

    Without the standard layer, an error may be for the lack of it. So only what passes is told.
    """
    overloads = _covered(sources, name, target)
    if not overloads or not bare_flags(sources, target):
        return []
    row = _row(_Prober(sources, target, bare=True), overloads)
    return row.accepted if row else []


def _row(prober: "_Prober", overloads: list[Overload]) -> Row | None:
    rows = [row for overload in overloads if (row := prober.row(overload))]
    # An overload that leaves its types to the vendor says nothing against one that names them.
    if any(row.by_name for row in rows):
        rows = [row for row in rows if row.by_name or row.accepted]
    return _agreed(rows)


@fact
def read_types(sources: Sources, target: str) -> dict[str, bool]:
    """The element types that a target has, each with whether it only renames an earlier one."""
    return _types(sources, library_flags(sources, target))


def _types(sources: Sources, flags: list[str]) -> dict[str, bool]:
    names = list(sources.settings.dtypes.aliases)
    namespaces = sorted({op.namespace.partition("::")[0] for op in read_api(sources).ops})
    lines = [f"{''.join(map(_using, namespaces))} template <class T> struct ptodoc_once;"]
    lines += [f"template <> struct ptodoc_once<{name}> {{}};" for name in names]
    result = run(sources, Job("\n".join(lines), flags), _SECONDS)
    said = {c.line: c.message for c in reversed(result.complaints)} if result else {}
    found = ((name, said.get(line)) for line, name in enumerate(names, 2))
    return {name: bool(error) for name, error in found if not error or error.startswith("redefinition")}


def _using(namespace: str) -> str:
    return f"using namespace {namespace.partition('::')[0]};" if namespace else ""


class _Prober:
    def __init__(self, sources: Sources, target: str, bare: bool) -> None:
        self.settings = sources.settings.dtypes
        self.sources = sources
        self.flags = (bare_flags if bare else library_flags)(sources, target)
        self.absent = self.settings.absent.get(target, ())
        self.types = _types(sources, self.flags) if bare else read_types(sources, target)
        self.native = target not in sources.settings.examples.stand_in_targets
        self.sound = bare or is_sound(sources, target)

    def row(self, overload: Overload) -> Row | None:
        """Under a recipe that does not fit, errors are about shapes, and a type or two may pass by luck."""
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

    def _try(self, overload: Overload, call: Template) -> Row | None:
        layouts = [*self.settings.layouts, "", ""]
        rows, columns = (call.safe_substitute(dtype="ptodoc_t", layout=layout) for layout in layouts[:2])
        head = _HEAD.format(
            using=_using(overload.namespace), rows=rows, columns=columns if layouts[1] else ""
        )
        probes = {name: f"ptodoc_rows<{name}>" for name in self.types if name not in self.absent}
        errors = self._round(head, probes)
        while errors.keys() < probes.keys() and all(errors.values()):
            errors |= self._round(head, {name: code for name, code in probes.items() if name not in errors})
        passing = next((name for name, found in errors.items() if not found), "")
        if not passing:
            return None
        if "$layout" in call.template and layouts[1]:
            probes[COLUMN_MAJOR] = f"ptodoc_columns<{passing}>"
        probes[_STRANGER] = f"ptodoc_rows<ptodoc_stranger<{passing}>>"
        while waiting := {name: code for name, code in probes.items() if name not in errors}:
            errors |= self._round(head, waiting)
        return self._read(errors)

    def _round(self, head: str, probes: Mapping[str, str]) -> Errors:
        """clang reports an error in shared code only once, so silence after an error settles nothing."""
        found = self._compile(head, list(probes.values()))
        first_failure = next((at for at, complaints in enumerate(found) if complaints), len(found))
        return {name: found[at] for at, name in enumerate(probes) if found[at] or at < first_failure}

    def _compile(self, head: str, probes: Sequence[str]) -> list[list[Complaint]]:
        lines = (f"void ptodoc_{at}() {{ {probe}(); }}\n" for at, probe in enumerate(probes))
        job = Job(head + "".join(lines), self.flags, first_line=_FIRST_LINE)
        result = run(self.sources, job, _SECONDS)
        found: list[list[Complaint]] = [[] for _ in probes]
        for complaint in result.complaints if result else [_GAVE_UP]:
            at = complaint.line - _FIRST_LINE
            for complaints in found[at : at + 1] if 0 <= at < len(found) else found:
                complaints.append(complaint)
        return found

    def _read(self, errors: Errors) -> Row:
        asserted = {name: c for name, found in errors.items() for c in reversed(found) if c.assertion}
        stranger = {complaint.origin for complaint in errors.pop(_STRANGER) if complaint.assertion}
        asserted.pop(_STRANGER, None)
        picky = {c.origin for name in self.settings.aliases for c in errors.get(name, ()) if c.assertion}
        by_name = bool(stranger & picky or (stranger and not picky))
        # Where no assertion looks at the type, the vendor's intrinsics decide, and stand-ins take anything.
        checked = self.native or by_name or bool(picky)
        dtypes: dict[str, Verdict] = {}
        for name in self.settings.aliases:
            if name in self.absent:
                dtypes[name] = "rejected"
            elif name in self.types:
                dtypes[name] = self._verdict(errors[name]) if checked else "unknown"
        column_major = self._verdict(errors[COLUMN_MAJOR]) if COLUMN_MAJOR in errors else "unknown"
        causes = {name: found[0] for name, found in errors.items() if found and self.native} | asserted
        notes = {name: Note(c.origin, "checked") for name, c in causes.items() if c.origin}
        return Row(
            dtypes, column_major, notes, by_name, tuple(name for name, same in self.types.items() if same)
        )

    def _verdict(self, errors: Sequence[Complaint]) -> Verdict:
        if not errors:
            return "accepted" if self.sound else "unknown"
        certain = (error.assertion or (self.native and error is not _GAVE_UP) for error in errors)
        return "rejected" if any(certain) else "unknown"


def _agreed(rows: Sequence[Row]) -> Row | None:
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
        )
    return first
