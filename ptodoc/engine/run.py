"""One check of a project, as the command line, the hook and the MkDocs plugin all run it."""

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.engine import baseline
from ptodoc.engine.catalogue import expand, severities
from ptodoc.engine.project import Project
from ptodoc.model.facts import Fact, Facts, Sources
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Report, Skipped
from ptodoc.model.rule import RULES

_REPORT: Fact[Report] = Fact("engine.collect:collect", Report)
_UNRECORDED: Fact[Report] = Fact("engine.run:unrecorded", Report)


class Request(Struct, frozen=True):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    compile: bool = True
    paths: tuple[str, ...] = ()  # relative to the root; they limit what is reported
    baseline: bool = True  # leave out what the baseline records


def check(project: Project, request: Request) -> Report:
    with project.facts() as facts:
        return check_facts(facts, request)


def check_facts(facts: Sources, request: Request) -> Report:
    runnable, skipped = _select(facts, request)
    recorded = request.baseline and baseline.exists(facts)
    report = Report((), (), {"pages": 0, "ops": 0}, ())
    if runnable:
        report = facts.get(_UNRECORDED if recorded else _REPORT, ",".join(runnable))
    folders = tuple(f"{path}/" for path in request.paths)
    findings = report.findings
    if folders and "./" not in folders:
        findings = tuple(finding for finding in findings if f"{finding.place.path}/".startswith(folders))
    return replace(report, findings=findings, skipped=tuple(sorted((*report.skipped, *skipped))))


def unrecorded(sources: Sources, selection: str) -> Report:
    """A fact, so that a warm run reads neither the baseline nor the findings that it hides."""
    return baseline.subtract(sources, sources.get(_REPORT, selection))


def _select(facts: Facts, request: Request) -> tuple[list[str], list[Skipped]]:
    rules = facts.get(RULES)
    wanted = expand(request.select, rules, "--select") if request.select else set(rules)
    wanted -= expand(request.ignore, rules, "--ignore")
    runnable, skipped = [], []
    for name in severities(rules, facts.settings):
        if name not in wanted or (rules[name].compiles and not request.compile):
            continue
        if absent := [source for source in rules[name].sources if source not in facts.settings.sources]:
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
