import codecs
import json
import random
import re

import pytest

from ptodoc.analysis.lists import listed_summaries
from ptodoc.generate.diagram import is_untouched

RULE = "api/unlisted-op"
MANIFEST, INDEX, CHINESE = "docs/manifest.json", "docs/ops/README.md", "docs/ops/README_zh.md"
FILES = (MANIFEST, INDEX, CHINESE, "mkdocs.yml", "STATUS.md")


def found(project, rules=RULE):
    return [(f["path"], f["op"], f["fix"]) for f in project.report("--select", rules)["findings"]]


def fix(project, *options):
    return project.findings(RULE, "--fix", *options)


def drop(project, path, name):
    text = project.read(path)
    if path == MANIFEST:
        entries = [each for each in json.loads(text)["ops"] if each["op"] != name]
        text = json.dumps({"ops": entries}, indent=2, ensure_ascii=False) + "\n"
    else:
        text = re.sub(rf".*\b{name}\b.*\n", "", text, count=1)
    project.write({path: text.encode()})


def declare(project, name, operands="T& dst, T& a, T& b", page=True):
    op = f"template <typename T> PTO_INST void {name}({operands}) {{ TMIX_IMPL(dst, dst, dst); }}\n"
    project.replace("include/ops.hpp", "namespace net", f"{op}namespace net")
    project.write({f"docs/ops/{name}{suffix}.md": f"# {name}\n" for suffix in ("", "_zh") if page})


def only_list(project, path, text):
    settings = project.read("ptodoc.toml").partition("[lists]")[0]
    project.write({"ptodoc.toml": f'{settings}lists.only = {{ path = "{path}", namespaces = ["pto"] }}\n'})
    return project.write({path: text.encode()})


def test_complete_lists_have_no_findings(listed):
    report = listed.report("--select", RULE, "--unchecked")
    assert (report["findings"], report["skipped"], report["unchecked"]) == ([], [], [])


@pytest.mark.parametrize("seed", range(8))
def test_a_dropped_entry_comes_back_byte_for_byte(listed, seed):
    chance = random.Random(seed)
    name, lacking = chance.choice(["TBLEND", "TMIX", "TMIX_ACC"]), chance.sample(FILES[1:], 3)
    listed.replace("mkdocs.yml", "  # first", "")

    def restyled(path):
        data = listed.read(path).encode()
        return codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n") if seed % 2 else data

    whole = {path: restyled(path) for path in FILES}
    for path in lacking:
        drop(listed, path, name)
    listed.write({path: restyled(path) for path in FILES})
    assert {(op, kind) for _, op, kind in found(listed)} == {(name, "safe")}
    assert fix(listed) == []
    assert {path: listed.read(path).encode() for path in FILES} == whole


def test_a_manifest_takes_its_words_from_the_other_lists(listed):
    whole = listed.read(MANIFEST)
    drop(listed, MANIFEST, "TBLEND")
    assert (found(listed), fix(listed)) == ([(MANIFEST, "TBLEND", "safe")], [])
    assert listed.read(MANIFEST) == whole


def test_twins_are_one_finding(listed):
    drop(listed, INDEX, "TMIX")
    drop(listed, CHINESE, "TMIX")
    assert found(listed) == [(INDEX, "TMIX", "safe")]


def test_an_op_without_a_page_is_one_finding(listed):
    declare(listed, "TSTIR", page=False)
    assert listed.findings(f"{RULE},api/missing-page") == [("api/missing-page", "include/ops.hpp", 13)]


def test_where_pages_are_not_asked_for_the_manifest_is_still_complete(listed):
    declare(listed, "TSTIR", page=False)
    listed.replace("ptodoc.toml", "[lists]", 'rules."api/missing-page" = "off"\n[lists]')
    assert found(listed) == [
        ("STATUS.md", "TSTIR", None),
        (MANIFEST, "TSTIR", "unsafe"),
        (INDEX, "TSTIR", None),
        ("mkdocs.yml", "TSTIR", None),
    ]


