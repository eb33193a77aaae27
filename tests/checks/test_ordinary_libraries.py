"""Ordinary libraries, which have helpers, recursion and optional features, but no backends."""


def test_a_few_helpers_with_the_suffix_are_no_backend(project):
    helper = 'template <typename T> void save_impl(T) { static_assert(sizeof(T) == 0, "specialize it"); }\n'
    header = helper + "template <typename T> void save(T value) { save_impl(value); }\n"
    project.write({"ptodoc.toml": 'api.headers = ["io.hpp"]\n', "io.hpp": header})
    assert project.findings("backend") == [("backend/unimplemented", "io.hpp", line) for line in (1, 2)]
    project.write({"io.hpp": header + "".join(f"void step{at}();\n" for at in range(8))})
    assert project.findings("backend") == []


def test_a_library_is_told_of_a_helper_that_no_header_defines(project):
    header = """
        template <typename T> auto load_impl(T value) -> Unknown<T> { return value; }
        template <typename T> void load(T value) { load_impl(value); }
        template <typename T> void keep_impl(T value) {}
        template <typename T> void keep(T value) { keep_impl(value); }
        template <typename T> void save(T value) { save_impl(value); }
    """
    project.write({"ptodoc.toml": 'extends = "library"\napi.headers = ["io.hpp"]\n', "io.hpp": header})
    assert project.findings("backend") == [("backend/unimplemented", "io.hpp", 5)]


def test_overloads_that_call_each_other_are_walked_quickly(project):
    overload = (
        "template <typename T> IO_API void save(Box<T, {}> box) {{ save(box.first); save(box.rest); }}\n"
    )
    header = "#define IO_API\ntemplate <typename T, int N> struct Box;\n" + "".join(
        map(overload.format, range(14))
    )
    project.write({"ptodoc.toml": 'api.headers = ["io.hpp"]\napi.macro = "IO_API"\n', "io.hpp": header})
    assert project.findings("backend") == []


def test_an_example_may_use_a_member_of_an_optional_feature(project):
    header = "#pragma once\nstruct Server {\n#ifdef WITH_TLS\n  void secure();\n#endif\n};\nvoid serve();\n"
    page = '```cpp\n#include "net.hpp"\nint main() {{ Server().{}(); }}\n```\n'
    project.write({"ptodoc.toml": 'api.headers = ["net.hpp"]\n', "net.hpp": header})
    project.write({"optional.md": page.format("secure").encode(), "wrong.md": page.format("stop").encode()})
    assert project.findings("example") == [("example/compile-error", "wrong.md", 3)]


def test_only_the_last_operands_and_usual_template_arguments_may_be_left_out(project):
    members = (
        "void fill(int value, bool keep = true, char mark = 0);\nvoid load(list<int, allocator<int>>& all);"
    )
    header = "template <class T> struct allocator;\ntemplate <class T, class A = allocator<T>> struct list;\n"
    project.write(
        {"ptodoc.toml": 'api.headers = ["grid.hpp"]\n', "grid.hpp": f"{header}struct Grid {{ {members} }};"}
    )
    shown = "void fill(int value);\nvoid fill(int value, char mark = 0);\nvoid load(list<int>& all);"
    project.write({"guide.md": f"# Grid\n\n```cpp\n{shown}\n```\n".encode()})
    assert project.findings("api") == [
        ("api/missing-overload", "guide.md", 4),
        ("api/signature-mismatch", "guide.md", 5),
    ]


def test_an_id_with_githubs_prefix_is_reached_without_it(project):
    page = '<a id="user-content-top-ten"></a>\n\n[Right](#top-ten)\n\n[Wrong](#top-six)\n'
    project.write({"ptodoc.toml": "", "README.md": page.encode()})
    assert project.findings("link") == [("link/broken", "README.md", 5)]


def with_header(project, header, page):
    config = 'api.headers = ["lib.hpp"]\nrules."api/missing-page" = "off"\n'
    files = {"ptodoc.toml": config, "lib.hpp": header, "guide.md": page.encode()}
    return project.write(files)


def test_a_computed_base_may_have_any_member(project):
    header = """
        template <class T> struct Pick { struct Type {}; };
        struct Other { void post(int id, int delay); };
        template <class T> struct Queue : Pick<T>::Type {};
    """
    page = "# Queue\n\nCall `Queue::post`.\n\n```cpp\nvoid post(int id) const;\n```\n"
    assert with_header(project, header, page).findings("api,name") == []


def test_a_macro_may_stand_for_a_member(project):
    header = "#define ROUTE(path) route(path)\nstruct App { void route(int); };\n"
    page = "```cpp\nApp app;\napp.ROUTE(1);\napp.ROUTES(1);\n```\n"
    assert with_header(project, header, page).findings("name/unknown") == [("name/unknown", "guide.md", 4)]


