"""An op along the whole way: intrinsic, assembler op, registry, lowering, wrappers and tests.

A link that is not configured, or whose sibling checkout is absent, is simply empty.
"""

from msgspec import Struct

from ptodoc.model.api import Op
from ptodoc.model.assembler import AssemblerOp
from ptodoc.model.compiler import Conversion, Lowering, Registration
from ptodoc.model.dsl import TestUse, Wrapper
from ptodoc.model.finding import Place
from ptodoc.model.matrix import StatusRow


class CompilerOp(Struct, frozen=True):
    name: str
    registration: Registration | None  # None for a dead backend entry
    lowerings: tuple[Lowering, ...]
    conversions: tuple[Conversion, ...]
    rewrites: tuple[Place, ...]
    wrappers: tuple[Wrapper, ...]
    handler: Place | None = None
    tests: tuple[TestUse, ...] = ()

    @property
    def lowered(self) -> bool:
        return bool(self.lowerings or self.conversions or self.rewrites)

    @property
    def public(self) -> bool:
        return self.registration is not None and any(wrapper.names for wrapper in self.wrappers)


class Chain(Struct, frozen=True):
    mnemonic: str  # "" when no assembler op belongs to it
    intrinsics: tuple[Op, ...]  # their places are those of `intrinsic_source(settings)`
    assembler: AssemblerOp | None
    # Those that bear its name or emit it, and those that convert to one of these under the same name.
    ops: tuple[CompilerOp, ...]
    rows: tuple[StatusRow, ...]  # one per language
