"""Expands the macros with which a file registers, lowers or converts its ops. Every line keeps its number."""

import re

from ptodoc.model.cpp_syntax import COMMENT, STRING
from ptodoc.model.facts import Sources, fact
from ptodoc.model.settings import Settings

_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)\(([\w, \t.]*)\)((?:\\\n|.)*)", re.MULTILINE)
_COMMENT = re.compile(rf"({STRING})|{COMMENT}")
_PUNCTUATION = re.compile(rf"{STRING}|[(),]")
_PART = re.compile(rf"{STRING}|##|#\s*\w+|\w+")
_LONGEST = 4000  # characters of a macro, or of its arguments


def read_expanded(sources: Sources, path: str) -> str:
    """A file's text, with the macros of the project's headers expanded too."""
    text = sources.text(path)
    used = [definition for name, definition in _in_headers(sources).items() if name in text]
    return expanded(text, sources.settings, "\n".join(used)) if used else text


@fact
def _in_headers(sources: Sources) -> dict[str, str]:
    texts = map(sources.text, sources.files(("*.h", "*.hh", "*.hpp", "*.inc", "*.def")))
    return {name: each[0] for text in texts for name, each in _macros(text, sources.settings).items()}


def _macros(text: str, settings: Settings) -> dict[str, re.Match[str]]:
    """The macros whose body registers, lowers or converts an op."""
    calls = settings.compiler.calls
    names = {*calls.register, *calls.lower, *calls.convert}
    defined = _DEFINE.finditer(text) if any(name in text for name in names) else ()
    found = (each for each in defined if each[1] not in names and len(each[3]) < _LONGEST)
    return {each[1]: each for each in found if names.intersection(re.findall(r"\w+", each[3]))}


def expanded(text: str, settings: Settings, included: str = "") -> str:
    """Expands the macros that the text itself defines, or else those that `included` does."""
    macros = _macros(included, settings) | _macros(text, settings)
    if not macros:
        return text
    text = _DEFINE.sub(lambda each: "\n" * each[0].count("\n") if each[1] in macros else each[0], text)
    pieces, done = [], 0
    for use in re.finditer(rf"^[ \t]*({'|'.join(macros)})[ \t]*\(", text, re.MULTILINE):
        macro, (arguments, end) = macros[use[1]], _arguments(text, use.end())
        parameters = re.findall(r"\w+", macro[2].replace("...", " __VA_ARGS__"))
        if "..." in macro[2] and arguments:
            fixed = len(parameters) - 1
            arguments = [*arguments[:fixed], ", ".join(arguments[fixed:])]
        if use.start() >= done and arguments and len(arguments) == len(parameters):
            body = _filled(macro[3], dict(zip(parameters, arguments, strict=True)))
            pieces += [text[done : use.start()], body, "\n" * text.count("\n", use.start(), end)]
            done = end
    return "".join([*pieces, text[done:]])


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    """The arguments behind an opening bracket, and where they end. There are none if it does not close."""
    arguments, depth = [], 0
    for mark in _PUNCTUATION.finditer(text, start, start + _LONGEST):
        if not depth and mark[0] in (",", ")"):
            arguments.append(_on_one_line(text[start : mark.start()]))
            start = mark.end()
            if mark[0] == ")":
                return arguments, start
        depth += (mark[0] == "(") - (mark[0] == ")")
    return [], start


def _filled(body: str, values: dict[str, str]) -> str:
    def fill(part: re.Match[str]) -> str:
        if part[0].startswith("#"):
            return "" if part[0] == "##" else f'"{values.get(part[0].lstrip("# "), "")}"'
        return values.get(part[0], part[0])

    return _PART.sub(fill, re.sub(" ?## ?", "##", _on_one_line(body)))


def _on_one_line(code: str) -> str:
    return " ".join(_COMMENT.sub(lambda found: found[1] or " ", code.replace("\\\n", " ")).split())
