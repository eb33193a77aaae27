"""link/source-path."""

import posixpath
from collections.abc import Iterator

from ptodoc.analysis.claims.exemptions import Exemptions, why_dated
from ptodoc.analysis.claims.paths import DrawnTree, command_paths, paths_in, trees
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.analysis.links.link_repairs import meant_file
from ptodoc.analysis.links.link_targets import kind_of, missing_folder
from ptodoc.analysis.links.paths import paths_meant, top_folders, why_unknown, with_name
from ptodoc.checks.link._line_references import stale_lines
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place, Unchecked
from ptodoc.model.page import Page
from ptodoc.model.settings.section import says
from ptodoc.model.strings import beside
from ptodoc.model.wording import closest
from ptodoc.readers.markdown.page import read_page

_RULE = "link/source-path"
_EXTENSIONS = (".h", ".hpp", ".cpp", ".py", ".md")
_MOST_ROOTS = 20  # folders of one name, which a tree may be drawn from


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    in_prose = list(_in_prose(facts, page))
    yield from (outcome for _, outcome in in_prose)
    excused = tuple(named for named, outcome in in_prose if isinstance(outcome, Unchecked))
    others = [*_in_commands(facts, page, excused), *stale_lines(facts, page)]
    others += (outcome for tree in trees(page) for outcome in _in_tree(facts, page.path, tree))
    yield from unless_exempt(others, lambda: page, facts.settings, facts.settings.links.absent_cues)


def _in_prose(facts: Facts, page: Page) -> Iterator[tuple[str, Finding | Unchecked]]:
    exemptions, cues = Exemptions(page, facts.settings), facts.settings.links.absent_cues
    for _, passage in page.prose:
        for named, start in paths_in(passage) if "/" in passage.text else ():
            if _top_of(page.path, named) in top_folders(facts) and _is_missing(facts, page.path, named):
                place = passage.place(page.path, start, start + len(named))
                reason = why_dated(page.path, facts.settings)
                reason = reason or exemptions.of_mention(passage, start, start + len(named), cues)
                yield named, Unchecked(place, _RULE, reason) if reason else _outcome(facts, place, named)


def _in_commands(facts: Facts, page: Page, excused: tuple[str, ...]) -> Iterator[Finding | Unchecked]:
    for named, place, folder in command_paths(page):
        # Listings often go back to the root without saying so.
        inside = posixpath.join(folder, named)
        if _top_of(page.path, named) not in top_folders(facts) or not _is_missing(facts, page.path, named):
            continue
        if named.startswith(excused):
            yield Unchecked(place, _RULE, f"the page does not take {named} to be in the repository")
        elif not folder:
            yield _outcome(facts, place, named)
        elif not paths_meant(facts, page.path, folder) or why_unknown(facts, folder):
            yield Unchecked(place, _RULE, f"the command runs in {folder}, which is not in the repository")
        elif _is_missing(facts, page.path, inside) and not why_unknown(facts, posixpath.normpath(inside)):
            yield _outcome(facts, place, named)


def _in_tree(facts: Facts, page: str, tree: DrawnTree) -> Iterator[Finding | Unchecked]:
    """A tree is of the folder that has most of its entries. It may also be of an output, or of no folder."""
    settings, name = facts.settings.links, posixpath.basename(tree.root.rstrip("/"))
    entries = [entry for entry in tree.entries if not says(settings.placeholders, entry.path)]
    if not entries or says(settings.placeholders, tree.root):
        return

    def missing_in(root: str) -> list[str]:
        paths = (posixpath.normpath(posixpath.join(root, entry.path)) for entry in entries)
        return [path if kind_of(facts, path) == "missing" else "" for path in paths]

    named = with_name(facts, name)[:_MOST_ROOTS]
    root = min([posixpath.dirname(page), *named, ""], key=lambda root: sum(map(bool, missing_in(root))))
    missing = missing_in(root)
    there = missing.count("")
    if there < 2 or there < len(entries) * (1 / 2 if root in named else 2 / 3):
        if any("." in entry.path for entry in entries):
            yield Unchecked(entries[0].place, _RULE, "no folder of the repository looks like this tree")
        return
    gone = set(missing)
    for entry, path in zip(entries, missing, strict=True):
        if not path or posixpath.dirname(path) in gone - {""} or _is_shorthand(facts, path):
            continue
        if cue := says(settings.made_cues, entry.remark):
            yield Unchecked(entry.place, _RULE, f'the tree says "{cue[0]}" of {path}')
        else:
            yield _outcome(facts, entry.place, path)


