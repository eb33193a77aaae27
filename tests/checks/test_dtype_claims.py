import random
import shutil

import pytest

from ptodoc.config.load import load_settings
from ptodoc.model.dtype import dtypes_in

RULE = "backend/dtype-claim"

# In the sample, TDIV takes half and float on the NPU, and int16_t and int32_t as well on the CPU.
REJECTS = "on NPU, TDIV rejects `int32_t`"
OMITS = "on NPU, TDIV accepts `half`, which the list leaves out"
DENIES = "on NPU, TDIV accepts `half`, which the page says is unsupported"
LAYOUT = "on NPU, TDIV requires row-major tiles, but the page allows others"
TABLE = "| | CPU | NPU |\n|-|-|-|\n"

PAGES = {
    "- **Checks (NPU)**:\n    - `DType` must be one of: `half`, `float`, `int32_t`.": [(2, REJECTS)],
    "- **检查（NPU）**：\n    - `DType` 必须是以下之一：`f16`、`FP32` 或 `i32`。": [(2, REJECTS)],
    "## NPU\n\nSupported element types: `float`.": [(3, OMITS)],
    '=== "NPU"\n\n    支持类型：`float32_t`\n\nSupported types include `i16`.': [(3, OMITS)],
    "**NPU**:\n\n- Supported types are `float` and\n  `half` (fp16), `int32`.": [(4, REJECTS)],
    "Types must be one of: `float` for CPU and NPU; `half`, `i16`, `i32` for CPU.": [(1, OMITS)],
    "- Supported types:\n    - NPU: `float`\n    - CPU: `f16`, `f32`, `i16`, `i32`": [(2, OMITS)],
    "The NPU does not support `half`.": [(1, DENIES)],
    "Supported types: `half`, `float`, `i16`, `i32`, `i8`.": [(1, "on CPU and NPU, TDIV rejects `int8_t`")],
    TABLE + "| `f16` | Yes | No |\n| `i32` | ✓ | 支持 |\n| `i8 / u8` | No | 否 |": [
        (3, DENIES),
        (4, REJECTS),
    ],
    "| Target | f16 | i32 |\n|-|-|-|\n| NPU | ✅ | ✅ |\n| CPU | ✅ | ✅ |": [(3, REJECTS)],
    "| Target | Element types |\n|-|-|\n| NPU | `float` |": [(3, OMITS)],
    TABLE + "| Layout | Any | Any |": [(3, LAYOUT)],
    "- NPU: the layout must be column-major.": [(1, LAYOUT)],
    "- NPU：布局可以是行主序或列主序。": [(1, LAYOUT)],
    "## NPU\n\nSupported `src0` types include `half`.\n\nThe `dst` type must be `float`.": [(5, OMITS)],
    # Not faults:
    "## NPU\n\nSupported `dst` types include `half`.\n\nThe `dst` type must be `float`.": [],
    TABLE + "| Layout | Any | RowMajor only |\n| Mask type | `i8` | `i8` |": [],
    "类型必须是以下之一：`half`、`float` 适用于 CPU 和 NPU，`i16`、`i32` 适用于 CPU。": [],
    "## NPU\n\nSupported types include `float`.": [],
    "## NPU\n\n- Supported types: `float`.\n- It also supports `half`.": [],
    "## NPU\n\nThe `tmp` element type must be `int8_t`.": [],
    "## NPU\n\nWith the exact algorithm, supported types are `float`.": [],
    "## NPU\n\n`half` is not supported with a broadcast source.": [],
    "## NPU\n\nIt takes half the time, and a float result.": [],
    "## CPU\n\n支持的类型为 `f16`、`f32`、`i16` 和 `i32`（与 NPU 一致）。": [],
}


def said(project, path):
    findings = project.report("--select", RULE)["findings"]
    assert {finding["path"] for finding in findings} <= {path}
    return [(finding["line"], finding["message"]) for finding in findings]


def test_lists_and_tables(sample):
    sample.replace("ptodoc.toml", '"/docs/*/ops/*.md"', '"/docs/*/ops/**/*.md"')
    paths = {text: f"docs/en/ops/{at}/TDIV.md" for at, text in enumerate(PAGES)}
    sample.write({path: f"# TDIV\n\n{text}\n".encode() for text, path in paths.items()})
    findings = sample.report("--select", RULE)["findings"]
    found = {
        text: [(f["line"] - 2, f["message"]) for f in findings if f["path"] == paths[text]] for text in PAGES
    }
    assert found == PAGES
    assert len(findings) == sum(map(len, PAGES.values()))


def test_a_list_is_faulted_exactly_when_it_differs(sample):
    chance = random.Random(3)
    spellings = [["`half`", "FP16"], ["`float`", "`f32`"], ["`int16_t`", "I16"], ["`int32_t`", "`s32`"]]
    for _ in range(12):
        chosen = chance.sample(range(4), chance.randint(1, 3))
        names = chance.choice([", ", "、", " or ", " / "]).join(chance.choice(spellings[at]) for at in chosen)
        sample.write({"docs/en/ops/TDIV.md": f"# TDIV\n\n- NPU: the element type must be one of {names}.\n"})
        assert len(said(sample, "docs/en/ops/TDIV.md")) == (set(chosen) != {0, 1})


