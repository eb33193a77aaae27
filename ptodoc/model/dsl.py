"""The compiler's Python side: wrappers, exports, debug handlers and tests."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.compiler import Mention
from ptodoc.model.finding import Place


class Binding(Struct, frozen=True, array_like=True):
    """A name at the top level of a module."""

    kind: Literal["function", "import", "value"]
    place: Place
    # Of an import: the absolute dotted name. Of `a = b.c`: "b.c".
    target: str = ""
    strings: tuple[str, ...] = ()  # those that look like op names
    uses: tuple[str, ...] = ()  # the dotted names that it refers to
    doc: str = ""


class Module(Struct, frozen=True):
    bindings: dict[str, Binding]
    exports: tuple[Mention, ...] | None  # `__all__`, unless it is absent or computed
    stars: tuple[str, ...]  # the modules of `from ... import *`
    dynamic: bool  # it may have names that its text does not show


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
    modules: dict[str, str]  # each namespace's file


class Test(Struct, frozen=True, array_like=True, gc=False):
    kind: Literal["system", "unit"]
    place: Place  # the file's first use of the op
    through: str  # the name used there
