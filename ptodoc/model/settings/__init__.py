"""The configuration, once presets and the user's file are merged. One module per table."""

import posixpath
from typing import Literal

from msgspec.structs import force_setattr, replace

from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.settings.backends import BackendSettings
from ptodoc.model.settings.claims import ClaimSettings
from ptodoc.model.settings.compiler import CompilerSettings
from ptodoc.model.settings.dtypes import DtypeSettings
from ptodoc.model.settings.examples import ExampleSettings
from ptodoc.model.settings.generate import GenerateSettings
from ptodoc.model.settings.links import LinkSettings
from ptodoc.model.settings.lists import ListSettings
from ptodoc.model.settings.matrix import MatrixSettings
from ptodoc.model.settings.names import NameSettings
from ptodoc.model.settings.parity import ParitySettings
from ptodoc.model.settings.python import PythonSettings
from ptodoc.model.settings.section import Patterns, Section
from ptodoc.model.settings.text import TextSettings


class Settings(Section, frozen=True):
    pages: Patterns = ("*.md", "*.markdown")
    exclude: Patterns = ()  # files that ptodoc neither reads nor reports
    sources: dict[str, str] = {}  # sibling checkouts by name; a fact takes their paths from `folder_of`
    rules: dict[str, Literal["error", "warning", "off"]] = {}  # by rule or group
    per_path_ignores: dict[str, tuple[str, ...]] = {}  # pattern: rules or groups
    api: ApiSettings = ApiSettings()
    backends: BackendSettings = BackendSettings()
    examples: ExampleSettings = ExampleSettings()
    dtypes: DtypeSettings = DtypeSettings()
    compiler: CompilerSettings = CompilerSettings()
    matrix: MatrixSettings = MatrixSettings()
    python: PythonSettings = PythonSettings()
    names: NameSettings = NameSettings()
    parity: ParitySettings = ParitySettings()
    links: LinkSettings = LinkSettings()
    lists: dict[str, ListSettings] = {}
    claims: ClaimSettings = ClaimSettings()
    text: TextSettings = TextSettings()
    generate: GenerateSettings = GenerateSettings()

    @property
    def list_files(self) -> Patterns:
        return tuple(posixpath.normpath(f"/{it.path.lstrip('/')}") for it in self.lists.values() if it.path)

    def __post_init__(self) -> None:
        if not self.python.roots and (self.compiler.python_root or self.compiler.dsl):
            force_setattr(self, "python", replace(self.python, roots=(self.compiler.python_root or ".",)))
