"""An exemption is about the thing that it exempts."""

import pytest

from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.config.load import load_settings
from ptodoc.readers.markdown.page import parse_page
from tests.analysis.wordings import (
    DENIED,
    OTHER_COMMENTS,
    OTHER_LEAD_INS,
    VOUCHED_FOR,
    WRONG_COMMENTS,
    WRONG_LEAD_INS,
)
from tests.conftest import processor_seconds

FENCE = "```cpp\nf(x);\n```"


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return load_settings(str(tmp_path_factory.mktemp("plain")))


def rows(table):
    return [line.strip().replace("\\n", "\n") for line in table.strip().split("\n")]


def reason(settings, text, cues=()):
    """Of the `f(x)` in a page."""
    page = parse_page("a.md", text)
    exemptions = Exemptions(page, settings)
    for _, passage in page.prose:
        if (at := passage.text.find("f(x)")) >= 0:
            return exemptions.of_mention(passage, at, at + 4, cues)
    return exemptions.of_line(text.count("\n", 0, text.index("f(x")) + 1)


def exempt(settings, table, layout="{}"):
    return [row for row in rows(table) if reason(settings, layout.replace("{}", row))]


def test_a_mention_is_exempt_only_if_it_is_itself_denied(settings):
    assert [row for row in rows(DENIED) if row not in exempt(settings, DENIED)] == []
    assert exempt(settings, VOUCHED_FOR) == []


def test_a_listing_is_exempt_only_if_its_lead_in_is_about_it(settings):
    understood = exempt(settings, WRONG_LEAD_INS, "{}\n\n" + FENCE)
    assert [row for row in rows(WRONG_LEAD_INS) if row not in understood] == []
    assert exempt(settings, OTHER_LEAD_INS, "{}\n\n" + FENCE) == []


@pytest.mark.parametrize(
    "layout", ["```cpp\nf(x);  // {}\n```", "```cpp\n/* {} */\nf(x);\n```", "```python\n# {}\nf(x)\n```"]
)
def test_a_comment_exempts_only_if_it_is_a_verdict(settings, layout):
    understood = exempt(settings, WRONG_COMMENTS, layout)
    assert [row for row in rows(WRONG_COMMENTS) if row not in understood] == []
    assert exempt(settings, OTHER_COMMENTS, layout) == []


@pytest.mark.parametrize(
    ("text", "is_exempt"),
    [
        ('```cpp title="Wrong"\nf(x);\n```', True),
        ("!!! failure\n\n    ```cpp\n    f(x);\n    ```", True),
        ('=== "Wrong"\n\n    Some words.\n\n    ```cpp\n    f(x);\n    ```', True),
        ('=== "Wrong"\n\n    Some words.\n\n=== "Other"\n\n    ```cpp\n    f(x);\n    ```', False),
        ("- This does not compile:\n- Next\n\n  ```cpp\n  f(x);\n  ```", False),
        (f"Wrong:\n\n```cpp\ng();\n```\n\n{FENCE}", False),
        (f"{FENCE}\n\nThe call above does not compile.", True),
        (f"{FENCE}\n\nThis does not compile. Write this instead:", True),
        (f"{FENCE}\n\nThis does not compile:", False),
        (f"{FENCE}\n\nThe compiler rejects this call.", True),
        (f"{FENCE}\n\nThat gives a compile error.", True),
        (f"{FENCE}\n\nThat avoids a compile error.", False),
        (f"{FENCE}\n\n```text\nerror: no matching function for call to 'f'\n```", True),
        (f"{FENCE}\n\nIt prints:\n\n```\nmain.cpp:3:5: error: expected 2 arguments\n```", True),
        (f"{FENCE}\n\nIt prints:\n\n```\nerror: the queue is full\n```", False),
        ("```python\nf(x)\n```\n\n```text\nTraceback (most recent call last):\n```", True),
        ("```cpp\n#if 0\nf(x);\n#endif\n```", True),
        ("```cpp\n#if 0\ng();\n#else\nf(x);\n#endif\n```", False),
        (f"```cpp\ng();\n```\n\nThis does not compile. Write this instead:\n\n{FENCE}", False),
        ("## Wrong\n\n```cpp\ng();\nf(x);  // OK\n```", False),
        ("```cpp\ng();  // wrong\nf(x);\n```", False),
        ("```cpp\n// wrong\ng();\n\nf(x);\n```", False),
        ("```cpp\n// wrong\ng();\n// then\nf(x);\n```", False),
        ("```cpp\n// wrong\n#include <a>\n\nvoid g() {\n  int x;\n\n  f(x);\n}\n```", True),
        ("```cpp\nf(x,\n  y);  // wrong\n```", True),
        ("```cpp\ng(  // wrong\n  f(x));\n```", True),
        ("```cpp\nf(x);\n// ^ error: too few operands\n```", True),
        ('```cpp\nf(x, "// wrong");\n```', False),
        ("```python\nf(x) // bad\n```", False),
    ],
)
def test_a_label_reaches_only_its_own_code(settings, text, is_exempt):
    assert bool(reason(settings, text)) == is_exempt


def test_the_reason_quotes_the_page(settings):
    assert reason(settings, "`f(x)` doesn't exist.") == 'the page denies it ("doesn\'t exist")'
    assert reason(settings, f"## Bad example\n\n{FENCE}") == 'the page labels it as wrong ("Bad example")'


def test_a_caller_adds_its_own_cues(settings):
    assert reason(settings, "Create f(x) first.", ("^create @",))
    assert not reason(settings, "Create `g` from `f(x)`.", ("^create @",))
    assert reason(settings, "In the other repository:\n\n- see `f(x)`", ("other repository",))


def test_thousands_of_mentions_in_one_paragraph_take_linear_time(settings):
    def judge(count):
        page = parse_page("a.md", "Call `f(x)`, `g(x)` and " * count)
        exemptions, passage = Exemptions(page, settings), page.blocks[0].body
        assert not any(exemptions.of_mention(passage, span.start, span.end) for span in passage.spans)

    assert processor_seconds(judge, 800) < 8 * processor_seconds(judge, 200) + 0.1
