import random
from itertools import pairwise

import pytest


def compare(project, english, chinese):
    project.write({"ptodoc.toml": 'extends = "pto"', "a.md": english.encode(), "a_zh.md": chinese.encode()})
    project.write(dict.fromkeys(["b.md", "b_zh.md", "c.md", "src/a.h"], ""))
    findings = project.report("--select", "parity/facts,parity/structure")["findings"]
    assert all({f["path"], f["related"][0]["path"]} == {"a.md", "a_zh.md"} for f in findings)
    return [
        (f["rule"].removeprefix("parity/"), "zh" if "zh" in f["path"] else "en", f["line"]) for f in findings
    ]


def fence(language, code):
    return f"```{language}\n{code}\n```\n"


def table(*rows):
    return "| a | b |\n|-|-|\n" + "".join(f"| {row} |\n" for row in rows)


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (fence("cpp", 'f(a, /* in */\n  "no");  // adds'), fence("cpp", 'f(a，"否")；// 相加')),
        (fence("python", '"""Adds."""\nx = <a and b>  # c'), fence("python", '"""Add"""\nx = <b 与 a>')),
        (fence("text", "load → add"), fence("text", "load → 相加 → x")),
        (fence("mermaid", "A --> B"), fence("mermaid", "A --> C")),
        (fence("sh", "cat b.md"), fence("sh", "cat b_zh.md")),
        ("Call `f(a, b)`.", "调用：\n" + fence("cpp", "f(a, b)")),
        ("# 1. A\n[b](b.md#use) [中文](a_zh.md)", "\ufeff# 2. 甲\r\n[乙](b_zh.md#用法)"),
        ("A5 takes `half` or `float`.", "Ascend 950PR 支持 `fp32`、`float16_t`。"),
        ("- `T`: `half`, `float`, `int8_t`", "- `T`：`half`、`float`\n- 以及 `int8_t`"),
        ("Half of the 2 million `int8_t` rows, in two steps.", "分 2 步，200 万 `int8_t` 行的一半。"),
        ("Use `f(<name>)` or `g(a, b)`.", "使用 `f(<名称>)` 或 `g(...)`。"),
        (
            table("`x` | Yes", "`y` | `Mode::EQ`", "`z` | `b.md`"),
            table("`z` | `b_zh.md`", "`x` | 是", "`y` | `EQ`"),
        ),
        (
            "# A\n\nMoved.\n\n## Where\n\n- a\n- b\n\n## Note\n\nOld.\n",
            "# 甲\n\n已移动。\n\n- 甲\n- 乙\n\n旧。\n",
        ),
        (table("f32 | Yes", "f16 | Yes"), table("f32 / f16 | 是")),
        ("# A\n## Inputs\n## Examples\n", "# 甲\n## 示例\n## 输入\n"),
        ("# A\n## Inputs\n### Rows\n## Examples\n### Big\n", "# 甲\n## 示例\n### 大\n## 输入\n### 行\n"),
        ("`i8` or `i16`, not unsigned (`u8`, `u16`).", "`i8` 或 `i16`，不支持无符号数。"),
        ("Types such as `i8`, `f16`.", "例如 `i8`、`f16`、`f32`。"),
        ("It takes `5 us`, at `60%`.", "耗时 `5 us`，其中计算 `3 us`。"),
        ("Pick 2-6 slots, since 2030-01-05.", "自 2030 年 1 月 5 日起选择 2～6 个槽。"),
        ("`cols() == 32 / sizeof(T)`, `exp(a - b)`", "`cols() == 32 / sizeof(DType)`、`exp(x - b)`"),
        (table("`x` | `add %a, %b`", "`y` | `ADD`, `ADDS`"), table("`x` | `add`", "`y` | `ADD*`")),
        (table("Unsigned int8 | `u8`"), table("uint8 | `u8`")),
        (table("Sum | `f` `a, b`", "Sum | `f` `c, d`"), table("和 | `f` `c, d`", "和 | `f` `a, b`")),
        (table("`%s0` | `ptr`", "`%s1` | `ptr`", "`%s2` | `ptr`"), table("`%s0..%s2` | `ptr`")),
        (table("`p.a` | 1", "`p.b` | 1", "`p.c` | 1"), table("`p.a` | 1", "`p.b` / `c` | 1")),
        (fence("text", "n = 9 - 8 (reserved)\nst %a  -- store"), fence("text", "n = 9 - 8\nst %a")),
        (fence("python", "d = s[r : r + d.rows]"), fence("python", "d = s[r : ...]")),
        (fence("text", "n = sum of the cols"), fence("text", "n = a + b")),
        (fence("cpp", "void demo(T a) { f(a); }"), fence("cpp", "void demo_auto(T a) { f(a); }")),
        (fence("mlir", "%v = p.f %a\n%v = p.g %b"), fence("mlir", "%v = p.f %a\n%wide = p.g %b")),
        (fence("mlir", "%r, %s = p.f %a\np.g %r"), fence("mlir", "%lo, %hi = p.f %a\np.g %lo")),
        (
            fence("mlir", "%r = p.f %a") + table("`%a` | 1", "`%r` | 1"),
            fence("mlir", "%lo = p.f %a") + table("`%a` | 1", "`%lo` | 1"),
        ),
        (fence("", "Who?\n└─ User"), fence("text", "用户 -> 自动")),
        ("See [`b.md`](b.md).", "见 `b_zh.md`。"),
        ("[c](c.md)", "[乙](b_zh.md)"),
        ("A tile of `M` by `N` in `f32` or `f16`.", "结果写入 `u8`。"),
        (fence("cpp", "#include <a/b.hpp>\nusing namespace a;\n\nf(x);"), fence("cpp", "f(x);")),
        (fence("text", "d[i] = s[i]   (i < n)\ny = 1"), fence("text", "d[i] = s[i]\ny = 1")),
        ("So `lo = a[0]` and `hi = a[1]`.", "即：\n" + fence("c", "// lo = a[0]\n// hi  = a[1]")),
        (table("`get` | In", "`put` | Out", "`sum` | Add"), table("点对点 | `get`、`put`", "归约 | `sum`")),
        ("| a | Examples |\n|-|-|\n| A | `f`, `g`, `h` |", table("甲 | `f`、`k`")),
        (fence("cpp", 'fail("Tile is closed!");'), fence("cpp", 'fail("tile is close");')),
        (fence("cpp", "using namespace a::b;\nf();\n...\ng();"), fence("cpp", "f();\ng();")),
        ("Phase-3 starts at 0.", "Phase 3 从零开始。"),
        ("Phase-3 waits for 2 of 4.", "Phase 3 等待 4 个中的两个。"),
        ("Two slots, from 0.", "2 个槽，从零开始。"),
        (fence("python", "f([\n  a,\n])"), fence("python", "f([a])")),
        (fence("cpp", "T dst;\nf(dst);"), fence("cpp", "T out;\nf(out);")),
        (fence("python", "my_kernel(a)"), fence("python", "some_compute(a)")),
        (fence("cpp", "size<A, B>() = sum of all widths"), fence("cpp", "size<A, B>() = A::n + B::n")),
        (
            "# A\nSo `I32` gives `F32`, and `F16` gives `B16`.",
            "# 甲\n" + table("`I32` | `F32`", "`F16` | `B16`"),
        ),
        ("# A\nUse `row_a`, `row_b` or `row_c`.", "# 甲\n## 行\n- `row_a`\n- `row_b`\n- `row_c`"),
        ("# A\n**Modes:**\n\n" + table("`x` | 1"), "# 甲\n## 模式\n" + table("`x` | 1")),
    ],
)
def test_translation_is_not_drift(project, english, chinese):
    assert compare(project, english, chinese) == []


