"""example/compile-error."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ptodoc.checks.example_wording import describe
from ptodoc.model.api import SUBJECTS, Op
from ptodoc.model.cues import CPP_LANGUAGES, wrong_lines
from ptodoc.model.dtype import NO_COMPILER
from ptodoc.model.example import COMPILED, UNUSABLE, Compiled, Complaint, compiled_targets, library_includes
from ptodoc.model.facts import Fact, Facts
from ptodoc.model.finding import Finding, Outcome, Place, Skipped, Tally
from ptodoc.model.page import PAGE, Fence, Page, Passage
from ptodoc.model.wording import suggestion

RULE = "example/compile-error"
_MARK = re.compile(r"compile\s*[:：](.*)", re.IGNORECASE | re.DOTALL)
_REMARK = re.compile(r"^([^\"'/\n]*)//([^\\\n]*)$", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:using|struct|class|enum(?: class)?|namespace|#define) (\w+)|\w[^=;()\n]*?\b(\w+)(?: =|\(.*\{$))",
    re.MULTILINE,
)


class Example(Struct, frozen=True, array_like=True):
    path: str
    code: Passage
    unit: str  # what is compiled
    op: str
    targets: tuple[str, ...]
    wrong: tuple[int, ...]  # the lines that the page labels as wrong
    inherited: tuple[str, ...]  # the names in it that earlier blocks of the page define
    must_fail: Place | None  # the mark that says so


class PageExamples(Struct, frozen=True, array_like=True):
    examples: tuple[Example, ...]
    left_out: int
    bad_marks: tuple[Finding, ...]


EXAMPLES: Fact[PageExamples] = Fact("checks.examples:page_examples", PageExamples)


def compile_errors(facts: Facts) -> Iterator[Outcome]:
    """Of the whole project, so that twins share a compilation and the workers a precompiled header."""
    pages = facts.many(EXAMPLES, facts.files(facts.settings.pages))
    examples = [example for page in pages for example in page.examples]
    yield from (finding for page in pages for finding in page.bad_marks)
    yield Tally("examples_not_compiled", sum(page.left_out for page in pages))
    results: list[dict[str, Compiled]] = [{} for _ in examples]
    for target in dict.fromkeys([*compiled_targets(facts.settings), *facts.settings.api.target_names]):
        waiting = [
            (f"{target}\n{example.unit}", result)
            for example, result in zip(examples, results, strict=True)
            if target in example.targets and not _is_settled(result)
        ]
        if waiting and (reason := facts.get(NO_COMPILER)):
            yield Skipped(RULE, reason)
            return
        if waiting and (reason := facts.get(UNUSABLE, target)):
            yield Skipped(RULE, reason)  # it can still confirm what a sound target finds
        facts.prepare(COMPILED, list(dict.fromkeys(key for key, _ in waiting)))
        for key, result in waiting:
            result[target] = facts.get(COMPILED, key)
    for example, result in zip(examples, results, strict=True):
        yield from _judge(facts, example, result)


def _without_remarks(code: str) -> str:
    """Twins mostly differ in their comments alone. Of those, only dots matter: they mark a gap."""
    if "/*" in code or 'R"' in code:
        return code
    return _REMARK.sub(lambda found: found[1] + "// ..." * bool(re.search(r"\.\.\.|…", found[2])), code)


def _is_settled(result: dict[str, Compiled]) -> bool:
    return any(compiled.outcome in ("valid", "foreign", "stopped") for compiled in result.values())


def _is_uncertain(example: Example, result: dict[str, Compiled]) -> bool:
    outcomes = {compiled.outcome for compiled in result.values()}
    if "doubtful" in outcomes:
        return True
    firsts = [compiled.complaints[0] for compiled in result.values()]
    if any(first.undeclared in example.inherited for first in firsts):
        return True
    if all(first.undeclared and not first.own for first in firsts):
        return True  # only a target that was not tried implements the op
    said = ({(complaint.line, complaint.message) for complaint in c.complaints} for c in result.values())
    return "suspect" in outcomes and not ("invalid" in outcomes and set.intersection(*said))


def _judge(facts: Facts, example: Example, result: dict[str, Compiled]) -> Iterator[Outcome]:
    outcomes = {compiled.outcome for compiled in result.values()}
    if "foreign" in outcomes or (not _is_settled(result) and _is_uncertain(example, result)):
        yield Tally("examples_not_compiled")
        return
    yield Tally("examples_compiled")
    if "stopped" in outcomes:
        yield Finding(
            RULE,
            Place(example.path, example.code.line - 1),
            "clang gave up on this example: it crashed, or ran out of time or memory",
            example.op,
            help="simplify it, raise `examples.seconds`, or put `<!-- compile: skip -->` above it",
        )
    elif "valid" in outcomes and example.must_fail:
        label = facts.settings.api.label(list(result)[-1])
        yield Finding(
            RULE, example.must_fail, f"this example should fail, but compiles for {label}", example.op
        )
    elif "valid" not in outcomes and not example.must_fail:
        by_target = {facts.settings.api.label(name): c.complaints for name, c in result.items()}
        complaint = _shared_cause(list(by_target.values()))
        place = _place(example, complaint)
        if place.line not in example.wrong:
            yield describe(Finding(RULE, place, "", example.op), complaint, by_target)


def _shared_cause(by_target: Sequence[Sequence[Complaint]]) -> Complaint:
    """The first error on a line that every target objects to, or else just the first."""
    lines = set.intersection(*({complaint.line for complaint in complaints} for complaints in by_target))
    return next((complaint for complaint in by_target[0] if complaint.line in lines), by_target[0][0])


def _place(example: Example, complaint: Complaint) -> Place:
    lines = example.code.text.split("\n")
    row = min(max(complaint.line, 1), len(lines)) - 1
    column = len(lines[row].encode()[: max(complaint.column - 1, 0)].decode(errors="ignore"))
    start = sum(len(line) + 1 for line in lines[:row]) + column
    word = re.match(r"\w*", lines[row][column:])
    return example.code.place(example.path, start, start + (word.end() if word else 0))


def page_examples(facts: Facts, path: str) -> PageExamples:
    page, api = facts.get(PAGE, path), facts.settings.api
    fences = [b for b in page.blocks if isinstance(b, Fence) and b.language in CPP_LANGUAGES and b.closed]
    marks = _marks(page) if fences else {}
    known = ["skip", "fail", *map(str.casefold, api.target_names)]
    bad_marks = [
        _bad_mark(place, word, known)
        for of in marks.values()
        for word, place in of.items()
        if word not in known
    ]
    complete = {f.line for f in fences if any(True for _ in library_includes(f.body.text, facts))}
    wrong = wrong_lines(page, api, sorted(complete)) if complete else set()
    op = next(iter(facts.get(SUBJECTS, path)), None) if complete else None
    examples, left_out = [], 0
    defined: set[str] = set()
    for fence in fences:
        code, said = fence.body.text, marks.get(fence.line, {})
        if fence.line in complete and "skip" not in said:
            targets = [target for target in api.target_names if target.casefold() in said] or _targets(
                facts, op
            )
            lines = tuple(line for line in range(fence.line, fence.end_line + 1) if line in wrong)
            inherited = tuple(sorted(defined.intersection(re.findall(r"\w+", code))))
            name = op.name if op else ""
            examples.append(
                Example(
                    path,
                    fence.body,
                    _without_remarks(code),
                    name,
                    tuple(targets),
                    lines,
                    inherited,
                    said.get("fail"),
                )
            )
        elif api.macro and api.macro in code:
            continue  # a declaration is no example
        else:
            left_out += 1
        defined.update(found[1] or found[2] for found in _DEFINITION.finditer(code))
    return PageExamples(tuple(examples), left_out, tuple(bad_marks))


def _targets(facts: Facts, op: Op | None) -> list[str]:
    """The usual ones, unless it takes another target to declare the page's op."""
    usual = compiled_targets(facts.settings)
    return ([target for target in usual if target in op.targets] or list(op.targets)) if op else usual


def _marks(page: Page) -> dict[int, dict[str, Place]]:
    """The words of each `<!-- compile: ... -->`, by the line of the block that follows it."""
    following = {block.line: after.line for block, after in zip(page.blocks, page.blocks[1:], strict=False)}
    marks: dict[int, dict[str, Place]] = defaultdict(dict)
    for block, place, text in page.comments():
        if mark := _MARK.match(text):
            words = re.findall(r"[^\s,，、]+", mark[1].casefold())
            marks[following.get(block.line, 0)] |= marks.pop(block.line, {}) | dict.fromkeys(words, place)
    return marks


def _bad_mark(place: Place, word: str, known: list[str]) -> Finding:
    close = suggestion(word, known)
    remedy = f"did you mean `{close}`?" if close else f"write one of {', '.join(known)}"
    return Finding(RULE, place, f"`{word}` is not a way to compile an example", help=remedy)
