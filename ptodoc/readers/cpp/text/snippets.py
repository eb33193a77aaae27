"""The declarations, definitions and calls that a page shows, in fences and in code spans."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from ptodoc.model.facts import Sources, fact
from ptodoc.model.page import CPP_LANGUAGES, Block, Fence, Page, Paragraph, Passage, Span, Table, Verbatim
from ptodoc.model.snippet import Call, Shown, Snippets
from ptodoc.readers.cpp.headers.header import all_op_names
from ptodoc.readers.cpp.parser.libclang import Token, tokenize_each
from ptodoc.readers.cpp.text.calls import Calls
from ptodoc.readers.cpp.text.code import Code, without_directives
from ptodoc.readers.cpp.text.listing import read_listing
from ptodoc.readers.cpp.text.parameters import Locate
from ptodoc.readers.markdown.page import read_page

_APPLIED = re.compile(r"\b([A-Za-z_]\w*)\s*[(<]")
_FORMULA = re.compile(r"[^=(]*[^=(\s]\s*=[^=]")  # `y = OP(x)` says what is computed, not how to call it
# In the margin, pages number their overloads and date them: `(2) (since 1.4)`.
_LABEL = re.compile(
    r"(?<=[ \t;])(?<![=,(] )(?:\((?:\d{1,3}|(?:since|until) [^()\n]{1,30}|deprecated)\)[ \t]*){1,4}"
    r"(?:(?:since|until) \S+[ \t]*)?(?=$|//)",
    re.MULTILINE,
)
_DECLARES = re.compile(r"[\w>&*] [&*]?(?:[\w:]+|operator[^\w\s]{1,3})\(|\w\((?:const )?[\w:]+[&*]* [&*]*\w")
_CODE_SPAN = re.compile(r"`[^`]*`")

_RECENT: dict[
    str, tuple[list[Token], Code]
] = {}  # twins, and the pages of a family, share most of their code
_MOST_RECENT = 1000


@fact
def read_snippets(sources: Sources, path: str) -> Snippets:
    return _Reader(sources, read_page(sources, path)).read()


@fact
def op_set(sources: Sources) -> dict[str, None]:
    return dict.fromkeys(all_op_names(sources))


def _lexed(texts: list[str]) -> dict[str, tuple[list[Token], Code]]:
    if len(_RECENT) > _MOST_RECENT:
        _RECENT.clear()
    new = [text for text in dict.fromkeys(texts) if text not in _RECENT]
    blanked = [_LABEL.sub(lambda found: " " * len(found[0]), text) for text in new]
    for text, tokens in zip(new, tokenize_each(blanked), strict=True):
        _RECENT[text] = tokens, Code(without_directives(text, tokens))
    return {text: _RECENT[text] for text in texts}


class _Reader:
    def __init__(self, sources: Sources, page: Page) -> None:
        self.sources = sources
        self.page = page
        self.api = sources.settings.api

    @cached_property
    def ops(self) -> dict[str, None]:
        return op_set(self.sources)

    def wanted(self, name: str) -> bool:
        return name in self.ops or self.api.is_written_like_op(name)

    def is_cpp(self, fence: Fence) -> bool:
        """The macro gives away C++ in a fence that names no language."""
        if fence.language:
            return fence.language in CPP_LANGUAGES
        return bool(self.api.macro) and self.api.macro in fence.body.text

    def read(self) -> Snippets:
        bodies = [block.body for block in self.page.blocks if isinstance(block, Fence) and self.is_cpp(block)]
        spans = list(self.spans())
        lexed = _lexed([*(body.text for body in bodies), *(span.value for _, span, _ in spans)])
        listings, calls, member_calls = [], list[Call](), list[Call]()
        for body in bodies:
            (tokens, code), locate = lexed[body.text], self.locator(body, 0)
            listings.append(read_listing(body.text, tokens, code, locate, self.api))
            scanner = Calls(body.text, code, locate, self.api)
            calls += scanner.scan(self.wanted, "fence")
            member_calls += scanner.on_variables()
        for index, span, setting in spans:
            locate = self.locator(self.page.prose[index][1], span.start)
            found = Calls(span.value, lexed[span.value][1], locate, self.api).scan(self.wanted, setting)
            calls += (replace(call, mention=(index, span.start, span.end)) for call in found)
        shown = [each for listing in listings for each in listing.functions]
        definitions = tuple(each for listing in listings for each in listing.definitions)
        own = {each.overload.name for each in shown if self.is_own(each)}
        declared = {each.overload.place for each in shown if each.is_evident}
        not_ops = own | {each.name for each in definitions if each.name not in self.ops}
        return Snippets(
            tuple(each for each in shown if not self.is_own(each)),
            tuple(call for call in calls if call.name not in not_ops and call.place not in declared),
            definitions,
            tuple(body.line for body, listing in zip(bodies, listings, strict=True) if listing.runs),
            tuple(self.unlabelled()),
            tuple(sorted(own)),
            tuple(member_calls),
        )

    def unlabelled(self) -> Iterator[Shown]:
        """Declarations where nothing says that they are C++. They must be all that stands there."""
        pieces = [(block, block.body) for block in self.page.blocks if self.may_be_cpp(block)]
        for block, passage in self.page.prose:
            first = passage.spans[0] if passage.spans and "(" in passage.text else None
            if first and first.kind == "code" and not passage.text[: first.start].strip("`*"):
                is_alone = not isinstance(block, Paragraph) or block.role == "item" or len(passage.spans) == 1
                pieces += [(block, passage.part(first.start, first.end))] if is_alone else []
        pieces = [(block, passage) for block, passage in pieces if _DECLARES.search(passage.text[:1000])]
        lexed = _lexed([passage.text for _, passage in pieces])
        for block, passage in pieces:
            listing = read_listing(passage.text, *lexed[passage.text], self.locator(passage, 0), self.api)
            is_inline = not isinstance(block, (Fence, Verbatim))
            for shown in () if listing.runs or listing.definitions else listing.functions:
                only_names = is_inline and not shown.overload.returns  # `operator bool()`
                if shown.is_evident and not (shown.flaw or shown.owner or only_names):
                    yield replace(shown, is_inline=is_inline, fence=block.line if is_inline else shown.fence)

    def may_be_cpp(self, block: Block) -> bool:
        if isinstance(block, Fence):
            return not block.language and not self.is_cpp(block)
        return isinstance(block, Verbatim) and block.kind == "code"

    def is_own(self, shown: Shown) -> bool:
        """Whether an example defines the function for itself."""
        overload = shown.overload
        is_member = shown.owner or shown.qualifier or "const" in overload.qualifiers
        return shown.has_body and not is_member and not (overload.marked and overload.name in self.ops)

    def locator(self, passage: Passage, origin: int) -> Locate:
        limit = len(passage.text)
        return lambda start, end: passage.place(self.page.path, origin + start, min(origin + end, limit))

    def spans(self) -> Iterator[tuple[int, Span, Literal["cell", "sentence"]]]:
        """The code spans that may show how to call something, each with its passage's index."""
        for index, (block, passage) in enumerate(self.page.prose):
            spans = passage.of("code") if "(" in passage.text else []
            is_cell = (
                isinstance(block, Table) and bool(spans) and not _CODE_SPAN.sub("", passage.text).strip()
            )
            for span in spans:
                if "(" in span.value and self.shows_call(span.value):
                    yield index, span, "cell" if is_cell else "sentence"

    def shows_call(self, text: str) -> bool:
        if _FORMULA.match(text):
            result = text.partition("=")[0].split()[-1]
            if not self.api.is_event(self.api.kind_named(result)):
                return False
        return "::" in text or any(map(self.wanted, _APPLIED.findall(text)))
