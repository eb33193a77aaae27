import os
import random

import pytest

from ptodoc.config.load import load_settings
from ptodoc.readers.cpp.compiling.probes import read_probes
from ptodoc.readers.cpp.compiling.trial_calls import call_compiles, calls_compile
from ptodoc.readers.cpp.parser import precompiled
from ptodoc.store.project import Project

TYPES = ["float", "int32_t", "int16_t", "int8_t"]
CONFIG = """
[api]
headers = ["ops.hpp"]
macro = "OP"
kinds = { tile = "tile" }
targets.cpu = { defines = ["ON_CPU"] }
targets.npu = {}

[examples]
stand-in-targets = ["npu"]
stand-ins = [{ names = 'vendor_\\w+\\(', declare = "void $name(...);" }]

[dtypes]
aliases = { float = [], int32_t = [], int16_t = [], int8_t = [], half = [] }
layouts = ["true", "false"]
recipes = [{ 'tile \\w+' = "Tile<$dtype, $layout>" }, { 'tile dst' = "Tile<int32_t, $layout>" }]
"""
HEAD = """
#include <cstdint>
#include <type_traits>
#define OP
#ifdef ON_CPU
void vendor_go(...);
#endif
template <class E, bool Rows> struct Tile { using T = E; static constexpr bool rows = Rows; E cell; };
template <class T, class... All> constexpr bool among = (std::is_same_v<T, All> || ...);
template <class T> void only_float() { static_assert(among<T, float>); }
"""


@pytest.fixture
def probe(project):
    def rows(body, more=""):
        op = f"template <class TileD, class TileS> OP void TOP(TileD& dst, TileS& src) {{\nusing T = typename TileS::T;\n{body}\n}}\n"
        return project.write({"ptodoc.toml": CONFIG, "ops.hpp": HEAD + more + op}).get(read_probes, "TOP")

    return rows


def brief(row):
    return "".join(verdict[0] for verdict in row.dtypes.values())


def test_a_row_is_what_the_assertion_says(probe):
    chance = random.Random(7)
    for _ in range(4):
        chosen = chance.sample(TYPES, chance.randint(1, 3))
        rows = probe(f"static_assert(among<T, {', '.join(chosen)}>); vendor_go(&dst);")
        expected = {name: "accepted" if name in chosen else "rejected" for name in TYPES}
        assert [(row.dtypes, row.by_name) for row in rows.values()] == [(expected, True)] * 2


@pytest.mark.parametrize("use", ["std::vector<T> cells;", "memset(&src.cell, 0, sizeof(T));"])
def test_a_target_may_use_standard_headers_that_only_another_includes(probe, use):
    includes = "#ifdef ON_CPU\n#include <cstring>\n#include <vector>\n#endif\n"
    assert brief(probe(f"{use} static_assert(among<T, float, int8_t>);", includes)["npu"]) == "arra"


def test_no_trial_of_a_precompiled_header_is_left_for_others_to_compile_on(project, monkeypatch):
    project.write(
        {"ptodoc.toml": CONFIG, "ops.hpp": HEAD + "template <class T> OP void TOP(T& dst) { lacking(); }"}
    )
    published, real = [], precompiled.Layer.build

    def build(layer, *arguments, **options):
        result = real(layer, *arguments, **options)
        published.append(os.path.exists(layer.path))
        return result

    monkeypatch.setattr(precompiled.Layer, "build", build)
    assert project.get(precompiled.read_library, "npu").lazy
    assert published == [False] * 3  # the standard layer, and two tries


def test_the_layout_is_probed_too(probe):
    assert probe("static_assert(TileS::rows);")["npu"].column_major == "rejected"
    assert probe("")["npu"].column_major == "accepted"


def test_without_an_assertion_only_a_real_toolchain_can_tell(probe):
    rows = probe("#ifdef ON_CPU\n(void)(src.cell << 1);\n#endif\nvendor_go(&src);")
    assert (brief(rows["cpu"]), rows["cpu"].by_name, brief(rows["npu"])) == ("raaa", False, "uuuu")


def test_an_assertion_on_the_size_offers_no_type_that_the_vendor_may_refuse(probe):
    rows = probe("static_assert(sizeof(T) >= 2);")
    assert (brief(rows["cpu"]), brief(rows["npu"]), rows["npu"].by_name) == ("aaar", "uuur", False)


def test_an_assertion_that_types_share_rejects_them_all(probe):
    more = "template <int Size> void check() { static_assert(Size != 4); }\n"
    assert brief(probe("check<sizeof(T)>();", more)["npu"]) == "rruu"


