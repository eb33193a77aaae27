"""Files that the repository lacks and a build may supply."""

import posixpath
import re
from fnmatch import fnmatchcase

from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Verbatim
from ptodoc.model.patterns import ignore_file
from ptodoc.readers.copies import read_copies
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.site import read_site
from ptodoc.workspace.files import read_text

# Ignoring `*.png` says nothing of a build: it is how a picture comes to be left out of a commit.
_BY_SUFFIX = re.compile(r"^(?:\*\*/)?\*\.\w+\s*$", re.MULTILINE)
_GENERATORS = {
    ".vitepress": "VitePress",
    ".vuepress": "VuePress",
    "docusaurus.config.js": "Docusaurus",
    "docusaurus.config.ts": "Docusaurus",
    "book.toml": "mdBook",
    "conf.py": "Sphinx",
    "_config.yml": "Jekyll",
    "hugo.toml": "Hugo",
    "_sidebar.md": "docsify",
}


def folders_above(path: str) -> list[str]:
    """The folders from the root, which is "", down to the path's own."""
    parts = path.rstrip("/").split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


@fact
def why_built(facts: Facts, path: str) -> str:
    """What shows that a build makes a missing file, or ""."""
    for folder in folders_above(path):
        if facts.kind(folder) != "folder":
            break
        for script, source, destination in read_copies(facts, folder):
            if _is_copy(facts, path, source, destination):
                return f"{script} copies {path} into place"
        ignores, below = posixpath.join(folder, ".gitignore"), path[len(folder) :].lstrip("/")
        if facts.kind(ignores) == "file":
            ignored = ignore_file(_BY_SUFFIX.sub("", read_text(facts, ignores).text))
            if ignored.matches(below) or ignored.matches(f"{below}/"):
                return f"git ignores {path}, so a build may make it"
    return ""


def _is_copy(facts: Facts, path: str, source: str, destination: str) -> bool:
    """The source either becomes the destination, or is put into it."""
    if not f"{path}/".startswith(f"{destination}/"):
        return False
    below = path[len(destination) + 1 :]
    originals = [posixpath.join(source, below)]
    if fnmatchcase(below.partition("/")[0], posixpath.basename(source)):
        originals.append(posixpath.join(posixpath.dirname(source), below))
    kinds = {facts.kind(posixpath.normpath(original)) for original in originals}
    return kinds != {"missing"}


def other_generator(facts: Facts, page: str) -> str:
    """The name of a site generator other than MkDocs whose configuration lies above the page, or "".

    Front matter is written for some generator, if only for an unknown one.
    """
    marks = (
        (posixpath.join(f, mark), name) for f in folders_above(page) for mark, name in _GENERATORS.items()
    )
    if name := next((name for path, name in marks if facts.kind(path) in ("file", "folder")), ""):
        return name
    site = read_site(facts)
    is_for_site = any(
        isinstance(b, Verbatim) and b.kind == "front-matter" for b in read_page(facts, page).blocks[:1]
    )
    return "generated" if is_for_site and not (site and site.holds(page)) and not page.startswith(".") else ""


@fact
def api_generator(facts: Facts) -> str:
    """Doxygen's configuration may lie anywhere, and it makes pages that have no source."""
    return "Doxygen" if facts.files(["[Dd]oxyfile*", "*.[Dd]oxyfile*", "*.doxy", "[Dd]oxygen.c[fo]*"]) else ""
