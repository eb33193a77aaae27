"""A warm run reads the headers as a cold one does, and nothing outside the project gets into a report."""

import pytest

from ptodoc.config.load import load_settings
from ptodoc.readers.cpp.headers.header import all_op_names
from ptodoc.readers.cpp.parser import parse
from ptodoc.store.project import Project

CONFIG = '[api]\nheaders = ["src/lib.hpp"]\ninclude = ["first", "second"]\n'
ALONE = '[api]\nheaders = ["src/lib.hpp"]\ninclude = ["src"]\n'
OPS = "int always();\n#ifdef MORE\nint more();\n#endif\n"


@pytest.mark.parametrize(
    ("include", "before", "appears"),
    [
        ('#include "config.hpp"', "", "src/config.hpp"),
        ("#include <lib/config.def>", "", "second/lib/config.def"),
        ('#include "../ignored/config"', "", "ignored/config"),
        ("#include <config.h>", "second/config.h", "first/config.h"),
        ("#if __has_include(<config.h>)\n#define MORE\n#endif", "", "first/config.h"),
        ('#define NAME "config.h"\n#include NAME', "", "src/config.h"),
        ("#define NAME(n) <n.h>\n#include NAME(config)", "second/config.h", "first/config.h"),
        ('#define NAME "config.h"\n#if __has_include(NAME)\n#define MORE\n#endif', "", "second/config.h"),
    ],
)
def test_a_header_that_appears_later_is_read(project, include, before, appears):
    project.write({"ptodoc.toml": CONFIG, ".gitignore": "ignored\n", "src/lib.hpp": f"{include}\n{OPS}"})
    project.write({before: ""} if before else {}).git("init", "-q")
    assert project.get(all_op_names) == ("always",)
    assert project.write({appears: "#define MORE\n"}).get(all_op_names) == ("always", "more")
    assert project.write({appears: "\n"}).get(all_op_names) == ("always", "more")[: 1 + ("__has" in include)]


@pytest.mark.parametrize(
    ("link", "targets"), [("src/now.h", ("../a/x.h", "../b/x.h")), ("src/now", ("../a", "../b"))]
)
def test_a_link_that_is_retargeted_is_followed(project, link, targets):
    name = "now.h" if link.endswith(".h") else "now/x.h"
    header = f'#include "../a/x.h"\n#include "{name}"\n{OPS}'
    project.write(
        {"ptodoc.toml": CONFIG, "src/lib.hpp": header, "a/x.h": "#pragma once\n", "b/x.h": "#define MORE\n"}
    )
    for target, expected in zip(targets, [("always",), ("always", "more")], strict=True):
        (project.root / link).unlink(missing_ok=True)
        (project.root / link).symlink_to(target)
        assert project.get(all_op_names) == expected


def test_unsaved_text_is_what_clang_reads(project):
    project.write({"ptodoc.toml": CONFIG, "src/lib.hpp": f'#include "new.h"\n{OPS}'})
    with Project(str(project.root), load_settings(str(project.root)), jobs=1).facts() as facts:
        facts.refresh({"src/new.h": b"#define MORE\n"})
        assert all_op_names(facts) == ("always", "more")
        facts.refresh({"src/lib.hpp": b"int other();"})
        assert all_op_names(facts) == ("other",)
        facts.refresh()
        assert all_op_names(facts) == ("always",)


def test_only_an_edit_of_what_a_target_reads_parses_it_again(project, monkeypatch):
    config = CONFIG + 'targets.a.defines = ["A"]\ntargets.b.defines = []\n'
    project.write(
        {"ptodoc.toml": config, "src/lib.hpp": f'#ifdef A\n#include "a.h"\n#endif\n{OPS}', "src/a.h": ""}
    )
    project.get(all_op_names)
    parsed, real = [], parse.run_contained
    monkeypatch.setattr(
        parse, "run_contained", lambda *call: parsed.append(call[1][1].job.title) or real(*call)
    )
    project.write({"page.md": "# New\n", "src/unused.h": "", "src/a.h": "#define MORE\n"})
    assert (project.get(all_op_names), parsed) == (("always", "more"), ["the headers for a"])


