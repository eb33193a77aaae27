import random

from ptodoc.analysis.claims.lead_ins import lead_ins
from ptodoc.analysis.claims.sentences import clauses, sentences
from ptodoc.readers.markdown.page import parse_page


def cut(split, text):
    return [text[start:end] for start, end in split(text)]


def test_sentences_end_at_stops_outside_code_and_abbreviations():
    text = "Use `a. b; c`, e.g. v1.2 in [x](a.md); wait. **Then go.** 甲；乙。丙"
    assert cut(sentences, text) == [
        "Use `a. b; c`, e.g. v1.2 in [x](a.md); wait.",
        "**Then go.**",
        "甲；乙。",
        "丙",
    ]
    assert cut(clauses, text) == [
        "Use `a. b; c`, e.g. v1.2 in [x](a.md);",
        "wait.",
        "**Then go.**",
        "甲；",
        "乙。",
        "丙",
    ]


def test_clauses_keep_every_word_and_lie_within_sentences():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(["a", " ", ".", ";", "。", "`", "\n", "*", "<!--", "-->"], k=20))
        assert "".join("".join(cut(clauses, text)).split()) == "".join(text.split())
        assert all(any(a <= start and end <= b for a, b in sentences(text)) for start, end in clauses(text))


def test_lead_ins_follow_the_containers():
    page = parse_page(
        "a.md", 'Types:\n\n=== "A"\n\n    - one\n        - two\n\n=== "B"\n\n    three\n\nfour\n'
    )
    found = {
        b.body.text: [p.body.text for p in leads]
        for b, leads in zip(page.blocks, lead_ins(page), strict=True)
    }
    assert found == {
        "Types:": [],
        "A": ["Types:"],
        "one": ["Types:", "A"],
        "two": ["Types:", "A", "one"],
        "B": ["Types:"],
        "three": ["Types:", "B"],
        "four": [],
    }
