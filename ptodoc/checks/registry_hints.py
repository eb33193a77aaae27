"""The help line for a name that is probably a slip."""

from collections.abc import Iterable

from ptodoc.model.failure import suggestion


def likely_name(name: str, known: Iterable[str]) -> str:
    # Dotted names share their beginning, so it takes more than usual for two to be alike.
    return suggestion(name, known, closeness=0.85)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = likely_name(name, known)
    return f"Did you mean `{close}`?" if close else ""
