"""Decides whether prose denies one given thing: says that it does not exist, or is not to be written so.

The words that deny are settings. This module holds the grammar that ties them to the thing, so that the "not"
of "`f(x)`, which does not saturate" is not taken to be about `f(x)`.
"""

import re
from functools import cache

from ptodoc.analysis.claims.sentences import clauses, range_at
from ptodoc.analysis.claims.words import OTHER, THING, BlottedText
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.model.strings import any_of

_NEAR = 200  # characters

# What a page calls a piece of code.
_NOUN = (
    r"(?:(?:call|form|overload|variant|version|signature|spelling|syntax|usage|use|name|alias|op|operation"
    r"|operator|instruction|intrinsic|function|method|member|field|class|type|enum|macro|helper|wrapper|builtin"
    r"|api|interface|option|flag|parameter|argument|keyword|attribute|file|folder|header|script|module|path"
    r"|example|listing|snippet|code|line|statement|program|kernel|pattern|shorthand|one|generator|tool|command"
    r"|package|decorator|variable|constant|struct|namespace|feature)s?|(?:director|propert)(?:y|ies)|pass)\b"
)
_NOUN_ZH = (
    r"(?:调用|形式|重载|变体|版本|签名|写法|语法|用法|名称|名字|别名|算子|操作|指令|函数|方法|成员|字段|类型|枚举|宏"
    r"|接口|API|选项|参数|属性|文件|目录|脚本|模块|路径|示例|例子|代码|片段|语句|程序|方式|格式|简写"
    r"|生成器|工具|命令|装饰器|变量|常量|结构体|命名空间)"
)
# Words that may stand between a denial and the thing: "no [separate two-operand form such as] `f(x)`".
_BEFORE = re.compile(
    rf"(?:\b(?:(?<!not )(?<!n't )(?<!never )(?!(?<=s )(?:call|use)\b){_NOUN}"
    r"|(?<!instead )(?<!place )of\b|calls? to\b"
    r"|(?:an?|the|any|such|as|like|named|called|dedicated|separate|public|direct|standalone|plain|bare|short"
    r"|corresponding|matching|unary|binary|\w+-\w+|calling|using|writing)\b)"
    rf"|{_NOUN_ZH}|名为|形如|类似|诸如|像|任何|所谓|直接|只|仅|使用|写成|写作|写|用"
    r"|(?:简?短|独立|单独|专门|对应|公开|公共)的?"
    r"|[一两二三四单双\d]\s?个?(?:操作数|参数)|的|了|[\s:：])$",
    re.IGNORECASE,
)
# Words that may stand between the thing and its predicate: "`f(x)`[, which has since been] removed".
_AFTER = re.compile(
    rf"{_NOUN}|(?:is|are|was|were|be|been|being|has|have|had|do|does|did|will|would|wo|ca|can"
    r"|gets?|got|now|also|simply|still|since|long|already|later|recently|currently|always|thus|therefore"
    r"|hence|then|however|both|all|only|just|itself|an?|the|which|that|it|they|this|these|such|here"
    r"|above|below|deliberately|intentionally|actually|even|considered|\w+-(?:operand|argument))"
    r"(?:\b|(?=n't|not\b))"
    r"|(?:with|without|missing|lacking) (?:[\w-]+ ){0,3}(?:operand|argument|parameter)s?\b"
    rf"|{_NOUN_ZH}|这[种样个些一类段]?|该|此|它们?|目前|当前|现在|现|其实|实际上|根本|已经|已"
    r"|将会|将|会|被|是|为|属于|均|都|也|则|并"
    r"|[一两二三四单双\d]\s?个?(?:操作数|参数)"
    r"|仍|还|故意|一[个种]|的|[在于自从][^，。；]{0,16}?(?:中|里|起|之?后)|[\s,，:：(（—–→⇒-]",
    re.IGNORECASE,
)
# Where something more is said of the same subject.
_GOES_ON = re.compile(
    r"(?:\b(?:and|but|so|yet|because|as|since)\b|[,.;)—])(?=\s*(?:it|they|this|that|these|such|there|no|never|are"
    r"|were|have|do|will|would|won't|can|cannot|\w+n't|therefore|\w+s)\b)|[。；，）]|但是?|因此|所以|因而",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\s*(?:(?:but|however,?|yet) )?(?:it|they|th(?:is|at|ese)|such|no such|there is no such)\b"
    r"|\s*(?:但是?|不过)?(?:它|该|此|这)",
    re.IGNORECASE,
)
# What may follow a predicate. An object does not, nor what narrows it: "not supported for int8".
_COMPLETE = (
    r"(?=\s*(?:$|[^\w\s`<=≤-]|-(?!\w)|了|的|因为|(?:yet|any ?more|at all|here|now|today|either|from|by|as|at"
    r"|in(?![ -]place)|since|because|and|but|so|or"
    r"|(?:on|for|with) (?:any|either|an? (?:\w+ )?(?:error|message)))\b))"
)
# In "the result of `f(x)` is invalid", the thing is not the subject.
_OWNED = re.compile(r"(\w+) (?:of|by|from|in|into|to|for|with|after|before) (?:the |an? )?$", re.IGNORECASE)
_STANDS_FOR = re.compile(rf"{_NOUN}|support|references?|attempts?", re.IGNORECASE)
# Before a cue: the failure is one that the code does not have.
_AVERTED = re.compile(
    r"\b(?:avoid\w*|prevent\w*|fix(?:es|ed|ing)?|resolv\w+|without(?= (?:an? |any )?$)|otherwise"
    r"|or else|others?|(?:any|every)thing else|unless|no(?= $)|no longer(?= (?:\w+ (?:an? )?)?$)"
    r"|(?:not|n't|never)(?= (?:\w+ )?(?:an? |any )?$))\b|, or\b"
    r"|避免|防止|以免|修复|解决|消除|否则|不然|其[他它余]|不会|不再(?:出现|产生)|没有$",
    re.IGNORECASE,
)
# The thing is a case of what fails: "if you write `f(x)`, ...", "a call such as `f(x)` ...".
_INSTANCE = re.compile(
    r"(?:\b(?:if|when) you (?:\w+ ){1,3}|\b(?:as in|such as|like|e\.g\.,?|for example,?|writing) "
    r"|(?:如果|若)\w{0,6} ?|(?:像|例如|比如|写成|写作) ?)$",
    re.IGNORECASE,
)


