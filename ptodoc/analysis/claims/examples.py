"""The examples on a page, with what the page says about compiling each."""

import re
from collections import defaultdict

from msgspec import Struct

from ptodoc.analysis.claims.cues import CPP_LANGUAGES, wrong_lines
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.api import Op
from ptodoc.model.example import compiled_targets, library_includes
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.model.page import Fence, Page, Passage
from ptodoc.model.wording import suggestion
from ptodoc.readers.markdown.page import read_page

RULE = "example/compile-error"
_MARK = re.compile(r"compile\s*[:：](.*)", re.IGNORECASE | re.DOTALL)
_REMARK = re.compile(r"^([^\"'/\n]*)//([^\\\n]*)$", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:using|struct|class|enum(?: class)?|namespace|#define) (\w+)|\w[^=;()\n]*?\b(\w+)(?: =|\(.*\{$))",
    re.MULTILINE,
)


class Unit(Struct, frozen=True, array_like=True):
    """What is compiled of an example. It has no place, so that moving the example changes nothing."""

    code: str
    targets: tuple[str, ...]


class Example(Struct, frozen=True):
    path: str
    code: Passage
    unit: Unit
    op: str
    wrong: tuple[int, ...]  # the lines that the page labels as wrong
    inherited: tuple[str, ...]  # the names in it that earlier blocks of the page define
    must_fail: Place | None  # the mark that says so


class PageExamples(Struct, frozen=True):
    examples: tuple[Example, ...]
    left_out: int
    bad_marks: tuple[Finding, ...]


def page_examples(facts: Facts, path: str) -> PageExamples:
    page, api = read_page(facts, path), facts.settings.api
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
    op = next(iter(subjects_of(facts, path)), None) if complete else None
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
            unit = Unit(_without_remarks(code), tuple(targets))
            examples.append(Example(path, fence.body, unit, name, lines, inherited, said.get("fail")))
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


def _without_remarks(code: str) -> str:
    """Twins mostly differ in their comments alone. Of those, only dots matter: they mark a gap."""
    if "/*" in code or 'R"' in code:
        return code
    return _REMARK.sub(lambda found: found[1] + "// ..." * bool(re.search(r"\.\.\.|…", found[2])), code)
