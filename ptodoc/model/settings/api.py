"""`[api]`: where the ops are declared, and how pages speak of them."""

import re
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from ptodoc.model.settings.section import Patterns, Regex, Section, says


class Target(Section, frozen=True):
    label: str = ""  # as messages name it
    names: tuple[Regex, ...] = ()  # as pages name it
    defines: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()  # its own copies of the API headers


class ApiSettings(Section, frozen=True):
    headers: tuple[str, ...] = ()
    optional_headers: tuple[str, ...] = ()
    entry: str = ""  # the header that users include; by default, each of the above
    include: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()  # for reading declarations only
    standard: Annotated[str, Meta(pattern=r"^(c|gnu)\+\+(98|0[3x]|1[147yz]|2[036abc])$")] = "c++20"
    macro: str = ""  # marks an op; without one, every function at namespace scope is an op
    targets: dict[str, Target] = {}
    kinds: dict[str, Regex] = {}  # operand kind: what its types and names look like
    event_kind: str = ""  # the kind that ops return, and wait for in a trailing pack
    scalar_types: tuple[str, ...] = ()  # types of numbers, besides those of C++
    generic_kinds: tuple[str, ...] = ()  # kinds whose name the header also uses for any other data
    data_names: Regex = ""  # operand names that stand for data of some kind, and never for a number
    scratch_names: Regex = ""  # operands that assembly forms and operand lists may leave out
    op_pages: Patterns = ()
    op_names: Regex = ""  # what a name must look like to be taken for an op that the headers lack
    op_case: Literal["", "upper"] = ""  # how ops are written, where titles and file names differ
    placeholder_names: Regex = ""  # names that stand for any op
    ir_prefix: str = ""  # before an op's lower-case name in assembly
    ir_event: str = ""  # the result type that every assembly form of an op with a result must show
    operand_headings: tuple[Regex, ...] = ()
    output_headings: tuple[Regex, ...] = ()
    value_headings: tuple[Regex, ...] = ()  # of a column that gives each enumerator's number
    enum_cues: tuple[Regex, ...] = ()  # a table or a list is of an enum's values
    wrong_cues: tuple[Regex, ...] = ()  # an example is wrong on purpose
    absent_cues: tuple[Regex, ...] = ()  # besides the shared words for "there is no such thing"
    former_cues: tuple[Regex, ...] = ()  # a remark beside a declaration dates it to an earlier version
    sketch_cues: tuple[Regex, ...] = ()  # a listing only gives the idea of the real code
    contract_cues: tuple[Regex, ...] = ()  # a lead-in says that users have to write what a listing shows
    step_cues: tuple[Regex, ...] = ()  # a sentence tells a sequence of steps, whose calls may be shorthand
    partial_cues: tuple[Regex, ...] = ()  # a lead-in says that a listing, table or list leaves things out
    omission_cues: tuple[Regex, ...] = ()  # a comment stands for what a listing leaves out
    undeclared_cues: tuple[Regex, ...] = ()  # a sentence about a header says that it lacks something
    declared_cues: tuple[Regex, ...] = ()  # a sentence says where its page's op is declared

    def kind_named(self, name: str) -> str:
        return _kind_named(tuple(self.kinds.items()), name)

    @property
    def target_names(self) -> list[str]:
        return list(self.targets) or ["default"]

    def target(self, name: str) -> Target:
        return self.targets.get(name, Target())

    def label(self, name: str) -> str:
        return self.target(name).label or name

    def looks_like_op(self, name: str) -> bool:
        return bool(self.op_names and re.fullmatch(self.op_names, name, re.IGNORECASE))

    def is_event(self, kind: str) -> bool:
        return bool(kind) and kind == self.event_kind

    def is_written_like_op(self, name: str) -> bool:
        """Whether a name that the headers lack is worth a second look."""
        if name.isupper() and len(name) > 2:
            return bool(self.op_case or self.op_names)
        return not self.op_case and self.looks_like_op(name)

    def is_scratch(self, name: str) -> bool:
        return bool(self.scratch_names and says((self.scratch_names,), name))

    def is_data(self, name: str) -> bool:
        return bool(self.data_names and says((self.data_names,), name))

    def is_placeholder(self, name: str) -> bool:
        return bool(self.placeholder_names and re.fullmatch(self.placeholder_names, name, re.IGNORECASE))


@lru_cache(maxsize=4096)
def _kind_named(kinds: tuple[tuple[str, str], ...], name: str) -> str:
    return next((kind for kind, pattern in kinds if says((pattern,), name)), "")
