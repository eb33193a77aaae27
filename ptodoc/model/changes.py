"""What a rule that compares two revisions is told about their files."""

from collections.abc import Sequence
from typing import Protocol


class Changes(Protocol):
    """The third argument of `check(before, after, changes)`. Patterns are as for `Facts.files`."""

    def origin(self, path: str) -> str:
        """The earlier path of one of today's files, which follows a move. Empty if the file is new."""

    def edited(self, patterns: Sequence[str]) -> list[str]:
        """Today's paths of the files that both revisions have, with different bytes."""

    def removed(self, patterns: Sequence[str]) -> list[str]:
        """The earlier paths of the files that are gone."""
