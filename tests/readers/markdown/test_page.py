import random
from operator import attrgetter

import pytest

from ptodoc.model.failure import Failure
from ptodoc.model.page import Paragraph, prose_of
from ptodoc.readers.markdown.dialect import parser
from ptodoc.readers.markdown.page import parse_page, read_page
from ptodoc.readers.markdown.state import LeanState


def outline(text):
    def kind(block):
        return block.role if isinstance(block, Paragraph) else getattr(block, "kind", type(block).__name__)

    blocks = parse_page("a.md", text).blocks
    return [(kind(b), b.line, b.end_line, b.body.position(0)[1], b.body.text) for b in blocks]


def spans(text):
    passages = (passage for _, passage in parse_page("a.md", text).prose)
    return [(s.kind, *p.position(s.start), s.value) for p in passages for s in p.spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## 加法 ##\n", [("Heading", 1, 1, 4, "加法")]),
        ("# #\n#  a #\n", [("Heading", 1, 1, 4, ""), ("Heading", 2, 2, 4, "a")]),
        ("Title\n===\n", [("Heading", 1, 2, 1, "Title")]),
        ("> - a\n>   b\n", [("item", 1, 2, 5, "a\nb")]),
        ('!!! note "Hi"\n\n    body\n', [("title", 1, 1, 11, "Hi"), ("prose", 3, 3, 5, "body")]),
        ('??? tip "t"\n\tbody\nout\n', [("title", 1, 1, 10, "t"), ("prose", 2, 3, 2, "body\nout")]),
        ('=== "A"\n\n    ```c\n    f();\n    ```\n', [("title", 1, 1, 6, "A"), ("Fence", 3, 5, 5, "f();")]),
        (
            "---\ntitle: x\n---\n# a\n",
            [("front-matter", 1, 3, 1, "---\ntitle: x\n---"), ("Heading", 4, 4, 3, "a")],
        ),
        ("$$\n# a\n$$\n", [("math", 1, 3, 1, "$$\n# a\n$$")]),
        ("<!--\n# a\n\n-->\n", [("comment", 1, 4, 1, "<!--\n# a\n\n-->")]),
        ("<details>\n```\na\n```\n", [("prose", 1, 1, 1, "<details>"), ("Fence", 2, 4, 1, "a")]),
        ("    code\n", [("code", 1, 1, 5, "code")]),
        ("[^1]: 脚注\n", [("prose", 1, 1, 1, "[^1]: 脚注")]),
    ],
)
def test_blocks(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("见 `` a`b `` 与 [甲](乙.md#丙)", [("code", 1, 6, "a`b"), ("link", 1, 15, "乙.md#丙")]),
        ("[![a](i.png)](<p q.md> 't')", [("link", 1, 1, "p q.md"), ("image", 1, 2, "i.png")]),
        ("$a[i](j)$ costs $5 `[a](b)`", [("math", 1, 1, "a[i](j)"), ("code", 1, 21, "[a](b)")]),
        ('# a {#b}\n<a id="c" href=d>', [("id", 1, 5, "b"), ("id", 2, 8, "c"), ("link", 2, 16, "d")]),
        ("- a\n  [b][c] \\[d](e)\n\n[c]: f.md", [("link", 2, 3, "f.md"), ("link", 4, 1, "f.md")]),
        ("| a | b |\n|-|-|\n| `x|y` | `z` |", [("code", 3, 4, "x|y"), ("code", 3, 12, "z")]),
    ],
)
def test_spans(text, expected):
    assert spans(text) == expected


@pytest.mark.parametrize(
    ("text", "language", "closed"),
    [
        ("``` { .CPP title=a }\na\n```", "cpp", True),
        ("```\n```", "", True),
        ("````c\n```\n", "c", False),
        ("- ```c\n  a\n\nb\n", "c", False),
        ("> ~~~c\n> a", "c", False),
    ],
)
def test_fences(text, language, closed):
    fence = parse_page("a.md", text).blocks[0]
    assert (fence.language, fence.closed) == (language, closed)


def test_rows_take_the_width_of_the_header():
    (table,) = parse_page("a.md", "a | b\n-|-\n| 1 |\n1 \\| 2 | 3 | 4\n").blocks
    assert [[cell.text for cell in row] for row in table.rows] == [["1", ""], ["1 \\| 2", "3"]]


def test_marks_and_line_ends_change_nothing(project):
    text = "# 甲\n\n!!! note\n    `a`\n"
    project.write({"a.md": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()})
    assert project.get(read_page, "a.md") == parse_page("a.md", text)


def test_a_section_knows_the_headings_that_it_stands_under():
    page = parse_page("a.md", "lead\n\n## A\n\n#### B\n\nb\n\n### C\n\n# D\n")
    assert [([h.body.text for h in s.above], len(s.blocks)) for s in page.sections] == [
        ([], 1),
        (["A"], 1),
        (["A", "B"], 2),
        (["A", "C"], 1),
        (["D"], 1),
    ]


@pytest.mark.parametrize("text", ["|\n|---|", "src\n| \n|----\n| a"])
def test_a_lone_pipe_heads_no_table(text):
    assert [(kind, line) for kind, line, *_ in outline(text)] == [("prose", 1)]


def test_nesting_too_deep_to_read_is_a_failure():
    with pytest.raises(Failure):
        parse_page("a.md", ">" * 200 + " a")


PREFIXES = ["", "", "", "  ", "    ", "\t", "> ", "- ", "1. ", "# ", "## "]
PIECES = [
    "",
    "a",
    "甲",
    "a a",
    "`c`",
    "[l](t)",
    "| a | b |",
    "|-|-|",
    "```",
    "```c",
    "$$",
    "<!-- c -->",
    "<!--",
    "-->",
]
PIECES += ['!!! note "n"', '!!! t "t"', '=== "a"', "---", "[r]: t", "[r]", "#", " ", "\u3000", "\\"]


def random_pages(seed):
    chance = random.Random(seed)
    for _ in range(150):
        yield [
            "".join(chance.choices(PREFIXES, k=2))
            + " ".join(chance.choices(PIECES, k=chance.choice([1, 1, 2])))
            for _ in range(chance.randrange(1, 9))
        ]


@pytest.mark.parametrize("seed", range(10))
def test_the_lean_state_gives_the_tokens_that_markdown_it_would(seed):
    read = attrgetter("type", "tag", "nesting", "level", "map", "content", "markup", "info")
    for text in map("\n".join, random_pages(seed)):
        state = LeanState(text, parser(), {}, [])
        parser().block.tokenize(state, 0, state.lineMax)
        assert list(map(read, state.tokens)) == list(map(read, parser().parse(text))), text


@pytest.mark.parametrize("seed", range(10))
def test_every_character_is_where_its_passage_says(seed):
    for lines in random_pages(seed):
        blocks = parse_page("a.md", "\n".join(lines)).blocks
        assert [block.line for block in blocks] == sorted(block.line for block in blocks), lines
        for block in blocks:
            assert 1 <= block.line <= block.end_line <= len(lines), lines
            for passage in (block.body, *prose_of(block)):
                assert all(0 <= span.start <= span.end <= len(passage.text) for span in passage.spans), lines
                for offset, letter in enumerate(passage.text):
                    line, column = passage.position(offset)
                    assert letter.isspace() or lines[line - 1][column - 1] == letter, lines
