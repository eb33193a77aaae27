"""One way in which a shown definition differs from the header's."""

from msgspec import Struct

from ptodoc.model.finding import Edit, Place

_MOST_SAID = 3


class ListingFault(Struct, frozen=True):
    subject: str
    text: str
    place: Place
    edits: tuple[Edit, ...] = ()
    unsafe: bool = False
    is_proven: bool = True


def summary(texts: list[str]) -> str:
    """The first few faults of one declaration or definition, for a message."""
    more = f"; and {len(texts) - _MOST_SAID} more" if len(texts) > _MOST_SAID else ""
    return "; ".join(texts[:_MOST_SAID]) + more
