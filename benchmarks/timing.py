"""Times commands in turn, so that each meets the same load."""

import argparse
import contextlib
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[str]


@dataclass(frozen=True)
class Job:
    commands: Sequence[Command]
    folder: Path
    prepare: Callable[[], object] = lambda: None
    statuses: Sequence[int] = (0, 1)  # 1 is "found something"; any other would time a job that was not done
    is_cold: bool = False  # no earlier run leaves anything that it could use

    def start(self, command: Command) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def seconds(self) -> float:
        self.prepare()
        started = time.perf_counter()
        for command in self.commands:
            if (status := self.start(command).wait()) not in self.statuses:
                raise SystemExit(f"{' '.join(command)} ended with status {status}")
        return time.perf_counter() - started

    def peak_mebibytes(self) -> float:
        """Of the whole process tree, shared pages counted once. Sampling is slow, so it is its own run."""
        self.prepare()
        peak = 0
        for command in self.commands:
            process = self.start(command)
            while process.poll() is None:
                with contextlib.suppress(psutil.Error):
                    parent = psutil.Process(process.pid)
                    family = [parent, *parent.children(recursive=True)]
                    peak = max(peak, sum(member.memory_full_info().pss for member in family))
                time.sleep(0.01)
        return peak / 2**20


def medians(jobs: Sequence[Job], rounds: int) -> list[float]:
    """After a run that is not counted of each job that is not cold."""
    for job in jobs:
        if not job.is_cold:
            job.seconds()
    times = [[job.seconds() for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def git(root: Path, *words: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)


def commit_all(root: Path) -> None:
    """Users' projects are repositories, and asking git is part of every run."""
    for words in (["init"], ["add", "--force", "."], ["commit", "--message", "Start"]):
        git(root, *words)


def own_cache(folder: Path) -> Callable[[], None]:
    """Keep ptodoc's cache in `folder`, and return the function that empties it."""
    os.environ["PTODOC_CACHE_DIR"] = str(folder)
    return lambda: shutil.rmtree(folder, ignore_errors=True)


def editor(path: Path, comment: str) -> Callable[[], None]:
    """Each call puts a new comment near the top, which moves every line below it."""
    first, _, rest = path.read_bytes().partition(b"\n")
    lines: list[bytes] = []

    def edit() -> None:
        lines.append(comment.format(len(lines)).encode())
        path.write_bytes(b"\n".join([first, *lines, rest]))

    return edit


def add_row_options(parser: argparse.ArgumentParser, rounds: int) -> None:
    parser.add_argument("--rounds", type=int, default=rounds)
    parser.add_argument("--only", default="", help="only the rows whose name this regular expression finds")
    parser.add_argument("--memory", action="store_true", help="sample the peak memory, in one more run")


def memory_of(job: Job, options: argparse.Namespace) -> str:
    return f"{job.peak_mebibytes():.0f} MiB" if options.memory else ""


def add_source_option(parser: argparse.ArgumentParser) -> None:
    def as_option(value: str) -> str:
        name, _, folder = value.partition("=")
        return f"--source={name}={os.path.abspath(folder)}"  # the commands run in a copy

    parser.add_argument("--source", action="append", default=[], type=as_option, metavar="NAME=DIR")
