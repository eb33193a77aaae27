import codecs
import json
import os
import re
import resource
import signal
import subprocess
import sys

import pytest

GUIDE = "docs/guide.md"

# The signal arrives before the Nth file is put in place or moved.
KILLED = """
import os, sys
from ptodoc.cli.main import main
left = int(sys.argv.pop(1))
def counted(function):
    def call(source, target):
        global left
        if "project" in os.path.dirname(target).split(os.sep) and (left := left - 1) < 0:
            os.kill(os.getpid(), 9)
        function(source, target)
    return call
os.replace, os.rename = counted(os.replace), counted(os.rename)
main()
"""


def rename_in_source(project, old, new):
    for path in project.root.rglob("*.hpp"):
        path.write_text(re.sub(rf"\b{old}(?=\b|_IMPL)", new, path.read_text()))


def rename(project, *arguments):
    result = project.run("rename", "--jobs", "1", *arguments)
    assert result.exit_code == ("--diff" in arguments), result.output
    return result


@pytest.fixture
def renamed(listed):
    """TMIX is TSTIR in the header, and not yet in the docs."""
    page = "\n![TMIX](../figures/TMIX.svg)\n\n## `TMIX` and TMIX_ACC\n\nProse.\n"
    listed.write({"docs/ops/TMIX.md": listed.read("docs/ops/TMIX.md") + page})
    listed.write(
        {"docs/figures/TMIX.svg": "<svg><text>TMIX</text></svg>\n", "docs/figures/tmix.png": b"\0TMIX\xff"}
    )
    listed.write({GUIDE: codecs.BOM_UTF8 + b"# Guide\r\n\r\nSee [it](ops/TMIX.md#tmix-and-tmix_acc).\n"})
    rename_in_source(listed, "TMIX", "TSTIR")
    return listed


def test_everything_but_the_name_stays(renamed):
    def expected(data):
        return re.sub(rb"\btmix(?!_acc)", b"tstir", re.sub(rb"\bTMIX(?!_ACC)", b"TSTIR", data))

    before = renamed.contents()
    rename(renamed, "TMIX", "TSTIR")
    assert renamed.contents() == {
        expected(path.encode()).decode(): data if path.endswith(".png") else expected(data)
        for path, data in before.items()
    }
    assert renamed.findings("api,link/broken") == []
    assert "Nothing is left to rename" in rename(renamed, "TMIX", "TSTIR").stderr


def test_the_patch_does_what_the_command_does(renamed, scratch):
    before = renamed.contents()
    patch = rename(renamed, "TMIX", "TSTIR", "--diff").stdout_bytes
    assert renamed.contents() == before
    copy = scratch("copy").write(before)
    subprocess.run(["git", "apply"], input=patch, cwd=copy.root, check=True)
    rename(renamed, "TMIX", "TSTIR")
    assert copy.contents() == renamed.contents()


MENTIONS = [
    (
        "用TMIX实现, TMIX/TBLEND, TMIX-based, pto::TMIX(a)",
        "用TSTIR实现, TSTIR/TBLEND, TSTIR-based, pto::TSTIR(a)",
    ),
    ("`pto.tmix`, %a = tmix %b", "`pto.tstir`, %a = tstir %b"),
    ("`docs/ops/TMIX_zh.md`, <a href='ops/TMIX.md'>", "`docs/ops/TSTIR_zh.md`, <a href='ops/TSTIR.md'>"),
    ("TMIX_ACC, TMIX\\_ACC, TMIXED, MY_TMIX, TMIX_IMPL, pto.tmix.acc, tmix-acc", None),
    ("Op::TMIX, other::TMIX, pl.tmix, `npu/TMIX.hpp`, tests/tmix/, run -t tmix", None),
    ("https://example.invalid/v1/docs/ops/TMIX.md", None),
    ("TMIX is now TSTIR.", None),
]


def test_only_the_op_is_renamed(renamed):
    renamed.write(
        {GUIDE: "\n\n".join(old for old, _ in MENTIONS), "CHANGELOG.md": "Added [TMIX](docs/ops/TMIX.md)."}
    )
    renamed.write({"build.py": 'PAGES = ["docs/ops/TMIX.md"]\n'})
    told = re.findall(r"left: (\S+):", rename(renamed, "TMIX", "TSTIR").stderr)
    assert renamed.read(GUIDE).split("\n\n") == [new or old for old, new in MENTIONS]
    assert renamed.read("CHANGELOG.md") == "Added [TMIX](docs/ops/TSTIR.md)."
    assert renamed.read("build.py") == 'PAGES = ["docs/ops/TMIX.md"]\n'
    assert told == ["build.py:1", "CHANGELOG.md:1", *(f"{GUIDE}:{line}" for line in (9, 9, 11, 13))]


