"""Which pages a project means to have in both languages."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from ptodoc.analysis.twins.pairs import OTHER, PageName, name_of, twin_pairs
from ptodoc.model.facts import Facts

_THIRD_LANGUAGE = re.compile(
    r"(?:^|[/._-])(?:ja|jp|ko|kr|fr|de|es|it|ru|pt|pt[-_]br|tr|vi|ar|zh[-_](?:tw|hk|hant))(?=/|\.\w+$)",
    re.IGNORECASE,
)
_FEW = 4  # a language's folder with less than one in so many of the other's pages holds a few samples
_SEVERAL = 4  # so many neighbours without a twin are no oversight, unless twice as many have one


def lacking_twins(facts: Facts) -> Iterator[str]:
    """The pages that have no twin, although they are named as one or stand among pages that have."""
    parity, twins = facts.settings.parity, twin_pairs(facts)
    names = {path: name_of(parity, path) for path in facts.files(facts.settings.pages)}
    names = {path: name for path, name in names.items() if path in twins or not _is_third(path, names)}
    listed = set(facts.files(parity.translated)) if parity.translated else set()
    sizes = Counter((name.folders, name.language) for name in names.values())
    pages, paired = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for path, name in names.items():
        around = [(folder, name.language) for folder in (_neighbours(name), *_folders_around(path, name))]
        pages.update(around)
        paired.update(around if path in twins else ())

    def is_meant_alone(name: PageName) -> bool:
        key = _neighbours(name), name.language
        lone = pages[key] - paired[key]
        return not name.folders and lone >= _SEVERAL and paired[key] < 2 * lone

    def is_usual(path: str, name: PageName) -> bool:
        """The nearest folder that has any twins decides."""
        around = ((folder, name.language) for folder in _folders_around(path, name))
        return next((2 * paired[key] >= pages[key] for key in around if paired[key]), False)

    for path, name in names.items():
        if path in twins or (path not in listed and is_meant_alone(name)):
            continue
        if path in listed or (name.suffix and name.language == "zh"):
            yield path
        elif name.folders and not _holds_other(name):
            if _FEW * (sizes[name.folders, OTHER[name.language]] + 1) >= sizes[name.folders, name.language]:
                yield path
        elif (name.folders or not parity.translated) and is_usual(path, name):
            yield path


def _holds_other(name: PageName) -> bool:
    """Whether its folder has the other language's inside, and so also pages of no language in particular."""
    return any(other != name.folder and other.startswith(name.folder) for other in name.folders)


def _neighbours(name: PageName) -> str:
    """A pattern for the pages beside it. A README stands for its folder, beside the other folders."""
    folder, file = posixpath.split(name.shared)
    is_index = file.lower() in ("readme.md", "index.md")
    return f"{posixpath.dirname(folder)}/*/{file}" if is_index else f"{folder}/*"


def _folders_around(path: str, name: PageName) -> Iterator[str]:
    """Innermost first, within its language's folder. The root's README says nothing of other pages."""
    while (path := posixpath.dirname(path)) and f"{path}/".startswith(name.folder):
        yield path


def _is_third(path: str, names: dict[str, PageName]) -> bool:
    """Whether it translates another page into a language that is not compared."""
    return any(
        (path[: found.start()] + path[found.end() :]).lstrip("/") in names
        for found in _THIRD_LANGUAGE.finditer(path)
    )
