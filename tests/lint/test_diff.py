import json

import pytest

ADD = "template <typename T> void add(T &dst, T &a, T &b);"
CONFIGURATION = '[api]\nheaders = ["ops.hpp"]\n'


def declare(project, *declarations):
    return project.write({"ops.hpp": "\n".join(["void keep();", *declarations, ""])})


def ops(project, *revisions):
    result = project.run("diff", "--format", "json", *revisions)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["ops"]


@pytest.fixture
def library(project):
    pages = {"add.md": "# add\n", "guide.md": "Call `add(x, y, z)`.\n", "index.md": "- add\n"}
    declare(project.write({"ptodoc.toml": CONFIGURATION, **pages}), ADD).git("init", "-q", "..")
    project.commit()
    return project


@pytest.mark.parametrize(
    ("old", "new", "details"),
    [
        ("T &b", "T &b, int n = 1", [("operand", None, "int n = 1")]),
        ("T &a, ", "", [("operand", "T& a", None)]),
        ("T &a", "const T &a", [("operand", "T& a", "const T& a")]),
        ("T &a", "T &left", [("operand", "T& a", "T& left")]),
        ("T &a, T &b", "T &b, T &a", [("operand order", "dst, a, b", "dst, b, a")]),
        ("typename T", "int N, typename T", [("template parameter", None, "int N")]),
        ("void", "int", [("return type", "void", "int")]),
    ],
)
def test_a_change_is_told_operand_by_operand(library, old, new, details):
    (op,) = ops(declare(library, ADD.replace(old, new)), "HEAD")
    (overload,) = op["overloads"]
    assert [(d["part"], d["old"], d["new"]) for d in overload["details"]] == details


def test_spacing_comments_and_order_are_no_change(library):
    library.write({"ops.hpp": "// Adds.\n" + ADD.replace(" &", "&\n ") + "\nvoid keep();\n"})
    assert library.run("diff", "HEAD").stdout == "No op changed.\n"


def test_the_most_alike_overloads_are_paired(library):
    (op,) = ops(declare(library, "void add(float x);", ADD.replace("T &b", "T &b, T &tmp")), "HEAD")
    assert [overload["change"] for overload in op["overloads"]] == ["added", "changed"]


@pytest.mark.parametrize(
    ("declarations", "pages"),
    [
        ([ADD, "void add(float x);"], ["add.md"]),
        ([ADD.replace(", T &b", "")], ["add.md", "guide.md"]),
        ([], ["add.md", "guide.md", "index.md"]),
    ],
)
def test_the_pages_to_revisit(library, declarations, pages):
    (op,) = ops(declare(library, *declarations), "HEAD")
    assert op["pages"] == [{"path": path, "own": path == "add.md", "edited": False} for path in pages]


def test_two_revisions_as_text_and_release_notes(library):
    declare(library, ADD.replace(", T &b", ""), "void sub();").write({"add.md": "# add\n\nTwo.\n"}).commit()
    declare(library, "void uncommitted();")
    assert library.run("diff", "HEAD~1", "HEAD").stdout.splitlines() == [
        "changed add (ops.hpp:2)",
        "  overload changed: `add(dst, a)`",
        "    operand removed: `T& b`",
        "  edited: `add.md`",
        "  revisit: `guide.md` (uses it)",
        "",
        "added sub (ops.hpp:3)",
        "  overload added: `sub()`",
        "  no page of its own",
        "",
        "1 op changed, 1 op added; 1 page to revisit.",
    ]
    notes = library.run("diff", "HEAD~1", "HEAD", "--format", "markdown").stdout
    assert "### Changed\n\n- `add`\n    - overload changed: `add(dst, a)`\n        - operand removed" in notes


def test_a_revision_with_the_header_elsewhere_is_read_under_its_own_settings(library):
    (library.root / "ops.hpp").rename(library.root / "moved.hpp")
    library.write({"ptodoc.toml": CONFIGURATION.replace("ops", "moved")})
    assert ops(library, "HEAD") == []


def test_a_project_without_headers_is_told_so(project):
    result = project.run("diff", "HEAD")
    assert (result.exit_code, "api.headers" in result.stderr) == (2, True)


def test_backend_support_is_lost_and_gained(sample):
    sample.write({"docs/support.md": "| Op | NPU |\n|---|---|\n| TMUL | Yes |\n"})
    sample.commit()
    sample.replace("include/pto/npu/backend.hpp", "TMUL_IMPL", "TMUL_RETIRED")
    sample.commit()
    for revisions, backends in (
        (("HEAD~1", "HEAD"), {"gained": [], "lost": ["npu"]}),
        (("HEAD", "HEAD~1"), {"gained": ["npu"], "lost": []}),
    ):
        assert [(op["op"], op["backends"]) for op in ops(sample, *revisions)] == [("TMUL", backends)]
    paths = [page["path"] for page in ops(sample, "HEAD~1")[0]["pages"] if not page["own"]]
    assert [path for path in paths if not path.endswith("/backends.md")] == ["docs/support.md"]


def test_element_types_and_constraints_are_compared(sample):
    sample.commit()
    backend = "include/pto/npu/backend.hpp"
    sample.replace(backend, 'half, float>,\n                  "TADD', 'int64_t, float>,\n"TADD')
    sample.replace(backend, 'TileDst::isRowMajor, "TADD', 'TileSrc0::isRowMajor, "TADD')
    sample.replace(backend, 'half, float>,\n                  "TMUL', 'float, half>,\n"TMUL')
    lines = sample.run("diff", "HEAD").stdout.splitlines()
    assert [line.partition(" (include")[0] for line in lines if "revisit" not in line] == [
        "changed pto::TADD",
        "  element types of `dst` on NPU gained: `int64_t`",
        "  element types of `dst` on NPU lost: `half`",
        "  constraint on NPU added: `src0::isRowMajor`",
        "  constraint on NPU removed: `dst::isRowMajor`",
        "",
    ]


def test_enums_and_members_that_pages_name_are_compared(library):
    types = "enum class Mode { Fast, Exact };\nstruct Tile { int rows() const; private: int n; };\nstruct Own { int a; };"
    declare(library, ADD, types).write({"modes.md": "`Mode::Exact` of a `Tile`.\n"}).commit()
    for old, new in (("Exact", "Precise"), ("int rows", "long rows"), ("int n", "int m"), ("int a", "int b")):
        library.replace("ops.hpp", old, new)
    assert library.run("diff", "HEAD").stdout.splitlines() == [
        "changed Mode (ops.hpp:3)",
        "  enumerator removed: `Exact`",
        "  enumerator added: `Precise`",
        "  revisit: `modes.md` (uses it)",
        "",
        "changed Tile (ops.hpp:4)",
        "  member changed: `int rows() const` -> `long rows() const`",
        "",
        "2 types changed; 1 page to revisit.",
    ]
