import pytest

CONFIG = """
extends = "pto"
[api]
headers = ["ops.hpp"]
targets.cpu = { label = "CPU", names = ["CPU"], defines = ["CPU"] }
targets.npu = { label = "NPU", names = ["NPU"] }
[generate]
op-page = "docs/{namespace}/{op}.md"
"""
HEADER = """
namespace pto {
template <typename Tile> void TNEG_IMPL(Tile& tile) { tile.negate(); }

// Negates a tile.
template <typename Tile>
PTO_INST void TNEG(Tile& tile) { TNEG_IMPL(tile); }
}
"""


@pytest.fixture
def library(project):
    """One op, and no page yet."""
    project.write({"ptodoc.toml": CONFIG, "ops.hpp": HEADER})
    project.generate = lambda *arguments: project.run("generate", "--jobs", "1", "--no-compile", *arguments)
    project.add_operand = lambda: project.replace("ops.hpp", "TNEG(Tile& tile", "TNEG(Tile& tile, int times")
    project.pages = lambda: {
        str(path.relative_to(project.root)): path.read_bytes() for path in sorted(project.root.rglob("*.md"))
    }
    return project