def denial(words: BlottedText, start: int, end: int, settings: Settings, cues: tuple[str, ...] = ()) -> str:
    """The words with which a passage denies the thing between two offsets, or ""."""
    parts = clauses(words.source)
    for first, last in dict.fromkeys((words.piece_at(start, end), words.list_at(start, end))):
        opening, closing = range_at(parts, first)[0], range_at(parts, last - 1)[1]
        before = words.between(max(opening, first - _NEAR), first)
        after = words.between(last, min(closing, last + _NEAR))
        sequel = words.between(closing, closing + _NEAR) if closing < last + _NEAR else ""
        if said := denial_between(before, after, settings, cues, sequel):
            return said
    return ""


def denial_between(
    before: str, after: str, settings: Settings, cues: tuple[str, ...] = (), sequel: str = ""
) -> str:
    """As `denial`, given the words of the clause on either side of the thing, and those after the clause."""
    bare = before
    while filler := _BEFORE.search(bare, max(0, len(bare) - 24)):
        bare = bare[: -len(filler[0])]
    for clause in (f"{before}{THING}{after}".strip(), f"{bare} {THING}{after}".strip()):
        if found := says((*settings.claims.absent_cues, *cues), clause):
            return found[0].replace(THING, "").strip()
    is_instance = _INSTANCE.search(before[-60:])
    failure = failure_in(f"{before}{THING}{after}" if is_instance else after.partition(OTHER)[0], settings)
    if failure and (is_instance or re.match(r" it\b|它", after[failure.end() :])):
        return failure[0]
    owner = _OWNED.search(before[-60:])
    if owner and not _STANDS_FOR.fullmatch(owner[1]):
        return ""
    if _REFERS_BACK.match(sequel):
        after += sequel[: clauses(sequel)[0][1]].partition("，")[0]
    # From other code on, the words may be about that.
    own = after.partition(OTHER)[0]
    starts = (0, *(found.end() for found in _GOES_ON.finditer(own)))
    return next(filter(None, (_predicate(after, at, settings) for at in starts)), "")


def failure_in(text: str, settings: Settings) -> re.Match[str] | None:
    """Words that call code wrong or say that it fails, unless the text is about how that is avoided."""
    found = says(settings.api.wrong_cues, text)
    return found if found and not _AVERTED.search(text, 0, found.start()) else None


def _predicate(after: str, at: int, settings: Settings) -> str:
    predicates = _predicates((*settings.claims.absent_predicates, *settings.api.wrong_cues))
    while not (found := predicates.match(after, at)):
        filler = _AFTER.match(after, at)
        if not filler:
            return ""
        at = filler.end()
    return after[after.rfind(" ", 0, at) + 1 if after.startswith("n't", at) else at : found.end()]


@cache
def _predicates(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(f"{any_of(cues)}(?:ure|ion)?{_COMPLETE}", re.IGNORECASE)
