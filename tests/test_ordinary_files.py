"""However a project is saved, named or written, the findings are the same."""

import codecs
import os
import random
import re
import subprocess

import pytest

from ptodoc.report.patch import render
from ptodoc.workspace.write import Change

PAGE = "docs/en/ops/TAXPY.md"
UNTIDY = b"# A \n"
NAMES = ["a b", "a\"b'", "a\nb", "a\rb", "中文", "a[1]*?", "#x!", "-x", "a\\b", "a%20,b:c", "\x1b[31m"]
NOT_UTF8 = os.fsdecode(b"caf\xe9")


def said(project):
    report = project.report("--no-compile", "--ignore", "generate")  # to restyle a region is to edit it
    return [(f["rule"], f["path"], f["line"], f["message"]) for f in report["findings"]]


def applied(project, patch):
    subprocess.run(["git", "apply"], input=patch, cwd=project.root, check=True, capture_output=True)


@pytest.fixture
def faulty(sample):
    for page in (PAGE, PAGE.replace("/en/", "/zh-cn/")):
        sample.replace(page, "TileSrc& src, ", "")
        sample.replace(page, "TAXPY(out, a, 2.0f)", "TAXPY(out)")
        sample.replace(page, "include/pto/ops.hpp`", "include/pto/gone.hpp`")
    sample.replace("docs/en/index.md", "status.md", "gone.md")
    return sample


