"""The declarations and calls that a page shows, in fences and in code spans."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from ptodoc.analysis.claims.cues import CPP_LANGUAGES, sentence_around, wrong_lines
from ptodoc.model.api import Macro
from ptodoc.model.facts import Sources, fact
from ptodoc.model.page import Fence, Page, Passage, Span, Table
from ptodoc.model.settings.section import says
from ptodoc.model.snippet import Call, Shown, Snippets
from ptodoc.readers.cpp.calls import Calls
from ptodoc.readers.cpp.code import Code, without_directives
from ptodoc.readers.cpp.declarations import Declarations, Locate
from ptodoc.readers.cpp.header import all_op_names, declared_macros
from ptodoc.readers.cpp.libclang import tokenize_each
from ptodoc.readers.cpp.macros import expand
from ptodoc.readers.markdown.page import read_page

_APPLIED = re.compile(r"\b([A-Za-z_]\w*)\s*[(<]")
_FORMULA = re.compile(r"[^=(]*[^=(\s]\s*=[^=]")  # `y = OP(x)` says what is computed, not how to call it

_RECENT: dict[str, Code] = {}  # twins, and the pages of a family, share most of their code
_MOST_RECENT = 1000


@fact
def read_snippets(sources: Sources, path: str) -> Snippets:
    return _Reader(sources, read_page(sources, path)).read()


@fact
def op_set(sources: Sources) -> dict[str, None]:
    return dict.fromkeys(all_op_names(sources))


def _lexed(texts: list[str]) -> dict[str, Code]:
    if len(_RECENT) > _MOST_RECENT:
        _RECENT.clear()
    new = [text for text in dict.fromkeys(texts) if text not in _RECENT]
    for text, tokens in zip(new, tokenize_each(new), strict=True):
        _RECENT[text] = Code(without_directives(text, tokens))
    return {text: _RECENT[text] for text in texts}


class _Reader:
    def __init__(self, sources: Sources, page: Page) -> None:
        self.sources = sources
        self.page = page
        self.api = sources.settings.api

    @cached_property
    def ops(self) -> dict[str, None]:
        return op_set(self.sources)

    @cached_property
    def macros(self) -> dict[str, Macro]:
        return declared_macros(self.sources)

    def wanted(self, name: str) -> bool:
        return name in self.ops or (bool(self.api.op_names) and name.isupper() and len(name) > 2)

    def mentions_op(self, text: str) -> bool:
        return "(" in text and any(map(self.wanted, _APPLIED.findall(text)))

    def shows_ops(self, fence: Fence) -> bool:
        """The macro gives away C++ in a fence that names no language."""
        marked = bool(self.api.macro) and self.api.macro in fence.body.text
        if fence.language in CPP_LANGUAGES:
            return marked or self.mentions_op(fence.body.text)
        return marked and not fence.language

    def read(self) -> Snippets:
        shown: list[Shown] = []
        calls: list[Call] = []
        bodies = [
            block.body for block in self.page.blocks if isinstance(block, Fence) and self.shows_ops(block)
        ]
        inline = [
            (passage, span, setting)
            for block, passage in self.page.prose
            for span in (passage.of("code") if "(" in passage.text else ())
            if self.mentions_op(span.value)
            and (setting := self.setting(passage, span, isinstance(block, Table)))
        ]
        codes = _lexed([*(body.text for body in bodies), *(span.value for _, span, _ in inline)])
        for body in bodies:
            code, locate = self.expanded(codes[body.text]), self.locator(body, 0)
            shown += self.declarations(body, code, locate)
            calls += Calls(body.text, code, locate, self.api).scan(self.wanted, "fence")
        for passage, span, setting in inline:
            code, locate = self.expanded(codes[span.value]), self.locator(passage, span.start)
            calls += Calls(span.value, code, locate, self.api).scan(self.wanted, setting)
        if not shown and not calls:
            return Snippets((), ())
        places = (*(s.overload.place for s in shown), *(call.place for call in calls))
        wrong = wrong_lines(self.page, self.api, sorted(place.line for place in places))
        own = {s.overload.name for s in shown if s.has_body and not s.overload.marked}
        own |= {s.overload.name for s in shown if s.has_body and s.overload.name not in self.ops}
        return Snippets(
            tuple(s for s in shown if s.overload.name not in own and s.overload.place.line not in wrong),
            tuple(call for call in calls if call.name not in own and call.place.line not in wrong),
        )

    def expanded(self, code: Code) -> Code:
        if self.macros.keys().isdisjoint(code.words):
            return code
        return Code(expand(code.tokens, lambda token: self.macros.get(token.text)))

    def locator(self, passage: Passage, origin: int) -> Locate:
        limit = len(passage.text)
        return lambda start, end: passage.place(self.page.path, origin + start, min(origin + end, limit))

    def declarations(self, body: Passage, code: Code, locate: Locate) -> Iterator[Shown]:
        for overload, tokens in Declarations(code, locate, self.api).scan():
            if overload.marked or self.wanted(overload.name):
                start, end = code.tokens[tokens.start].start, code.tokens[tokens.stop - 1].end
                has_body = code.word(tokens.stop) == "{"
                last = code.tokens[code.after(tokens.stop) - 1].start if has_body else end
                line_end = body.text.find("\n", last) % (len(body.text) + 1)
                yield Shown(
                    overload,
                    has_head=code.words[tokens.start] == "template",
                    has_body=has_body,
                    has_comment=bool(re.search(r"//|/\*|\n\s*#", body.text[start:end])),
                    end=locate(line_end, line_end),
                )

    def setting(self, passage: Passage, span: Span, in_table: bool) -> Literal["cell", "sentence"] | None:
        """None where a code span does not show how to call an op."""
        if _FORMULA.match(span.value):
            result = span.value.partition("=")[0].split()[-1]
            if self.api.kind_named(result) != "event":
                return None
        sentence = re.sub(r"`[^`]*`", "", sentence_around(passage, span.start))
        if says(self.api.absent_cues, sentence) or says(self.api.wrong_cues, sentence):
            return None
        return "cell" if in_table and not sentence else "sentence"
