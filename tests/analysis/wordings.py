"""Ways to speak of `f(x)`, one a line."""

DENIED = """
    You cannot shorten it to `f(x)`.
    不能简写为 `f(x)`。
    There is no such thing as `f(x)`.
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
    Note that `f(x)` is not something you can write.
    It is tempting to write `f(x)`, but that won't work.
    Writing `f(x)` will be rejected at compile time.
    `f(x)` isn't a real overload.
    A one-operand `f(x)` has never been provided.
    No overload accepts `f(x)`.
    No overload matches `f(x)`.
    There isn't a `f(x)` shortcut.
    The API has nothing like `f(x)`.
    `f(x)` is not accepted by the compiler.
    `f(x)` cannot be used: it has too few operands.
    `f(x)` does not type-check.
    `f(x)` would be ill-formed.
    `f(x)` triggers a `static_assert`.
    `f(x)` went away in version 2.
    Earlier releases accepted `f(x)`.
    Before 2.0 this was spelled `f(x)`.
    We dropped `f(x)` last year.
    Avoid `f(x)`.
    Never write `f(x)` on its own.
    It is an error to call `f(x)`.
    It is not possible to write `f(x)`.
    For example, `f(x)` (too few operands) does not compile.
    A call such as `f(x)` has no matching overload.
    `f(x)` is missing an operand, so the compiler rejects it.
    `f(x)` is short of one operand and fails to build.
    Omitting the source, as in `f(x)`, is a compile error.
    If you write `f(x)`, compilation fails.
    If you call `f(x)`, you get a compile error.
    `f(x)` is no longer a thing; use `g(x)`.
    Replace `f(x)` with `g(x)`.
    Migrate from `f(x)` to `g(x)`.
    `f(x)` → compile error
    `f(x)` is yet to be implemented.
    `f(x)` has no overload.
    The call `f(x)` is wrong, since it omits a source.
    `f(x)` is not a supported form.
    `f(x)` is not one of the overloads.
    This library does not offer `f(x)`.
    You can't just call `f(x)`; it needs both sources.
    Do not attempt `f(x)`.
    `f(x)` produces a compiler error.
    Something like `f(x)` will not build.
    The short form, `f(x)`, is not available.
    `f(x)` has been deprecated and removed.
    `f(x)` is a mistake that beginners make.
    Passing one operand (`f(x)`) is not allowed.
    `f(x)` does not match any overload.
    Use both operands, never `f(x)`.
    It used to be `f(x)`.
    `f(x)` is reserved for a future release.
    The header lacks `f(x)`.
    Calls of the form `f(x)` are rejected.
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
    写成 `f(x)` 会编译失败。
    `f(x)` 是不允许的。
    `f(x)` 这样的调用编译不过。
    像 `f(x)` 这样少传操作数会导致编译报错。
    如果写成 `f(x)`，编译器会报错。
    并没有 `f(x)` 这样的重载。
    库中未提供 `f(x)`。
    `f(x)` 不是有效的重载。
    `f(x)` 没有对应的重载。
    `f(x)` 不能使用。
    旧版本中的 `f(x)` 现已不可用。
    早期版本使用 `f(x)`。
    请将 `f(x)` 替换为 `g(x)`。
    切勿调用 `f(x)`。
    `f(x)` 会触发静态断言。
    `f(x)` 尚未实现。
    不能只写 `f(x)`。
    `f(x)` 这种两操作数的形式并不存在。
    `f(x)` 是无法编译的。
    不支持 `f(x)` 这种写法。
    调用 `f(x)` 将导致编译失败。
    `f(x)` 不合法，因为缺少操作数。
    目前还没有 `f(x)`。
    `f(x)` 与任何重载都不匹配。
"""

