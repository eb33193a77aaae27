"""Sets up .venv when it is missing or out of date, and runs a task in it.

python3 dev.py sample      check the sample project
python3 dev.py demo        break a copy of the sample, and check that
python3 dev.py test [ARG]  run the tests
python3 dev.py run COMMAND run any tool of the development set-up
python3 dev.py setup       only set up
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SAMPLE = ROOT / "examples" / "tiles"
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def set_up(extras: str) -> None:
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamps = [TOOLS.parent / f"installed{name}" for name in (extras, "[dev]")]
    if any(stamp.exists() and stamp.read_bytes() == wanted for stamp in stamps):
        return
    print("Setting up .venv ...", file=sys.stderr)
    venv.create(TOOLS.parent, with_pip=True, symlinks=os.name != "nt")
    if run("python", "-m", "pip", "install", "--quiet", "--editable", f".{extras}"):
        sys.exit("The set-up failed: see pip's message above.")
    stamps[0].write_bytes(wanted)


def run(tool: str, *arguments: str) -> int:
    path = f"{TOOLS}{os.pathsep}{os.environ.get('PATH', '')}"
    program = shutil.which(tool, path=path) or tool
    return subprocess.call([program, *arguments], cwd=ROOT, env={**os.environ, "PATH": path})


def demo() -> int:
    """Give an op's calls a fourth operand, as a careless edit would."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(SAMPLE, folder, dirs_exist_ok=True)
        for page in Path(folder).glob("docs/*/index.md"):
            call = b"TAXPY(dst, src, scalar"
            page.write_bytes(page.read_bytes().replace(call, call + b", src1"))
        return run("ptodoc", "check", "--root", folder, "--no-cache", "--no-compile")


def main(task: str = "", *arguments: str) -> int:
    tasks = {
        "sample": lambda: run("ptodoc", "check", "--root", str(SAMPLE), *arguments),
        "demo": demo,
        "test": lambda: run("pytest", "-n", "auto", *arguments),
        "run": lambda: run(*arguments),
        "setup": lambda: 0,
    }
    if task not in tasks or (task == "run" and not arguments):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything is installed)
        sys.exit("ptodoc needs Python 3.11 or later.")
    set_up("" if task in ("sample", "demo") else "[dev]")
    return tasks[task]()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
