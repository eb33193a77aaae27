"""Gitignore-style patterns."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ptodoc.model.failure import Failure

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def configured(patterns: Iterable[str]) -> "GitIgnoreSpec":
    """Of ptodoc's own settings, where a malformed one is a mistake to report."""
    return _spec(patterns, lenient=False)


def ignore_file(lines: Iterable[str]) -> "GitIgnoreSpec":
    """As git reads such a file: a malformed line matches nothing."""
    return _spec(lines, lenient=True)


def _spec(lines: Iterable[str], lenient: bool) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    valid = []
    for line in lines:
        try:
            GitIgnoreSpec.from_lines([line])
            valid.append(line)
        except (ValueError, re.error) as error:
            if not lenient:
                raise Failure(
                    f"`{line}` in the configuration is not a valid pattern",
                    "Write it as a line of .gitignore, with `/` between folders.",
                ) from error
    return GitIgnoreSpec.from_lines(valid)
