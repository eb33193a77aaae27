"""One check of a project, as the command line, the hook and the MkDocs plugin all run it."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.config.catalogue import expand, read_rules, severities
from ptodoc.lint import baseline
from ptodoc.lint.collect import collect
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Report, Skipped
from ptodoc.model.settings import Settings
from ptodoc.store.project import Project, WorkTree

STALE = "parity/stale"  # the one rule that compares two revisions


class Request(Struct, frozen=True):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    compile: bool = True
    paths: tuple[str, ...] = ()  # relative to the root; they limit what is reported
    baseline: bool = True  # leave out what the baseline records
    since: str = ""  # a revision: leave out what the merge base with it had


def check(project: Project, request: Request) -> Report:
    with project.facts() as facts:
        return check_facts(facts, request)


def check_facts(facts: WorkTree, request: Request) -> Report:
    runnable, skipped = _select(facts, request)
    if facts.settings.pages != Settings().pages and not facts.files(facts.settings.pages):
        raise Failure(f"`pages` matches no file in {facts.root}", "Check --root, `pages` and `exclude`.")
    selection = tuple(name for name in runnable if name != STALE)
    recorded = request.baseline and baseline.exists(facts)
    if request.since:
        from ptodoc.lint.since import new_since

        report = new_since(
            facts, request.since, partial(_report, selection, request.compile), STALE in runnable, recorded
        )
    else:
        report = (
            unrecorded(facts, selection, request.compile)
            if recorded and selection
            else _report(selection, request.compile, facts)
        )
    folders = tuple(f"{path}/" for path in request.paths)
    findings = report.findings
    if folders and "./" not in folders:
        findings = tuple(finding for finding in findings if f"{finding.place.path}/".startswith(folders))
    return replace(report, findings=findings, skipped=tuple(sorted((*report.skipped, *skipped))))


def to_record(facts: WorkTree, request: Request) -> Report:
    """For a baseline: also the findings that yield to another rule's, and so appear in a run without it."""
    report = check_facts(facts, replace(request, baseline=False))
    rules = read_rules(facts)
    findings = dict.fromkeys(report.findings)
    for name in report.rules:
        if any(finding.rule in rules[name].yields_to for finding in report.findings):
            findings |= dict.fromkeys(_report((name,), request.compile, facts).findings)
    return replace(report, findings=tuple(findings))


def _report(selection: tuple[str, ...], compiling: bool, facts: Facts) -> Report:
    if selection:
        return collect(facts, selection, compiling)
    return Report((), (), {"pages": len(facts.files(facts.settings.pages)), "ops": 0}, ())


@fact
def unrecorded(sources: Sources, selection: tuple[str, ...], compiling: bool) -> Report:
    """A fact, so that a warm run reads neither the baseline nor the findings that it hides."""
    return baseline.subtract(sources, collect(sources, selection, compiling))


def _select(facts: Facts, request: Request) -> tuple[list[str], list[Skipped]]:
    rules = read_rules(facts)
    wanted = expand(request.select, rules, "--select") if request.select else set(rules)
    wanted -= expand(request.ignore, rules, "--ignore")
    runnable, skipped = [], []
    for name in severities(rules, facts.settings):
        if name not in wanted or (rules[name].compiles and not request.compile):
            continue
        if name == STALE and not request.since:
            if name in request.select:
                skipped.append(Skipped(name, "it compares two revisions: pass --since REV"))
        elif absent := [source for source in rules[name].sources if source not in facts.settings.sources]:
            options = " ".join(f"--source {source}=DIR" for source in absent)
            skipped.append(Skipped(name, f"it needs a checkout of {' and '.join(absent)}: pass {options}"))
        else:
            runnable.append(name)
    if not runnable and not skipped:
        raise Failure(
            "none of the selected rules applies to this project",
            "`ptodoc explain RULE` names the settings that a rule needs.",
        )
    return runnable, skipped
