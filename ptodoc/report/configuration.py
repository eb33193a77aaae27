"""A first `ptodoc.toml`, with a comment on each setting."""

from collections.abc import Mapping

from ptodoc.config.library_survey import LibrarySurvey
from ptodoc.config.survey import Survey
from ptodoc.report.terminal import json_line

_RULES = '# `ptodoc explain` lists the rules. A rule or group is "error", "warning" or "off".'
_PRESETS = {
    "pto": "The words that PTO pages use for operands, types and targets.",
    "library": "For pages that also show the reader's code, and name things of other libraries.",
}


def for_preset(preset: str, sources: Mapping[str, str]) -> str:
    extends = _setting(
        "The layout and vocabulary of this repository. Settings below override it.", "extends", preset
    )
    return _document(extends, _sources(sources), ["[rules]", _RULES])


def for_survey(found: Survey, preset: str, sources: Mapping[str, str]) -> str:
    top = [
        *_setting(_PRESETS[preset], "extends", preset),
        *_setting("The pages to check, as .gitignore patterns.", "pages", found.pages),
        *_setting(
            'Other people\'s code. "..." stands for the default list.',
            "exclude",
            found.exclude and ["...", *found.exclude],
        ),
    ]
    parity = [line for row in found.twins.settings() for line in _setting(*row)]
    rules = ["[rules]", _RULES]
    if found.library.headers and not found.library.has_op_pages:
        rules += _setting(
            "Few ops have a page of their own, so none is asked for.", '"api/missing-page"', "off"
        )
    marks = found.library.marks if preset == "library" else []
    names = _setting("What the project's macros and build options begin with.", "marks", marks)
    tables = (names and ["[names]", *names], parity and ["[parity]", *parity])
    return _document(top, _api(found.library), *tables, _sources(sources), rules)


def _api(found: LibrarySurvey) -> list[str]:
    if not found.headers:
        return [
            "[api]",
            "# No header was found. The api/ rules run once one is named:",
            "# headers = []",
        ]
    marker = _setting(
        "Marks an op. Without it, every function at namespace scope is one.", "macro", found.macro
    )
    return [
        "[api]",
        *_setting(
            "The headers that declare the API. What they include is read too.", "headers", found.headers
        ),
        *_setting("Where #include looks.", "include", found.include),
        *_setting("The C++ standard that the build asks for.", "standard", found.standard),
        *(
            marker
            or [
                "# Every function at namespace scope is an op, unless a macro marks them:",
                '# macro = "MY_API"',
            ]
        ),
        *_setting("The pages that each document one op, by file name or title.", "op-pages", found.op_pages),
    ]


def _sources(sources: Mapping[str, str]) -> list[str]:
    lines = [f"{json_line(name)} = {json_line(folder)}" for name, folder in sources.items()]
    return lines and ["[sources]", "# Sibling checkouts. Where one is absent, its rules are skipped.", *lines]


def _setting(comment: str, key: str, value: object) -> list[str]:
    return [f"# {comment}", f"{key} = {_value(value)}"] if value else []


def _value(value: object) -> str:
    """A JSON string is a TOML string."""
    if not isinstance(value, list):
        return json_line(value)
    items = list(map(_value, value))
    if len(inline := ", ".join(items)) < 80:
        return f"[{inline}]"
    return "[\n" + "".join(f"  {item},\n" for item in items) + "]"


def _document(*sections: list[str]) -> str:
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"
