import multiprocessing
import random
from itertools import chain

import pytest

from ptodoc.config.load import load_settings
from ptodoc.readers.markdown.page import read_page
from ptodoc.store import store, workers
from ptodoc.store.project import Project


@pytest.mark.parametrize("seed", range(5))
def test_shares_hold_every_request_once_and_each_has_a_ticket(seed):
    chance = random.Random(seed)
    for _ in range(40):
        requests = range(int(10 ** chance.uniform(0, 5)))
        shares = list(workers._shares(requests, chance.randrange(1, 65)))
        assert list(chain(*shares)) == list(requests)
        assert len(shares) <= workers._MOST_SHARES


def test_no_further_worker_starts_while_the_queue_holds_work(project, monkeypatch):
    pages = [f"{number}.md" for number in range(6)]
    root = str(project.write(dict.fromkeys(pages, "# A\n")).root)
    ours, theirs = multiprocessing.Pipe()
    started, start, gain = [], workers._worker, workers._gain_of
    monkeypatch.setattr(store, "_WORTH_FORKING", -1)
    monkeypatch.setattr(workers, "_worker", lambda *given: started.append(given) or start(*given))
    monkeypatch.setattr(workers, "_gain_of", lambda *given: theirs.recv() and gain(*given))
    with Project(root, load_settings(root), jobs=2).facts() as facts:
        with workers.working_on(facts, facts.pending(read_page, [(page,) for page in pages[:2]])):
            facts.many(read_page, pages[2:4])
            ours.send(True)  # only now may the worker begin
        assert len(started) == 1
        ours.send(True)
        assert [page.title for page in facts.many(read_page, pages)] == ["A"] * 6
        assert len(started) == 2
