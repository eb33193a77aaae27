import json

import pytest

CONFIGURATION = """
extends = "pto"
api.headers = ["include/ops.hpp"]
api.op-pages = ["/docs/ops/**/*.md"]
api.targets.cpu = { label = "CPU", names = ["CPU"], defines = ["ON_CPU"] }
api.targets.npu = { label = "NPU", names = ["NPU"], defines = ["ON_NPU"] }

[lists]
manifest = { path = "docs/manifest.json", namespaces = ["pto"] }
index = { path = "docs/ops/README.md", namespaces = ["pto"] }
nav = { path = "mkdocs.yml" }
status = { path = "STATUS.md" }
"""

HEADER = """
#define PTO_INST inline
namespace pto {
#ifdef ON_CPU
template <typename T> void TMIX_IMPL(T& dst, T& a, T& b) { dst = a; }
template <typename T> void TMIX_ACC_IMPL(T& dst, T& a, T& b) { dst = a; }
#endif
template <typename T> void TBLEND_IMPL(T& dst, T& a, T& b) { dst = a; }
template <typename T> void TPULL_IMPL(T& dst, int at) { dst = at; }
template <typename T> PTO_INST void TBLEND(T& dst, T& a, T& b) { TBLEND_IMPL(dst, a, b); }
template <typename T> PTO_INST void TMIX(T& dst, T& a, T& b) { TMIX_IMPL(dst, a, b); }
template <typename T> PTO_INST void TMIX_ACC(T& dst, T& a, T& b) { TMIX_ACC_IMPL(dst, a, b); }
template <typename T> PTO_INST void TPULL(T& dst, int at) { TPULL_IMPL(dst, at); }
namespace net {
template <typename T> PTO_INST void TPULL(T& dst, T& peer) { dst = peer; }
}
}
"""

OPS = [
    ("TBLEND", "Arithmetic", "Blends.", "混合。"),
    ("TMIX", "Arithmetic", "Mixes.", "搅拌。"),
    ("TMIX_ACC", "Arithmetic", "Mixes and adds.", "搅拌并累加。"),
    ("TPULL", "Memory", "Loads.", "加载。"),
]
SIGNATURES = {"TPULL": "T& dst, int at", "net/TPULL": "T& dst, T& peer"}

LISTS = {
    "docs/ops/README.md": """
        # Ops

        ## Arithmetic

        - [TBLEND](TBLEND.md) - Blends.
        - [TMIX](TMIX.md) - Mixes.
        - [TMIX_ACC](TMIX_ACC.md) - Mixes and adds.

        ## Memory

        - [TPULL](TPULL.md) - Loads.
        """,
    "docs/ops/README_zh.md": """
        # 指令

        ## 算术

        - [TBLEND](TBLEND_zh.md)：混合。
        - [TMIX](TMIX_zh.md)：搅拌。
        - [TMIX_ACC](TMIX_ACC_zh.md)：搅拌并累加。

        ## 内存

        - [TPULL](TPULL_zh.md)：加载。
        """,
    "mkdocs.yml": """
        site_name: Ops
        nav:
          - Overview: ops/README.md
          - Computing:
              - TBLEND: ops/TBLEND.md  # first
              - TMIX: ops/TMIX.md
              - TMIX_ACC: ops/TMIX_ACC.md
          - Moving:
              - TPULL: ops/TPULL.md
          - Network:
              - TPULL: ops/net/TPULL.md
        """,
    "STATUS.md": """
        # Status

        | Op                                 | CPU | NPU  |
        | ---------------------------------- | --- | ---- |
        | [`TBLEND`](docs/ops/TBLEND.md)     | Yes | Yes  |
        | [`TMIX`](docs/ops/TMIX.md)         | Yes | TODO |
        | [`TMIX_ACC`](docs/ops/TMIX_ACC.md) | Yes | TODO |
        | [`TPULL`](docs/ops/TPULL.md)       | Yes | Yes  |
        | [`TPULL`](docs/ops/net/TPULL.md)   |     |      |
        """,
}


@pytest.fixture
def listed(project):
    """A project whose four lists are complete."""
    keys = ("op", "category", "summary_en", "summary_zh")
    entries = [dict(zip(keys, op, strict=True)) | {"notes": []} for op in OPS]
    manifest = json.dumps({"ops": entries}, indent=2, ensure_ascii=False) + "\n"
    project.write({"ptodoc.toml": CONFIGURATION, "include/ops.hpp": HEADER, "docs/manifest.json": manifest})
    for path in (*(op[0] for op in OPS), "net/TPULL"):
        name, operands = path.rpartition("/")[2], SIGNATURES.get(path, "T& dst, T& a, T& b")
        page = f"# {name}\n\n```cpp\ntemplate <typename T> PTO_INST void {name}({operands});\n```\n"
        project.write({f"docs/ops/{path}{suffix}.md": page for suffix in ("", "_zh")})
    return project.write(LISTS)