def test_a_name_keeps_the_separators_of_each_spelling(listed):
    page = "# pto.{}\n\n`pto.{}` and `pto.tmix`.\n\n    %a = {}.fast %b\n    {}(a, b)\n"
    listed.write({"docs/ops/more/tmix-acc.md": page.format("tmix.acc", "tmix_acc", "tmix.acc", "TMixAcc")})
    rename(listed, "TMIX_ACC", "TSTIR_IN")
    assert listed.read("docs/ops/more/tstir-in.md") == page.format(
        "tstir.in", "tstir_in", "tstir.in", "TSTIR_IN"
    )


NAMESAKES = """\
# Guide

{outer}

## Links

net::{inner}, [{inner}](ops/net/{inner}.md), [{outer}](ops/{outer}.md)

## Network

TPULL
"""


@pytest.mark.parametrize(("which", "operand"), [("outer", "int at"), ("inner", "T& peer")])
def test_a_namesake_is_left(listed, which, operand):
    names = {"outer": "TPULL", "inner": "TPULL"}
    listed.write({GUIDE: NAMESAKES.format(**names)})
    listed.write({"docs/ops/net/figures/net-TPULL.svg": "<svg/>"})
    assert "Write pto::TPULL or pto::net::TPULL" in listed.run("rename", "TPULL", "TFETCH").stderr
    listed.replace("include/ops.hpp", f"TPULL(T& dst, {operand}", f"TFETCH(T& dst, {operand}")
    assert (
        f"{GUIDE}:11: it may mean pto::TPULL or pto::net::TPULL" in rename(listed, "TPULL", "TFETCH").stderr
    )
    names[which] = "TFETCH"
    assert listed.read(GUIDE) == NAMESAKES.format(**names)
    assert listed.read(f"docs/ops/net/figures/net-{names['inner']}.svg") == "<svg/>"
    assert listed.findings("api,link/broken") == []
    assert "Nothing is left" in rename(listed, "TPULL", "TFETCH").stderr


def test_a_name_that_is_a_word_is_renamed_only_as_code(project):
    page = "# {0}: scale it\n\nTo scale it, call `{0}` or geo::{0}(), and not it.scale().\n\n```cpp\n{0}(scale);\n```\n"
    header = "namespace geo { void resize(int by); struct box { void scale(); }; }"
    member = "# scale\n\n`scale` is a member.\n"
    project.write({"box/scale.md": member})
    index = "- [{0}]({0}.md) - Will scale a box.\n"
    project.write({"ptodoc.toml": 'api.headers = ["geo.hpp"]', "geo.hpp": header})
    project.write({"scale.md": page.format("scale"), "index.md": index.format("scale")})
    for _ in range(2):
        rename(project, "scale", "resize")
    assert project.read("box/scale.md") == member
    assert (project.read("resize.md"), project.read("index.md")) == (
        page.format("resize"),
        index.format("resize"),
    )


@pytest.mark.parametrize("source_first", [True, False])
def test_regions_stay_valid(sample, source_first):
    if source_first:
        rename_in_source(sample, "TMUL", "TAMPLIFY")
    rename(sample, "TMUL", "TAMPLIFY")
    rename_in_source(sample, "TMUL", "TAMPLIFY")
    stale = [f["message"] for f in sample.report("--select", "generate/stale,link/broken")["findings"]]
    # Without the new name in the header, the order of an index cannot be worked out anew.
    assert [message for message in stale if source_first or "out of date" not in message] == []


def test_the_baseline_follows(renamed):
    rename_in_source(renamed, "TSTIR", "TMIX")
    renamed.replace("docs/ops/TMIX.md", "Prose.", "```cpp\nTMIX(dst);\n```")
    assert renamed.findings("api") == [("api/bad-call", "docs/ops/TMIX.md", 12)]
    renamed.run("baseline", "--select", "api")
    rename_in_source(renamed, "TMIX", "TSTIR")
    rename(renamed, "TMIX", "TSTIR")
    assert renamed.findings("api") == []


