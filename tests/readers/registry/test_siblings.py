"""The assembler and the intrinsics, in checkouts of their own."""

import json
import shutil

import pytest

from ptodoc.readers.registry.pins import read_pinning
from ptodoc.readers.registry.siblings import read_assembler

TABLEGEN = "compiler/assembler/Ops.td"
NEEDING = ["registry/matrix-cell", "registry/matrix-row", "registry/wrong-lowering"]


@pytest.fixture
def apart(sample, scratch):
    """The sample without its assembler and headers, and the options that bring them back."""
    assembler, library = scratch("assembler"), scratch("library")
    assembler.write({TABLEGEN: sample.read(TABLEGEN)})
    shutil.move(sample.root / "include", library.root)
    library.write({"ptodoc.toml": sample.read("ptodoc.toml").split("\n", 1)[1]})
    library.replace("ptodoc.toml", "", 'extends = "pto"\n')
    (sample.root / TABLEGEN).unlink()
    sample.write({"ptodoc.toml": 'extends = ["pto", "compiler.toml"]\n'})
    options = ("--source", f"ptoas={assembler.root}", "--source", f"pto-isa={library.root}")
    return sample, assembler, options


def test_tablegen_ops_are_read_past_comments_code_and_includes(project):
    source = """
        include "ir/More.td"
        // def OldOp : PTO_Op<"old">;
        def Kind : AnyTypeOf<[A]>;
        def AddOp
            : PTO_TOp<"tadd.acc", [Pure]> {
          let description = [{
        def NotAnOp : PTO_Op<"prose">;
          }];
          let summary = "a // b";
          let arguments = (ins Tile:$src, Optional<Tile>:$tmp);
          let results = (outs Tile:$out);
        }
    """
    files = {"inc/ir/Ops.td": source, "inc/ir/More.td": 'include "ir/Ops.td"\ndef V : Op<D, "vadd">;\n'}
    project.write({"ptodoc.toml": 'extends = "pto"\ncompiler.assembler = "inc/ir/Ops.td"', **files})
    assembler = project.get(read_assembler)
    found = [(op.mnemonic, op.place.line, op.summary, op.brief) for op in assembler.ops.values()]
    assert found == [("pto.tadd.acc", 4, "a // b", "pto.tadd.acc(src, tmp?)")]
    assert assembler.included == ("pto.vadd",)


def test_siblings_stand_in_for_the_projects_own_files(apart):
    sample, _, options = apart
    report = sample.report("--select", "registry", *options)
    assert (report["findings"], report["skipped"]) == ([], [])
    sample.replace("compiler/src/backend/npu.cpp", "pto.tmul", "pto.tadd")
    (finding,) = sample.report("--select", "registry/wrong-lowering", *options)["findings"]
    assert finding["related"][0]["path"] == f"../assembler/{TABLEGEN}"


def test_without_them_the_rest_still_runs(apart):
    sample, _, _ = apart
    sample.replace("docs/en/status.md", "11 have", "9 have")
    report = sample.report("--select", "registry")
    assert [finding["rule"] for finding in report["findings"]] == ["registry/matrix-total"]
    assert sorted({skipped["rule"] for skipped in report["skipped"]}) == NEEDING
    assert all("--source" in skipped["reason"] for skipped in report["skipped"])


def test_the_wrong_revision_is_one_message(apart):
    sample, assembler, options = apart
    assembler.write({TABLEGEN: 'def TAddOp : PTO_Op<"tadd">;\n'})
    report = sample.report("--select", "registry", *options)
    (reason,) = {skipped["reason"] for skipped in report["skipped"]}
    assert "wrong revision" in reason
    assert report["findings"] == []
    assert sample.run("check", "--select", "registry", "--strict", *options).exit_code == 1


def test_one_op_that_a_sibling_lacks_is_a_finding(apart):
    sample, assembler, options = apart
    assembler.replace(TABLEGEN, 'def TPrintOp : PTO_Op<"tprint">', "def Unrelated : Trait")
    assert sample.findings("registry", *options) == [
        ("registry/matrix-row", f"docs/{language}/status.md", 22) for language in ("en", "zh-cn")
    ]


