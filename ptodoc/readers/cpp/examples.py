"""Compiles one example for one target, and tells real errors from those of an incomplete example."""

import re

from ptodoc.model.example import Compiled, Complaint, library_includes
from ptodoc.model.facts import Sources, fact
from ptodoc.readers.cpp import libclang, prelude
from ptodoc.readers.cpp.code import Code, without_directives
from ptodoc.readers.cpp.compiler import Job, Result, run
from ptodoc.readers.cpp.precompiled import library_flags, read_library, standard_flags
from ptodoc.readers.cpp.targets import api_headers

_MOST_COMPLAINTS = 50
_NOT_FOUND = re.compile(r"'(.*)' file not found")
# An operand of the wrong kind. Stand-ins are not in namespaces, so the type is the library's own.
_NO_MEMBER = re.compile(r"no member named '\w+' in '\w+::")
_DEFINES = re.compile(r"^[ \t]*#[ \t]*(?:define|undef)\b", re.MULTILINE)
_DOTS = re.compile(r"\.\.\.|…")
_STATEMENTS = frozenset({"for", "while", "do", "if", "switch", "return"})


@fact
def compile_example(sources: Sources, target: str, code: str) -> Compiled:
    # A precompiled header would not see the example's macros, and one without a guard is read twice.
    precompiled = not _DEFINES.search(code, 0, next(library_includes(code, sources), 0))
    result = _compile(sources, target, code, precompiled)
    if precompiled and result and result.included and any(_is_clash(c) for c in result.complaints):
        result = _compile(sources, target, code, False)
    if result is None:
        return Compiled("stopped")
    if result.included:
        paths = [libclang.project_path(sources, name) for name in result.included]
        # An error quotes the text that it is about, so nothing that clang said may be passed on.
        if not set(paths) <= set(sources.files(["*"])):
            return Compiled("foreign")
        for path in paths:
            sources.depend(path)
    if not result.complaints:
        return Compiled("valid")
    certain = [complaint for complaint in result.complaints if _is_certain(sources, target, complaint)]
    if not certain or _lacks_header(sources, result.complaints) or _is_partial(code, certain[0]):
        return Compiled("doubtful")
    return Compiled("suspect" if read_library(sources, target).broken else "invalid", tuple(certain))


def _is_clash(complaint: Complaint) -> bool:
    return not complaint.own and complaint.message.startswith("redefinition")


def _compile(sources: Sources, target: str, code: str, precompiled: bool) -> Result | None:
    if precompiled:
        flags, before = library_flags(sources, target), ""
    else:
        flags, before = standard_flags(sources), prelude.before_library(sources, target)
    job = Job(code, flags, prelude=before, most_complaints=_MOST_COMPLAINTS)
    return run(sources, job, sources.settings.examples.seconds)


def _is_certain(sources: Sources, target: str, complaint: Complaint) -> bool:
    """Whether the target's own compiler would object too."""
    settings = sources.settings.examples
    if target not in settings.stand_in_targets or complaint.assertion:
        return True
    if _NO_MEMBER.match(complaint.message):
        return True
    if complaint.own:
        return not (complaint.undeclared and prelude.is_vendor_name(complaint.undeclared, settings))
    return complaint.origin is not None and complaint.origin.path in api_headers(sources)


def _lacks_header(sources: Sources, complaints: list[Complaint]) -> bool:
    """Whether an include is someone else's. One that is missing from the library's folders is a fault."""
    for complaint in complaints:
        if missing := _NOT_FOUND.match(complaint.message):
            sources.files(["*"])  # it may yet be written
            return not list(library_includes(f"#include <{missing[1]}>", sources))
    return False


def _is_partial(text: str, first: Complaint) -> bool:
    """Whether the example is a fragment, or leaves out what its first error may be about."""
    if _NOT_FOUND.match(first.message):
        return False
    tokens = libclang.tokenize(text)
    code = Code(without_directives(text, tokens))
    if _is_fragment(code) or "<<<" in text or any(_is_gap(code, at) for at in range(len(code.words))):
        return True
    for comment in (token for token in tokens if token.kind == libclang.COMMENT):
        line = text.count("\n", 0, comment.start) + 1
        if comment.text.startswith("/*") and line == first.line and _stands_for_code(text, comment):
            return True
        if _DOTS.search(comment.text) and line <= first.line and first.undeclared:
            return True
    return False


def _is_fragment(code: Code) -> bool:
    """Statements outside any function, or no function at all."""
    top = list(code.top(0, len(code.words)))
    for at in top:
        if code.word(at - 1) in ("", ";", "}"):
            opener = code.applied(at) if code.is_name(at) else 0
            is_call = opener and code.word(code.after(opener)) == ";"
            if is_call or code.word(at) in _STATEMENTS:
                return True
    return not any(code.words[at] == "{" for at in top)


def _is_gap(code: Code, at: int) -> bool:
    """Dots that expand no pack."""
    word, before = code.words[at], code.word(at - 1)
    if word == "..." and code.word(at - 2) != "catch":
        return before in ("", "(", ",", "{", "}", ";", "=", "<", "[", ":", "return")
    return word == "…"


def _stands_for_code(text: str, comment: libclang.Token) -> bool:
    """As in `f(a, /* the rest */)`, and not as in `f(/* rows */ 16)`."""
    before, after = text[: comment.start].rstrip()[-1:], text[comment.end :].lstrip()[:1]
    return before in "(,<={" and after in "),>;}"
