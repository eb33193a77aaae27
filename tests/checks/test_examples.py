import os
import random

import pytest

from ptodoc.config.load import load_settings
from ptodoc.readers.cpp.compiling.examples import compile_example, compile_together
from ptodoc.readers.cpp.parser import parse
from ptodoc.store.project import Project

RULE = "example/compile-error"
CONFIG = """
[api]
headers = ["include/lib/ops.hpp"]
include = ["include"]
targets.cpu = { label = "CPU", defines = ["ON_CPU"] }
targets.npu = { label = "NPU", defines = ["ON_NPU"] }

[examples]
seconds = 1
stand-in-targets = ["npu"]
stand-ins = [{ names = 'vendor_\\w+\\(', declare = "void $name(...);" }]
"""
HEADER = """
#pragma once
#ifdef ON_NPU
struct Event {};
template <typename T> void TEXP(T& dst, T& src) {
    static_assert(sizeof(T) <= 4, "TEXP takes narrow types");
    vendor_exp(&dst, &src);
}
#else
template <typename T> void TEXP(T& dst, T& src) {
    static_assert(sizeof(T) == 4, "TEXP takes 32-bit types");
}
#endif
#ifdef WITH_EXTRAS
inline void extra() {}
#endif
"""
GOOD = "void f(float a) { TEXP(a, a); }"
BAD = "void f(double a) { TEXP(a, a); }"


def fence(code, above=""):
    """The code starts on line 4."""
    return f"{above}\n```cpp\n#include <lib/ops.hpp>\n{code}\n```\n".encode()


@pytest.fixture
def library(project):
    return project.write({"ptodoc.toml": CONFIG, "include/lib/ops.hpp": HEADER})


@pytest.fixture
def jobs(monkeypatch):
    """What clang is given."""
    given, run = [], parse.run_contained

    def spy(function, call, seconds):
        given.append(call[1].job.code)
        return run(function, call, seconds)

    monkeypatch.setattr(parse, "run_contained", spy)
    return given


def said(project, *arguments):
    findings = project.report("--select", RULE, *arguments)["findings"]
    return {
        f["path"]: (f["line"], f["message"].removeprefix("this example does not compile: ")) for f in findings
    }


def test_faults_are_reported_at_their_line_in_plain_words(library):
    library.write(
        {
            "assertion.md": fence(f"\n{BAD}"),
            "twin.md": b"\xef\xbb\xbf" + fence(f"\n{BAD}").replace(b"\n", b"\r\n"),
            "template.md": fence("template <class T> void g(T a) {\nTEXP(a, a); }\nvoid f() { g(1.0); }"),
            "undeclared.md": fence("void f(float a) {\n// b is a tile\nTEXP(a, b);\n}"),
            "call.md": fence("void f(float a) { TEXP(a); }"),
            "header.md": fence("#include <lib/gone.hpp>"),
            "shared.md": fence("void f(float a) {\nEvent done;\nTEXP(a, b);\n}"),
            "pack.md": fence("template <class... T> void f(T... a) { TEXP(a..., b); }"),
        }
    )
    assertion = "a `static_assert` fails: TEXP takes 32-bit types"
    assert said(library) == {
        "assertion.md": (5, assertion),
        "twin.md": (5, assertion),
        "template.md": (5, assertion),
        "undeclared.md": (6, "`b` is not declared"),
        "call.md": (4, "no overload of `TEXP` takes these arguments"),
        "header.md": (4, "there is no header `lib/gone.hpp`"),
        "shared.md": (6, "`b` is not declared"),
        "pack.md": (4, "`b` is not declared"),
    }


def test_a_finding_points_at_the_column_and_at_each_assertion(library):
    library.write({"a.md": fence("void f(double a) { /* 指数 */ TEXP(a, a); }")})
    (finding,) = library.report("--select", RULE)["findings"]
    assert finding["column"] == 29
    assert [(note["line"], note["message"]) for note in finding["related"]] == [
        (10, "the error arises"),
        (5, "for NPU, a `static_assert` fails: TEXP takes narrow types"),
    ]
    assert finding["help"] == "it was tried for CPU, NPU; either the example or the assertion is wrong"


def test_an_error_deep_in_a_backend_counts_unless_stand_ins_may_cause_it(library):
    deep = "namespace lib { struct Tile {}; }\ntemplate <class T> void wait(T e) { e.Wait(); }\n"
    deep += "template <class T> void odd(T e) { unknown_intrinsic(e); }\n"
    library.write({"include/lib/deep.hpp": deep})
    for name in ("wait", "odd"):
        library.write({f"{name}.md": fence(f"#include <lib/deep.hpp>\nvoid f() {{ {name}(lib::Tile()); }}")})
    assert said(library) == {"wait.md": (5, "`lib::Tile` has no `Wait`")}


