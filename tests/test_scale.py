"""The work grows in step with the things on a page. Lines of code are counted, as time is too noisy."""

import sys
from pathlib import Path

import pytest

import ptodoc

PACKAGE = str(Path(ptodoc.__file__).parent)
DECLARATION = "template <typename T> PTO_INST RecordEvent TADD(T& a{n}, T& b);"
TABLE = "| Op | NPU |\n| --- | --- |\n"

# The rule, what the page starts with, what it repeats, and what it ends with.
PAGES = {
    "unknown ops": ("api/undeclared-op", TABLE, "| `TZQ{n}(dst, src)` | No |\n", ""),
    "wrong declarations": ("api/signature-mismatch", "", f"```cpp\n{DECLARATION}\n```\n\n", ""),
    "wrong statuses": ("backend/support-claim", f"## Backend support\n\n{TABLE}", "| `TADD` | No |\n", ""),
    "lines of files": ("link/source-path", "See ", "`include/pto/ops.hpp:900` and ", "more.\n"),
    "own types": ("name/unknown", "```cpp\n", "using U{n} = TileType; auto v{n} = U{n}::Vex;\n", "```\n"),
    "signatures": ("python/signature-mismatch", "", "- `tl.tile.add(a{n}: int, b=1) -> Tile`\n", ""),
}


def lines_run(work):
    """How often each line of ptodoc runs."""
    counts = {}

    def count(frame, event, argument):
        line = frame.f_code, frame.f_lineno
        counts[line] = counts.get(line, 0) + 1
        return count

    def enter(frame, event, argument):
        return count if frame.f_code.co_filename.startswith(PACKAGE) else None

    before = sys.gettrace()
    sys.settrace(enter)
    try:
        work()
    finally:
        sys.settrace(before)
    return counts


@pytest.mark.parametrize("name", PAGES)
def test_no_line_runs_once_for_each_pair_of_things(sample, name):
    rule, start, thing, end = PAGES[name]

    def check(size):
        things = "".join(thing.format(n=1000 * size + n) for n in range(size))
        sample.write({"docs/en/many.md": f"# Many\n\n{start}{things}{end}"})
        found = sample.findings(rule, "--no-compile")
        assert sum(path == "docs/en/many.md" for _, path, _ in found) >= size

    check(1)  # reads the source
    few, many = (lines_run(lambda size=size: check(size)) for size in (10, 40))
    assert [line for line, count in many.items() if count > max(600, 8 * few.get(line, count))] == []
