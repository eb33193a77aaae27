"""Why a target's headers could not be read in full, and whose fault that is."""

import re

from msgspec.structs import replace

from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Sources, fact
from ptodoc.model.symbol import API, HeaderProblem
from ptodoc.readers.cpp.headers.entries import Error
from ptodoc.readers.cpp.headers.errors import OPEN_BRACE, errors_in
from ptodoc.readers.cpp.headers.missing import intended_header, is_own
from ptodoc.readers.cpp.headers.outline import outlines, read_outline
from ptodoc.readers.cpp.parser import prelude
from ptodoc.readers.cpp.parser.includes import header_patterns
from ptodoc.readers.cpp.parser.jobs import left_to_the_build, target_job
from ptodoc.readers.cpp.parser.parse import inspect
from ptodoc.readers.cpp.parser.precompiled import read_library
from ptodoc.readers.cpp.parser.targets import api_headers
from ptodoc.readers.cpp.parser.toolchain import find_toolchain
from ptodoc.readers.secrets import Secrets

_UNKNOWN = re.compile(r"(?:undeclared identifier|unknown type name|no template named) '(\w+)'")
_QUOTED = re.compile(r"'([^']*)'")
_MACRO_LIKE = re.compile(r"\b(?:[A-Z][A-Z0-9]*_[A-Z0-9_]+|_[_A-Z]\w+)\b")
_NO_MACRO = r"(?m)//.*|^\s*#.*|(?<=[\w>*&] )\w+(?=\()"  # a comment, a directive, the name of a function
_OF_STANDARD_LIBRARY = re.compile(r"in namespace 'std\b|no member named .* 'std::")
_RECOVERED = re.compile(r"expected ';' after (?:struct|class|union|enum)")
_NEWER_KEYWORD = re.compile(
    r"\b(?:concept|requires|char8_t|consteval|constinit|co_await|co_yield|co_return)\b"
)
_TEMPLATES_UNREAD = "-fdelayed-template-parsing"


@fact
def header_problems(sources: Sources, target: str) -> tuple[HeaderProblem, ...]:
    """The problems in a target's declarations and includes, in clang's order."""
    errors = read_outline(sources, (API, target)).errors
    problems = _Judge(sources, target).problems(errors)
    if sources.settings.api.defines and any(each.kind == "error" and not each.header for each in problems):
        # Those defines are for reading only, and need not go together. What a build has decides.
        built = _Judge(sources, target).problems(_errors(sources, target))
        places = {each.place for each in built}
        return (*built, *(_confirmed_by_none(each) for each in problems if each.place not in places))
    return tuple(problems)


@fact(slow=True)
def body_problems(sources: Sources, target: str) -> tuple[HeaderProblem, ...]:
    """The project's errors with function bodies compiled too.

    Compilers differ in what they object to in a template that is never used. There, only slips and names
    that occur nowhere else are proven, and any other error is a doubt.
    """
    if not _has_entry(sources) or not read_library(sources, target).lazy:
        return ()
    found, judge = _errors(sources, target, bodies=True), _Judge(sources, target)
    errors = [each for each in found if each.kind == "slip"]
    if judge.is_exact and not errors:
        errors = _errors(sources, target, True, _TEMPLATES_UNREAD)
    if judge.is_exact and not errors:
        left = judge.problems(found)
        return tuple(each if judge.is_typo(each.message) else _confirmed_by_none(each) for each in left)
    return tuple(each for each in judge.problems(errors) if each.kind == "error")


@fact
def why_ops_unknown(sources: Sources) -> str:
    """Why ops may be missing from the API or misread, with the remedy; "" if they are not.

    An unknown type does no such harm, and neither does an error in another header.
    """
    headers, by_target = set(api_headers(sources)), outlines(sources, API)
    # A target need not include every header of the API, so only one that none reaches is hidden.
    is_unreached = bool(headers.difference(*(outline.files for outline in by_target.values())))
    for target, outline in by_target.items():
        garbled = {each.place.path for each in outline.errors if _garbles(each)}
        for problem in header_problems(sources, target):
            hides = problem.message == OPEN_BRACE or (problem.header and is_unreached)
            if problem.kind == "error" and (hides or problem.place.path in garbled & headers):
                message = Secrets(sources).hidden(problem.message)
                return f"{problem.place.path} has an error ({message}); mend that first"
    return ""


def _has_entry(sources: Sources) -> bool:
    """Several headers, one after another, need not be how any user includes them."""
    return bool(sources.settings.api.entry) or len(api_headers(sources)) == 1


def _garbles(error: Error) -> bool:
    return error.kind in ("syntax", "slip") and not _RECOVERED.match(error.message)


