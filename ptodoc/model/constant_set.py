"""A constant set of enumerators in the compiler, and a page's list of one."""

from msgspec import Struct

from ptodoc.model.finding import Place


class ConstantSet(Struct, frozen=True, array_like=True):
    name: str
    place: Place
    # By field; a plain set has the one field "". A field that is left out is empty, and None is computed.
    fields: dict[str, tuple[str, ...] | None]


class SetListing(Struct, frozen=True, array_like=True):
    subjects: tuple[str, ...]  # the words that may name the set, or what it belongs to
    field: str
    members: tuple[str, ...] | None  # None when it is prose, and no plain list
    place: Place
