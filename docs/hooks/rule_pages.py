"""The rule reference: what `ptodoc explain` prints, as Markdown."""

from pathlib import PurePath

from ptodoc.generate.markup import fence
from ptodoc.report.catalogue import WORDS, visible, wording_of

_OWN_WORDS = {
    "en": {
        "title": "Rules",
        "lead": "`ptodoc explain RULE` prints the same in a terminal. An error is provably wrong. Severities "
        "are the defaults, which [the configuration](../configuration.md) can change.",
        "columns": "Rule | Severity | `--fix` | Reports",
        "severity": "Severity: ",
        "error": "error",
        "warning": "warning",
        "example": "Example",
        "empty": "an empty file",
    },
    "zh": {
        "title": "规则",
        "lead": "在终端中运行 `ptodoc explain RULE --lang zh` 可看到相同的内容。“错误”表示可以证明其有误。"
        "下列级别均为默认值，可在[配置](../configuration.md)中修改。",
        "columns": "规则 | 级别 | `--fix` | 报告的问题",
        "severity": "级别：",
        "error": "错误",
        "warning": "警告",
        "example": "示例",
        "empty": "空文件",
    },
}
SOURCE_LEXERS = {".hpp": "cpp", ".h": "cpp", ".cpp": "cpp", ".py": "python", ".td": "tablegen"}
_LEXERS = SOURCE_LEXERS | {".md": "markdown", ".toml": "toml", ".yml": "yaml"}


def index_page(entries, language):
    words = _OWN_WORDS[language]
    lines, group = [f"# {words['title']}", "", words["lead"]], ""
    for name, entry in entries.items():
        if name.partition("/")[0] != group:
            group = name.partition("/")[0]
            lines += ["", f"## {group}", "", f"| {words['columns']} |", "| --- | --- | :-: | --- |"]
        cells = [f"[`{name}`]({name}.md)", words[entry.severity], "✓" if entry.fixable else ""]
        lines.append(f"| {' | '.join(cells)} | {wording_of(entry, language).summary} |")
    return "\n".join(lines)


def rule_page(name, entry, language):
    words, wording, example = (
        WORDS[language] | _OWN_WORDS[language],
        wording_of(entry, language),
        visible(entry.example),
    )
    traits = [
        words["severity"] + words[entry.severity],
        entry.fixable and words["fixable"],
        entry.compiles and words["compiles"],
        entry.needs and words["needs"] + ", ".join(f"`{key}`" for key in entry.needs),
    ]
    given = {path: text for path, text in example.files.items() if text}
    parts = [
        f"# {name}",
        wording.summary,
        "\n".join(f"- {trait}" for trait in traits if trait),
        *(f"## {_title(words[key])}\n\n{getattr(wording, key)}" for key in ("why", "remedy")),
        f"## {words['example']}",
        _files("note", words["files"], given, words),
        _files("failure", words["bad"], example.bad, words),
        _files("success", words["good"], example.good, words),
    ]
    return "\n\n".join(filter(None, parts))


def _title(label):
    return label.rstrip(":： ")


def _files(kind, label, files, words):
    listings = [
        fence(
            text.removesuffix("\n"),
            f'{_LEXERS.get(PurePath(path).suffix, "text")} title="{path}" linenums="1"',
        )
        if text
        else f"`{path}` ({words['empty']})"
        for path, text in files.items()
    ]
    body = "\n".join(f"    {line}" for line in "\n\n".join(listings).split("\n"))
    return f'!!! {kind} "{_title(label)}"\n\n{body}' if files else ""
