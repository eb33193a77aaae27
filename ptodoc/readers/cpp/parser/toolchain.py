"""The C++ standard library, which libclang does not bring: the system's compiler knows where it is."""

import os
import re
import shlex
import subprocess

from msgspec import Struct

from ptodoc.model.facts import Sources, fact
from ptodoc.readers.cpp.parser.includes import digest_of

_COMPILERS = ("c++", "g++", "clang++")
_INFLUENCES = ("CPATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "DEVELOPER_DIR")
_VERSION = re.compile(r"version [\w.]+(?: \([ -~]*?\))?")
_SEARCH_LIST = re.compile(r"^#include <\.\.\.>[^\n]*\n(.*?)^End of search list", re.MULTILINE | re.DOTALL)


class Toolchain(Struct, frozen=True):
    folders: tuple[str, ...] = ()
    # Of the compiler's version and the sizes of the headers. Unlike a time, it is the same on a fresh runner.
    contents: str = ""

    def holds(self, real_path: str) -> bool:
        return real_path.startswith(tuple(folder + os.sep for folder in self.folders))


@fact
def compiler_problem(sources: Sources) -> str:
    """Why nothing can be compiled or probed on this machine, with the remedy; "" when it can."""
    if not find_toolchain(sources).folders:
        return "no C++ standard library was found; install g++ or clang++, set CXX, or pass --no-compile"
    return ""


@fact
def find_toolchain(sources: Sources) -> Toolchain:
    for name in _INFLUENCES:
        sources.environment(name)
    # Never a relative folder: that could be the checked project.
    search = [folder for folder in sources.environment("PATH").split(os.pathsep) if os.path.isabs(folder)]
    for program, *arguments in _commands(sources.environment("CXX")):
        paths = [program] if os.path.isabs(program) else [os.path.join(folder, program) for folder in search]
        for path in paths:
            answer = _ask([path, *arguments]) if sources.stamp(path) else ""
            folders = _search_list(answer)
            for folder in folders:  # an upgrade replaces files, which shows here; no header is watched
                sources.stamp(folder)
            if any(sources.stamp(os.path.join(folder, "cstdint")) for folder in folders):
                return Toolchain(folders, digest_of(_VERSION.findall(answer), list(map(_sizes, folders))))
    return Toolchain()


def _commands(chosen: str) -> list[list[str]]:
    try:
        return [shlex.split(chosen)] if chosen.strip() else [[name] for name in _COMPILERS]
    except ValueError:
        return []


def _ask(command: list[str]) -> str:
    try:
        answer = subprocess.run(
            [*command, "-xc++", "-E", "-v", "-"],
            input=b"",
            capture_output=True,
            cwd=os.sep,
            env=os.environ | {"LC_ALL": "C"},
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(answer.stderr)


def _sizes(folder: str) -> list[tuple[bytes, int]]:
    with os.scandir(os.fsencode(folder)) as entries:
        return sorted((entry.name, entry.stat().st_size) for entry in entries if entry.is_file())


def _search_list(answer: str) -> tuple[str, ...]:
    found = _SEARCH_LIST.search(answer)
    lines = map(str.strip, found[1].splitlines()) if found else ()
    return tuple(os.path.realpath(line) for line in lines if os.path.isabs(line) and os.path.isdir(line))
