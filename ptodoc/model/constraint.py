"""What the source asserts of an op's operands."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Note, Place

# "size" is that of an element, and "shape" the static one. "" is a condition that is kept only as text.
Aspect = Literal["type", "same type", "size", "location", "layout", "shape", "valid region", ""]


class Constraint(Struct, frozen=True, array_like=True, gc=False):
    """One of the conditions that an assertion joins with `&&`.

    Conditions are C++ in which an operand's name stands for its type too, and `==` also compares types:
    `dst::DType == half`, `src.GetValidRow() == dst.GetValidRow()`. `$name` is a variable of the backend.
    """

    condition: str
    guards: tuple[str, ...]  # it is asserted only where all of these hold
    static: bool  # at compile time, and not at run time
    certain: bool  # false in a loop, or in one of several overloads that a call may mean
    place: Place
    aspect: Aspect
    operands: tuple[str, ...]  # those that the condition names, in the overload's order
    # Where the condition is a closed list for one property, such as `dst::Loc`: the property and its values.
    subject: str = ""
    allowed: tuple[str, ...] = ()
    of_step: bool = False  # it is another op's, one of several that this op is made of

    @property
    def always(self) -> bool:
        return self.certain and not self.guards

    def note(self, target_label: str) -> Note:
        return Note(self.place, f"{target_label} asserts `{self.condition}`")


class Contract(Struct, frozen=True, array_like=True):
    """What one overload reaches on one target. A call may fail although nothing is asserted."""

    place: Place  # of the overload; it has the line of `Overload.place`
    operands: tuple[str, ...]
    types: dict[str, str]  # by operand: the template parameter that is its type, which operands may share
    constraints: tuple[Constraint, ...]
    complete: bool  # no error and no limit kept the walk from an assertion
    error: str = ""  # one in a body on the way, which may have cost an assertion
    aliases: dict[str, str] = {}  # what the backend calls an operand's type: the operand
