import pytest

TABLE = "| Type | Latency |\n|-|-|\n| f32 | ~7 |\n| f16 | 9 |\n"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("It takes **7** cycles, or 9 cycles.", [1]),
        ("需要7个周期。\n# 带宽\n可达 1.5 GB/s", [1, 3]),
        ("The latency is 3 µs.", [1]),
        (TABLE, [3]),
        ("| Metric | Value |\n|-|-|\n| Width | 8 |\n| 启动时延 | 14 |", [4]),
        ("Measured with `data/gone.csv`.\n\n" + TABLE, [5]),
        ("These are placeholders, not measured on the simulator.\n\n" + TABLE, [5]),
        ("# A\n## B\nMeasured on the simulator.\n## C\n7 cycles", []),
        ("# A\n## B\nMeasured on the simulator.\n## C\nWords.\n## D\n7 cycles", [7]),
        ("# A\n## B\n7 cycles\n## C\nWords.\n## Test setup\nOne board.", []),
        ("# A\n## B\n7 cycles\n## C\nAll figures on this page were measured on one board.", []),
        ("# A\n## B\nThis page follows the spec. It runs on the simulator.\n## C\n7 cycles", [5]),
        ("`load %source : ptr` takes 9 cycles.", [1]),
        ("英文页把它归入加法一类：\n\n" + TABLE, []),
        ("The Chinese page gives these:\n\n" + TABLE, []),
        ("Copied from [the adder](a.md):\n\n" + TABLE, []),
        ("下表摘自加法页面：\n\n" + TABLE, []),
        ("英文页没有给出这些。\n\n" + TABLE, [5]),
        ("The Chinese page gives no table.\n\n" + TABLE, [5]),
        ("[英文版](b.md) | [Chinese version](c.md)\n\n" + TABLE, [5]),
        ("It is copied from [L1](l1.md) in 7 cycles.", [1]),
        ("Median of ten runs:\n\n" + TABLE, []),
        ("<!-- Source: the vendor's tables -->\n" + TABLE, []),
        ("```sh\nplot data/add.csv > out.txt\n```\n" + TABLE, []),
        ("It floods the collector (~42 MB/s). See the 140 TFLOPS example.", []),
        ("```\ntotal = 14 + 2 × 8 = 30 cycles\n```", []),
        ("It waits (~2 cycles), and\nthen takes 9 cycles.", [2]),
        ("# A\nMeasured on the simulator.\n## B\n" + TABLE, []),
        ("# A\n## B\nMeasured on the simulator.\n\n" + TABLE + "## C\nIt takes 7 cycles.", []),
        ("# A\n## B\nMeasured on the simulator.\n\n" + TABLE + "## C\n" + TABLE, [12]),
        ("# A\n## B\nMeasured on the simulator.\n\n" + TABLE + "## C\nIt takes 50 cycles.", [10]),
        ("```\n平台：A3\n耗时 5 ms\n```", []),
        ("| 版本 | 支持周期 |\n|-|-|\n| 1.x | 2 年 |\n| 2.x | 3 个月 |", []),
        ("# A\nThe model is defined in `data/`.\n## B\n" + TABLE, []),
        ("See `add.csv`.\n\n" + TABLE, []),
        ("在仿真器上测得：7 周期。", []),
        ("No cycle count is published for A5. The timeout is 100 ms.", []),
        ("| Type | Latency |\n|-|-|\n| f32 | not published |\n\n```c\nwait(); // 7 cycles\n```", []),
    ],
)
def test_figures(project, text, lines):
    project.write({"a.md": text, "data/add.csv": ""})
    assert [line for *_, line in project.findings("claim")] == lines


@pytest.mark.parametrize(
    ("lead", "lines"),
    [
        ("They are taken from the A2/A3 cost model.", []),
        ("性能证据来自 A2A3 costmodel。", []),
        ("costmodel 为它记录了独立桶：", []),
        ("The cost model has no entry for it.", [5]),
        ("costmodel 没有记录它。", [5]),
    ],
)
def test_the_pto_preset_takes_the_cost_model_for_a_source(project, lead, lines):
    project.write({"ptodoc.toml": 'extends = "pto"', "docs/a.md": f"{lead}\n\n{TABLE}"})
    assert [line for *_, line in project.findings("claim")] == lines
