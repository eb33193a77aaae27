"""Which of the words in code type a page presents as names from the source."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from ptodoc.analysis.claims.code_words import Occurrence, occurrences
from ptodoc.analysis.claims.commands import SHELL_LANGUAGES
from ptodoc.analysis.claims.sentences import clause_around
from ptodoc.model.page import CPP_LANGUAGES, Fence, Page, Paragraph, Table, Verbatim
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.python.snippets import LANGUAGES as PYTHON_LANGUAGES

# - name: a code span of its own. member: `Owner::name` or `owner.name`. call: `name(...)`.
# - prototype: a C++ function that is declared without a body.
# - option: `-DNAME`. variable: of the environment. other: anywhere else in code.
# - text: in a fence that holds no code, such as a diagram or a grammar.
Role = Literal["name", "member", "call", "prototype", "option", "variable", "other", "text"]

_CALL = re.compile(r"(?:<[^()<>]*>)?\(")
_OWNER = re.compile(r"(?:\w|\)|>)(?:::|\.|->)$")
_SCOPE = re.compile(r"(\w+)(?:::\w+)*::$")
_REST_OF_NAME = re.compile(r"(?:::\w+|\.\w+)*(?:<.*>|\[.*\])?[*&]?|=\S*")
_PART_OF_OTHER = re.compile(r"(?:[/\\%!$*{<-]|\.\.\.)$")
_SHORTHAND = re.compile(r"\*|\{|<\w+>_|/|-\w|\.\.\.|…|\[\d+:\d+\]")  # the last is a register's bits
_COMMENT_OR_STRING = re.compile(
    r"""//|/\*(?!.*\*/)|^\s*\*|#(?!\s*(?:if|elif|define))|^[^"]*"(?:[^"]*"[^"]*")*[^"]*$"""
)
_DECLARING = re.compile(r"\b(?:def|class|struct|enum|union|using|namespace|define|typename|as|for|auto)\s+$")
_TYPE_BEFORE = re.compile(r"(?<!return)(?<!else)(?<!new)(?<=[\w>*&])\s+[*&]*$")
# A type and a name, unlike the arguments of `Tile tile(16, rows);`.
_PARAMETERS_ONLY = re.compile(r"\((?:\)|[^;{(),]{1,200}[\w>][ *&]+\w+[,)])[^;{]{0,2000};")
_DECLARATOR = re.compile(r" *(?:[(;,)={\[/]|:(?!:)|$)")
_ASSIGNED = re.compile(r"\s*(?::[^=:()]+)?=(?!=)")
_SETTING = re.compile(r"(?:^|\bexport|\benv|=\S*|&&|\$)\s*$")
_IS = re.compile(r"` ?(?:is|=|为|是) ?`[^`]* [-+*/] ")
_ABBREVIATED = re.compile(r"`\W{0,3}(?:(?:abbreviated|shortened)\b|(?:以下|下文)?[缩简][写称])")
_LET = re.compile(
    r"(?:\b(?:let|where|denoted?(?: by| as)?|call(?:ed)? it|abbreviated|named)"
    r"|[记设令]|其中|记[作为]|称为|简写为)\W*$",
    re.IGNORECASE,
)


class NameMention(NamedTuple):
    at: Occurrence
    role: Role

    @property
    def word(self) -> str:
        return self.at.word

    @property
    def in_fence(self) -> bool:
        return isinstance(self.at.block, Fence)

    @property
    def is_definite(self) -> bool:
        """Whether its place shows it to be a name."""
        return self.role not in ("other", "text")

    @property
    def is_term(self) -> bool:
        """Whether an item or a row explains it: "- `Pattern`: what it is". The page may have coined it."""
        at = self.at
        if isinstance(at.block, Table):
            return self.word.isupper() and self._column == 0 and at.passage.text.strip("`*") == self.word
        is_item = isinstance(at.block, Paragraph) and at.block.role == "item" and at.start == 1
        return is_item and at.passage.text.startswith(("`:", "`："), 1 + len(self.word))

    @property
    def column_head(self) -> str:
        return self.at.block.header[self._column].text if isinstance(self.at.block, Table) else ""

    @property
    def _column(self) -> int:
        table, cell = self.at.block, self.at.passage
        assert isinstance(table, Table)
        row = table.rows[cell.line - table.line - 2] if cell.line > table.line else table.header
        return row.index(cell) if cell in row else 0

    @property
    def scope(self) -> str:
        """The outermost name of its C++ qualifier, or ""."""
        found = _SCOPE.search(self.at.before)
        return found[1] if found else ""

    @property
    def in_cpp(self) -> bool:
        return _language(self.at) in CPP_LANGUAGES

    @property
    def in_python(self) -> bool:
        return _language(self.at) in PYTHON_LANGUAGES

    @property
    def clause(self) -> str:
        return "" if self.in_fence else clause_around(self.at.passage, self.at.start)


