"""Many pieces of code in one unit, where they share the start-up and most instantiations."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

from ptodoc.model.example import Complaint


class Batch:
    """Each piece stands in a namespace of its own.

    clang reports an error in shared code only once, so only a unit without any error proves that they pass.
    """

    def __init__(self, includes: str, pieces: Sequence[str]) -> None:
        parts = [f"namespace ptodoc_{at} {{\n{piece}\n}}\n" for at, piece in enumerate(pieces)]
        self.code = includes + "".join(parts)
        self._last_lines = list(accumulate(part.count("\n") for part in (includes, *parts)))

    def failing(self, complaints: Iterable[Complaint]) -> set[int] | None:
        """The numbers of the pieces. None if an error is in the includes, or cannot be traced."""
        numbers = {bisect_left(self._last_lines, complaint.line) - 1 for complaint in complaints}
        return numbers if numbers.issubset(range(len(self._last_lines) - 1)) else None
