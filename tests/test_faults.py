"""Whatever goes wrong, each file is wholly old or wholly new, and the message says what happened."""

import contextlib
import os
import random
import resource
import signal
import string
import subprocess
import sys

import pytest

from ptodoc.generate.adoption import adopt
from ptodoc.workspace.files import MAX_FOLDER_DEPTH
from ptodoc.workspace.tree import MAX_FILE_BYTES

PAGES = ("docs/en/ops/TAXPY.md", "docs/zh-cn/ops/TAXPY.md")
WRITERS = [
    ("check", "--fix", "--select", "text"),
    ("generate", "--adopt", "--no-compile"),
    ("baseline", "--select", "text"),
]
PATIENCE = 120  # seconds, only so that a hang ends

# The signal arrives at the worst moment: the new text is on disk and not yet in place.
SIGNALLED = """
import os, sys
from ptodoc.cli.main import main
number = int(sys.argv.pop(1))
os.fsync = lambda file: os.kill(os.getpid(), number)
main()
"""


def start(project, command, *arguments, python=("-m", "ptodoc"), **options):
    line = [sys.executable, *python, command, "--root", project.root, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(line, text=True, **pipes | options)


@pytest.fixture
def untidy(sample):
    sample.replace(PAGES[0], "# TAXPY", "# TAXPY ")
    return sample


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_kill_loses_nothing_and_the_next_run_tidies_up(untidy, command):
    before = untidy.contents()
    killed = start(untidy, *command, python=("-c", SIGNALLED, str(signal.SIGKILL.value)))
    killed.communicate(timeout=PATIENCE)
    assert killed.returncode == -signal.SIGKILL
    left = untidy.contents()
    (scratch,) = left.keys() - before.keys()
    assert left.items() > before.items()
    assert untidy.run(*command).exit_code == 0
    assert scratch not in untidy.contents()
    assert untidy.contents() != before


@pytest.mark.parametrize(("number", "word"), [(signal.SIGINT, "interrupted"), (signal.SIGTERM, "terminated")])
def test_an_interruption_leaves_nothing_behind(untidy, number, word):
    before = untidy.contents()
    process = start(untidy, *WRITERS[0], python=("-c", SIGNALLED, str(number.value)))
    assert process.communicate(timeout=PATIENCE)[1].startswith(f"error: {word}\n")
    assert (process.returncode, untidy.contents()) == (128 + number, before)


def test_workers_end_with_a_killed_parent(project):
    project.write({f"{number}.md": "# A\n" for number in range(20)})
    script = """
import os
from ptodoc.cli.main import main
from ptodoc.store import scheduler, workers
scheduler._WORTH_A_WORKER = 0
workers._adopt = lambda store, gain: os.kill(os.getpid(), 9)
main()
"""
    process = start(project, "check", "--jobs", "2", python=("-c", script), start_new_session=True)
    try:
        process.communicate(timeout=20)  # until the last worker has closed the pipes
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == -signal.SIGKILL


def full_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_full_disk_changes_nothing(untidy, command):
    before = untidy.contents()
    result = untidy.spawn(*command, preexec_fn=full_disk, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert (bool(result.returncode), "cannot write" in result.stderr) == (True, True)
    assert untidy.contents() == before


@pytest.mark.parametrize("command", WRITERS[:2], ids=lambda command: command[0])
def test_a_read_only_file_is_named_and_left(untidy, command):
    before = untidy.read(PAGES[0])
    (untidy.root / PAGES[0]).chmod(0o444)
    result = untidy.run(*command)
    assert (bool(result.exit_code), f"{PAGES[0]} is read-only" in result.stderr) == (True, True)
    assert untidy.read(PAGES[0]) == before


def test_two_runs_at_once_give_what_one_does(sample):
    processes = [start(sample, *WRITERS[1]) for _ in range(2)]
    for process in processes:
        process.communicate(timeout=PATIENCE)
    assert sample.run(*WRITERS[1], "--check").exit_code == 0
    assert sample.report("--no-compile")["findings"] == []
    assert not list(sample.root.rglob(".ptodoc*"))


def test_a_page_saved_while_generate_runs_is_left(sample, monkeypatch):
    saved = "Typed just now.\n\n" + sample.read(PAGES[0])

    def adopt_then_save(sources):
        yield from adopt(sources)
        sample.write({PAGES[0]: saved.encode()})

    monkeypatch.setattr("ptodoc.generate.plan.adopt", adopt_then_save)
    result = sample.run(*WRITERS[1], "--jobs", "1")
    assert (result.exit_code, f"{PAGES[0]}:1: it changed meanwhile" in result.stderr) == (1, True)
    assert sample.read(PAGES[0]) == saved


def test_a_closed_pipe_ends_the_run_quietly(project):
    reading, writing = os.pipe()
    os.close(reading)
    process = start(project.write({"a.md": "# A \n"}), "check", stdout=writing)
    os.close(writing)
    assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has it")
def test_a_report_that_cannot_be_written_is_no_verdict(project):
    with open("/dev/full", "w") as full:
        process = start(project.write({"a.md": "# A\n"}), "check", stdout=full, stderr=full)
        assert process.wait(PATIENCE) == 2


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "gitlab"])
def test_a_page_cannot_drive_the_terminal_or_the_ci(project, form):
    project.write({"a.md": "[a](\x1b[2J\x9b\u202e.md) [b](%0A::error::x%0D##[error].md) \x07\n".encode()})
    output = project.run("check", "--format", form).output
    assert not any(bad in output for bad in ("\x1b", "\x9b", "\x07", "\u202e", "\r", "\n::error::x", "##["))
    assert "link/broken" in output


