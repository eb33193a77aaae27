"""Everything that `ptodoc generate` would change, worked out before anything is written."""

from collections import defaultdict

from msgspec import Struct

from ptodoc.generate import layout, pages
from ptodoc.generate.adoption import adopt
from ptodoc.generate.parts import read_part, render_part
from ptodoc.generate.regions import Standing, read_regions
from ptodoc.model import patterns
from ptodoc.model.api import Op
from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Edit, Note, Place
from ptodoc.model.region import COMPILED_PART, PARTS_OF_THE_PROJECT
from ptodoc.readers.cpp.probes import read_probes
from ptodoc.readers.cpp.problems import why_ops_unknown
from ptodoc.readers.cpp.toolchain import compiler_problem
from ptodoc.readers.registry.siblings import intrinsics_problem, read_assembler
from ptodoc.workspace.edits import apply_edits
from ptodoc.workspace.files import read_text
from ptodoc.workspace.write import Change


class Options(Struct, frozen=True):
    force: bool = False
    adopt: bool = False
    compile: bool = True


class Plan:
    def __init__(self, sources: Sources, options: Options) -> None:
        self.sources = sources
        self.options = options
        self.changes: list[Change] = []
        self.problems: list[Note] = []  # what should be generated and cannot be
        self.unadopted: list[Note] = []
        self.skipped: dict[str, None] = {}  # what this machine cannot tell, and why
        self._edits: dict[str, list[Edit]] = defaultdict(list)
        settings = sources.settings
        if not settings.api.headers and not settings.compiler.registry:
            raise Failure("there is nothing to generate from", "Set `api.headers`, or run `ptodoc init`.")
        if settings.api.headers:
            self._reference()
        self._status_matrix()
        for path, edits in self._edits.items():
            if read_text(sources, path).first_bad_byte is not None:
                self.problems.append(Note(Place(path), "this page is not UTF-8, and was left: convert it"))
                continue
            old = sources.read(path)
            self.changes.append(Change(path, old, apply_edits(old, ((edit,) for edit in edits))[0]))
        self.changes.sort(key=lambda change: change.path)

    def _reference(self) -> None:
        sources = self.sources
        if reason := why_ops_unknown(sources):
            raise Failure(
                reason, "Nothing was changed. `ptodoc check --select api/header-error` shows where."
            )
        regions = self._regions()
        new: dict[str, Op | str] = {}
        for path, op in pages.missing_op_pages(sources):
            if self._is_free(path, op.name, taken=path in new):
                new[path] = op
        for path, part in pages.missing_project_pages(sources, {region.part for region in regions}):
            if self._is_free(path, f"the {part}", taken=path in new):
                new[path] = part
        if self.options.compile and not compiler_problem(sources):  # on all cores
            sources.prepare(read_probes, list({op.qualified: 0 for op in new.values() if isinstance(op, Op)}))
        for path, subject in new.items():
            text = pages.page_text(sources, path, subject, new, self.options.compile)
            self.changes.append(Change(path, None, text.encode()))
        self._refresh([r for r in regions if self.options.compile or r.part != COMPILED_PART], set(new))
        for outcome in adopt(sources) if self.options.adopt else ():
            if isinstance(outcome, Edit):
                self._edits[outcome.place.path].append(outcome)
            else:
                self.unadopted.append(outcome)

    def _regions(self) -> list[Standing]:
        read = [read_regions(self.sources, path) for path in self.sources.files(self.sources.settings.pages)]
        if broken := [marker for _, markers in read for marker in markers]:
            more = f" (and {len(broken) - 1} more)" if len(broken) > 1 else ""
            remedy = "Nothing was changed. `ptodoc check --select generate/stale` shows every broken marker."
            raise Failure(f"{broken[0].place}: {broken[0].problem}{more}", remedy)
        return [region for regions, _ in read for region in regions]

    def _refresh(self, regions: list[Standing], new: set[str]) -> None:
        self.sources.prepare_each(read_part, [region.key() for region in regions])
        for standing in regions:
            fresh = read_part(self.sources, *standing.key())
            place = standing.region.opening.place
            if new and standing.part in PARTS_OF_THE_PROJECT:
                fresh = render_part(self.sources, place.path, standing.part, standing.ops, new)
            state = standing.state(fresh.text)
            if fresh.unavailable:
                self.skipped[f"`{standing.part}` regions were left as they are: {fresh.unavailable}"] = None
            elif fresh.mistake:
                self.problems.append(Note(place, fresh.mistake))
            elif state == "edited" and not self.options.force:
                self.problems.append(
                    Note(place, f"{standing.title} was edited by hand; --force overwrites it")
                )
            elif state != "current":
                self._edits[place.path].append(standing.refreshed(fresh.text))

    def _status_matrix(self) -> None:
        sources = self.sources
        english = layout.status_page(sources)
        paths = [layout.in_language(sources, english, language) for language in layout.languages(sources)]
        if not english or any(sources.kind(path) != "missing" for path in paths if path):
            return
        if reason := read_assembler(sources).problem or intrinsics_problem(sources):
            self.skipped[f"the status matrix was not written: {reason}"] = None
            return
        for path in paths:
            if self._is_free(path, "the status matrix", taken=False):
                self.changes.append(Change(path, None, pages.status_text(sources, path).encode()))

    def _is_free(self, path: str, subject: str, taken: bool) -> bool:
        """A new page never replaces a file, and goes only where ptodoc will find it again."""
        if not path:
            raise Failure(
                f"the Chinese page of {subject} has no place", "Set `parity.folders` or `suffixes`."
            )
        settings = self.sources.settings
        problem = ""
        if taken or self.sources.kind(path) != "missing":
            problem = "something else is there"
        elif not patterns.configured(settings.pages).matches(path):
            problem = "`pages` does not cover that path"
        if problem:
            self.problems.append(Note(Place(path), f"the page of {subject} belongs here, but {problem}"))
        return not problem
