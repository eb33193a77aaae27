"""Runs the checks. Their outcomes are facts too, so a change reruns only the checks that it reaches."""

import importlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from ptodoc.analysis.twins.pairs import english_path
from ptodoc.config.catalogue import read_rules, setting
from ptodoc.lint.suppressions import UNUSED, Suppression, comments_of
from ptodoc.model.facts import Need, Sources, fact
from ptodoc.model.failure import Failure, UnreadableModule
from ptodoc.model.finding import Finding, Outcome, Skipped
from ptodoc.model.rule import Rule
from ptodoc.store.graph import Request
from ptodoc.store.store import Store

_WORTH_A_WORKER = 100  # files
_ASIDE_SECONDS = 0.01  # a guess, for each fact
_BATCH = 64  # files
_FAR_COLUMN = 2000  # a very long line must not be copied into each of its many findings

# Rules, whether those that partly compile run whole, and the file; "" for the rules about the project.
_Task = tuple[tuple[str, ...], bool, str]
_Check = Callable[..., Iterable[Outcome]]


def outcomes_of(
    sources: Store, selected: tuple[str, ...], compiling: bool, within: tuple[str, ...] | None = None
) -> list[Outcome | Suppression]:
    """Runs the selected rules, and adds the suppressions of every page that may need them.

    Given files `within`, no other file's checks run. The rules about the project run whole or not at all.
    """
    rules = {name: read_rules(sources)[name] for name in selected}
    pages = sources.files(sources.settings.pages)
    # A page's checks come in two tasks, so that an edit of the source does not compare its twins again.
    plain, against_source = (
        _tasks(
            sources, {n: rule for n, rule in rules.items() if rule.reads_source == kind}, compiling, within
        )
        for kind in (False, True)
    )
    tasks = [*against_source, *plain]
    _read_source_in_parallel(sources, plain, [name for name in selected if rules[name].scope != "run"])
    _prepare(sources, tasks, compiling)
    # The project's checks go one by one: each spreads its own reading over the cores.
    of_project = [run_checks(sources, *task) for task in _project_tasks(sources, rules, compiling, within)]
    sources.prepare_each(run_checks, tasks)
    outcomes = [*chain(*of_project, *(gather(sources, *batch) for batch in _batches(tasks)))]
    faulty = {outcome.place.path for outcome in outcomes if isinstance(outcome, Finding)}
    wanted = faulty | set((pages if within is None else within) if UNUSED in selected else ())
    unread = wanted.intersection(pages) - {path for _, _, path in tasks}
    alone: list[_Task] = [((), False, path) for path in sorted(unread)]
    sources.prepare_each(run_checks, alone)
    return [*chain(outcomes, *(run_checks(sources, *task) for task in alone))]


def _tasks(
    sources: Sources, rules: dict[str, Rule], compiling: bool, within: tuple[str, ...] | None
) -> list[_Task]:
    settings = sources.settings
    by_patterns: dict[tuple[str, ...], tuple[str, ...]] = defaultdict(tuple)
    for name, rule in rules.items():
        if rule.scope in ("page", "file"):
            by_patterns[setting(settings, rule.files) if rule.scope == "file" else settings.pages] += (name,)
    by_path: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for patterns, names in by_patterns.items():
        for path in sources.files(patterns):
            by_path[path] += names
    compiling = compiling and any(rule.partly_compiles for rule in rules.values())
    paths = by_path if within is None else by_path.keys() & within
    return [(by_path[path], compiling, path) for path in sorted(paths)]


def _project_tasks(
    sources: Sources, rules: dict[str, Rule], compiling: bool, within: tuple[str, ...] | None
) -> Iterator[_Task]:
    """Where only pages are asked about, without the work that can only find faults elsewhere."""
    settings = sources.settings
    named = set(within or ())
    only_pages = within is not None and named.issubset(sources.files(settings.pages))
    for name, rule in rules.items():
        if rule.scope != "project" and not rule.also_project:
            continue
        if not only_pages:
            yield (name,), compiling, ""
        elif rule.scope == "project" and (
            not rule.files or named.intersection(sources.files(setting(settings, rule.files)))
        ):
            yield (name,), False, ""  # what compiling adds to such a rule is in the headers