SAVED = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "bom and crlf": lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
    "mixed": lambda data: data.replace(b"\n", b"\r\n", 7),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "tabs": lambda data: re.sub(rb"(?m)^(?:    )+", lambda found: b"\t" * (len(found[0]) // 4), data),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_file_may_be_saved_another_way(faulty, way):
    expected = said(faulty)
    assert len({rule for rule, *_ in expected}) >= 3
    for path in faulty.root.rglob("*.*"):
        path.write_bytes(SAVED[way](path.read_bytes()))
    assert said(faulty) == expected


WRITTEN = {
    "tildes": [("```", "~~~")],
    "long fences": [("```", "`````")],
    "fence attributes": [("```cpp", '``` C++ title="x"')],
    "fence class": [("```cpp", "```{.cpp}")],
    "closed headings": [(r"(?m)^(#+) (.+)$", r"\1 \2 \1")],
    "underlined headings": [(r"(?m)^## (.+)\n\n(?=[^|])", r"\1\n---\n")],
    "pasted spaces": [(r"(?<=\w) (?=\w+[,)])|(?<=&) ", "\xa0"), (r"(?<=\w,) (?=Tile|a\b)", "\u3000")],
    "stars": [("(?m)^- ", "* ")],
    "bare tables": [(r"(?m)^\| (.+) \|$", r"\1")],
    "full width": [(r"\*\*: ", "**："), ("`, `", "`，`")],
    "quoted fences": [
        (r"(?ms)^```cpp.*?^```", lambda found: re.sub("(?m)^(?=.)", "> ", found[0]).replace("\n\n", "\n>\n"))
    ],
    "admonitions": [
        (r"(?ms)^\n(```cpp.*?^```)", lambda found: '!!! note ""\n' + re.sub("(?m)^(?=.)", "    ", found[1]))
    ],
}


@pytest.mark.parametrize("style", WRITTEN)
def test_pages_may_be_written_in_another_style(faulty, style):
    expected = said(faulty)
    for path in faulty.root.glob("docs/*/ops/*.md"):
        text = path.read_text(encoding="utf-8")
        for pattern, replacement in WRITTEN[style]:
            text = re.sub(pattern, replacement, text)
        path.write_text(text, encoding="utf-8")
    assert said(faulty) == expected


@pytest.mark.parametrize(
    "declaration",
    [
        "template <typename T, int N = (1 > 0)> API void ADD(T& dst, Box<(N < 4)> src)",
        "template <typename T> API auto ADD(T& dst, T& src) -> decltype(dst + src)",
        "template <typename T> requires (sizeof(T) > 1) API void ADD(T& dst, T& src)",
        "template <typename T> API void ADD(T& dst, T& src) noexcept requires (sizeof(T) < 8)",
        "template <typename T> [[nodiscard]] API int ADD(OUT T& dst, IN T& src /* read */)",
    ],
)
def test_headers_may_use_all_of_cpp(project, declaration):
    prelude = "#define API inline\n#define OUT\n#define IN const\ntemplate <bool> struct Box {};\n"
    page = f"# ADD\n\n```cpp\n{declaration};\n```\n\nCall `ADD(a, b)`.\n\nCall `ADD(a, b, c)`.\n"
    settings = '[api]\nheaders = ["ops.hpp"]\nmacro = "API"\nop-pages = ["*.md"]\n'
    project.write({"ptodoc.toml": settings, "ops.hpp": f"{prelude}{declaration};\n", "ADD.md": page})
    assert project.findings("api") == [("api/bad-call", "ADD.md", 9)]


@pytest.mark.parametrize("name", [*NAMES, NOT_UTF8], ids=ascii)
def test_any_name_is_checked_patched_fixed_and_recorded(project, name):
    path = f"{name}/{name}.md"
    project.write({path: UNTIDY})
    project.commit()
    assert [rule for rule, *_ in said(project)] == ["text/trailing-space"]
    for form in ("text", "github", "gitlab", "sarif"):
        assert not re.search("[\r\x1b]", project.run("check", "--format", form).stdout)
    assert project.report("--since", "HEAD")["findings"] == []

    applied(project, project.run("check", "--diff").stdout_bytes)
    assert project.read(path) == "# A\n"
    project.write({path: UNTIDY})
    assert project.run("check", "--fix").exit_code == 0
    assert project.read(path) == "# A\n"
    project.write({path: UNTIDY})
    assert project.run("baseline").exit_code == 0
    assert said(project) == []


def test_the_root_may_have_any_name(faulty, scratch):
    expected = said(faulty)
    faulty.root.rename(root := faulty.root.with_name("".join(NAMES)))
    assert said(scratch(root.name)) == expected


def test_a_root_whose_name_is_not_utf8_is_checked_like_any_other(sample, scratch):
    sample.replace("docs/en/ops/TADD.md", "TADD(out, a, b);", "TADD(out, a, nope);")
    expected = sample.findings("api,example")
    sample.root.rename(sample.root.with_name(NOT_UTF8))
    assert scratch(NOT_UTF8).findings("api,example", "--no-cache") == expected != []


def test_upper_case_endings_are_pages(project):
    project.write({"A.MD": UNTIDY, "b.md": "[a](A.MD#a) [b](A.MD#b)\n"})
    assert project.findings("text,link") == [("text/trailing-space", "A.MD", 1), ("link/broken", "b.md", 1)]


@pytest.mark.parametrize(
    "extra", [{}, {"PYTHONIOENCODING": "ascii"}, {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_the_locale_changes_nothing(project, extra):
    project.write({"中文.md": "# 中 \n\n[a](中文.md#中) [b](没有.md)\n"})
    expected = project.run("check").stdout
    options = {"env": os.environ | {"LC_ALL": "C"} | extra, "encoding": "utf-8"}
    assert project.spawn("check", "--no-cache", **options).stdout == expected
    project.spawn("check", "--fix", **options)
    assert project.read("中文.md").startswith("# 中\n")


def test_ignored_files_and_build_output_are_skipped(project):
    skipped = ["notes.md", "docs/draft.md", "out/a.md", "build/a.md", "env/a.md"]
    project.write(dict.fromkeys([*skipped, "docs/notes-kept.md", "src/a.md"], UNTIDY))
    project.write({"out/CMakeCache.txt": "", "src/CMakeCache.txt": "", "src/CMakeLists.txt": ""})
    project.write({"env/pyvenv.cfg": "", "docs/.gitignore": "!\na\\\n[z-a]\ndraft.md\n!notes-kept.md\n"})
    assert len(said(project)) == 3
    project.git("init", "-q")
    project.write({".git/info/exclude": "notes*\n"})
    assert [path for _, path, *_ in said(project)] == ["docs/notes-kept.md", "src/a.md"]


def test_the_repository_around_the_root_ignores_files_too(scratch):
    repository = scratch("top")
    repository.git("init", "-q")
    repository.write({".git/info/exclude": "a.md\n", ".gitignore": "/sub/one/b.md\n/c.md\n"})
    project = scratch("top/sub/one").write(
        {"ptodoc.toml": "", **dict.fromkeys(["a.md", "b.md", "c.md"], UNTIDY)}
    )
    assert [path for _, path, *_ in said(project)] == ["c.md"]
    repository.write({".gitignore": "sub/\n"})  # a project that is unpacked there is not that repository's
    assert [path for _, path, *_ in said(project)] == ["a.md", "b.md", "c.md"]


def test_init_takes_folder_names_literally(sample):
    (sample.root / "ptodoc.toml").unlink()
    for language in ("en", "zh-cn"):
        (sample.root / "docs" / language / "ops").rename(sample.root / "docs" / language / "ops [new]")
    assert sample.run("init").exit_code == 0
    assert sample.findings("api/missing-page") == []


def test_a_malformed_pattern_in_the_configuration_is_named(project):
    result = project.write({"ptodoc.toml": 'exclude = ["[z-a]"]'}).run("check")
    assert (result.exit_code, "`[z-a]` in the configuration" in result.stderr) == (2, True)


def test_links_are_neither_rewritten_nor_followed_out(project, scratch):
    outside = scratch("outside").write({"a.md": UNTIDY})
    project.write({"a.md": UNTIDY})
    links = {
        "b.md": "a.md",
        "loop": ".",
        "self.md": "self.md",
        "out": outside.root,
        "c.md": outside.root / "a.md",
    }
    for name, target in (links | {"ptodoc-baseline.jsonl": outside.root / "new"}).items():
        (project.root / name).symlink_to(target)
    os.mkfifo(project.root / "pipe.md")
    assert project.findings("text") == [("text/trailing-space", "a.md", 1)]
    assert project.run("check", "--fix").exit_code == 0
    assert project.run("baseline").exit_code == 2
    assert all((project.root / name).is_symlink() for name in links)
    assert (os.listdir(outside.root), outside.read("a.md")) == (["a.md"], UNTIDY.decode())


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_page_that_is_not_utf8_is_one_finding_and_is_never_written(sample, encoding):
    path = PAGE.replace("/en/", "/zh-cn/")
    sample.write({path: (data := sample.read(path).encode(encoding))})
    assert [finding[:2] for finding in said(sample)] == [("text/encoding", path)]
    sample.run("check", "--fix", "--no-compile")
    sample.run("generate", "--adopt", "--no-compile")
    assert (sample.root / path).read_bytes() == data


@pytest.mark.parametrize("seed", range(20))
def test_any_patch_applies_and_is_safe_to_print(project, seed):
    chance = random.Random(seed)
    words = [b"a\n", b"b\r\n", b"\n", b"c", *(b"%d\n" % n for n in range(seed * 50))]
    words += [b"\x1b[2J", b"\r", b"::error::x\n", b"##[error]\n"] * (seed % 2)
    old = chance.choices(words, k=chance.choice([1, 10, 2000]))
    new = list(old)
    for _ in range(chance.choice([1, 5, 100])):
        at = chance.randrange(len(new) + 1)
        new[at : at + chance.choice([0, 1, 1, 600])] = chance.choices(words, k=chance.choice([0, 1, 1, 600]))
    change = Change("a.md", None if seed < 2 else b"".join(old), b"".join([*new, b"end"]))
    project.write({} if change.old is None else {"a.md": change.old})
    patch = render(change)
    assert not re.search(rb"\x1b|\r(?!\n)|##\[|(?m:^\s*::error::)", patch)
    applied(project, patch)
    assert (project.root / "a.md").read_bytes() == change.new
