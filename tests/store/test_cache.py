"""Speed never changes a result."""

import os
import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest

from ptodoc.config.load import load_settings
from ptodoc.lint import checks
from ptodoc.store import cache, deriver, graph, scheduler, store, summary, workers
from ptodoc.workspace import tree

SWAPS = [
    ("src0", "srcX"),
    ("TADD", "TMUL"),
    ("half", "char"),
    ("float", "short"),
    ("dst, ", "dst, extra, "),
    ("## ", "#  "),
    (".md)", ".MD)"),
    ("\n", "\n\n"),
    ("_IMPL", "_GONE"),
    ("✅", "❌"),
    ("#include", '#include "pto/late.hpp"\n#include'),
]


def edit(project, generator):
    files = sorted(
        path for path in project.root.rglob("*") if path.suffix in (".md", ".hpp", ".cpp", ".py", ".td")
    )
    pages = [path for path in files if path.suffix == ".md"]
    page = generator.choice(pages)
    match generator.randrange(10):
        case 0:
            page.unlink()
        case 1:
            page.rename(page.with_name(generator.choice(["TADD.md", "other.md", "later.md"])))
        case 2:
            page.write_bytes(page.read_bytes() + b"\n[Later](later.md#part) in `include/pto/late.hpp`\n")
        case 3:
            page.with_name("later.md").write_text(generator.choice(["# Part\n", "# Other\n"]))
        case 4:
            project.write({"include/pto/late.hpp": generator.choice(["#define TILES_NPU\n", "\n"])})
        case 5:
            project.write({".gitignore": generator.choice(["TS*.md\n", "ops/\n", "\n"])})
        case 6:
            project.replace(
                "ptodoc.toml", *generator.choice([('label = "', 'label = "x'), ("docs/**/", "docs/**/**/")])
            )
        case _:
            path = generator.choice(generator.choice([files, [p for p in files if p.suffix == ".hpp"]]))
            text, before = path.read_text("utf-8"), path.stat()
            old, new = generator.choice([swap for swap in SWAPS if swap[0] in text] or SWAPS)
            path.write_text(text.replace(old, new, 1), "utf-8")
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def outcome(project, *arguments):
    result = project.run("check", "--format", "json", *arguments)
    return result.exit_code, result.stdout, result.stderr


@pytest.mark.parametrize("seed", range(4))
def test_warm_equals_cold_after_any_edits(sample, monkeypatch, seed):
    generator = random.Random(seed)
    if seed % 2:  # trust timestamps at once, as is done for files older than a few seconds
        monkeypatch.setattr(tree, "_SETTLED_NS", 20_000_000)
    monkeypatch.setattr(scheduler, "_WORTH_A_WORKER", 0)
    monkeypatch.setattr(checks, "_WORTH_A_WORKER", 0)
    if seed == 3:  # drop what a run did not use, and so renumber the rest
        monkeypatch.setattr(summary, "_SPARE_TRACES", -(10**9))
    seen = set()
    sources = {path: path.read_bytes() for path in sample.root.rglob("*.*") if path.suffix != ".md"}
    for step in range(8):
        for _ in range(generator.randrange(1, 3)):
            edit(sample, generator)
        selection = [] if step % 4 == 3 else ["--no-compile"]
        warm = outcome(sample, *selection, "--jobs", str(generator.choice((1, 2, 3))))
        assert warm == outcome(sample, *selection, "--no-cache"), step
        seen.add(warm)
        if warm[0] == 2:  # or every later step would only compare the same failure
            sample.write(sources | {".gitignore": ""})
    assert len(seen) > 3


GUIDE = """
    # Guide

    The function `expand_all` is described in [the last part](index.md#last-part).

    ```python
    import tiledsl as tl

    tl.tile.add(lhs=a, rhs=b)
    tl.tile.square(a)
    ```
    """