def test_links_follow_a_page_that_was_moved_by_hand(renamed):
    os.rename(renamed.root / "docs/ops/TMIX.md", renamed.root / "docs/ops/TSTIR.md")
    rename(renamed, "TMIX", "TSTIR")
    assert renamed.findings("api,link/broken") == []


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        (("TMIX", "TSTIR"), {"docs/ops/TSTIR_zh.md": "# Mine\n"}, "would replace docs/ops/TSTIR_zh.md"),
        (("TMIX", "TSTIR"), {GUIDE: b"TMIX \xff"}, "is not UTF-8"),
        (("TBLEND", "TMIX_ACC"), {}, "would replace"),
        (("TBLEND", "TNEW"), {"docs/ops/more/tnew.md": "# Mine\n"}, "TBLEND is still declared"),
        (("TMIX", "../TSTIR"), {}, "is not the name of an op"),
        (("TMIX", "TMIX"), {}, "two different names"),
        (("far::TMIX", "TSTIR"), {}, "has neither op"),
    ],
)
def test_a_refusal_changes_nothing(renamed, arguments, files, message):
    before = renamed.write(files).contents()
    result = renamed.run("rename", *arguments)
    assert (result.exit_code, message in result.stderr, renamed.contents()) == (2, True, before)


def test_a_read_only_file_stops_it_before_any_change(renamed):
    before = renamed.contents()
    (renamed.root / "mkdocs.yml").chmod(0o444)
    result = renamed.run("rename", "TMIX", "TSTIR")
    assert (result.exit_code, "mkdocs.yml is read-only" in result.stderr, renamed.contents()) == (
        2,
        True,
        before,
    )


def test_killed_before_any_step_it_ends_as_if_it_never_was(renamed, scratch):
    whole = scratch("whole").write(renamed.contents())
    rename(whole, "TMIX", "TSTIR")
    kills = 0
    while True:  # each run gets one step further than the last
        line = [sys.executable, "-c", KILLED, str(min(kills, 1)), "rename", "--jobs", "1", "TMIX", "TSTIR"]
        status = subprocess.run(line, cwd=renamed.root, capture_output=True, timeout=120).returncode
        if status != -signal.SIGKILL:
            break
        kills += 1
    assert (status, kills, renamed.contents()) == (0, 13, whole.contents())


def test_a_full_disk_loses_nothing(renamed, scratch):
    before = renamed.contents()
    whole = scratch("whole").write(before)
    rename(whole, "TMIX", "TSTIR")
    options = {
        "preexec_fn": lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (450, 450)
        ),  # only the manifest is larger
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }
    result = renamed.spawn("rename", "TMIX", "TSTIR", **options)
    assert (result.returncode, "cannot write docs/manifest.json" in result.stderr) == (2, True)
    assert renamed.contents().keys() == before.keys()
    rename(renamed, "TMIX", "TSTIR")
    assert renamed.contents() == whole.contents()


def test_check_suggests_the_command_and_removes_no_entry(renamed):
    findings = renamed.report("--select", "api")["findings"]
    advice = "If TMIX was renamed, run `ptodoc rename TMIX TSTIR`."
    assert [(f["help"], f["fix"]) for f in findings] == [(advice, None)] * 7  # 4 lists, 2 pages, 1 op


def test_an_op_with_another_signature_is_no_renaming(renamed):
    renamed.replace("include/ops.hpp", "TSTIR(T& dst, T& a, T& b", "TSTIR(T& dst, T& a, T& b, int turns")
    assert [f["help"] for f in renamed.report("--select", "api/unlisted-op")["findings"]] == [None] * 4


@pytest.mark.parametrize(("operands", "is_listed"), [("T& dst", False), ("T&... events", True)])
def test_a_signature_alone_is_too_little_for_an_old_or_an_empty_one(listed, operands, is_listed):
    declaration = "template <typename" + "..." * is_listed + f" T> PTO_INST void {{}}({operands});\n"
    listed.write({"docs/ops/TOLD.md": f"# TOLD\n\n```cpp\n{declaration.format('TOLD')}```\n"})
    listed.replace("include/ops.hpp", "namespace net", declaration.format("TFRESH") + "namespace net")
    if is_listed:
        listed.replace("docs/manifest.json", '"ops": [', '"ops": [{"op": "TOLD"},')
    findings = listed.report("--select", "api/missing-page")["findings"]
    assert [f["help"] for f in findings] == ["`ptodoc generate` writes one."]


def test_diff_suggests_the_command_for_the_likest_names(listed):
    listed.commit()
    rename_in_source(listed, "TMIX", "TMIXED")
    rename_in_source(listed, "TBLEND", "TBLENDED")
    ops = json.loads(listed.run("diff", "HEAD", "--format", "json").stdout)["ops"]
    assert {op["op"]: op["renamed_from"] for op in ops if op["change"] == "added"} == {
        "TMIXED": "TMIX",
        "TBLENDED": "TBLEND",
    }
    assert "`ptodoc rename TMIX TMIXED`" in listed.run("diff", "HEAD").stdout
