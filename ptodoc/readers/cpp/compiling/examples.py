"""Compiles examples for a target, and tells real errors from those of an incomplete example or set-up."""

import glob
import os
import posixpath
import re
from collections import defaultdict

from ptodoc.model.api import last_name
from ptodoc.model.example import Compiled, Complaint, library_includes
from ptodoc.model.facts import Sources, fact
from ptodoc.model.settings.section import says
from ptodoc.model.symbol import API
from ptodoc.readers.built import is_generated
from ptodoc.readers.cpp.compiling.batch import Batch
from ptodoc.readers.cpp.compiling.compiler import Result, run
from ptodoc.readers.cpp.compiling.example_text import ExampleText
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.headers.unread import unread_names
from ptodoc.readers.cpp.parser import prelude
from ptodoc.readers.cpp.parser.layers import standard_flags
from ptodoc.readers.cpp.parser.parse import Job
from ptodoc.readers.cpp.parser.precompiled import damage_on, library_flags
from ptodoc.readers.cpp.parser.targets import api_headers
from ptodoc.readers.cpp.parser.unit import NOT_FOUND
from ptodoc.readers.cpp.text.written import written_as
from ptodoc.readers.words import users_of

_MOST_COMPLAINTS = 50
# An operand of the wrong kind. Stand-ins are not in namespaces, so the type is the library's own.
_NO_MEMBER = re.compile(r"no member named '\w+' in '\w+::")
_MEMBER_OF = re.compile(r"no member named '(\w+)' in (?:namespace )?'(?:\w+::)*(\w+)")
_NO_OVERLOAD = re.compile(r"no matching (?:member )?function for call to '(\w+)'")
_NO_OPERATOR = re.compile(r"type '(?:const )?(?:\w+::)*(\w+).* does not provide a (call|subscript) operator")
_STANDARD = re.compile(
    r"in namespace 'std[':]|(?:undefined template|incomplete type) '(?:const )?std::"
    r"|undeclared identifier '(?:assert|f?printf|puts|mem(?:cpy|set|cmp)|str(?:len|cmp|cpy)|malloc|exit)'"
)
_UNFINISHED = re.compile(r"^(?:expected|extraneous|module) |incomplete type")
_MAIN = re.compile(r"\bmain ?\(")
_CLASH = re.compile(r"^redefinition|is ambiguous$")
_DEFINES = re.compile(r"^[ \t]*#[ \t]*(?:define|undef)\b", re.MULTILINE)
_QUOTED_NAME = re.compile(r"(?<!namespace )(?<!\w)'(?:const )?(?:\w+::)*(\w+)")


@fact
def compile_example(sources: Sources, target: str, code: str) -> Compiled:
    # A precompiled header would not see the example's macros, and one without a guard is read twice.
    precompiled = not _DEFINES.search(code, 0, next(library_includes(code, sources), 0))
    result = _compile(sources, target, code, precompiled)
    if precompiled and result and _may_clash(sources, code, result):
        result = _compile(sources, target, code, False)
    if result is None:
        return Compiled("stopped")
    if _reads_private(sources, result):
        return Compiled(
            "foreign", reason="it includes a file that is neither the project's nor the toolchain's"
        )
    if missing := _foreign_header(sources, result.complaints):
        return Compiled("foreign", reason=f"it includes `{missing}`, which this machine lacks")
    return (
        _sort_out(sources, target, code, result.complaints)
        if result.complaints
        else _passed(sources, target, code)
    )


@fact(slow=True)
def compile_together(sources: Sources, examples: tuple[tuple[str, str], ...]) -> list[Compiled | None]:
    """`compile_example` for those that pass in one unit, where they share most of the work."""
    alike: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for target, code in examples:
        if plain := ExampleText(code).as_plain():
            alike[target, plain[0]][code] = plain[1]
    passing = {
        (target, code)
        for (target, includes), bodies in alike.items()
        for code in _passing(sources, target, includes, bodies)
    }
    return [_passed(sources, *example) if example in passing else None for example in examples]


