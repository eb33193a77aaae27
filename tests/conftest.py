import json
import shutil
import subprocess
import sys
import textwrap
import time
import timeit
from pathlib import Path

import pytest
from click.testing import CliRunner

from ptodoc.cli.main import ptodoc
from ptodoc.config.load import load_settings
from ptodoc.store.project import Project

REPOSITORY = Path(__file__).parent.parent


def processor_seconds(work, size):
    """For work inside a regular expression, where lines cannot be counted. timeit keeps the collector out."""
    return timeit.timeit(lambda: work(size), timer=time.process_time, number=1)


class Scratch:
    """A project in a temporary folder."""

    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()

    def write(self, files):
        """Text is dedented; bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            path.write_bytes(content)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def replace(self, name, old, new):
        text = self.read(name)
        assert old in text
        (self.root / name).write_bytes(text.replace(old, new, 1).encode())

    def run(self, command, *arguments):
        """In this process, so with one job: forking under pytest's threads is not safe."""
        jobs = ["--jobs", "1"] if command == "check" else []
        return CliRunner().invoke(ptodoc, [command, "--root", str(self.root), *jobs, *arguments])

    def spawn(self, command, *arguments, **options):
        line = [sys.executable, "-m", "ptodoc", command, "--root", self.root, *arguments]
        return subprocess.run(line, capture_output=True, text=True, **options)

    def report(self, *arguments):
        result = self.run("check", "--format", "json", *arguments)
        assert result.exit_code in (0, 1), result.output
        return json.loads(result.stdout)

    def findings(self, rules, *arguments):
        """Every finding of the rules, as (rule, path, line)."""
        return [
            (f["rule"], f["path"], f["line"]) for f in self.report("--select", rules, *arguments)["findings"]
        ]

    def messages(self, rules, *arguments):
        return [finding["message"] for finding in self.report("--select", rules, *arguments)["findings"]]

    def contents(self):
        """The bytes of every file outside `.git`, by its path."""
        files = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}

    def get(self, fact, *key):
        with Project(str(self.root), load_settings(str(self.root)), jobs=1).facts() as facts:
            return fact(facts, *key)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        line = ["git", *identity, *arguments]
        return subprocess.run(line, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self):
        """Commits every file, to a new repository unless the root or the folder above it is one."""
        if not any((folder / ".git").exists() for folder in (self.root, self.root.parent)):
            self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "change")
        return self


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("PTODOC_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PTODOC_DEBUG", "1")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


@pytest.fixture
def project(tmp_path):
    return Scratch(tmp_path / "project").write({"ptodoc.toml": ""})


@pytest.fixture
def scratch(tmp_path):
    """Makes further, empty projects."""
    return lambda name: Scratch(tmp_path / name)


@pytest.fixture
def sample(tmp_path):
    """A copy of the sample project."""
    return Scratch(shutil.copytree(REPOSITORY / "examples" / "tiles", tmp_path / "tiles"))