def test_an_assignment_to_a_call_declares_nothing(project):
    header = "namespace lib { int& limit(); int most(); }\n"
    assert with_header(project, header, "```cpp\nlib::limit() = lib::most();\n```\n").findings("api") == []


def test_a_guide_may_simplify_declarations_in_ways_that_mislead_no_caller(project):
    header = """
        struct ListBase { void swap(ListBase& other); };
        template <class T, class Enabled = void> class Remover;
        struct List : ListBase {
          bool empty() const;
          template <class Callback> void append(const Callback& callback);
        };
    """
    shown = "bool empty();\nvoid swap(List& other);\nvoid append(const Handler& callback);\n"
    page = f"# List\n\n```cpp\n{shown}template <class T> class Remover;\n```\n"
    assert [line for *_, line in with_header(project, header, page).findings("api")] == [4]
    project.replace("ptodoc.toml", "api.headers", 'extends = "library"\napi.headers')
    assert project.findings("api") == []


def test_a_pragma_that_stays_open_is_no_slip(project):
    header = "#pragma clang attribute push(__attribute__((cold)), apply_to = function)\nvoid run();\n"
    project.write(
        {"ptodoc.toml": 'api.headers = ["a.hpp", "b.hpp"]\n', "a.hpp": header, "b.hpp": "void go();\n"}
    )
    assert project.findings("api/header-error") == []


def test_a_lower_bound_is_no_count(project):
    project.write({"guide.md": "It has 1 or more parts:\n\n- a head\n- a body\n"})
    assert project.findings("api/wrong-count") == []


def test_template_arguments_in_a_heading_are_no_tag(project):
    page = "## List<void (int)> <b>now</b>\n\n[Right](#listvoid-int-now)\n\n[Wrong](#list-now)\n"
    assert project.write({"guide.md": page}).findings("link") == [("link/broken", "guide.md", 5)]


def test_front_matter_says_that_a_generator_makes_the_addresses(project):
    links = "[Next](../next)\n\n[Gone](gone.md)\n"
    project.write({"site/a.md": f"---\ntitle: A\n---\n{links}![Map](../map.png)\n", "site/map.png": ""})
    project.write({"site/next.md": "", "plain/b.md": links})
    project.write({"ptodoc.toml": "exclude = []\n"})
    assert [place for _, *place in project.findings("link")] == [
        ["plain/b.md", 1],
        ["plain/b.md", 3],
        ["site/a.md", 6],
    ]


def test_doxygen_finds_a_page_from_the_root(project):
    project.write({"doc/index.md": "[Basics](doc/basics.md)\n\n[Gone](doc/gone.md)\n", "doc/basics.md": ""})
    assert project.findings("link") == [("link/broken", "doc/index.md", line) for line in (1, 3)]
    assert project.write({"Doxyfile": ""}).findings("link") == [("link/broken", "doc/index.md", 3)]


def test_a_path_may_begin_with_the_name_of_the_clone(project):
    config = 'api.headers = ["include/net/net.hpp"]\napi.include = ["include"]\n'
    project.write({"ptodoc.toml": config, "include/net/net.hpp": "void run();\n", "tests/echo.cpp": ""})
    project.write({"guide.md": "See `net/tests/echo.cpp`.\n\nSee `net/tests/ping.cpp`.\n"})
    assert project.findings("link") == [("link/source-path", "guide.md", 3)]


def test_a_twin_may_link_by_the_full_address(project):
    project.write({"policies.md": "# Policies\n", "guide.md": "See [the rules](policies.md).\n"})
    project.write({"guide_zh.md": "见[规则](https://example.org/lib/blob/main/policies.md)。\n"})
    assert project.findings("parity/structure") == []


def test_a_pack_takes_all_the_template_arguments_that_are_left(project):
    header = "namespace lib { template <int... At, class Inner> int pick(Inner inner); }\n"
    page = "```cpp\nlib::pick<0, 1>(inner);\n::lib::pick<0>(inner);\n```\n"
    assert with_header(project, header, page).findings("api") == []


def test_a_baselined_call_does_not_excuse_one_with_template_arguments(project):
    with_header(project, "template <class T = int> void sum(int a);\n", "```cpp\nsum();\n```\n").run(
        "baseline"
    )
    assert project.findings("api") == []
    project.replace("guide.md", "sum()", "sum<float>()")
    assert project.findings("api") == [("api/bad-call", "guide.md", 2)]


def test_a_name_of_the_standard_library_is_not_respelled(project):
    project.write({"a.cpp": "#define foreach(x)\n", "guide.md": "```cpp\nstd::for_each(a, b, f);\n```\n"})
    assert project.findings("name") == []