def _passing(sources: Sources, target: str, includes: str, bodies: dict[str, str]) -> list[str]:
    """Those that fail are left out, until the others pass."""
    waiting = list(bodies)
    while len(waiting) > 1:
        batch = Batch(includes, [bodies[code] for code in waiting])
        job = Job(batch.code, library_flags(sources, target))
        result = run(sources, job, sources.settings.examples.seconds)
        if result is None or _reads_private(sources, result):
            break
        if not result.complaints:
            return waiting
        if (failing := batch.failing(result.complaints)) is None:
            break
        waiting = [code for at, code in enumerate(waiting) if at not in failing]
    return []


def _compile(sources: Sources, target: str, code: str, precompiled: bool) -> Result | None:
    if precompiled:
        flags, before = library_flags(sources, target), ""
    else:
        flags, before = standard_flags(sources), prelude.before_library(sources, target)
    job = Job(code, flags, prelude=before, most_complaints=_MOST_COMPLAINTS, title="an example")
    return run(sources, job, sources.settings.examples.seconds)


def _reads_private(sources: Sources, result: Result) -> bool:
    """An error quotes the text that it is about, so a page may not include what git ignores either."""
    own = {path for path in result.included if not os.path.isabs(path)}
    return result.refused or bool(own and own.difference(sources.files(["*"])))


def _may_clash(sources: Sources, code: str, result: Result) -> bool:
    """Whether an error may come from precompiled headers that the example reads again, or leaves out."""
    clashes = [complaint for complaint in result.complaints if _CLASH.search(complaint.message)]
    api = sources.settings.api
    includes_all = all(
        posixpath.basename(path) in code for path in [api.entry] * bool(api.entry) or api.headers
    )
    return any(not includes_all if complaint.own else bool(result.included) for complaint in clashes)


def _foreign_header(sources: Sources, complaints: list[Complaint]) -> str:
    """A missing include that is someone else's. One that is missing from the library's folders is a fault."""
    missing = next((found[1] for c in complaints if (found := NOT_FOUND.match(c.message))), "")
    if not any(True for _ in library_includes(f"#include <{missing}>", sources)):
        return missing
    if is_generated(sources, posixpath.basename(missing)):
        return missing
    return "" if sources.settings.claims.assume_own or _is_evidently_own(sources, missing) else missing


def _is_evidently_own(sources: Sources, header: str) -> bool:
    """Whether it has moved, or belongs in a folder that exists beside the main header."""
    api = sources.settings.api
    tops = tuple(posixpath.normpath(f"{folder}/{header.partition('/')[0]}") + "/" for folder in api.include)
    name = posixpath.basename(header)
    if posixpath.splitext(name)[0].isupper() or says(sources.settings.links.placeholders, name):
        return False  # it stands for any header
    homes = (posixpath.normpath(f"{folder}/{posixpath.dirname(header)}") for folder in api.include)
    is_beside = any(main.startswith(tops) for main in api.headers[:1]) and "folder" in map(
        sources.kind, homes
    )
    return is_beside or bool(sources.files([glob.escape(name)]))


def _passed(sources: Sources, target: str, code: str) -> Compiled:
    """clang is silent about the uses of a declaration that has an error."""
    damage = damage_on(sources, target)
    called = set(re.findall(r"(\w+)\s*[(<]", code)).intersection(damage.near) if damage else ()
    return (
        Compiled("doubtful", reason=_damaged(sources, target, min(called))) if called else Compiled("valid")
    )


def _sort_out(sources: Sources, target: str, code: str, complaints: list[Complaint]) -> Compiled:
    doubts = [_doubt(sources, target, complaint) for complaint in complaints]
    certain = [complaint for complaint, doubt in zip(complaints, doubts, strict=True) if not doubt]
    if certain and NOT_FOUND.match(certain[0].message):
        return Compiled("invalid", (certain[0],))
    text = ExampleText(code)
    if reason := text.why_partial or (text.excuse(certain[0]) if certain else doubts[0]):
        return Compiled("doubtful", reason=reason)
    if not sources.settings.claims.assume_own and (reason := _why_excerpt(sources, target, code, complaints)):
        return Compiled("doubtful", reason=reason)
    return Compiled("invalid", tuple(complaint for complaint in certain if not text.excuse(complaint)))


