"""The translation unit in which one target sees the headers."""

import re

from ptodoc.model.facts import Sources, fact
from ptodoc.model.symbol import API, Headers
from ptodoc.readers.cpp.headers.errors import LAST_LINE
from ptodoc.readers.cpp.parser import libclang, prelude
from ptodoc.readers.cpp.parser.includes import header_patterns
from ptodoc.readers.cpp.parser.layers import standard_flags
from ptodoc.readers.cpp.parser.parse import Job
from ptodoc.readers.cpp.parser.targets import api_headers, main_file

_EXPORTED_CLASS = re.compile(
    rb"(?:class|struct) +([A-Z][A-Z0-9]*_[A-Z0-9_]+) +(?!final\b)\w+\s*(?:final\s*)?[:{]"
)
_EXPORTED = re.compile(rb"\n[ \t]*([A-Z][A-Z0-9_]*_(?:API|EXPORT))\s+\w")


def target_job(
    sources: Sources, target: str, bodies: bool = False, headers: Headers = API, as_built: bool = False
) -> Job:
    """The target's defines and stand-ins, then the headers, on the precompiled standard library.

    `as_built` leaves out `api.defines`, which show more declarations than any one build has.
    """
    api = sources.settings.api
    names = (*(f"{name}=" for name in left_to_the_build(sources)), *(() if as_built else api.defines))
    code = prelude.define_lines(names) + prelude.before_library(sources, target) + "\n"
    code += "".join(f'#include "{path}"\n' for path in headers.paths) or main_file(sources)
    return Job(
        code + LAST_LINE,
        ["-xc++", *standard_flags(sources)],
        name="ptodoc-main.cpp",
        options=libclang.KEEP_GOING | (0 if bodies else libclang.SKIP_BODIES | libclang.RECORD_MACROS),
        include=headers.include,
        title=f"the headers for {api.label(target)}" if api.targets else "the headers",
    )


@fact
def left_to_the_build(sources: Sources) -> list[str]:
    """The marker and the export macros that no header defines or tests, and so no parse would know."""
    paths = (*api_headers(sources), *sources.files(header_patterns(sources)))
    used = {name for path in paths for name in _decorations(sources, path)}
    used.update(filter(None, [sources.settings.api.macro]))
    return sorted(
        name for name in used if not any(_has_directive(sources.read(path), name) for path in paths)
    )


@fact
def _decorations(sources: Sources, path: str) -> list[str]:
    text = sources.read(path)
    return sorted(
        {name.decode() for pattern in (_EXPORTED_CLASS, _EXPORTED) for name in pattern.findall(text)}
    )


def _has_directive(text: bytes, name: str) -> bool:
    directive = rb"(?:define\s+|#\s*(?:if|elif).*)\b%b\b" % re.escape(name.encode())
    return name.encode() in text and bool(re.search(directive, text))