def _prepare(store: Store, tasks: list[_Task], compiling: bool) -> None:
    """Do the heavy work of many pages in one go, through the hooks that the rules' modules have."""
    waiting: dict[str, list[str]] = defaultdict(list)
    for rules, _, path in (task for task in tasks if store.pending(run_checks, [task])):
        for rule in rules:
            waiting[rule].append(path)

    def hooks(name: str) -> list[tuple[Any, list[str]]]:
        found = ((getattr(module_of(rule), name, None), paths) for rule, paths in waiting.items())
        return [(hook, paths) for hook, paths in found if hook]

    needed: list[Need] = []
    aside = _pending(store, (need for needs, _ in hooks("ASIDE") for need in needs))
    # Finding the needs may take a first parse, which keeps only one core busy for its first second.
    pays = store.settings.api.headers and store.scheduler.pays(len(aside) * _ASIDE_SECONDS)
    with store.scheduler.in_background(store, aside if pays else ()):
        for needs, paths in hooks("needs"):
            with suppress(Failure):  # here and below: the check meets it too, if it gets that far
                needed += needs(store, paths)
    with suppress(Failure):
        store.scheduler.run(store, _pending(store, needed), slow=True)
    for prepare, paths in hooks("prepare") + hooks("prepare_compiling") * compiling:
        with suppress(Failure):
            prepare(store, paths)


def _pending(store: Store, needs: Iterable[Need]) -> list[Request]:
    return list(dict.fromkeys(request for each, key in needs for request in store.pending(each, [(key,)])))


def _batches(tasks: list[_Task]) -> Iterator[tuple[tuple[str, ...], bool, tuple[str, ...]]]:
    alike: dict[tuple[tuple[str, ...], bool], list[str]] = defaultdict(list)
    for rules, compiling, path in tasks:
        alike[rules, compiling].append(path)
    for (rules, compiling), paths in alike.items():
        for at in range(0, len(paths), _BATCH):
            yield rules, compiling, tuple(paths[at : at + _BATCH])


def _read_source_in_parallel(store: Store, tasks: list[_Task], rules: list[str]) -> None:
    """Reading the source leaves cores idle, and the `tasks`, which need none of it, fill them.

    A rule's module may name, as `AHEAD`, a fact about the source that its check will ask for.
    """
    if store.scheduler.jobs < 2 or len(store.pending(run_checks, tasks)) < _WORTH_A_WORKER:
        return
    # Twins side by side, or two processes would parse each English page.
    in_order = sorted(tasks, key=lambda task: english_path(store.settings.parity, task[2]))
    # They can wait, and the source's readers cannot.
    with store.scheduler.in_background(store, store.pending(run_checks, in_order), niceness=5):
        for name in rules:
            if ahead := getattr(module_of(name), "AHEAD", None):
                with suppress(Failure):  # the check meets it too, if it gets that far
                    ahead(store)


@fact
def gather(
    sources: Sources, rules: tuple[str, ...], compiling: bool, paths: tuple[str, ...]
) -> tuple[Outcome | Suppression, ...]:
    """The outcomes of a batch. After one edit, few facts then have to be read to gather all."""
    return tuple(outcome for path in paths for outcome in run_checks(sources, rules, compiling, path))


@fact
def run_checks(
    sources: Sources, rules: tuple[str, ...], compiling: bool, path: str
) -> tuple[Outcome | Suppression, ...]:
    """A page's suppressions come along with its outcomes."""
    arguments = (sources, path) if path else (sources,)
    outcomes: list[Outcome] = []
    for check, names in _checks(rules, compiling, bool(path)).items():
        try:
            outcomes += check(*arguments)
        except UnreadableModule as failure:
            sources.text(failure.path)  # a fact that fails in a worker leaves no trace of what it read
            outcomes += (Skipped(name, f"{failure.problem}. {failure.remedy}") for name in names)
    return (*illustrate(sources, outcomes), *comments_of(sources, path))


@cache
def _checks(rules: tuple[str, ...], compiling: bool, of_file: bool) -> dict[_Check, list[str]]:
    """Rules may share a check, which then runs once."""
    names = ("check", "check_by_compiling" if compiling else "check_without_compiling")
    modules = list(map(module_of, rules))
    if not of_file and hasattr(modules[0], "check_project"):
        return {modules[0].check_project: list(rules)}
    checks = defaultdict(list)
    for rule, module in zip(rules, modules, strict=True):
        for check in filter(None, (getattr(module, name, None) for name in names)):
            checks[check].append(rule)
    return checks


def module_of(rule: str) -> ModuleType:
    return importlib.import_module(f"ptodoc.checks.{rule.replace('/', '.').replace('-', '_')}")


def illustrate(sources: Sources, outcomes: Iterable[Outcome]) -> Iterable[Outcome]:
    """Add each finding's line, so that printing a cached report reads no file."""
    lines: dict[str, list[str]] = {}
    for outcome in outcomes:
        if not isinstance(outcome, Finding):
            yield outcome
            continue
        path, line = outcome.place.path, outcome.place.line
        if path not in lines:
            lines[path] = sources.text(path).split("\n") if sources.kind(path) == "file" else []
        text = "".join(lines[path][line - 1 : line])
        excerpt = text[: 2 * _FAR_COLUMN] if outcome.place.column < _FAR_COLUMN else ""
        yield replace(outcome, excerpt=excerpt)