def _why_excerpt(sources: Sources, target: str, code: str, complaints: list[Complaint]) -> str:
    """Why the errors may come from what the reader is to add. The first error may cause all the others."""
    first, is_program = complaints[0], bool(_MAIN.search(code))
    for complaint in (complaint for complaint in complaints if complaint.undeclared):
        # A program that qualifies the library's other names does not count on a using-directive.
        scopes = (symbol.scope for symbol in SymbolTable(sources).named(complaint.undeclared))
        if not (is_program and any(scope and f"{scope}::" in code for scope in scopes)):
            return f"it may leave `{complaint.undeclared}` to the reader"
    if code.count("{") > code.count("}") and not code.endswith("}"):
        return "it stops inside a function, which a later block may continue"
    damage = damage_on(sources, target)
    if damage and damage.lacking:
        return f"the headers include `{damage.lacking}`, which this machine lacks"
    if _CLASH.search(first.message):
        return "a name may clash with a header that it does not include"
    if not first.own and not (is_program and first.assertion and not damage):
        return "it fails inside the headers, which may need an option or another compiler"
    if not is_program and _UNFINISHED.search(first.message):
        return "it is no whole program, and may leave out code"
    if name := _switched_off_overload(sources, first.message):
        return f"an overload of `{name}` may stand in an `#if` branch that no target takes"
    return _doubt(sources, target, first)


def _doubt(sources: Sources, target: str, complaint: Complaint) -> str:
    """Why the target's own compiler might not object, or might not if the headers were sound."""
    settings, damage = sources.settings.examples, damage_on(sources, target)
    stands_in = target in settings.stand_in_targets
    if complaint.assertion or (complaint.own and complaint.message.startswith("redefinition")):
        return ""
    if _STANDARD.search(complaint.message):
        return "it needs a standard header that it leaves to the reader, or that this machine lacks"
    if damage and (lost := set(_QUOTED_NAME.findall(complaint.message)).intersection(damage.names)):
        return _damaged(sources, target, min(lost))
    if stands_in and complaint.own and prelude.is_vendor_name(complaint.undeclared, settings):
        return f"`{complaint.undeclared}` belongs to the vendor's toolchain"
    if (lacked := _MEMBER_OF.match(complaint.message)) and _is_switched_off(sources, *lacked.groups()):
        return f"`{lacked[1]}` stands in an `#if` branch that no target takes"
    if complaint.own or _NO_MEMBER.match(complaint.message):
        return ""
    label = sources.settings.api.label(target)
    if damage:
        return f"it fails inside the headers for {label}, which have errors of their own"
    if stands_in and not (complaint.origin and complaint.origin.path in api_headers(sources)):
        return f"it fails inside the headers for {label}, which may be for the lack of the vendor's toolchain"
    return ""


def _is_switched_off(sources: Sources, member: str, owner: str) -> bool:
    """Whether a class's header declares a member that no target compiles, as for an optional feature."""
    table = SymbolTable(sources)
    if not sources.settings.claims.assume_own:
        is_unread = member in unread_names(sources, API)
        return is_unread or (not table.named(member) and bool(users_of(sources, member)))
    classes = (s for s in table.named(owner) if s.kind == "class" and not table.lookup(s.qualified, member))
    for listing in (written_as(sources, symbol.place.path, member) for symbol in classes):
        scopes = [shown.overload.namespace for shown in listing.functions]
        scopes += [definition.scope for definition in listing.definitions]
        if any(last_name(scope) == owner for scope in scopes):
            return True
    return False


def _switched_off_overload(sources: Sources, message: str) -> str:
    """The function that a call fails to find, if its own or its class's header has it in unread text."""
    if found := _NO_OPERATOR.match(message):
        word, brackets = "operator", "()" if found[2] == "call" else "[]"
    elif found := _NO_OVERLOAD.match(message):
        word, brackets = found[1], ""
    else:
        return ""
    homes = {symbol.place.path for symbol in SymbolTable(sources).named(found[1])}
    spelling = re.compile(rf"{word}\s*{re.escape(brackets)}")
    mentions = ((path, at) for path, at in unread_names(sources, API).get(word, ()) if path in homes)
    return word + brackets if any(spelling.match(sources.text(path), at) for path, at in mentions) else ""


def _damaged(sources: Sources, target: str, name: str) -> str:
    return f"the headers for {sources.settings.api.label(target)} have an error that may affect `{name}`"
