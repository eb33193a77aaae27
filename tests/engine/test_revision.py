from ptodoc.engine.revision import export


def test_links_and_submodules_look_as_they_do_in_a_checkout(project, scratch):
    library = scratch("project/library").write({"inner.md": "Old.\n"})
    for repository in (library, project.write({"docs/a.md": "A.\n"})):
        (repository.root / "link").symlink_to("docs")
        repository.git("init", "-q")
        repository.git("add", ".")
        repository.git("commit", "-qm", "first")
    library.write({"inner.md": "New.\n"}).git("commit", "-qam", "second")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},absent")
    project.git("commit", "-qm", "a submodule that is not checked out")

    copy = scratch("copy")
    export(str(project.root), "HEAD", str(copy.root))
    assert (copy.root / "link").is_symlink()
    assert (copy.read("link/a.md"), copy.read("library/inner.md")) == ("A.\n", "Old.\n")
    assert list((copy.root / "absent").iterdir()) == []