def test_a_guessed_group_is_unsafe_and_nothing_else_is_invented(listed):
    declare(listed, "TMIXED")
    assert found(listed) == [
        ("STATUS.md", "TMIXED", "safe"),
        (MANIFEST, "TMIXED", "unsafe"),
        (INDEX, "TMIXED", "unsafe"),
        ("mkdocs.yml", "TMIXED", "unsafe"),
    ]
    assert fix(listed, "--unsafe-fixes") == []
    entry = {"op": "TMIXED", "category": "Arithmetic", "summary_en": "", "summary_zh": "", "notes": []}
    assert entry in json.loads(listed.read(MANIFEST))["ops"]
    assert "\n- [TMIXED](TMIXED.md)\n" in listed.read(INDEX)
    assert "| [`TMIXED`](docs/ops/TMIXED.md)     | Yes | TODO |\n" in listed.read("STATUS.md")

    listed.replace(MANIFEST, '"summary_en": ""', '"summary_en": "Stirs."')
    listed.replace(MANIFEST, '"summary_zh": ""', '"summary_zh": "搅动。"')
    assert (found(listed), fix(listed)) == ([(INDEX, "TMIXED", "safe")], [])
    assert "\n- [TMIXED](TMIXED.md) - Stirs.\n" in listed.read(INDEX)
    assert "\n- [TMIXED](TMIXED_zh.md)：搅动。\n" in listed.read(CHINESE)


def test_every_list_guesses_alike(listed):
    declare(listed, "TPULLED", "T& dst, int at")
    listed.replace("mkdocs.yml", "TPULL: ops/TPULL.md", "TPOKE: ops/TPOKE.md")
    declare(listed, "TPOKE")
    listed.replace(MANIFEST, '"ops": [', '"ops": [{"op": "TPOKE", "category": "Memory"},')
    findings = listed.report("--select", RULE)["findings"]
    guesses = {f["path"]: f["help"] for f in findings if f["op"] == "TPULLED" and f["help"]}
    advice = "The fix guesses its group: no list gives it a group, and TPULL is most like it."
    assert guesses == dict.fromkeys((MANIFEST, INDEX, "mkdocs.yml"), advice)


def test_a_group_of_another_kind_is_only_a_hint(listed):
    listed.replace("mkdocs.yml", "- TMIX: ops/TMIX.md\n", "- TMIX: ops/TMIX.md\n  - Fused:\n")
    listed.replace("mkdocs.yml", "TMIX_ACC.md\n", "TMIX_ACC.md\n      - TMIXED: ops/TMIXED.md\n")
    declare(listed, "TMIXED")
    assert found(listed) == [
        ("STATUS.md", "TMIXED", "safe"),
        (MANIFEST, "TMIXED", "unsafe"),
        (INDEX, "TMIXED", "unsafe"),
    ]


def test_a_group_that_a_list_lacks_gets_no_fix(listed):
    drop(listed, "mkdocs.yml", "Moving")
    drop(listed, "mkdocs.yml", "TPULL")
    assert found(listed) == [("mkdocs.yml", "TPULL", None)]


def test_a_namesake_does_not_stand_in_and_unknown_support_is_left_blank(listed):
    row = "| [`TPULL`](docs/ops/net/TPULL.md)   |     |      |\n"
    whole = listed.read("STATUS.md")
    listed.replace("STATUS.md", row, "")
    # The list may not be meant for that namespace, and would show the name twice.
    assert (found(listed), fix(listed, "--unsafe-fixes")) == ([("STATUS.md", "TPULL", "unsafe")], [])
    assert listed.read("STATUS.md") == whole


def test_very_many_missing_ops_are_entered_in_one_run(listed):
    for number in range(70):
        declare(listed, f"TMIX{number}")
    assert fix(listed, "--unsafe-fixes") == []
    assert len(json.loads(listed.read(MANIFEST))["ops"]) == 74


FORMS = {
    "names": ("ops.yml", "ops: [TBLEND, {TMIX, }TMIX_ACC, TPULL]\n"),
    "block": ("ops.yml", "- TBLEND  # first\n{- TMIX\n}- TMIX_ACC\n- TPULL"),
    "mappings": (
        "ops.yml",
        "- name: TBLEND\n  brief: >\n    Blends.\n  tags:\n  - a\n  rank: 1\n"
        '{- name: TMIX\n  brief: ""\n  tags: []\n  rank: null\n}- name: TMIX_ACC\n- name: TPULL\n',
    ),
    "nav": ("nav.yml", "nav:\n- ops/TBLEND.md\n{- ops/TMIX.md\n}- ops/TMIX_ACC.md\n- ops/TPULL.md\n"),
    "loose": ("ops.md", "* `TBLEND`\n\n    More.\n\n{* `TMIX`\n\n}* `TMIX_ACC`\n\n* `TPULL`\n"),
    "quoted": (
        "ops.md",
        "> |Op|IR|Note|\n> |-|-|-|\n> |TBLEND|`pto.tblend`|old|\n{> |TMIX|`pto.tmix`| |\n}> |TMIX_ACC|`pto.tmix_acc`|x|\n> |TPULL|`pto.tpull`|x|",
    ),
    "shared": (
        "ops.md",
        "- [TBLEND](./docs/ops/TBLEND.md)\n{- [TMIX](./docs/ops/TMIX.md)\n}- [TMIX_ACC](./docs/ops/TMIX_ACC.md), [TPULL](./docs/ops/TPULL.md)\n",
    ),
}


