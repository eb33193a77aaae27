"""Phrases that many messages share."""

from collections.abc import Iterable


def suggestion(word: str, known: Iterable[str], closeness: float = 0.7) -> str:
    """The known name that `word` is most likely a slip for, or ""."""
    import difflib

    folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), folded, n=1, cutoff=closeness)
    return folded[close[0]] if close else ""


def likely_name(name: str, known: Iterable[str]) -> str:
    """As `suggestion`, for dotted names. They share their beginning, so it takes more for two to be alike."""
    return suggestion(name, known, closeness=0.85)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = likely_name(name, known) if "." in name else suggestion(name, known)
    return f"Did you mean `{close}`?" if close else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
