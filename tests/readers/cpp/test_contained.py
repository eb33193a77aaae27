"""A header that hangs or crashes clang costs one message, on every system."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from ptodoc.readers.cpp.parser import contained, parse
from ptodoc.readers.cpp.parser.contained import Stopped, run_contained

CONFIG = '[api]\nheaders = ["lib.hpp"]\ntargets.a.defines = ["A"]\ntargets.b.defines = ["B"]\n'
DOUBLING = "#define M0 1+\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
WITHOUT_FORK = """
import os, sys
del os.fork
sys.modules["fcntl"] = None
"""


def refusal(project, header):
    result = project.write({"ptodoc.toml": CONFIG, "lib.hpp": header}).run("check", "--no-compile")
    assert result.exit_code == 2
    return [line for line in result.stderr.splitlines() if not line.startswith("  help")]


def test_a_crash_is_one_message_and_the_next_parse_works(project):
    assert refusal(project, f"int x = {'-' * 200_001}1;") == [
        "error: clang crashed while reading the headers for a"
    ]
    assert project.write({"lib.hpp": "int f();"}).findings("api/header-error") == []


def test_a_pipe_is_waited_for_once(project, monkeypatch):
    asked = []
    monkeypatch.setattr(contained, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(
        parse, "run_contained", lambda *call: asked.append(call[1][1].job.title) or run_contained(*call)
    )
    os.mkfifo(project.root / "pipe")
    assert refusal(project, '#include "pipe"') == [
        "error: clang waited 0.5 seconds for a file while reading the headers for a"
    ]
    assert asked.count("the headers for a") == 1


def test_macros_that_explode_meet_the_limit_of_memory(project, monkeypatch):
    project.write({"ptodoc.toml": CONFIG, "lib.hpp": "int f();"}).findings("api/header-error")
    monkeypatch.setattr(contained, "MEMORY_MIB", 100)
    assert refusal(project, f"{DOUBLING}int x = M40 1;") == [
        "error: clang needed more than 100 MiB of memory while reading the headers for a"
    ]


def test_endless_work_meets_the_limit_of_time():
    with pytest.raises(Stopped, match=r"more than 0\.2 seconds"):
        run_contained(exec, "while True: pass", 0.2)
    assert run_contained(len, "after", 1) == 5


@pytest.mark.skipif(sys.platform != "linux", reason="only there are children forked")
def test_a_workers_idle_child_ends_and_is_replaced():
    script = """
import multiprocessing
from ptodoc.readers.cpp.parser.contained import run_contained
def work():
    first = run_contained(eval, "__import__('os').getpid()", 9)
    multiprocessing.active_children()[0].join(30)
    print(multiprocessing.active_children(), run_contained(eval, "__import__('os').getpid()", 9) != first)
multiprocessing.get_context("fork").Process(target=work).start()
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[] True\n"
    )


@contextlib.contextmanager
def blocked(project):
    """ptodoc, and its child once that is reading a pipe."""
    project.write({"ptodoc.toml": CONFIG, "lib.hpp": '#include "pipe"'})
    os.mkfifo(project.root / "pipe")
    line = [sys.executable, "-m", "ptodoc", "check", "--jobs", "1", "--root", project.root]
    with (
        subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process,
        open(project.root / "pipe", "wb"),
    ):
        yield process, psutil.Process(process.pid).children()


@pytest.mark.parametrize(
    ("number", "said"),
    [(signal.SIGINT, "error: interrupted"), (signal.SIGTERM, "error: terminated"), (signal.SIGKILL, "")],
)
def test_a_signal_ends_a_blocked_run_and_its_child(project, number, said):
    with blocked(project) as (process, (child,)):
        process.send_signal(number)
        assert process.communicate(timeout=10)[1].partition("\n")[0] == said
        with contextlib.suppress(psutil.NoSuchProcess):
            deadline = time.monotonic() + 10
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.02)


def test_without_fork_and_fcntl_all_is_checked_and_nothing_of_the_project_runs(sample, tmp_path):
    sample.replace("docs/en/ops/TADD.md", "TADD(out, a, b);", "TADD(out, a, nope);")
    sample.write({"multiprocessing.py": "raise SystemExit(9)", "pickle.py": "raise SystemExit(9)"})
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(WITHOUT_FORK)
    line = [
        sys.executable,
        "-P",
        "-m",
        "ptodoc",
        "check",
        "--format",
        "concise",
        "--select",
        "api,example,backend",
    ]
    limited = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    result = subprocess.run(line, cwd=sample.root, env=limited, capture_output=True, text=True)
    usual = subprocess.run([*line, "--no-cache"], cwd=sample.root, capture_output=True, text=True)
    assert "`nope` is not declared" in usual.stdout
    assert (result.returncode, result.stdout, result.stderr) == (1, usual.stdout, usual.stderr)