@pytest.mark.parametrize(
    ("english", "chinese", "expected"),
    [
        (fence("cpp", "a;\nf(b, c);\ng(d);"), fence("cpp", "a;\nf(b);  // 乙\ng(e);"), ("facts", "zh", 3)),
        (fence("cpp", 'f("no", 1);'), fence("cpp", 'f("否", b, 1);'), ("facts", "zh", 2)),
        (fence("text", "%d = pto.add %a"), fence("text", "%d = pto.sub %a"), ("facts", "zh", 2)),
        ("`T` is `half` or `float`.", "`T` 为 `half`。", ("facts", "zh", 1)),
        (
            "- A: `i8`, `f16`\n- B: `i8`, `f16`, `f32`",
            "- 甲：`i8`、`f16`、`f32`\n- 乙：`i8`、`f16`、`f32`",
            ("facts", "zh", 1),
        ),
        (fence("cpp", "void f(T a);"), fence("cpp", "void g(T a);"), ("facts", "zh", 2)),
        (fence("mlir", "%r, %s = p.f %a"), fence("mlir", "%s, %r = p.f %a"), ("facts", "zh", 2)),
        (fence("mlir", "%r = p.f %a\np.g %r"), fence("mlir", "%x = p.f %a\np.g %a"), ("facts", "zh", 3)),
        ("# A\n\n|| a | b |\n||---|---|\n", "# 甲\n" + table("`x` | 1"), ("structure", "en", 3)),
        (
            "# A\n" + table("`a` | 1", "`b` | 1") + "\nOut:\n\n" + table("`c` | 1"),
            "# 甲\n" + table("`a` | 1", "`b` | 1", "`c` | 1"),
            ("structure", "en", 9),
        ),
        ("# A\n## Speed on `x`\n`a` `b`\n", "# 甲\n## 性能\n### `x`\n`a` `b`\n", ("structure", "zh", 2)),
        (fence("sh", "make all"), fence("sh", "make all -j4\nmake test"), ("structure", "zh", 2)),
        (fence("sh", "make all -j2"), fence("sh", "make all -j4"), ("facts", "zh", 2)),
        (
            fence("cpp", "#include <a.hpp>\nf(x);"),
            fence("cpp", "#include <b.hpp>\nf(x);"),
            ("facts", "zh", 2),
        ),
        (fence("text", "d = a * (b + 1)"), fence("text", "d = a"), ("facts", "zh", 2)),
        (
            fence("cpp", 'fail("at most 4 rows");'),
            fence("cpp", 'fail("at most 8 rows");'),
            ("facts", "zh", 2),
        ),
        (fence("cpp", 'mode("row");'), fence("cpp", 'mode("col");'), ("facts", "zh", 2)),
        ("# A\n## B\n`x1` `y1` `z1`", "# 甲\n`x1` `y1` `z1`", ("structure", "en", 2)),
        ("Phase-3 takes 7.", "Phase 3 需要 8。", ("facts", "zh", 1)),
        ("It has 1 row.", "一个 tile 有 2 行。", ("facts", "zh", 1)),
        (fence("cpp", "T a, b;\nf(a, b);"), fence("cpp", "T a, b;\nf(b, a);"), ("facts", "zh", 3)),
        (
            "# A\n`x1` `y1` `z1`\n\n" + table("`x1` | `y1`", "`z1` | 1"),
            "# 甲\n`x1` `y1` `z1`",
            ("structure", "en", 4),
        ),
        ("There are 204 ops.", "共203个算子。", ("facts", "zh", 1)),
        ("Call `f(a, b)`.", "调用 `f(a, b, c)`。", ("facts", "zh", 1)),
        (fence("cpp", "void f(Events&... e);"), fence("cpp", "void f(Events& e);"), ("facts", "zh", 2)),
        ("7 or 10, by default 10.", "7 或 13，默认为 10。", ("facts", "zh", 1)),
        ("From fp16 to fp32.", "从 fp16 到 fp16。", ("facts", "zh", 1)),
        ("$$\nn = 4 \\times 64\n$$", "$$\nn = 4 \\times 32\n$$", ("facts", "zh", 1)),
        (table("In | a", "Out | b", "Both | c"), table("输入 | 甲"), ("facts", "en", 4)),
        (table("`f32` | `RV_A`", "`i8` | `RV_B`"), table("时延 | `a.txt`"), ("structure", "zh", 1)),
        (fence("cpp", "load(a, p);"), fence("cpp", "store(q, b);"), ("structure", "zh", 2)),
        (table("`x` | Yes", "`y` | No"), table("`x` | 是", "`y` | ✅"), ("facts", "zh", 4)),
        (table("`x` | 7"), table("`x` | 8"), ("facts", "zh", 3)),
        (table("`x` | 1", "[`y`](c.md) | 1", "`z` | 1"), table("`x` | 1", "`z` | 1"), ("facts", "en", 4)),
        ("[b](b.md)", "[丙](c.md)", ("facts", "zh", 1)),
        ("See [it](src/a.h).", "略。", ("facts", "en", 1)),
        ("None.", "见[丙](c.md)。", ("structure", "zh", 1)),
        (table("`x` | 1"), "| 甲 |\n|-|\n| `x` |\n", ("structure", "zh", 1)),
        ("# A\n" + table("[c](c.md) | 1"), "# 甲\n", ("structure", "en", 2)),
        ("# A\n## `x`\n### `y`\n", "# 甲\n### `x`\n#### `y`\n", ("structure", "zh", 2)),
        ("# A\n## B\n" + fence("c", "f();"), "# 甲\n" + fence("c", "f();"), ("structure", "en", 2)),
    ],
)
def test_one_drift_is_one_finding(project, english, chinese, expected):
    assert compare(project, english, chinese) == [expected]


