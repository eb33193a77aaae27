"""Lists about one operand, one path or several operands, which are judged without a recipe."""

import random

import pytest

from ptodoc.analysis.backends.asserted_types import asserted_types
from ptodoc.config.load import load_settings
from ptodoc.readers.cpp.compiling.probes import read_probe
from ptodoc.store.project import Project

RULE = "backend/dtype-claim"
CONFIG = """
[api]
headers = ["ops.hpp"]
macro = "OP"
op-pages = ["*.md"]
kinds = { tile = "tile" }
targets.npu = { label = "NPU", names = ["NPU"] }

[backends]
suffixes = ["issue"]
aspects = { type = ["DType"], location = ["Loc"] }

[examples]
stand-in-targets = ["npu"]

[dtypes]
aliases = { float = ["f32"], int32_t = ["i32"], int16_t = ["i16"], int8_t = ["i8"], int64_t = ["i64"] }
spellings = [{ float = "f32", int32_t = "i32", int16_t = "i16", int8_t = "i8", int64_t = "i64" }]
"""
HEAD = """
#include <cstdint>
#include <type_traits>
#define OP
#define IS(Tile, T) std::is_same_v<typename Tile::DType, T>
enum class Place { Near, Far };
enum class Way { Quick, Exact };
template <class E> struct Tile { using DType = E; static constexpr Place Loc = Place::Near; };
template <class T> struct Wide { static constexpr bool value = std::is_same_v<T, int64_t>; };
inline void issue(void* tile) { *static_cast<char*>(tile) = 0; }
"""
OPS = """
template <class TileD, class TileS, class TileI> OP void PICK(TileD& dst, TileS& src, TileI& indexes) {
    static_assert(IS(TileD, typename TileS::DType));
    static_assert(IS(TileS, float) || IS(TileS, int16_t));
    static_assert(IS(TileI, int32_t) || (IS(TileI, int16_t) && sizeof(typename TileS::DType) == 2));
    issue(&dst);
}
template <class TileC, class TileA, class TileB> OP void DOT(TileC& cTile, TileA& aTile, TileB& bTile) {
    static_assert(IS(TileC, int32_t) || IS(TileC, float));
    if constexpr (IS(TileC, int32_t)) static_assert(IS(TileA, int8_t) && IS(TileB, int8_t));
    else static_assert(IS(TileA, float) && IS(TileB, float));
    issue(&cTile);
}
template <class TileD, class TileS> OP void NARROW(TileD& dst, TileS& src) {
    static_assert((IS(TileS, float) && IS(TileD, int16_t)) || (IS(TileS, int16_t) && IS(TileD, int8_t)));
    issue(&dst);
}
template <Way How = Way::Quick, class TileS> OP void PUT(TileS& src) {
    if constexpr (How == Way::Exact) static_assert(Wide<typename TileS::DType>::value);
    else if constexpr (TileS::Loc == Place::Far) static_assert(IS(TileS, float));
    else static_assert(IS(TileS, int8_t) || IS(TileS, int16_t));
    issue(&src);
}
template <class TileD, class TileT> OP void BITS(TileD& dst, TileT& tmp) {
    static_assert(sizeof(typename TileD::DType) == 2 || sizeof(typename TileD::DType) == 4);
    static_assert(std::is_integral_v<typename TileT::DType>);
    issue(&dst);
}
template <class TileD, class TileS, class TileT> OP void COPY(TileD& dst, TileS& src, TileT& tmp) {
    static_assert(sizeof(typename TileD::DType) == sizeof(typename TileS::DType));
    static_assert(IS(TileS, float) || IS(TileS, int32_t));
    issue(&dst);
}
template <Way How, class TileS> OP void SEND(TileS& src) {
    if constexpr (TileS::Loc == Place::Far) static_assert(IS(TileS, float));
    else if constexpr (TileS::Loc == Place::Near && How == Way::Quick) static_assert(IS(TileS, int8_t));
    issue(&src);
}
template <class TileOut> OP void SPREAD(TileOut& dst) {
    static_assert(IS(TileOut, float) || IS(TileOut, int8_t));
    issue(&dst);
}
template <class TileOut, class TileKey, class TileTmp> OP void SPREAD(TileOut& dst, TileKey& key, TileTmp& tmp) {
    static_assert(IS(TileOut, float) && IS(TileKey, int32_t) && IS(TileTmp, int32_t));
    issue(&dst);
}
template <Way A, Way B, Way C, Way D, Way E, class TileS> OP void MAZE(TileS& src) {
    static_assert(IS(TileS, float) || IS(TileS, int16_t));
#define TURN(W) if constexpr (W == Way::Quick) static_assert(!IS(TileS, int8_t)); \\
    else if constexpr (W == Way::Exact) static_assert(IS(TileS, float));
    TURN(A) TURN(B) TURN(C) TURN(D) TURN(E)
    issue(&src);
}
"""
LEFT_OUT = ", which the list leaves out"
CASES = {
    "PICK": {
        "Supported element types: `float`, `int16_t`.": [],
        "Supported element types: `float`, `int8_t`.": [f"rejects `int8_t`, and accepts `int16_t`{LEFT_OUT}"],
        "The `indexes` element type must be `int32_t` or `int16_t`.": [],
        "`TileI::DType` must be `int32_t`.": [f"accepts `int16_t`{LEFT_OUT}"],
        "索引类型必须是 `i32`、`i16` 或 `i8`。": ["rejects `int8_t`"],
        "If the source is `float`, the index type must be `int32_t`.": [],
        "If the source is `float`, the index type must be `int32_t` or `int16_t`.": [
            "rejects `int16_t` together with `float`"
        ],
        "If the source is `int16_t`, the index type must be `int32_t`.": [
            f"accepts `int16_t` together with `int16_t`{LEFT_OUT}"
        ],
        "若源类型为 `i16` 或 `f32`，则索引类型必须为 `i32`、`i16`、`i8`。": [
            "rejects `int8_t` together with `int16_t`"
        ],
        "If it is fast and the source is `int16_t`, the index type must be `int32_t`.": [],
        "If the source is not `float`, the index type must be `int32_t` or `int16_t`.": [],
        "若源类型不是 `float`，则索引类型必须为 `i32` 或 `i16`。": [],
        "If the source is `int16_t`, the index type must be `int32_t` or a shorter one.": [],
        "| Constraint | Why |\n|-|-|\n| `src` dtype = `float` | Speed |": [f"accepts `int16_t`{LEFT_OUT}"],
        "| Case | Path |\n|-|-|\n| `src` dtype = `float` | Fast |": [],
        "- 4 bytes: `float`\n- 2 bytes: `int16_t`\n- 8 字节：`int64_t`": ["rejects `int64_t`"],
        "The index tile must use an integer type (`int32_t`, `int16_t`, `int8_t`).": ["rejects `int8_t`"],
        "`sizeof(TileI::DType)` must be 4 bytes (`int32_t`, `int16_t`, `int8_t`).": [
            "accepts 2-byte elements, which the list leaves out",
            "rejects `int8_t`",
        ],
        "- 源类型必须是 `float`。\n- 对 `int16_t` 输入，还要求数值为正。": [f"accepts `int16_t`{LEFT_OUT}"],
        "| Form | Rules |\n|-|-|\n| Plain | The source type must be `float`. |": [
            f"accepts `int16_t`{LEFT_OUT}"
        ],
        "| Tile | dtype |\n|-|-|\n| `dst` | `float`, `i16` |\n| `indexes` | `i16` |": [
            f"accepts `int32_t`{LEFT_OUT}"
        ],
        "The source type must be `float`. `int16_t` is also fine.": [],
        "The source type must be `float` or `i16`. No `int8_t` on the NPU.": [],
        "The mask type must be `int8_t`.": [],
        "| Target | Operand | Element types |\n|-|-|-|\n| NPU | `indexes` | `i16`, `i32` |": [],
    },
    "DOT": {
        "The accumulator type must be `int32_t` or `float`.": [],
        "The accumulator type must be `float`.": [f"accepts `int32_t`{LEFT_OUT}"],
        "Supported `(C, A, B)` triples:\n\n- `(int32_t, int8_t, int8_t)`\n- `(float, float, int8_t)`": [
            "rejects `int8_t` together with `float`, `float`"
        ],
        "The types of `(cTile, aTile, bTile)` must be `(float, float, float)`, `(int32_t, int8_t, int8_t)`.": [],
        "The types of `(cTile, aTile, bTile)` must be `(float, float, int8_t)`.": [
            "rejects `int8_t` together with `float`, `float`"
        ],
        "若累加器为 `float`，支持 `float`。": [],
        "- The accumulator type must be `int32_t` or `float`.\n- If `float`: supports `float`, `int8_t` and others.": [
            "rejects `int8_t` together with `float`"
        ],
    },
    "NARROW": {
        "Pairs:\n\n- `float` -> `int16_t`\n- `float` → `int8_t`": ["rejects `int8_t` together with `float`"],
        "Supported type pairs are `float -> int16_t`, `int16_t -> int8_t`, and `int8_t -> float`.": [
            "rejects `float` together with `int8_t`"
        ],
        "| Source type | Destination types |\n|-|-|\n| `i16` | `i8`, `i32` |": [
            "rejects `int32_t` together with `int16_t`"
        ],
        "| Source | NPU destinations |\n|-|-|\n| `f32` | `i16`, `i64` |": [
            "rejects `int64_t` together with `float`"
        ],
        "| Source | NPU destinations |\n|-|-|\n| `f32` | I32 (planned, I8), I64, S4 |": [
            "rejects `int64_t` together with `float`"
        ],
        "It does not support `float` -> `int8_t`.": [],
    },
    "PUT": {
        "Supported types: `int8_t`, `int16_t`.": [],
        "Supported types: `float`, `int8_t`, `int16_t`, `int64_t`.": ["rejects `int64_t`"],
        "- For `Place::Far`:\n    - The type must be `float` or `int8_t`.": ["rejects `int8_t`"],
        "With `Way::Exact`, the type must be `int64_t` or `float`.": ["rejects `float`"],
        "When it is exact, the type must be `int64_t`.": [],
    },
    "COPY": {
        "Supported types: `int32_t`.": [f"accepts `float`{LEFT_OUT}"],
        "In the fast mode, if it is on, the type must be `float` or `int8_t`.": ["rejects `int8_t`"],
    },
    "SEND": {
        "With `Place::Far` and `Way::Quick`, the type must be `float` or `int8_t`.": ["rejects `int8_t`"]
    },
    "SPREAD": {  # the names of types tell its overloads apart
        "- Forms:\n    - `TileOut::DType` must be `float` or `int8_t`.": [],
        "- Forms:\n    - `TileOut::DType` must be `float` or `int8_t`.\n    - `TileKey::DType` must be `int32_t`.": [
            "rejects `int8_t`"
        ],
        "- Forms:\n    - `TileOut::DType` must be `float` or `int8_t`.\n    - `TileTmp::DType` must be `int32_t`.": [],
    },
    "MAZE": {  # there are too many ways through it to try each
        "Supported types: `float`, `int16_t`.": [],
        "Supported types: `float`, `int16_t`, `int64_t`.": ["rejects `int64_t`"],
    },
    "BITS": {
        "The element size must be 2 or 4 bytes.": [],
        "The element size must be `1`, `2` or `4` bytes.": ["rejects 1-byte elements"],
        "`TileD::DType` must be a 1-, 2-, or 4-byte type.": ["rejects 1-byte elements"],
        "Supported element sizes are 16-bit or 64-bit.": [
            f"rejects 8-byte elements, and accepts 4-byte elements{LEFT_OUT}"
        ],
        "Each row must be 4 bytes. `Cols * sizeof(T)` must be 8 bytes.": [],
        "元素大小必须是4字节。": [f"accepts 2-byte elements{LEFT_OUT}"],
        "Supported types: `int16_t`, `int32_t`.": [],
        "Supported types: `int16_t`, `int64_t`.": ["rejects `int64_t`"],
        "The `tmp` type must be `int8_t`.": [],
    },
}