@pytest.mark.parametrize(("path", "text"), FORMS.values(), ids=FORMS)
def test_an_entry_is_written_as_its_neighbours_are(listed, path, text):
    only_list(listed, path, re.sub(r"\{[^}]*\}", "", text))
    assert (found(listed), fix(listed)) == ([(path, "TMIX", "safe")], [])
    assert listed.read(path) == re.sub("[{}]", "", text)


def test_a_summary_stays_text_in_each_format(listed):
    summary = 'Gives a | b: "both" # sides.'
    listed.replace(MANIFEST, '"Mixes."', json.dumps(summary))
    lists = 'table.path = "all.md"\nother.path = "all.yml"\n'
    listed.replace("ptodoc.toml", "nav =", f"{lists}nav =")
    names = ("TBLEND", "TMIX_ACC", "TPULL")
    listed.write(
        {"all.md": "| Op | Summary |\n| - | - |\n" + "".join(f"| {name} | It. |\n" for name in names)}
    )
    listed.write({"all.yml": "".join(f"- op: {name}\n  summary: It.\n" for name in names)})
    assert fix(listed) == []
    assert '| TMIX | Gives a \\| b: "both" # sides. |' in listed.read("all.md")
    assert f"- op: TMIX\n  summary: {json.dumps(summary)}\n" in listed.read("all.yml")


def undeclare(project, name):
    project.write(
        {"include/ops.hpp": re.sub(rf".*\b{name}(?:_IMPL)?\(.*\n", "", project.read("include/ops.hpp"))}
    )


@pytest.mark.parametrize("keeps_pages", [True, False])
def test_an_entry_for_a_gone_op_is_removed_only_on_request(listed, keeps_pages):
    undeclare(listed, "TMIX")
    for suffix in () if keeps_pages else ("", "_zh"):
        (listed.root / f"docs/ops/TMIX{suffix}.md").unlink()
    assert found(listed) == [
        (path, "TMIX", "unsafe") for path in ("STATUS.md", MANIFEST, INDEX, "mkdocs.yml")
    ]
    whole = {path: listed.read(path) for path in FILES}
    assert fix(listed, "--unsafe-fixes") == []
    fixed = {path: listed.read(path) for path in FILES}
    for path in FILES:
        drop(listed.write({path: whole[path].encode()}), path, "TMIX")
    assert fixed == {path: listed.read(path) for path in FILES}


@pytest.mark.parametrize(
    "text", ["# TMIX\n\n`pto.tmix` is an op of the IR.\n", "<!-- ptodoc: planned -->\n{page}"]
)
def test_an_op_that_claims_no_header_is_not_gone(listed, text):
    undeclare(listed, "TMIX")
    text = text.format(page=listed.read("docs/ops/TMIX.md"))
    listed.write({"docs/ops/TMIX.md": text, "docs/ops/TMIX_zh.md": text})
    assert found(listed) == []


def test_other_rows_and_links_are_no_ops(listed):
    listed.replace(
        INDEX, "- [TMIX]", "- [Conventions](rules.md) - Read first.\n- See below\n- TMIXES-like ops\n- [TMIX]"
    )
    listed.write({"STATUS.md": listed.read("STATUS.md") + "| Total | 5 | 3 |\n"})
    assert found(listed) == []


def test_omitted_names_may_be_absent_or_present(listed):
    drop(listed, MANIFEST, "TMIX")
    listed.replace(MANIFEST, '"ops": [', '"ops": [{"op": "TPAPER"},')
    assert found(listed) == [(MANIFEST, "TPAPER", "unsafe"), (MANIFEST, "TMIX", "safe")]
    listed.replace("ptodoc.toml", '.json",', '.json", omit = ["TMIX", "TPAPER"],')
    assert found(listed) == []


