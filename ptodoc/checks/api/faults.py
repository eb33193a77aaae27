"""One way in which a shown definition differs from the header's."""

from msgspec import Struct

from ptodoc.model.finding import Edit, Place


class Fault(Struct, frozen=True):
    subject: str
    text: str
    place: Place
    edits: tuple[Edit, ...] = ()
    unsafe: bool = False
    is_proven: bool = True