@pytest.fixture
def library(project):
    return project.write({"ptodoc.toml": CONFIG, "ops.hpp": HEAD + OPS})


def test_lists_are_held_to_the_assertions(library):
    cases = {(op, text): faults for op, pages in CASES.items() for text, faults in pages.items()}
    paths = {case: f"{at}/{case[0]}.md" for at, case in enumerate(cases)}
    library.write({path: f"{text}\n".encode() for (_, text), path in paths.items()})
    findings = library.report("--select", RULE)["findings"]
    assert {
        case: [f["message"].removeprefix(f"on NPU, {case[0]} ") for f in findings if f["path"] == path]
        for case, path in paths.items()
    } == cases


def test_a_list_that_is_not_judged_has_a_reason(library):
    pages = {
        "PICK.md": "The mask type must be `int8_t`.\n",
        "PUT.md": "The type may be any except `int32_t`.\n",
        "NARROW.md": "The layout must be column-major.\n",
    }
    report = library.write(pages).report("--select", RULE, "--unchecked")
    assert {each["path"]: each["reason"] for each in report["unchecked"]} == {
        "PICK.md": "on NPU, it is not clear which operand it is about",
        "PUT.md": "the words around the list narrow it",
        "NARROW.md": "on NPU, no recipe in `dtypes.recipes` makes a call that tells",
    }


