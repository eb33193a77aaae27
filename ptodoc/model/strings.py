"""What many readers of prose and of paths do with plain strings."""

import posixpath
import re
from collections.abc import Iterable

# A remark in brackets, in English or in Chinese.
IN_BRACKETS = r"[(（][^()（）]*[)）]"


def any_of(patterns: Iterable[str]) -> str:
    """A regular expression that matches what any of the patterns does. Without any, it never matches."""
    return f"(?:{'|'.join(patterns) or '(?!)'})"


def blanked(pattern: str | re.Pattern[str], text: str) -> str:
    """The text with spaces in place of each match, so that offsets still hold."""
    return re.sub(pattern, lambda found: " " * len(found[0]), text)


def only(names: Iterable[str]) -> str:
    """The one name that is given, however often. "" if there is none, or several."""
    distinct = set(names)
    return distinct.pop() if len(distinct) == 1 else ""


def beside(file: str, path: str) -> str:
    """The path from the root, for a path that starts in a file's folder."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
