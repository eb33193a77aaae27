import tomllib

import pytest

from ptodoc.readers.cpp.headers.header import all_op_names

LIBRARY = {
    "include/geo/export.hpp": "#pragma once\n#define GEO_API\n#define GEO_INLINE inline\n",
    "include/geo/shapes.hpp": """
        #pragma once
        #include <geo/export.hpp>
        namespace geo {
        GEO_API GEO_INLINE double area(double width, double height);
        GEO_API GEO_INLINE double scale(double size, double factor);
        GEO_INLINE int helper();
        }
    """,
    "tests/fixture.hpp": "void area();\n",
    "third_party/lib/README.md": "Theirs \n",
    "docs/en/api/area.md": "# area\n\n```cpp\nGEO_API double area(double width, double height);\n```\n",
    "docs/zh_CN/api/area.md": "# area\n\n```cpp\nGEO_API double area(double width, double height);\n```\n",
    "README.md": "# geo\n",
    "CHANGELOG.md": "Added `area(1)`.\n",
    "README_CN.md": "# geo\n",
}


def initialised(project, *arguments):
    result = project.run("init", *arguments)
    assert result.exit_code == 0, result.output
    return tomllib.loads(project.read("ptodoc.toml"))


def test_a_library_gets_its_headers_pages_and_twins(scratch):
    project = scratch("geo").write(LIBRARY)
    assert initialised(project) == {
        "extends": "library",
        "pages": ["*.md", "*.markdown", "!/CHANGELOG.md"],
        "exclude": ["...", "/third_party/"],
        "api": {
            "headers": ["include/geo/shapes.hpp"],
            "include": ["include"],
            "macro": "GEO_API",
            "op-pages": ["/docs/en/api/*.md", "/docs/zh_CN/api/*.md"],
        },
        "parity": {"folders": [["docs/en", "docs/zh_CN"]], "suffixes": ["_CN"]},
        "rules": {},
    }
    assert project.get(all_op_names) == ("area", "scale")


def test_a_library_without_op_pages_is_not_asked_for_them(scratch):
    files = {"sum.h": "int sum(int a, int b);\n", "other.h": "int unnamed();\n", "README.md": "`sum(1, 2)`\n"}
    table = initialised(scratch("plain").write(files))
    assert table["api"] == {"headers": ["sum.h"], "include": ["."]}
    assert table["rules"] == {"api/missing-page": "off"}


@pytest.mark.parametrize("files", [{}, {"shape.hpp": "struct Shape {};\n", "README.md": "# Shapes\n"}])
def test_a_tree_without_ops_still_gets_a_configuration_that_works(scratch, files):
    project = scratch("bare").write(files)
    assert initialised(project)["api"] == {}
    assert project.report()["findings"] == []


def test_a_pto_library_gets_the_vocabulary(sample):
    (sample.root / "ptodoc.toml").unlink()
    table = initialised(sample)
    assert (table["extends"], table["api"]["headers"]) == ("pto", ["include/pto/ops.hpp"])


def test_a_known_repository_gets_its_preset_and_its_siblings(scratch):
    project = scratch("pypto").write({"python/pypto/__init__.py": "", "src/ir/op/add.cpp": ""})
    table = initialised(project, "--source", f"ptoas={scratch('PTOAS').root}")
    assert table == {"extends": "pypto", "sources": {"ptoas": "../PTOAS"}, "rules": {}}


@pytest.mark.parametrize(
    ("name", "text"), [("ptodoc.toml", "# mine\n"), ("pyproject.toml", "[tool.ptodoc]\n")]
)
def test_a_configuration_is_never_replaced(scratch, name, text):
    project = scratch("own").write({name: text})
    result = project.run("init")
    assert (result.exit_code, name in result.stderr) == (2, True)
    assert {path.name: path.read_text() for path in project.root.iterdir()} == {name: text}


