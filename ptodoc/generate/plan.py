"""Everything that `ptodoc generate` would change, worked out before anything is written."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from ptodoc.analysis.op_pages import are_op_pages_wanted, subjects_of
from ptodoc.analysis.renames import former_name
from ptodoc.analysis.twins.pairs import CHINESE, twin_path
from ptodoc.generate import layout, pages, twins
from ptodoc.generate.adoption import adopt
from ptodoc.generate.comments import summary_of
from ptodoc.generate.diagram import drawing, is_untouched
from ptodoc.generate.entries import enter
from ptodoc.generate.example import example_of
from ptodoc.generate.part_values import figure_to_draw, why_not_compiling
from ptodoc.generate.parts import op_called, prepare_support, read_part, render_if_known, render_part
from ptodoc.generate.regions import WrittenRegion, read_regions
from ptodoc.generate.twins import Twin
from ptodoc.model import patterns
from ptodoc.model.api import Op
from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Edit, Note, Place
from ptodoc.model.region import COMPILED_PARTS, PARTS_OF_THE_PROJECT
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.cpp.headers.header import all_op_names, read_api
from ptodoc.readers.cpp.headers.problems import why_ops_unknown
from ptodoc.readers.registry.siblings import intrinsics_problem, read_assembler
from ptodoc.workspace.edits import with_edits
from ptodoc.workspace.files import read_text
from ptodoc.workspace.write import Change

_WAITING = "some new regions are empty until a run can fill them; `ptodoc check` says what they need"


class Options(Struct, frozen=True):
    force: bool = False
    adopt: bool = False
    compile: bool = True
    ops: tuple[str, ...] = ()  # only these
    twins: bool = False


class Plan:
    def __init__(
        self, sources: Sources, options: Options, overlay: Callable[[Mapping[str, bytes]], None]
    ) -> None:
        """`overlay` makes `sources` see these texts in place of the files."""
        self.sources = sources
        self.options = options
        self.changes: list[Change] = []
        self.problems: list[Note] = []  # what should be generated and cannot be
        self.unadopted: list[Note] = []
        self.remarks: list[Note] = []  # what a person should look at
        self.skipped: dict[str, None] = {}  # what this machine cannot tell, and why
        self._edits: dict[str, list[Edit]] = defaultdict(list)
        self._new: dict[str, Op | Twin | str] = {}  # a text is a part of the project
        self._figures: set[str] = set()
        settings = sources.settings
        if not (settings.api.headers or settings.compiler.registry or options.twins):
            raise Failure("there is nothing to generate from", "Set `api.headers`, or run `ptodoc init`.")
        if settings.api.headers and (reason := why_ops_unknown(sources)):
            remedy = "Nothing was changed. `ptodoc check --select api/header-error` shows where."
            raise Failure(reason, remedy)
        self._named = [self._op_called(name) for name in options.ops]
        regions = self._regions() if settings.api.headers else []
        self._choose_pages(regions)
        regions = [each for each in regions if self._is_asked_for(each)]
        if options.compile:
            self._try_calls(regions)
        self._write_pages()
        self._enter()
        self._refresh(regions)
        if options.adopt and settings.api.headers:
            self._adopt()
        if not self._named:
            self._status_matrix()
        for path, edits in self._edits.items():
            if read_text(sources, path).first_bad_byte is not None:
                self.problems.append(Note(Place(path), "this page is not UTF-8, and was left: convert it"))
                continue
            old = sources.read(path)
            self.changes.append(Change(path, old, with_edits(old, edits)))
        self._scaffold(overlay)
        # An op is entered in the lists only while it lacks a page, so an interrupted run must do that first.
        self.changes.sort(key=lambda change: (change.old is None, change.path))

    def _op_called(self, name: str) -> Op:
        if not self.sources.settings.api.headers:
            raise Failure("the project has no ops", "Set `api.headers`, or run `ptodoc init`.")
        if not (op := op_called(self.sources, name, "")):
            remedy = did_you_mean(name, all_op_names(self.sources)) or "Declare it in the header first."
            raise Failure(f"there is no op {name}", remedy)
        return op

    def _choose_pages(self, regions: list[WrittenRegion]) -> None:
        sources = self.sources
        wanted: list[tuple[str, Op | Twin | str]] = []
        if sources.settings.api.headers:
            every = read_api(sources).ops if are_op_pages_wanted(sources.settings) else ()
            wanted += pages.missing_op_pages(sources, self._named or self._not_renamed(every))
            if not self._named:
                wanted += pages.missing_project_pages(sources, {region.part for region in regions})
        for path in twins.lacking(sources) if self.options.twins else ():
            if self._is_about_named(subjects_of(sources, path)):
                wanted.append((twin_path(sources, path), Twin(path)))
        begun = self._begun(wanted)
        wanted = [
            (path, subject) for path, subject in wanted if not (path in begun and isinstance(subject, Twin))
        ]
        for path, subject in dict.fromkeys([*wanted, *begun.items()]):
            name = f"the {subject}" if isinstance(subject, str) else subject.name
            if self._is_free(path, name, taken=path in self._new):
                self._new[path] = subject

    def _begun(self, wanted: Sequence[tuple[str, Op | Twin | str]]) -> dict[str, Op | str]:
        """The missing twins of pages that are still as generated, such as an interrupted run leaves.

        They come from the template too, and are no copies.
        """
        sources = self.sources
        halves: list[tuple[str, str, Op | str]] = [
            (path, twin.of, op)
            for path, twin in wanted
            if isinstance(twin, Twin) and read_regions(sources, twin.of)[0]
            for op in subjects_of(sources, twin.of)
        ]
        if sources.settings.api.headers and not self._named:
            halves += pages.halves_of_project_pages(sources)
        new = {path for path, _ in wanted} | {path for path, _, _ in halves}
        return {
            path: subject
            for path, other, subject in halves
            if sources.text(other) == pages.page_text(sources, other, subject, new, self.options.compile)
        }

    def _not_renamed(self, ops: Sequence[Op]) -> list[Op]:
        """A new page would strand the prose of the old one."""
        renamed = {op: old for op in ops if (old := former_name(self.sources, op.qualified))}
        for op, old in renamed.items():
            advice = f"run `ptodoc rename {old} {op.name}` if so, and otherwise `ptodoc generate {op.name}`"
            self.remarks.append(Note(op.place, f"{op.name} may be the new name of {old}: {advice}"))
        return [op for op in ops if op not in renamed]

    def _is_about_named(self, ops: Sequence[Op]) -> bool:
        return not self._named or any(op in self._named for op in ops)

    def _is_asked_for(self, region: WrittenRegion) -> bool:
        """Whether to refresh a region.

        With named ops, a list of all ops is refreshed only to link new pages.
        """
        if region.part in COMPILED_PARTS and not self.options.compile:
            return False
        if region.part in PARTS_OF_THE_PROJECT:
            return not self._named or bool(self._new)
        return self._is_about_named(self._ops_of(region))

    def _ops_of(self, region: WrittenRegion) -> Sequence[Op]:
        path = region.region.place.path
        named = [op for name in region.ops if (op := op_called(self.sources, name, path))]
        return named if region.ops else subjects_of(self.sources, path)

    def _draw(self, page: str, ops: Sequence[Op]) -> None:
        """Draws the figures that are missing, and again those that nobody has edited."""
        sources = self.sources
        for op in ops:
            if not (path := figure_to_draw(sources, op, page)) or path in self._figures:
                continue
            has_shapes = bool(
                render_if_known(sources, page, "example", [op.qualified], (), self.options.compile)
            )
            old = sources.read(path) if sources.kind(path) == "file" else None
            is_own = old is not None and is_untouched(old.decode(errors="replace"))
            if layout.is_vacant(sources, path) or (is_own and has_shapes):
                svg = drawing(sources.settings, op, example_of(sources, op.qualified) if has_shapes else None)
                self._figures.add(path)
                if old is None or old.split() != svg.encode().split():
                    self.changes.append(Change(path, old, svg.encode()))

    def _try_calls(self, regions: list[WrittenRegion]) -> None:
        ops = [op for op in self._new.values() if isinstance(op, Op)]
        is_matrix_new = "backend-matrix" in self._new.values()
        prepare_support(self.sources, regions, read_api(self.sources).ops if is_matrix_new else ops)

    def _write_pages(self) -> None:
        sources, compile = self.sources, self.options.compile
        ops = list({op.qualified: 0 for op in self._new.values() if isinstance(op, Op)})
        if ops and compile and not why_not_compiling(sources):  # on all cores
            sources.prepare(example_of, ops)
        for path, subject in self._new.items():
            if isinstance(subject, Twin):
                regions = read_regions(sources, subject.of)[0]
                pictured = [op for each in regions if each.part == "diagram" for op in self._ops_of(each)]
            else:
                text = pages.page_text(sources, path, subject, self._new, compile).encode()
                pictured = [subject] if isinstance(subject, Op) and b"ptodoc:diagram" in text else []
                self._add_page(path, text)
            self._draw(path, pictured)

    def _scaffold(self, overlay: Callable[[Mapping[str, bytes]], None]) -> None:
        """Copies pages as they will be, so that it is all the same which files a run has already written."""
        originals = {path: twin.of for path, twin in self._new.items() if isinstance(twin, Twin)}
        if not originals:
            return
        planned = {change.path: change.new for change in self.changes}
        copies = {path: self.sources.read(of) for path, of in originals.items()}
        for _ in range(2):  # the first round settles the headings, to which the copies may link
            overlay(planned | copies)
            copies = {
                path: twins.scaffold(self.sources, of, path, self.options.compile)
                for path, of in originals.items()
            }
        overlay({})
        for path, text in copies.items():
            self._add_page(path, text)

    def _add_page(self, path: str, text: bytes) -> None:
        self.changes.append(Change(path, None, text))
        if b"ptodoc:end -->" in text:
            self.skipped[_WAITING] = None

    def _enter(self) -> None:
        """Adds the ops that get their first pages to the project's lists."""
        ops = {path: op for path, op in self._new.items() if isinstance(op, Op)}
        briefs = {op.qualified: summary_of(op) for op in ops.values()}
        summaries = {
            (op, "zh" if CHINESE.search(text) else "en"): text for op, text in briefs.items() if text
        }
        edits, notes = enter(self.sources, ops, summaries, self.options.compile) if ops else ([], [])
        self.remarks += notes
        for edit in edits:
            self._edits[edit.place.path].append(edit)

    def _adopt(self) -> None:
        for outcome in adopt(self.sources):
            if not self._is_about_named(subjects_of(self.sources, outcome.place.path)):
                continue
            if isinstance(outcome, Edit):
                self._edits[outcome.place.path].append(outcome)
            else:
                self.unadopted.append(outcome)

    def _regions(self) -> list[WrittenRegion]:
        read = [read_regions(self.sources, path) for path in self.sources.files(self.sources.settings.pages)]
        if broken := [marker for _, markers in read for marker in markers]:
            more = f" (and {len(broken) - 1} more)" if len(broken) > 1 else ""
            remedy = "Nothing was changed. `ptodoc check --select generate/stale` shows every broken marker."
            raise Failure(f"{broken[0].place}: {broken[0].problem}{more}", remedy)
        return [region for regions, _ in read for region in regions]

    def _refresh(self, regions: list[WrittenRegion]) -> None:
        compile = self.options.compile
        self.sources.prepare_each(read_part, [region.key(compile) for region in regions])
        for written in regions:
            fresh = read_part(self.sources, *written.key(compile))
            place = written.region.opening.place
            if written.part == "diagram":
                self._draw(place.path, self._ops_of(written))
            if written.part in (*PARTS_OF_THE_PROJECT, "diagram"):
                new = {*self._new, *self._figures}
                fresh = render_part(
                    self.sources, place.path, written.part, written.ops, new, compile, written.noted
                )
            state = written.state(fresh.text)
            if reason := written.why_left(fresh):
                self.skipped[f"`{written.part}` regions were left as they are: {reason}"] = None
            elif fresh.mistake:
                self.problems.append(Note(place, fresh.mistake))
            elif state == "edited" and not self.options.force:
                self.problems.append(
                    Note(place, f"{written.title} was edited by hand; --force overwrites it")
                )
            elif state != "current":
                self._edits[place.path].append(written.refreshed(fresh.text))

    def _status_matrix(self) -> None:
        sources = self.sources
        english = layout.status_page(sources)
        paths = [layout.in_language(sources, english, language) for language in layout.languages(sources)]
        present = [path for path in paths if path and not layout.is_vacant(sources, path)]
        missing = [path for path in paths if path not in present]
        if not english or not missing or set(sources.files(sources.settings.matrix.pages)) - set(present):
            return
        if reason := read_assembler(sources).problem or intrinsics_problem(sources):
            if not present:
                self.skipped[f"the status matrix was not written: {reason}"] = None
            return
        for path in present:  # only what an interrupted run has left gets its twin here
            if sources.kind(path) != "file" or sources.text(path) != pages.status_text(sources, path):
                return
        for path in missing:
            if self._is_free(path, "the status matrix", taken=False):
                self._new.pop(path, None)  # no copy is needed
                self.changes.append(Change(path, None, pages.status_text(sources, path).encode()))

    def _is_free(self, path: str, subject: str, taken: bool) -> bool:
        """A new page never replaces a file, and goes only where ptodoc will find it again."""
        if not path:
            raise Failure(
                f"the Chinese page of {subject} has no place", "Set `parity.folders` or `suffixes`."
            )
        settings = self.sources.settings
        problem = ""
        if taken or not layout.is_vacant(self.sources, path):
            problem = "something else is there"
        elif not patterns.configured(settings.pages).matches(path):
            problem = "`pages` does not cover that path"
        if problem:
            self.problems.append(Note(Place(path), f"the page of {subject} belongs here, but {problem}"))
        return not problem
