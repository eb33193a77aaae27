"""Pairs the items of two sequences that say roughly the same in the same order."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")

_MAX_COMPARISONS = 20_000  # in one stretch without landmarks; beyond it, items pair by position


def overlap(left: Set[str], right: Set[str]) -> float:
    """1 for equal sets, 0 for disjoint ones, and a half where there is nothing to go by."""
    shared = len(left & right)
    return shared / (len(left) + len(right) - shared) if left or right else 0.5


def align(
    left: Sequence[T], right: Sequence[T], key: Callable[[T], Hashable], score: Callable[[T, T], float]
) -> dict[int, int]:
    """Indices of `left` to those of `right`, in order, with the highest total score.

    Items with a true key that each side has once are landmarks. Only what lies between two is compared by
    `score`, and is paired only where that is positive.
    """
    keys = [key(item) for item in left], [key(item) for item in right]
    if keys[0] == keys[1]:
        return {index: index for index in range(len(left))}
    pairs = {}
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *landmarks(*keys), (len(left), len(right))]):
        between = _best_pairs(left[i + 1 : next_i], right[j + 1 : next_j], key, score)
        pairs.update({i + 1 + a: j + 1 + b for a, b in between})
        if next_i < len(left):
            pairs[next_i] = next_j
    return dict(sorted(pairs.items()))


def landmarks(left: Sequence[Hashable], right: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The longest run of unique keys that both sides have in the same order, by patience sorting."""
    on_left, on_right = Counter(left), Counter(right)
    where = {key: index for index, key in enumerate(right) if key and on_left[key] == on_right[key] == 1}
    tops: list[int] = []
    before: dict[int, int] = {}
    partner = {where[key]: index for index, key in enumerate(left) if key in where}
    for index in partner:
        pile = bisect_left(tops, index)
        before[index] = tops[pile - 1] if pile else -1
        tops[pile : pile + 1] = [index]
    run, last = [], tops[-1] if tops else -1
    while last >= 0:
        run.append((partner[last], last))
        last = before[last]
    return run[::-1]


def _best_pairs(
    left: Sequence[T], right: Sequence[T], key: Callable[[T], Hashable], score: Callable[[T, T], float]
) -> Iterator[tuple[int, int]]:
    if len(left) * len(right) > _MAX_COMPARISONS:
        # From the start while the keys agree, and the rest from the end: right for one gap or none.
        shorter = min(len(left), len(right))
        head = next((i for i in range(shorter) if key(left[i]) != key(right[i])), shorter)
        tail = ((len(left) - back, len(right) - back) for back in range(1, shorter - head + 1))
        yield from ((i, i) for i in range(head))
        yield from ((i, j) for i, j in tail if score(left[i], right[j]) > 0)
        return
    totals = [[0.0] * (len(right) + 1)]
    for item in left:
        above, row = totals[-1], [0.0]
        for j, other in enumerate(right):
            row.append(max(row[j], above[j + 1], above[j] + score(item, other)))
        totals.append(row)
    i, j = len(left), len(right)
    while i and j:
        if totals[i][j] == totals[i - 1][j]:
            i -= 1
        elif totals[i][j] == totals[i][j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            yield i, j


def filled(pairs: dict[int, int], left: int, right: int) -> dict[int, int]:
    """The pairs, with the gaps that are as long on both sides paired by position."""
    found = dict(pairs)
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *pairs.items(), (left, right)]):
        if next_i - i == next_j - j:
            found.update(zip(range(i + 1, next_i), range(j + 1, next_j), strict=True))
    return dict(sorted(found.items()))


def moved(
    left: Sequence[T], right: Sequence[T], pairs: dict[int, int], is_same: Callable[[T, T], bool]
) -> dict[int, int]:
    """Further pairs among the items that `align` left over: another order is not another content."""
    taken = set(pairs.values())
    spare = [j for j in range(len(right)) if j not in taken]
    lone = [i for i in range(len(left)) if i not in pairs]
    found = {}
    for i in lone if len(lone) * len(spare) <= _MAX_COMPARISONS else ():
        if (j := next((j for j in spare if is_same(left[i], right[j])), None)) is not None:
            found[i] = j
            spare.remove(j)
    return found
