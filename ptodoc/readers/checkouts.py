"""Where a sibling checkout lies."""

from ptodoc.model.facts import Facts, Sources, fact


@fact
def _location(sources: Sources) -> str:
    return sources.location()


def folder_of(facts: Facts, source: str) -> str:
    """The absolute path, or "" without such a checkout. A fact must ask here, since a checkout may move."""
    return _location(facts, source=source) if source in facts.settings.sources else ""
