"""The site's layout and its nav. The project's hooks and scripts are only read as text."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Place
from ptodoc.model.site import Languages, Nav, Site
from ptodoc.model.strings import beside
from ptodoc.readers.mkdocs.configuration import (
    Text,
    configuration_path,
    listed,
    load,
    mapping,
    named,
    text,
)

# Plugins that add pages under any name, or that find a page by less than its path.
_GENERATORS = {
    "gen-files",
    "monorepo",
    "multirepo",
    "api-autonav",
    "mkdoxy",
    "autolinks",
    "ezlinks",
    "simple",
}
_NAV_BUILDERS = {"literate-nav", "awesome-pages", "awesome-nav"}
_FILE_NAME = re.compile(r"""["']((?:[\w./-]|\{[^{}"'\n]*\})+\.(?:md|png|jpe?g|gif|svg|pdf|html))["']""")
_COPIES = re.compile(r"\bshutil\.copy")
_REWRITES = re.compile(r"\bon_(?:page_markdown|page_content|post_page)\b")

_Plugins = list[tuple[str, dict[str, Any]]]


@fact
def read_site(sources: Sources) -> Site | None:
    if not (path := configuration_path(sources)):
        return None
    keys = load(sources, path)
    plugins = _plugins(keys)
    options = dict(plugins)
    folder = beside(path, text(keys.get("docs_dir")) or "docs")
    hooks = _scripts(sources, path, keys.get("hooks"))
    scripts = hooks + _scripts(sources, path, options.get("gen-files", {}).get("scripts"))
    made = [*(re.sub(r"\{.*?\}", "*", name) for name in _FILE_NAME.findall(scripts)), *_plugin_pages(plugins)]
    if (options.keys() & _GENERATORS or _COPIES.search(hooks)) and not sources.settings.links.site_roots:
        made = ["*"]
    # The build may make a page once for each language.
    homes = [folder, *(entry[0] for entry in sources.settings.parity.folders if entry)]
    levels = {"not_found": "warn"} | _validation(keys, "links")
    overrides = text(mapping(keys.get("theme")).get("custom_dir"))
    return Site(
        configuration=path,
        folder=folder,
        overrides=overrides and beside(path, overrides),
        made=tuple(sorted({posixpath.normpath(f"{home}/{name}") for home in homes for name in made})),
        redirected=tuple(map(text, mapping(options.get("redirects", {}).get("redirect_maps")))),
        excluded=(f".*\n/templates/\n{text(keys.get('exclude_docs'))}", text(keys.get("draft_docs"))),
        directory_urls=keys.get("use_directory_urls") is not False and "offline" not in options,
        base=re.sub(r"^\w+://[^/]*", "", text(keys.get("site_url"))).rstrip("/") + "/",
        links_from_docs_dir=levels.get("absolute_links") == "relative_to_docs",
        warns=tuple(text(name) for name, level in levels.items() if level == "warn"),
        rewrites=bool(_REWRITES.search(hooks)),
        languages=_languages(sources, folder, options["i18n"]) if "i18n" in options else None,
    )


def _plugins(keys: dict[str, Any]) -> _Plugins:
    every = named(keys.get("plugins"))
    return [(name.removeprefix("material/"), it) for name, it in every if it.get("enabled") is not False]


def _validation(keys: dict[str, Any], part: str) -> dict[str, Any]:
    validation = mapping(keys.get("validation"))
    return validation | mapping(validation.get(part))


def _scripts(sources: Sources, configuration: str, names: object) -> str:
    paths = (beside(configuration, text(name)) for name in listed(names))
    return "".join(f"{sources.text(path)}\n" for path in paths if sources.kind(path) == "file")


def _plugin_pages(plugins: _Plugins) -> Iterator[str]:
    for name, options in plugins:
        if name == "ptodoc" and (page := text(options.get("coverage", "coverage.md"))):
            yield page
        elif name == "blog":
            yield f"{text(options.get('blog_dir')) or 'blog'}/*"


def _languages(sources: Sources, folder: str, options: dict[str, Any]) -> Languages | None:
    built = [it for it in map(mapping, listed(options.get("languages"))) if it.get("build") is not False]
    locales = [text(it.get("locale")) for it in sorted(built, key=lambda it: not it.get("default"))]
    by_folder = options.get("docs_structure") == "folder"
    if by_folder and sources.kind(folder) == "folder":
        # The plugin rejects `zh-cn`, so a site with such a folder has a hook that renames `zh`.
        folders = sorted(sources.listing(folder))
        locales = [next((it for it in folders if f"{it}-".startswith(f"{name}-")), name) for name in locales]
    fallback = options.get("fallback_to_default") is not False
    return Languages(tuple(locales), by_folder, fallback) if locales and all(locales) else None


@fact
def read_nav(sources: Sources) -> Nav | None:
    """The site's nav. None also where there is no `nav`: MkDocs then lists every page itself."""
    path = configuration_path(sources)
    keys = load(sources, path) if path else {}
    if not (entries := tuple(_entries(keys.get("nav"), set()))):
        return None
    plugins = _plugins(keys)
    options = dict(plugins)
    unlisted = [*text(keys.get("not_in_nav")).split("\n"), *(f"/{page}" for page in _plugin_pages(plugins))]
    if _validation(keys, "nav").get("omitted_files") == "ignore":
        unlisted.append("*")
    if options.keys() & _NAV_BUILDERS:  # they fill in folders and patterns
        unlisted.append("*")
        entries = tuple(entry for entry in entries if not re.search(r"\*|/$|^\.\.\.", entry[0]))
    languages = map(mapping, listed(options.get("i18n", {}).get("languages")))
    by_language = {
        text(it.get("locale")): tuple(_entries(it["nav"], set())) for it in languages if "nav" in it
    }
    first = next(_entries(keys["nav"], set()))[1]
    return Nav(Place(first.path, first.line), entries, tuple(unlisted), by_language)


def _entries(item: object, seen: set[int]) -> Iterator[tuple[str, Place]]:
    if id(item) in seen:  # an alias may repeat an item, or lead back to it
        return
    seen.add(id(item))
    if isinstance(item, Text) and item:
        yield str(item), item.place
    elif isinstance(item, dict | list):
        for inner in item.values() if isinstance(item, dict) else item:
            yield from _entries(inner, seen)


@fact
def read_submodules(sources: Sources) -> tuple[str, ...]:
    modules = sources.text(".gitmodules") if sources.kind(".gitmodules") == "file" else ""
    return tuple(path.strip('" \t/') for path in re.findall(r"(?m)^[ \t]*path[ \t]*=(.+)", modules))
