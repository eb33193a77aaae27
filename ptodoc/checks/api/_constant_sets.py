"""The part of api/definition-mismatch that holds a page's list to a constant set in the compiler's C++."""

import re
from collections.abc import Iterator

from ptodoc.analysis.claims.set_listings import set_listings
from ptodoc.model.constant_set import ConstantSet, SetListing
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Unchecked
from ptodoc.model.wording import folded, quoted
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.registry.constant_sets import read_constant_sets

_RULE = "api/definition-mismatch"


def check_sets(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    settings = facts.settings.compiler.sets
    listings = list(set_listings(read_page(facts, path), settings)) if settings.files else []
    sets = read_constant_sets(facts) if listings else {}
    owners = (re.fullmatch(settings.owners, name) for name in sets if settings.owners)
    by_word = {folded(name): each for name, each in sets.items()}
    by_word |= {folded(owner[owner.lastindex or 0]): sets[owner[0]] for owner in owners if owner}
    for listing in listings:
        meant = {by_word[word].name for word in map(folded, listing.subjects) if word in by_word}
        if len(meant) == 1:
            yield from _compare(listing, sets[meant.pop()])


def _compare(listing: SetListing, real: ConstantSet) -> Iterator[Finding | Unchecked]:
    if bool(listing.field) == ("" in real.fields) and real.fields:
        return  # a field of a plain set, or the whole of a record
    name, members = ".".join(filter(None, (real.name, listing.field))), real.fields.get(listing.field, ())
    if listing.members is None or members is None:
        reason = (
            f"{name} is computed" if members is None else f"what the page says of {name} is no plain list"
        )
        yield Unchecked(listing.place, _RULE, reason)
        return
    extra = [member for member in listing.members if member not in members]
    missing = [member for member in members if member not in listing.members]
    faults = [
        f"{verb} {quoted(names)}" for verb, names in (("it has no", extra), ("it also has", missing)) if names
    ]
    if faults:
        yield Finding(
            _RULE,
            listing.place,
            f"{name} is not defined like this: {'; '.join(faults)}",
            name,
            related=(Note(real.place, f"defined as {{{', '.join(members)}}}"),),
            subjects=(*(f"extra {each}" for each in extra), *(f"missing {each}" for each in missing)),
        )
