"""text/license-header."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.workspace.files import read_text

# How a language writes a header: the first line, the start of each line of text, and the last line.
_STYLES = {
    ("/*", " * ", " */"): ".c .cc .cpp .cxx .cu .cce .h .hh .hpp .hxx .inl .css .js .ts .java .go .rs",
    ("", "// ", ""): ".td .mlir .pto .proto",
    ("", "# ", ""): ".py .pyi .sh .bash .cmake .toml .yml .yaml .cfg CMakeLists.txt Makefile Dockerfile "
    ".clang-format .clang-tidy",
}
# These only work on a file's first lines, so the header goes below them.
_PREAMBLE = re.compile(r"#!|#.*coding[:=]")
_MARKERS = re.compile(r"^\s*(?:/\*+!?|//+|#+|\*(?!/))? ?|\s*\*+/\s*$")
_LEGAL = re.compile(r"copyright|licen[cs]e|版权", re.IGNORECASE)
_YEARS = re.compile(r"\b(?:19|20)\d\d(?:\s*[-,–]\s*\d{4})*\b")


@fact
def header_wording(facts: Facts) -> tuple[str, ...]:
    """What most of the models say, so that a fault in one of them is a finding like any other."""
    settings = facts.settings.text
    models = (settings.license_from,) if isinstance(settings.license_from, str) else settings.license_from
    texts = [_trimmed(settings.license.split("\n"))] if settings.license else _notices(facts, models)
    if any(texts):
        return tuple(Counter(texts).most_common(1)[0][0].split("\n"))
    problem = f"`text.license-from` finds no licence header in {', '.join(models)}"
    raise Failure(
        problem if any(models) else "`text.license-files` is set, but there is no licence text",
        "Set `text.license`, or name files that start with the header in `text.license-from`.",
    )


def _notices(facts: Facts, models: tuple[str, ...]) -> list[str]:
    texts = []
    for model in (model for model in models if model and facts.kind(model) == "file"):
        lines = read_text(facts, model).text.split("\n")
        texts.append(_trimmed([text for _, text in _opening_comment(lines)] if _style(model) else lines))
    # If a model has lost its own header, its next comment must not be taken for one and spread by --fix.
    return list(filter(_LEGAL.search, texts))


def _trimmed(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def check(facts: Facts, path: str) -> Iterator[Finding]:
    file, expected = read_text(facts, path), header_wording(facts)
    if file.binary:
        return
    lines = file.text.split("\n")
    comment = _opening_comment(lines)
    written = [(number, text) for number, text in comment if text.strip()]
    wanted = [text for text in expected if text]
    agreeing = len(list(takewhile(bool, (_same(a, b) for (_, a), b in zip(written, wanted, strict=False)))))
    if agreeing == len(wanted):
        return
    if agreeing or any(_LEGAL.search(text) or text in wanted for _, text in written):
        # It may be somebody else's notice, which is not a tool's to rewrite.
        place = Place(path, written[min(agreeing, len(written) - 1)][0])
        lacking = [line[:60] for line in wanted if not any(_same(text, line) for _, text in written)]
        message = "the licence header differs from the project's"
        yield Finding(
            "text/license-header",
            place,
            message,
            help=f"expected: {wanted[agreeing]}",
            subjects=tuple(lacking or ["order of the lines"]),
        )
    else:
        edits = tuple(_insertion(path, lines, expected))
        yield Finding(
            "text/license-header",
            Place(path),
            "this file has no licence header",
            edits=edits,
            subjects=("no header",),
        )


def _same(written: str, wanted: str) -> bool:
    """Each file may carry its own years."""
    return written == wanted or _YEARS.sub("", written).split() == _YEARS.sub("", wanted).split()


def _preamble(lines: list[str]) -> int:
    return len(list(takewhile(_PREAMBLE.match, lines[:2])))


def _opening_comment(lines: list[str]) -> list[tuple[int, str]]:
    """The numbered lines of the comment that a file starts with, without their markers."""
    start = next((i for i in range(_preamble(lines), len(lines)) if lines[i].strip()), len(lines) - 1)
    if lines[start].startswith("/*"):
        end = next((i + 1 for i in range(start, len(lines)) if "*/" in lines[i]), start)
    else:
        end = start + len(list(takewhile(re.compile(r"//|#(?![a-z])").match, lines[start:])))
    return [(index + 1, _unmarked(lines[index])) for index in range(start, end)]


@lru_cache(maxsize=256)  # nearly every file has the same lines
def _unmarked(line: str) -> str:
    return _MARKERS.sub("", line.rstrip())


def _style(path: str) -> tuple[str, str, str] | None:
    name = posixpath.basename(path)
    keys = {name, posixpath.splitext(name)[1]}
    return next((style for style, names in _STYLES.items() if keys & set(names.split())), None)


def _insertion(path: str, lines: list[str], expected: tuple[str, ...]) -> Iterator[Edit]:
    at = _preamble(lines)
    if (style := _style(path)) and at < len(lines):
        first, prefix, last = style
        header = filter(None, (first, *((prefix + text).rstrip() for text in expected), last))
        gap = "\n" if lines[at].strip() else ""
        yield Edit(Place(path, at + 1), "\n".join(header) + "\n" + gap)
