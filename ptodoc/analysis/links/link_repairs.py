"""What a broken link evidently meant, and the edits that send a link elsewhere."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from ptodoc.analysis.links.link_targets import Link, relative_path
from ptodoc.analysis.twins.pairs import english_path, language_of
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Edit
from ptodoc.model.strings import only
from ptodoc.model.wording import folded

_NUMBER = re.compile(r"^\d+[a-z]?[-_]")  # `08-tiles.md` is renumbered when a chapter is put before it
_IN_ANY_FOLDER = ("readme", "index.", "main.", "cmakelists.")


def _key(name: str) -> str:
    return folded(_NUMBER.sub("", name))


@fact
def files_by_key(facts: Facts) -> dict[str, list[str]]:
    files = defaultdict(list)
    for path in facts.files(["*"]):
        files[_key(posixpath.basename(path))].append(path)
    return dict(files)


@fact
def files_like(facts: Facts, name: str) -> list[str]:
    """A slice of `files_by_key`, so that a new file leaves alone the pages that could not mean it."""
    return files_by_key(facts).get(_key(name), [])


def meant_file(facts: Facts, page: str, missing: str) -> str:
    """The one file that a missing path evidently stands for, or "".

    That is a file of nearly the same name in the same folder, or else the one whose path ends most like it,
    or else the original of a page that is not translated yet.
    """
    folder, name = posixpath.split(missing)
    parity = facts.settings.parity
    alike = [path for path in files_like(facts, name) or files_like(facts, f"{name}.md") if path != page]
    if near := [path for path in alike if posixpath.dirname(path).lower() == folder.lower()]:
        return only(near) or only(path for path in near if path.lower() == missing.lower())
    english, language = english_path(parity, missing), language_of(parity, page)
    if english == english_path(parity, page):
        return ""  # the link is meant to change the language
    # In another folder, a name with another number or without a suffix is too little to go by.
    same = [path for path in alike if "." in name and folded(posixpath.basename(path)) == folded(name)]
    ranks = {path: (_shared_folders(path, missing), language_of(parity, path) == language) for path in same}
    best = max(ranks.values(), default=(0, False))
    if best[0] or (same and not name.lower().startswith(_IN_ANY_FOLDER)):
        return only(path for path, rank in ranks.items() if rank == best)
    return english if language == "zh" and facts.kind(english) == "file" else ""


def _shared_folders(one: str, other: str) -> int:
    """How many folders two paths end with alike."""
    ends = [path.split("/")[-2::-1] for path in (one, other)]
    return len(posixpath.commonprefix(ends))


class AnchorGuesses:
    """Finds the one of a page's anchors that differs from a fragment in punctuation or numbering alone."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = set(names)
        self._by_key: dict[tuple[str, str], set[str]] = defaultdict(set)
        for name in self.names:
            for key in self._keys(name):
                self._by_key[key].add(name)

    @staticmethod
    def _keys(name: str) -> list[tuple[str, str]]:
        stripped = ((noise, re.sub(noise, "", name.lower())) for noise in (r"[\W_]", r"^[\W\d_]+|[\W_]"))
        return [key for key in stripped if key[1]]

    def meant(self, fragment: str) -> str:
        return only(next((self._by_key[key] for key in self._keys(fragment) if key in self._by_key), ()))


def redirect(page: str, link: Link, target: str = "", anchor: str = "") -> Iterator[Edit]:
    """Give the link another file, another anchor, or both. What is not given stays as it is written."""
    written = link.span.value
    at = link.source.find(written, link.source.rfind("](") + 1 or link.source.find("]:") + 1)
    if at < 0 or "?" in written:
        return
    address, mark, fragment = written.partition("#")
    if target:
        relative = relative_path(page, target)
        prefix = "./" if address.startswith("./") and not relative.startswith("../") else ""
        address = prefix + _escaped(relative)
    start = link.span.start + at
    text = address + (f"#{_escaped(anchor)}" if anchor else mark + fragment)
    yield Edit(link.passage.place(page, start, start + len(written)), text)
    # A label that spells out the address or the file's name would be wrong from now on.
    label = re.match(r"\[`?([^\[\]`]+)`?\]\(", link.source) if target else None
    names = {
        link.address: address,
        link.target: target,
        posixpath.basename(link.target): posixpath.basename(target),
    }
    for old, new in names.items() if label else ():
        if label and f"/{label[1]}".endswith(f"/{old}"):
            end = link.span.start + label.end(1)
            yield from [Edit(link.passage.place(page, end - len(old), end), new)] if old != new else []
            return


def _escaped(text: str) -> str:
    """Chinese stays readable. What would end the address, or cannot be seen, does not."""
    return "".join(quote(c) if c in " ()<>%#?\"'|" or unicodedata.category(c)[0] in "MC" else c for c in text)
