"""Which lines two versions of a file share."""

from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher

_WINDOW = 400  # lines of each version


class LineMatcher(SequenceMatcher[Hashable]):
    """Compares window by window. On the whole, difflib is quadratic when many rows of a long table change."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        a, b, size = 0, 0, _WINDOW
        while a < len(self._old) and b < len(self._new):
            window = SequenceMatcher(None, self._old[a : a + size], self._new[b : b + size])
            found = window.get_matching_blocks()[:-1]
            if not found and a + size >= len(self._old) and b + size >= len(self._new):
                break
            # A match far into the window may be chance: the next window judges it with more to go on.
            sure = [m for m in found if max(m.a, m.b) < size // 2] or found[:1]
            for match in (Match(a + m.a, b + m.b, m.size) for m in sure):
                if blocks and _end(blocks[-1]) == match[:2]:
                    blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + match.size)
                else:
                    blocks.append(match)
            a, b, size = (*_end(blocks[-1]), _WINDOW) if sure else (a, b, 2 * size)
        return [*blocks, Match(len(self._old), len(self._new), 0)]


def _end(match: Match) -> tuple[int, int]:
    return match.a + match.size, match.b + match.size
