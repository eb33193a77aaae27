"""A project while an editor has it open: its store, the unsaved text, and what is known to be wrong."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import NamedTuple

from msgspec.structs import replace

from ptodoc.config.catalogue import read_rules, severities
from ptodoc.config.load import load_settings
from ptodoc.lint import run
from ptodoc.model.finding import Finding
from ptodoc.store.project import Project, ProjectStore
from ptodoc.workspace.tree import decode


class Step(NamedTuple):
    """One of the checks that follow a change. Each does more than the one before."""

    pause: float  # seconds without typing, before it starts
    paths: tuple[str, ...]  # pages; none for the whole project
    compiling: bool


class Session:
    def __init__(
        self, root: str, sources: Mapping[str, str], compiling: bool, poll: Callable[[], None]
    ) -> None:
        """`poll` is called before each fact is derived, and may raise to drop the work."""
        self.root = root
        self.findings: dict[str, list[Finding]] = {}  # by path
        self.has_compiled = False  # so the precompiled headers are at hand
        self._sources = sources
        self._compiling = compiling
        self._poll = poll
        self._unsaved: dict[str, bytes] = {}
        self._store: ProjectStore | None = None
        self._opened = ExitStack()

    @property
    def store(self) -> ProjectStore:
        """The store. It opens when first needed, and so fails while the configuration is broken."""
        if self._store is None:
            project = Project(self.root, load_settings(self.root, self._sources))
            self._store = self._opened.enter_context(project.facts(self._unsaved))
            self._store.before_deriving = self._poll
        return self._store

    def close(self) -> None:
        """Saves the cache, which `ptodoc check` shares."""
        self._store = None
        self._opened.close()

    def edit(self, path: str, text: str) -> None:
        data = self._unsaved[path] = text.encode(errors="replace")
        if self._store:
            self._store.edit(path, data)
        # A finding stays until its rule has run again, unless its line changed. Its fix may no longer fit.
        lines = decode(data).split("\n")
        self.findings[path] = [
            replace(finding, edits=())
            for finding in self.findings.get(path, ())
            if lines[finding.place.line - 1 : finding.place.line] == [finding.excerpt]
        ]

    def discard(self, path: str) -> None:
        self._unsaved.pop(path, None)

    def look_again(self) -> None:
        """Looks again at the disk and the configuration."""
        if store := self._store:
            self._store = None  # also if the configuration cannot be read
            if load_settings(self.root, self._sources) == store.settings:
                store.refresh(self._unsaved)
                self._store = store
            else:
                self.close()

    def steps_after(self, edited: str = "") -> list[Step]:
        steps = [Step(0, (edited,), False)] if edited else []
        steps.append(Step(0.2 if edited else 0, (), False))
        if self._compiling:
            steps += [Step(0, tuple(self._unsaved), True)] if self._unsaved else []
            steps.append(Step(0.5, (), True))
        return steps

    def check(self, step: Step) -> None:
        store = self.store
        request = run.Request(compile=step.compiling)
        if step.paths:
            pages = tuple(sorted(set(step.paths).intersection(store.files(store.settings.pages))))
            rules = read_rules(store)
            quick = (
                name for name in severities(rules, store.settings) if rules[name].scope in ("page", "file")
            )
            request = replace(request, select=tuple(quick), paths=pages)
            if not pages or not request.select:
                return
        report = run.check_facts(store, request)
        self.has_compiled |= step.compiling
        is_last = not step.paths and step.compiling == self._compiling
        findings: dict[str, list[Finding]] = defaultdict(list)
        for path, earlier in () if is_last else self.findings.items():
            was_checked = not step.paths or path in request.paths
            findings[path] = [f for f in earlier if f.rule not in report.rules] if was_checked else earlier
        for finding in report.findings:
            if not step.paths or finding.place.path in request.paths:
                findings[finding.place.path].append(finding)
        self.findings = dict(findings)
