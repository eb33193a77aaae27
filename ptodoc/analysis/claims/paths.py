"""The paths that a page names: in sentences, in shell commands and in drawn folder trees."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ptodoc.analysis.claims.commands import INTERPRETER, commands
from ptodoc.model.compiler import Mention
from ptodoc.model.finding import Place
from ptodoc.model.page import Fence, Page, Passage

# A path may be followed by a line, a test's name or an anchor.
_QUOTED = re.compile(r"(?:\./)?([\w.+-]+(?:/[\w.+-]+)+/?|[\w.+-]+/)(?::[\w:,.-]*(?: \(.*\))?|#.*)?", re.ASCII)
_BARE = re.compile(r"(?<![\w./:~$}>*-])(?:[\w.-]+/)+[\w-]+\.[a-z]\w{0,4}(?![\w/*{<-]|\.\w)", re.ASCII)
_ARGUMENT = re.compile(r"(?:\./)?((?:[\w.+-]+/)+(?:[\w.+-]+(?=$|::))?)(?:::.*|[\w.+-]*\*.*)?", re.ASCII)
_SOURCE = re.compile(r"\.(?:py|sh|c|cc|cpp|h|hpp|cmake)$")
_READERS = frozenset({"cd", "pushd", "pytest", "cat", "chmod", "."})  # all their paths have to exist
_WRITERS = frozenset(
    {">", "mkdir", "touch", "rm", "tee", "vi", "vim", "nano", "code", "git", "ln", "wget", "curl"}
)
_OUTPUT = re.compile(r"-[oOB]|--(?:out|dest|prefix|build|save|target)[\w-]*")
_BRANCH = re.compile(r"^([ \t│|\xa0]*)(?:[├└][─-]+|[|`+\\]--+)[ \xa0]*(\S+)(.*)", re.MULTILINE)
_NAME = re.compile(r"[\w.+-]+(?:/[\w.+-]+)*/?", re.ASCII)


class CommandPath(NamedTuple):
    path: str
    place: Place
    folder: str  # where the listing's `cd` commands have led, from wherever it started


class DrawnEntry(NamedTuple):
    """Of a drawn tree."""

    path: str  # from the tree's root
    place: Place
    remark: str


class DrawnTree(NamedTuple):
    root: str  # as drawn, or ""
    entries: list[DrawnEntry]


def paths_in(passage: Passage) -> Iterator[tuple[str, int]]:
    """Paths in code and in plain words, with their offsets. A link's label is left to its address."""
    done = 0
    for span in passage.spans:
        if span.start >= done:
            yield from ((found[0], found.start()) for found in _BARE.finditer(passage.text, done, span.start))
            if span.kind == "code" and (found := _QUOTED.fullmatch(span.value)):
                yield found[1], span.start + found.start(1)
            done = span.end
    yield from ((found[0], found.start()) for found in _BARE.finditer(passage.text, done))


def command_paths(page: Page) -> Iterator[CommandPath]:
    """The scripts, sources and folders that commands run or read, unless the page makes them."""
    made: set[str] = set()
    for listing in commands(page):
        folder = ""
        for words in listing:
            written = _written(words)
            made |= {posixpath.basename(word.name.rstrip("/")).removesuffix(".git") for word in written}
            for word in _read(words):
                found = _ARGUMENT.fullmatch(word.name)
                if (
                    found
                    and word not in written
                    and made.isdisjoint((*found[1].split("/"), *folder.split("/")))
                ):
                    yield CommandPath(found[1], word.place, folder)
            if words[0].name in ("cd", "pushd") and len(words) > 1:
                folder = posixpath.join(folder, words[1].name)


def _written(words: list[Mention]) -> list[Mention]:
    if words[0].name in _WRITERS:
        # A clone's folder is the root of a repository, whose paths count as they are.
        return [] if "clone" in (word.name for word in words[:2]) else words[1:]
    if words[0].name in ("cp", "mv"):
        return words[-1:]
    return [word for before, word in pairwise(words) if _OUTPUT.fullmatch(before.name)]


def _read(words: list[Mention]) -> list[Mention]:
    if words[0].name in _READERS or "pytest" in (word.name for word in words[:3]):
        return words[1:]
    program = words[1:2] if INTERPRETER.fullmatch(words[0].name) else words[:1]
    return [word for word in words if word in program or _SOURCE.search(word.name)]


def trees(page: Page) -> Iterator[DrawnTree]:
    for block in page.blocks:
        if isinstance(block, Fence) and ("─" in block.body.text or "-- " in block.body.text):
            yield from _trees_in(page.path, block.body)


def _trees_in(path: str, body: Passage) -> Iterator[DrawnTree]:
    tree, done = None, 0
    above: list[tuple[int, str | None]] = []  # the indentation and the path of each folder. None is a pattern
    for found in _BRANCH.finditer(body.text):
        between = [line for line in body.text[done : found.start()].split("\n") if line[:1].strip("│| \xa0")]
        if between or not tree:
            yield from [tree] if tree else []
            root = between[-1].split()[0] if between and between[-1].split() else ""
            tree, above = DrawnTree(root, []), []
        done, depth = found.end(), len(found[1])
        above = [each for each in above if each[0] < depth]
        parent = above[-1][1] if above else ""
        is_plain = parent is not None and _NAME.fullmatch(found[2]) and found[2].strip(".")
        entry = posixpath.join(parent or "", found[2]) if is_plain else None
        above.append((depth, entry))
        if entry:
            tree.entries.append(DrawnEntry(entry, body.place(path, *found.span(2)), found[3]))
    yield from [tree] if tree else []
