import random

import pytest

from ptodoc.model.wording import suggestion

KNOWN = ["tile.sub", "tile.add", "row_max", "transpose", "INT8", "GetValidRow", "MX_A_DN", "load", "loads"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("tile.ad", "tile.add"),
        ("tile.usb", "tile.sub"),
        ("transpoze", "transpose"),
        ("GetValidRows", "GetValidRow"),
        ("MX_ADN", "MX_A_DN"),
        ("RowMax", "row_max"),
        ("tile.sum", ""),
        ("tile.subs", ""),
        ("row_min", ""),
        ("row_mix", ""),
        ("INT4", ""),
        ("loadds", "loads"),
        ("", ""),
    ],
)
def test_only_a_slip_of_the_pen_gets_a_suggestion(word, meant):
    assert suggestion(word, KNOWN) == meant


def test_two_candidates_give_no_suggestion():
    assert suggestion("stores", ["store", "storers"]) == suggestion("tile", ["Tile", "TILE"]) == ""


def test_swapped_letters_are_a_slip_wherever_they_stand():
    generator = random.Random(1)
    for _ in range(200):
        name = "".join(generator.sample("abcdefghijklmnop", generator.randint(2, 12)))
        at = generator.randrange(len(name) - 1)
        assert suggestion(name[:at] + name[at + 1] + name[at] + name[at + 2 :], [name]) == name
