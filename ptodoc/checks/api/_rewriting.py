"""The edits that put a header's declarations on a page."""

import re
from functools import cached_property

from ptodoc.analysis.api.parameter_pairs import pair_parameters
from ptodoc.analysis.twins.pairs import twin_of
from ptodoc.model.api import Overload, Parameter, qualify, spell
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Place
from ptodoc.model.page import Page, Table, Verbatim
from ptodoc.model.region import with_margin
from ptodoc.model.snippet import Shown
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text

_PARAMETER = re.compile(r"(?<!::)(?<!\.)\b\w+", re.ASCII)
_UNQUOTED_NAME = re.compile(r"\b(?:\w+(?=::)|[A-Za-z]*[a-z][A-Z\d_]\w*)", re.ASCII)
_CLUTTER = re.compile(r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b|//|/\*|#|\benable_if|\bfriend\b|\binline\b")


class Rewriter:
    def __init__(self, facts: Facts, path: str) -> None:
        self._facts = facts
        self._path = path

    def rewrite(self, shown: Shown, real: Overload, spare: set[str]) -> tuple[tuple[Edit, ...], bool]:
        """Replace a declaration, if that loses nothing and the prose still fits; and whether that is safe.

        A parameter that the prose speaks of keeps the page's name for it, which is a guess at its role.
        `spare` are the names that the prose may go on using when this declaration drops them.
        """
        page, text = shown.overload, _text_of(real, shown.qualifier)
        names = self._names_to_keep(page, real, spare)
        is_alike = ("delete" in page.specifiers) == ("delete" in real.specifiers)
        if not text or names is None or not is_alike or not _is_replaceable(shown):
            return (), False
        if not set(names.values()).isdisjoint(set(_PARAMETER.findall(text)) - set(names)):
            return (), False
        text = _PARAMETER.sub(lambda found: names.get(found[0], found[0]), text)
        return (Edit(page.extent, self._indented(text, page.extent)),), not (
            names or self._strands_calls(page, real)
        )

    def _strands_calls(self, page: Overload, real: Overload) -> bool:
        """Whether a call on the page has a number of operands that only the page's declaration takes."""
        lost = set(_operand_counts(page)).difference(_operand_counts(real))
        api = self._facts.settings.api
        calls = (call for each in self._pages for call in read_snippets(self._facts, each.path).calls)
        return any(
            sum(not api.is_event(argument.kind) for argument in call.arguments) in lost
            for call in (calls if lost else ())
            if call.name == page.name and not call.elided
        )

    def remove(self, shown: Shown, real: Overload, spare: set[str]) -> tuple[Edit, ...]:
        """Delete a false declaration that stands alone on its lines, beside the true one."""
        at, lines = shown.overload.extent, self._lines
        around = lines[at.line - 1][: at.column - 1] + lines[at.end_line - 1][at.end_column - 1 :]
        is_alone = not around.strip(" \t>;") and "/" not in lines[at.line - 2]  # nor below a comment
        if (
            not is_alone
            or not _is_replaceable(shown)
            or self._names_to_keep(shown.overload, real, spare) != {}
        ):
            return ()
        first, last = at.line, at.end_line + 1
        if not lines[last - 1].strip(" \t>"):
            last += 1
        elif not lines[first - 2].strip(" \t>"):
            first -= 1
        return (Edit(Place(at.path, first, 1, last, 1), ""),)

    def append(self, last: Shown, overloads: list[Overload]) -> tuple[Edit, ...]:
        texts = [_text_of(overload, last.qualifier) for overload in overloads]
        if not all(texts) or last.is_inline:
            return ()
        return (
            Edit(last.end, self._indented("".join(f"\n\n{text};" for text in texts), last.overload.extent)),
        )

    def states(self, name: str, value: str) -> bool:
        """Whether a sentence or a row gives a name the value that a fix would take from it."""
        both = [re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.ASCII) for text in (name, value)]
        rows = (row for page in self._pages for b in page.blocks if isinstance(b, Table) for row in b.rows)
        texts = [
            *(p.text for page in self._pages for _, p in page.prose),
            *(" ".join(c.text for c in row) for row in rows),
        ]
        return any(all(pattern.search(text) for pattern in both) for text in texts)

    def rename(self, enumerator: Parameter, name: str) -> tuple[Edit, ...]:
        at = enumerator.place
        place = Place(at.path, at.line, at.column, at.line, at.column + len(enumerator.name))
        return () if self.is_used(enumerator) else (Edit(place, name),)

    def remove_enumerator(self, enumerator: Parameter) -> tuple[Edit, ...]:
        at = enumerator.place
        if self.is_used(enumerator):
            return ()
        if self._has_own_line(at):
            return (Edit(Place(at.path, at.line, 1, at.line + 1, 1), ""),)
        line = self._lines[at.end_line - 1]
        if comma := re.compile(r"\s*,\s*").match(line, at.end_column - 1):
            return (Edit(Place(at.path, at.line, at.column, at.end_line, comma.end() + 1), ""),)
        before = self._lines[at.line - 1][: at.column - 1].rstrip().removesuffix(",")
        return (Edit(Place(at.path, at.line, len(before) + 1, at.end_line, at.end_column), ""),)

    def add_enumerator(self, text: str, behind: Parameter | None, first: Parameter) -> tuple[Edit, ...]:
        at = (behind or first).place
        separator = self._indented(",\n_", at)[:-1] if self._has_own_line(at) else ", "
        if not behind:
            return (Edit(_point(at, at.line, at.column), text + separator),)
        line = self._lines[at.end_line - 1]
        rest = line[at.end_column - 1 :]
        if not self._has_own_line(at) or not rest.strip():
            return (Edit(_point(at, at.end_line, at.end_column), separator + text),)
        # A comment stays with its enumerator.
        comma, tail = ("", ",") if rest.lstrip().startswith(",") else (",", "")
        place = Place(at.path, at.end_line, at.end_column, at.end_line, len(line) + 1)
        return (Edit(place, f"{comma}{rest}{separator[1:]}{text}{tail}"),)

    def _has_own_line(self, place: Place) -> bool:
        line = self._lines[place.line - 1]
        is_first = place.line == place.end_line and not line[: place.column - 1].strip(" \t>")
        return is_first and bool(re.fullmatch(r"\s*,?\s*(?://.*|/\*.*\*/\s*)?", line[place.end_column - 1 :]))

    def is_used(self, enumerator: Parameter) -> bool:
        """Whether the page has the name anywhere else."""
        return (
            len(re.findall(rf"(?<!\w){re.escape(enumerator.name)}(?!\w)", "\n".join(self._lines), re.ASCII))
            > 1
        )

    def _names_to_keep(self, page: Overload, real: Overload, spare: set[str]) -> dict[str, str] | None:
        """The page's name for each of the header's that must give way. None if the prose loses one."""
        theirs = {p.name: p for p in (*real.template, *real.operands)}
        pairs = [(mine, its) for mine, its in pair_parameters(page, real) if mine and mine.name]
        is_parallel = len({sum(not o.pack for o in each.operands) for each in (page, real)}) == 1

        def is_alike(mine: Parameter, its: Parameter) -> bool:
            is_number = not mine.kind and its.kind in ("scalar", "enum") and "&" not in mine.type
            is_alone = sum(_same_role(mine, o) for o in real.operands) <= 1
            if not is_parallel and mine in page.operands and mine.name != its.name:
                # Operands have come or gone, so only a kind that no other has tells which one this is.
                return _same_role(mine, its) and is_alone
            if mine in page.operands and not is_alone and mine.name[0].lower() != its.name[0].lower():
                return False  # where `src0` stood, the header may now have `mask`
            return _same_role(mine, its) or (is_parallel and is_number)

        alike = {mine.name: its.name for mine, its in pairs if its and its.name and is_alike(mine, its)}
        names: dict[str, str] = {}
        for mine, _ in pairs:
            stays = mine.name in theirs and _same_role(mine, theirs[mine.name], is_namesake=True)
            if stays or mine.name not in self._spoken:
                continue
            if mine.name in alike:
                names[alike[mine.name]] = mine.name
            elif mine.name not in spare and mine.name not in theirs:
                return None
        if not theirs.keys().isdisjoint(names.values()):  # the header has that name for another parameter
            return {its: mine for mine, its in alike.items()}
        return names

    @cached_property
    def _spoken(self) -> set[str]:
        """The words in code spans and in the first column of tables, and those that can only be code."""
        words: set[str] = set()
        for page in self._pages:
            texts = [span.value for _, passage in page.prose for span in passage.of("code")]
            texts += [row[0].text for b in page.blocks if isinstance(b, Table) for row in b.rows if row]
            texts += [name for _, passage in page.prose for name in _UNQUOTED_NAME.findall(passage.text)]
            formulas = (b.body.text for b in page.blocks if isinstance(b, Verbatim) and b.kind == "math")
            texts += [name for formula in formulas for name in _UNQUOTED_NAME.findall(formula)]
            words.update(_PARAMETER.findall(" ".join(texts)))
        return words

    @cached_property
    def _pages(self) -> list[Page]:
        """The page and its twin, which must get the same fixes."""
        return [
            read_page(self._facts, path) for path in (self._path, twin_of(self._facts, self._path)) if path
        ]

    def _indented(self, text: str, like: Place) -> str:
        """Continuation lines get the indentation and quote markers that stand before `like`."""
        margin = re.sub(r"[^>\s]", " ", self._lines[like.line - 1][: like.column - 1])
        return with_margin(text, margin)

    @cached_property
    def _lines(self) -> list[str]:
        return read_text(self._facts, self._path).text.split("\n")


