"""Says what is wrong with a user's configuration, and on which line."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from ptodoc.model.failure import Failure
from ptodoc.model.settings import Settings
from ptodoc.model.wording import did_you_mean


def validate(table: dict[str, Any], path: str) -> None:
    for keys, problem, remedy in _faults(table, _schema(), ()):
        raise Failure(f"{_place(path, keys)}: {problem}", remedy)
    try:
        msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$.")
        key = where.rstrip("`")
        keys = tuple(re.findall(r"[a-z][\w-]*", key))
        raise Failure(
            f"{_place(path, keys)}: `{key}` has the wrong value: {problem}",
            "The manual's configuration page gives each key's type.",
        ) from error


@cache
def _schema() -> inspect.Type:
    return inspect.type_info(Settings)


def _faults(
    value: Any, expected: inspect.Type, keys: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Unknown keys and bad regular expressions. msgspec finds wrong types."""
    if isinstance(expected, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in expected.fields}
        for key, item in value.items():
            if key in fields:
                yield from _faults(item, fields[key], (*keys, key))
            else:
                remedy = (
                    did_you_mean(key, fields if keys else [*fields, "extends"])
                    or f"The keys here are {', '.join(fields)}."
                )
                yield (*keys, key), f"unknown key `{'.'.join((*keys, key))}`", remedy
    elif isinstance(expected, inspect.DictType) and isinstance(value, dict):
        for key, item in value.items():
            yield from _faults(item, expected.value_type, (*keys, key))
    elif isinstance(expected, inspect.VarTupleType) and isinstance(value, list):
        for item in value:
            yield from _faults(item, expected.item_type, keys)
    elif isinstance(expected, inspect.Metadata) and isinstance(value, str):
        try:
            re.compile(f"(?:{value})")
        except re.error as error:
            yield (
                keys,
                f"`{value}` is not a regular expression: {error.msg}",
                "Escape what is meant literally.",
            )


def _place(path: str, keys: tuple[str, ...]) -> str:
    """tomllib keeps no positions, so look for the keys in turn."""
    if not os.path.exists(path):  # a revision's, which is not on disk
        return path
    with open(path, encoding="utf-8-sig") as file:
        text = file.read()
    at = max(text.find("[tool.ptodoc"), 0)
    for key in keys:
        if found := re.compile(rf"(?<![\w-]){re.escape(key)}(?=[\"']?\s*[=.\]])").search(text, at):
            at = found.start()
    return f"{path}:{text.count(chr(10), 0, at) + 1}"
