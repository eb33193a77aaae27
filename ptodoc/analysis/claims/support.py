"""What a claim about backends is, and how a page names the op that it is about."""

import re
from typing import Literal, NamedTuple

from ptodoc.analysis.op_pages import loose, names_by_key, nearest_namespace
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Place
from ptodoc.model.strings import beside
from ptodoc.readers.cpp.headers.header import ops_named


class SupportClaim(NamedTuple):
    op: Op
    says: Literal["implemented", "missing", "only"]
    targets: tuple[str, ...]
    place: Place
    cell: str = ""  # as a message quotes a status cell: "the A5 column says `TODO`"
    opposite: Edit | None = None
    doubt: str = ""  # why it may not be about the op as a whole, as it is today


def op_named(facts: Facts, name: str, path: str, link: str = "") -> Op | None:
    """The op of `ADD`, `ir.add` or `net::SEND`. A link, or else the page, settles the namespace."""
    found = re.fullmatch(r"((?:\w+::)*)(?:\w+\.)?(\w+)(?:\(\))?", name)
    known = names_by_key(facts).get(loose(found[2])) if found else None
    if not found or not known:
        return None
    near = beside(path, link) if link else path
    return nearest_namespace(ops_named(facts, known), found[1].replace("::", "/") or near)[0]
