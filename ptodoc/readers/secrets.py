"""Keeps the text of the headers that git ignores out of reports. A build may have put secrets in them."""

import re

from msgspec.structs import replace

from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Finding, Report
from ptodoc.workspace.files import git_ignores
from ptodoc.workspace.generated import ignored_headers

_WORD = re.compile(r"\w+")
_STRING = re.compile(r'"((?:[^"\\\n]|\\.)+)"')
_TEXTS = ("*.md", "*.toml", "*.in", "*.h", "*.h??", "*.hh", "*.in?", "*.c", "*.c??", "*.cc", "*.py", "*.td")


class Secrets:
    """The words and strings that such a header has, and no file that git holds."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        text = "\n".join(map(sources.text, ignored_headers(sources)))
        self._words = set(_WORD.findall(text))
        # The others are hidden word by word. The longest goes first, as it may contain another.
        strings = {each for each in _STRING.findall(text) if len(_WORD.findall(each)) > 1}
        self._strings = sorted(sorted(strings), key=len, reverse=True)

    def hidden(self, text: str) -> str:
        for string in self._strings:
            if string in text and not _is_public(self.sources, string):
                text = text.replace(string, "…")
        return _WORD.sub(lambda word: "…" if self._is_secret(word[0]) else word[0], text)

    def hidden_in(self, report: Report) -> Report:
        if not self._words:
            return report
        return replace(
            report,
            findings=tuple(map(self._finding, report.findings)),
            skipped=tuple(replace(each, reason=self.hidden(each.reason)) for each in report.skipped),
            unchecked=tuple(replace(each, reason=self.hidden(each.reason)) for each in report.unchecked),
        )

    def _is_secret(self, word: str) -> bool:
        return word in self._words and not _is_public(self.sources, word)

    def _finding(self, found: Finding) -> Finding:
        """A fix that would copy a secret into a page is dropped."""
        hidden = self.hidden
        edits = found.edits if all(hidden(edit.text) == edit.text for edit in found.edits) else ()
        return replace(
            found,
            **{name: hidden(getattr(found, name)) for name in ("message", "op", "label", "help", "cause")},
            related=tuple(replace(note, message=hidden(note.message)) for note in found.related),
            subjects=tuple(map(hidden, found.subjects)),
            edits=edits,
            unsafe=found.unsafe and bool(edits),
            excerpt="" if git_ignores(self.sources, found.place.path) else found.excerpt,
        )


@fact
def _is_public(sources: Sources, text: str) -> bool:
    return any(text.encode() in sources.read(path) for path in sources.files(_TEXTS))
