"""One check of a project, as the command line, the hook and the MkDocs plugin all run it."""

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.engine.catalogue import expand, severities
from ptodoc.engine.project import Project
from ptodoc.model.facts import Fact, Facts
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Report, Skipped
from ptodoc.model.rule import RULES

_REPORT: Fact[Report] = Fact("engine.collect:collect", Report)


class Request(Struct, frozen=True):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    compile: bool = True
    paths: tuple[str, ...] = ()  # relative to the root; they limit what is reported


def check(project: Project, request: Request) -> Report:
    with project.facts() as facts:
        return check_facts(facts, request)


def check_facts(facts: Facts, request: Request) -> Report:
    runnable, skipped = _select(facts, request)
    report = (
        facts.get(_REPORT, ",".join(runnable)) if runnable else Report((), (), {"pages": 0, "ops": 0}, ())
    )
    folders = tuple(f"{path}/" for path in request.paths)
    findings = report.findings
    if folders and "./" not in folders:
        findings = tuple(finding for finding in findings if f"{finding.place.path}/".startswith(folders))
    return replace(report, findings=findings, skipped=tuple(sorted((*report.skipped, *skipped))))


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