# Each leaves the pages alone, so that only a recorded request can lead to the rule's new finding.
ELSEWHERE = [
    ("python/bad-call", "compiler/python/tiledsl/tile_ops.py", "def add(lhs,", "def add(left,"),
    ("python/unknown-name", "compiler/python/tiledsl/tile_ops.py", "def square(", "def squared("),
    ("name/absent", "tool.py", "expand_all", "other"),
    (
        "backend/constraint-claim",
        "include/pto/npu/backend.hpp",
        'TileDst::isRowMajor, "TADD',
        '!TileDst::isRowMajor, "TADD',
    ),
    ("link/dead-in-site", "mkdocs.yml", "plugins:", "markdown_extensions: [toc: {separator: _}]\nplugins:"),
    ("link/nav", "mkdocs.yml", "plugins:", "nav: [gone.md]\nplugins:"),
]


def test_warm_equals_cold_after_edits_of_what_pages_rest_on(sample):
    index = sample.read("docs/en/index.md") + "\n## Last part\n"
    sample.write({"docs/en/guide.md": GUIDE, "docs/en/index.md": index, "tool.py": "def expand_all(): ...\n"})
    sample.replace("docs/en/ops/TADD.md", "- **NPU**", "- `dst` must be row-major.\n- **NPU**")
    report = sample.report()
    for rule, path, old, new in ELSEWHERE:
        assert rule not in {finding["rule"] for finding in report["findings"]}
        sample.replace(path, old, new)
        report = sample.report()
        assert rule in {finding["rule"] for finding in report["findings"]}
        assert report == sample.report("--no-cache"), rule


def test_an_edit_within_one_timestamp_tick_is_seen(project, monkeypatch):
    project.write({"a.md": "# A\n"})
    stamps, real = {}, tree.Tree.stamp
    monkeypatch.setattr(tree.Tree, "stamp", lambda self, path: stamps.setdefault(path, real(self, path)))
    assert project.findings("text") == []
    project.write({"a.md": "# AB"})
    assert project.findings("text") == [("text/eof", "a.md", 1)]


@pytest.fixture
def ran(monkeypatch):
    """The reader and the key of each fact that is derived."""
    requests, real = [], store.Store._run

    def run(self, request):
        name, key = graph.unpack(request)
        requests.append((name, msgspec.msgpack.decode(key)))
        return real(self, request)

    monkeypatch.setattr(store.Store, "_run", run)
    return requests


def test_a_new_pair_of_pages_leaves_the_checks_of_the_others_alone(sample, ran):
    sample.report("--no-compile")
    pair = {"docs/en/new.md": "# New\n", "docs/zh-cn/new.md": "# 新\n"}
    ran.clear()
    sample.write(pair).report("--no-compile")
    assert {key[2] for reader, key in ran if reader.endswith("run_checks")} == {"", *pair}
    assert {key[0] for reader, key in ran if reader.endswith(":absent_words")} == {*pair}


def test_of_several_failures_the_same_one_is_told_for_any_jobs(project, monkeypatch):
    monkeypatch.setattr(scheduler, "_WORTH_A_WORKER", 0)
    monkeypatch.setattr(checks, "_WORTH_A_WORKER", 0)
    project.write({f"{number:02}.md": ">" * 200 * (number % 7 == 6) + " A\n" for number in range(40)})
    (told,) = {outcome(project, "--no-cache", "--jobs", str(jobs)) for jobs in (1, 2, 5)}
    assert (told[0], told[2].partition(":1:")[0]) == (2, "error: 06.md")


def test_a_worker_that_dies_is_an_error(project, monkeypatch):
    monkeypatch.setattr(checks, "_WORTH_A_WORKER", 0)
    monkeypatch.setattr(workers, "_Start", lambda store: os._exit(1))
    monkeypatch.setattr("ptodoc.workspace.processes.can_fork", lambda: True)  # to inherit the patch
    status, _, message = outcome(project.write({"a.md": "# A\n", "b.md": "# B\n"}), "--jobs", "2")
    assert (status, message.partition("\n")[0]) == (2, "error: a worker process died")


