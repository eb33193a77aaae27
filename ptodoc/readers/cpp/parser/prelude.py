"""What has to be compiled before the library: a target's macros, and stand-ins for its vendor's toolchain."""

import re
from collections.abc import Iterable
from string import Template

from ptodoc.model.api import last_name
from ptodoc.model.facts import Sources, fact
from ptodoc.model.settings.examples import ExampleSettings, StandIn
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.parser.includes import header_patterns
from ptodoc.readers.cpp.parser.libclang import tokenize
from ptodoc.readers.cpp.parser.targets import main_file

_GUARD = re.compile(r"^#[ \t]*ifndef[ \t]+(\w+)\s+#[ \t]*define[ \t]+\1\b", re.MULTILINE)
_WORD = re.compile(r"\w+(?:::\w+)?\(?")
_SPACED = re.sub(rb"[^\w:(]", b" ", bytes(range(256)))


@fact
def read_stand_ins(sources: Sources) -> str:
    """C++ that declares what the headers take from a vendor's toolchain."""
    stand_ins = sources.settings.examples.stand_ins
    paths = sources.files(header_patterns(sources)) if stand_ins else ()
    # Without repeated lines and pieces, little is left to search.
    lines = {line for path in paths for line in sources.read(path).split(b"\n")}
    pieces = set(b" ".join(lines).translate(_SPACED).split())
    words = set(_WORD.findall(b" ".join(pieces).decode()))
    words |= {word.rstrip("(") for word in words}
    return "".join(_declare(stand_in, words) for stand_in in stand_ins)


def _declare(stand_in: StandIn, words: Iterable[str]) -> str:
    matches = re.compile(stand_in.names).fullmatch
    found = (word.rstrip("(") for word in filter(matches, words))
    names = sorted({last_name(word) for word in found})
    template = Template(stand_in.declare + "\n")
    if "name" in template.get_identifiers():
        return "".join(template.safe_substitute(name=name) for name in names)
    return template.safe_substitute(names=", ".join(names))


def is_vendor_name(name: str, settings: ExampleSettings) -> bool:
    patterns = (stand_in.names for stand_in in settings.stand_ins if stand_in.names)
    return bool(says(settings.vendor_names, name)) or any(
        re.fullmatch(pattern, spelling) for pattern in patterns for spelling in (name, f"{name}(")
    )


def define_lines(defines: Iterable[str]) -> str:
    """A `#define` for each `NAME` or `NAME=VALUE`, as the compiler's `-D` reads them."""
    parts = (define.partition("=") for define in defines)
    return "".join(f"#define {name} {value if given else 1}\n" for name, given, value in parts)


def before_library(sources: Sources, target: str) -> str:
    """What the target's compiler would have defined."""
    text = define_lines(sources.settings.api.target(target).defines)
    if target in sources.settings.examples.stand_in_targets:
        text += read_stand_ins(sources)
    return text


def without_unbalanced(sources: Sources, paths: Iterable[str]) -> str:
    """Defines the include guard of each header whose braces do not pair up."""
    guards = []
    for text in map(sources.text, paths):
        if text.count("{") != text.count("}") and (guard := _GUARD.search(text)):
            words = [token.text for token in tokenize(text)]
            guards += [guard[1]] * (words.count("{") != words.count("}"))
    return "".join(f"#define {guard}\n" for guard in guards)


def library(sources: Sources, target: str) -> str:
    warm_up = sources.settings.examples.warm_up.get(target, "")
    return f"{before_library(sources, target)}{warm_up}\n{main_file(sources)}"
