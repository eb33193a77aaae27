"""The help line for a name that is probably a slip."""

from collections.abc import Iterable

from ptodoc.model.failure import suggestion


def did_you_mean(name: str, known: Iterable[str]) -> str:
    # Dotted names share their beginning, so it takes more than usual for two to be alike.
    close = suggestion(name, known, closeness=0.85)
    return f"Did you mean `{close}`?" if close else ""