@pytest.mark.parametrize(
    ("path", "data", "message"),
    [
        ("a.md", lambda: b"a" * (MAX_FILE_BYTES + 1), "a.md is larger than 16 MiB"),
        ("a.md", lambda: b"# A\n\n" + b">" * 100_000, "a.md:3: blocks nest too deeply"),
        ("a.md", lambda: b"\n" + b"- " * 100_000 + b"a", "a.md:2: blocks nest too deeply"),
        ("a.md", lambda: b"".join(b"    " * n + b"!!! note\n" for n in range(200)), "a.md:100: blocks nest"),
        ("a/" * (MAX_FOLDER_DEPTH + 1) + "a.md", bytes, "more than 100 folders deep"),
    ],
    ids=["size", "quotes", "lists", "admonitions", "folders"],
)
def test_past_a_limit_the_place_is_named(project, path, data, message):
    result = project.write({path: data()}).run("check")
    assert (result.exit_code, message in result.stderr) == (2, True)


def extend(sample, text):
    sample.write({page: (sample.read(page) + text).encode() for page in PAGES})


def test_a_long_table_and_a_long_fence_are_read_to_their_ends(sample):
    rows = "".join(f"| r{n} | `x{n}` |{' ' * (n % 2)}\n" for n in range(2500))
    calls = "TAXPY(out, a, 2.0f);\n" * 2500
    extend(sample, f"\n| A | B |\n| - | - |\n{rows}\n```cpp\n{calls}TAXPY(out);\n```\n")
    assert sample.run("check", "--no-compile", "--diff").stdout.count("\n+|") == 2500
    last = sample.read(PAGES[0]).count("\n") - 1
    found = sample.findings("api,link,parity,backend", "--no-compile")
    assert found == [("api/bad-call", page, last) for page in PAGES]


def test_long_lines_of_punctuation_hide_nothing(sample):
    runs = [mark * 20_000 for mark in (*string.punctuation, "，", "[a](", "`a` ", "<!--", "TADD(")]
    extend(sample, "".join(f"\na {run} a\n" for run in runs) + "\n[a](gone.md)\n")
    last = sample.read(PAGES[0]).count("\n")
    found = sample.report("--no-compile")["findings"]
    assert [(f["rule"], f["path"]) for f in found if f["line"] == last] == [("link/broken", p) for p in PAGES]


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_give_findings_or_a_message(sample, seed):
    chance = random.Random(seed)
    files = sorted(path for path in sample.root.rglob("*.*") if path.suffix != ".toml")
    marks = [*(mark.encode() for mark in string.punctuation), b"\n", b"\0", b"\xff", b"```", b"\r", b"\n\n"]
    for path in chance.sample(files, 20):
        data = bytearray(path.read_bytes())
        for _ in range(3):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 1, 20])] = chance.choice(marks)
        path.write_bytes(data)
    for command in (("check", "--fix"), ("generate", "--adopt"), ("show", "TADD")):
        result = sample.run(*command, "--no-compile")
        assert isinstance(result.exception, SystemExit | None), result.exc_info
