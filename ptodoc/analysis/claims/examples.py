"""The examples on a page, with what the page says about compiling each."""

import re
from collections import defaultdict
from itertools import pairwise

from msgspec import Struct

from ptodoc.analysis.claims.sentences import sentence_around
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.api import Op
from ptodoc.model.example import compiled_targets, library_includes
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place, Unchecked, line_starts
from ptodoc.model.page import CPP_LANGUAGES, Fence, Heading, Page, Paragraph, Passage
from ptodoc.model.settings.section import says
from ptodoc.model.wording import suggestion
from ptodoc.readers.markdown.page import read_page

RULE = "example/compile-error"
_MARK = re.compile(r"compile\s*[:：](.*)", re.IGNORECASE | re.DOTALL)
_REMARK = re.compile(r"^([^\"'/\n]*)//([^\\\n]*)$", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:using|struct|class|enum(?: class)?|namespace|#define) (\w+)|\w[^=;()\n]*?\b(\w+)(?: =|\(.*\{$))",
    re.MULTILINE,
)


class PageExample(Struct, frozen=True):
    fence: Fence
    code: str  # what is compiled: without remarks and blank lines, so that more examples are the same
    starts: tuple[int, ...]  # for each line of `code`, its offset in the fence's body
    targets: tuple[str, ...]
    op: str
    inherited: tuple[str, ...]  # the names in it that earlier blocks of the page define
    sketch: bool  # the page says that it leaves things to the reader
    must_fail: Place | None  # the mark that says so


class PageExamples(Struct, frozen=True):
    examples: tuple[PageExample, ...]
    left_out: tuple[Unchecked, ...]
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
    sketches = _sketches(facts, page) if fences else set()
    examples, left_out = [], []
    defined: set[str] = set()
    for fence in fences:
        text, said = fence.body.text, marks.get(fence.line, {})
        if "skip" in said:
            left_out.append(Unchecked(Place(path, fence.line), RULE, "it is marked `compile: skip`"))
        elif any(True for _ in library_includes(text, facts)):
            op = next(iter(subjects_of(facts, path)), None)
            targets = [name for name in api.target_names if name.casefold() in said] or _targets(facts, op)
            code, starts = _code_to_compile(fence.body)
            inherited = tuple(sorted(defined.intersection(re.findall(r"\w+", text))))
            name, sketch = op.name if op else "", fence.line in sketches
            examples.append(
                PageExample(fence, code, starts, tuple(targets), name, inherited, sketch, said.get("fail"))
            )
        elif api.macro and api.macro in text:
            continue  # a declaration is no example
        else:
            reason = "it includes none of the project's headers, so it is taken for a fragment"
            left_out.append(Unchecked(Place(path, fence.line), RULE, reason))
        defined.update(found[1] or found[2] for found in _DEFINITION.finditer(text))
    return PageExamples(tuple(examples), tuple(left_out), tuple(bad_marks))


def _sketches(facts: Facts, page: Page) -> set[int]:
    """The lines of the fences that their heading, or the sentence before them, calls a sketch."""
    cues, lines, heading = facts.settings.examples.sketch_cues, set(), ""
    for before, block in pairwise(page.blocks):
        heading = before.body.text if isinstance(before, Heading) else heading
        if isinstance(block, Fence):
            is_led = isinstance(before, Paragraph)
            lead = sentence_around(before.body, len(before.body.text) - 1) if is_led else ""
            if says(cues, heading) or says(cues, lead):
                lines.add(block.line)
    return lines


def _targets(facts: Facts, op: Op | None) -> list[str]:
    """The usual ones, unless it takes another target to declare the page's op."""
    usual = compiled_targets(facts.settings)
    return ([target for target in usual if target in op.targets] or list(op.targets)) if op else usual


def _marks(page: Page) -> dict[int, dict[str, Place]]:
    """The words of each `<!-- compile: ... -->`, by the line of the block that follows it."""
    following = {block.line: after.line for block, after in pairwise(page.blocks)}
    marks: dict[int, dict[str, Place]] = defaultdict(dict)
    for block, place, text in page.comments():
        if mark := _MARK.match(text):
            words = re.findall(r"[^\s,，、]+", mark[1].casefold())
            marks[following.get(block.line, 0)] |= marks.pop(block.line, {}) | dict.fromkeys(words, place)
    return marks


def _bad_mark(place: Place, word: str, known: list[str]) -> Finding:
    close = suggestion(word, known)
    remedy = f"did you mean `{close}`?" if close else f"write one of {', '.join(known)}"
    return Finding(RULE, place, f"`{word}` is not a way to compile an example", help=remedy, subjects=(word,))


def _code_to_compile(body: Passage) -> tuple[str, tuple[int, ...]]:
    """The code without what cannot matter, and where each of its lines starts.

    Twins mostly differ in their comments alone. Of those, only dots matter: they mark a gap.
    """
    text, starts = body.text, line_starts(body.text)[:-1]
    if 'R"' in text or "\\\n" in text:
        return text, starts
    if "/*" not in text:
        text = _REMARK.sub(lambda found: found[1] + "// ..." * bool(re.search(r"\.\.\.|…", found[2])), text)
    lines = [(line, start) for line, start in zip(text.split("\n"), starts, strict=True) if line.strip()]
    kept = tuple(start + len(line) - len(line.lstrip()) for line, start in lines)
    return "\n".join(line.strip() for line, _ in lines), kept