def test_one_target_is_enough(library):
    library.write(
        {
            "narrow.md": fence("void f(short a) { TEXP(a, a); }"),
            "type.md": fence("void f() { Event done; }"),
            "macro.md": "```cpp\n#define WITH_EXTRAS\n#include <lib/ops.hpp>\nvoid f() { extra(); }\n```\n",
        }
    )
    report = library.report("--select", RULE)
    assert (report["findings"], report["summary"]["examples_compiled"]) == ([], 3)


def unchecked(project):
    report = project.report("--select", RULE, "--unchecked")
    assert report["findings"] == []
    assert report["summary"]["examples_not_compiled"] == len(report["unchecked"])
    return {each["path"]: each["reason"] for each in report["unchecked"]}


def test_what_cannot_be_judged_is_listed_with_the_reason(library):
    fragment, elided = "it is a fragment: its statements stand in no function", "it leaves out code"
    pages = {
        fence("float a;\nTEXP(a, b);"): fragment,
        fence("for (int i = 0; i < n; ++i) {}"): fragment,
        fence("void f(float a) { TEXP(a, ...); }"): elided,
        fence("void f(float a) {\n// ...\nTEXP(a, b); }"): elided,
        fence("void f(float a) {\nTEXP(a, a);\n// ..."): elided,
        fence("void f(float a) { TEXP(a, /* the source */); }"): elided,
        fence("#include <torch/no.h>\nvoid f() { torch::go(); }"): (
            "it includes `torch/no.h`, which this machine lacks"
        ),
        fence("void f() { vendor_barrier(); }"): "`vendor_barrier` belongs to the vendor's toolchain",
        fence("void f() { std::cout << 1; assert(true); }"): (
            "it needs a standard header that it leaves to the reader, or that this machine lacks"
        ),
        fence(BAD, "<!-- compile: skip -->"): "it is marked `compile: skip`",
        fence(BAD, "Wrong:"): 'the page labels it as wrong ("Wrong")',
        fence("void f(Real a) { TEXP(a, a); }", "## A skeleton"): (
            "the page calls it a sketch, and leaves `Real` to the reader"
        ),
        fence("using Real = float;") + fence("void f(Real a) { TEXP(a, a); }"): (
            "it continues an earlier block, which defines `Real`"
        ),
        b"```cpp\nvoid f() { TEXP(); }\n```\n": (
            "it includes none of the project's headers, so it is taken for a fragment"
        ),
    }
    library.write({f"{at}.md": page for at, page in enumerate(pages)})
    assert unchecked(library) == {f"{at}.md": reason for at, reason in enumerate(pages.values())}


def test_a_chapter_of_a_tutorial_may_use_the_types_of_another(library):
    page = fence("void f(Real a) { TEXP(a, a); }")
    library.write({"a.md": page, "tutorials/a.md": page, "tutorials/b.md": fence(BAD)})
    assert list(said(library)) == ["a.md", "tutorials/b.md"]


def test_a_missing_namespace_is_named(library):
    library.write({"include/lib/ops.hpp": HEADER + "namespace lib { struct Tile {}; }"})
    library.write({"tutorials/a.md": fence("void f(Tile a) {}")})
    (finding,) = library.report("--select", RULE)["findings"]
    assert finding["help"] == "it is in `lib`: add `using namespace lib;`"


def test_a_target_that_lacks_the_op_does_not_word_the_finding(library):
    header = """
        #ifdef ON_NPU
        template <typename T> void log_impl(T&) { static_assert(sizeof(T) == 4, "32 bits only"); }
        #endif
        template <typename T> void TLOG(T& dst) { log_impl(dst); }
        template <typename T> void exp_impl(T&) {}
        template <typename T> void TEXP(T& dst) { exp_impl(dst); }
    """
    library.write({"include/lib/ops.hpp": header, "a.md": fence("void f(double a) { TLOG(a); }")})
    assert said(library) == {"a.md": (4, "a `static_assert` fails: 32 bits only")}


def test_a_sketch_is_still_held_to_what_it_does_show(library):
    assert list(said(library.write({"a.md": fence(BAD, "## A skeleton")}))) == ["a.md"]


