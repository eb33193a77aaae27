"""Every command, on a copy of a project or on a synthetic one, as a ratio to a cold check in the same run."""

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from synthetic import lay_out
from timing import Job, add_source_option, editor, medians, own_cache

from ptodoc.config.load import load_settings


def jobs(root: Path, sources: list[str], op: str, cache: Path) -> Iterator[tuple[str, Job]]:
    def ptodoc(*words: str) -> list[list[str]]:
        return [["ptodoc", *words, *sources]]

    def git(*words: str) -> None:
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
        subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)

    for words in (["init"], ["add", "--force", "."], ["commit", "--message", "Start"]):
        git(*words)
    page = random.Random(0).choice(sorted(root.glob("docs/**/*.md")))
    edit, hook = editor(page, "<!-- edit {} -->"), ptodoc("check", "--no-compile")
    numbers = count()
    # As in .pre-commit-hooks.yaml, but with the ptodoc that is being timed.
    entry = {"id": "ptodoc", "name": "ptodoc", "entry": shlex.join(hook[0]), "language": "system"}
    hooks = [entry | {"pass_filenames": False, "always_run": True}]
    config = root.with_name("hooks.yaml")
    config.write_text(json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}))
    os.environ["PRE_COMMIT_HOME"] = str(root.with_name("pre-commit"))
    pre_commit = [["pre-commit", "run", "--config", str(config)]]

    yield "`check`, cold", Job(hook, root, own_cache(cache))
    yield "`check`, warm", Job(hook, root)
    yield "`check`, one page edited", Job(hook, root, edit)
    yield "The hook, one page edited", Job(pre_commit, root, lambda: (edit(), git("add", "--update")))
    yield (
        "`check`, one page added",
        Job(hook, root, lambda: shutil.copy(page, page.with_stem(f"new{next(numbers)}"))),
    )
    yield (
        "`check --since`, one page edited",
        Job(ptodoc("check", "--no-compile", "--since", "HEAD"), root, edit),
    )
    yield "`show`", Job(ptodoc("show", op, "--no-compile"), root)
    for header in load_settings(str(root)).api.headers[:1]:
        edit_header = editor(root / header, "// edit {}")
        yield "`check`, header edited", Job(hook, root, edit_header)
        yield "`diff`, header edited", Job(ptodoc("diff", "HEAD"), root, edit_header)
    yield (
        "`generate`",
        Job(ptodoc("generate", "--no-compile"), root, lambda: git("stash", "--include-untracked")),
    )
    yield (
        "`check --fix`",
        Job(ptodoc("check", "--no-compile", "--fix"), root, lambda: git("stash", "--include-untracked")),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", help="a folder, or the scale of a synthetic project")
    parser.add_argument("--op", default="TADD", help="the op to show")
    parser.add_argument("--rounds", type=int, default=3)
    add_source_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        lay_out(options.project, root)
        print("| Run, with `--no-compile` | Time | Peak memory | Against cold |\n| --- | --- | --- | --- |")
        cold = 0.0
        for name, job in jobs(root, options.source, options.op, Path(scratch, "cache")):
            (seconds,) = medians([job], options.rounds)
            cold = cold or seconds
            print(
                f"| {name} | {seconds:.2f} s | {job.peak_mebibytes():.0f} MiB | {seconds / cold:.2f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main()
