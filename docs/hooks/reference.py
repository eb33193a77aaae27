"""Adds the pages that are not in docs/: the rule reference, and the sample's pages and sources."""

from pathlib import Path

from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File, InclusionLevel
from rule_pages import SOURCE_LEXERS, index_page, rule_page

from ptodoc.config.catalogue import read_entries
from ptodoc.generate.markup import fence

SAMPLE = Path(__file__).resolve().parents[2] / "examples" / "tiles"
LANGUAGES = {"en": "en", "zh-cn": "zh"}

_pages = {}  # by path from docs/: the text, or the file that holds it


def on_config(config):
    """Puts the pages behind the nav's entries for their two index pages."""
    entries = read_entries()
    _pages.clear()
    for folder, language in LANGUAGES.items():
        pages = {"rules/index.md": index_page(entries, language)}
        pages |= {f"rules/{name}.md": rule_page(name, entry, language) for name, entry in entries.items()}
        pages |= {f"tiles/{path}": file for path, file in _below(SAMPLE / "docs" / folder, {".md"}).items()}
        pages |= _below(SAMPLE / "docs", {".svg"})  # the sample's pages expect them beside tiles/
        for path, file in _below(SAMPLE, SOURCE_LEXERS).items():
            pages[f"tiles/source/{path}.md"] = _listing(path, file)
        _pages.update({f"{folder}/{path}": page for path, page in pages.items()})

    groups = {}
    for name in entries:
        groups.setdefault(name.partition("/")[0], []).append({name.partition("/")[2]: f"rules/{name}.md"})
    sample = [f"tiles/{path}" for path in _below(SAMPLE / "docs" / "en", {".md"}) if path != "index.md"]
    sample.sort(key=lambda path: not path.endswith("/index.md"))  # a section's own page comes first
    ops = [path for path in sample if path.startswith("tiles/ops/")]
    rest = {
        "rules/index.md": [{group: rules} for group, rules in groups.items()],
        "tiles/index.md": ["tiles/coverage.md", *(path for path in sample if path not in ops), {"Ops": ops}],
    }
    for item in config.nav:
        for section in item.values():
            if isinstance(section, list) and isinstance(section[0], str) and section[0] in rest:
                section[1:] = rest[section[0]]


def _below(folder, suffixes):
    found = (file for file in sorted(folder.rglob("*")) if file.suffix in suffixes)
    return {
        path: file for file in found if not (path := file.relative_to(folder).as_posix()).startswith("site/")
    }


def _listing(path, file):
    """The evidence that the coverage page links to, line by line."""
    code = fence(file.read_text("utf-8").rstrip(), f'{SOURCE_LEXERS[file.suffix]} linenums="1"')
    return f"---\nhide: [toc]\nsearch: {{exclude: true}}\n---\n\n# `{path}`\n\n{code}\n"


def _reserve(files, config):
    """As files of docs/, because the i18n plugin translates no others."""
    for path in _pages:
        inclusion = InclusionLevel.NOT_IN_NAV if "/tiles/source/" in path else InclusionLevel.INCLUDED
        files.append(
            File(path, config.docs_dir, config.site_dir, config.use_directory_urls, inclusion=inclusion)
        )


@event_priority(-105)  # after the i18n plugin has replaced the files, and before ptodoc links to them
def _fill(files, config):
    for file in files:
        for version in (file, *getattr(file, "alternates", {}).values()):
            page = _pages.get(version.src_uri)
            if isinstance(page, Path):
                version.abs_src_path = str(page)
            elif page:
                version.content_string = page


on_files = CombinedEvent(_reserve, _fill)
