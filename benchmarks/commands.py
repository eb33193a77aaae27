"""Every command, on a copy of a project or on a synthetic one, as a ratio to a cold check in the same run."""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from keystroke import keystroke_seconds
from synthetic import lay_out
from timing import (
    Job,
    add_row_options,
    add_source_option,
    commit_all,
    editor,
    git,
    medians,
    memory_of,
    own_cache,
)

from ptodoc.config.load import load_settings


def jobs(root: Path, page: Path, sources: list[str], op: str, cache: Path) -> Iterator[tuple[str, Job]]:
    def ptodoc(*words: str) -> list[list[str]]:
        return [["ptodoc", *words, *sources]]

    edit, check = editor(page, "<!-- edit {} -->"), ptodoc("check", "--no-compile")
    numbers = count()
    # As in .pre-commit-hooks.yaml, but with the ptodoc that is being timed.
    entry = {
        "id": "ptodoc",
        "name": "ptodoc",
        "entry": shlex.join([*check[0], "--staged"]),
        "language": "system",
    }
    hooks = [entry | {"pass_filenames": False, "always_run": True}]
    config = root.with_name("hooks.yaml")
    config.write_text(json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}))
    os.environ["PRE_COMMIT_HOME"] = str(root.with_name("pre-commit"))
    pre_commit = [["pre-commit", "run", "--config", str(config)]]

    yield "`check`, cold", Job(check, root, own_cache(cache), is_cold=True)
    yield "`check`, warm", Job(check, root)
    yield "`check`, one page edited", Job(check, root, edit)
    yield "The hook, one page edited", Job(pre_commit, root, lambda: (edit(), git(root, "add", "--update")))
    yield (
        "`check`, one page added",
        Job(check, root, lambda: shutil.copy(page, page.with_stem(f"new{next(numbers)}"))),
    )
    yield (
        "`check --since`, one page edited",
        Job(ptodoc("check", "--no-compile", "--since", "HEAD"), root, edit),
    )
    yield "`show`", Job(ptodoc("show", op, "--no-compile"), root)
    for header in load_settings(str(root)).api.headers[:1]:
        edit_header = editor(root / header, "// edit {}")
        yield "`check`, header edited", Job(check, root, edit_header)
        yield "`diff`, header edited", Job(ptodoc("diff", "HEAD"), root, edit_header)
    yield (
        "`generate`",
        Job(ptodoc("generate", "--no-compile"), root, lambda: git(root, "stash", "--include-untracked")),
    )
    yield (
        "`check --fix`",
        Job(
            ptodoc("check", "--no-compile", "--fix"), root, lambda: git(root, "stash", "--include-untracked")
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", help="a folder, or the scale of a synthetic project")
    parser.add_argument("--op", default="TADD", help="the op to show")
    add_row_options(parser, rounds=3)
    add_source_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "tree")
        lay_out(options.project, root)
        commit_all(root)
        page = random.Random(0).choice(sorted(root.glob("docs/**/*.md")))
        print("| Run, with `--no-compile` | Time | Peak memory | Against cold |\n| --- | --- | --- | --- |")
        cold = 0.0
        for name, job in jobs(root, page, options.source, options.op, Path(scratch, "cache")):
            if not cold or re.search(options.only, name):  # the first is the measure of the others
                (seconds,) = medians([job], options.rounds)
                cold = cold or seconds
                print(_row(name, seconds, memory_of(job, options), cold), flush=True)
        if re.search(options.only, name := "A keystroke in the server"):
            print(_row(name, keystroke_seconds(root, page, options.source), "", cold))


def _row(name: str, seconds: float, memory: str, cold: float) -> str:
    return f"| {name} | {seconds:.3f} s | {memory} | {seconds / cold:.3f}× |"


if __name__ == "__main__":
    main()
