import random

import pytest

from ptodoc.lint.overlap import said_once
from ptodoc.model.finding import Finding, Place
from ptodoc.model.rule import Rule

RULES = {"a/weak": Rule("warning", yields_to=("a/strong",)), "a/strong": Rule("error")}


@pytest.mark.parametrize("seed", range(20))
def test_a_finding_yields_only_to_one_that_shares_a_column_with_it(seed):
    chance = random.Random(seed)

    def findings(rule):
        starts = [chance.randint(1, 40) for _ in range(5)]
        return [Finding(rule, Place("a.md", 1, at, 1, at + chance.randint(1, 6)), "") for at in starts]

    def columns(finding):
        return set(range(finding.place.column, finding.place.end_column))

    weak, strong = findings("a/weak"), findings("a/strong")
    apart = [one for one in weak if not any(columns(one) & columns(other) for other in strong)]
    assert said_once([*weak, *strong], RULES) == [*apart, *strong]