def test_a_list_that_is_not_there_is_told_of_unless_it_is_optional(listed):
    (listed.root / MANIFEST).unlink()
    skipped = listed.report("--select", RULE)["skipped"]
    assert [each["reason"] for each in skipped] == [f"there is no {MANIFEST}: correct `lists.manifest.path`"]
    listed.replace("ptodoc.toml", '.json",', '.json", optional = true,')
    assert listed.report("--select", RULE)["skipped"] == []


def test_an_optional_page_that_names_few_ops_is_no_list(listed):
    for number in range(30):
        declare(listed, f"TMIX{number}")
    only_list(listed, "ops.md", "- [TMIX](docs/ops/TMIX.md)\n").replace(
        "ptodoc.toml", '.md", n', '.md", optional = true, n'
    )
    report = listed.report("--select", RULE, "--unchecked")
    assert (report["findings"], [each["path"] for each in report["unchecked"]]) == ([], ["ops.md"])


def test_a_broken_manifest_is_named_with_its_line(listed):
    listed.replace(MANIFEST, "},", "}")
    result = listed.run("check", "--select", RULE)
    assert (result.exit_code, f"error: {MANIFEST}:10:" in result.stderr) == (2, True)


def test_the_manifest_describes_an_op_before_the_index_does(listed):
    listed.replace(INDEX, "Mixes.", "Other words.")
    said = listed.get(listed_summaries, "pto::TMIX")
    assert said == {"en": "Mixes.", "zh": "搅拌。"}


def test_generate_enters_a_new_op_and_rename_carries_it_on(listed):
    declare(listed, "TMIXED", "Tile& dst, Tile& src", page=False)
    listed.replace("include/ops.hpp", "namespace pto {", "namespace pto {\nusing Tile = int;")
    head = "template <typename T> PTO_INST void TMIXED"
    listed.replace("include/ops.hpp", head, f"/// @brief Stirs.\n{head}")
    told = listed.run("generate", "--no-compile").stderr
    assert re.findall(r"(\S+):\d+: check the group of TMIXED", told) == [MANIFEST, INDEX, "mkdocs.yml"]
    assert "\n- [TMIXED](TMIXED.md) - Stirs.\n" in listed.read(INDEX)
    assert "\n- [TMIXED](TMIXED_zh.md)\n" in listed.read(CHINESE)
    assert found(listed) == []

    listed.replace("include/ops.hpp", "TMIXED", "TMIXES")
    assert listed.run("rename", "TMIXED", "TMIXES").exit_code == 0
    assert is_untouched(listed.read("docs/ops/figures/TMIXES.svg"))
    assert listed.findings(f"{RULE},generate/stale,link/broken", "--no-compile") == []


def test_a_new_entry_does_not_copy_its_neighbours_empty_link(listed):
    rows = "| [`TBLEND`](docs/ops/TBLEND.md) |\n| [`TMIX`](docs/ops/TMIX.md) |\n| [`TMIX_ACC`]() |\n"
    only_list(listed, "ops.md", f"| Op |\n| --- |\n{rows}")
    assert fix(listed) == []
    assert listed.read("ops.md").endswith(f"{rows}| [`TPULL`](docs/ops/TPULL.md) |\n")


@pytest.mark.parametrize("name", ["[`TPULL `]()", "[` TPULL`]()", "[ TPULL ]()"])
def test_spaces_around_a_name_do_not_hide_its_entry(listed, name):
    rows = "".join(f"| {each} |\n" for each in ("`TBLEND`", "`TMIX`", "`TMIX_ACC`", name))
    only_list(listed, "ops.md", f"| Op |\n| --- |\n{rows}")
    assert found(listed) == []


@pytest.mark.parametrize(
    ("body", "options", "kind", "cell"),
    [("", (), "safe", "Yes"), ("", ("--no-compile",), "unsafe", "Yes"), ("lacking(a);", (), "safe", "")],
)
def test_a_yes_in_a_new_entry_needs_a_call_that_compiles(listed, body, options, kind, cell):
    listed.replace("ptodoc.toml", "[lists]", "dtypes.recipes = [{ '.*' = '$dtype' }]\n[lists]")
    listed.replace("include/ops.hpp", "T& b) { dst = a; }", f"T& b) {{ {body} }}")
    drop(listed, "STATUS.md", "TMIX")
    assert [each["fix"] for each in listed.report("--select", RULE, *options)["findings"]] == [kind]
    fix(listed, "--unsafe-fixes", *options)
    assert re.search(r"TMIX\.md\) *\|(.*?)\|", listed.read("STATUS.md"))[1].strip() == cell
