import pytest

from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.headers.problems import why_ops_unknown

RULE = "api/header-error"
CONFIG = '[api]\nheaders = ["include/lib/ops.hpp"]\ninclude = ["include"]\n'
TARGETS = (
    CONFIG
    + 'targets.cpu.defines = []\ntargets.npu.defines = ["NPU"]\n[examples]\nstand-in-targets = ["npu"]\n'
)
OPS = "include/lib/ops.hpp"
OTHER = "include/lib/types.hpp"


def check(project, ops, other="", *arguments, config=CONFIG):
    project.write({"ptodoc.toml": config, OPS: f"{ops}\nint area();\n", OTHER: other})
    return project.report("--select", RULE, "--unchecked", *arguments)


def said(report):
    return [
        (each["path"], each["line"], each["message"].partition("compile")[2] or each["message"])
        for each in report["findings"]
    ]


@pytest.mark.parametrize(
    ("other", "line", "message"),
    [
        ("struct Box {}\nstruct Bag {};", 1, ": expected ';' after struct"),
        ("struct Box {};\nBxo make();", 2, ": unknown type name 'Bxo'"),
        ("struct Box {};\nstruct Box {};", 2, ": redefinition of 'Box'"),
        ("\n#ifndef GUARD\nint f();", 2, ": unterminated conditional directive"),
        ("int g();\ninline int f() {\n  return 1;\n", 2, ": a '}' is missing after this '{'"),
        ("namespace lib {\nint f();\n", 1, ": a '}' is missing after this '{'"),
        ("// 中文\r\nint f()\r\n", 2, None),
    ],
)
def test_an_error_in_a_declaration_is_one_finding_without_compiling(project, other, line, message):
    found = said(check(project, '#include "lib/types.hpp"', other.encode(), "--no-compile"))
    assert found == [(OTHER, line, message)] if message else len(found) == 1


def test_errors_that_cannot_follow_from_each_other_are_all_reported(project):
    files = {"include/lib/uses.hpp": "Broken use();", "include/lib/own.hpp": "Nowhere make();"}
    includes = '#include "types.hpp"\n#include "uses.hpp"\n#include "own.hpp"'
    report = check(project.write(files), includes, "Absent<int> Broken;", "--no-compile")
    assert [(path, line) for path, line, _ in said(report)] == [("include/lib/own.hpp", 1), (OTHER, 1)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("inline int f() { return nope; }", [(OTHER, 1, ": use of undeclared identifier 'nope'")]),
        (
            "template <class T> int f() {\n  return 1\n}",
            [(OTHER, 2, ": expected ';' after return statement")],
        ),
        ("template <class T> int f(T t) { return t.get<0>(); }", []),
    ],
)
def test_an_error_in_a_body_takes_compiling(project, body, expected):
    assert said(check(project, '#include "types.hpp"', body, "--no-compile")) == []
    assert said(check(project, '#include "types.hpp"', body)) == expected


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("lib/typse.hpp", "lib/types.hpp"),
        ("Types.hpp", "types.hpp"),
        ("libb/types.hpp", "lib/types.hpp"),
        ("lib/removed.hpp", ""),
    ],
)
def test_a_mistyped_include_is_the_projects_fault(project, name, advice):
    report = check(project, f'#include "{name}"\nBox make();')
    assert said(report) == [(OPS, 1, f"this header includes `{name}`, which does not exist")]
    assert (report["findings"][0]["help"] or "") == (advice and f"Did you mean `{advice}`?")


@pytest.mark.parametrize(("modules", "count"), [("", 1), ("[submodule 'n']\n\tpath = include/lib/npu\n", 0)])
def test_an_empty_folder_lacks_its_header_unless_it_is_a_submodule(project, modules, count):
    (project.root / "include/lib/npu").mkdir(parents=True)
    report = check(project.write({".gitmodules": modules}), '#include "lib/npu/backend.hpp"')
    assert (
        said(report) == [(OPS, 1, "this header includes `lib/npu/backend.hpp`, which does not exist")] * count
    )


def test_a_standard_that_clang_lacks_is_refused(project):
    result = project.write({"ptodoc.toml": CONFIG + 'standard = "c++99"\n', OPS: "int area();"}).run("check")
    assert (result.exit_code, "`api.standard` has the wrong value" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("vendor/runtime.h", {}),
        ("runtime.h", {}),
        ("newer_standard", {}),
        ("lib/config.hpp", {".gitignore": "config.hpp\n"}),
        ("lib/config.hpp", {"cmake/config.hpp.in": ""}),
        ("lib/config.hpp", {"CMakeLists.txt": "file(WRITE lib/config.hpp)"}),
        ("lib/tables_generated.hpp", {}),
        ("lib/extra.hpp", {"plugin/lib/extra.hpp": ""}),
    ],
)
def test_a_header_that_the_machine_lacks_is_a_skip(project, name, files):
    report = check(project.write(files), f"#include <{name}>\nStream open();")
    assert (said(report), [name in each["reason"] for each in report["skipped"]]) == ([], [True])


