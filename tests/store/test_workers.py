import multiprocessing
import random
import subprocess
import sys
from itertools import chain

import pytest

from ptodoc.config.load import load_settings
from ptodoc.readers.markdown.page import read_page
from ptodoc.store import scheduler, workers
from ptodoc.store.project import Project


@pytest.mark.parametrize("seed", range(5))
def test_batches_hold_every_request_once_and_fit_the_queue(seed):
    chance = random.Random(seed)
    for _ in range(40):
        requests = range(int(10 ** chance.uniform(0, 5)))
        batches = list(workers._batches(requests, chance.randrange(1, 65)))
        assert list(chain(*batches)) == list(requests)
        assert len(batches) <= workers._MOST_BATCHES


def test_no_further_worker_starts_while_the_queue_holds_work(project, monkeypatch):
    pages = [f"{number}.md" for number in range(6)]
    root = str(project.write(dict.fromkeys(pages, "# A\n")).root)
    ours, theirs = multiprocessing.Pipe()
    started, start, serve = [], workers._batches, workers._serve
    monkeypatch.setattr(scheduler, "_WORTH_A_WORKER", -1)
    monkeypatch.setattr(workers, "_batches", lambda *given: started.append(given) or start(*given))
    monkeypatch.setattr(workers, "_serve", lambda *given: theirs.recv() and serve(*given))
    monkeypatch.setattr("ptodoc.workspace.processes.can_fork", lambda: True)  # to inherit the patch
    with Project(root, load_settings(root), jobs=2).facts() as facts:
        with facts.scheduler.in_background(facts, facts.pending(read_page, [(page,) for page in pages[:2]])):
            facts.many(read_page, pages[2:4])
            ours.send(True)  # only now may the worker begin
        assert len(started) == 1
        ours.send(True)
        assert [page.title for page in facts.many(read_page, pages)] == ["A"] * 6
        assert len(started) == 2


def test_without_fork_spawned_workers_give_the_same_report(sample):
    sample.replace("docs/en/index.md", "TEXP(dst, src)", "TEXP(dst)")
    script = """
import os, sys
del os.fork
sys.modules["fcntl"] = None
from ptodoc.cli.main import main
from ptodoc.store import scheduler, workers
scheduler._WORTH_A_WORKER = 0
adopt = workers._adopt
workers._adopt = lambda store, result: print("adopted", file=sys.stderr) or adopt(store, result)
main()
"""
    arguments = ["check", "--root", sample.root, "--select", "parity,link", "--no-cache", "--jobs", "2"]
    spawned = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert (spawned.returncode, spawned.stdout) == (1, sample.run("check", *arguments[3:6]).stdout)
    assert set(spawned.stderr.split()) == {"adopted"}
