import random

import pytest

from ptodoc.readers.cpp.functions.backends import doubt_about, support_of

CONFIG = """
extends = "pto"
[api]
headers = ["ops.hpp"]
targets.cpu = { defines = ["CPU"] }
targets.npu = { defines = ["NPU"] }
"""
HEADER = """
#include <cassert>
#include <cstdlib>
#include <type_traits>
template <typename T> constexpr bool always_false_v = false;
#define MY_ASSERT(c) do { if (!(c)) std::abort(); } while (0)
#define PTO_INST inline
#define MAP(NAME, ...) do { NAME##_IMPL(__VA_ARGS__); } while (0)
#include "both.hpp"
#ifdef CPU
#include "cpu.hpp"
#endif
namespace pto {
template <typename... E> PTO_INST void TSYNC(E&... events) { TSYNC_IMPL(); }
%s
}
"""
WRAPPER = "template <typename T, typename... E> PTO_INST void TFOO(T& a, E&... e) { TSYNC(e...); %s }"
HEAD = "template <typename T>\nvoid TFOO_IMPL(T& a)"
WORKS = HEAD + "\n{\n    a.run();\n}"


def lay_out(project, cpu, ops=WRAPPER % "MAP(TFOO, a);"):
    return project.write(
        {
            "ptodoc.toml": CONFIG,
            "ops.hpp": HEADER % ops,
            "both.hpp": "namespace pto { inline void TSYNC_IMPL() {} }\n",
            "cpu.hpp": f"namespace pto {{\n{cpu}\n}}\n".encode(),
        }
    )


def statuses(project, op="pto::TFOO"):
    return tuple(support.status for support in project.get(support_of, op).values())


@pytest.mark.parametrize(
    ("cpu", "status"),
    [
        (WORKS, "implemented"),
        (HEAD + " {}", "implemented"),
        ("template <typename T>\nstd::enable_if_t<T::ok> TFOO_IMPL(T& a) { a.run(); }", "implemented"),
        ("#define DEF(N) template <class T> void T##N##_IMPL(T& a) { a.run(); }\nDEF(FOO)", "implemented"),
        (HEAD + ' {\nif (a.bad()) {\nthrow "no";\n}\na.run();\n}', "implemented"),
        (HEAD + " { if constexpr (T::ok) a.run(); else static_assert(sizeof(T) == 0); }", "implemented"),
        (HEAD + " { if (a.ok()) { a.run(); return; } assert(false); }", "implemented"),
        (HEAD + " { static_assert(sizeof(T) % 4 == 0); a.run(); }", "implemented"),
        (HEAD + " {\n#ifndef CPU\n    static_assert(false);\n#endif\n}", "implemented"),
        (
            HEAD + " = delete;\ntemplate <typename T> void TFOO_IMPL(T* a, int n = 0) { a->run(); }",
            "implemented",
        ),
        ("", "missing"),
        (HEAD + ";", "missing"),
        (HEAD + " = delete;", "missing"),
        (f"/*\n{WORKS}\n*/", "missing"),
        (f"#if 0\n{WORKS}\n#endif", "missing"),
        (HEAD + ' { static_assert(sizeof(typename T::DType) == 0, "no"); }', "missing"),
        (HEAD + ' { (void)a; MY_ASSERT(false && "no"); }', "missing"),
        (HEAD + " { static_assert(always_false_v<T>); }", "missing"),
        (HEAD + ' { throw "no"; }', "missing"),
        (HEAD + " { std::abort(); }", "missing"),
        (HEAD + " {\n#ifdef CPU\n    static_assert(!sizeof(T));\n#endif\n}", "missing"),
        ("#define REFUSE(T) static_assert(sizeof(T) == 0)\n" + HEAD + " { REFUSE(T); }", "missing"),
        ("void BAR_IMPL() { assert(0); }\n" + HEAD + " { BAR_IMPL(); }", "missing"),
        (HEAD + " { VENDOR_IMPL(a); }", "unknown"),
        (f"#ifdef HAS_UNIT\n{WORKS}\n#endif", "unknown"),
        ("template <typename T> void TFOO_IMPL(T& a, T& b) { a.run(b); }", "unknown"),
        (f"void unfinished() {{\n{WORKS}", "unknown"),
        (f'#include "absent.hpp"\n{WORKS}', "implemented"),
        (f"namespace other {{\n{WORKS}\n}}", "unknown"),
    ],
)
def test_what_counts_as_an_implementation(project, cpu, status):
    assert statuses(lay_out(project, cpu)) == (status, "missing")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("::pto::TBAR_IMPL<T>(a);", ("implemented", "missing")),
        ("return TBAR(a);", ("implemented", "missing")),
        ("if constexpr (T::big) { NO_IMPL(a); } else { TBAR_IMPL(a); }", ("implemented", "missing")),
        ("TBAR_IMPL(a); NO_IMPL(a);", ("missing", "missing")),
        (
            "\n#ifdef CPU\nstatic_assert(T::M != T::M);\n#else\nTSYNC_IMPL();\n#endif\n",
            ("missing", "implemented"),
        ),
        ("a.TBAR_IMPL();", ("unknown", "unknown")),
        ("a.run();", ("unknown", "unknown")),
    ],
)
def test_an_op_is_what_its_wrapper_dispatches_to(project, body, expected):
    other = "template <typename T> PTO_INST void TBAR(T& a) { TBAR_IMPL(a); }\n"
    assert statuses(lay_out(project, WORKS.replace("TFOO", "TBAR"), other + WRAPPER % body)) == expected


