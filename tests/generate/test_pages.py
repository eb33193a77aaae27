import pytest

BOTH = {"README.md": "# Library\n", "README_zh.md": "# 库\n"}
COMM = "namespace pto::comm {\ntemplate <typename T> PTO_INST void TNEG(T& a, T& b) { TNEG_IMPL(a); }\n}\n"


def written(result):
    assert result.exit_code == 0, result.output
    return [line.removeprefix("wrote ") for line in result.stdout.splitlines() if line.endswith(".md")]


def test_each_op_gets_a_page_in_each_language_once(library):
    library.write(BOTH | {"ops.hpp": library.read("ops.hpp") + COMM})
    assert written(library.generate()) == [
        "docs/TNEG.md",
        "docs/TNEG_zh.md",
        "docs/comm/TNEG.md",
        "docs/comm/TNEG_zh.md",
    ]
    assert "(T& a, T& b)" in library.read("docs/comm/TNEG_zh.md")
    assert [(each["rule"], each["path"]) for each in library.report("--no-compile")["findings"]] == [
        ("generate/unwritten", f"docs/{name}.md") for name in ("TNEG_zh", "comm/TNEG", "comm/TNEG_zh")
    ]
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
    assert written(library.generate()) == ["ref/tnop.md"]
    library.replace("ptodoc.toml", "[api]", 'generate.backend-matrix = "ref/backends.md"\n[api]')
    assert written(library.generate()) == ["ref/backends.md"]
    assert "| [`TNOP`](tnop.md) | Unknown | Unknown |" in library.read("ref/backends.md")
    assert written(library.generate()) == []


def test_an_emptied_folder_is_filled_again(library):
    (library.root / "docs").mkdir()
    assert written(library.generate()) == ["docs/TNEG.md"]


def test_only_the_named_ops_are_written(library):
    library.generate()
    library.replace("ops.hpp", "// Neg", "PTO_INST void TNOP() {}\nPTO_INST void TWAIT() {}\n// Neg")
    library.add_operand()
    assert library.generate("TWAIT").stdout == "wrote docs/TWAIT.md\n"
    assert library.generate("pto::TNEG").stdout == "updated docs/TNEG.md\n"
    result = library.generate("TNOP", "TWAITT")
    assert (result.exit_code, result.stdout, "Did you mean `TWAIT`?" in result.stderr) == (2, "", True)


@pytest.mark.parametrize("off", ["api", "api/missing-page"])
def test_no_page_is_written_that_no_rule_asks_for(library, off):
    library.replace("ptodoc.toml", "[api]", f'rules."{off}" = "off"\n[api]')
    assert written(library.generate()) == []
    assert written(library.generate("TNEG")) == ["docs/TNEG.md"]


def test_internal_functions_get_no_page(library):
    library.replace("ops.hpp", "// Neg", "namespace detail { PTO_INST void TWARM() {} }\n// Neg")
    assert written(library.generate()) == ["docs/TNEG.md"]
    assert library.findings("api") == []


def test_empty_parts_are_left_out(library):
    library.replace("ptodoc.toml", "[generate]", '[dtypes]\nrecipes = []\n[generate]\nfigure = ""')
    library.replace("ops.hpp", "namespace", "#define PTO_INST\nnamespace")
    library.run("generate", "--jobs", "1")
    headings = [line for line in library.read("docs/TNEG.md").split("\n") if line.startswith(("#", "**"))]
    assert headings == [
        "# TNEG",
        "## C++ intrinsic",
        "## Operands",
        "## Backends",
        "## Example",
        "**To write:** a complete example.",
    ]


@pytest.mark.parametrize(("site", "is_linked"), [("", True), ("site-roots = ['.']", False)])
def test_no_link_to_the_source_is_dead_in_the_site(library, site, is_linked):
    library.replace("ptodoc.toml", "[generate]", f"[links]\n{site}\n[generate]")
    library.write({"mkdocs.yml": "site_name: A\ndocs_dir: web\n", "web/index.md": "# A\n"}).generate()
    assert ("(../ops.hpp)" in library.read("docs/TNEG.md")) == is_linked


def test_a_new_op_is_entered_in_the_manifest_and_takes_its_summary_from_there(library):
    library.generate()
    manifest = "- op: TNEG\n  summary: Negates.\n- op: TOLD\n  summary: Old.\n"
    library.write(
        {
            "ops.yaml": manifest,
            "ptodoc.toml": library.read("ptodoc.toml") + '[lists.all]\npath = "ops.yaml"\n',
        }
    )
    library.replace(
        "ops.hpp", "// Neg", "PTO_INST void TOLD() {}\n// Waits. Long.\nPTO_INST void TWAIT() {}\n// Neg"
    )
    library.generate()
    assert library.read("ops.yaml") == manifest + "- op: TWAIT\n  summary: Waits.\n"
    assert [
        "\n\nOld.\n\n" in library.read("docs/TOLD.md"),
        "\n\nWaits. Long.\n\n" in library.read("docs/TWAIT.md"),
    ] == [True, True]
    assert library.generate().stdout == ""


def test_a_renamed_op_gets_no_second_page(library):
    library.generate()
    library.replace("ops.hpp", "void TNEG(", "void TNEGATE(")
    result = library.generate()
    assert (result.stdout, "ptodoc rename TNEG TNEGATE" in result.stderr) == ("", True)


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
    found = {
        finding["rule"] for finding in sample.report()["findings"] if finding["path"].startswith("docs/")
    }
    assert found == {"generate/unwritten"}
    assert "| `pto.tprint` | `TPRINT` | ✅ | ❌ | ❌ | | |" in sample.read("docs/en/status.md")
    assert "`tile.cast`" in sample.read("docs/zh-cn/ops/TCVT.md")


def test_element_types_go_stale_only_where_compiling_is_allowed(sample):
    sample.replace("include/pto/npu/backend.hpp", 'half, float>,\n                  "TDIV', 'float>, "TDIV')
    assert sample.report("--no-compile")["findings"] == []
    found = [(f["rule"], f["path"]) for f in sample.report()["findings"]]
    assert found == [("generate/stale", f"docs/{language}/ops/TDIV.md") for language in ("en", "zh-cn")]
    assert sample.report("--fix")["findings"] == []
    assert "| `half` | Yes | No |" in sample.read("docs/en/ops/TDIV.md")