VOUCHED_FOR = """
    Why not `f(x)`?
    `f(x)` 取代了旧的循环。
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
    `f(x)` is not allowed to alias its source.
    There is no overflow check in `f(x)`.
    No rounding happens when `f(x)` runs.
    `f(x)` neither rounds nor saturates.
    `f(x)` can't overflow, and never traps.
    With `f(x)`, there is no need for a temporary.
    Prefer `f(x)` rather than a scalar loop.
    Rather than looping, call `f(x)`.
    The old value is lost after `f(x)`.
    `f(x)` is deprecated-free and stable.
    `f(x)` reports an error for NaN.
    `f(x)` has a relative error below 1 ulp.
    `f(x)` fails if the queue is full.
    `f(x)` is planned by the scheduler ahead of time.
    `f(x)` is not defined for negative inputs.
    `f(x)` is invalid when the tiles overlap.
    This is not the same as `f(x)`.
    Don't worry: `f(x)` waits.
    Why not use `f(x)`?
    Whether or not `f(x)` runs, the flag is set.
    Legacy kernels call `f(x)` too.
    The padding is removed by `f(x)`.
    `f(x)` adds tiles. It does not saturate.
    `f(x)` adds tiles. This is not supported on older chips.
    Invalid lanes: `f(x)` leaves them alone.
    Error bounds: `f(x)` is exact.
    `f(x)` does not modify `x`.
    Call `f(x)` only once, not twice.
    `f(x)` is not in-place.
    `f(x)` is not a barrier.
    If saturation is not wanted, use `f(x)`.
    No flags are set by `f(x)`.
    `f(x)` rejects NaN.
    `f(x)` replaced the manual loop.
    Use `f(x)`; the old form was removed.
    `f(x)` cannot be reordered with loads.
    For example, `f(x)` does not round.
    Calls such as `f(x)` never block.
    If you call `f(x)`, the old value is lost.
    `f(x)` won't wait for the store.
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
    `f(x)` 不会溢出，也不做舍入。
    `f(x)` 不能原地执行。
    `f(x)` 无需同步。
    不需要临时空间时，调用 `f(x)`。
    `f(x)` 不再需要临时空间。
    无效通道不受 `f(x)` 影响。
    `f(x)` 的误差不超过 1 ulp。
    `f(x)` 对负数未定义。
    为了避免溢出，使用 `f(x)`。
    不要忘记调用 `f(x)`。
    这与 `f(x)` 不同。
    `f(x)` 没有返回值。
    `f(x)` 不会修改源操作数。
    `f(x)` 不可重排。
    例如 `f(x)` 不做舍入。
    旧写法已移除，现在使用 `f(x)`。
    `f(x)` 并不保证顺序。
    如果不需要饱和，可以使用 `f(x)`。
"""

WRONG_LEAD_INS = """
    In release 0.2 the signature was:
    We could change it to:
    0.2 版本中的签名为：
    Don't expect this to compile:
    It is tempting to write the following, but it has too few operands:
    Overload resolution finds no match for this call:
    Before (0.0.9):
    常见的误用是漏掉第二个源操作数：
    Here the compiler gives up, because an operand is missing:
    Leaving out `src` does not work:
    You cannot leave out the second source:
    The following cannot be built:
    Expect a diagnostic from this:
    This fails with a static assertion:
    This snippet is expected to fail:
    Compilation of the next block fails:
    You will get an error if you write:
    It is an error to omit an operand:
    Omitting an operand is not supported:
    Unsupported usage:
    No overload takes these arguments:
    A typical error looks like this:
    In 1.x you wrote:
    The following mistake is easy to make:
    这样写不行：
    编译器不会接受下面的调用：
    不能省略第二个源操作数：
    旧版本中的写法如下：
    以下代码无法构建：
    clang turns the following down:
    The compiler will turn down this call:
    The following is turned down by clang.
    GCC chokes on the following:
    ## Common errors
    This gives a compiler diagnostic:
    ## What goes wrong
    这样写是不行的：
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
    The compiler will not accept this:
    The next listing is intentionally incorrect.
    This won't get past the compiler:
    The snippet below has a bug:
    For contrast, here is a version that the compiler rejects:
    Here is an example that fails to compile:
    An example of incorrect usage:
    A call with too few operands is rejected:
    The following is not valid C++:
    The following does not work:
    The following cannot be compiled:
    Compiling the following fails:
    Trying this gives an error:
    You might be tempted to write this, but it does not compile:
    You cannot write:
    It is a mistake to write:
    This is how **not** to call it:
    Expect a build failure from the code below.
    The code below is shown only to illustrate the error.
    Such a call is illegal:
    Mixing types is illegal:
    Before 2.0 you had to write:
    ### Example (does not compile)
    ### Rejected forms
    ### Incorrect: missing operand
    ### Anti-pattern
    ### Wrong operand count
    ### Example of misuse
    > **Warning:** the following is ill-formed.
    Note: this snippet is not expected to compile.
    This does not build:
    The following is rejected:
    The following example is not legal:
    The compiler reports an error for this listing:
    Here is how to get it wrong:
    The call below omits an operand and therefore fails.
    The following will be refused by the compiler:
    Code like this is invalid:
    Avoid writing:
    The next example shows a call that cannot compile.
    A non-compiling variant:
    What you must not do:
    Compilation of the following stops with an error:
    **Incorrect example**
    This is an invalid call:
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
    下面是一个错误的例子：
    以下代码不能编译：
    下面的写法编译器不接受：
    下列调用是不合法的：
    以下用法不被允许：
    下面这段代码有问题：
    注意，以下代码仅用于演示错误：
    不能写成：
    少传一个操作数会报错：
    ### 错误用法
    ### 不推荐的写法
    ### 示例（无法编译）
    下面的例子是不能通过编译的：
    以下是不正确的用法：
    下例会产生编译错误：
    编译器会拒绝下面的代码：
    请不要这样调用：
    如下写法不可行：
"""

