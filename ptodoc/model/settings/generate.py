"""`[generate]`: where generated pages go, and how they are worded."""

from typing import Literal

from ptodoc.model.settings.section import Section


class Phrase(Section, frozen=True):
    en: str
    zh: str


class GenerateSettings(Section, frozen=True):
    # English pages; each twin goes where `[parity]` puts it. Unset, a path follows the project's other
    # pages, and "" asks for no such page.
    op_page: str | None = None  # with {op} or {op_lower}, and {namespace} for the inner namespaces
    index: str | None = None
    backend_matrix: str | None = None
    status_matrix: str | None = None
    languages: tuple[Literal["en", "zh"], ...] = ()  # by default, Chinese too if any page is
    source_url: str = ""  # with {path}
    templates: str = ""  # a folder of templates that replace those of the same name
    traits: dict[str, Phrase] = {}  # how `is_tile_v<T>` reads, with {} for `T`