def test_each_target_and_type_is_a_subject_and_either_side_may_be_wrong(library):
    library.write({"PICK.md": "The source type must be `float` or `int8_t`.\n"})
    (finding,) = library.report("--select", RULE)["findings"]
    assert (finding["subjects"], finding["fix"]) == (["npu int8_t", "npu int16_t"], "unsafe")
    assert finding["help"] == "it accepts `float`, `int16_t`; either the page or the assertion is wrong"


def test_an_unrelated_error_in_the_headers_hides_no_fault(library):
    library.write({"ops.hpp": f"#include <vendor/gone.h>\n{HEAD}void lost(Missing m);\n{OPS}"})
    library.write({"PICK.md": "The source type must be `float`.\n"})
    assert library.findings(RULE) == [(RULE, "PICK.md", 1)]


FIXES = {
    "Supported types: `float`.": "Supported types: `float`, `int16_t`.",
    "Supported types: `i8`, `f32`, `i32`.": "Supported types: `f32`, `i16`.",
    "Supported types: I64 / F32.": "Supported types: F32 / I16.",
    "Supported types: `int8_t` or `int32_t` or `float`.": "Supported types: `float` or `int16_t`.",
    "Supported types: `int16_t`, `int8_t`, or `float`.": "Supported types: `int16_t`, or `float`.",
    "Supported types: `int8_t`,\n`float`,\n`int16_t`.": "Supported types: `float`,\n`int16_t`.",
    "Supported types: `float/int8_t`.": "Supported types: `float/int16_t`.",
    "Supported types: **f32** (the default).": "Supported types: **i16**, **f32** (the default).",
    "支持的类型：`f32`。": "支持的类型：`f32`、`i16`。",
    "| Type | NPU |\n|-|-|\n| `i16` | ✗ |\n| `i8` | ✓ |": "| Type | NPU |\n|-|-|\n| `i16` | ✓ |\n| `i8` | ✗ |",
}


