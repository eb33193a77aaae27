"""Finds the configuration, and merges it over the presets that it extends."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import msgspec

from ptodoc.config.catalogue import rules_folder
from ptodoc.model.failure import Failure
from ptodoc.model.settings import Settings
from ptodoc.model.wording import did_you_mean
from ptodoc.workspace.tree import Tree, repository_top

Table = dict[str, Any]


def find_root(start: str) -> str:
    """The nearest folder at or above `start` that is configured, recognised or a repository."""
    folder = start = os.path.realpath(start)
    while not (os.path.exists(os.path.join(folder, ".git")) or _own_table(folder) or detect_preset(folder)):
        if folder == os.path.dirname(folder):
            return start
        folder = os.path.dirname(folder)
    return folder


def detect_preset(root: str, tree: Tree | None = None) -> str:
    for name, markers in _read(_preset_path("detect.toml")).items():
        if all(_exists(os.path.join(root, marker), tree) for marker in markers):
            return name
    return ""


def is_configured(root: str, tree: Tree | None = None) -> bool:
    return bool(_own_table(root, tree) or detect_preset(root, tree))


def load_settings(
    root: str, sources: Mapping[str, str] | None = None, tree: Tree | None = None, checkout: str = ""
) -> Settings:
    """Given the `tree` of a revision, its files are read from there, and others from beside `checkout`."""
    path, table = _own_table(root, tree) or ("", {})
    if "extends" not in table and (preset := detect_preset(root, tree)):
        table = {"extends": preset, **table}
    with _unquoted(path, root, tree):
        own = _resolve(table, path, (), checkout or root, tree) if table else {}
    merged = _merge(_preset("default", ()), own)
    given = {name: os.path.join(root, folder) for name, folder in merged.get("sources", {}).items()}
    given |= sources or {}
    # A configured sibling may be absent on this machine: the rules that need it are then skipped.
    merged["sources"] = {name: os.path.realpath(at) for name, at in given.items() if os.path.isdir(at)}
    return msgspec.convert(_without_ellipses(merged), Settings)


def _own_table(root: str, tree: Tree | None = None) -> tuple[str, Table] | None:
    path = os.path.join(root, "ptodoc.toml")
    if _exists(path, tree):
        with _unquoted(path, root, tree):
            return path, _read(path, tree)
    path = os.path.join(root, "pyproject.toml")
    with _unquoted(path, root, tree):
        whole = _read(path, tree) if _exists(path, tree) else {}
    match whole:
        case {"tool": {"ptodoc": dict(table)}}:
            return path, table
        case {"tool": {"ptodoc": _}}:
            raise Failure(f"{path}: `tool.ptodoc` is not a table", "Put the settings under `[tool.ptodoc]`.")
    return None


@contextmanager
def _unquoted(path: str, root: str, tree: Tree | None) -> Iterator[None]:
    """A pull request may name any file, so a message quotes only those of the repository."""
    try:
        yield
    except Failure:
        real, top = os.path.realpath(path), os.path.realpath(repository_top(root) or root)
        steps = os.path.relpath(real, tree.root if tree else top).split(os.sep)
        if not os.path.isfile(real) or {"..", ".git"}.isdisjoint(map(str.lower, steps)):
            raise
        raise Failure(
            f"{path} is not a valid configuration",
            "It is not a file of the repository, so it is not quoted. Copy it here to see what is wrong.",
        ) from None


def _within(path: str, tree: Tree) -> str:
    return os.path.relpath(path, tree.root).replace(os.sep, "/")


def _exists(path: str, tree: Tree | None) -> bool:
    return tree.kind(_within(path, tree)) in ("file", "folder") if tree else os.path.exists(path)


def _read(path: str, tree: Tree | None = None) -> Table:
    try:
        if tree:
            return tomllib.loads(tree.read(_within(path, tree)).decode("utf-8-sig"))
        with open(path, encoding="utf-8-sig") as file:
            return tomllib.loads(file.read())
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}", "Check the path and its mode.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Failure(f"{path}: {error}", "Save the file as valid TOML, in UTF-8.") from error


def _preset_path(name: str) -> str:
    return os.path.join(rules_folder(), "presets", name)


@cache
def preset_table(name: str) -> Table:
    """A preset is a folder with one file for each table of the settings."""
    folder, table = _preset_path(name), Table()
    for file in sorted(os.listdir(folder)):
        table = _merge(table, _read(os.path.join(folder, file)))
    return table


def _preset(name: str, chain: tuple[str, ...]) -> Table:
    return _resolve(preset_table(name), "", chain)


def _resolve(
    table: Table, path: str, chain: tuple[str, ...], root: str = "", tree: Tree | None = None
) -> Table:
    """The table over what it extends. `path` is empty for a preset, which the tests validate."""
    own = dict(table)
    bases = own.pop("extends", [])
    if path:
        from ptodoc.config.errors import validate

        validate(own, path)
    merged: Table = {}
    for base in map(str, bases if isinstance(bases, list) else [bases]):
        file = os.path.normpath(os.path.join(os.path.dirname(path), base))
        if file in chain:
            raise Failure(f"{path}: `extends` goes round in a circle", f"Remove `{base}` from it.")
        if base.endswith(".toml"):
            holder = tree
            if tree and (relative := _within(file, tree)).startswith("../"):
                file, holder = base if os.path.isabs(base) else os.path.normpath(f"{root}/{relative}"), None
            with _unquoted(file, root, holder):
                merged = _merge(merged, _resolve(_read(file, holder), file, (*chain, file), root, holder))
        elif base in (presets := _preset_names()):
            merged = _merge(merged, _preset(base, chain))
        else:
            remedy = did_you_mean(base, presets) or f"The presets are {', '.join(presets)}."
            raise Failure(f"{path}: there is no preset `{base}`", remedy)
    return _merge(merged, own)


def _preset_names() -> list[str]:
    return sorted(entry.name for entry in os.scandir(_preset_path("")) if entry.is_dir())


def _merge(base: Table, over: Table) -> Table:
    """Tables merge and other values replace; "..." in a list stands for the list that it replaces."""
    merged = dict(base)
    for key, value in over.items():
        old = base.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            merged[key] = _merge(old, value)
        elif isinstance(value, list) and isinstance(old, list) and "..." in value:
            at = value.index("...")
            merged[key] = [*value[:at], *old, *value[at + 1 :]]
        else:
            merged[key] = value
    return merged


def _without_ellipses(value: object) -> object:
    """A "..." that replaced no list stands for nothing. As a pattern, it would match any text."""
    if isinstance(value, dict):
        return {key: _without_ellipses(each) for key, each in value.items()}
    return [each for each in value if each != "..."] if isinstance(value, list) else value