def test_what_workers_ask_of_a_sibling_is_kept_until_the_sibling_changes(project, scratch, monkeypatch, ran):
    monkeypatch.setattr(scheduler, "_WORTH_A_WORKER", 0)
    monkeypatch.setattr(tree, "_SETTLED_NS", 0)
    names = [f"expand_{letter * 3}" for letter in "abcdefghijklmnopqrstuvw"]
    other = scratch("other").write({"ptodoc.toml": "", "tool.py": "\n".join(f"{n} = 1" for n in names)})
    project.write({f"{name[-1]}.md": f"Call `{name}()`.\n" for name in names} | {"own.py": "value = 1\n"})
    arguments = ("name/absent", "--source", f"other={other.root}", "--jobs", "3")
    assert project.findings(*arguments) == []
    ran.clear()
    assert (project.findings(*arguments), ran) == ([], [])
    other.replace("tool.py", names[-1], "gone")
    assert project.findings(*arguments) == [("name/absent", "w.md", 1)]


def test_one_edited_page_is_the_only_one_read_again(sample, ran):
    sample.report("--no-compile")
    sample.replace("docs/en/ops/TEXP.md", "\n", "\n\n")
    ran.clear()
    sample.report("--no-compile")
    assert [key[0] for reader, key in ran if reader.endswith("read_page")] == ["docs/en/ops/TEXP.md"]
    assert not [
        reader
        for reader, _ in ran
        if reader.startswith(("ptodoc.readers.cpp.parser.targets", "ptodoc.readers.registry"))
    ]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


