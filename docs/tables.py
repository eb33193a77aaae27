"""Rewrites the manual's tables of settings and options from the code: `python docs/tables.py`.

A table stands below a comment such as `<!-- table: api -->`. Only its last column is written by hand,
except that the English page takes an option's meaning from `--help`.
"""

import json
import re
import tempfile
import types
import typing
from pathlib import Path

import click
import msgspec

from ptodoc.cli.main import ptodoc
from ptodoc.config.load import load_settings
from ptodoc.model.settings.generate import Phrase
from ptodoc.model.settings.section import Patterns, Regex, Section

DOCS = Path(__file__).parent
HEADS = {
    "en/settings.md": ["Key", "Type", "Default", "Meaning"],
    "zh-cn/settings.md": ["配置项", "类型", "默认值", "含义"],
    "en/commands.md": ["Option", "Commands", "Meaning"],
    "zh-cn/commands.md": ["选项", "命令", "含义"],
}
_TABLE = re.compile(r"^<!-- table: (\S+) -->\n\n(?:\|.*\n)*", re.MULTILINE)
_TYPES = {str: "string", int: "number", bool: "boolean", Regex: "regex", Phrase: "phrase"}
_LONGEST_DEFAULT = 64


def type_name(hint):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is Patterns:  # by identity, because it equals any other tuple of strings
        return "[glob]"
    if hint in _TYPES:
        return _TYPES[hint]
    if origin is typing.Literal:
        return " / ".join(f"`{json.dumps(value)}`" for value in arguments)
    if origin is types.UnionType:
        return " / ".join(type_name(each) for each in arguments if each is not types.NoneType)
    if origin is dict:
        return f"{{{type_name(arguments[1])}}}"
    return f"[{type_name(arguments[0])}]" if origin is tuple else type_name(arguments[0])


def default_cell(value, kind):
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
    if text in ("null", '""', "[]", "{}", '[""]'):
        return ""
    return "…" if "regex" in kind or len(text) > _LONGEST_DEFAULT else f"`{text}`"


def settings_of(section, defaults, prefix=""):
    """Yields each key with its type and default. `defaults` is None in a table that the user names."""
    for field in msgspec.structs.fields(section):
        key, origin = prefix + field.encode_name, typing.get_origin(field.type)
        value = getattr(defaults, field.name, None if field.default is msgspec.NODEFAULT else field.default)
        if origin is None and _is_table(field.type):
            yield from settings_of(field.type, value, f"{key}.")
        elif tables := [each for each in typing.get_args(field.type) if _is_table(each)]:
            yield from settings_of(tables[0], None, f"{key}.NAME." if origin is dict else f"{key}[].")
        else:
            kind = type_name(section.__annotations__[field.name])
            yield key, kind, default_cell(value, kind)


def _is_table(hint):
    return isinstance(hint, type) and issubclass(hint, Section) and hint is not Phrase


def setting_tables():
    """The rows of each table. Their last cell, the meaning, is left to the page."""
    with tempfile.TemporaryDirectory() as unconfigured:
        defaults = load_settings(unconfigured)
    tables = {}
    for key, kind, default in settings_of(type(defaults), defaults):
        name = key.partition(".")[0] if "." in key else "top"
        tables.setdefault(name, []).append([f"`{key}`", kind, default, ""])
    return tables


def option_tables(english):
    """One table. Commands share a row where they describe an option in the same words."""
    context, rows = click.Context(ptodoc), {}
    commands = ptodoc.list_commands(context)
    for name in commands:
        for option in ptodoc.get_command(context, name).params:
            if isinstance(option, click.Option) and not option.hidden:
                choices = ", ".join(f"`{choice}`" for choice in getattr(option.type, "choices", ()))
                usage = option.opts[0] if choices else option.get_help_record(context)[0]
                rows.setdefault((f"`{usage}` {choices}".strip(), option.help or ""), []).append(f"`{name}`")
    every = "All" if english else "全部"
    table = [
        [usage, every if len(names) == len(commands) else ", ".join(names), help if english else ""]
        for (usage, help), names in rows.items()
    ]
    return {"options": sorted(table)}


def rows_of(text):
    return [[cell.strip() for cell in row[1:-1].split("|")] for row in re.findall(r"^\| `.*", text, re.M)]


def rewritten(page):
    """The page as it should be. It keeps the meanings that are written in it."""
    heads, text = HEADS[page], (DOCS / page).read_text("utf-8")
    is_settings = page.endswith("settings.md")
    tables = setting_tables() if is_settings else option_tables(page.startswith("en/"))

    def table(match):
        written = rows_of(match[0])
        lines = [heads, ["---"] * len(heads)]
        for *cells, meaning in tables.pop(match[1], []):
            same = [row for row in written if row[0] == cells[0]]
            if len(same) > 1:  # an option that means something else in each command
                same = [row for row in same if row[1] == cells[1]]
            lines.append([*cells, meaning or (same[0][-1] if same else "")])
        return f"<!-- table: {match[1]} -->\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    text = _TABLE.sub(table, text)
    if tables:
        raise SystemExit(f"docs/{page} needs the comment <!-- table: {min(tables)} --> and a blank line.")
    return text


if __name__ == "__main__":
    for page in HEADS:
        (DOCS / page).write_text(rewritten(page), "utf-8", newline="\n")
