"""A cache serves checkouts that lie elsewhere."""

import shutil

from ptodoc.store import graph, store

TABLEGEN = "compiler/assembler/Ops.td"


def test_a_moved_sibling_is_named_where_it_is_now_and_is_not_read_again(sample, scratch, monkeypatch):
    first = scratch("first").write({TABLEGEN: sample.read(TABLEGEN)})
    (sample.root / TABLEGEN).unlink()
    sample.replace("compiler/src/backend/npu.cpp", "pto.tmul", "pto.tadd")
    sample.report("--no-compile", "--source", f"ptoas={first.root}")

    arguments = (
        "--no-compile",
        "--source",
        f"ptoas={shutil.copytree(first.root, first.root.parent / 'next')}",
    )
    ran, run = set(), store.Store._run
    monkeypatch.setattr(store.Store, "_run", lambda *given: ran.add(graph.unpack(given[1])[0]) or run(*given))
    report = sample.report(*arguments)
    assert {name.partition(":")[2] for name in ran} & {"read_page", "read_outline", "read_tablegen"} == set()
    (finding,) = (each for each in report["findings"] if each["rule"] == "registry/wrong-lowering")
    assert finding["related"][0]["path"] == f"../next/{TABLEGEN}"
    assert report == sample.report(*arguments, "--no-cache")


def test_a_sibling_is_named_from_the_checkout_also_in_what_git_would_commit(sample, scratch):
    assembler = scratch("assembler").write({TABLEGEN: sample.read(TABLEGEN)})
    (sample.root / TABLEGEN).unlink()
    sample.replace("compiler/src/backend/npu.cpp", "pto.tmul", "pto.tadd")
    sample.git("init", "-q")
    sample.git("add", ".")
    sample.write({"untracked.md": "A\n"})
    arguments = ("--select", "registry/wrong-lowering", "--source", f"ptoas={assembler.root}", "--staged")
    (finding,) = sample.report(*arguments)["findings"]
    assert finding["related"][0]["path"] == f"../assembler/{TABLEGEN}"
