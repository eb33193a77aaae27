"""The C++ standard library, which libclang does not bring: the system's compiler knows where it is."""

import shutil

from ptodoc.model.facts import Sources


def missing(sources: Sources) -> str:
    return (
        "" if shutil.which("c++") else "no C++ standard library was found; install g++, or pass --no-compile"
    )