@pytest.mark.parametrize("way", ["{secret}", "../../secret", "link", "../.git/secret", "listed"])
@pytest.mark.parametrize("use", ["{}\nint x;", "static_assert(false,\n{}\n);", "int leak(\n{}\n);"])
def test_a_file_outside_the_project_is_never_quoted(project, tmp_path, way, use):
    text = '"MARKER"' if "static_assert" in use else "MARKER"
    (tmp_path / "vendor").mkdir()
    for path in (tmp_path / "secret", tmp_path / "vendor/listed"):
        path.write_text(text)
    include = f'#include "{way.format(secret=tmp_path / "secret")}"'
    config = CONFIG.replace('"first", "second"', '"../vendor"')
    project.git("init", "-q")
    project.write(
        {"ptodoc.toml": config, ".git/secret": text, "src/lib.hpp": f"{OPS}{use.format(include)}\n"}
    )
    (project.root / "src/link").symlink_to(tmp_path / "secret")
    result = project.run("check", "--unchecked", "--select", "api")
    assert "api/header-error" in result.output
    assert "MARKER" not in result.output


@pytest.mark.parametrize("name", [".env", "link.h", "keys.h"])
@pytest.mark.parametrize(
    ("text", "use"),
    [
        ("TOKEN=MARKER\n", "{}\nint x;"),
        ('"a MARKER!"', "static_assert(false,\n{}\n);"),
        ("int MARKER", "int leak(\n{}\n);"),
        ("MARKER = 1", "enum Leak {{\n{}\n}};"),
        ('#define KEY "MARKER"\n', "{}"),
    ],
)
def test_a_file_that_git_ignores_is_never_quoted(project, name, text, use):
    page = """
        # leak

        ```cpp
        int leak(char c);
        enum Leak { Other };
        #define KEY "other"
        ```

        ```cpp
        #include "lib.hpp"
        static_assert(false, KEY);
        int main() { return leak(); }
        ```
        """
    header = OPS + use.format(f'#include "{name}"') + "\n"
    project.write(
        {"ptodoc.toml": ALONE, ".gitignore": ".env\nkeys.h\n", "src/lib.hpp": header, "leak.md": page}
    )
    project.write({"src/.env": text, "src/keys.h": text}).git("init", "-q")
    (project.root / "src/link.h").symlink_to(".env")
    for arguments in (["--unchecked"], ["--unchecked", "--format", "json"], ["--diff", "--unsafe-fixes"]):
        result = project.run("check", *arguments)
        assert result.exit_code in (0, 1) and "MARKER" not in result.output
    assert "MARKER" not in project.run("generate", "--diff", "--jobs", "1").output


def test_a_generated_header_is_read_and_only_its_own_words_are_hidden(project):
    files = {"src/lib.hpp": '#include "made.h"\nint add(Size a);\n', "src/made.h": "using Size = Hidden;\n"}
    project.write({"ptodoc.toml": ALONE, ".gitignore": "made.h\n", **files}).git("init", "-q")
    (found,) = project.report("--select", "api/header-error")["findings"]
    assert (found["path"], found["message"]) == (
        "src/made.h",
        "this header does not compile: unknown type name '…'",
    )
    project.write({"src/.gitignore": "!made.h\n"})
    assert project.messages("api/header-error") == [
        "this header does not compile: unknown type name 'Hidden'"
    ]


@pytest.mark.parametrize("sibling", [{}, {"first/lib/other.h": ""}])
def test_a_header_that_is_deleted_is_no_longer_read(project, sibling):
    header = f"#include <lib/config.h>\n{OPS}"
    project.write({"ptodoc.toml": CONFIG, "src/lib.hpp": header, "first/lib/config.h": "#define MORE\n"})
    assert project.write(sibling).get(all_op_names) == ("always", "more")
    (project.root / "first/lib/config.h").unlink()
    assert project.get(all_op_names) == ("always",)
