import os
import random

import pytest

from ptodoc.workspace import git, revision
from ptodoc.workspace.revision import Revision, RevisionTree
from ptodoc.workspace.tree import Seen, Tree


def committed(repository, *options):
    repository.git("init", "-q", *options)
    repository.commit()
    return repository


def tree_at_head(project, scratch):
    head = Revision(str(project.root), git.entries(str(project.root), "HEAD"), str(scratch("revision").root))
    return RevisionTree(head, Tree(str(project.root), Seen()))


def test_links_and_submodules_look_as_they_do_in_a_checkout(project, scratch):
    library = scratch("project/library").write({"inner.md": "Old.\n"})
    for repository in (library, project.write({"docs/a.md": "A.\n"})):
        (repository.root / "link").symlink_to("docs")
        committed(repository)
    library.write({"inner.md": "New.\n"}).git("commit", "-qam", "second")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},absent")
    project.git("commit", "-qm", "a submodule that is not checked out")

    tree = tree_at_head(project, scratch)
    assert (tree.listing("")["link"], tree.kind("link"), tree.kind("absent/a")) == (
        "link",
        "folder",
        "unknown",
    )
    assert (tree.read("link/a.md"), tree.read("library/inner.md")) == (b"A.\n", b"Old.\n")
    assert (".git" in tree.listing("library"), tree.disturbed) == (True, False)


@pytest.mark.parametrize(("names", "fetched"), [("sha1", 100), ("sha1", 2), ("sha256", 100)])
def test_a_revision_answers_as_a_checkout_of_it_does(project, scratch, monkeypatch, names, fetched):
    monkeypatch.setattr(revision, "_MOST_FETCHED", fetched)
    generator = random.Random(fetched)
    folders = ["", "a/", "a/b/", "文档/", "a b/"]
    files = {f"{generator.choice(folders)}{number}.md": generator.randbytes(number) for number in range(20)}
    checkout = Tree(str(scratch("checkout").write(files).root), Seen())
    committed(project.write(files), f"--object-format={names}")
    for path in generator.sample(sorted(files), 8):
        project.write({path: b"Changed.\n"}) if generator.random() < 0.5 else (project.root / path).unlink()
    project.write({"a/new.md": "New.\n"})

    tree = tree_at_head(project, scratch)
    for path in [*files, "a/new.md", "./a/b/../none.md"]:
        assert (tree.kind(path), tree.digest(path)) == (checkout.kind(path), checkout.digest(path))
    assert {path: tree.read(path) for path in files} == files
    assert list(tree.listing("./a").items()) == list(checkout.listing("a").items())
    assert (os.path.exists(tree.root), tree.disturbed) == (fetched < 8, False)


def test_links_lead_where_they_do_on_disk(project, scratch):
    links = {
        "a/up": "..",
        "a/file": "b/../../c.md",
        "chain": "a/up/a/b",
        "dead": "none",
        "loop": "loop",
        "out": "../outside",
        "absolute": str(scratch("outside").root),
    }
    project.write({"a/b/d.md": "D.\n", "c.md": "C.\n"})
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    tree, checkout = tree_at_head(committed(project), scratch), Tree(str(project.root), Seen())
    paths = [*links, *(f"{link}/{name}" for link in links for name in ("c.md", "d.md", "a/file"))]
    kinds = {path: tree.kind(path) for path in paths}
    assert kinds == {path: checkout.kind(path) for path in paths}
    assert set(kinds.values()) == {"file", "folder", "missing", "unknown"}
    assert (tree.read("a/file"), tree.digest("chain/d.md")) == (b"C.\n", checkout.digest("a/b/d.md"))
    assert not os.path.exists(tree.root)
