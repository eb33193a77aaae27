"""An exemption is about the thing that it exempts. Each table holds one wording a line."""

import time

import pytest

from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.config.load import load_settings
from ptodoc.readers.markdown.page import parse_page

FENCE = "```cpp\nf(x);\n```"


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return load_settings(str(tmp_path_factory.mktemp("plain")))


def rows(table):
    return [line.strip().replace("\\n", "\n") for line in table.strip().split("\n")]


def reason(settings, text, cues=()):
    """Of the `f(x)` in a page."""
    page = parse_page("a.md", text)
    exemptions = Exemptions(page, settings)
    for _, passage in page.prose:
        if (at := passage.text.find("f(x)")) >= 0:
            return exemptions.of_mention(passage, at, at + 4, cues)
    return exemptions.of_line(text.count("\n", 0, text.index("f(x")) + 1)


def exempt(settings, table, layout="{}"):
    return [row for row in rows(table) if reason(settings, layout.replace("{}", row))]


DENIED = """
    There is no `f(x)`.
    There is no two-operand form `f(x)` for tiles.
    The library has no overload such as `f(x)`.
    The header does not declare `f(x)`.
    It provides neither `g(x)` nor `f(x)`.
    Do not write `f(x)`.
    Don’t call **`f(x)`**; pass both operands.
    You cannot write `f(x)`.
    Write `g(x)`, not `f(x)`.
    Use `g(x)` instead of `f(x)`.
    Use `g(x)` rather than the old `f(x)`.
    `f(x)` does not exist.
    `f(x)` doesn't exist yet.
    `f(x)` won't compile.
    `f(x)` will not compile, because it lacks a source.
    `f(x)` is a compile error.
    `f(x)` fails to compile.
    `f(x)` is rejected by the compiler.
    The compiler rejects `f(x)`.
    `f(x)` is not a valid call.
    `f(x)` is not supported.
    `f(x)` is not declared in `api.hpp`.
    `f(x)` is not part of the public API.
    The `f(x)` form has since been removed.
    `f(x)`, `g(x)` and `h(x)` were removed in 2.0.
    `g(x)`, `h(x)` and `f(x)` are no longer available.
    `f(x)` (removed) and `g(x)` add tiles.
    `f(x)`, which no longer exists, added tiles.
    `f(x)` was renamed to `g(x)`.
    `g(x)` replaces `f(x)`.
    `g(x)` (formerly `f(x)`) adds tiles.
    Support for `f(x)` was dropped.
    `f(x)` looks plausible, but it does not compile.
    `f(x)` lacks an operand and is therefore invalid.
    Calling `f(x)` with only one operand is an error.
    You might expect `f(x)`. It does not exist.
    You might expect `f(x)`, but there is no such overload.
    `f(x)` raises `TypeError`.
    A common mistake is to write `f(x)`.
    Wrong: `f(x)`
    That report and its `f(x)` generator are gone.
    Avoid placeholder instructions such as `g(x)` or `f(x)`.
    ❌ `f(x)`
    ~~`f(x)`~~
    Once `f(x)` lands, use it.
    `f(x)` is planned for the next release.
    The following calls were removed:\\n\\n- `g(x)`\\n- `f(x)`
    Do not use:\\n\\n- `f(x)`
    ## Removed APIs\\n\\n- `f(x)`: use `g(x)`
    | Old | New |\\n|-|-|\\n| `f(x)` | `g(x)` |
    | Call | Status |\\n|-|-|\\n| `f(x)` | planned |
    不存在 `f(x)` 这种形式。
    没有名为 `f(x)` 的接口。
    头文件不提供两操作数的 `f(x)`。
    **无短格式：** `g(x)`、`f(x)`
    不要写成 `f(x)`。
    请使用 `g(x)`，而不是 `f(x)`。
    `f(x)` 并不存在。
    `f(x)` 无法通过编译。
    `f(x)` 会导致编译错误。
    `f(x)` 这种写法是错误的。
    `f(x)` 不是合法的调用。
    `f(x)` 已被移除。
    `f(x)` 已在 2.0 中删除。
    `g(x)`、`f(x)` 和 `h(x)` 均已废弃。
    `f(x)` 已更名为 `g(x)`。
    `f(x)` 已被 `g(x)` 取代。
    `f(x)` 缺少操作数，无法编译。
    错误写法：`f(x)`
    以下接口已移除：\\n\\n- `f(x)`
"""

