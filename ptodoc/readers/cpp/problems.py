"""Why a target's headers could not be read in full, and whose fault that is."""

import posixpath
import re

from msgspec.structs import replace

from ptodoc.model import patterns
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.symbol import API, HeaderProblem, Headers
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp import prelude
from ptodoc.readers.cpp.entries import Error
from ptodoc.readers.cpp.includes import search_folders
from ptodoc.readers.cpp.outline import NEVER_CLOSES, outline_of, outlines, read_outline
from ptodoc.readers.cpp.toolchain import find_toolchain

_UNKNOWN = re.compile(r"(?:undeclared identifier|unknown type name|no template named) '(\w+)'")
# No stand-in that is missing or inexact leads to these.
_PLAINLY_BROKEN = re.compile(
    rf"expected ';' after (?:struct|class|union|enum)|extraneous closing brace|unterminated|{NEVER_CLOSES}"
    r"|#e(?:ndif|lse|lif) (?:without|after)|version control conflict marker"
)
_OF_THE_SET_UP = re.compile(r" in namespace 'std\b|'std::")  # `api.standard`, or an old standard library


@fact
def header_problems(sources: Sources, target: str) -> tuple[HeaderProblem, ...]:
    """In clang's order: each include that was not followed, and the first error of each file."""
    errors = read_outline(sources, (API, target)).errors
    problems = _judged(sources, target, errors)
    if sources.settings.api.defines and any(each.kind == "error" and not each.header for each in problems):
        # Those defines are for reading only. What compiles without them is not broken.
        built = {each.place for each in outline_of(sources, API, target, as_built=True).errors}
        errors = [each for each in errors if each.place in built or each.header]
        doubts = [
            replace(each, kind="doubt") for each in problems if each.place not in built and not each.header
        ]
        problems = [*_judged(sources, target, errors), *doubts]
    return tuple(problems)


def _judged(sources: Sources, target: str, errors: list[Error]) -> list[HeaderProblem]:
    """After the first problem, an error may only be its consequence. A missing include never is."""
    problems: list[HeaderProblem] = []
    for error in errors:
        problem = HeaderProblem("doubt", error.place, error.message, error.header)
        if error.header:
            problem = replace(problem, kind="error" if _is_mistyped(sources, API, error) else "missing")
        elif not problems and _is_proven(sources, target, error):
            problem = replace(problem, kind="error")
        problems.append(problem)
    return problems


def _is_proven(sources: Sources, target: str, error: Error) -> bool:
    examples = sources.settings.examples
    if not error.place.path or not find_toolchain(sources).folders or _OF_THE_SET_UP.search(error.message):
        return False
    if target in examples.stand_in_targets:
        return bool(_PLAINLY_BROKEN.match(error.message))
    unknown = _UNKNOWN.search(error.message)
    return not (unknown and (unknown[1].startswith("__") or prelude.is_vendor_name(unknown[1], examples)))


@fact
def headers_lacking(sources: Sources, headers: Headers) -> tuple[bool, bool]:
    """Whether some target misses a header of the project's own, and whether one misses another's."""
    missing = [error for each in outlines(sources, headers).values() for error in each.errors if error.header]
    own = [bool(_own_path(sources, headers, error)) for error in missing]
    return any(own), not all(own)


def intended_header(facts: Facts, path: str) -> str:
    """The file beside a missing one whose name it is a slip for, or ""."""
    folder, name = posixpath.split(path)
    beside = facts.files([posixpath.join("/", re.sub(r"[\\*?\[\]]", r"\\\g<0>", folder), "*")])
    return suggestion(
        name, (posixpath.basename(each) for each in beside if posixpath.dirname(each) == folder)
    )


def _own_path(sources: Sources, headers: Headers, error: Error) -> str:
    """Where a missing header would be if it is the project's: in one of its folders, or beside its like."""
    if not error.place.path or error.header == "?":
        return ""
    top, _, rest = error.header.partition("/")
    for folder in (posixpath.dirname(error.place.path), *search_folders(sources, headers.include)):
        path = posixpath.normpath(posixpath.join(folder, error.header))
        above = posixpath.normpath(posixpath.join(folder, top))
        if sources.kind(path) != "missing":
            continue
        if (rest and sources.kind(above) == "folder") or (not rest and intended_header(sources, path)):
            return path
    return ""


def _is_mistyped(sources: Sources, headers: Headers, error: Error) -> bool:
    """Whether a missing header is the project's own, and not one that its build writes."""
    path = _own_path(sources, headers, error)
    return bool(path) and not _is_generated(sources, path)


def _is_generated(sources: Sources, path: str) -> bool:
    """Whether the project has a template for the file, or would ignore it."""
    name = posixpath.basename(path)
    if sources.files([f"{name}.in", f"{name}.cmake", f"{posixpath.splitext(name)[0]}.in.*"]):
        return True
    parts = path.split("/")
    for depth in range(len(parts)):
        ignore_file = "/".join([*parts[:depth], ".gitignore"])
        if sources.kind(ignore_file) == "file":
            ignored = patterns.ignore_file(sources.text(ignore_file))
            if ignored.verdict("/".join(parts[depth:])):
                return True
    return False
