"""A made-up project of any size, grown from the sample. Scale 1 is about pto-isa's: 160 ops, 1,400 pages."""

import re
import shutil
from itertools import product
from pathlib import Path
from string import ascii_uppercase

SAMPLE = Path(__file__).parent.parent / "examples" / "tiles"
MODEL = "TADD"  # the op that is copied
OPS, GUIDES = 148, 540  # added for each unit of scale; a guide is a pair of pages

SECTION = """
## {heading} {number}

{text} [{op}](../ops/{op}.md), `{op}(dst, src0, src1)`.

| {heading} | `{op}` |
| --- | --- |
| `dst` | {text} |
| `src0` | {text} |

- {text} `include/pto/ops.hpp`.
- {text}

```cpp
Tile<TileType::Vec, float, {number}, 16> a, b, out;
{op}(out, a, b);
```
"""
WORDS = {
    "en": ("Step", "The tiles stay in local memory between the steps, so that nothing is loaded twice."),
    "zh-cn": ("步骤", "各步骤之间 Tile 一直留在本地内存中，因此不会重复加载任何数据。"),
}


def lay_out(project: str, root: Path) -> None:
    """A copy of a folder or, for a number, the synthetic project of that scale."""
    if project.isdigit():
        grow(root, int(project))
    else:
        shutil.copytree(project, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))


def grow(root: Path, scale: int) -> None:
    shutil.copytree(SAMPLE, root)
    letters = product(ascii_uppercase, repeat=3)
    ops = ["TX" + "".join(next(letters)) for _ in range(OPS * scale)]
    for header in ("ops.hpp", "cpu/backend.hpp", "npu/backend.hpp"):
        path = root / "include" / "pto" / header
        parts = path.read_text("utf-8").split("\n\n")
        model = next(part for part in parts if re.search(rf"\b{MODEL}(_IMPL)?\(", part))
        path.write_text(
            "\n\n".join([*parts[:-1], *(model.replace(MODEL, op) for op in ops), parts[-1]]), "utf-8"
        )
    for language, (heading, text) in WORDS.items():
        docs = root / "docs" / language
        # Without the regions, whose checksums are of the model's text.
        page = re.sub(
            r"(?s)<!-- ptodoc:.*?<!-- ptodoc:end \w+ -->\n",
            "",
            (docs / "ops" / f"{MODEL}.md").read_text("utf-8"),
        )
        for op in ops:
            (docs / "ops" / f"{op}.md").write_text(page.replace(MODEL, op), "utf-8")
        (docs / "guides").mkdir()
        for guide in range(GUIDES * scale):
            sections = (
                SECTION.format(
                    heading=heading, text=text, number=guide + step, op=ops[(guide * 7 + step) % len(ops)]
                )
                for step in range(1, 9)
            )
            (docs / "guides" / f"{guide}.md").write_text(f"# {heading} {guide}\n{''.join(sections)}", "utf-8")
