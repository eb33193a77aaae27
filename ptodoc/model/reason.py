"""Why a target has an op or lacks it, and the one place where that is put into words."""

from enum import Enum

from msgspec import Struct


class Why(Enum):
    """The English wording, and the Chinese."""

    DEFINED = "{} is defined", "已定义 {}"

    REFUSES = "{} only refuses", "{} 只会拒绝调用"
    UNDECLARED = "the target's build leaves out the declaration", "该目标的构建不含此声明"
    NOT_INCLUDED = (
        "{} is defined in a file that the target never includes",
        "{} 已定义，但该目标从未包含其所在的文件",
    )
    UNDEFINED = "nothing defines the {} that is called", "所调用的 {} 没有定义"

    NO_DISPATCH = "{} dispatches to no implementation", "{} 没有分派到任何实现"
    SOME_BRANCHES = "only some branches of {} are implemented", "{} 只有部分分支已实现"
    AMBIGUOUS = "it is not known which {} is called", "无法确定调用的是哪一个 {}"
    MEMBER = "{} is a member of a class", "{} 是类的成员"
    NO_FIT = "no {} takes the arguments that are passed", "没有哪个 {} 能接受所传的参数"
    OTHER_NAMESPACE = "{} is defined in another namespace", "{} 定义在另一个命名空间中"
    NAMESAKE = "a call may reach the backend's own {}", "调用可能落到后端自己的 {}"
    UNREADABLE = "clang could not read {}", "clang 无法读取 {}"
    SWITCHED_OFF = "{} is in an `#if` branch that no target takes", "{} 位于没有目标平台选用的 `#if` 分支中"
    IN_SOURCE = "{} is defined in a file that is no header", "{} 定义在头文件之外"
    HIDDEN = "an error may hide {} ({})", "有错误可能掩盖了 {}（{}）"

    # These are about a whole target.
    HEADER_ERROR = "a header has an error: {}", "头文件有错误：{}"
    MISSING_INCLUDE = "an include is missing: {}", "缺少被包含的文件：{}"
    UNREACHED = "its includes do not reach {}", "该目标没有包含 {}"
    TWO_BACKENDS = (
        "its includes reach two backends, which both define {}",
        "该目标包含了两个后端，二者都定义了 {}",
    )
    NO_BACKEND = "its includes reach no implementation", "该目标没有包含任何实现"
    ONLY_SHARED = (
        "its includes reach only the few implementations that other targets share",
        "该目标只包含了与其他目标共用的少数实现",
    )

    def __call__(self, *details: str) -> "Reason":
        return Reason(self.name, details)


class Reason(Struct, frozen=True, array_like=True, gc=False):
    why: str  # a name in `Why`
    details: tuple[str, ...]

    def text(self, language: str = "en") -> str:
        return Why[self.why].value[language == "zh"].format(*self.details)
