import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`ops.yaml` (2 entries)", ["this counts 2, and ops.yaml has 3"]),
        ("`ops.yaml` 共有 4 条。", ["this counts 4, and ops.yaml has 3"]),
        ("`ops.hpp` declares 3 ops.", ["this counts 3, and ops.hpp has 2"]),
        (
            "`ops.yaml` has 3 entries, `bad.json` has 9 entries, and `ops.hpp` (2 unique instruction APIs).",
            [],
        ),
        ("There are three modes:\n\n- up\n  - fast\n- down\n", ["this counts 3, and the list below has 2"]),
        (
            "有以下三种模式：\n\n| a | b |\n|-|-|\n| 1 | x |\n| 2 | y |\n",
            ["this counts 3, and the list below has 2"],
        ),
        (
            "## Ops (3)\n\n- a\n- b\n\n## Moves (3 ops)\n\n- a\n- b\n",
            ["this counts 3, and the list below has 2"],
        ),
        ("It has two modes:\n\n1. up\n2. down\n\nIt has three modes:\n\n- `up`, `down`\n- `off`\n", []),
        *(
            (f"It keeps {amount}:\n\n- a\n- b\n", [])
            for amount in (
                "15–17 rows",
                "3 to 5 rows",
                "~7 rows",
                "up to 9 rows",
                "1,024 rows",
                "17 decimal digits",
            )
        ),
        ("它保留 3~5 个版本：\n\n- a\n- b\n", []),
        ("It maps to three modes:\n\n- a\n- b\n", ["this counts 3, and the list below has 2"]),
        ("It has 12 plots arranged as:\n\n- rows\n- columns\n", []),
        ("It takes two steps:\n\n1. a\n  - fast\n  - slow\n2. b\n", []),
        ("It takes three steps:\n\n1. a\n2. b\n\n```\nb\n```\n\n3. c\n", []),
    ],
)
def test_counts(project, text, expected):
    project.write({"ptodoc.toml": 'api.headers = ["ops.hpp"]', "ops.hpp": "void f(); void f(int); void g();"})
    project.write({"ops.yaml": "version: 1\nops: [a, b, c]\n", "bad.json": "[", "a.md": text.encode()})
    assert [each["message"] for each in project.report("--select", "api/wrong-count")["findings"]] == expected


@pytest.mark.parametrize(
    ("count", "expected"), [(1, [("this counts 1, and ops.hpp has at least 2", None)]), (2, []), (3, [])]
)
def test_a_header_may_have_more_ops_behind_a_condition(project, count, expected):
    project.write({"ptodoc.toml": 'api.headers = ["ops.hpp"]', "a.md": f"`ops.hpp` declares {count} ops."})
    project.write({"ops.hpp": "void f();\nvoid g();\n#ifdef EXTRAS\nvoid h();\n#endif\n"})
    findings = project.report("--select", "api/wrong-count")["findings"]
    assert [(each["message"], each["fix"]) for each in findings] == expected
