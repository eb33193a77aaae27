import pytest

from ptodoc.readers.cpp.parser.toolchain import find_toolchain

RULES = "example/compile-error,backend/dtype-claim"


@pytest.fixture
def fake(tmp_path, monkeypatch):
    """A compiler that names one folder, and notes each start."""
    (tmp_path / "std").mkdir()
    (tmp_path / "std/cstdint").touch()
    program = tmp_path / "cxx"
    listing = f"#include <...> search starts here:\\n {tmp_path}/std\\nEnd of search list.\\n"
    program.write_text(f"#!/bin/sh\necho >> {tmp_path}/starts\nprintf '{listing}' >&2\n")
    program.chmod(0o755)
    monkeypatch.setenv("CXX", str(program))
    return tmp_path


def test_the_compiler_is_asked_again_only_when_the_toolchain_changes(project, fake):
    first = project.get(find_toolchain)
    assert first.folders == (str((fake / "std").resolve()),)
    assert (project.get(find_toolchain), (fake / "starts").read_text()) == (first, "\n")
    (fake / "std/expected").touch()
    assert project.get(find_toolchain) != first


@pytest.mark.parametrize("chosen", ["no-such-compiler", "'unclosed", "true"])
def test_without_a_standard_library_both_rules_are_skipped(sample, monkeypatch, chosen):
    monkeypatch.setenv("CXX", chosen)
    report = sample.report("--select", RULES)
    assert report["findings"] == []
    assert {skipped["rule"] for skipped in report["skipped"]} == set(RULES.split(","))
    assert all("install g++" in skipped["reason"] for skipped in report["skipped"])
    monkeypatch.delenv("CXX")
    assert sample.report("--select", RULES)["skipped"] == []
