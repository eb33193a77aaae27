import pytest

REGION = "docs/en/ops/TMUL.md"


def test_what_no_compile_leaves_out_of_a_rule_is_counted_and_listed(sample):
    arguments = ("--select", "generate/stale", "--no-compile", REGION)
    line = sample.read(REGION).split("\n").index("<!-- ptodoc:dtypes TMUL -->") + 1
    report = sample.report(*arguments, "--unchecked")
    assert [(u["rule"], u["path"], u["line"]) for u in report["unchecked"]] == [
        ("generate/stale", REGION, line)
    ]
    assert sample.report(*arguments)["summary"]["unchecked"] == 1
    assert "unchecked: 1" in sample.run("check", *arguments).stdout
    listed = sample.run("check", *arguments, "--unchecked").stdout
    assert listed.startswith(f"unchecked[generate/stale]: {REGION}:{line}: --no-compile leaves out")


@pytest.mark.parametrize(("rules", "skipped"), [("example", []), ("example/compile-error",) * 2])
def test_a_rule_that_no_compile_leaves_out_is_counted_and_if_named_skipped(sample, rules, skipped):
    report = sample.report("--select", f"text/eof,{rules}", "--no-compile")
    assert report["summary"]["rules_left_out"] == 1
    assert [skip["rule"] for skip in report["skipped"]] == ([skipped] if skipped else [])