def test_a_fix_keeps_the_spelling_and_the_punctuation_and_waits_to_be_asked(library):
    pages = {f"{at}/PICK.md": f"{text}\n" for at, text in enumerate(FIXES)}
    library.write(pages | {"BITS.md": "The element size must be 1 or 2 bytes.\n"})
    library.run("check", "--select", RULE, "--fix")
    assert {path: library.read(path) for path in pages} == pages
    assert library.run("check", "--select", RULE, "--fix", "--unsafe-fixes").exit_code == 0
    assert [library.read(path).rstrip() for path in pages] == list(FIXES.values())
    assert library.read("BITS.md") == "The element size must be 2 or 4 bytes.\n"


def test_evaluating_the_assertions_agrees_with_instantiating_the_op(project):
    chance, names = random.Random(2), ["float", "int32_t", "int16_t", "int8_t", "int64_t"]

    def condition(depth=2):
        if depth and chance.random() < 0.7:
            return f"({condition(depth - 1)} {chance.choice(['||', '||', '&&'])} {condition(depth - 1)})"
        size = f"sizeof(typename TileS::DType) {chance.choice(['==', '!=', '<='])} {chance.choice([1, 2, 4])}"
        named = f"{chance.choice(['', '', '!'])}IS(TileS, {chance.choice(names)})"
        return chance.choice([named, named, size, "Wide<typename TileS::DType>::value"])

    ops = "".join(
        f"template <class TileS> OP void OP{at}(TileS& src) {{\n"
        f"if constexpr ({condition()}) static_assert({condition()});\n"
        f"static_assert({condition()} || IS(TileS, float)); issue(&src); }}\n"
        for at in range(16)
    )
    recipes = "recipes = [{ 'tile src' = 'Tile<$dtype>' }]\n"
    project.write({"ptodoc.toml": CONFIG + recipes, "ops.hpp": HEAD + ops})
    compared = 0
    with Project(str(project.root), load_settings(str(project.root)), jobs=1).facts() as facts:
        for op in (f"OP{at}" for at in range(16)):
            if (probe := read_probe(facts, "npu", op)) and probe.known:
                (way,) = asserted_types(facts, "npu", op, ())
                assert way.types.dtypes == probe.dtypes
                compared += 1
    assert compared > 8