VOUCHED_FOR = """
    Call `f(x)`, which does not saturate.
    `f(x)` never overflows.
    `f(x)` does not support `int8_t`.
    `f(x)` is not supported for 8-bit types.
    `f(x)` is not atomic.
    `f(x)` is not only fast but exact.
    `f(x)` cannot fail.
    `f(x)` has no effect on the padding.
    `f(x)` no longer needs a temporary.
    `f(x)` removed the padding.
    `f(x)` skips invalid lanes.
    `f(x)` marks lanes that are old, invalid, or removed.
    `f(x)` overwrites the old value.
    The result of `f(x)` is invalid outside the region.
    Unlike `g(x)`, `f(x)` rounds.
    Instead of `g(x)`, `f(x)` is used.
    Use `f(x)` instead of `g(x)`.
    Write `f(x)`, not `g(x)`.
    `g(x)` was renamed to `f(x)`.
    `g(x)` was removed; use `f(x)`.
    `g(x)` does not exist, so call `f(x)`.
    `f(x)` replaces `g(x)`, which was removed.
    If the tile is not full, call `f(x)`.
    Do not forget `f(x)`.
    Do not call `f(x)` before the load ends.
    No `f(x)` is needed here.
    Call `f(x)`. Other forms do not compile.
    Call `f(x)`, or the kernel does not compile.
    The previous result feeds `f(x)`.
    A future pass may fuse `f(x)` with the load.
    ## Removed\\n\\n- `g(x)`: use `f(x)`
    ## Old values\\n\\n- `f(x)`
    These calls do not saturate:\\n\\n- `f(x)`
    | Old | New |\\n|-|-|\\n| `g(x)` | `f(x)` |
    | Call | Note |\\n|-|-|\\n| `f(x)` | does not round |
    调用 `f(x)`，它不会饱和。
    `f(x)` 不支持 `int8_t`。
    `f(x)` 不支持饱和。
    `f(x)` 没有副作用。
    `f(x)` 不是原子操作。
    `f(x)` 会删除填充。
    `f(x)` 会覆盖旧值。
    `f(x)` 的结果无效。
    请使用 `f(x)`，而不是 `g(x)`。
    `g(x)` 已移除，请改用 `f(x)`。
    没有掩码时调用 `f(x)`。
    不要在加载之前调用 `f(x)`。
    调用 `f(x)`，否则无法编译。
"""

WRONG_LEAD_INS = """
    ## Wrong
    ## 3. Incorrect usage
    ## Common mistakes\\n\\n### A missing operand
    ## What not to do
    ## Error: too few operands
    ## Code that does not compile
    **Bad**
    **Wrong (use `g` instead):**
    Don't:
    Do not write this:
    Never do this:
    Instead of:
    The following does not compile:
    The following listing won't build.
    The listing below is rejected by the compiler. It lacks an operand.
    The compiler refuses the next snippet:
    The following call is invalid:
    The following is an error; pass both operands instead:
    This will fail to compile:
    This is ill-formed:
    This one is wrong, because a source is missing:
    This call matches no overload:
    This example is deliberately broken.
    Here is what not to write:
    Here is a common mistake:
    Leaving out an operand is a compile-time error:
    If you leave out an operand, compilation fails:
    If you leave one out, as in the following code, the build breaks:
    Mixed types trip a static assertion. For example:
    You will get a compiler error from this:
    The following raises `TypeError`:
    The following form was removed in 2.0:
    This no longer compiles:\\n\\n<!-- a note -->
    ## 错误示例
    ## 反例：缺少操作数
    **错误：**
    不要这样写：
    下面的代码无法通过编译。
    以下写法是错误的：
    下面的调用会被编译器拒绝：
    这样写会编译报错：
    这段代码编译不过：
    如果缺少操作数，编译会失败：
    类型不一致会触发静态断言，例如：
"""

OTHER_LEAD_INS = """
    ## Error bounds
    ## Error handling
    ## Invalid lanes
    ## Old and new values
    ## Avoid bank conflicts
    ## Avoiding compile errors
    ## Legacy mode
    ## Negative inputs
    ## Common mistakes\\n\\nCorrect:
    ## Wrong\\n\\nWrite this instead:
    ## Wrong\\n\\n### Fixed version
    Errors accumulate in this loop:
    Invalid lanes are left alone:
    Do not forget the wait:
    When the index is invalid, the lane is zero:
    The following does not saturate:
    The following does not build a mask:
    The following compiles without a compile error:
    The following never fails to compile:
    The following fails to compile if the shapes differ:
    The following adds two tiles; other types do not compile:
    Tiles of 8 bits do not compile.
    Tiles of 8 bits do not compile. Typical use:
    To avoid a compile error, pass both operands:
    Pass both operands, or compilation fails:
    This does not compile. Write this instead:
    The short form does not compile, so write:
    The code above does not compile. The full call is:
    This op is deprecated.
    ## 误差范围
    ## 错误处理
    ## 错误传播
    ## 非法地址的处理
    ## 常见错误\\n\\n正确写法：
    旧值会被覆盖：
    下面的代码不会饱和：
    下面的代码不会编译失败：
    为避免编译错误，请传入两个操作数：
    必须传入两个操作数，否则编译失败：
    上面的代码无法编译，应改为：
    其他类型无法编译。示例：
"""

