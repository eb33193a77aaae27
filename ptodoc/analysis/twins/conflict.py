"""A difference between twins."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from ptodoc.model.page import Passage

FACTS, STRUCTURE = "parity/facts", "parity/structure"

_MAX_SUBJECT = 80


class Conflict(NamedTuple):
    english: Passage | None  # None: only the twin has it
    chinese: Passage | None
    message: str
    subjects: tuple[str, ...]  # none if the two could not be compared, and then `message` says why
    near: int = 0  # the line where the side that has nothing would have it
    rule: str = FACTS


def versus(english: str, chinese: str) -> str:
    return f"the English page has {english} where the Chinese page has {chinese}"


def sides(english: Iterable[str], chinese: Iterable[str]) -> tuple[str, ...]:
    """A subject for each thing that only one twin has, so that mending one leaves the others as they were."""
    named = (*(f"en {text}" for text in english), *(f"zh {text}" for text in chinese))
    return tuple(map(subject, named))


def subject(text: str) -> str:
    """Short, and still another for any other text."""
    text = " ".join(text.split())
    return text if len(text) <= _MAX_SUBJECT else f"{text[: _MAX_SUBJECT - 12]} {zlib.crc32(text.encode())}"