def test_listings_under_different_headings_do_not_contradict_each_other(project):
    english = "# A\n## On the CPU\n" + fence("cpp", "add(dst, a, b);")
    chinese = "# 甲\n" + fence("cpp", "add(dst, a, b, tmp);")
    assert compare(project, english, chinese) == [("structure", "en", 2), ("structure", "zh", 3)]


def test_different_documents_are_one_finding_with_every_place(project):
    english = "# A\n## Summary\n## Inputs\n## Outputs\n## Side Effects\n## Constraints\n`i8`, `f16`\n"
    chinese = "# 甲\n## 概述\n## 约束\n`i8`、`f32`\n## 性能\n"
    assert compare(project, english, chinese) == [("structure", "en", 3), ("facts", "zh", 4)]
    (finding,) = project.report("--select", "parity/structure")["findings"]
    places = [(note["path"], note["line"]) for note in finding["related"]]
    assert places == [("a_zh.md", 2), ("a.md", 4), ("a.md", 5), ("a_zh.md", 5)]


def cut_up(chance, lines, words):
    cuts = [0, *sorted(chance.sample(range(1, len(lines)), chance.randrange(4))), len(lines)]
    return "# T\n" + "".join(f"{words}\n" + fence("cpp", "\n".join(lines[a:b])) for a, b in pairwise(cuts))


