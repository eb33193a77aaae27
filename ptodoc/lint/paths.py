"""`check PATH...`: which files' checks run, and which findings concern the named paths."""

import posixpath
from collections.abc import Container, Iterable, Iterator, Sequence

from msgspec.structs import replace

from ptodoc.analysis.twins.pairs import twin_of
from ptodoc.config.catalogue import read_rules, setting, severities
from ptodoc.model import patterns
from ptodoc.model.cpp_syntax import HEADER_SUFFIXES
from ptodoc.model.facts import Facts
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Finding, Report

WHOLE_PROJECT = frozenset((".", "ptodoc.toml", "pyproject.toml"))  # a configuration bears on every finding
_SITES = ("mkdocs.yml", "mkdocs.yaml")
_HEADERS = tuple(f"*{suffix}" for suffix in (*HEADER_SUFFIXES, ".inc", ".inl", ".ipp"))


def files_to_check(facts: Facts, paths: Sequence[str]) -> tuple[str, ...] | None:
    """The named files and their twins. None if a source file is named, since any page may rest on it."""
    pages = set(facts.files(facts.settings.pages))
    others = [path for path in paths if path not in pages]
    if not others:
        return with_twins(facts, paths)
    checked = pages.union(_other_checked_files(facts))
    asked = set(paths)
    named = {file for file in checked if _is_below(file, asked)}
    holding = {folder for file in named for folder in _folders_of(file)}
    for path in others:
        if path not in named and path not in holding:
            raise _refusal(facts, path)
    if any(path in named for path in others):
        return None
    return with_twins(facts, named)


def with_twins(facts: Facts, files: Iterable[str]) -> tuple[str, ...]:
    pages = set(facts.files(facts.settings.pages))
    both = ((file, twin_of(facts, file) if file in pages else "") for file in files)
    return tuple(sorted({file for pair in both for file in pair if file}))


def narrowed(facts: Facts, report: Report, paths: Sequence[str]) -> Report:
    """What lies in the paths, what their pages do to their twins, and what a source file does to pages."""
    if not paths:
        return report
    pages = set(facts.files(facts.settings.pages))
    named = set(paths)

    def concerns(finding: Finding) -> bool:
        here, others = finding.place.path, (note.place.path for note in finding.related)
        return _is_below(here, named) or any(
            _is_below(other, named) and twin_of(facts, other) == here if other in pages else other in named
            for other in others
        )

    unchecked = (item for item in report.unchecked if _is_below(item.place.path, named))
    return replace(report, findings=tuple(filter(concerns, report.findings)), unchecked=tuple(unchecked))


def _is_below(file: str, paths: Container[str]) -> bool:
    return file in paths or any(folder in paths for folder in _folders_of(file))


def _folders_of(file: str) -> Iterator[str]:
    while "/" in file.lstrip("/"):
        yield (file := posixpath.dirname(file))


def _other_checked_files(facts: Facts) -> Iterator[str]:
    """Besides pages: the files that a rule checks, and those that pages are checked against."""
    settings, rules = facts.settings, read_rules(facts)
    api, compiler = settings.api, settings.compiler
    wanted = [
        setting(settings, rules[name].files) for name in severities(rules, settings) if rules[name].files
    ]
    wanted += [_SITES, api.headers, _HEADERS if api.headers else ()]
    wanted += [
        compiler.registry,
        compiler.backends,
        compiler.passes,
        compiler.unit_tests,
        compiler.system_tests,
    ]
    wanted += [("*.py", "*.pyi") if compiler.dsl else (), (compiler.assembler,), (settings.links.site,)]
    return (file for lines in wanted for file in facts.files(lines))


def _refusal(facts: Facts, path: str) -> Failure:
    settings, kind = facts.settings, facts.kind(path)
    if kind == "missing":  # it is on disk, so git's index or the pushed commit is being checked
        return Failure(f"{path} is not in what git holds", "Add it with `git add`, or leave out --staged.")
    if patterns.configured(settings.exclude).matches(f"{path}/" if kind == "folder" else path):
        return Failure(
            f"{path} is not checked: `exclude` matches it", "Name another path, or edit `exclude`."
        )
    if kind == "file" and path not in facts.files(("*",)):
        remedy = "Track it with `git add --force`, or name another path."
        return Failure(f"{path} is not checked: git ignores it, or it lies in another's files", remedy)
    problem = "holds no file that is checked" if kind == "folder" else "is not a file that any rule checks"
    return Failure(f"{path} {problem}", "Name another path, or add it to `pages`.")
