"""The part of name/absent about the flags of the project's own scripts."""

import posixpath
import re
from collections.abc import Iterator

from ptodoc.analysis.claims.commands import INTERPRETER, commands
from ptodoc.analysis.python.names import Modules
from ptodoc.model.compiler import Mention
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.page import Page
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.scripts import read_script
from ptodoc.readers.words import is_in_source

_RULE = "name/absent"
_FLAG = re.compile(r"--[A-Za-z][\w-]*(?==|$)", re.ASCII)


def unknown_flags(facts: Facts, page: Page) -> Iterator[Finding | Unchecked]:
    folders = [posixpath.dirname(page.path), ""]  # where a command may be run, the likeliest first
    for listing in commands(page):
        for words in listing:
            if words[0].name == "cd" and len(words) == 2:
                folders = [*_existing(facts, folders, words[1].name, "folder")[:1], *folders[-2:]]
            elif found := _script(facts, folders, words):
                yield from _flags(facts, *found)


def _existing(facts: Facts, folders: list[str], path: str, kind: str) -> list[str]:
    paths = (
        posixpath.normpath(posixpath.join(folder, re.sub(r"^\$\{?\w+\}?/", "", path))) for folder in folders
    )
    return [path for path in paths if facts.kind(path) == kind]


def _script(facts: Facts, folders: list[str], words: list[Mention]) -> tuple[list[str], list[Mention]] | None:
    """The files that a command may run, and its arguments."""
    if INTERPRETER.fullmatch(words[0].name):
        words = words[1:]
    if len(words) > 2 and words[0].name == "-m":
        modules = Modules(facts)
        path = modules.file_of(words[1].name)
        paths, words = (
            [path] if (path := modules.submodule(path, "__main__") or path).endswith(".py") else [],
            words[1:],
        )
    else:
        is_script = words and words[0].name.endswith((".py", ".sh"))
        paths = _existing(facts, folders, words[0].name, "file") if is_script else []
    return (paths, words[1:]) if paths else None


def _flags(facts: Facts, paths: list[str], arguments: list[Mention]) -> Iterator[Finding | Unchecked]:
    scripts, name = [read_script(facts, path) for path in paths], posixpath.basename(paths[0])
    known = {flag for script in scripts for flag in script.flags}
    related = (Note(Place(paths[0]), "the script is"),)
    if arguments and f"--{(word := arguments[0]).name}" in known and not any(s.takes_words for s in scripts):
        message = f"`{name}` takes `--{word.name}`, and no `{word.name}` without dashes"
        yield Finding(_RULE, word.place, message, related=related, subjects=(f"{name} {word.name}",))
    for argument in arguments:
        if argument.name == "--":
            return
        flag = found[0] if (found := _FLAG.match(argument.name)) else ""
        if any(real.startswith(flag) for real in known):  # parsers take abbreviations
            continue
        if all(script.complete for script in scripts) or not _is_spelled_in_source(facts, flag):
            message, remedy = f"`{name}` has no flag `{flag}`", did_you_mean(flag, known)
            yield Finding(
                _RULE, argument.place, message, related=related, help=remedy, subjects=(f"{name} {flag}",)
            )
        else:
            yield Unchecked(argument.place, _RULE, f"`{name}` may hand `{flag}` on to other code")


def _is_spelled_in_source(facts: Facts, flag: str) -> bool:
    """Word by word, or as a parameter's name, from which some parsers make their flags."""
    parts = flag.strip("-").split("-")
    return is_in_source(facts, "_".join(parts)) or all(
        is_in_source(facts, part) for part in parts if part[:1].isalpha()
    )