def test_a_changed_assertion_faults_both_languages(sample):
    assert sample.findings(RULE) == []
    sample.replace("include/pto/npu/backend.hpp", "DType, int16_t, int32_t>", "DType, int32_t>")
    findings = sample.report("--select", RULE)["findings"]
    assert [(f["path"], f["message"], f["related"][0]["path"]) for f in findings] == [
        (f"docs/{language}/ops/TSHL.md", "on NPU, TSHL rejects `int16_t`", "include/pto/npu/backend.hpp")
        for language in ("en", "zh-cn")
    ]


def test_a_compiler_op_is_held_to_its_intrinsic(sample):
    rows = ["| Op | Element types |", "|-|-|", "| `tile.shl` | INT16, INT8 |", "| `tile.div` | FP16, INT32 |"]
    sample.write({"docs/en/types.md": "\n".join(rows) + "\n\n- `tl.tile.exp` supports FP32 and INT8.\n"})
    assert said(sample, "docs/en/types.md") == [
        (3, "tile.shl is lowered to TSHL, which rejects `int8_t` on CPU and NPU"),
        (6, "tl.tile.exp is lowered to TEXP, which rejects `int8_t` on CPU and NPU"),
    ]


def test_a_docstring_is_held_to_the_intrinsic_of_a_sibling(sample, scratch):
    path = "compiler/python/tiledsl/tile_ops.py"
    sample.replace(path, 'left."""', 'left.\n\n    Supported types: INT16,\n      FP32.\n    """')
    library = scratch("library")
    shutil.copytree(sample.root, library.root, dirs_exist_ok=True)
    sample.replace("ptodoc.toml", 'headers = ["include/pto/ops.hpp"]', "")
    assert [skipped["rule"] for skipped in sample.report("--select", RULE)["skipped"]] == [RULE]
    (finding,) = sample.report("--select", RULE, "--source", f"pto-isa={library.root}")["findings"]
    assert finding["message"] == "tile.shl is lowered to TSHL, which rejects `float` on CPU and NPU"
    assert sample.read(path).split("\n")[finding["line"] - 1][finding["column"] - 1 :] == "FP32."
    assert finding["related"][0]["path"] == "../library/include/pto/cpu/backend.hpp"


def test_the_description_of_a_registration_is_held_to_the_intrinsic(sample):
    path = "compiler/src/ops/tile.cpp"
    described = '"Shift each INT8 element left. "\n        "Supported types: INT16, INT8"'
    sample.replace(path, '"Shift each element left"', described)
    (finding,) = sample.report("--select", RULE)["findings"]
    assert finding["message"] == "tile.shl is lowered to TSHL, which rejects `int8_t` on CPU and NPU"
    assert sample.read(path).split("\n")[finding["line"] - 1][finding["column"] - 1 :] == 'INT8")'


@pytest.fixture
def claimed(sample):
    """The messages about a type list in a docstring, where the NPU is hardware."""
    sample.replace("ptodoc.toml", "[parity]", '[examples]\nstand-in-targets = ["npu", "old"]\n[parity]')
    shutil.rmtree(sample.root / "docs")
    sample.write({"docs/en/index.md": "# Tiles\n"})

    def messages(types):
        sample.replace(
            "compiler/python/tiledsl/tile_ops.py", "by another.", f"by another. Supported types: {types}."
        )
        return [finding["message"] for finding in sample.report("--select", RULE)["findings"]]

    return messages


def test_a_target_that_refuses_the_op_vouches_for_no_type(sample, claimed):
    old = '[api.targets.old]\ndefines = ["TILES_NPU", "OLD"]\n'
    sample.replace("ptodoc.toml", "[api.targets.npu]", f"{old}[api.targets.npu]")
    types = 'half, float>,\n                  "TDIV: unsupported element type");'
    refusing = f"\n#ifdef OLD\nint32_t, float>); throw 1;\n#else\n{types}\n#endif"
    sample.replace("include/pto/npu/backend.hpp", types, refusing)
    assert claimed("INT32") == ["tile.div is lowered to TDIV, which rejects `int32_t` on NPU"]


def test_a_mistyped_target_is_named(sample):
    sample.replace("ptodoc.toml", "[parity]", '[examples]\ntargets = ["cpu", "npuu"]\n[parity]')
    sample.write({"docs/en/ops/TDIV.md": "# TDIV\n\nSupported types: `float`.\n"})
    result = sample.run("check", "--select", RULE)
    assert (result.exit_code, "Did you mean `npu`?" in result.stderr) == (2, True)


def test_aliases_fold_without_spaces_around_them(sample):
    found = dtypes_in(
        "支持FP16、uint8_t和f8e4m3, not fp8Tile or INT32_MAX", load_settings(str(sample.root)).dtypes
    )
    assert [mention.dtype for mention in found] == ["half", "uint8_t", "float8_e4m3_t"]


@pytest.mark.parametrize(("operand", "fix"), [("", "unsafe"), ("int unknown, ", None)])
def test_a_shared_list_gives_up_a_type_only_if_the_other_targets_types_are_known(sample, operand, fix):
    sample.replace("include/pto/cpu/backend.hpp", "void TDIV_IMPL(", f"void TDIV_IMPL({operand}")
    page = "# TDIV\n\nTypes must be one of: `half`, `float`, `i32` for CPU and NPU; `i16` for CPU.\n"
    findings = sample.write({"docs/en/ops/TDIV.md": page}).report("--select", RULE)["findings"]
    assert [(finding["message"], finding["fix"]) for finding in findings] == [(REJECTS, fix)]