def _is_missing(facts: Facts, page: str, named: str) -> bool:
    if says(facts.settings.links.placeholders, named):
        return False
    top, _, rest = named.partition("/")
    kind = kind_of(facts, posixpath.normpath(rest)) if rest else "missing"
    if (kind == "folder" and facts.kind(top) == "missing") or (kind != "missing" and _is_library(facts, top)):
        return False  # it starts with the folder that the repository is cloned into
    return not paths_meant(facts, page, named) and not _is_shorthand(facts, named)


def _is_library(facts: Facts, folder: str) -> bool:
    """Whether the API's headers are included from a folder of this name, which is then the library's own."""
    api = facts.settings.api
    tops = tuple(posixpath.normpath(f"{root}/{folder}") + "/" for root in api.include)
    return any(header.startswith(tops) for header in api.headers)


def _outcome(facts: Facts, place: Place, named: str) -> Finding | Unchecked:
    if reason := why_unknown(facts, beside(place.path, named) if named.startswith("../") else named):
        return Unchecked(place, _RULE, reason)
    if not facts.settings.claims.assume_own and not _is_evidently_own(facts, place.path, named):
        return Unchecked(place, _RULE, f"{named} may be the reader's, or what a build makes")
    is_from_root = not named.startswith("../") and facts.kind(named.partition("/")[0]) == "folder"
    meant = _moved_to(facts, named.rstrip("/"))
    return Finding(
        _RULE,
        place,
        f"the repository has no {named}",
        help=f"did you mean {meant}?" if meant else "",
        subjects=(named,),
        cause=missing_folder(facts, named) if is_from_root else "",
    )


def _moved_to(facts: Facts, named: str) -> str:
    """The only path with that name. Folders share names by chance, so one needs a parent in common too."""
    others = with_name(facts, posixpath.basename(named))
    if len(others) != 1:
        return ""
    shares_parent = not set(named.split("/")[:-1]).isdisjoint(others[0].split("/")[:-1])
    return others[0] if shares_parent or facts.kind(others[0]) == "file" else ""


def _is_evidently_own(facts: Facts, page: str, named: str) -> bool:
    """Whether a file was moved or misspelt, or lies deeper than those of a reader's project do."""
    folder, name = posixpath.split(named)
    if not name.endswith(_EXTENSIONS):
        return False
    beside = map(posixpath.basename, facts.files([f"/{folder}/*.*"]))
    is_deep = "/" in folder and not named.startswith(("include/", "src/"))
    return is_deep or bool(meant_file(facts, page, named) or closest(name, beside, 0.8))


def _top_of(page: str, named: str) -> str:
    """The first folder of a path, or the one that it climbs to if that is at the root."""
    steps = named.split("/")
    climbs = steps.count("..")
    return steps[climbs] if climbs == page.count("/") and climbs < len(steps) else steps[0]


def _is_shorthand(facts: Facts, named: str) -> bool:
    """`src/add.h/.cpp` and `src/add.h/cpp` name two files, and `src/add` may name either."""
    folder, name = posixpath.split(named)
    if kind_of(facts, folder) == "file":
        return True
    return (
        bool(name) and "." not in name and any(kind_of(facts, named + end) == "file" for end in _EXTENSIONS)
    )
