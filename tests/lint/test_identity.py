import random

import pytest
from msgspec.structs import replace

from ptodoc.lint.identity import (
    Fault,
    FaultMatcher,
    faults_of,
    identical,
    partly_mended,
    reworded,
    same_subject,
)
from ptodoc.model.finding import Finding, Place

LACKS = "the page lacks add(a, b), add<N, M>(a), add(a, b, c)"


def worded(message):
    return Fault("add.md", "api/missing-overload", "", message, 0, by_message=True)


def finding(*subjects, line="text", message="wrong"):
    return Finding("backend/dtype-claim", Place("add.md"), message, "add", subjects=subjects, excerpt=line)


def new(findings, earlier):
    matcher = FaultMatcher(findings)
    matcher.excuse([fault for old in earlier for fault in faults_of(old)], identical, same_subject)
    return matcher.new()


@pytest.mark.parametrize(
    ("message", "is_old"),
    [
        ("the page lacks add(a, b), add<N, M>(a)", True),
        ("the page lacks add<N, M>(a), add(a, b, c)", True),
        ("the page lacks add(a, b, c)", True),
        ("the page lacks add(a, c)", False),
        ("the page lacks add(a, b), add(z)", False),
        ("the page repeats add(a, b, c)", False),
        (f"{LACKS}, add(z)", False),
    ],
)
def test_only_a_shorter_list_of_the_same_things_is_partly_mended(message, is_old):
    assert partly_mended(worded(message), worded(LACKS)) == is_old


@pytest.mark.parametrize(
    ("target", "types", "is_old"),
    [
        ("NPU", "`half`", True),
        ("NPU", "`half`, `int`", True),
        ("NPU", "`float`", False),
        ("CPU", "`int`", False),
    ],
)
def test_a_list_inside_a_message_may_shrink(target, types, is_old):
    message = "on {}, ADD accepts {}, which the list leaves out".format
    assert partly_mended(worded(message(target, types)), worded(message("NPU", "`int`, `half`"))) == is_old


@pytest.mark.parametrize(
    ("old", "message", "is_old"),
    [
        ("add takes 3 operands, this call passes 2", "add takes 3 operands, but this call gives 2", True),
        ("add takes 3 operands, this call passes 2", "add takes 4 operands, this call passes 2", False),
        ("on NPU, ADD rejects `half`", "ADD rejects half on NPU", True),
        ("on NPU, ADD rejects `half`", "on CPU, ADD rejects `half`", False),
        ("on NPU, ADD rejects `half`", "on NPU, ADD rejects `half`, `float`", False),
        ("on NPU, ADD accepts `half`, which the list leaves out", "on NPU, ADD rejects `half`", False),
        ("this link leads to docs/a.md", "this link leads to docs/b.md", False),
    ],
)
def test_a_reworded_message_names_nothing_new(old, message, is_old):
    assert reworded(worded(message), worded(old)) == is_old


@pytest.mark.parametrize("seed", range(20))
def test_a_finding_is_new_exactly_if_it_has_a_new_subject(seed):
    chance = random.Random(seed)
    before, after = (chance.sample("abcde", chance.randint(1, 4)) for _ in range(2))
    today = finding(*after, line=chance.choice(["text", "edited"]), message="said in other words")
    assert new([today], [finding(*before)]) == ([] if set(after) <= set(before) else [today])


def test_of_two_faults_with_one_subject_the_one_on_another_line_is_new():
    added, old = finding("half", line="added"), finding("half")
    assert new([added, old], [old]) == [added]


def test_a_difference_between_twins_is_one_fault_whichever_page_shows_it():
    old = replace(finding("Inputs", "Outputs"), filed_under="add_zh.md")
    assert new([replace(old, place=Place("add_zh.md"), subjects=("Outputs",))], [old]) == []
