"""The flags that a shell or Python script takes."""

import re

from msgspec import Struct

from ptodoc.model.facts import Sources, fact

_FLAG = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
_GETOPT = re.compile(r"""(?:--long(?:options)?|-l|LONG\w*)[ =]["']?([\w:,-]+)""")
_PARSES = re.compile(r"add_argument\(|\.option\(|\bgetopt\b|^\s*[\w|\"'-]*--[\w=*\"'|-]+ ?\)", re.MULTILINE)
# The script hands its arguments or its parser on, or makes flags out of other names.
_HANDS_ON = re.compile(
    r"""^(?!.*\b(?:getopts?|for|main|set|\w*(?:pars|opt|arg)\w*)\b).*\$[@*]"""
    r"""|\+=\("?\$1|^\s*(?:source|\.) .*(?:opt|arg|common)"""
    r"""|parse_known_args|REMAINDER|parents=|\w\((?:\w*parser|ap|p)[,)]|["']--["'{]|BooleanOptionalAction""",
    re.MULTILINE,
)


class Script(Struct, frozen=True):
    flags: tuple[str, ...]  # every long flag that its text holds
    complete: bool  # it takes no others
    takes_words: bool  # it may take arguments without dashes


@fact
def read_script(sources: Sources, path: str) -> Script:
    text = sources.text(path)
    listed = (f"--{name.rstrip(':')}" for names in _GETOPT.findall(text) for name in names.split(","))
    flags = {"--help", *_FLAG.findall(text), *listed}
    has_bare_case = re.search(r"^\s*[\"']?\w[\w|\"'-]*\)|=\"?\$\{?[1-9]", text, re.MULTILINE)
    takes_words = path.endswith(".py") or bool(has_bare_case)
    return Script(
        tuple(sorted(flags)), bool(_PARSES.search(text)) and not _HANDS_ON.search(text), takes_words
    )
