"""`[lists.NAME]`: a manifest, nav, index page or status table that names every op."""

from ptodoc.model.settings.section import Regex, Section


class ListSettings(Section, frozen=True):
    path: str = ""  # Markdown, YAML or JSON. A page's twin goes with it, and "" turns the list off.
    namespaces: tuple[str, ...] = ()  # whose ops it names; by default, all
    omit: tuple[str, ...] = ()  # names that it need not have, and may have though no header does
    optional: bool = False  # the project may lack the file, or keep something else than a list in it
    # The heads of columns, or the keys of a manifest:
    category: Regex = "categor|group|family|分类|类别"
    summary: Regex = "summary|descri|brief|描述|说明|简介|功能|摘要"
