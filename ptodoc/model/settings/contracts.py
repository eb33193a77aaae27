"""`[compiler.contracts]`: the words in which the compiler and the assembler state what an op admits."""

from typing import Literal

from ptodoc.model.settings.section import Regex, Section

# What a function or a member gives, of its receiver or else of its first argument.
Meaning = Literal[
    "itself",
    "cast",  # itself if it is of the class in the angle brackets, else null
    "element",
    "width",
    "shape",
    "layout",
    "make",  # a tile of the element type and shape among the arguments
    "equal",  # whether two arguments are
    "contains",  # whether a list has a value
    "tolerant",  # succeeds whatever the types and shapes, as promotion and broadcasting do
    "target",
    "is-target",  # whether the target is the one in its own name
    "never",  # false for the calls that the compiler makes
    "assert",
    "error",
    "success",
    "failure",
    "failed",
    "succeeded",
]


class ContractSettings(Section, frozen=True):
    targets: dict[str, Regex] = {}  # the intrinsics' targets that the compiler serves: their names in C++
    widths: dict[str, int] = {}  # the element types to try, by their keys in `dtypes.aliases`: bits
    deduce: tuple[str, ...] = ()  # the call that registers an op's type check
    row_major: Regex = ""  # the words by which a backend entry, or a list of ops, asks for row-major tiles
    signless: Regex = ""  # TableGen constraints of scalars that take no unsigned integer
    meanings: dict[Meaning, Regex] = {}  # whole names
    predicates: dict[Regex, Regex] = {}  # a function or a class: the element types that it holds of
    classes: dict[Literal["tile", "scalar", "other", "opaque"], Regex] = {}
    constants: dict[Regex, int] = {}
    layouts: tuple[str, ...] = ()  # the enumerators for row-major and column-major
