"""`[backends]`: what counts as an implementation, and how pages claim one."""

from ptodoc.model.settings.section import Regex, Section


class ConstraintSettings(Section, frozen=True):
    """How pages state constraints. A sentence is judged only if these account for every word of it."""

    sections: tuple[Regex, ...] = ()  # headings and titles under which constraints stand
    general: tuple[Regex, ...] = ()  # words of headings and lead-ins that put no condition on what follows
    remarks: tuple[Regex, ...] = ()  # the head of a table's column that only explains
    checked: tuple[Regex, ...] = ()  # say that the source checks what follows
    conditions: tuple[Regex, ...] = ()  # make a sentence hold only in some cases, or not at all
    exceptions: tuple[Regex, ...] = ()  # a lead-in with one of these is not about the location that it names
    demands: tuple[Regex, ...] = ()  # "must"
    permissions: tuple[Regex, ...] = ()  # "may use"
    denials: tuple[Regex, ...] = ()  # with one of `checked`, these say that there is no check
    ranges: tuple[Regex, ...] = ()  # "in `[1, 64]`", with its two numbers
    prohibitions: tuple[Regex, ...] = ()  # "must not"
    differences: tuple[Regex, ...] = ()  # "may differ"
    topics: dict[str, str] = {}  # words: the aspect of which a sentence says that it is not checked
    same: tuple[Regex, ...] = ()
    alternatives: tuple[Regex, ...] = ()  # "or"
    choices: tuple[Regex, ...] = ()  # a lead-in to a list of alternatives
    run_time: tuple[Regex, ...] = ()
    compile_time: tuple[Regex, ...] = ()
    fillers: tuple[Regex, ...] = ()
    any_operand: tuple[Regex, ...] = ()  # parts of a type's name that do not tell which operand it is
    operands: dict[str, str] = {}  # words: the operand that they name
    inherent: tuple[str, ...] = ()  # conditions on `@` that its type checks by itself
    values: dict[str, str] = {}  # words: the condition that they state of the operand `@`
    properties: dict[str, tuple[str, ...]] = {}  # words: the members that they name
    synonyms: dict[str, str] = {}  # a member or a condition on `@`: the one that it is compared as


class BackendSettings(Section, frozen=True):
    suffixes: tuple[str, ...] = ("_IMPL", "_impl", "Impl")  # of the functions that wrappers dispatch to
    aspects: dict[str, tuple[str, ...]] = {}  # "type", "location" and so on: the members that say it
    constraints: ConstraintSettings = ConstraintSettings()
    secondary: tuple[str, ...] = ()  # targets that "A5 only" says nothing about
    columns: dict[str, tuple[Regex, ...]] = {}  # target: column heads, besides the target's `names`
    target_words: tuple[Regex, ...] = ()  # may stand around a target's name: "the CPU simulator"
    implemented_cells: tuple[str, ...] = ()
    missing_cells: tuple[str, ...] = ()
    missing_notes: tuple[Regex, ...] = ()  # a note that keeps a fix from ticking a cell in its row
    status_cues: tuple[Regex, ...] = ()  # in a status table's heading, lead-in or head
    narrowing_cues: tuple[Regex, ...] = ()  # one of those that is about a mode, a type, tests or another time
    general_headings: tuple[Regex, ...] = ()  # under them, "Not supported on A5." is about the whole op
    # Sentences. `{op}` stands for an op or one of `op_words`, and `{targets}` for a list of targets.
    op_words: tuple[Regex, ...] = ()
    cue_words: tuple[str, ...] = ()  # in lower case; text without any of them is not tried against the cues
    only_cues: tuple[Regex, ...] = ()
    missing_cues: tuple[Regex, ...] = ()
    implemented_cues: tuple[Regex, ...] = ()

    def may_claim(self, text: str) -> bool:
        text = text.lower()
        for word in self.cue_words:  # noqa: SIM110 (it is asked of every paragraph, and a generator costs more)
            if word in text:
                return True
        return False

    def primary(self, targets: list[str]) -> list[str]:
        return [target for target in targets if target not in self.secondary]

    def aspect_of(self, member: str) -> str:
        return next((aspect for aspect, members in self.aspects.items() if member in members), "")

    def is_implementation(self, name: str) -> bool:
        return name.endswith(self.suffixes)
