import random

from pathspec import GitIgnoreSpec

from ptodoc.model.patterns import configured

PIECES = ["a", "b", "*", "**", "?", "*.md", "[ab]", "(?P<x>", "a|b", "\\#"]


def test_the_quick_refusal_agrees_with_pathspec():
    generator = random.Random(1)
    names = ["a", "b", "a.md", "(xP<x>", "a|b", "#"]
    verdicts = set()
    for _ in range(300):
        lines = [
            generator.choice(["", "", "/", "!"])
            + "/".join(generator.choices(PIECES, k=generator.randint(1, 3)))
            + generator.choice(["", "/"])
            for _ in range(generator.randrange(4))
        ]
        ours, theirs = configured(lines), GitIgnoreSpec.from_lines(lines)
        for _ in range(10):
            path = "/".join(generator.choices(names, k=generator.randint(1, 3))) + generator.choice(["", "/"])
            assert ours.verdict(path) == theirs.check_file(path).include, (lines, path)
            verdicts.add(ours.verdict(path))
    assert verdicts == {True, False, None}
