"""ptodoc against its peers, on a copy of a pto-isa or PyPTO checkout.

markdownlint-cli2, rumdl, doxygen and g++ must be on PATH. PyPTO's own lint scripts are run too.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import Job, add_source_option, editor, medians, own_cache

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
    return Job([[*command, "first.hpp"], each], folder, statuses=(0, 123))  # 123: some did not compile


def pto_isa_rows(root: Path, check: list[str], page: Path, clear: Callable[[], None]) -> list[Row]:
    fast = [*check, "--no-compile"]
    header = editor(root / load_settings(str(root)).api.headers[0], "// edit {}")
    rumdl = ["rumdl", "check", "--cache-dir", str(root.parent / "rumdl"), "docs"]
    one_page = Job([["markdownlint-cli2", str(page.relative_to(root))]], root)
    return [
        ("Cold, `--no-compile`", Job([fast], root, clear), "markdownlint-cli2", Job([ALL_PAGES], root)),
        ("Cold, every rule", Job([check], root, clear), "markdownlint-cli2", Job([ALL_PAGES], root)),
        ("Cold, only the examples", Job([[*check, "--select", "example"]], root, clear), "g++", gxx(root)),
        ("Warm, every rule", Job([check], root), "rumdl, cached", Job([rumdl], root)),
        (
            "One page edited",
            Job([check], root, editor(page, "<!-- edit {} -->")),
            "markdownlint-cli2, that page",
            one_page,
        ),
        (
            "Header edited, `--no-compile`",
            Job([fast], root, header),
            "Doxygen",
            Job([doxygen(root, "include")], root),
        ),
    ]


def pypto_rows(root: Path, check: list[str], page: Path, clear: Callable[[], None]) -> list[Row]:
    for command in (["init"], ["add", "."]):  # the scripts ask git for the files
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
    scripts = Job([[sys.executable, f"tests/lint/check_{name}.py"] for name in LINT_SCRIPTS], root)
    both = Job([ALL_PAGES, doxygen(root, "src/ir/op")], root)
    return [
        (
            "Cold, `--no-compile`",
            Job([[*check, "--no-compile"]], root, clear),
            "markdownlint-cli2 and Doxygen",
            both,
        ),
        ("Cold, every rule", Job([check], root, clear), "markdownlint-cli2 and Doxygen", both),
        (
            "One page edited",
            Job([check], root, editor(page, "<!-- edit {} -->")),
            "its six lint scripts",
            scripts,
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    add_source_option(parser)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0, help="picks the page to edit")
    parser.add_argument("--only", default="", help="only the rows whose name contains this")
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
        page = random.Random(options.seed).choice(sorted(root.glob("docs/**/*.md")))
        print(f"The edited page is {page.relative_to(root)}.\n")
        print(
            "| Run | ptodoc | Peak memory | Peer | Its time | Ratio |\n| --- | --- | --- | --- | --- | --- |"
        )
        for name, ours, peer, theirs in rows(
            root, ["ptodoc", "check", *options.source], page, own_cache(Path(scratch, "cache"))
        ):
            if options.only in name:
                mine, other = medians([ours, theirs], options.rounds)
                memory = f"{ours.peak_mebibytes():.0f} MiB"
                print(
                    f"| {name} | {mine:.2f} s | {memory} | {peer} | {other:.2f} s | {mine / other:.2f}× |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