def test_a_whole_example_that_does_not_parse_is_a_fault(library):
    library.write(
        {
            "last.md": fence("void f(float a) {\nTEXP(a, a);"),
            "inner.md": fence("void f(float a) {\nfor (;;) {\nTEXP(a, a);\n}"),
            "extra.md": fence("void f(float a) {\n}\nTEXP(a, a);\n}"),
            "first.md": fence("void f(float a)\nTEXP(a, a);\nTEXP(a, a);\n}"),
            "bracket.md": fence("void f(float a) {\nTEXP(a, a;\n}"),
        }
    )
    lines = {path: line for path, (line, _) in said(library).items()}
    assert lines == {"last.md": 5, "inner.md": 7, "extra.md": 6, "first.md": 5, "bracket.md": 5}


def test_each_error_is_a_subject_and_a_label_excuses_only_its_own(library):
    code = (
        "void f(double a) {\nTEXP(a); // error: too few\n\n  TEXP(a, b);\nTEXP(b, a);\nTEXP(a,  a); // it\n}"
    )
    (finding,) = library.write({"a.md": fence(code)}).report("--select", RULE)["findings"]
    assert (finding["line"], finding["column"], finding["subjects"]) == (7, 11, ["b", "b", "TEXP(a,a);"])
    assert [(note["line"], note["message"]) for note in finding["related"]] == [
        (8, "also, `b` is not declared"),
        (9, "also, a `static_assert` fails: TEXP takes 32-bit types"),
    ]


def test_a_baseline_does_not_excuse_the_same_error_on_another_line(library):
    library.write({"a.md": fence("void f(float a) {\nTEXP(a, b);\n}")}).run("baseline")
    assert said(library) == {}
    library.replace("a.md", "TEXP(a, b);", "TEXP(a, b);\nTEXP(b, a);")
    assert list(said(library)) == ["a.md"]


def test_labels_and_marks(library):
    library.write(
        {
            "labelled.md": fence(BAD, "This does not compile:"),
            "commented.md": fence(f"{BAD} // error: too wide"),
            "fails.md": fence(BAD, "<!-- compile: fail -->"),
            "passes.md": fence(GOOD, "<!-- Compile： fail -->"),
            "for_cpu.md": fence("void f(short a) { TEXP(a, a); }", "<!-- compile: cpu -->"),
            "both.md": fence("void f() { Event done; }", "<!-- compile: fail, cpu -->"),
            "slip.md": fence(GOOD, "<!-- compile: skipp -->"),
        }
    )
    assert said(library) == {
        "passes.md": (1, "this example should fail, but compiles for CPU"),
        "for_cpu.md": (4, "a `static_assert` fails: TEXP takes 32-bit types"),
        "slip.md": (1, "`skipp` is not a way to compile an example"),
    }


def test_a_runaway_costs_one_finding(library):
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    library.write(
        {
            "a.md": fence("#pragma clang __debug crash"),
            "b.md": fence(f"#define M0\n{doubling}M40"),
            "c.md": fence(f"#define M0 1,\n{doubling}int all[] = {{M40}};"),
            "d.md": fence(BAD),
        }
    )
    gave_up = (2, "clang gave up on this example: it crashed, or ran out of time or memory")
    assertion = (4, "a `static_assert` fails: TEXP takes 32-bit types")
    assert said(library) == {"a.md": gave_up, "b.md": gave_up, "c.md": gave_up, "d.md": assertion}


