"""What `ptodoc show` tells about an op."""

from msgspec import Struct

from ptodoc.model.finding import Place


class Item(Struct, frozen=True):
    text: str
    place: Place | None = None  # absolute when it is in a sibling


class ChainLink(Struct, frozen=True):
    """One link of the chain. One that does not apply to the project is left out."""

    name: str
    items: tuple[Item, ...] = ()
    missing: tuple[str, ...] = ()
    unknown: str = ""  # why it could not be looked at, with the remedy
    optional: bool = False  # an op may do without it
    example: Item | None = None  # for a link that is missing or empty: a like op's, in the file to edit


class Checklist(Struct, frozen=True):
    names: tuple[str, ...]
    links: tuple[ChainLink, ...]
