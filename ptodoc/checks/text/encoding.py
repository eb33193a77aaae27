"""text/encoding."""

from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place, Unchecked, place_at
from ptodoc.workspace.files import linked_pages, read_text


def check(facts: Facts, path: str) -> Iterator[Finding]:
    file = read_text(facts, path)
    # UTF-16 without a byte-order mark is valid UTF-8 as long as it is ASCII, but full of NULs.
    bad = file.text.find("\0") if file.first_bad_byte is None else file.first_bad_byte
    if bad >= 0:
        message = "this page is not UTF-8 text"
        yield Finding(
            "text/encoding",
            place_at(path, file.text, bad),
            message,
            help="save it as UTF-8",
            subjects=("not UTF-8",),
        )
    elif (mark := file.text.find("\ufeff")) >= 0:
        message = "a second byte-order mark" if mark == 0 else "a byte-order mark inside the page"
        marks = ("byte-order mark",) * file.text.count("\ufeff")
        yield Finding(
            "text/encoding", place_at(path, file.text, mark), message, help="delete it", subjects=marks
        )


def check_project(facts: Facts) -> Iterator[Unchecked]:
    reason = "it is a symbolic link: what it points to is checked only if that is a page itself"
    return (Unchecked(Place(path), "text/encoding", reason) for path in linked_pages(facts))
