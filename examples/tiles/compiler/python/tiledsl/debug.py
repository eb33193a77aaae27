"""Evaluates ops on plain numbers, for debugging."""

import math
import operator

HANDLERS = {
    "tile.div": operator.truediv,
    "tile.adds": operator.add,
    "tile.axpy": lambda dst, src, scalar: dst + src * scalar,
}

for level in ("tile", "tensor"):
    HANDLERS[f"{level}.add"] = operator.add
    HANDLERS[f"{level}.mul"] = operator.mul
    HANDLERS[f"{level}.exp"] = math.exp