def test_show_and_a_region_offer_each_operand_only_the_types_that_are_named(library):
    shown = {op: library.run("show", op).stdout for op in ("DOT", "BITS")}
    assert "NPU, cTile: float, int32_t" in shown["DOT"]
    assert "NPU, aTile/bTile: float, int8_t" in shown["DOT"]
    assert "NPU, dst: only the size is asserted: 2, 4 bytes" in shown["BITS"]
    library.write({f"{op}.md": "<!-- ptodoc:dtypes -->\n<!-- ptodoc:end -->\n" for op in shown}).run(
        "generate"
    )
    assert "| NPU | `aTile`, `bTile` | `float`, `int8_t` |" in library.read("DOT.md")
    assert "| NPU | `dst` | Only the size in bytes is asserted: 2, 4 |" in library.read("BITS.md")
    assert library.findings(RULE) == []


def test_a_probe_that_fails_for_another_operand_hides_no_omission(project):
    op = """template <class TileD, class TileS> OP void FIND(TileD& dst, TileS& src) {
        static_assert(IS(TileD, int32_t) || IS(TileD, int64_t));
        static_assert(IS(TileS, int32_t) || IS(TileS, float));
        issue(&dst); }"""
    recipes = "recipes = [{ 'tile dst|tile src' = 'Tile<$dtype>' }]\n"
    project.write({"ptodoc.toml": CONFIG + recipes, "ops.hpp": HEAD + op})
    project.write({"FIND.md": "The destination type must be `int32_t`.\n"})
    messages = [each["message"] for each in project.report("--select", RULE)["findings"]]
    assert messages == [f"on NPU, FIND accepts `int64_t`{LEFT_OUT}"]


CASTS = """
inline void cast(int16_t*, float*) {}
inline void cast(int8_t*, int16_t*) {}
%s
template <class TileD, class TileS> OP void CAST(TileD& dst, TileS& src, Way way) {
    cast(static_cast<typename TileD::DType*>(nullptr), static_cast<typename TileS::DType*>(nullptr));
    issue(&dst);
}
"""


@pytest.mark.parametrize(
    ("more", "pair", "faults", "unchecked"),
    [
        ("", "`float` -> `int16_t`", [], 0),
        ("", "`float` -> `int16_t`, `int8_t`", ["on NPU, CAST rejects `int8_t` together with `float`"], 0),
        ("", "`int64_t` -> `int8_t`", [], 1),  # nothing compiles with this source
        ("template <class D, class S> void cast(D*, S*) {}", "`float` -> `int8_t`", [], 1),
    ],
)
def test_a_pair_that_no_overload_takes_is_rejected(project, more, pair, faults, unchecked):
    recipes = "recipes = [{ 'tile dst|tile src' = 'Tile<$dtype>' }]\n"
    project.write({"ptodoc.toml": CONFIG + recipes, "ops.hpp": HEAD + CASTS % more, "CAST.md": f"- {pair}\n"})
    report = project.report("--select", RULE, "--unchecked")
    assert ([each["message"] for each in report["findings"]], len(report["unchecked"])) == (faults, unchecked)


SHARING = """
template <bool isSum, class TileS> void admit(TileS& src) {
#ifdef SIM
    static_assert(IS(TileS, float) || (%s && IS(TileS, int32_t)));
#else
    static_assert(IS(TileS, float) || IS(TileS, int32_t));
#endif
    issue(&src);
}
template <class TileS> OP void SUM(TileS& src) { admit<true>(src); }
template <class TileS> OP void EXP(TileS& src) { admit<false>(src); }
"""


@pytest.mark.parametrize(
    ("on_simulator", "fixes", "unchecked"),
    [
        ("true", {"EXP": "unsafe", "SUM": "unsafe"}, []),
        ("false", {"EXP": None, "SUM": None}, []),  # the simulator may only lag behind
        ("isSum", {"SUM": "unsafe"}, ["only a helper that other ops share admits `int32_t`"]),
    ],
)
def test_a_simulator_may_tell_apart_the_ops_that_share_an_assertion(project, on_simulator, fixes, unchecked):
    config = CONFIG.replace("[backends]", 'targets.sim = { label = "Sim", defines = ["SIM"] }\n[backends]')
    project.write({"ptodoc.toml": config, "ops.hpp": HEAD + SHARING % on_simulator})
    project.write({f"{op}.md": "Supported types: `float`.\n" for op in ("EXP", "SUM")})
    report = project.report("--select", RULE, "--unchecked")
    assert {each["op"]: each["fix"] for each in report["findings"]} == fixes
    assert [each["reason"] for each in report["unchecked"]] == unchecked
