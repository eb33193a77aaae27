import json
import random
import zlib

import pytest

from ptodoc.lint.baseline import FILE

RULE = "text/trailing-space"
PAGE = "# Guide\n\nOne \n\nTwo\n"


def lines(project, *arguments):
    return [(path, line) for _, path, line in project.findings(RULE, *arguments)]


def record(project, *arguments):
    result = project.run("baseline", "--jobs", "1", *arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def adopted(project):
    record(project.write({"guide.md": PAGE.encode()}))
    return project


def test_check_picks_the_baseline_up(adopted):
    assert adopted.run("check", "--strict").exit_code == 0
    assert adopted.report()["summary"]["in_baseline"] == 1
    assert lines(adopted, "--no-baseline") == [("guide.md", 3)]


def test_the_first_format_is_still_read(project):
    """Written by the first release. Never update this text."""
    stored = '{"ptodoc-baseline": 1}\n["guide.md", "text/trailing-space", "old wording", 1109508113]\n'
    project.write({"guide.md": b"# Guide\n\nTwo \n\nOne \n", FILE: stored})
    assert lines(project) == [("guide.md", 3)]


@pytest.mark.parametrize(
    ("page", "new"),
    [
        ("Intro\n\n" + PAGE, []),
        (PAGE.replace("Two", "Three"), []),
        (PAGE.replace("One", "One more"), []),
        ("\ufeff" + PAGE.replace("\n", "\r\n"), []),
        (PAGE + "\nOne \n", [7]),
        ("Zero \n\n" + PAGE, [1]),
    ],
)
def test_an_entry_excuses_its_own_fault_and_no_other(adopted, page, new):
    adopted.write({"guide.md": page.encode()})
    assert lines(adopted) == [("guide.md", line) for line in new]


def test_an_entry_follows_a_moved_page_but_not_a_copy(adopted):
    adopted.write({"copy.md": PAGE.encode()})
    assert lines(adopted) == [("copy.md", 3)]
    (adopted.root / "guide.md").unlink()
    assert lines(adopted) == []


def test_fixed_entries_are_counted_and_pruned_and_nothing_new_is_recorded(adopted):
    adopted.write({"guide.md": b"# Guide\n", "new.md": b"New \n"})
    assert adopted.report()["summary"]["fixed_since_baseline"] == 1
    assert "baseline --prune" in adopted.run("check").stdout
    assert "0 added, 1 dropped" in record(adopted, "--prune")
    adopted.write({"guide.md": PAGE.encode()})
    assert lines(adopted) == [("guide.md", 3), ("new.md", 1)]


@pytest.mark.parametrize("prune", [(), ("--prune",)])
def test_rules_that_did_not_run_keep_their_entries(adopted, prune):
    stored = adopted.read(FILE) + '["z.md", "future/rule", "from a later release", 0]\n'
    adopted.write({FILE: stored})
    assert adopted.report("--select", "text/eof")["summary"]["fixed_since_baseline"] == 0
    record(adopted, "--select", "text/eof", *prune)
    assert adopted.read(FILE) == stored


def test_fix_mends_only_what_check_reports(adopted):
    adopted.write({"guide.md": (PAGE + "\nThree \n").encode()})
    assert lines(adopted, "--fix") == []
    assert adopted.read("guide.md") == PAGE + "\nThree\n"


def test_a_conflict_stops_check_and_prune_resolves_it(adopted):
    stored = adopted.read(FILE)
    header, entry = stored.splitlines(keepends=True)
    adopted.write({FILE: f"{header}<<<<<<< HEAD\n{entry}=======\n{entry}>>>>>>> topic\n"})
    result = adopted.run("check")
    assert (result.exit_code, "baseline --prune" in result.stderr) == (2, True)
    record(adopted, "--prune")
    assert adopted.read(FILE) == stored


@pytest.mark.parametrize(
    ("stored", "complaint"),
    [
        ('{"ptodoc-baseline": 3}\n{"another": "shape"}\n', "Upgrade ptodoc"),
        ('{"ptodoc-baseline": 1}\n["guide.md", 3]\n', f"{FILE}:2: not an entry"),
        ('["guide.md", "text/eof", "m", 0]\n', "version is missing"),
    ],
)
@pytest.mark.parametrize("command", ["check", "baseline"])
def test_a_file_that_cannot_be_read_is_refused_and_kept(project, stored, complaint, command):
    result = project.write({FILE: stored, "guide.md": "# Guide\n"}).run(command)
    assert (result.exit_code, complaint in result.stderr) == (2, True)
    assert project.read(FILE) == stored


def test_the_file_is_sorted_ascii_and_keeps_its_line_ends(project):
    record(project.write({"指南.md": "一 \n".encode(), "b.md": b"b \n\n"}))
    stored = project.read(FILE)
    assert stored.isascii()
    assert [line.split('"')[3] for line in stored.splitlines()[1:]] == ["text/eof", RULE, RULE]
    project.write({FILE: stored.replace("\n", "\r\n").encode()})
    record(project)
    assert project.read(FILE) == stored.replace("\n", "\r\n")


def test_two_branches_that_prune_merge_cleanly(project):
    project.git("init", "-qb", "main")
    record(project.write({f"{name}.md": b"Text \n" for name in "abc"}))
    project.commit()
    for name in "ac":
        project.git("switch", "-qc", name, "main")
        record(project.write({f"{name}.md": b"Text\n"}), "--prune")
        project.git("commit", "-qam", name)
    project.git("merge", "-q", "--no-edit", "a")
    assert "holds 1 finding: 0 added, 0 dropped" in record(project)


@pytest.mark.parametrize("seed", range(5))
def test_shuffling_lines_hides_no_new_fault_and_revives_no_old_one(project, seed):
    chance = random.Random(seed)
    old = [f"word{chance.randrange(8)}{chance.choice(['', ' '])}\n" for _ in range(30)]
    record(project.write({"guide.md": "".join(old).encode()}))
    fresh = [f"fresh{number} \n" for number in range(3)]
    page = chance.sample(old + fresh, k=33)
    project.write({"guide.md": "".join(page).encode()})
    assert [page[line - 1] for _, line in lines(project)] == [line for line in page if line in fresh]


def test_a_baseline_of_every_rule_also_serves_a_run_that_does_not_compile(sample):
    """There api/bad-call reports what otherwise yields to example/compile-error."""
    rules = "api/bad-call,example/compile-error"
    example = '#include "pto/ops.hpp"\nvoid run(int dst) { pto::TADD(dst); }'
    sample.write({"docs/en/ops/TADD.md": f"# TADD\n\n```cpp\n{example}\n```\n"})
    if sample.report("--select", rules)["skipped"]:
        pytest.skip("there is no C++ standard library")
    assert [rule for rule, _, _ in sample.findings(rules)] == ["example/compile-error"]
    assert [rule for rule, _, _ in sample.findings(rules, "--no-compile")] == ["api/bad-call"]
    record(sample, "--select", rules)
    record(sample, "--select", rules, "--prune")
    for arguments in ((), ("--no-compile",)):
        report = sample.report("--select", rules, *arguments)
        assert (report["findings"], report["summary"]["fixed_since_baseline"]) == ([], 0)


def test_a_long_report_points_to_the_baseline_until_there_is_one(project):
    def hinted(lines):
        return "ptodoc baseline" in project.write({"guide.md": b"Fault \n\n" * lines}).run("check").stdout

    assert (hinted(3), hinted(60)) == (False, True)
    record(project)
    assert not hinted(120)


def test_a_first_format_entry_outlives_a_rewording_but_excuses_no_other_fault_on_its_line(project):
    line = "See [a](a.md) and [b](b.md)."
    entry = ["guide.md", "link/broken", "a link leads to a.md, which does not exist here"]
    entry.append(zlib.crc32(line.replace(" ", "").encode()))
    project.write(
        {"guide.md": f"{line}\n", "b.md": "B\n", FILE: f'{{"ptodoc-baseline": 1}}\n{json.dumps(entry)}\n'}
    )
    assert project.findings("link/broken") == []
    (project.root / "b.md").rename(project.root / "a.md")
    assert project.findings("link/broken") == [("link/broken", "guide.md", 1)]


def test_the_second_format_is_still_read(project):
    """Never update this text."""
    stored = '{"ptodoc-baseline": 2}\n["guide.md", "link/broken", "", "a.md", 0]\n'
    project.write({"guide.md": "See [a](a.md).\n\nSee [b](b.md).\n", FILE: stored})
    assert project.findings("link/broken") == [("link/broken", "guide.md", 3)]


def test_check_and_baseline_give_the_same_counts(project):
    project.write({"a.md": b"One \n\n[x](x.md) [y](y.md)\n\n", "b.md": b"Two \n"})
    found = len(project.report()["findings"])
    assert f"holds {found} findings" in record(project)
    assert project.report()["summary"]["in_baseline"] == found == 5
    project.write({"a.md": b"One\n"})
    assert project.report()["summary"]["fixed_since_baseline"] == 4
    assert "holds 1 finding: 0 added, 4 dropped" in record(project, "--prune")


def test_entries_of_other_paths_do_not_count_as_fixed(adopted):
    adopted.write({"other.md": "Other\n"})
    assert "--prune" not in adopted.run("check", "other.md").stdout


def test_an_entry_follows_a_page_whose_links_were_adapted_to_its_move(project):
    record(project.write({"guide.md": "See [a](a.md).\n"}))
    (project.root / "guide.md").unlink()
    assert project.write({"docs/guide.md": "See [a](../a.md).\n"}).findings("link/broken") == []


def test_a_deleted_page_leaves_no_excuse_to_a_page_that_was_there(project):
    record(project.write({"a.md": b"A\n\n", "b.md": b"B \n"}))
    (project.root / "a.md").unlink()
    assert project.write({"b.md": b"B \n\n"}).findings("text") == [("text/eof", "b.md", 2)]


def test_a_long_table_of_reworded_entries_stays_excused(project):
    rows = {f"{number}.md": f"[a]({number}.md)" for number in range(300)}
    entries = [
        json.dumps(
            [
                "guide.md",
                "link/broken",
                f"a link leads to {name}, which does not exist",
                zlib.crc32(row.encode()),
            ]
        )
        for name, row in reversed(rows.items())
    ]
    project.write(
        {"guide.md": "\n\n".join(rows.values()), FILE: "\n".join(['{"ptodoc-baseline": 1}', *entries])}
    )
    assert project.findings("link/broken") == []


def test_a_first_format_entry_says_that_it_may_cover_a_second_error(sample):
    page, message = "docs/en/ops/TADD.md", "this example does not compile: `nope` is not declared"
    sample.replace(page, "TADD(out, a, b);", "TADD(out, a, nope);\n    TADD(out, a, later);")
    entry = f'["{page}", "example/compile-error", "{message}", 0]'
    sample.write({"ptodoc-baseline.jsonl": f'{{"ptodoc-baseline": 1}}\n{entry}\n'})
    report = sample.report("--select", "example", "--unchecked", page)
    assert (report["findings"], ["version 1" in each["reason"] for each in report["unchecked"]]) == (
        [],
        [True],
    )