@pytest.mark.parametrize(
    "text",
    ["LIB_INLINE int f();", "int LIB_CALL f();", "__device__ int f();", '#error "define a backend"'],
)
def test_what_the_build_may_define_is_unchecked(project, text):
    report = check(project, text)
    assert (said(report), [(each["path"], each["line"]) for each in report["unchecked"]]) == ([], [(OPS, 1)])


def test_of_a_target_with_stand_ins_only_slips_are_reported(project):
    ops = '#ifdef NPU\n#include <vendor.h>\n#include "types.hpp"\n#endif'
    report = check(project, ops, "[core] half widen(vector_f8 v);", config=TARGETS)
    assert (said(report), report["skipped"]) == ([], [])
    report = check(project, ops, "struct Lane {}\nhalf widen();", config=TARGETS)
    assert said(report) == [(OTHER, 1, " for npu: expected ';' after struct")]


def test_defines_that_are_for_reading_only_prove_no_error(project):
    text = "#ifdef CUBE\nstruct Core {};\n#endif\n#ifdef VECTOR\nstruct Core {};\n#endif"
    assert said(check(project, text, config=CONFIG + 'defines = ["CUBE", "VECTOR"]\n')) == []


def test_the_order_of_several_headers_proves_no_error(project):
    config = CONFIG.replace('"]', f'", "{OTHER}"]', 1)
    assert said(check(project, "Box make();", "struct Box {};\nint size();", config=config)) == []
    assert said(check(project, "struct Bag : Box {};", "struct Box {};\nint size();", config=config)) == []


def test_without_a_standard_library_the_rule_is_skipped(project, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    report = check(project, "#include <vector>\nstd::vector<int> rows();")
    assert (said(report), ["install g++" in each["reason"] for each in report["skipped"]]) == ([], [True])


@pytest.mark.parametrize(
    ("ops", "other", "is_unknown"),
    [
        ("int fill(int count {}", "", True),
        ('#include "types.hpp"', "inline int f() {", True),
        ("Absent make();", "", False),
        ("struct Box {}", "", False),
        ('#include "types.hpp"', "int broken(;", False),
    ],
)
def test_only_an_error_that_may_hide_ops_makes_them_unknown(project, ops, other, is_unknown):
    assert len(said(check(project, ops, other, "--no-compile"))) == 1
    assert bool(project.get(why_ops_unknown)) == is_unknown


def test_a_mistyped_include_of_the_api_is_reported_and_is_no_refusal(project):
    config = CONFIG + f'entry = "{OTHER}"\n'
    assert [path for path, _, _ in said(check(project, "", '#include "opss.hpp"', config=config))] == [OTHER]
    assert "opss.hpp" in project.get(why_ops_unknown)


def test_nothing_is_generated_from_a_garbled_header(sample):
    sample.replace("include/pto/ops.hpp", "GlobalData& src, WaitEvents&... events)", "GlobalData& src")
    result = sample.run("generate", "--no-compile")
    assert (result.exit_code, "include/pto/ops.hpp has an error" in result.stderr) == (2, True)


def test_an_open_brace_in_another_header_moves_no_op(project):
    check(project, '#include "types.hpp"\nnamespace lib { int size(); }', "namespace lib {\n", "--no-compile")
    assert [op.qualified for op in project.get(read_api).ops] == ["lib::size", "area"]


def test_a_stray_endif_is_proven_after_any_other_error(project):
    report = check(
        project, "#ifdef NPU\nVendorType make();\n#endif\n#ifdef NPU\n#endif\n#endif", config=TARGETS
    )
    assert said(report) == [(OPS, 6, ": #endif without #if")]


@pytest.mark.parametrize(("use", "findings"), [("issue(a, tpyo);", 1), ("issue(a, 1); int* p = 1.5;", 0)])
def test_an_error_in_a_template_is_proven_only_for_a_name_that_occurs_nowhere_else(project, use, findings):
    report = check(project, f"template <class T> void run(T a) {{ {use} }}")
    assert (len(report["findings"]), len(report["unchecked"])) == (findings, 1 - findings)
