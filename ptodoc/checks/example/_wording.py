"""clang's messages in plain words."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ptodoc.model.example import Complaint
from ptodoc.model.finding import Finding, Note

_LONGEST = 240
_EXPANSION = re.compile(r" \(aka '.*?'\)| \[with .*?\](?=:|$)")
_ABOUT_A_NAME = re.compile(
    r"(?:use of undeclared identifier|unknown type name|no \w+ named|redefinition of) '(\w+)'"
)
_PLAIN = (
    (r"static assertion failed(?: due to requirement '.*?')?: (.+)", r"a `static_assert` fails: \1"),
    (r"static assertion failed due to requirement '(.*)'", r"a `static_assert` fails: `\1` is false"),
    (r"use of undeclared identifier '(.*?)'.*", r"`\1` is not declared"),
    (r"(?:unknown type name|no template named) '(.*?)'.*", r"the type `\1` is not declared"),
    (r"no (?:member|type) named '(.*?)' in (?:namespace )?'(.*)'", r"`\2` has no `\1`"),
    (r"no matching (?:member )?function for call to '(.*?)'", r"no overload of `\1` takes these arguments"),
    (r"no matching constructor for initialization of '(.*?)'", r"`\1` cannot be made from these arguments"),
    (r"redefinition of '(.*?)'.*", r"`\1` is declared twice"),
    (r"'(.*)' file not found.*", r"there is no header `\1`"),
)


def plain(message: str) -> str:
    message = _EXPANSION.sub("", message)
    worded = (found.expand(words) for pattern, words in _PLAIN if (found := re.fullmatch(pattern, message)))
    text = next(worded, None) or re.sub(r"(?<!\w)'(.+?)'(?!\w)", r"`\1`", message)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."


def subject(complaint: Complaint, code: str) -> str:
    """What tells an error from the example's others: the name that it is about, or else its line of code."""
    if named := _ABOUT_A_NAME.match(complaint.message):
        return named[1]
    lines = code.split("\n")
    line = "".join(lines[complaint.line - 1 : complaint.line]).partition("//")[0]
    return "".join(line.split())[:_LONGEST] or plain(complaint.message)


def describe(
    finding: Finding, cause: Complaint, by_target: Mapping[str, Sequence[Complaint]], more: Sequence[Note]
) -> Finding:
    """`cause` is the first target's. Other targets get a note where a header objects differently."""
    notes = [Note(cause.origin, "the error arises")] if cause.origin else []
    for label, complaints in list(by_target.items())[1:]:
        other = next((complaint for complaint in complaints if complaint.line == cause.line), complaints[0])
        if other.origin and other.origin != cause.origin:
            notes.append(Note(other.origin, f"for {label}, {plain(other.message).rstrip('.')}"))
    advice = [f"it was tried for {', '.join(by_target)}"] * (len(by_target) > 1)
    advice += ["either the example or the assertion is wrong"] * cause.assertion
    return replace(
        finding,
        message=f"this example does not compile: {plain(cause.message)}",
        label=plain(cause.reason),
        related=(*notes, *more),
        help="; ".join(advice),
    )
