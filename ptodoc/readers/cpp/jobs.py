"""The translation unit in which one target sees the headers."""

from ptodoc.model.facts import Sources
from ptodoc.model.symbol import API, Headers
from ptodoc.readers.cpp import libclang, prelude
from ptodoc.readers.cpp.layers import standard_flags
from ptodoc.readers.cpp.parse import Job
from ptodoc.readers.cpp.targets import main_file


def target_job(
    sources: Sources, target: str, bodies: bool = False, headers: Headers = API, as_built: bool = False
) -> Job:
    """The target's defines and stand-ins, then the headers, on the precompiled standard library.

    `as_built` leaves out `api.defines`, which show more declarations than any one build has.
    """
    api = sources.settings.api
    defines = (define.partition("=") for define in (() if as_built else api.defines))
    code = "".join(f"#define {name} {value if given else 1}\n" for name, given, value in defines)
    code += prelude.before_library(sources, target) + "\n"
    code += "".join(f'#include "{path}"\n' for path in headers.paths) or main_file(sources)
    return Job(
        code,
        ["-xc++", *standard_flags(sources)],
        name="ptodoc-main.cpp",
        options=libclang.KEEP_GOING | (0 if bodies else libclang.SKIP_BODIES | libclang.RECORD_MACROS),
        include=headers.include,
        title=f"the headers for {api.label(target)}" if api.targets else "the headers",
    )