@pytest.mark.parametrize("seed", range(30))
def test_the_same_code_may_be_split_over_other_fences(project, seed):
    chance = random.Random(seed)
    lines = [f"step{n}(out{n}, in{n}, {n});" for n in range(8)]
    english, chinese = cut_up(chance, lines, "Then:"), cut_up(chance, lines, "然后：")
    assert compare(project, english, chinese) == []
    line = chinese[: chinese.index("in5")].count("\n") + 1
    assert compare(project, english, chinese.replace("in5", "other")) == [("facts", "zh", line)]


LONG = "".join(f"op{n}(a, {n});\n" for n in range(600))
OUTLINE = "# A\n## Summary\n## Inputs\n## Outputs\n## Side Effects\n## Constraints\n"


@pytest.mark.parametrize(
    ("english", "chinese", "old", "new"),
    [
        (fence("cpp", "f(a);\ng(b);\nh(c);"), fence("cpp", "f(x);\ng(b);\nh(c);"), "h(c)", "h(d)"),
        (fence("cpp", "f(a, 1, b);"), fence("cpp", "f(x, 1, b);"), "b)", "c)"),
        (fence("cpp", f"f(a);\n{LONG}g(a);"), fence("cpp", f"f(x);\n{LONG}g(x);"), "a, 300", "b, 300"),
        ("`i8`, `f16`, `f32`", "`i8`、`f16`", "`f16`", "`f16`、`u8`"),
        ("`i8`, `f16`, `f32`, at most 7", "`i8`、`f16`，至多 7", "7", "8"),
        ("`f(a)` and `g(a)`", "`f(b)` 与 `g(a)`", "g(a)", "g(b)"),
        (table("In | a", "Out | b", "Both | c"), table("输入 | 甲", "输出 | 乙"), "| 输出 | 乙 |\n", ""),
        (table("`x` | `f`"), "| 甲 | 乙 | 丙 |\n|-|-|-|\n| `x` | `f` | 无 |\n", "`f`", "`g`"),
        (OUTLINE, "# 甲\n## 约束\n", "## 约束\n", "## 约束\n## 性能\n"),
    ],
    ids=range(9),
)
def test_later_drift_in_twins_that_already_differ_is_new(project, english, chinese, old, new):
    assert compare(project, english, chinese)
    assert project.run("baseline").exit_code == 0
    assert compare(project, f"\n{english}", f"\n\n{chinese}") == []
    assert compare(project, english, chinese.replace(old, new))


