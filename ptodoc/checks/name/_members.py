"""The part of name/unknown about C++: what a known scope lacks, and the misspelt names of types."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ptodoc.analysis.absent_words import absent_words
from ptodoc.analysis.api.members import lack_in, type_meant
from ptodoc.analysis.claims.cpp_names import uses_on
from ptodoc.analysis.claims.mentions import NameMention, mentions
from ptodoc.analysis.claims.vouched import CodeSpans
from ptodoc.analysis.python.objects import Package
from ptodoc.checks.name._ownership import may_be_foreign
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Place, Unchecked
from ptodoc.model.page import Fence, Page
from ptodoc.model.settings.section import says
from ptodoc.model.wording import respelling
from ptodoc.readers.cpp.headers.header import PRIVATE_SCOPE
from ptodoc.readers.cpp.text.type_texts import types_in

_RULE = "name/unknown"
_BEHIND_TYPE = re.compile(r"<(?:[\w\s]|$)|(?: const)?(?:[&*]+ +| +[&*]*)[A-Za-z_]\w* *(?:[;=({,)>]|$)")


def unknown_members(facts: Facts, page: Page) -> Iterator[Finding | Unchecked]:
    for use in uses_on(page):
        lack = lack_in(facts, use.names, use.basis)
        if not lack or not (place := use.places[lack.index]):
            continue
        owner, name = use.names[lack.index - 1].rstrip("*"), use.names[lack.index]
        # A project may have stand-ins for a few names of another's namespace.
        if says(facts.settings.names.placeholders, name) or says(facts.settings.names.external, owner):
            continue
        doubt = lack.doubt or (
            not lack.meant and _why_not_ours(facts, page, place, use.names[: lack.index + 1])
        )
        if doubt := doubt or (use.is_loose and _loose_reading(facts, owner, name, lack.meant)):
            yield Unchecked(place, _RULE, f"`{name}` is not found in `{owner}`, but {doubt}")
        else:
            note = Note(lack.home, f"`{owner}` is defined")
            finding = _finding(place, f"`{owner}` has no `{name}`", name, lack.meant, (note,))
            # `Tools::DiffMerge` and `Tools::DIFF_MERGE` may be a class and a constant.
            is_restyled = lack.meant.isupper() and lack.meant.lower() != name.lower() and not name.isupper()
            yield replace(finding, unsafe=True) if is_restyled else finding


def _why_not_ours(facts: Facts, page: Page, place: Place, names: Sequence[str]) -> str:
    """`names` lead up to the one that is not found."""
    if facts.settings.claims.assume_own:
        return ""
    if PRIVATE_SCOPE.fullmatch(names[0]):
        return "any library has a namespace of that name"
    fences = [block for block in page.blocks if isinstance(block, Fence)]
    if any(any(types_in(fence.body.text, names[-1])) for fence in fences):
        return "the page defines it"
    in_code = any(fence.line < place.line < fence.end_line for fence in fences) or CodeSpans(page).at(place)
    return "" if in_code else "it is not written as code"


def _loose_reading(facts: Facts, owner: str, name: str, meant: str) -> str:
    """What a sentence may mean by `Owner::name` although C++ would refuse it, or ""."""
    if meant == f"{name}_":
        return f"it may be short for `{meant}`"
    package = Package(facts)
    classes = (package.thing(target) for target in package.overview.by_name.get(owner, ()))
    is_bound = any(each and each.kind == "class" and package.definition(each, name) for each in classes)
    return "the Python class of that name has it" if is_bound else ""


def unknown_types(facts: Facts, page: Page) -> Iterator[Finding]:
    """An example may use a type that it does not show, so only a slip for a real one is a fault."""
    absent = [
        word for word in absent_words(facts, page.path) if not says(facts.settings.names.external, word)
    ]
    for mention in mentions(page, absent, facts.settings) if absent else ():
        if _is_type(mention) and (meant := type_meant(facts, mention.word)):
            if may_be_foreign(facts, page.path, mention, [meant]):
                continue
            message = f"the source has no type `{mention.word}`"
            yield _finding(mention.at.place(page.path), message, mention.word, meant)


def _is_type(mention: NameMention) -> bool:
    at = mention.at
    if at.before.endswith(("::", ".", "->")) or mention.role == "text":
        return False
    if at.after.startswith("::"):
        return True
    return (mention.in_cpp or at.after.startswith("<")) and bool(_BEHIND_TYPE.match(at.after))


def _finding(place: Place, message: str, name: str, meant: str, related: tuple[Note, ...] = ()) -> Finding:
    return Finding(
        _RULE,
        place,
        message,
        related=related,
        help=meant and f"Did you mean `{meant}`?",
        edits=(Edit(place, meant),) if meant else (),
        unsafe=bool(meant) and not respelling(name, [meant]),
        subjects=(name,),
    )
