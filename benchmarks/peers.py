"""ptodoc against its peers, on a copy of a pto-isa or PyPTO checkout.

markdownlint-cli2, rumdl, doxygen and g++ must be on PATH. PyPTO's own lint scripts are run too.
"""

import argparse
import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import Job, add_row_options, add_source_option, commit_all, editor, medians, memory_of, own_cache

from ptodoc.config.load import detect_preset, load_settings

LINT_SCRIPTS = (
    "headers",
    "english_only",
    "docs_en_zh_parity",
    "docs_nav",
    "docs_symbol_coverage",
    "op_docstring_parity",
)
ALL_PAGES = ["markdownlint-cli2", "docs/**/*.md"]
BACKEND_HEADER = "include/pto/npu/a5/TAdd.hpp"
FENCE = re.compile(r"^```(?:cpp|c\+\+|c)\s*\n(.*?)^```", re.DOTALL | re.MULTILINE)

Row = tuple[str, Job, str, Job]


def doxygen(root: Path, folder: str) -> list[str]:
    config = root.parent / "Doxyfile"
    options = (
        f"INPUT={folder} RECURSIVE=YES EXTRACT_ALL=YES GENERATE_XML=YES GENERATE_HTML=NO GENERATE_LATEX=NO"
    )
    config.write_text("\n".join([*options.split(), f"OUTPUT_DIRECTORY={root.parent / 'doxygen'}"]))
    return ["doxygen", str(config)]


def gxx(root: Path) -> Job:
    """Each distinct example that includes the library, for the simulator, over a precompiled header."""
    folder = root.with_name("examples")
    shutil.copytree(root / "include", folder / "include")
    for header in folder.rglob("*.h*"):  # g++ 12 rejects this even in a template that is never used
        header.write_bytes(re.sub(rb"static_assert\(\s*false", b"static_assert(true", header.read_bytes()))
    include = "#include <pto/pto-inst.hpp>"
    (folder / "first.hpp").write_text(f"#include <cstdint>\n{include}\n")
    fences = (code for page in root.rglob("*.md") for code in FENCE.findall(page.read_text("utf-8-sig")))
    codes = sorted({code for code in fences if include in code})
    for number, code in enumerate(codes):
        (folder / f"{number}.cpp").write_text(code, "utf-8")
    (folder / "list").write_text("\n".join(f"{number}.cpp" for number in range(len(codes))))
    command = ["g++", "-std=c++20", "-w", "-D__CPU_SIM", "-Iinclude"]
    each = [
        "xargs",
        "--arg-file=list",
        "-n1",
        f"-P{os.cpu_count()}",
        *command,
        "-fsyntax-only",
        "-include",
        "first.hpp",
    ]
    return Job(
        [[*command, "first.hpp"], each], folder, statuses=(0, 123), is_cold=True
    )  # 123: some did not compile


def pto_isa_rows(root: Path, check: list[str], page: Path, clear: Callable[[], None]) -> list[Row]:
    fast, name = [*check, "--no-compile"], str(page.relative_to(root))
    edit_page, edit_backend = editor(page, "<!-- edit {} -->"), editor(root / BACKEND_HEADER, "// edit {}")
    edit_api = editor(root / load_settings(str(root)).api.headers[0], "// edit {}")
    rumdl = ["rumdl", "check", "--cache-dir", str(root.parent / "rumdl"), "docs"]
    all_pages = "markdownlint-cli2", Job([ALL_PAGES], root, is_cold=True)
    one_page = "markdownlint-cli2, that page", Job([["markdownlint-cli2", name]], root)
    headers = "Doxygen", Job([doxygen(root, "include")], root, is_cold=True)

    def cold(*words: str) -> Job:
        return Job([[*check, *words]], root, lambda: (clear(), edit_page()), is_cold=True)

    # In this order, each row but the cold ones finds the cache that it needs.
    return [
        ("Cold `--since`, one page edited", cold("--since", "HEAD"), *all_pages),
        ("Cold `check PAGE`", cold(name), *all_pages),
        ("Cold, only the examples", cold("--select", "example"), "g++", gxx(root)),
        ("Cold, `--no-compile`", cold("--no-compile"), *all_pages),
        ("API header edited, `--no-compile`", Job([fast], root, edit_api), *headers),
        ("Cold, every rule", cold(), *all_pages),
        ("Warm, every rule", Job([check], root), "rumdl, cached", Job([rumdl], root)),
        ("One page edited", Job([check], root, edit_page), *one_page),
        ("One backend header edited", Job([check], root, edit_backend), *all_pages),
    ]


def pypto_rows(root: Path, check: list[str], page: Path, clear: Callable[[], None]) -> list[Row]:
    scripts = Job([[sys.executable, f"tests/lint/check_{name}.py"] for name in LINT_SCRIPTS], root)
    both = "markdownlint-cli2 and Doxygen", Job([ALL_PAGES, doxygen(root, "src/ir/op")], root, is_cold=True)
    edit_page = editor(page, "<!-- edit {} -->")
    return [
        ("Cold, `--no-compile`", Job([[*check, "--no-compile"]], root, clear, is_cold=True), *both),
        ("Cold, every rule", Job([check], root, clear, is_cold=True), *both),
        ("One page edited", Job([check], root, edit_page), "its six lint scripts", scripts),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    add_source_option(parser)
    add_row_options(parser, rounds=5)
    parser.add_argument("--seed", type=int, default=0, help="picks the page to edit")
    options = parser.parse_args()
    rows = {"pto-isa": pto_isa_rows, "pypto": pypto_rows}.get(detect_preset(str(options.checkout)))
    if rows is None:
        parser.error("this is neither pto-isa nor PyPTO")
    if absent := [
        tool for tool in ("ptodoc", "markdownlint-cli2", "rumdl", "doxygen", "g++") if not shutil.which(tool)
    ]:
        parser.error(f"put {', '.join(absent)} on PATH")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        # pto-isa's markdownlint configuration leaves out docs/, which is what is being timed.
        shutil.copytree(
            options.checkout, root, symlinks=True, ignore=shutil.ignore_patterns(".git", ".markdownlint*")
        )
        commit_all(root)
        page = random.Random(options.seed).choice(sorted(root.glob("docs/**/*.md")))
        print(f"The edited page is {page.relative_to(root)}.\n")
        print(
            "| Run | ptodoc | Peak memory | Peer | Its time | Ratio |\n| --- | --- | --- | --- | --- | --- |"
        )
        for name, ours, peer, theirs in rows(
            root, ["ptodoc", "check", *options.source], page, own_cache(Path(scratch, "cache"))
        ):
            if re.search(options.only, name):
                mine, other = medians([ours, theirs], options.rounds)
                memory = memory_of(ours, options)
                print(
                    f"| {name} | {mine:.2f} s | {memory} | {peer} | {other:.2f} s | {mine / other:.2f}× |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
