import random
import re

import markdown
import pytest
from markdown_it import MarkdownIt

from ptodoc.model.failure import Failure
from ptodoc.model.page import Paragraph, prose_of
from ptodoc.readers.markdown.page import parse_page, read_page
from tests.conftest import processor_seconds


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
        (
            "a\n##Title##\nb",
            [("prose", 1, 1, 1, "a"), ("Heading", 2, 2, 3, "Title"), ("prose", 3, 3, 1, "b")],
        ),
        ("#标题\n", [("Heading", 1, 1, 2, "标题")]),
        ("see\n#tag\n\n#12 it\n", [("prose", 1, 2, 1, "see\n#tag"), ("prose", 4, 4, 1, "#12 it")]),
        ("#include <a>\n", [("prose", 1, 1, 1, "#include <a>")]),
        (
            "Term\n:   one\n\n    ```c\n    f();\n    ```\n: two\n",
            [
                ("prose", 1, 1, 1, "Term"),
                ("prose", 2, 2, 5, "one"),
                ("Fence", 4, 6, 5, "f();"),
                ("prose", 7, 7, 3, "two"),
            ],
        ),
        (": no term\n", [("prose", 1, 1, 1, ": no term")]),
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
        (
            '# a {#b}\n<a id="c" href=d>',
            [("id", 1, 5, "b"), ("attributes", 1, 5, "#b"), ("id", 2, 8, "c"), ("link", 2, 16, "d")],
        ),
        ("- a\n  [b][c] \\[d](e)\n\n[c]: f.md", [("link", 2, 3, "f.md"), ("link", 4, 1, "f.md")]),
        ("[a](my page.md#b) x[i](j, k)", [("link", 1, 1, "my page.md#b")]),
        ("## a { .b id='c' }", [("id", 1, 6, "c"), ("attributes", 1, 6, ".b id='c'")]),
        ("## a {.b}", [("attributes", 1, 6, ".b")]),
        ("a {id=b} c", []),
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
PIECES += [
    '!!! note "n"',
    '!!! t "t"',
    '=== "a"',
    "---",
    "[r]: t",
    "[r]",
    ": d",
    "##h",
    "{#i}",
    "#",
    " ",
    "\u3000",
    "\\",
]


def random_pages(seed):
    chance = random.Random(seed)
    for _ in range(150):
        yield [
            "".join(chance.choices(PREFIXES, k=2))
            + " ".join(chance.choices(PIECES, k=chance.choice([1, 1, 2])))
            for _ in range(chance.randrange(1, 9))
        ]


def test_blocks_know_their_containers():
    text = '!!! Warning\n    > - a\n\n=== "T"\n\n    b\n\nc\n: d\n'
    found = [
        [(c.kind, c.line, c.name) for c in block.containers] for block in parse_page("a.md", text).blocks
    ]
    box, tab = ("admonition", 1, "warning"), ("tab", 4, "")
    assert found == [
        [box],
        [box, ("quote", 2, ""), ("item", 2, "")],
        [tab],
        [tab],
        [],
        [("description", 9, "")],
    ]


def test_links_are_those_that_markdown_it_finds():
    chance, md = random.Random(0), MarkdownIt()
    pieces = ["[a]", "![a]", "[r]", "[]", "(", ")", "(t)", "(<t>)", '(t "u")', "(t(u))", " ", "`", "b", "\\"]
    for _ in range(1000):
        text = "x " + "".join(chance.choices(pieces, k=4)) + " z\n\n[r]: d"
        tokens = md.parse(text)[1].children
        expected = [
            t.attrs.get("href", t.attrs.get("src")) for t in tokens if t.type in ("link_open", "image")
        ]
        found = [
            md.normalizeLink(value) for kind, line, _, value in spans(text) if kind != "code" and line == 1
        ]
        assert found == expected, text


@pytest.mark.parametrize(
    "attributes", ["{#i}", "{: #i }", '{ .c k="a #b" #i }', "{id=i}", '{: id="i" .c}', "{.c}"]
)
@pytest.mark.parametrize(
    "layout",
    [
        "## a @",
        "##a @",
        "a\n@",
        "a @",
        "a @ b",
        "- a\n@",
        "[a](b)@ c",
        "*a*@",
        "`a`@",
        "|a|\n|-|\n|b @|",
        "a\n: b\n@",
    ],
)
def test_attributes_apply_where_python_markdown_applies_them(layout, attributes):
    text = layout.replace("@", attributes)
    built = markdown.markdown(text, extensions=["attr_list", "tables", "def_list"])
    found = {kind: value for kind, _, _, value in spans(text)}
    assert ("attributes" in found) == ("{" not in built)
    if "attributes" in found:
        assert found.get("id") == next(iter(re.findall(' id="(.*?)"', built)), None)


@pytest.mark.parametrize(
    "piece",
    [
        "`f(x)` ",
        "`f(x)`\n",
        "[a](b) ",
        "[a](",
        "[a](b c ",
        '[a](b "',
        "[r]",
        "[",
        "{a=",
        '{a="',
        "<a ",
        "$a ",
        "- ",
        "a\n: ",
    ],
)
def test_a_long_paragraph_takes_linear_time(piece):
    def read(count):
        for _, passage in parse_page("a.md", "x " + piece * count + "]\n\n[r]: t").prose:
            for span in passage.spans:
                passage.place("a.md", span.start, span.end)

    assert processor_seconds(read, 4000) < 8 * processor_seconds(read, 1000) + 0.05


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
