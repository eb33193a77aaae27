"""Gitignore-style patterns."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ptodoc.model.failure import Failure

_GROUP_NAME = re.compile(r"(?<!\\)\(\?P<\w+>")


class PathPatterns:
    def __init__(self, lines: Iterable[str], lenient: bool) -> None:
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        for line in lines:
            try:
                patterns += GitIgnoreSpec.from_lines([line]).patterns
            except (ValueError, re.error) as error:
                if not lenient:
                    raise Failure(
                        f"`{line}` in the configuration is not a valid pattern",
                        "Write it as a line of .gitignore, with `/` between folders.",
                    ) from error
        self._spec = GitIgnoreSpec(patterns)
        # pathspec tries one pattern after another. That is needed only to weigh a `!pattern`.
        self._includes = _any_of(pattern for pattern in patterns if pattern.include)
        self._excludes = _any_of(pattern for pattern in patterns if pattern.include is False)

    def verdict(self, path: str) -> bool | None:
        """Whether a path matches.

        False only where a `!pattern` takes it out, and None where none speaks of it.
        """
        if path.startswith(("/", "./")) or self._excludes.match(path):
            return self._spec.check_file(path).include
        return True if self._includes.match(path) else None

    def matches(self, path: str) -> bool:
        return bool(self.verdict(path))


def _any_of(patterns: Iterable[Any]) -> re.Pattern[str]:
    every = (_GROUP_NAME.sub("(?:", pattern.regex.pattern) for pattern in patterns)
    return re.compile(
        "|".join(regex if regex.startswith("^") else f"(?s:.*?){regex}" for regex in every) or "(?!)"
    )


def configured(patterns: Iterable[str]) -> PathPatterns:
    """The patterns of one of ptodoc's own settings, where a malformed one is a mistake to report."""
    return PathPatterns(patterns, lenient=False)


@lru_cache(maxsize=16)  # the root's is asked for with each of its folders, and with each missing path
def ignore_file(text: str) -> PathPatterns:
    """As git reads such a file: a malformed line matches nothing."""
    return PathPatterns(text.split("\n"), lenient=True)
