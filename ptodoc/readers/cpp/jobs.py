"""The translation unit in which one target sees the headers."""

import re

from ptodoc.model.facts import Sources, fact
from ptodoc.model.symbol import API, Headers
from ptodoc.readers.cpp import libclang, prelude
from ptodoc.readers.cpp.errors import LAST_LINE
from ptodoc.readers.cpp.includes import header_patterns
from ptodoc.readers.cpp.layers import standard_flags
from ptodoc.readers.cpp.parse import Job
from ptodoc.readers.cpp.targets import api_headers, main_file


def target_job(
    sources: Sources, target: str, bodies: bool = False, headers: Headers = API, as_built: bool = False
) -> Job:
    """The target's defines and stand-ins, then the headers, on the precompiled standard library.

    `as_built` leaves out `api.defines`, which show more declarations than any one build has.
    """
    api = sources.settings.api
    defines = (define.partition("=") for define in (() if as_built else api.defines))
    code = "".join(f"#define {name} {value if given else 1}\n" for name, given, value in defines)
    if api.macro and not _defines_marker(sources):  # then the build does
        code += f"#define {api.macro}\n"
    code += prelude.before_library(sources, target) + "\n"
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
def _defines_marker(sources: Sources) -> bool:
    definition = re.compile(rb"define\s+%b\b" % re.escape(sources.settings.api.macro.encode()))
    paths = (*api_headers(sources), *sources.files(header_patterns(sources)))
    return any(definition.search(sources.read(path)) for path in paths)
