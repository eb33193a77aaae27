"""Places as code hosts take them: paths from the top of the repository, and inclusive line ranges."""

import os
import posixpath
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from msgspec.structs import replace

from ptodoc.model.failure import Failure
from ptodoc.model.finding import Note, Place, Report
from ptodoc.model.page import is_markdown
from ptodoc.workspace import git
from ptodoc.workspace.files import top_of
from ptodoc.workspace.names import on_disk
from ptodoc.workspace.tree import decode


def path_from_top(root: str) -> str:
    """The root's path in its repository: "." at the top, or where there is none."""
    return Path(root).relative_to(top_of(Path(root))).as_posix()


def from_top(report: Report, root: str) -> Report:
    prefix = path_from_top(root)

    def moved(place: Place) -> Place:
        return replace(place, path=posixpath.normpath(posixpath.join(prefix, place.path)))

    findings = tuple(
        replace(
            finding,
            place=moved(finding.place),
            related=tuple(Note(moved(note.place), note.message) for note in finding.related),
            edits=tuple(replace(edit, place=moved(edit.place)) for edit in finding.edits),
        )
        for finding in report.findings
    )
    unchecked = tuple(replace(item, place=moved(item.place)) for item in report.unchecked)
    return replace(report, findings=findings, unchecked=unchecked)


class Repository:
    """The checkout around a project: its files, and their addresses on the code host."""

    def __init__(self, root: str) -> None:
        self._top = top_of(Path(root))
        self._base = _files_address(str(self._top))

    def address(self, place: Place) -> str:
        """Relative if the host is not known, and empty for a place in another checkout."""
        if place.path.startswith(("../", "/")):
            return ""
        unrendered = "?plain=1" if is_markdown(place.path) else ""  # only that view has lines
        return f"{self._base}{quote(os.fsencode(on_disk(place.path)))}{unrendered}#L{place.line}"

    def read(self, path: str) -> bytes | None:
        file = self._top / on_disk(path)
        return file.read_bytes() if file.is_file() and not file.is_symlink() else None

    def has_line(self, place: Place, text: str) -> bool:
        lines = decode(self.read(place.path) or b"").split("\n")
        return "".join(lines[place.line - 1 : place.line]).startswith(text)


def _files_address(top: str) -> str:
    """What stands before a file's path in its address at HEAD, or ""."""
    try:
        commit, remote = git.find_commit(top, "HEAD"), git.run(top, "config", "--get", "remote.origin.url")
    except Failure:
        return ""
    if name := os.environ.get("GITHUB_REPOSITORY"):
        home = f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{name}"
    else:
        home = os.environ.get("CI_PROJECT_URL") or _home_page(remote)
    return f"{quote(home, safe=':/')}/blob/{commit}/" if home and commit else ""


def _home_page(remote: str) -> str:
    """The home page of a remote. Its URL may hold a user and a password, which stay out of the report."""
    if found := re.fullmatch(r"[^/@]+@([\w.-]+):(?!/)(.+)", remote):  # git's short form for SSH
        remote = f"ssh://{found[1]}/{found[2]}"
    url = urlsplit(remote)
    if url.scheme not in ("https", "http", "ssh") or not url.hostname:
        return ""
    site = (
        f"https://{url.hostname}"
        if url.scheme == "ssh"
        else f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
    )
    return site + url.path.rstrip("/").removesuffix(".git")