@pytest.mark.parametrize(
    ("more", "body"),
    [
        ("", "auto handle = missing(src); use(handle, (only_float<T>(), 0));"),
        ("", "if (MISSING_CONSTANT) only_float<T>();"),
        (
            "template <class T> void helper() { int n = MISSING; (void)(n, only_float<T>()); }\n",
            "helper<T>();",
        ),
        ("template <class T> void helper(missing_t = {}) { only_float<T>(); }\n", "helper<T>();"),
    ],
)
def test_an_instantiation_that_was_cut_short_accepts_nothing(probe, more, body):
    more = "template <class... T> void use(T...);\n" + more
    row = probe(f"static_assert(sizeof(T) > 1);\n{body}", more).get("npu")
    assert row is None or row.accepted == []


def test_a_later_recipe_is_used_when_the_first_does_not_fit(probe):
    body = (
        "static_assert(among<typename TileD::T, int32_t>); static_assert(among<T, float, int32_t, int8_t>);"
    )
    assert brief(probe(body)["npu"]) == "aara"


def test_a_type_that_passes_by_luck_condemns_no_other(probe):
    body = "static_assert(among<T, float, int16_t>);\nstatic_assert(among<typename TileD::T, int16_t>);"
    assert probe(body) == {}


def test_overloads_that_differ_leave_the_type_unknown(probe):
    other = "template <class TileS> OP void TOP(TileS& src) { only_float<typename TileS::T>(); }\n"
    assert brief(probe("static_assert(among<T, float, int32_t>);", other)["npu"]) == "aurr"


def test_an_overload_that_checks_nothing_leaves_the_verdict_to_one_that_does(probe):
    other = "template <class TileS> OP void TOP(TileS& src) { vendor_go(&src); }\n"
    assert brief(probe("static_assert(among<T, float, int32_t>);", other)["npu"]) == "aarr"


def test_a_header_that_leaves_a_brace_open_hides_no_assertion(project, probe):
    probe("static_assert(among<T, float, int32_t>);")
    project.replace("ptodoc.toml", "[api]", '[api]\nentry = "all.hpp"')
    entry = '#ifndef ON_CPU\n#include "open.hpp"\n#endif\n#include "ops.hpp"\n'
    project.write({"all.hpp": entry, "open.hpp": "#ifndef OPEN\n#define OPEN\ninline void f() {\n#endif\n"})
    assert brief(project.get(read_probes, "TOP")["npu"]) == "aarr"


def test_an_overload_without_a_recipe_leaves_the_op_unprobed(probe):
    assert probe("", "template <class TileS> OP void TOP(TileS& src, int mode) {}\n") == {}


def test_every_op_of_the_sample_is_probed(sample):
    names = [path.stem for path in (sample.root / "docs/en/ops").glob("T*.md")]
    assert all(sample.get(read_probes, f"pto::{name}")["cpu"].known for name in names)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [("static_assert(among<T, int16_t>);", "yes"), ("lacking(src);", "no"), ("src.absent();", "failed")],
)
def test_whether_any_call_compiles(project, probe, body, verdict):
    probe(body)
    assert project.get(call_compiles, "cpu", "TOP") == verdict


@pytest.mark.parametrize("damage", ["", "Unknown broken();\n"])
def test_ops_in_one_unit_get_the_answers_that_they_get_alone(project, damage):
    bodies = [
        *("", "only_float<int>();", "only_float<T>();", "lacking(src);", "src.absent();"),
        *("static_assert(among<T, int16_t>);", "static_assert(among<T, int8_t>);", "vendor_go(&dst);"),
    ]
    chance = random.Random(5)
    ops = {f"TOP{at}": " ".join(chance.sample(bodies, chance.randint(1, 2))) for at in range(24)}
    form = "template <class TileD, class TileS> OP void %s(TileD& dst, TileS& src) {\nusing T = typename TileS::T; %s }\n"
    header = HEAD + damage + "".join(form % op for op in ops.items())
    project.write({"ptodoc.toml": CONFIG, "ops.hpp": header})
    keys = tuple(("cpu", name) for name in ops)
    with Project(str(project.root), load_settings(str(project.root)), jobs=1).facts() as facts:
        alone = [call_compiles(facts, *key) for key in keys]
        assert set(alone) == ({"yes", "unknown"} if damage else {"yes", "no", "failed"})
        assert calls_compile(facts, keys) == [each if damage or each == "yes" else None for each in alone]
