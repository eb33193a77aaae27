"""Ordinary libraries, which have helpers, recursion and optional features, but no backends."""


def test_a_few_helpers_with_the_suffix_are_no_backend(project):
    helper = 'template <typename T> void save_impl(T) { static_assert(sizeof(T) == 0, "specialize it"); }\n'
    header = helper + "template <typename T> void save(T value) { save_impl(value); }\n"
    project.write({"ptodoc.toml": 'api.headers = ["io.hpp"]\n', "io.hpp": header})
    assert project.findings("backend") == [("backend/unimplemented", "io.hpp", line) for line in (1, 2)]
    project.write({"io.hpp": header + "".join(f"void step{at}();\n" for at in range(8))})
    assert project.findings("backend") == []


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
