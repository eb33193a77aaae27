import pytest


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b""),
        (b"a", b"a\n"),
        (b"\n\n", b""),
        (b"a\n\n \n", b"a\n"),
        (b"a\r\nb ", b"a\r\nb\r\n"),
        (b"\xef\xbb\xbf# a \r\n\r\n", b"\xef\xbb\xbf# a\r\n"),
        (b"a  \nb  \n\nc\t\nd\n", b"a  \nb\n\nc\nd\n"),
        (b"# a  \nb\n", b"# a\nb\n"),
        (b"> a  \n> b  \n>\n> c\n", b"> a  \n> b\n>\n> c\n"),
        (b"```c\na  \nb\n```\n", b"```c\na\nb\n```\n"),
        (b"```diff\n \n-b\n```\n", b"```diff\n \n-b\n```\n"),
    ],
)
def test_fixes(project, before, after):
    project.write({"a.md": before}).run("check", "--fix", "--select", "text/eof,text/trailing-space")
    assert (project.root / "a.md").read_bytes() == after


def test_blank_lines_at_the_end_are_one_finding(project):
    project.write({"a.md": b"a\n \n\t\n"})
    assert project.findings("text/eof,text/trailing-space") == [("text/eof", "a.md", 2)]


def test_only_markdown_has_hard_breaks_and_a_backslash_keeps_its_space(project):
    project.write({"ptodoc.toml": 'text.files = ["*.sh"]', "a.sh": b"a  \nb \\ \nc\n", "b.sh": b"\0 \n"})
    assert project.findings("text/trailing-space", "--fix") == [("text/trailing-space", "a.sh", 2)]
    assert project.read("a.sh") == "a\nb \\ \nc\n"


def test_pypto_leaves_its_reference_material_alone(project):
    project.write({"ptodoc.toml": 'extends = "pypto"\n', "reference/a.mlir": b"a\n\n", "b.mlir": b"b\n\n"})
    project.write({"README.md": "# Tiles\n"})
    assert project.findings("text/eof") == [("text/eof", "b.mlir", 2)]
