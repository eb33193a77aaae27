"""Binds a call's arguments to a signature's parameters, as Python does."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from ptodoc.model.python import PythonArgument, PythonParameter, Signature


class Misfit(NamedTuple):
    kind: Literal["unknown", "twice", "surplus", "missing", "type"]
    name: str  # the keyword or the parameter
    argument: PythonArgument | None = None


class Bound(NamedTuple):
    pairs: list[tuple[PythonParameter, PythonArgument]]
    misfits: list[Misfit]


def bind(signature: Signature, arguments: Sequence[PythonArgument], partial: bool) -> Bound:
    """Pairs a call's arguments with the parameters. With `partial`, the call may leave arguments out."""
    slots = [parameter for parameter in signature.parameters if parameter.kind in ("positional", "either")]
    positional = [argument for argument in arguments if not argument.keyword]
    # Behind `*values` or `...`, nothing tells which parameter a positional argument goes to.
    placed = list(takewhile(lambda argument: not argument.keyword, arguments))
    pairs = list(zip(slots, placed, strict=False))
    misfits = []
    if len(positional) > len(slots) and not signature.has("*"):
        misfits.append(Misfit("surplus", "", positional[len(slots)]))
    given = {parameter.name for parameter, _ in pairs}
    named = {
        parameter.name: parameter
        for parameter in signature.parameters
        if parameter.kind in ("either", "keyword")
    }
    for argument in (argument for argument in arguments if argument.keyword.isidentifier()):
        if argument.keyword not in named:
            if not signature.has("**"):
                misfits.append(Misfit("unknown", argument.keyword, argument))
        elif argument.keyword in given:
            misfits.append(Misfit("twice", argument.keyword, argument))
        else:
            given.add(argument.keyword)
            pairs.append((named[argument.keyword], argument))
    if not partial and not any(argument.keyword in ("*", "**") for argument in arguments):
        required = (parameter.name for parameter in signature.parameters if parameter.is_required)
        misfits += (Misfit("missing", name) for name in required if name not in given)
    return Bound(pairs, misfits)
