"""example/compile-error."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ptodoc.analysis.api.scopes import is_class
from ptodoc.analysis.claims.examples import RULE, PageExample, page_examples
from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.checks.example._wording import describe, plain, subject
from ptodoc.model.example import Compiled, Complaint, compiled_targets
from ptodoc.model.facts import Facts, Need, fact
from ptodoc.model.finding import Finding, Note, Outcome, Place, Skipped, Tally, Unchecked
from ptodoc.readers.cpp.compiling.examples import compile_example, compile_together
from ptodoc.readers.cpp.functions.backends import why_set_up_wrongly
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.parser.precompiled import damage_on, read_library, why_incomplete
from ptodoc.readers.cpp.parser.toolchain import compiler_problem
from ptodoc.readers.markdown.page import read_page

_BATCH = 256  # examples
# The standard library is precompiled without its function bodies.
_STANDARD_CALL = re.compile(r"\b(std::\w+|emplace\w*)(?:<[^;()]*>)?\(")
_TUTORIAL = re.compile(r"(?:^|/)tutorials?/", re.IGNORECASE)

_Results = dict[str, Compiled]  # by target


def needs(facts: Facts, paths: Sequence[str]) -> Iterator[Need]:
    """The headers of the first target that each example is compiled for."""
    wanted = {targets for page in facts.many(units_on, paths) for _, targets in page}
    if wanted and not compiler_problem(facts):
        for targets in sorted(wanted):
            yield read_library, next(target for target in _target_order(facts) if target in targets)


def prepare(facts: Facts, paths: Sequence[str]) -> None:
    """Compile the examples of many pages together. Most pass on the first target, and need no other."""
    waiting = list(dict.fromkeys(unit for page in facts.many(units_on, paths) for unit in page))
    if not waiting or compiler_problem(facts):
        return
    for target in _target_order(facts):
        if keys := [(target, code) for code, targets in waiting if target in targets]:
            read_library(facts, target)  # before the workers, which then share the precompiled headers
            facts.prepare_together(compile_example, keys, compile_together, _BATCH)
        waiting = [
            (code, targets)
            for code, targets in waiting
            if target not in targets or not _settles(compile_example(facts, target, code))
        ]


@fact
def units_on(facts: Facts, path: str) -> list[tuple[str, tuple[str, ...]]]:
    """The code and the targets of each example."""
    return [(example.code, example.targets) for example in page_examples(facts, path).examples]


def check(facts: Facts, path: str) -> Iterator[Outcome]:
    page = page_examples(facts, path)
    yield from page.bad_marks
    if page.examples and (reason := compiler_problem(facts)):
        yield Skipped(RULE, reason)
        return
    exempt = Exemptions(read_page(facts, path), facts.settings)
    outcomes: list[Outcome] = [*page.left_out]
    for example in page.examples:
        results = _compile(facts, example)
        reasons = (why_incomplete(facts, target) for target in results)
        yield from (Skipped(RULE, reason) for reason in reasons if reason)
        verdict = list(_Verdict(facts, path, example, results, exempt).outcomes())
        outcomes += verdict
        if not verdict and not example.must_fail and (call := _STANDARD_CALL.search(example.code)):
            reason = f"it compiles, but an error inside `{call[1]}` would go unseen"
            yield Unchecked(Place(path, example.fence.line), RULE, reason)
    yield from outcomes
    if left_out := sum(isinstance(outcome, Unchecked) for outcome in outcomes):
        yield Tally("examples_not_compiled", left_out)
    if compiled := len(page.examples) + len(page.left_out) - left_out:
        yield Tally("examples_compiled", compiled)


def _target_order(facts: Facts) -> list[str]:
    return list(dict.fromkeys([*compiled_targets(facts.settings), *facts.settings.api.target_names]))


def _settles(compiled: Compiled) -> bool:
    return compiled.outcome in ("valid", "foreign", "stopped")


def _compile(facts: Facts, example: PageExample) -> _Results:
    """Compiles an example for one target after another, until one settles it."""
    results: _Results = {}
    for target in (target for target in _target_order(facts) if target in example.targets):
        results[target] = compile_example(facts, target, example.code)
        if _settles(results[target]):
            break
    return results


def _is_unimplemented(error: Complaint) -> bool:
    return bool(error.undeclared) and not error.own


class _Verdict:
    """What the targets together say of one example."""

    def __init__(
        self, facts: Facts, path: str, example: PageExample, results: _Results, exempt: Exemptions
    ) -> None:
        self.facts = facts
        self.path = path
        self.example = example
        self.results = results
        self.exempt = exempt
        self.fence = Place(path, example.fence.line)

    def outcomes(self) -> Iterator[Outcome]:
        example, (target, last) = self.example, list(self.results.items())[-1]
        if last.outcome == "stopped":
            message = "clang gave up on this example: it crashed, or ran out of time or memory"
            remedy = "simplify it, raise `examples.seconds`, or put `<!-- compile: skip -->` above it"
            yield Finding(RULE, self.fence, message, example.op, help=remedy, subjects=("stopped",))
        elif last.outcome == "valid" and not example.must_fail:
            return
        elif reason := last.reason or self._wrong_set_up():
            yield Unchecked(self.fence, RULE, reason)
        elif last.outcome == "valid" and example.must_fail:
            message = f"this example should fail, but compiles for {self.facts.settings.api.label(target)}"
            yield Finding(RULE, example.must_fail, message, example.op, subjects=("compiles",))
        elif reason := self._doubt():
            yield Unchecked(self.fence, RULE, reason)
        elif not example.must_fail:
            yield self._failure()

    def _wrong_set_up(self) -> str:
        """An error in the example's own text is one with any backend."""
        resting = (t for t, each in self.results.items() if not any(error.own for error in each.complaints))
        return next(filter(None, (why_set_up_wrongly(self.facts, target) for target in resting)), "")

    def _doubt(self) -> str:
        """Why an example that passes on no target is not proven wrong."""
        if reason := next((each.reason for each in self.results.values() if each.reason), ""):
            return reason
        firsts = [compiled.complaints[0] for compiled in self.results.values()]
        if reason := next(filter(None, map(self._left_to_reader, firsts)), ""):
            return reason
        if all(map(_is_unimplemented, firsts)):
            return "none of the targets that were tried implements the op"
        if not self._errors():
            return "each target objects to another line, and the headers have errors of their own"
        return ""

    def _left_to_reader(self, error: Complaint) -> str:
        if error.undeclared in self.example.inherited:
            return f"it continues an earlier block, which defines `{error.undeclared}`"
        if error.undeclared and error.own and self.example.sketch:
            return f"the page calls it a sketch, and leaves `{error.undeclared}` to the reader"
        is_type = error.own and error.undeclared[:1].isupper()
        if is_type and _TUTORIAL.search(self.path) and not self._namespace_of(error):
            return f"an earlier chapter of the tutorial may define `{error.undeclared}`"
        return ""

    def _namespace_of(self, error: Complaint) -> str:
        """The library's namespace that has the name which the example misses, if it opens none."""
        if not (error.own and error.undeclared) or "using namespace" in self.example.code:
            return ""
        table = SymbolTable(self.facts)
        scopes = {each.scope for each in table.named(error.undeclared) if each.kind != "enumerator"}
        namespaces = [scope for scope in scopes if scope and not is_class(table, scope)]
        return namespaces[0] if len(namespaces) == 1 else ""

    def _complaints(self) -> dict[str, tuple[Complaint, ...]]:
        """The errors by target. One that does not implement the op says little, and so comes last."""
        found = {target: compiled.complaints for target, compiled in self.results.items()}
        return dict(sorted(found.items(), key=lambda item: _is_unimplemented(item[1][0])))

    def _errors(self) -> list[Complaint]:
        """The first target's errors on the lines that every target objects to, or else just its first."""
        by_target = list(self._complaints().values())
        lines = set.intersection(*({error.line for error in errors} for errors in by_target))
        errors = [error for error in by_target[0] if error.line in lines and not self._left_to_reader(error)]
        damages = [damage_on(self.facts, target) for target in self.results]
        if all(damage and damage.lacking for damage in damages):  # the missing header may declare any name
            return [error for error in errors if not error.undeclared]
        return errors or ([] if any(damages) else [by_target[0][0]])

    def _failure(self) -> Finding | Unchecked:
        """One finding, at the first error that the page does not label as wrong."""
        errors: dict[tuple[str, int], Complaint] = {}  # the same error on another line is another fault
        reason = ""
        for error in self._errors():
            if label := self.exempt.of_line(self._place(error).line):
                reason = label
            else:
                errors.setdefault((subject(error, self.example.code), error.line), error)
        if not errors:
            return Unchecked(self.fence, RULE, reason)
        cause, *others = errors.values()
        more = [Note(self._place(error), f"also, {plain(error.message).rstrip('.')}") for error in others]
        subjects = tuple(name for name, _ in errors)
        finding = Finding(RULE, self._place(cause), "", self.example.op, subjects=subjects)
        label_of = self.facts.settings.api.label
        finding = describe(finding, cause, {label_of(t): c for t, c in self._complaints().items()}, more)
        if namespace := self._namespace_of(cause):
            return replace(finding, help=f"it is in `{namespace}`: add `using namespace {namespace};`")
        return finding

    def _place(self, error: Complaint) -> Place:
        lines = self.example.code.split("\n")
        row = min(max(error.line, 1), len(lines)) - 1
        column = len(lines[row].encode()[: max(error.column - 1, 0)].decode(errors="ignore"))
        start = self.example.starts[row] + column
        word = re.match(r"\w*", lines[row][column:])
        return self.example.fence.body.place(self.path, start, start + (word.end() if word else 0))