@pytest.mark.parametrize("name", ["ptoas", "pto-isa"])
def test_a_folder_that_is_no_such_checkout_is_refused(apart, scratch, name):
    sample, _, options = apart
    result = sample.run("check", "--select", "registry", *options, "--source", f"{name}={scratch('no').root}")
    assert result.exit_code == 2
    assert f"--source {name}=DIR" in result.stderr


def test_show_reaches_into_siblings_and_does_without(apart):
    sample, _, options = apart
    assert (
        "../library/include/pto/ops.hpp:" in sample.run("show", "tile.axpy", "--no-compile", *options).stdout
    )
    assert sample.run("show", "TAXPY").stdout.endswith("Unknown: overloads, assembler.\n")


PINS = """
    [compiler.pins.ptoas]
    pinned = { "pins.env" = '^AS=(\\S+)' }
    version = { "CMakeLists.txt" = 'VERSION ([\\d.]+)' }
    [compiler.pins.pto-isa]
    pinned = { "pins.env" = '^ISA=(\\S+)' }
"""


@pytest.fixture
def pinned(apart):
    sample, assembler, _ = apart
    sample.write({"ptodoc.toml": sample.read("ptodoc.toml") + PINS, "pins.env": "AS=v0.5\n"})
    assembler.write({"CMakeLists.txt": "project(as VERSION 0.5.0)\n"})
    return apart


def test_a_sibling_at_the_pin_is_the_truth_and_another_is_one_message(pinned):
    sample, assembler, options = pinned
    for mnemonic in ("tadd", "tmul", "tdiv", "tshl", "texp"):
        assembler.replace(TABLEGEN, f'PTO_Op<"{mnemonic}">', "Trait")
    assert sample.findings("registry/wrong-lowering", *options) == [
        ("registry/wrong-lowering", "compiler/src/backend/npu.cpp", line) for line in (4, 5, 6, 7, 10)
    ]
    sample.write({"pins.env": "AS=v0.4\n"})
    report = sample.report("--select", "registry", *options)
    (reason,) = {skipped["reason"] for skipped in report["skipped"]}
    assert "it is at 0.5.0, and pins.env pins v0.4" in reason
    assert report["findings"] == []


def test_off_the_pin_a_sibling_that_the_matrix_describes_still_gives_its_names(pinned):
    sample, _, options = pinned
    sample.write({"pins.env": "AS=v0.4\n"}).replace("docs/en/status.md", "pto.tdiv", "pto.tdivv")
    report = sample.report("--select", "registry", *options)
    assert [finding["message"] for finding in report["findings"]] == ["the assembler defines no pto.tdivv"]
    assert ["pins v0.4" in reason for reason in {skipped["reason"] for skipped in report["skipped"]}] == [
        True
    ]


@pytest.mark.parametrize("line", ["PTOAS_VERSION: v0.4", "PTOAS_VERSION=v0.4"])
def test_the_preset_finds_a_pin_in_the_workflow(project, scratch, line):
    assembler = scratch("assembler").write({"CMakeLists.txt": "project(ptoas VERSION 0.5)\n"})
    settings = f'extends = ["pypto"]\n[sources]\nptoas = "{assembler.root.as_posix()}"\n'
    workflow = f"env:\n  PTOAS_VERSION: ${{{{ inputs.version }}}}\n  {line}\n"
    project.write({"ptodoc.toml": settings, ".github/workflows/ci.yml": workflow})
    pinning = project.get(read_pinning, "ptoas")
    assert (pinning.pinned, pinning.actual, pinning.agrees) == ("v0.4", "0.5", False)


def test_a_pinned_commit_is_compared_with_the_checkouts(pinned, scratch):
    sample, _, options = pinned
    library = scratch("library")
    library.git("init")
    library.git("commit", "--allow-empty", "-m", "First")
    sample.write({"pins.env": f"ISA={library.git('rev-parse', 'HEAD')}"})
    assert sample.report("--select", "registry/matrix-row", *options)["skipped"] == []
    library.git("commit", "--allow-empty", "-m", "Second")
    (skipped,) = sample.report("--select", "registry/matrix-row", *options)["skipped"]
    assert "pto-isa is at the wrong revision" in skipped["reason"]


