import json

import pytest

from ptodoc.analysis.compiler.chain import bare_chains
from ptodoc.analysis.compiler.lookup import chains_named
from ptodoc.readers.cpp.parser.toolchain import compiler_problem


def shown(project, name):
    result = project.run("show", name, "--format", "json", "--no-compile")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["ops"]


@pytest.mark.parametrize("name", ["taxpy", "pto::TAXPY", "pto.taxpy", "tile.axpy", "tl.tile.axpy", "axpy"])
def test_every_name_gives_the_same_chain(sample, name):
    assert shown(sample, name) == shown(sample, "TAXPY")


def test_every_link_points_at_a_line_that_names_the_op(sample):
    (op,) = shown(sample, "TAXPY")
    assert (op["names"], op["missing"], op["unknown"]) == (["pto::TAXPY", "pto.taxpy", "tile.axpy"], [], [])
    counts = dict.fromkeys(
        ["overloads", "assembler", "registry", "lowering", "ir_wrappers", "dsl_wrappers"], 1
    )
    counts |= {
        "debug_handler": 1,
        "unit_tests": 1,
        "system_tests": 1,
        "backends": 2,
        "pages": 2,
        "manual": 1,
        "exports": 1,
        "conversions": 0,
        "matrix_rows": 2,
    }
    assert {name: len(items) for name, items in op["links"].items()} == counts
    for item in (item for items in op["links"].values() for item in items):
        assert "axpy" in sample.read(item["path"]).split("\n")[item["line"] - 1].lower()


def test_ops_of_other_names_and_levels_belong_to_the_chain(sample):
    chains = {mnemonic: sample.get(chains_named, mnemonic)[0] for mnemonic in sample.get(bare_chains)}
    assert [op.name for op in chains["pto.tcvt"].ops] == ["tile.cast"]
    assert [(op.name, len(op.tests)) for op in chains["pto.texp"].ops] == [("tile.exp", 0), ("tensor.exp", 1)]
    assert shown(sample, "tile.cast")[0]["names"] == ["pto::TCVT", "pto.tcvt", "tile.cast"]


def test_it_is_the_checklist_for_an_op_that_is_not_registered_yet(sample):
    (op,) = shown(sample, "tile.print")
    lacking = [
        "registry",
        "lowering",
        "ir_wrappers",
        "dsl_wrappers",
        "exports",
        "debug_handler",
        "unit_tests",
        "system_tests",
    ]
    assert [missing["link"] for missing in op["missing"]] == lacking
    sample.replace("compiler/src/ops/tile.cpp", "REGISTER_OP(", 'REGISTER_OP("tile.print");\nREGISTER_OP(')
    assert [missing["link"] for missing in shown(sample, "TPRINT")[0]["missing"]] == lacking[1:]


def test_a_rewritten_op_needs_no_mnemonic_and_no_row(sample):
    output = sample.run("show", "tile.square").stdout
    assert "compiler/src/passes/expand_square.cpp:4" in output
    assert output.endswith("Missing: debug handler, unit tests, pages, manual.\n")


def test_a_library_without_a_compiler_has_only_its_own_links(sample):
    sample.write({"compiler.toml": ""})
    for name in ("TAXPY", "pto.taxpy", "tile.axpy"):
        assert list(shown(sample, name)[0]["links"]) == ["overloads", "backends", "pages"]


def test_long_lists_are_cut_unless_asked_for(sample):
    sample.write({f"compiler/tests/ut/test_{n}.py": "tl.tile.shl(a, b)\n" for n in range(9)})
    assert "and 3 more" in sample.run("show", "TSHL", "--no-compile").stdout
    assert sample.run("show", "TSHL", "--no-compile", "--all").stdout.count("tests/ut/") == 9


def test_the_sources_words_stay_text(sample):
    sample.replace("compiler/assembler/Ops.td", "dst += src", "\x1b[2Jdst += src")
    assert "\ufffd[2Jdst" in sample.run("show", "TAXPY", "--no-compile").stdout


@pytest.mark.parametrize(("name", "said"), [("TAXPYY", "Did you mean `TAXPY`?"), (" ", "name of an op")])
def test_an_unknown_name_is_refused(sample, name, said):
    result = sample.run("show", name)
    assert result.exit_code == 2
    assert said in result.stderr


def test_a_project_without_ops_is_refused(project):
    assert "api.headers" in project.run("show", "TADD").stderr


def test_the_proven_element_types_are_shown(sample):
    if reason := sample.get(compiler_problem):
        pytest.skip(reason)
    (op,) = json.loads(sample.run("show", "tile.shl", "--format", "json").stdout)["ops"]
    texts = [item["text"] for item in op["links"]["dtypes"]]
    assert texts == ["CPU: int32_t, int16_t", "NPU: int32_t, int16_t"]


def test_each_missing_link_names_a_file_to_edit_and_a_like_op(sample):
    (op,) = shown(sample, "tile.print")
    for missing in op["missing"]:
        like = missing["like"]
        line = sample.read(like["path"]).split("\n")[like["line"] - 1]
        assert like["text"].partition(".")[2] in line, missing
    assert op["missing"][0]["like"]["path"] == "compiler/src/ops/tile.cpp"
    assert "none; to add one, edit compiler/src/passes/tensor_to_tile.cpp, as for tensor." in (
        sample.run("show", "tile.axpy", "--no-compile").stdout
    )


def test_a_lost_export_conversion_and_row_are_missing(sample):
    sample.replace("compiler/python/tiledsl/tile_ops.py", '"exp", ', "")
    sample.replace("compiler/src/passes/tensor_to_tile.cpp", 'RegisterSimple("tensor.exp", "tile.exp");', "")
    sample.replace("docs/zh-cn/status.md", "| pto.texp", "| —")
    missing = {each["link"]: each for each in shown(sample, "tile.exp")[0]["missing"]}
    assert (
        missing["exports"]["message"]
        == "`exp` is not in the `__all__` of compiler/python/tiledsl/tile_ops.py"
    )
    assert missing["conversions"]["message"] == "tensor.exp is not converted"
    assert missing["matrix_rows"]["like"]["path"] == "docs/zh-cn/status.md"


def test_optional_arguments_and_attributes_are_marked(sample):
    sample.replace(
        "compiler/src/ops/tile.cpp", ".set_attr<std", '.add_argument("tmp", "Optional").set_attr<std'
    )
    sample.replace("compiler/assembler/Ops.td", "StrAttr", "OptionalAttr<StrAttr>")
    links = shown(sample, "tile.cast")[0]["links"]
    assert links["registry"][0]["text"] == "tile.cast(src, tmp?) {mode: std::string}"
    assert links["assembler"][0]["text"].startswith("pto.tcvt(src, dst) {mode?}")
