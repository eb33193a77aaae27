import random

import pytest

from ptodoc.model.finding import Edit, Place
from ptodoc.workspace.edits import apply_edits


def edit(text, *place):
    return Edit(Place("a.md", *place), text)


@pytest.mark.parametrize(
    ("data", "groups", "expected"),
    [
        (
            "\ufeff甲乙\r\nb\n",
            [[edit("x\ny", 1, 2, 1, 3)], [edit("\n", 2, 2)]],
            ("\ufeff甲x\r\ny\r\nb\n\n", 2),
        ),
        ("a\r\nb", [[edit("\n", 2, 2)]], ("a\r\nb\r\n", 1)),
        ("abcd", [[edit("X", 1, 2, 1, 4)], [edit("Y", 1, 1), edit("Z", 1, 3)]], ("aXd", 1)),
        ("ab", [[edit("X", 1, 1, 1, 2)], [edit("Y", 1, 2, 1, 3)], [edit("Z", 1, 3)]], ("XYZ", 3)),
        ("ab", [[edit("X", 1, 2)], [edit("Y", 1, 2)]], ("aXb", 1)),
        ("ab", [[edit("X", 1, 1, 1, 3), edit("Y", 1, 2, 1, 3)]], ("ab", 0)),
        ("a\r\nb", [[edit("X", 1, 3)], [edit("X", 9, 1)], [edit("X", 2, 1, 1, 1)]], ("a\r\nb", 0)),
    ],
)
def test_edits(data, groups, expected):
    new, applied = apply_edits(data.encode(), groups)
    assert (new.decode(), applied) == expected


@pytest.mark.parametrize("seed", range(20))
def test_each_letter_is_kept_or_replaced_by_exactly_one_edit(seed):
    chance = random.Random(seed)
    text = "abcdefghijklmnopqrstuvwxyz"
    starts = chance.choices(range(len(text)), k=15)
    ranges = [(start, min(len(text), start + chance.randrange(1, 5))) for start in starts]
    groups = [[edit(f"<{text[start:end]}>", 1, start + 1, 1, end + 1)] for start, end in ranges]
    new, applied = apply_edits(text.encode(), groups)
    assert new.translate(None, b"<>") == text.encode()
    assert new.count(b"<") == applied > 0
