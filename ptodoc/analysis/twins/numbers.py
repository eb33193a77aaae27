"""The numbers that a sentence states."""

import re
from collections import Counter

ADDRESS = re.compile(r"\]\([^()]*\)")

_NUMBER = re.compile(
    r"(\d(?<![\w.§#]\d)(?<![A-Za-z]-\d)\d*(?:,\d{3})*(?:\.\d+)?)(?!\w|\.\d)"
    r" ?(千万|百万|[千万亿]|thousand|million|billion)?",
    re.ASCII,
)
_MAGNITUDES = {"": 1, "千": 1e3, "万": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8}
_MAGNITUDES |= {"thousand": 1e3, "million": 1e6, "billion": 1e9}
# "Phase-3", "Phase3", "#3", "3D", "3rd", "3x", "3KB"
_ATTACHED = re.compile(
    r"(?:[A-Za-z]-|[§#]|\b[A-Z][a-z]{2,})(\d+(?:\.\d+)?)\b|(?<![\w.])(\d+(?:\.\d+)?)[A-Za-z]{1,4}\b", re.ASCII
)
_SPELT = (
    r"\bzero|零",
    r"\b(?:one|once|single|first)\b|[一单首]",
    r"\b(?:two|twice|both|second|double)\b|[二两双]",
    r"\b(?:three|third)\b|三",
    r"\bfour(?:th)?\b|四",
    r"\b(?:five|fifth)\b|五",
    r"\bsix(?:th)?\b|六",
    r"\bseven(?:th)?\b|七",
    r"\beighth?\b|八",
    r"\b(?:nine|ninth)\b|九",
    r"\bten(?:th)?\b|十",
)


def numbers_in(text: str) -> list[str]:
    """The numbers that stand alone, in one spelling."""
    return sorted(
        f"{float(number.replace(',', '')) * _MAGNITUDES[times]:.15g}"
        if times
        else re.sub(r",|^0+(?=\d)", "", number)
        for number, times in _NUMBER.findall(ADDRESS.sub(" ", text))
    )


def attached_in(text: str) -> Counter[str]:
    """The numbers that are joined to a word. One may be part of a name, or what the twin sets apart."""
    return Counter("".join(groups) for groups in _ATTACHED.findall(ADDRESS.sub(" ", text)))


def is_spelt_in(number: str, text: str) -> bool:
    is_small = number.isdigit() and len(number) < 3 and int(number) < len(_SPELT)
    return is_small and bool(re.search(_SPELT[int(number)], text, re.IGNORECASE))