@pytest.mark.parametrize("damage", ["cut", "flip", "empty", "pickle", "version", "folder"])
def test_a_damaged_cache_is_only_a_miss(sample, tmp_path, damage):
    sample.replace("docs/en/index.md", "TEXP(dst, src)", "TEXP(dst)")
    expected = outcome(sample, "--no-compile")
    for path in Path(cache.cache_folder()).iterdir():
        data = path.read_bytes()
        path.unlink()
        if damage == "folder":
            path.mkdir()
        else:
            damaged = {
                "cut": data[: len(data) // 2],
                "flip": data.replace(b"takes 2", b"takes 9"),
                "empty": b"",
                "pickle": pickle.dumps(Trap(str(tmp_path / "ran"))),
                "version": b"0" * 24 + data[24:].replace(b"takes 2", b"takes 9"),
            }
            path.write_bytes(damaged[damage])
    assert outcome(sample, "--no-compile") == expected
    assert "takes 2" in expected[1]
    assert not (tmp_path / "ran").exists()


def test_a_damaged_graph_behind_a_whole_summary_is_only_a_miss(sample):
    sample.report("--no-compile")
    (index,) = Path(cache.cache_folder()).glob("*.index.cache")
    index.write_bytes(index.read_bytes()[:-9])
    sample.replace("docs/en/index.md", "TEXP(dst, src)", "TEXP(dst)")
    assert outcome(sample, "--no-compile") == outcome(sample, "--no-compile", "--no-cache")


def test_a_cache_that_cannot_be_written_is_only_a_miss(sample, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("PTODOC_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert sample.report("--strict")["findings"] == []


def test_runs_at_the_same_time_agree(sample):
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: sample.spawn("check", "--no-compile"), range(3)))
    assert {(run.returncode, run.stdout) for run in runs} == {
        (0, sample.spawn("check", "--no-compile").stdout)
    }


def test_the_cache_is_bounded_and_spares_other_files(scratch, monkeypatch):
    folder = Path(cache.cache_folder())
    scratch("first").write({"ptodoc.toml": "", "a.md": "# A\n"}).report()
    size = sum(path.stat().st_size for path in folder.iterdir())
    (folder / "notes.txt").write_bytes(b"x" * size * 3)
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", size * 2.5)
    for name in "abcd":
        scratch(name).write({"ptodoc.toml": "", "a.md": "# A\n"}).report()
    assert size < sum(path.stat().st_size for path in folder.glob("*.cache")) <= size * 2.5
    assert (folder / "notes.txt").exists()


def test_a_lost_or_rewritten_file_of_values_is_only_a_miss(sample, monkeypatch):
    monkeypatch.setattr(cache, "_SLACK_BYTES", -(10**9))  # compact at every save
    monkeypatch.setattr(summary, "_SPARE_TRACES", -(10**9))  # and drop what the run did not use
    values = Path(
        cache.CacheFiles(cache.cache_folder(), str(sample.root), load_settings(str(sample.root))).values_path
    )
    for damage in (
        lambda: None,
        values.unlink,
        lambda: values.write_bytes(values.read_bytes()[::-1]),
        lambda: None,
    ):
        sample.report("--no-compile")
        damage()
        sample.replace("docs/en/index.md", "src)", "src, more)")
        assert outcome(sample, "--no-compile") == outcome(sample, "--no-compile", "--no-cache")


def test_no_cache_writes_nothing(sample):
    before = sorted(sample.root.rglob("*"))
    sample.report("--no-cache")
    assert sorted(sample.root.rglob("*")) == before
    assert not Path(cache.cache_folder()).exists()


def test_a_run_after_no_change_does_not_read_the_graph(sample, monkeypatch):
    monkeypatch.setattr(tree, "_SETTLED_NS", 0)
    expected = outcome(sample, "--no-compile")
    monkeypatch.delattr(deriver.Deriver, "sweep")
    assert outcome(sample, "--no-compile") == expected


def test_a_cache_restored_on_another_runner_is_warm(sample, tmp_path, monkeypatch, ran):
    sample.replace("docs/en/index.md", "TEXP(dst, src)", "TEXP(dst)")
    expected = outcome(sample)
    sample.root = Path(shutil.copytree(sample.root, tmp_path / "elsewhere", copy_function=shutil.copy))
    restored = shutil.copytree(cache.cache_folder(), tmp_path / "restored", copy_function=shutil.copy)
    monkeypatch.setenv("PTODOC_CACHE_DIR", str(restored))
    # The same compiler, installed at another time.
    stamp = tree.Tree.stamp
    monkeypatch.setattr(tree.Tree, "stamp", lambda *given: (old := stamp(*given)) and (1, 1, old[2], 1))
    ran.clear()
    assert outcome(sample) == expected
    assert [name.partition(":")[2] for name, _ in ran if ".lint." not in name] == ["find_toolchain"]
    sample.replace("docs/en/index.md", "TEXP(dst)", "TEXP(dst, src, more)")
    assert outcome(sample) == outcome(sample, "--no-cache") != expected


def test_checking_one_page_leaves_out_what_can_only_be_wrong_elsewhere(sample, ran):
    sample.report(str(sample.root / "docs/en/ops/TEXP.md"))
    rules = {key[0][0] for reader, key in ran if reader.endswith("run_checks") and not key[2]}
    assert rules == {"api/header-error", "link/nav", "parity/missing-page", "registry/wrong-lowering"}


def test_nothing_is_written_through_a_link_in_the_cache(project, tmp_path):
    project.write({"a.md": "# A\n" * 100}).report()
    (outside := tmp_path / "outside").write_text("original")
    for path in Path(cache.cache_folder()).iterdir():
        path.unlink()
        path.symlink_to(outside)
    project.report()
    assert outside.read_text() == "original"


@pytest.mark.parametrize("planted", ["link", "file"])
def test_a_cache_folder_that_a_commit_brings_is_not_used(project, scratch, monkeypatch, planted):
    monkeypatch.setenv("PTODOC_CACHE_DIR", str(folder := project.root / ".ptodoc_cache"))
    if planted == "link":
        folder.symlink_to(scratch("outside").root)
    project.write({".ptodoc_cache/forged.cache": "", "a.md": "# A"}).git("init", "-q")
    project.git("add", ".")
    assert project.findings("text") == [("text/eof", "a.md", 1)]
    assert [path.name for path in folder.iterdir()] == ["forged.cache"]
