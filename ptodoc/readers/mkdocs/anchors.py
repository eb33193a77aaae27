"""The anchors of a page in the built site."""

from ptodoc.model.facts import Sources, fact
from ptodoc.model.site import Anchors
from ptodoc.readers.mkdocs.dialect import read_dialect

_MAX_CHARACTERS = 1_000_000
_MAX_HEADINGS = 3000  # Python-Markdown takes quadratic time to number equal ones


@fact
def built_anchors(sources: Sources, path: str) -> Anchors:
    """A page's anchors in the site. This renders the page, so ask only about one that a link needs."""
    from ptodoc.readers.mkdocs.rendering import render_anchors

    markdown, dialect = sources.text(path), read_dialect(sources)
    if len(markdown) > _MAX_CHARACTERS or markdown.count("\n#") > _MAX_HEADINGS:
        return Anchors(doubt=f"{path} is too long to render")
    found = render_anchors(sources, path, markdown, dialect)
    return Anchors(found.names, found.doubt or dialect.doubt)