def _operand_counts(overload: Overload) -> range:
    fixed = [operand for operand in overload.operands if not operand.pack]
    return range(sum(operand.required for operand in fixed), len(fixed) + 1)


def _is_replaceable(shown: Shown) -> bool:
    """A body would still use the old operands, and a comment would be lost."""
    return not (shown.has_body or shown.has_comment or shown.flaw or shown.renamed or shown.is_inline)


def _point(like: Place, line: int, column: int) -> Place:
    return Place(like.path, line, column, line, column)


def _same_role(mine: Parameter, its: Parameter, is_namesake: bool = False) -> bool:
    if mine.type == its.type or (mine.kind and mine.kind == its.kind):
        return True
    is_operand = bool(mine.kind or its.kind) or "&" in its.type
    return is_namesake and is_operand


def _text_of(overload: Overload, qualifier: str) -> str:
    """The header's own text or, where that has more than a reader needs, what it comes to. Or nothing."""
    source = overload.dedented_source
    # One that a macro declares, or that has `#if` inside, has no text of its own to copy.
    is_own = bool(re.search(rf"(?<![\w:]){re.escape(overload.name)} ?\(", source)) and "#" not in source
    if is_own and not qualifier and (overload.marked or not _CLUTTER.search(source)):
        return source
    is_nested = any(operand.type[-1:] in (("]",), (")",)) for operand in overload.operands)
    if overload.marked or is_nested or not source or "noexcept?" in overload.qualifiers:
        return ""
    specifiers = [word for word in overload.specifiers if word not in ("friend", "delete", "default")]
    call = f"{qualify(qualifier, overload.name)}({', '.join(map(str, overload.operands))})"
    words = [*specifiers, spell(overload.returns), call, *overload.qualifiers]
    return overload.template_head + " ".join(filter(None, words))