def test_without_the_assembler_the_ticks_of_an_unknown_row_are_not_rewritten(apart):
    sample, _, _ = apart
    sample.replace("docs/en/status.md", "pto.tdiv", "pto.tdivide")
    (finding,) = sample.report("--select", "registry/matrix-cell", "--fix")["findings"]
    assert finding["help"].startswith("Either the tick or the name")
    assert sample.findings("registry/test-evidence") == []


def test_a_siblings_page_is_not_the_projects(apart, scratch):
    sample, _, options = apart
    shutil.move(sample.root / "docs/en/ops", scratch("library/docs/en").root)
    shutil.rmtree(sample.root / "docs/zh-cn/ops")
    (op,) = json.loads(sample.run("show", "tile.shl", "--no-compile", "--format", "json", *options).stdout)[
        "ops"
    ]
    assert [item["path"] for item in op["links"]["library_pages"]] == ["../library/docs/en/ops/TSHL.md"]
    assert op["links"]["pages"] == []
    assert "pages" in [missing["link"] for missing in op["missing"]]


def changes(sample, *arguments):
    result = sample.run("diff", "--format", "json", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_diff_of_the_assembler_leads_to_lowerings_and_pages(apart):
    sample, assembler, options = apart
    assembler.commit()
    assembler.replace(TABLEGEN, '"tdiv"', '"tmod"')
    assembler.replace(TABLEGEN, "StrAttr:$mode", "StrAttr:$rounding")
    assembler.commit()
    found = changes(sample, "--sibling", "ptoas", "HEAD~", "HEAD", *options)["ops"]
    rows = ["docs/en/status.md", "docs/zh-cn/status.md"]
    assert [
        (
            op["op"],
            op["change"],
            [each["op"] for each in op["lowerings"]],
            [p["path"] for p in op["pages"] if "status" in p["path"]],
        )
        for op in found
    ] == [
        ("pto.tcvt", "changed", ["tile.cast"], rows),
        ("pto.tdiv", "removed", ["tile.div"], rows),
        ("pto.tmod", "added", [], []),
    ]
    text = sample.run("diff", "--sibling", "ptoas", "HEAD~", *options).stdout
    assert "attributes changed: `mode: StrAttr` -> `rounding: StrAttr`" in text
    assert "lowering of `tile.div`: `compiler/src/backend/npu.cpp:6`" in text


def test_the_diff_of_the_intrinsics_leads_to_lowerings(apart, scratch):
    sample, _, options = apart
    library = scratch("library").commit()
    library.replace("include/pto/ops.hpp", " TSHL(", " TSHIFT(")
    found = changes(sample, "--sibling", "pto-isa", "HEAD", *options)["ops"]
    assert {op["op"]: (op["change"], [each["op"] for each in op["lowerings"]]) for op in found} == {
        "pto::TSHL": ("removed", ["tile.shl"]),
        "pto::TSHIFT": ("added", []),
    }
    assert (
        "### Removed"
        in sample.run("diff", "--sibling", "pto-isa", "HEAD", "--format", "markdown", *options).stdout
    )


def test_a_compilers_own_diff_is_of_its_registry(apart):
    sample, _, _ = apart
    sample.commit()
    assert sample.run("diff", "HEAD").stdout == "No op changed.\n"
    sample.replace("compiler/src/ops/tile.cpp", 'set_attr<int>("axis")', 'add_argument("tmp", "Optional")')
    sample.replace("compiler/src/ops/tile.cpp", '"tile.square"', '"tile.cube"')
    found = changes(sample, "HEAD")["compiler_ops"]
    assert [
        (op["op"], op["change"], [(d["part"], d["old"], d["new"]) for d in op["details"]]) for op in found
    ] == [
        ("tile.cube", "added", []),
        ("tile.square", "removed", []),
        ("tile.sum", "changed", [("arguments", "src", "src, tmp?"), ("attributes", "axis: int", None)]),
    ]


@pytest.mark.parametrize(("name", "said"), [("llvm", "ptoas and pto-isa"), ("ptoas", "--source ptoas=DIR")])
def test_a_sibling_that_cannot_be_compared_is_refused(apart, name, said):
    result = apart[0].run("diff", "--sibling", name, "HEAD")
    assert (result.exit_code, said in result.stderr) == (2, True)
