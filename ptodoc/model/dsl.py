"""The compiler's Python side: wrappers, exports, debug handlers and tests."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Place


class Wrapper(Struct, frozen=True, array_like=True):
    """A public Python function that builds registered ops."""

    function: str
    layer: Literal["ir", "dsl"]
    place: Place
    ops: tuple[str, ...]
    names: tuple[str, ...]  # as users write it: "pl.tile.add"


class Dsl(Struct, frozen=True):
    wrappers: tuple[Wrapper, ...]
    # What each namespace ("pl", "pl.tile") holds. One whose names cannot all be known is left out.
    members: dict[str, tuple[str, ...]]
    # Those of them that are meant for users, and not merely imported for the module's own use.
    public: dict[str, tuple[str, ...]]


class TestUse(Struct, frozen=True, array_like=True, gc=False):
    kind: Literal["system", "unit"]
    place: Place  # the file's first use of the op
    through: str  # the name used there
    skipped: bool = False  # only tests that are always skipped reach it