def test_namespaces_keep_ops_of_one_name_apart(project):
    lay_out(
        project, WORKS, f"{WRAPPER % 'TFOO_IMPL(a);'}\nnamespace comm {{ {WRAPPER % 'comm::TFOO_IMPL(a);'} }}"
    )
    assert statuses(project) == ("implemented", "missing")
    assert statuses(project, "pto::comm::TFOO") == ("missing", "missing")


def test_an_op_that_a_target_does_not_declare_is_missing_there(project):
    lay_out(project, "", f"#ifdef NPU\n{WRAPPER % 'TSYNC_IMPL();'}\n#endif")
    assert statuses(project) == ("missing", "implemented")


def unreached_in(project):
    return tuple(name for name in ("cpu", "npu") if (doubt := project.get(doubt_about, name)) and doubt.whole)


def test_nothing_is_known_of_a_target_that_reaches_no_backend(project):
    lay_out(project, WORKS).write({"both.hpp": ""})
    assert unreached_in(project) == ("npu",)
    assert statuses(project) == ("implemented", "unknown")


def test_a_definition_that_takes_fewer_template_arguments_is_not_the_one_called(project):
    assert statuses(lay_out(project, WORKS, WRAPPER % "TFOO_IMPL<T, 1>(a);")) == ("unknown", "missing")


def test_a_mistyped_include_proves_nothing_missing(project):
    lay_out(project, WORKS).replace("ops.hpp", '"cpu.hpp"', '"cpuu.hpp"')
    assert statuses(project) == ("unknown", "missing")
    assert statuses(project, "pto::TSYNC") == ("implemented", "implemented")


def test_a_header_that_a_leaf_file_lacks_hides_no_implementation(project):
    lay_out(project, '#include "leaf.hpp"').write({"leaf.hpp": "#include <vendor/tables.h>\n"})
    assert statuses(project) == ("missing", "missing")


def test_the_evidence_is_a_definition_that_is_never_included(project):
    lay_out(project, "").write({"foo.hpp": f"// TFOO_IMPL(a)\n{WORKS}\n"})
    support = project.get(support_of, "pto::TFOO")["cpu"]
    assert (support.status, support.evidence, str(support.place)) == (
        "missing",
        "TFOO_IMPL is defined in a file that the target never includes",
        "foo.hpp:3",
    )


def many_ops(project, includes):
    """Twelve ops, each implemented in `npu.hpp` and in `model.hpp`."""
    names = [f"TOP{number}" for number in range(12)]
    backend = "".join(f"template <typename T> void {name}_IMPL(T& a) {{}}\n" for name in names)
    ops = "".join(
        f"template <typename T> PTO_INST void {name}(T& a) {{ MAP({name}, a); }}\n" for name in names
    )
    files = {"npu.hpp": backend, "model.hpp": backend}
    return lay_out(project, '#include "model.hpp"', f"{includes}\n{ops}").write(files)


@pytest.mark.parametrize(
    ("includes", "unreached"),
    [
        ('#ifdef NPU\n#include "npu.hpp"\n#endif', ()),
        ('#ifdef OTHER_MACRO\n#include "npu.hpp"\n#endif', ("npu",)),
        ('#include "npu.hpp"', ("cpu",)),
        ('#ifdef NUP\n#include "npu.hpp"\n#elif !defined(CPU)\n#include "model.hpp"\n#endif', ("npu",)),
    ],
)
def test_a_target_that_is_reached_wrongly_is_unknown(project, includes, unreached):
    assert unreached_in(many_ops(project, includes)) == unreached


def test_a_target_whose_own_header_is_not_reached_is_unknown(project):
    lay_out(project, WORKS).replace("ptodoc.toml", '["CPU"]', '["CPU"], headers = ["model/ops.hpp"]')
    assert statuses(project) == ("unknown", "missing")


def test_an_edit_of_a_backend_is_noticed(project):
    assert statuses(lay_out(project, WORKS))[0] == "implemented"
    project.replace("cpu.hpp", "a.run();", "assert(false);")
    assert statuses(project)[0] == "missing"


@pytest.mark.parametrize("seed", range(8))
def test_layout_changes_neither_status_nor_evidence(project, seed):
    pick = random.Random(seed).choice
    refuses = seed % 2
    body = ["if (a) {", "a.run();", "}", "assert(false);" if refuses else "a.done();", "}"]
    text = (
        "// 中文 TFOO_IMPL(a) {\n"
        + HEAD
        + " {"
        + "".join(pick(["\n", "\n    ", " /* } */ "]) + s for s in body)
    )
    lay_out(project, text.replace("\n", pick(["\n", "\r\n"])))
    found = project.get(support_of, "pto::TFOO")["cpu"]
    assert (found.status, str(found.place)) == ("missing" if refuses else "implemented", "cpu.hpp:4")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_macro_may_hold_a_message_in_a_legacy_encoding(project, line_end):
    macros = '#define OLD [[deprecated("已弃用")]]\n#define REFUSE \\\nthrow \\\n"不支持"\n'
    lay_out(project, "", WRAPPER.replace("PTO_INST", "OLD PTO_INST") % "MAP(TFOO, a);")
    cpu = f"{macros}namespace pto {{\n{HEAD}\n{{\n    REFUSE;\n}}\n}}\n"
    project.write({"cpu.hpp": cpu.replace("\n", line_end).encode("gbk")})
    support = project.get(support_of, "pto::TFOO")["cpu"]
    assert (support.status, support.evidence) == ("missing", "TFOO_IMPL only refuses")