def mentions(page: Page, words: Collection[str], settings: Settings) -> list[NameMention]:
    """The mentions of some words, less the placeholders and those that the page defines for itself."""
    found = list(occurrences(page, {word for word in words if not says(settings.names.placeholders, word)}))
    if not found:
        return []
    own = {at.word for at in found if _defines(at)} | set(_in_formulas(page))
    roles = ((at, _role(at, settings)) for at in found if at.word not in own)
    return [NameMention(at, role) for at, role in roles if role]


def _language(at: Occurrence) -> str | None:
    return at.block.language if isinstance(at.block, Fence) else None


def _role(at: Occurrence, settings: Settings) -> Role | None:
    language = _language(at)
    if at.before.endswith("-D"):
        return "option"
    if language in SHELL_LANGUAGES or (language is None and at.before.startswith(("$", "export "))):
        is_set = at.after.startswith("=") and _SETTING.search(at.before)
        return (
            "variable" if at.word.isupper() and (is_set or (language is None and at.before == "$")) else None
        )
    if language is not None and language not in CPP_LANGUAGES | PYTHON_LANGUAGES:
        return "text"
    if language is not None and _COMMENT_OR_STRING.search(at.before):
        return None
    is_file = at.after.startswith(".") and re.split(r"\W", at.after)[1] in settings.names.file_endings
    is_shorthand = _SHORTHAND.match(at.after) or (at.word.endswith("_") and at.after.startswith("<"))
    if is_file or (language is None and is_shorthand and not _is_listed(at)):
        return None
    if _CALL.match(at.after):
        return "prototype" if _is_prototype(at) else "call"
    if _OWNER.search(at.before):
        return "member"
    if language is None and (_is_listed(at) or (not at.before and _REST_OF_NAME.fullmatch(at.after))):
        return "name"
    is_type = at.after.startswith("::") or (language in CPP_LANGUAGES and at.after.startswith(" "))
    return None if _PART_OF_OTHER.search(at.before) and not is_type else "other"


def _is_listed(at: Occurrence) -> bool:
    """As in `MX_A/MX_B`: constants with nothing but slashes between them."""
    return at.word.isupper() and bool(re.fullmatch(r"[A-Z\d_/]*", at.before + at.after))


def _is_prototype(at: Occurrence) -> bool:
    is_declared = _language(at) in CPP_LANGUAGES and _TYPE_BEFORE.search(at.before)
    return bool(is_declared and _PARAMETERS_ONLY.match(at.passage.text, at.start + len(at.word)))


def _defines(at: Occurrence) -> bool:
    language = _language(at)
    if language is None:
        lead = at.passage.text[max(0, at.start - 30) : at.start]
        if at.before:
            return at.before.startswith("%")  # a variable of some assembly syntax
        text, end = at.passage.text, at.start + len(at.word)
        is_formula = at.after.startswith((" =", " :=")) or _IS.match(text, end)
        return bool(is_formula or _LET.search(lead) or _ABBREVIATED.match(text, end))
    if language in SHELL_LANGUAGES:
        return at.before.endswith(("$", "${"))  # the page's own commands read it
    if _OWNER.search(at.before) or _COMMENT_OR_STRING.search(at.before) or _is_prototype(at):
        return False
    if language not in CPP_LANGUAGES | PYTHON_LANGUAGES:
        return bool(_ASSIGNED.match(at.after))
    if language in CPP_LANGUAGES and at.after.startswith("<"):
        return False  # a specialisation, of a template that is defined elsewhere
    is_keyword = at.before.rstrip().endswith(("(", ",")) or at.after.startswith("=")
    is_declared = language in CPP_LANGUAGES and _TYPE_BEFORE.search(at.before) and _DECLARATOR.match(at.after)
    return bool(_DECLARING.search(at.before) or is_declared or (_ASSIGNED.match(at.after) and not is_keyword))


def _in_formulas(page: Page) -> Iterator[str]:
    formulas = [span.value for _, passage in page.prose for span in passage.of("math")]
    formulas += [
        block.body.text for block in page.blocks if isinstance(block, Verbatim) and block.kind == "math"
    ]
    for formula in formulas:
        yield from re.findall(r"\w+", re.sub(r"\\(?=_)|\\[a-z]+|[{}]", "", formula))
