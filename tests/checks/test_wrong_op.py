import pytest

OPS = "void ADD(int& dst); void ADD_ACC(int& dst); void SUB(int& dst); void MUL(int& dst);"


@pytest.fixture
def ops(project):
    pages = {f"ops/{name}.md": f"# {name}\n" for name in ("ADD", "ADD_ACC", "SUB", "MUL")}
    settings = '[api]\nheaders = ["ops.hpp"]\nir-prefix = "isa."\n'
    return project.write({"ptodoc.toml": settings, "ops.hpp": OPS, "ADD.svg": "", "SUB.svg": "", **pages})


def test_a_title(ops):
    ops.write({"ops/SUB.md": "# `isa.mul`: Subtract\n", "ops/ADD_ACC.md": "# ADD\n"})
    assert ops.messages("link/wrong-op", "--fix") == ["the page of SUB is titled after MUL"]
    assert ops.messages("link/wrong-op", "--fix", "--unsafe-fixes") == []
    assert ops.read("ops/SUB.md") == "# `isa.sub`: Subtract\n"


def test_a_picture_counts_if_the_op_has_its_own(ops):
    ops.write({"ops/SUB.md": "# SUB\n\n![SUB](../ADD.svg)\n", "ops/MUL.md": "# MUL\n\n![](../ADD.svg)\n"})
    ops.write({"ops/ADD.md": "# ADD\n\n![](../ADD.svg) is unlike ![](../SUB.svg)\n"})
    assert ops.messages("link/wrong-op") == ["the page of SUB shows the picture of ADD"]
    assert ops.messages("link/wrong-op", "--fix", "--unsafe-fixes") == []
    assert "![SUB](../SUB.svg)" in ops.read("ops/SUB.md")


def test_assembly(ops):
    forms = "```\n%d = add %a, %b\n```\n\n```\n%t = isa.mul %a\n%d = isa.sub %t\n```\n"
    ops.write({"ops/SUB.md": f"# SUB\n\n## Syntax\n\n{forms}\n## Notes\n\n```\n%d = mul %a\n```\n"})
    assert ops.messages("link/wrong-op") == ["the page of SUB shows `add`, the assembly of ADD"]


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[`ADD`](ops/SUB.md)", ["`ADD` has a page of its own, and this link opens SUB.md"]),
        ("[isa.add](ops/SUB.md)", ["`isa.add` has a page of its own, and this link opens SUB.md"]),
        ("[ops/ADD.md](ops/SUB.md)", ["the label says ops/ADD.md, and the link opens ops/SUB.md"]),
        ("[ADD](ops/ADD.md) [DIV](ops/MUL.md) [add](ops/SUB.md) [`SUB::ADD`](ops/SUB.md)", []),
        ("[ADD](ops/MUL.md) [ADD](ops/SUB.md#sub) [ADD](ops/README.md) [ops/ADD.md](ops/ADD.md)", []),
    ],
)
def test_a_label(ops, link, expected):
    ops.write({"guide.md": link, "ops/MUL.md": "# MUL\n\n## With ADD\n", "ops/README.md": "# README\n"})
    assert ops.messages("link/wrong-op") == expected


def test_numbered_pages_need_no_headers(project):
    project.write({"01-fold_loops.md": "# FoldLoops Pass\n", "02-split.md": "# Split\n"})
    project.write({"guide.md": "[`FoldLoops`](02-split.md)\n"})
    assert project.messages("link/wrong-op", "--fix", "--unsafe-fixes") == []
    assert project.read("guide.md") == "[`FoldLoops`](01-fold_loops.md)\n"
