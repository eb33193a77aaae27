"""Renders the templates. A project's own run in Jinja's sandbox, on plain data."""

import os
import posixpath
import re
from functools import cache
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ptodoc.analysis.twins.pairs import language_of
from ptodoc.generate import markup
from ptodoc.model.facts import Facts
from ptodoc.model.failure import Failure
from ptodoc.workspace.files import read_text

_BUILT_IN = os.path.join(os.path.dirname(__file__), "templates")

_JINJA = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined)
_JINJA.filters.update(
    text=markup.escape, prose=markup.prose, code=markup.code, cell=markup.cell, fence=markup.fence
)


def render(facts: Facts, name: str, page: str, **values: Any) -> str:
    """A template in the language of a page, without blank lines around it or spaces at line ends."""
    language = language_of(facts.settings.parity, page)
    origin, source = _source(facts, f"{name}.md.jinja")

    def say(english: str, chinese: str) -> str:
        return chinese if language == "zh" else english

    try:
        text = _compiled(source).render(values, language=language, say=say)
    except (
        jinja2.TemplateError,
        ArithmeticError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        line = f":{error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise Failure(f"{origin}{line}: {error}", "Correct the template, or remove it.") from error
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip("\n")


def _source(facts: Facts, name: str) -> tuple[str, str]:
    if facts.settings.generate.templates:
        folder = posixpath.normpath(facts.settings.generate.templates)
        if facts.kind(folder) != "folder":
            raise Failure(f"{folder} is not a folder of the project", "Correct `generate.templates`.")
        if facts.kind(path := posixpath.normpath(f"{folder}/{name}")) == "file":
            return path, read_text(facts, path).text
    return name, _built_in(name)


@cache
def _built_in(name: str) -> str:
    with open(os.path.join(_BUILT_IN, name), encoding="utf-8") as file:
        return file.read()


@cache
def _compiled(source: str) -> jinja2.Template:
    return _JINJA.from_string(source)