OTHER_LEAD_INS = """
    Since release 0.2 the signature is:
    You could add a bias:
    The following no longer fails to compile:
    The following does not work in place, so it uses a third tile:
    You cannot alias the operands, so use three tiles:
    不能原地计算，因此使用三个 Tile：
    ## Errors
    ## 4. Errors
    The compiler turns the following into one instruction:
    This compiles without error:
    To bound the error:
    如下代码不会报错：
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
    ### Error propagation
    ### Errors and exceptions
    ### Failure modes of the DMA engine
    ### Bad pixel masks
    ### Wrong-path execution
    ### Don't-care lanes
    ### Old-style loops
    ### Removed elements
    ### Error estimate
    ### Invalid region
    ### Illegal-address traps
    ### Compile-time checks
    ### Example
    The following example shows how errors are reported:
    The following handles an invalid index:
    The following code does not use a temporary:
    The following is not vectorised:
    The following is not recommended for large tiles:
    This call never fails:
    This avoids the wrong result:
    No error is raised here:
    If the index is invalid:
    Adjacent pairs can be removed:
    It does what the loop could not:
    Unlike the broken example above, this compiles:
    The previous call does not compile, but this one does:
    Shapes that differ cause a compile error. With equal shapes:
    A `static_assert` checks the types:
    The result is wrong unless you wait first:
    The kernel does not compile without the header, so include it:
    ## Error behaviour
    ## Incorrect rounding on old chips is avoided
    ## Errors in the last place
    ## Broken pipes
    ## Failing over
    The following does not depend on the layout:
    The example below is not optimised:
    This loop cannot overflow:
    Without a mask, write:
    The following works around an invalid layout:
    No temporary is needed:
    The wrong layout is converted first:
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
    ### 错误码
    ### 错误界
    ### 无效通道
    ### 旧值与新值
    以下示例不做溢出检查：
    以下示例展示如何处理非法索引：
    如果索引无效：
    与上面的错误示例不同，下面的代码可以编译：
    类型不同会编译失败。类型相同时：
    ## 错误率
    ## 非法值处理
    下面的代码不依赖布局：
    不使用掩码时：
    以下示例避免了错误的用法：
"""

WRONG_COMMENTS = """
    too few operands
    缺少操作数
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
    oops, missing operand
    BUG: too few operands
    ill-formed
    rejected by the compiler
    this line fails
    do not do this
    NOT OK
    does not exist
    Error!
    invalid: shapes differ
    too few operands: compile error
    incorrect operand count
    wrong number of operands
    错误：缺少操作数
    编译失败
    不支持
    少了一个操作数，无法编译
    报错
    错误！
"""

OTHER_COMMENTS = """
    too many operands would spill registers
    error <= 1ulp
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
    error bound is 1 ulp
    errors are ignored
    invalid lanes stay zero
    wrong results are impossible here
    legacy path
    do not reorder
    never blocks
    fail fast
    no temporary
    old tile is reused
    remove padding
    error term
    错误累积
    旧值
    非法通道置零
    不支持饱和
    类型不同时编译失败
    无效数据清零
    错误码检查
    不要重排
"""