WRONG_COMMENTS = """
    wrong
    BAD: one operand
    error: no matching function
    Error, too few operands
    <-- does not compile
    won't compile
    compile error!
    static_assert fails
    this is wrong
    not allowed
    no such overload
    removed in 2.0
    wrong: use g(x) instead
    raises TypeError
    TypeError: missing argument
    ❌
    错误：缺少操作数
    编译失败
    不支持
"""

OTHER_COMMENTS = """
    invalid lanes
    invalid lanes are skipped
    error accumulates here
    old value
    bad pixels
    don't saturate
    avoid overflow
    Raise ValueError with a position
    fails over to the scalar path
    not saturated
    removed lanes are zero
    compile error if the shapes differ
    avoids a compile error
    OK: no compile error
    错误累积
    旧值
    非法通道置零
    不支持饱和
    类型不同时编译失败
"""


def test_a_mention_is_exempt_only_if_it_is_itself_denied(settings):
    assert [row for row in rows(DENIED) if row not in exempt(settings, DENIED)] == []
    assert exempt(settings, VOUCHED_FOR) == []


def test_a_listing_is_exempt_only_if_its_lead_in_is_about_it(settings):
    understood = exempt(settings, WRONG_LEAD_INS, "{}\n\n" + FENCE)
    assert [row for row in rows(WRONG_LEAD_INS) if row not in understood] == []
    assert exempt(settings, OTHER_LEAD_INS, "{}\n\n" + FENCE) == []


@pytest.mark.parametrize(
    "layout", ["```cpp\nf(x);  // {}\n```", "```cpp\n/* {} */\nf(x);\n```", "```python\n# {}\nf(x)\n```"]
)
def test_a_comment_exempts_only_if_it_is_a_verdict(settings, layout):
    understood = exempt(settings, WRONG_COMMENTS, layout)
    assert [row for row in rows(WRONG_COMMENTS) if row not in understood] == []
    assert exempt(settings, OTHER_COMMENTS, layout) == []


@pytest.mark.parametrize(
    ("text", "is_exempt"),
    [
        ('```cpp title="Wrong"\nf(x);\n```', True),
        ("!!! failure\n\n    ```cpp\n    f(x);\n    ```", True),
        ('=== "Wrong"\n\n    Some words.\n\n    ```cpp\n    f(x);\n    ```', True),
        ('=== "Wrong"\n\n    Some words.\n\n=== "Other"\n\n    ```cpp\n    f(x);\n    ```', False),
        ("- This does not compile:\n- Next\n\n  ```cpp\n  f(x);\n  ```", False),
        (f"Wrong:\n\n```cpp\ng();\n```\n\n{FENCE}", False),
        (f"{FENCE}\n\nThe call above does not compile.", True),
        (f"{FENCE}\n\nThis does not compile. Write this instead:", True),
        (f"{FENCE}\n\nThis does not compile:", False),
        (f"```cpp\ng();\n```\n\nThis does not compile. Write this instead:\n\n{FENCE}", False),
        ("## Wrong\n\n```cpp\ng();\nf(x);  // OK\n```", False),
        ("```cpp\ng();  // wrong\nf(x);\n```", False),
        ("```cpp\n// wrong\ng();\n\nf(x);\n```", False),
        ("```cpp\n// wrong\ng();\n// then\nf(x);\n```", False),
        ("```cpp\n// wrong\n#include <a>\n\nvoid g() {\n  int x;\n\n  f(x);\n}\n```", True),
        ("```cpp\nf(x,\n  y);  // wrong\n```", True),
        ("```cpp\ng(  // wrong\n  f(x));\n```", True),
        ("```cpp\nf(x);\n// ^ error: too few operands\n```", True),
        ('```cpp\nf(x, "// wrong");\n```', False),
        ("```python\nf(x) // bad\n```", False),
    ],
)
def test_a_label_reaches_only_its_own_code(settings, text, is_exempt):
    assert bool(reason(settings, text)) == is_exempt


def test_the_reason_quotes_the_page(settings):
    assert reason(settings, "`f(x)` doesn't exist.") == 'the page denies it ("doesn\'t exist")'
    assert reason(settings, f"## Bad example\n\n{FENCE}") == 'the page labels it as wrong ("Bad example")'


def test_a_caller_adds_its_own_cues(settings):
    assert reason(settings, "Create f(x) first.", ("^create @",))
    assert not reason(settings, "Create `g` from `f(x)`.", ("^create @",))
    assert reason(settings, "In the other repository:\n\n- see `f(x)`", ("other repository",))


def test_thousands_of_mentions_in_one_paragraph_take_linear_time(settings):
    def seconds(count):
        page = parse_page("a.md", "Call `f(x)`, `g(x)` and " * count)
        exemptions, passage, start = Exemptions(page, settings), page.blocks[0].body, time.process_time()
        assert not any(exemptions.of_mention(passage, span.start, span.end) for span in passage.spans)
        return time.process_time() - start

    assert seconds(800) < 8 * seconds(200) + 0.1
