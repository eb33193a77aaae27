"""The rules, as `ptodoc explain` prints them."""

import textwrap
from collections.abc import Mapping

from msgspec.structs import replace

from ptodoc.model.rule import DocumentedRule, RuleExample, RuleText

WORDS = {
    "en": {
        "why": "Why: ",
        "remedy": "Remedy: ",
        "needs": "Applies where these are set: ",
        "fixable": "`ptodoc check --fix` mends it.",
        "compiles": "`--no-compile` leaves it out.",
        "files": "Given:",
        "bad": "This is reported:",
        "good": "This is not:",
        "more": "* has a fix. `ptodoc explain RULE` gives a rule's reason and an example.",
    },
    "zh": {
        "why": "原因：",
        "remedy": "修改方法：",
        "needs": "仅在配置了以下设置时生效：",
        "fixable": "可用 `ptodoc check --fix` 自动修复。",
        "compiles": "使用 `--no-compile` 时不运行。",
        "files": "已有文件：",
        "bad": "会被报告：",
        "good": "不会被报告：",
        "more": "* 表示可自动修复。`ptodoc explain RULE` 给出规则的原因和示例。",
    },
}
_SIGNS = str.maketrans({" ": "␣", "\t": "→", "\n": "¶\n", "\ufeff": "<BOM>"})


def wording_of(entry: DocumentedRule, language: str) -> RuleText:
    return entry.zh if language == "zh" else entry.en


def visible(example: RuleExample) -> RuleExample:
    """The example with signs for invisible characters, where nothing else tells bad from good."""

    def seen(files: Mapping[str, str]) -> dict[str, list[str]]:
        return {path: text.replace("\ufeff", "").split() for path, text in files.items()}

    def signed(files: Mapping[str, str]) -> dict[str, str]:
        return {path: text.translate(_SIGNS) for path, text in files.items()}

    if seen(example.bad) != seen(example.good):
        return example
    return replace(example, bad=signed(example.bad), good=signed(example.good))


def overview(entries: Mapping[str, DocumentedRule], levels: Mapping[str, str], language: str) -> str:
    longest = max(map(len, entries))
    rows = [
        f"{name:<{longest}}  {levels.get(name, 'off'):<7} {'*' if entry.fixable else ' '} "
        + wording_of(entry, language).summary
        for name, entry in entries.items()
    ]
    return "\n".join([*rows, "", WORDS[language]["more"]])


def describe(name: str, entry: DocumentedRule, level: str, language: str) -> str:
    words, wording, example = WORDS[language], wording_of(entry, language), visible(entry.example)
    traits = [
        words["fixable"] if entry.fixable else "",
        words["compiles"] if entry.compiles else "",
        words["needs"] + ", ".join(entry.needs) if entry.needs else "",
    ]
    parts = [
        f"{name} ({level})",
        wording.summary,
        words["why"] + wording.why,
        words["remedy"] + wording.remedy,
        "\n".join(filter(None, traits)),
        _files(words["files"], {path: text for path, text in example.files.items() if text}),
        _files(words["bad"], example.bad),
        _files(words["good"], example.good),
    ]
    return "\n\n".join(filter(None, parts))


def _files(title: str, files: Mapping[str, str]) -> str:
    listings = [
        f"  {path}\n" + textwrap.indent(text, "  | ", lambda line: True).removesuffix("\n")
        for path, text in files.items()
    ]
    return "\n".join([title, *listings]) if files else ""