def test_mending_some_differences_makes_no_others_new(project):
    chinese = "# 甲\n## 约束\n" + fence("cpp", "f(x, p, q, r, s, t, y);") + "## 性能\n"
    english = OUTLINE + fence("cpp", "f(a, p, q, r, s, t, b);")
    compare(project, english, chinese)
    assert project.run("baseline").exit_code == 0
    for gone in ("## Summary\n", "## Inputs\n", "## Outputs\n", "## Side Effects\n"):
        english = english.replace(gone, "")
        assert compare(project, english, chinese.replace("x,", "a,")) == []


def section(number, title, words, yes):
    body = f"{words} `op{number}` {number}.\n\n" + fence("cpp", f"op{number}(dst);  // {words}")
    return f"## {title}\n\n{body}\n### {title}\n\n{table(f'`row{number}` | {yes}')}\n"


@pytest.mark.parametrize("seed", range(12))
def test_a_missing_section_is_one_finding_at_its_place(project, seed):
    chance = random.Random(seed)
    count = chance.randrange(2, 12)
    pages = {"en": [section(n, "Part", "Adds", "Yes") for n in range(count)]}
    pages["zh"] = [section(n, "部分", "相加", "是") for n in range(count)]
    (keeps, loses), gone = chance.sample(["en", "zh"], 2), chance.randrange(count)
    del pages[loses][gone]
    line = "".join(pages[keeps][:gone]).count("\n") + 1
    assert compare(project, "".join(pages["en"]), "".join(pages["zh"])) == [("structure", keeps, line)]


@pytest.mark.parametrize("name", ["`op{}`", "same"])
def test_a_long_table_loses_one_row(project, name):
    rows = [f"{name.format(n)} | {n}" for n in range(3000)]
    assert compare(project, table(*rows), table(*rows[:1000], *rows[1001:])) == [("facts", "en", 1003)]


def test_sections_in_plain_words_are_told_apart_by_their_subsections(project):
    english = "# A\n## Wash\n### Soak\n### Rinse\n## Dry\n### Spin\n### Hang\n### Fold\n"
    chinese = "# 甲\n## 晾干\n### 甩干\n### 悬挂\n### 折叠\n"
    assert compare(project, english, chinese) == [("structure", "en", 2)]


def test_a_table_with_other_columns_is_still_the_twin(project):
    rows = "".join(f"| `op{n}` | `in{n}` `tmp{n}` | `out{n}` `max{n}` |\n" for n in range(5))
    english = f"# A\n\n| a | b | c |\n|-|-|-|\n{rows}"
    assert (
        len(
            compare(
                project,
                english,
                "# 甲\n\n"
                + table("`op0` `op1` `op2` | `x1` `x2` `x3` `x4` `x5` `x6` `x7` `x8` `x9` `y1` `y2`"),
            )
        )
        == 1
    )
