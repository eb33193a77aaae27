"""The compiler's C++ side: what is registered, and what becomes of it."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from msgspec import Struct

from ptodoc.model.finding import Place
from ptodoc.model.settings import Settings

OP_NAME = re.compile(r"[a-z]\w*(?:\.[a-z]\w*)+", re.ASCII)


def namespace(op: str) -> str:
    return op.rpartition(".")[0]


def leaf(op: str) -> str:
    return op.rpartition(".")[2]


def mnemonic_key(mnemonic: str, settings: Settings) -> str:
    """Dots and underscores differ freely between an op, its mnemonic and its intrinsic."""
    return re.sub(r"[._:]", "", mnemonic.lower().removeprefix(settings.api.ir_prefix))


def same_name_keys(op: str, settings: Settings) -> list[str]:
    """The keys of the mnemonics that bear an op's name. Ops in nested namespaces have none."""
    prefixes = () if "." in namespace(op) else settings.compiler.mnemonic_prefixes
    return [prefix + mnemonic_key(leaf(op), settings) for prefix in prefixes]


class Mention(Struct, frozen=True, array_like=True, gc=False):
    name: str
    place: Place


class OpArgument(Struct, frozen=True, array_like=True, gc=False):
    name: str
    description: str

    @property
    def optional(self) -> bool:
        """The registry has no flag for it: its descriptions say so."""
        return bool(re.search(r"(?<!not )\b(?:optional|variadic)", self.description, re.IGNORECASE))

    @property
    def brief(self) -> str:
        return self.name + "?" * self.optional


class Attribute(Struct, frozen=True, array_like=True, gc=False):
    name: str
    type: str


class Registration(Struct, frozen=True, array_like=True):
    op: str
    place: Place
    category: str
    description: str
    arguments: tuple[OpArgument, ...]
    attributes: tuple[Attribute, ...]

    @property
    def least(self) -> int:
        """How many arguments a call has to give."""
        return sum(not argument.optional for argument in self.arguments)


class Emit(Struct, frozen=True, array_like=True, gc=False):
    """A mnemonic in the compiler's source. One that is put together at run time has `*` for the gap."""

    mnemonic: str
    place: Place
    certain: bool = True


class PrintedOperands(Struct, frozen=True, array_like=True, gc=False):
    """Where a backend prints the operands of `ins(...)`."""

    mnemonic: str  # "" when its caller names it
    place: Place
    # The fewest and the most, which is None when more may follow. None: all the arguments of the call.
    counts: tuple[int, int | None] | None


class Lowering(Struct, frozen=True, array_like=True):
    """A backend entry."""

    op: str
    place: Place
    emits: tuple[Emit, ...]  # in the entry itself, or else in the nearest helpers that emit anything
    indirect: tuple[Emit, ...] = ()  # in helpers beyond those, such as views made for an operand
    arity: int | None = None  # the number in `"tile.add", "pto.tadd", 2`
    printed: tuple[PrintedOperands, ...] = ()
    attributes: tuple[Mention, ...] = ()  # that it prints, itself or through helpers
    has_options: bool = False  # its table row goes on behind the arity, and so may convert a scalar
    reads_types: bool = False  # it looks at an element type, and so may refuse some

    @property
    def mnemonics(self) -> list[str]:
        return list(dict.fromkeys(emit.mnemonic for emit in self.emits))

    @property
    def known(self) -> bool:
        return bool(self.emits) and all(emit.certain for emit in self.emits)

    def may_emit(self, mnemonic: str) -> bool:
        return any_is((*self.emits, *self.indirect), mnemonic)


def any_is(emits: Iterable[Emit], mnemonic: str) -> bool:
    return any(e.mnemonic == mnemonic if e.certain else fnmatchcase(mnemonic, e.mnemonic) for e in emits)


class Conversion(Struct, frozen=True, array_like=True):
    op: str
    place: Place
    targets: tuple[str, ...]  # every op that it may build


class Lowerings(Struct, frozen=True):
    entries: dict[str, tuple[Lowering, ...]]
    emits: tuple[Emit, ...]  # all of them, whether an entry leads there or not
    row_major: dict[str, Place] = {}  # by op: where the backend asks for its tiles to be made row-major


class Passes(Struct, frozen=True):
    conversions: dict[str, tuple[Conversion, ...]]
    rewrites: dict[str, tuple[Place, ...]]  # where a pass looks for an op, once per file
    dispatched: tuple[str, ...]  # those of them that are given a handler, and not merely tested for
    built: tuple[str, ...]  # the ops that passes insert
    emits: tuple[Emit, ...]
    pending: tuple[str, ...]  # the ops that a pass lists as unregistered


class Pinning(Struct, frozen=True):
    """How a sibling checkout stands to the project's pin."""

    path: str  # of the project's file that holds the pin
    pinned: str
    actual: str
    agrees: bool


def intrinsic_source(settings: Settings) -> str | None:
    """The `source` to ask for API facts: "" for the project itself, None when there is none."""
    if settings.api.headers:
        return ""
    sibling = settings.compiler.intrinsic_sibling
    return sibling if sibling in settings.sources else None
