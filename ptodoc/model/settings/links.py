"""`[links]`: links, repository paths and the nav."""

from ptodoc.model.settings.section import Regex, Section


class LinkSettings(Section, frozen=True):
    site: str = ""  # the MkDocs configuration, if it is not at the root
    site_roots: tuple[str, ...] = ()  # folders whose files the build copies into the site's `docs_dir`
    placeholders: tuple[Regex, ...] = ()  # a path only stands for one
    absent_cues: tuple[Regex, ...] = ()  # a sentence's paths are to be made, are gone, or lie elsewhere
    made_cues: tuple[Regex, ...] = ()  # a remark in a drawn tree says that its entry need not exist
    syntax_headings: tuple[Regex, ...] = ()  # a section shows the assembly of the page's op
    switch_labels: tuple[Regex, ...] = ()  # a link is meant to lead into the other language
