"""The C++ standard library, which libclang does not bring: the system's compiler knows where it is."""

import os
import re
import shlex
import subprocess

from msgspec import Struct

from ptodoc.model.facts import Sources, fact

_COMPILERS = ("c++", "g++", "clang++")
_INFLUENCES = ("CPATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "DEVELOPER_DIR")
_SEARCH_LIST = re.compile(r"^#include <\.\.\.>[^\n]*\n(.*?)^End of search list", re.MULTILINE | re.DOTALL)


class Toolchain(Struct, frozen=True):
    folders: tuple[str, ...] = ()
    # An upgrade replaces files, which shows in their folders' stamps. So no system header is watched.
    stamps: tuple[str, ...] = ()

    def holds(self, real_path: str) -> bool:
        return real_path.startswith(tuple(folder + os.sep for folder in self.folders))


@fact
def compiler_problem(sources: Sources) -> str:
    """Why nothing can be compiled or probed on this machine, with the remedy; "" when it can."""
    if not hasattr(os, "fork"):
        return "compiling needs Linux or macOS; use WSL, or pass --no-compile"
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
            folders = _search_list([path, *arguments]) if sources.stamp(path) else ()
            stamps = tuple(map(sources.stamp, folders))
            if any(sources.stamp(os.path.join(folder, "cstdint")) for folder in folders):
                return Toolchain(folders, stamps)
    return Toolchain()


def _commands(chosen: str) -> list[list[str]]:
    try:
        return [shlex.split(chosen)] if chosen.strip() else [[name] for name in _COMPILERS]
    except ValueError:
        return []


def _search_list(command: list[str]) -> tuple[str, ...]:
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
        return ()
    found = _SEARCH_LIST.search(os.fsdecode(answer.stderr))
    lines = map(str.strip, found[1].splitlines()) if found else ()
    return tuple(os.path.realpath(line) for line in lines if os.path.isabs(line) and os.path.isdir(line))
