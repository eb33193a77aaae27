"""Finds the fences over which one twin spreads the code that the other keeps together, or cuts elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from ptodoc.analysis.twins.code import TwinCode
from ptodoc.analysis.twins.outline import Part
from ptodoc.model.page import Fence, Passage

_Pieces = Counter[tuple[str, str]]  # pairs of tokens, since any two listings share many single ones


def split_listings(english: list[Part], chinese: list[Part]) -> Iterator[tuple[list[Part], list[Part]]]:
    """In each stretch, the fences whose code the twin has in other fences than their own twins."""
    if all(p.twin and p.twin.block.body.text == p.block.body.text for p in (*english, *chinese) if p.code):
        return
    left, right = _runs(english, lambda heading: heading), _runs(chinese, lambda heading: heading.twin)
    for key in (key for key in left if key in right and len(left[key]) + len(right[key]) > 2):
        within = {None, *left[key], *right[key]}
        extras = [
            {part: _extra(part) for part in run if part.twin in within} for run in (left[key], right[key])
        ]
        joined = _displaced(*extras) | _displaced(*reversed(extras))
        joined |= {part.twin for part in joined if part.twin}
        one, other = ([part for part in run if part in joined] for run in (left[key], right[key]))
        apart = sum(extra.total() for side in extras for part, extra in side.items() if part in joined)
        wholes = _pieces(one), _pieces(other)
        together = (wholes[0] - wholes[1]).total() + (wholes[1] - wholes[0]).total()
        if one and other and len(joined) > 2 and 2 * together < apart:
            yield one, other


def as_one_fence(parts: list[Part]) -> TwinCode:
    """Several fences as one listing, with empty lines for what stands between."""
    fences = [part.block for part in parts if isinstance(part.block, Fence)]
    first, rows, columns = fences[0].body.line, list[str](), list[int]()
    for body in (fence.body for fence in fences):
        gap = body.line - first - len(rows)
        rows += [""] * gap + body.text.split("\n")
        columns += [1] * gap + list(body.columns)
    body = Passage("\n".join(rows), first, tuple(columns))
    return TwinCode(replace(fences[0], body=body, closed=all(fence.is_whole for fence in fences)))


def _runs(parts: list[Part], in_english: Callable[[Part], Part | None]) -> dict[Hashable, list[Part]]:
    """The fences, by the last heading above them that both twins have and by their kind of language."""
    runs, heading = defaultdict[Hashable, list[Part]](list), None
    for part in parts:
        if part.level and part.twin:
            heading = in_english(part)
        elif part.code:
            runs[heading, part.code.family].append(part)
    return runs


def _extra(part: Part) -> _Pieces:
    """What a fence has and its twin, if it has one, lacks."""
    return _pieces([part]) - _pieces([part.twin] if part.twin else [])


def _pieces(parts: list[Part]) -> _Pieces:
    return Counter(pairwise(token for part in parts if part.code for token in part.code.tokens))


def _displaced(own: dict[Part, _Pieces], twins: dict[Part, _Pieces]) -> set[Part]:
    """The fences whose extra code is mostly the twin's extra code too, and the twin's fences that hold it."""
    holders = {piece: part for part, extra in twins.items() for piece in extra}
    found = set()
    for part, extra in own.items():
        shares = Counter(holders[piece] for piece in extra if piece in holders)
        if extra and 3 * shares.total() >= 2 * len(extra):
            found |= {part, *(holder for holder, share in shares.items() if share > 2)}
    return found
