"""An entry of the catalogue, `rules/<group>/<name>.toml`."""

from typing import Literal

from msgspec import Struct


class Rule(Struct, frozen=True, rename="kebab"):
    """What the engine needs to run a rule."""

    severity: Literal["error", "warning"]
    # The rule `api/bad-call` is `check` in `ptodoc.checks.api.bad_call`. It is called as check(facts) for
    # "project", and as check(facts, path) for each page or each file of the patterns in the setting `files`.
    # A rule about the "run" has no check: `ptodoc.lint` reports it.
    scope: Literal["project", "page", "file", "run"] = "page"
    files: str = ""  # a rule about the project that has them reports on no other page
    also_project: bool = False  # a page rule whose `check_project(facts)` judges what is on no page
    # What its verdict on a file takes from pages other than that file and its twin. `ptodoc.lint.reach` says
    # what an outline holds.
    reads_other_pages: Literal["", "outline", "text"] = ""
    needs: tuple[str, ...] = ()  # settings, such as "api.headers", without which the rule does not apply
    may_read_source: bool = False  # it does where there is one, although it `needs` none
    compiles: bool = False  # left out by --no-compile
    # Its module has `check_by_compiling`, and may have `check_without_compiling` for --no-compile.
    partly_compiles: bool = False
    fixable: bool = False
    covers: bool = False  # its fix rewrites its whole place, and so mends any other finding there
    yields_to: tuple[str, ...] = ()  # rules whose finding on the same lines has the same cause

    @property
    def may_compile(self) -> bool:
        return self.compiles or self.partly_compiles

    @property
    def reads_source(self) -> bool:
        return (
            self.compiles
            or self.may_read_source
            or any(key.startswith(("api.", "compiler.", "python.", "names.")) for key in self.needs)
        )


class RuleText(Struct, frozen=True, forbid_unknown_fields=True):
    summary: str
    why: str
    remedy: str


class RuleExample(Struct, frozen=True, forbid_unknown_fields=True):
    """A whole small project, by path: `files` with `bad` breaks the rule, and with `good` keeps it."""

    files: dict[str, str]
    bad: dict[str, str]
    good: dict[str, str]
    since: bool = False  # `files` is committed first, and the check runs with `--since HEAD`


class DocumentedRule(Rule, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    """A rule with what people read about it."""

    en: RuleText
    zh: RuleText
    example: RuleExample