def test_a_library_of_classes_gets_the_header_that_users_include(scratch):
    files = {
        "include/geo/geo.hpp": '#define GEO_TPL template <typename Real>\n#include "path.hpp"\n#include <ring.hpp>\n',
        "include/geo/path.hpp": """
            #pragma once
            GEO_TPL class Path { public: int size() const; };
            GEO_TPL
            int describe(const Path<Real>& path);
        """,
        "include/geo/thirdparty/ring.hpp": "struct Ring {};\n",
        "include/geo/stray.hpp": "class Old : public Gone { int size(); };\n",
        "docs/Path/size.md": "# Path::size\n\n```cpp\nlong size() const;\n```\n",
        "docs/describe.md": "# describe\n\n```cpp\ntemplate <typename Real>\nint describe(const Path<Real>& path);\n```\n",
    }
    project = scratch("geo").write(files)
    assert initialised(project)["api"] == {
        "headers": ["include/geo/geo.hpp", "include/geo/path.hpp"],
        "include": ["include", "include/geo/thirdparty"],
        "op-pages": ["/docs/*.md"],
    }
    assert project.findings("api") == [("api/signature-mismatch", "docs/Path/size.md", 4)]


def test_headers_beside_the_library_are_left_out_whatever_the_library_is_called(scratch):
    files = {
        "include/benchmark/run.hpp": "#define BM_A\n#define BM_B\n#define BM_C\nvoid run_all();\n",
        "demo_server/io.hpp": "void write_all();\n",
        "bindings/rust/include/glue.hpp": "void run_all(int);\n",
        "CMakeLists.txt": "target_compile_features(bm INTERFACE cxx_std_23)\n",
        "README.md": "Call `run_all()` and `write_all()`.\n",
    }
    table = initialised(scratch("bm").write(files))
    assert table["api"] == {
        "headers": ["include/benchmark/run.hpp"],
        "include": ["include"],
        "standard": "c++23",
    }
    assert table["names"] == {"marks": ["bm"]}


def test_a_copy_of_another_project_and_an_optional_header_are_left_out(scratch):
    files = {
        "LICENSE": "Ours\n",
        "README.md": "Call `open_log()` or `open_kafka()`.\n",
        "include/log/log.hpp": '#include "level.hpp"\nvoid open_log();\n',
        "include/log/level.hpp": "enum class Level { trace, debug, info, warning, error, critical, off };\n",
        "include/log/kafka.hpp": "#include <log/log.hpp>\n#include <rd/k.h>\nvoid open_kafka();\n",
        **dict.fromkeys(("test/mock/LICENSE", "test/mock/README.md", "test/mock/CMakeLists.txt"), "Theirs\n"),
    }
    table = initialised(scratch("log").write(files))
    assert (table["exclude"], table["api"]["headers"]) == (["...", "/test/mock/"], ["include/log/log.hpp"])


def test_the_classes_that_a_readme_qualifies_bring_their_headers(scratch):
    guard = "#define INCLUDE_SAFE_{}_HPP\n".format
    files = {
        "include/safe/flag.hpp": guard("FLAG") + guard("BIT") + "namespace safe { struct flag {}; }\n",
        "include/safe/index.hpp": guard("INDEX") + "namespace safe { struct index {}; }\n",
        "include/safe/vector.hpp": "namespace safe { struct vector {}; }\n",
        "README.md": "Use `safe::flag` and `safe::index` with a `std::vector`.\n",
    }
    project = scratch("safe").write(files)
    assert "The classes and their members are checked" in project.run("init").output
    table = tomllib.loads(project.read("ptodoc.toml"))
    assert table["api"]["headers"] == ["include/safe/flag.hpp", "include/safe/index.hpp"]
    assert table["names"] == {"marks": ["safe"]}


def test_it_says_so_if_no_header_is_checked(scratch):
    assert "It names no header" in scratch("bare").write({"README.md": "# Bare\n"}).run("init").output
