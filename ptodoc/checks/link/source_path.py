"""link/source-path."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.analysis.link_targets import kind_of, missing_folder
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.page import Passage
from ptodoc.model.patterns import ignore_file
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text

# A path may be followed by a line, a test's name or an anchor.
_QUOTED = re.compile(r"(?:\./)?([\w.+-]+(?:/[\w.+-]+)+/?|[\w.+-]+/)(?::[\w:,.-]*|#.*)?", re.ASCII)
_BARE = re.compile(r"(?<![\w./:~$}>*-])(?:[\w.-]+/)+[\w-]+\.[a-z]\w{0,4}(?![\w/*{<-]|\.\w)", re.ASCII)
_EXTENSIONS = (".h", ".hpp", ".cpp", ".py", ".md")


@fact
def by_name(facts: Facts) -> dict[str, list[str]]:
    """By name: the files and folders that have it."""
    paths = set()
    for path in facts.files(["*"]):
        while path and path not in paths:
            paths.add(path)
            path = path.rpartition("/")[0]
    named = defaultdict(list)
    for path in sorted(paths):
        named[path.rpartition("/")[2]].append(path)
    return dict(named)


@fact
def with_name(facts: Facts, name: str = "") -> list[str]:
    """A slice of `by_name`, so that a new file leaves alone the pages that do not name it."""
    return by_name(facts).get(name, [])


@fact
def top_folders(facts: Facts) -> tuple[str, ...]:
    """Those that a path may start with: at the root, or where the compiler looks for headers."""
    roots = ["", *(f"{posixpath.normpath(folder)}/" for folder in facts.settings.api.include)]
    below = (path[len(root) :] for path in facts.files(["*"]) for root in roots if path.startswith(root))
    return tuple(sorted({path.partition("/")[0] for path in below if "/" in path}))


def is_there(facts: Facts, page: str, named: str) -> bool:
    """From the root, from the page, or from some folder that the reader is taken to be in."""
    path = posixpath.normpath(named)
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
    if any(
        kind_of(facts, at) != "missing" for at in ((beside,) if path.startswith("../") else (path, beside))
    ):
        return True
    return any(found.endswith(f"/{path}") for found in with_name(facts, posixpath.basename(path)))


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    settings, page = facts.settings.links, read_page(facts, path)
    exemptions = Exemptions(page, facts.settings)
    for _, passage in page.prose:
        for named, start in _paths_in(passage) if "/" in passage.text else ():
            if _top_of(path, named) not in top_folders(facts) or says(settings.placeholders, named):
                continue
            if is_there(facts, path, named) or _is_shorthand(facts, named) or is_built(facts, named):
                continue
            place = passage.place(path, start, start + len(named))
            if reason := exemptions.of_mention(passage, start, start + len(named), settings.absent_cues):
                yield Unchecked(place, "link/source-path", reason)
                continue
            yield Finding(
                "link/source-path",
                place,
                f"the repository has no {named}",
                help=_namesake(facts, named),
                subjects=(named,),
                cause=missing_folder(facts, named) if _is_from_root(facts, named) else "",
            )


def _top_of(page: str, named: str) -> str:
    """The first folder of a path, or the one that it climbs to if that is at the root."""
    steps = named.split("/")
    climbs = steps.count("..")
    return steps[climbs] if climbs == page.count("/") and climbs < len(steps) else steps[0]


def _is_from_root(facts: Facts, named: str) -> bool:
    return not named.startswith("../") and facts.kind(named.partition("/")[0]) == "folder"


def _paths_in(passage: Passage) -> Iterator[tuple[str, int]]:
    """Paths in code and in plain words. A link's label is left to its address."""
    done = 0
    for span in passage.spans:
        if span.start >= done:
            yield from ((found[0], found.start()) for found in _BARE.finditer(passage.text, done, span.start))
            if span.kind == "code" and (found := _QUOTED.fullmatch(span.value)):
                yield found[1], span.start + found.start(1)
            done = span.end
    yield from ((found[0], found.start()) for found in _BARE.finditer(passage.text, done))


def _is_shorthand(facts: Facts, named: str) -> bool:
    """`src/add.h/.cpp` and `src/add.h/cpp` name two files, and `src/add` may name either."""
    folder, name = posixpath.split(named)
    if kind_of(facts, folder) == "file":
        return True
    return (
        bool(name) and "." not in name and any(kind_of(facts, named + end) == "file" for end in _EXTENSIONS)
    )


@fact
def is_built(facts: Facts, named: str) -> bool:
    """What git ignores is there after a build, or on somebody's machine."""
    if facts.kind(".gitignore") != "file":
        return False
    ignored = ignore_file(read_text(facts, ".gitignore").text).matches
    return ignored(named) or ignored(f"{named}/")


def _namesake(facts: Facts, named: str) -> str:
    others = with_name(facts, posixpath.basename(named.rstrip("/")))
    return f"did you mean {others[0]}?" if len(others) == 1 else ""
