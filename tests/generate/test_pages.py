import pytest

BOTH = {"README.md": "# Library\n", "README_zh.md": "# 库\n"}
COMM = "namespace pto::comm {\ntemplate <typename T> PTO_INST void TNEG(T& a, T& b) { TNEG_IMPL(a); }\n}\n"


def written(result):
    assert result.exit_code == 0, result.output
    return [line.removeprefix("wrote ") for line in result.stdout.splitlines()]


def test_each_op_gets_a_page_in_each_language_once(library):
    library.write(BOTH | {"ops.hpp": library.read("ops.hpp") + COMM})
    assert written(library.generate()) == [
        "docs/TNEG.md",
        "docs/TNEG_zh.md",
        "docs/comm/TNEG.md",
        "docs/comm/TNEG_zh.md",
    ]
    assert "(T& a, T& b)" in library.read("docs/comm/TNEG_zh.md")
    assert library.report("--no-compile")["findings"] == []
    assert written(library.generate()) == []


def test_an_english_project_gets_no_chinese_page(library):
    assert written(library.generate()) == ["docs/TNEG.md"]


def test_a_missing_twin_goes_beside_its_page(library):
    library.write(BOTH | {"guide/tneg.md": "# TNEG\n"})
    assert written(library.generate()) == ["guide/tneg_zh.md"]


def test_a_page_that_others_link_to_is_restored(library):
    library.write({"guide/tneg.md": "# TNEG\n"})
    assert written(library.generate()) == []
    library.write({"README.md": "[TNEG](docs/TNEG.md)\n"})
    assert written(library.generate()) == ["docs/TNEG.md"]


def test_the_layout_follows_the_other_pages(library):
    library.write(
        {"ptodoc.toml": library.read("ptodoc.toml").partition("[generate]")[0], "ref/tneg.md": "# X\n"}
    )
    library.replace("ops.hpp", "// Neg", "PTO_INST void TNOP() {}\n// Neg")
    assert written(library.generate()) == ["ref/backends.md", "ref/index.md", "ref/tnop.md"]
    assert "| [`TNOP`](tnop.md) | Unknown | Unknown |" in library.read("ref/backends.md")
    assert written(library.generate()) == []


def test_a_file_in_the_way_is_never_replaced(library):
    library.replace("ptodoc.toml", "{op}.md", "op-{op}.md")
    result = library.write({"docs/op-TNEG.md": "Mine.\n"}).generate("--force")
    assert (result.exit_code, library.pages()) == (1, {"docs/op-TNEG.md": b"Mine.\n"})


@pytest.mark.parametrize("pattern", ["../{op}.md", "docs/ops.md", "{op}.hpp"])
def test_a_bad_layout_is_refused(library, pattern):
    library.replace("ptodoc.toml", "docs/{namespace}/{op}.md", pattern)
    result = library.generate()
    assert (result.exit_code, "generate.op-page" in result.stderr, library.pages()) == (2, True, {})


def test_constraints_are_put_into_words(library):
    guard = "std::enable_if_t<(is_tile_data_v<Tile> || Tile::Rows == 1) && !is_odd_v<Tile>, int> = 0"
    library.replace("ops.hpp", "<typename Tile>\nPTO", f"<typename Tile, {guard}>\nPTO")
    library.generate()
    sentence = "- It applies when (`Tile` is a tile or `Tile::Rows == 1`) and `!is_odd_v<Tile>`."
    assert sentence in library.read("docs/TNEG.md").splitlines()


def test_a_template_can_be_replaced(library):
    library.replace("ptodoc.toml", "[generate]", '[generate]\ntemplates = "own"')
    library.write({"own/op-page.md.jinja": "# {{ op }}\n\n{{ region('summary') }}\n"}).generate()
    library.write({"own/summary.md.jinja": "Says: {{ paragraphs[0] | text }}"}).generate()
    assert library.read("docs/TNEG.md").split("\n\n")[:3] == [
        "# TNEG",
        "<!-- ptodoc:summary TNEG -->",
        "Says: Negates a tile.",
    ]


@pytest.mark.parametrize("template", ["{% if %}", "{{ nothing }}", "{{ op.__class__ }}", "{{ region('x') }}"])
def test_a_bad_template_changes_nothing(library, template):
    library.replace("ptodoc.toml", "[generate]", '[generate]\ntemplates = "own"')
    result = library.write({"own/op-page.md.jinja": template}).generate()
    assert (result.exit_code, "template" in result.stderr, library.pages()) == (2, True, {})


def test_the_samples_reference_is_current(sample):
    assert sample.run("generate", "--check", "--jobs", "1").exit_code == 0


def test_pages_made_for_the_sample_have_no_error(sample):
    for path in [*sample.root.glob("docs/*/ops/TCVT.md"), *sample.root.glob("docs/*/status.md")]:
        path.unlink()
    assert written(sample.run("generate", "--jobs", "1")) == [
        "docs/en/ops/TCVT.md",
        "docs/en/status.md",
        "docs/zh-cn/ops/TCVT.md",
        "docs/zh-cn/status.md",
    ]
    assert [finding for finding in sample.report()["findings"] if finding["path"].startswith("docs/")] == []
    assert "| `pto.tprint` | `TPRINT` | ✅ | ❌ | ❌ | | |" in sample.read("docs/en/status.md")
    assert "`tile.cast`" in sample.read("docs/zh-cn/ops/TCVT.md")


def test_element_types_go_stale_only_where_compiling_is_allowed(sample):
    sample.replace("include/pto/npu/backend.hpp", 'half, float>,\n                  "TDIV', 'float>, "TDIV')
    assert sample.report("--no-compile")["findings"] == []
    found = [(f["rule"], f["path"]) for f in sample.report()["findings"]]
    assert found == [("generate/stale", f"docs/{language}/ops/TDIV.md") for language in ("en", "zh-cn")]
    assert sample.report("--fix")["findings"] == []
    assert "| `half` | Yes | No |" in sample.read("docs/en/ops/TDIV.md")
