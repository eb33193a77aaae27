import pytest


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"\xef\xbb\xbf# a\r\n````\n```c\n```\n````\n", []),
        (b"\xef\xbb\xbf\xef\xbb\xbf# a\n", [("text/encoding", 1)]),
        ("# a\n加法\n".encode("gbk"), [("text/encoding", 2)]),
        ("# a".encode("utf-16-le"), [("text/encoding", 1)]),
        (b"```c\na\n```\n\n```\n", [("text/unclosed-fence", 5)]),
        (b"```c\na\n\n# b\n\n```sh\nc\n```\n", [("text/unclosed-fence", 1)]),
    ],
)
def test_pages(project, data, expected):
    found = project.write({"a.md": data}).findings("text/encoding,text/unclosed-fence")
    assert [(rule, line) for rule, _, line in found] == expected