def _confirmed_by_none(problem: HeaderProblem) -> HeaderProblem:
    return replace(problem, kind="doubt") if problem.kind == "error" and not problem.header else problem


def _errors(sources: Sources, target: str, bodies: bool = False, *flags: str) -> list[Error]:
    job = target_job(sources, target, bodies, as_built=True)
    return inspect(sources, replace(job, flags=[*job.flags, *flags]), errors_in, None).value


class _Judge:
    """An error is the project's only if the machine, the settings and earlier errors cannot explain it."""

    def __init__(self, sources: Sources, target: str) -> None:
        settings = sources.settings
        self.sources = sources
        self.target = target
        self.has_stand_ins = target in settings.examples.stand_in_targets
        self.is_exact = (
            _has_entry(sources) and not self.has_stand_ins and target in compiled_targets(settings)
        )

    def problems(self, errors: list[Error]) -> list[HeaderProblem]:
        return [self._problem(error, errors[:number]) for number, error in enumerate(errors)]

    def _problem(self, error: Error, earlier: list[Error]) -> HeaderProblem:
        if error.kind != "include":
            is_proven = error.place.path and self._is_proven(error, earlier) and not self._needs_macro(error)
            return HeaderProblem("error" if is_proven else "doubt", error.place, error.message)
        if not is_own(self.sources, API, error):
            return HeaderProblem("missing", error.place, error.message, error.header)
        intended = intended_header(self.sources, API, error)
        return HeaderProblem("error", error.place, error.message, error.header, intended)

    def _is_proven(self, error: Error, earlier: list[Error]) -> bool:
        if error.kind == "slip":  # only a missing semicolon can follow from another error
            same_file = (each for each in earlier if each.place.path == error.place.path)
            return "';'" not in error.message or all(each.kind == "slip" for each in same_file)
        if error.kind != "syntax" and not self.sources.settings.claims.assume_own:
            return False  # the library may be for another compiler or platform
        if self.has_stand_ins or error.kind == "refusal" or not find_toolchain(self.sources).folders:
            return False
        if any(self._may_cause(each, error) for each in earlier) or _OF_STANDARD_LIBRARY.search(
            error.message
        ):
            return False
        if unknown := _UNKNOWN.search(error.message):
            is_vendors = prelude.is_vendor_name(unknown[1], self.sources.settings.examples)
            return not is_vendors and (self.is_exact or self.is_typo(error.message))
        return self.is_exact or (error.kind == "syntax" and error.message.startswith("expected '"))

    def _may_cause(self, earlier: Error, error: Error) -> bool:
        """clang gets over an error of meaning, but may have dropped a name that its file declares."""
        if earlier.kind not in ("meaning", "slip") or earlier.place.path in ("", error.place.path):
            return True
        if earlier.kind == "slip" and "';'" not in earlier.message:
            return True
        names = re.findall(r"\w+", " ".join(_QUOTED.findall(error.message)))
        text = self.sources.text(earlier.place.path)
        return error.kind != "syntax" and (not names or any(_mentions(text, name) for name in names))

    def _needs_macro(self, error: Error) -> bool:
        """Whether the line has what looks like a macro of the build or the compiler: nothing declares it."""
        if error.kind == "slip" and "';'" not in error.message:
            return False
        lines = self.sources.text(error.place.path).split("\n", error.place.line)
        near = "\n".join(lines[max(error.place.line - 1 - (error.kind != "slip"), 0) : error.place.line])
        words = set(_MACRO_LIKE.findall(re.sub(_NO_MACRO, "", near)))
        if not self.sources.settings.claims.assume_own:
            # Another order of the headers may define it in time, and an older standard lacks the keyword.
            return bool(words or _NEWER_KEYWORD.search(near))
        api = self.sources.settings.api
        defines = (define.partition("=")[0] for define in api.target(self.target).defines)
        given = (*left_to_the_build(self.sources), *defines)
        words -= {word for word in given if word not in error.message}
        files = read_outline(self.sources, (API, self.target)).files.values()
        # clang takes an unknown macro for a class, a variable or a function, so those prove nothing.
        entries = (entry for file in files for entry in file.entries) if words else ()
        known = {
            each.name for each in entries if each.kind in ("macro", "alias", "enumerator") or each.number
        }
        return bool(words - known)

    def is_typo(self, message: str) -> bool:
        """Whether it is about a name that occurs once, which no other order of the headers would declare."""
        if not (unknown := _UNKNOWN.search(message)):
            return False
        paths = self.sources.files(header_patterns(self.sources))
        return sum(_mentions(self.sources.text(path), unknown[1]) for path in paths) <= 1


def _mentions(text: str, name: str) -> int:
    return len(re.findall(rf"\b{name}\b", text)) if name in text else 0
