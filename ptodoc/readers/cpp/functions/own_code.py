"""The code that only one op reaches, as against the helpers that several share."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from ptodoc.model.finding import Place


class OwnCode(Struct, frozen=True, array_like=True):
    asserting: tuple[Place, ...] = ()  # the functions that may assert something, each with its last line
    compared: tuple[str, ...] = ()  # the names that it gives to `std::is_same`

    def holds(self, place: Place) -> bool:
        return any(
            own.path == place.path and own.line <= place.line <= own.end_line for own in self.asserting
        )


def own_names(
    ops: Collection[str], suffixes: Sequence[str], uses: Mapping[str, set[str]]
) -> dict[str, list[str]]:
    """By op, the functions and classes that no other op reaches, except by calling this op."""
    entries = {op + suffix: op for op in ops for suffix in ("", *suffixes)}
    reached: dict[str, set[str]] = {}
    for op in sorted(uses.keys() & ops):
        names, waiting = {op}, [op]
        while waiting:
            new = [name for name in uses[waiting.pop()] - names if entries.get(name, op) == op]
            names.update(new)
            waiting += new
        reached[op] = names
    users = Counter(name for names in reached.values() for name in names)
    return {op: sorted(name for name in names if users[name] == 1) for op, names in reached.items()}
