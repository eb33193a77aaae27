"""The MkDocs plugin `ptodoc`: runs the check before a build, and adds the coverage page."""

import gc
import glob
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mkdocs.config import Config
from mkdocs.config import config_options as option
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext
from msgspec.structs import replace

from ptodoc.analysis.twins.pairs import Language
from ptodoc.config.load import find_root, load_settings
from ptodoc.lint import run
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Report
from ptodoc.plugin.coverage import mkdocs_site
from ptodoc.plugin.coverage.checked import checked_on
from ptodoc.plugin.coverage.page import Content, body, heading
from ptodoc.plugin.coverage.table import read_coverage
from ptodoc.report import grouped, statistics, text
from ptodoc.report.causes import by_cause
from ptodoc.report.terminal import printable
from ptodoc.store.project import Project, ProjectStore

log = get_plugin_logger("ptodoc")

# The i18n plugin acts at -100. It replaces every file, and builds the other languages inside its post_build.
_AFTER_I18N = -110
_AFTER_SEARCH = -50


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Facts are many and hold no cycles, so looking for garbage among them only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _many(report: Report, in_full: bool) -> str:
    """What fails a build is shown by cause, and the rest is only counted."""
    lines = grouped.each_cause(report, by_cause(report.findings)) if in_full else statistics.table(report)
    count = len(report.findings)
    return "\n".join([f"{count} findings; `ptodoc check --format concise` lists them all:", *lines])


def _coverage(facts: ProjectStore, request: run.Request) -> Content | None:
    coverage = read_coverage(facts, request.compile)
    if not coverage.rows:
        return None
    report = run.check_facts(facts, replace(request, baseline=False))  # a recorded fault is still there
    pages = {path for row in coverage.rows for path in row.pages}
    return Content(coverage, checked_on(facts, report, pages), len(report.rules))


class PtodocConfig(Config):  # type: ignore[no-untyped-call]
    root = option.Optional(option.Dir(exists=True))
    sources = option.DictOfItems(option.Dir(exists=True), default={})
    select = option.ListOfItems(option.Type(str), default=[])
    ignore = option.ListOfItems(option.Type(str), default=[])
    compile = option.Type(bool, default=True)
    fail_on_warnings = option.Type(bool, default=False)
    coverage = option.Type(str, default="coverage.md")
    source_url = option.Type(str, default="")


class PtodocPlugin(BasePlugin[PtodocConfig]):  # type: ignore[no-untyped-call]
    supports_multiple_instances = True

    def __init__(self) -> None:
        self._serving = False
        self._server: LiveReloadServer | None = None
        self._inputs: set[str] = set()
        self._builds = 0  # those under way: one for the site, and inside it one for each further language
        self._covered: tuple[Project, Content] | None = None
        self._pages: dict[str, Language] = {}
        self._files = Files([])

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving = command == "serve"

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self._builds += 1
        if self._builds > 1:
            return
        self._covered = None
        try:
            self._announce(self._check(config), config)
        except (Failure, OSError) as error:
            lines = (error.problem, error.remedy) if isinstance(error, Failure) else (str(error),)
            message = "\n  help: ".join(map(printable, filter(None, lines)))
            if not self._serving:
                raise PluginError(f"ptodoc: {message}") from error
            log.log(self._alarm(config), f"nothing was checked: {message}")

    @event_priority(_AFTER_I18N)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._builds -= 1

    def on_build_error(self, *, error: Exception) -> None:
        self._builds = 0

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object) -> None:
        self._server = server
        for path in sorted(self._inputs):
            server.watch(path)

    def _check(self, config: MkDocsConfig) -> Report:
        options = self.config
        name = options.coverage
        if name and (not name.endswith(".md") or {"", ".", ".."} & set(name.split("/"))):
            raise Failure(f"`coverage: {name}` is no page in `docs_dir`", "Write it like `ref/coverage.md`.")
        start = os.path.dirname(config.config_file_path or "") or "."
        root = os.path.realpath(options.root) if options.root else find_root(start)
        self._watch(root, glob.glob("*.toml", root_dir=root))
        settings = load_settings(root, {name.lower(): folder for name, folder in options.sources.items()})
        project = Project(root, settings)
        request = run.Request(tuple(options.select), tuple(options.ignore), options.compile)
        with _without_collecting(), project.facts() as facts:
            try:
                report = run.check_facts(facts, request)
                if name and (content := _coverage(facts, request)):
                    self._covered = project, content
            finally:
                self._watch(root, [*settings.api.headers, *facts.tree.digests])
        return report

    def _watch(self, root: str, read: Iterable[str]) -> None:
        """Whole top-level folders, for the files that are yet to be made. The root may hold far more."""
        if not self._serving:
            return
        tops = {os.path.join(root, path.partition("/")[0]) for path in read if not os.path.isabs(path)}
        for path in sorted(filter(os.path.exists, tops - self._inputs)):
            self._inputs.add(path)
            if self._server:
                self._server.watch(path)

    def _alarm(self, config: MkDocsConfig) -> int:
        """`-q` hides warnings even from `--strict`, and a strict server stops at the first one."""
        if not config.strict:
            return logging.WARNING
        return logging.INFO if self._serving else logging.ERROR

    def _announce(self, report: Report, config: MkDocsConfig) -> None:
        alarm, strict = self._alarm(config), self.config.fail_on_warnings
        failing = tuple(finding for finding in report.findings if strict or finding.severity == "error")
        others = tuple(finding for finding in report.findings if not strict and finding.severity != "error")
        for level, findings in ((logging.INFO, others), (alarm, failing)):
            if len(findings) <= grouped.SHORT:
                for finding in findings:
                    log.log(level, text.describe(finding))
            else:
                log.log(level, _many(replace(report, findings=findings), in_full=findings is failing))
        for line in text.not_run(report.skipped):
            log.log(alarm, line)
        if alarm == logging.ERROR and (report.fails(strict) or report.skipped):
            raise PluginError(f"ptodoc: {text.summary(report)}")
        log.info(text.summary(report))

    def _reserve_pages(self, files: Files, /, *, config: MkDocsConfig) -> None:
        """As files of `docs_dir`, because the i18n plugin translates no others."""
        self._pages = {}
        if not self._covered:
            return
        for path, language in mkdocs_site.page_paths(
            self.config.coverage, self._covered[0], config, files
        ).items():
            if path in files.src_uris:
                log.warning(f"the site has its own {path}: set the plugin's `coverage` to another path")
            else:
                files.append(File(path, config.docs_dir, config.site_dir, config.use_directory_urls))
                self._pages[path] = language

    @event_priority(_AFTER_I18N)
    def _fill_pages(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self._files = files
        for path, language in self._pages.items():
            if file := files.src_uris.get(path):
                file.content_string = heading(language)
                file.edit_uri = None
                mkdocs_site.list_in_nav(file, config, files)

    on_files = CombinedEvent(_reserve_pages, _fill_pages)

    @event_priority(_AFTER_SEARCH)
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: object
    ) -> None:
        """The search index has only the heading and the lead, or every op's name would find this page."""
        if not self._covered or page.file.src_uri not in self._pages:
            return
        project, content = self._covered
        template = self.config.source_url or mkdocs_site.source_template(project, config)
        address = mkdocs_site.addresses(page.file, project, self._files, template)
        twin = mkdocs_site.other_language(page.file, self._pages, self._files)
        page.content = f"{page.content}{body(content, self._pages[page.file.src_uri], address, twin)}"