def test_a_file_outside_the_project_stays_out_of_the_report(library, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private_words here;\n")
    (library.root / "include/lib/link.hpp").symlink_to(outside)
    library.write({".gitignore": "local.txt\n", "local.txt": "private_words here;\n"})
    names = [f'"{outside}"', '"../outside.txt"', "<lib/link.hpp>", '"local.txt"', "NAME"]
    for at, name in enumerate(names):
        library.write({f"{at}.md": fence(f'#define NAME "{outside}"\n#include {name}\n{GOOD}')})
    report = library.report("--select", RULE)
    assert (report["findings"], report["summary"]["examples_not_compiled"]) == ([], 5)
    assert not any(b"private_words" in file.read_bytes() for file in (tmp_path / "cache").iterdir())


def test_only_what_changed_is_compiled(library, jobs):
    library.write({"a.md": fence(GOOD), "twin.md": fence(f"  {GOOD} // 指数\n"), "b.md": fence(BAD)})
    first = said(library)
    assert sum(job.endswith(GOOD) for job in jobs) == 1
    jobs.clear()
    library.write({"b.md": fence(BAD, "Reworded.")})
    assert (said(library), jobs) == (first, [])
    library.replace("a.md", "float", "int")
    assert (said(library), len(jobs)) == (first, 1)
    library.replace("include/lib/ops.hpp", "sizeof(T) == 4", "sizeof(T) >= 4")
    assert said(library) == {}


def test_an_example_follows_the_other_headers_that_it_includes(library):
    library.write({"a.md": fence("#include <lib/more.hpp>\nvoid f() { more(); }")})
    assert said(library) == {"a.md": (4, "there is no header `lib/more.hpp`")}
    library.write({"include/lib/more.hpp": "void less();\n"})
    assert said(library) == {"a.md": (5, "`more` is not declared")}
    library.write({"include/lib/more.hpp": "void more();\n"})
    assert said(library) == {}


@pytest.mark.parametrize("damage", [os.unlink, lambda path: path.write_bytes(path.read_bytes()[::-1])])
def test_a_damaged_precompiled_header_is_only_a_miss(library, tmp_path, damage):
    library.write({"a.md": fence(GOOD)})
    assert said(library) == {}
    for path in (tmp_path / "cache").glob("*.pch.cache"):
        damage(path)
    library.write({"a.md": fence(BAD)})
    assert said(library) == {"a.md": (4, "a `static_assert` fails: TEXP takes 32-bit types")}


def test_results_do_not_depend_on_order_jobs_or_the_cache(library, tmp_path):
    chance = random.Random(5)
    types = [chance.choice(["float", "short", "double", "long"]) for _ in range(40)]
    library.write({f"{at}.md": fence(f"void f{at}({t} a) {{ TEXP(a, a); }}") for at, t in enumerate(types)})
    wide = {f"{at}.md" for at, name in enumerate(types) if name in ("double", "long")}
    assert set(said(library, "--no-cache")) == wide
    assert not (tmp_path / "cache").exists()
    arguments = ("--select", RULE, "--format", "json")
    assert (
        library.spawn("check", *arguments, "--jobs", "3").stdout
        == library.run("check", *arguments, "--no-cache").stdout
    )


def test_a_precompiled_header_is_not_left_on_a_base_that_was_made_again(library, tmp_path):
    assert said(library.write({"a.md": fence(GOOD)})) == {}
    base = min((tmp_path / "cache").glob("*.pch.cache"), key=lambda path: path.stat().st_mtime_ns)
    os.utime(base, (1, 1))
    assert said(library.write({"b.md": fence(GOOD.replace("f(", "g("))})) == {}


def test_a_header_that_this_machine_lacks_is_a_skip_that_blames_no_one(library):
    library.write({"include/lib/ops.hpp": "#include <not/here.h>\n" + HEADER})
    library.write({"a.md": fence(BAD), "b.md": fence("void f() { from_that_header(); }")})
    report = library.report("--select", RULE)
    assert [finding["path"] for finding in report["findings"]] == ["a.md"]
    (skipped,) = report["skipped"]
    assert skipped["reason"].startswith("the headers for CPU include `not/here.h`, which was not found")


def test_an_unrelated_error_in_the_headers_hides_no_fault(library):
    library.write({"include/lib/ops.hpp": HEADER + "\n" * 5 + "void lost(Missing m);\n"})
    library.write(
        {
            "twice.md": fence("void f() { int dst; float dst; }"),
            "undeclared.md": fence("void f(float a) { TEXP(a, b); }"),
            "assertion.md": fence(BAD),
            "good.md": fence(GOOD),
            "related.md": fence("void f() { lost(1, 2); }"),
        }
    )
    report = library.report("--select", RULE, "--unchecked")
    assert [finding["path"] for finding in report["findings"]] == [
        "assertion.md",
        "twice.md",
        "undeclared.md",
    ]
    assert [(each["path"], each["reason"]) for each in report["unchecked"]] == [
        ("related.md", "the headers for NPU have an error that may affect `lost`")
    ]


def test_a_call_is_not_blamed_for_a_function_that_the_headers_define_twice(library):
    twice = "template <int N = 1> void go() {}\n"
    library.write({"include/lib/ops.hpp": HEADER + twice * 2, "a.md": fence("void f() { go(); }")})
    assert list(unchecked(library)) == ["a.md"]


def test_an_example_may_reuse_a_name_from_a_header_that_it_does_not_include(library):
    library.replace("ptodoc.toml", '"include/lib/ops.hpp"', '"include/lib/ops.hpp", "include/lib/more.hpp"')
    library.write({"include/lib/more.hpp": "#pragma once\nstruct Point {};\n"})
    library.write(
        {"a.md": fence("struct Point {};"), "b.md": fence("#include <lib/more.hpp>\nstruct Point {};")}
    )
    assert said(library) == {"b.md": (5, "`Point` is declared twice")}


def test_other_targets_go_on_when_the_native_headers_do_not_compile(library):
    header = "#ifdef ON_CPU\n#include <not/here.h>\n#endif\n" + HEADER
    pages = {"a.md": fence("void f() { g(); }"), "b.md": fence("void f() { Event e; }")}
    report = library.write({"include/lib/ops.hpp": header, **pages}).report("--select", RULE)
    assert ([finding["path"] for finding in report["findings"]], len(report["skipped"])) == (["a.md"], 1)


def test_an_error_near_one_in_the_headers_proves_nothing(library):
    library.write({"a.md": fence("void f() { Wait done; done.go(); }"), "b.md": fence("void f() { g(); }")})
    library.replace("include/lib/ops.hpp", "struct Event {};", "struct Event { Missing m; }; struct Wait {};")
    assert said(library) == {"b.md": (4, "`g` is not declared")}


def test_an_unknown_target_is_a_clear_failure(library):
    library.replace("ptodoc.toml", "seconds = 1", 'targets = ["cpuu"]')
    result = library.write({"a.md": fence(GOOD)}).run("check", "--select", RULE)
    assert (result.exit_code, "Did you mean `cpu`?" in result.output) == (2, True)


def test_checking_one_page_compiles_no_other(library, jobs):
    library.write({"a.md": fence(GOOD), "b.md": fence(BAD)})
    assert said(library, str(library.root / "a.md")) == {}
    assert [GOOD in job for job in jobs if "TEXP" in job] == [True]


def test_examples_that_pass_share_a_unit(library, jobs):
    library.write({f"{at}.md": fence(f"void f(float a) {{ TEXP(a, a); a = {at}; }}") for at in range(20)})
    assert (said(library), sum("TEXP" in job for job in jobs)) == ({}, 1)


def test_examples_in_one_unit_get_the_verdicts_that_they_get_alone(library):
    more = "namespace lib { using Real = float; template <int N> struct Box { static_assert(N > 1); }; }\n"
    more += "template <class T> void boxed(T) { lib::Box<sizeof(T)> box; }\n"
    library.write({"include/lib/ops.hpp": HEADER + more})
    statements = [
        *(f"{{ {name} a; TEXP(a, a); }}" for name in ("float", "int", "short", "double")),
        *("boxed('c');", "boxed(1);", "lib::Box<1> box;", "g();", "Real r;", ""),
    ]
    tops = ["", "", "", "using namespace lib;", "void g() {}", "using namespace lib; using Real = int;"]
    chance = random.Random(11)
    codes = {
        f"#include <lib/ops.hpp>\n{chance.choice(tops)}\nvoid {chance.choice(['f', 'f', 'main'])}() {{\n{body}\n}}"
        for body in ("\n".join(chance.sample(statements, 2)) for _ in range(60))
    }
    keys = tuple(("cpu", code) for code in sorted(codes))
    with Project(str(library.root), load_settings(str(library.root)), jobs=1).facts() as facts:
        together = {key: got for key, got in zip(keys, compile_together(facts, keys), strict=True) if got}
        assert len(together) > 3
        assert together == {key: compile_example(facts, *key) for key in together}


def test_any_statement_outside_a_function_makes_a_fragment(library):
    fragments = [
        "{ work(); }",
        "try { work(); } catch (...) {}",
        f"{GOOD}\napp.run();",
        f"{GOOD}\nlib::run(1);",
    ]
    library.write({f"{at}.md": fence(code) for at, code in enumerate(fragments)})
    library.write({"whole.md": fence("struct S { S(); int a; };\nS::S() : a{1} { work(); }")})
    assert list(said(library)) == ["whole.md"]


def test_a_call_into_the_standard_library_is_not_taken_for_checked(sample):
    sample.replace("include/pto/tile.hpp", "#include <cstdint>", "#include <cstdint>\n#include <memory>")
    page = "docs/en/ops/TADD.md"
    sample.replace(page, "TADD(out, a, b);", "std::make_shared<RecordEvent>(1, 2);")
    report = sample.report("--select", RULE, "--unchecked", page)
    reasons = [each["reason"] for each in report["unchecked"]]
    assert (report["findings"], reasons) == (
        [],
        ["it compiles, but an error inside `std::make_shared` would go unseen"],
    )
