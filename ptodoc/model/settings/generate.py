"""`[generate]`: where generated pages go, and how they are worded."""

from typing import Literal

from ptodoc.model.settings.section import Regex, Section


class Phrase(Section, frozen=True):
    en: str
    zh: str

    def of(self, language: str) -> str:
        return self.zh if language == "zh" else self.en


class PageSection(Section, frozen=True):
    """A section of a new op page. It is left out if it has nothing to show and nothing to ask for."""

    title: Phrase | None = None
    parts: tuple[str, ...] = ()
    to_write: Phrase | None = None  # what a person is asked for when the parts are empty


class GenerateSettings(Section, frozen=True):
    # English pages; each twin goes where `[parity]` puts it. "" asks for no such page.
    op_page: str | None = None  # with {op} or {op_lower}, and {namespace} for the inner namespaces
    index: str = ""
    backend_matrix: str = ""
    status_matrix: str | None = None
    figure: str | None = None  # like `op_page`; by default, in `figures/` beside each page
    languages: tuple[Literal["en", "zh"], ...] = ()  # by default, Chinese too if any page is
    sections: tuple[PageSection, ...] = ()
    source_url: str = ""  # with {path}
    compiler_sibling: str = ""  # the checkout that has the compiler, if this project has none
    templates: str = ""  # a folder of templates that replace those of the same name
    traits: dict[str, Phrase] = {}  # how `is_tile_v<T>` reads, with {} for `T`
    properties: dict[str, Phrase] = {}  # how a member of an operand reads: `Loc` is its "location"
    states: dict[str, Phrase] = {}  # how a condition on the operand `@` reads after "must be"
    recipes: tuple[dict[Regex, str], ...] = ()  # for examples; by default, `dtypes.recipes`
    local_kinds: tuple[str, ...] = ()  # the operands that an example declares; it is passed the others
