"""`[compiler]`: where the compiler's registry, lowerings and DSL are."""

from typing import Literal

from ptodoc.model.settings.contracts import ContractSettings
from ptodoc.model.settings.section import Patterns, Regex, Section, says


class CompilerCalls(Section, frozen=True):
    """The C++ functions and macros through which the compiler declares things."""

    register: tuple[str, ...] = ()
    argument: tuple[str, ...] = ()
    attribute: tuple[str, ...] = ()
    category: tuple[str, ...] = ()
    description: tuple[str, ...] = ()
    lower: tuple[str, ...] = ()
    convert: tuple[str, ...] = ()
    build: tuple[Regex, ...] = ()  # makes a call of an op, and so does not rewrite it
    diagnose: tuple[Regex, ...] = ()  # its strings are never emitted
    print_operand: tuple[str, ...] = ()  # gives the text of one operand
    print_arguments: tuple[str, ...] = ()  # prints every argument of the call in `ins(...)`
    print_list: tuple[str, ...] = ()  # prints its last argument, a braced list, in `ins(...)`


class IrKind(Section, frozen=True):
    """A kind of operand in assembly. Its key is one of `api.kinds`."""

    types: tuple[Regex, ...] = ()  # as pages write them
    constraints: tuple[Regex, ...] = ()  # as TableGen does
    shown: str = "..."  # as a generated form does


class Pin(Section, frozen=True):
    """By file: a pattern whose first group is a version or a commit. The first file that has one counts."""

    pinned: dict[str, Regex] = {}  # in the project
    version: dict[str, Regex] = {}  # in the sibling; git is asked when the pin is a commit


class SetSettings(Section, frozen=True):
    """The compiler's constant sets of enumerators, which pages tabulate."""

    files: Patterns = ()
    types: Regex = ""  # of the constants
    owners: Regex = ""  # a constant's name; its first group is what pages call its owner, such as a pass
    fields: dict[str, Regex] = {}  # a field of a constant: its labels on pages


class CompilerSettings(Section, frozen=True):
    registry: Patterns = ()
    backends: Patterns = ()
    passes: Patterns = ()  # conversions, passes and any other code that may consume an op
    assembler: str = ""  # a TableGen file, in the project or else in its sibling
    assembler_sibling: str = ""  # a key of `sources`
    intrinsic_sibling: str = ""
    pins: dict[str, Pin] = {}  # by sibling
    assembler_code: Patterns = ()  # the assembler's C++, which parses, verifies and reads its ops
    output_names: Regex = ""  # operands that an op writes
    input_names: Regex = ""  # operands that it only reads
    ir_kinds: dict[str, IrKind] = {}
    form_headings: dict[Literal["SSA", "DPS"], Regex] = {}  # what a page's assembly forms stand under
    mnemonic_prefixes: tuple[str, ...] = ("",)  # "t" makes `tadd` the same name as `tile.add`
    python_root: str = ""
    dsl: dict[str, str] = {}  # a package by the alias that pages and tests give it
    dsl_wrappers: Patterns = ()
    ir_wrappers: Patterns = ()
    debug_handlers: Patterns = ()
    unit_tests: Patterns = ()
    system_tests: Patterns = ()
    manual: Patterns = ()  # the pages that should name every export
    not_ops: tuple[Regex, ...] = ()  # last parts of dotted names: file endings, attributes, placeholders
    absent_cues: tuple[Regex, ...] = ()  # a name, for which `@` stands, is said not to exist
    lowering_cues: tuple[Regex, ...] = ()  # the words in a cell right before a mnemonic that it emits
    calls: CompilerCalls = CompilerCalls()
    sets: SetSettings = SetSettings()
    contracts: ContractSettings = ContractSettings()

    def is_output(self, name: str) -> bool:
        return bool(self.output_names and says((self.output_names,), name))

    def is_input(self, name: str) -> bool:
        return bool(self.input_names and says((self.input_names,), name))
