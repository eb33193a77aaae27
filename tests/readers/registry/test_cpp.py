"""The registry, the backend and the passes, as their tokens give them."""

import random

import pytest

from ptodoc.model.compiler import Attribute, OpArgument
from ptodoc.model.failure import Failure
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.passes import read_passes
from ptodoc.readers.registry.registry import read_registry

CONFIG = """
    extends = "pto"
    [compiler]
    registry = ["ops.cpp"]
    backends = ["backend*.cpp"]
    passes = ["pass.cpp"]
"""


@pytest.fixture
def compiler(project):
    ops = "".join(f'REGISTER_OP("tile.{name}");\n' for name in "abcdef")
    return project.write({"ptodoc.toml": CONFIG, "ops.cpp": ops})


def emitted(project):
    return {op: entries[0].mnemonics for op, entries in project.get(read_lowerings).entries.items()}


def test_a_registration_has_its_arguments_and_attributes(compiler):
    source = """
        // REGISTER_OP("tile.commented")
        #define REGISTER_OP(name) Register(name)
        /* 中文 */ REGISTER_OP(
            "tile.cast")
            .set_description("Convert " "elements")
            .f_deduce_type([](auto& args) { return other.add_argument("inner", "") < 2; })
            .add_argument("src", "A tile")
            .set_attr<std::vector<int>>("axes");
    """
    (cast,) = compiler.write({"ops.cpp": source}).get(read_registry).values()
    assert (cast.op, cast.place.line, cast.description) == ("tile.cast", 4, "Convert elements")
    assert cast.arguments == (OpArgument("src", "A tile"),)
    assert cast.attributes == (Attribute("axes", "std::vector<int>"),)


@pytest.mark.parametrize(
    ("entry", "mnemonics"),
    [
        ('Row rows[] = {{"tile.a", "pto.ta", 2}};', ["pto.ta"]),
        ('void f() { reg("tile.a", [](auto& c) { c.Emit(r + " = pto.ta ins(" + x); }); }', ["pto.ta"]),
        ('void f() { reg("tile.a", factory("pto.ta", "pto.tb")); }', ["pto.ta", "pto.tb"]),
        ('void f() { b.RegisterOp("tile.a").f_codegen(Elsewhere); }', ["pto.far"]),
        ('void f() { auto e = b.RegisterOp("tile.a"); e.f_codegen(Elsewhere); G("pto.tb"); }', ["pto.far"]),
        ('REGISTER_BACKEND_OP(Npu, "tile.a").f_codegen(Elsewhere);', ["pto.far"]),
        ('void f() { auto via = [&](auto n) { reg(n, E("pto.bar <")); }; via("tile.a"); }', ["pto.bar"]),
        ('void f() { for (auto n : {"tile.a"}) { reg(n, E("pto.ta")); } }', ["pto.ta"]),
        ('constexpr auto kName = "pto.ta"; void f() { reg("tile.a", E(kName)); }', ["pto.ta"]),
        ('void f() { reg("tile.a", [] { o << "pto.push_" << side << "("; }); }', ["pto.push_*"]),
        (
            'void P(S s) { o << "pto." << s << "_init "; } void f() { reg("tile.a", P("aic")); }',
            ["pto.aic_init"],
        ),
        ('void f() { reg("tile.a", [] { o << "pto.ta" << " ins("; }); }', ["pto.ta"]),
        ('void f() { reg("tile.a", [] { E(Row{"tile.a", "pto.ta", 0}); }); }', ["pto.ta"]),
        ('void f() { reg("tile.a", [] { CHECK(x) << "pto.tb wants"; /* "pto.tc" */ }); }', []),
        ('void f() { reg("tile.a", [] { if (n == "pto.tb") o << "!pto.ptr<" << "#pto.mode<"; }); }', []),
    ],
)
def test_the_forms_of_an_entry(compiler, entry, mnemonics):
    reg = "auto reg = [&](const char* name, F emit) { b.RegisterOp(name).f_codegen(emit); };\n"
    compiler.write({"backend.cpp": reg + entry, "backend2.cpp": 'void Elsewhere() { Emit("pto.far "); }'})
    assert emitted(compiler) == {"tile.a": mnemonics}
    assert len(compiler.get(read_lowerings).entries["tile.a"]) == 1


def test_what_a_helper_emits_for_an_operand_is_indirect(compiler):
    source = """
        void View() { Emit("pto.view "); View(); }
        void f() { b.RegisterOp("tile.a").f_codegen([] { View(); Emit("pto.ta "); }); }
    """
    (entry,) = compiler.write({"backend.cpp": source}).get(read_lowerings).entries["tile.a"]
    assert entry.mnemonics == ["pto.ta"]
    assert entry.may_emit("pto.view")


def test_a_conversion_builds_only_its_own_targets(compiler):
    source = """
        Table& Table::Instance() { static Table table; return table; }
        Table::Table() {
          auto both = [](auto op) { return Table::Instance().Create("tile.c", {Create(op)}); };
          RegisterSimple("tile.a", "tile.b");
          RegisterCustom("tile.d", both("tile.e"));
        }
    """
    passes = compiler.write({"pass.cpp": source}).get(read_passes)
    targets = {op: found[0].targets for op, found in passes.conversions.items()}
    assert targets == {"tile.a": ("tile.b",), "tile.d": ("tile.e", "tile.c")}
    assert passes.rewrites == {}


def test_a_pass_rewrites_what_it_looks_for(compiler):
    source = """
        /*
         * "tile.f" is not handled here.
         */
        if (IsOp(call, "tile.a")) {
          return Create(
              "tile.b", args);
        }
        static const Set kCheap = {"tile.c",
                                   "tile.d", "tile.e"};
    """
    passes = compiler.write({"pass.cpp": source}).get(read_passes)
    assert {op: [place.line for place in places] for op, places in passes.rewrites.items()} == {"tile.a": [4]}
    assert passes.built == ("tile.b",)


def test_an_op_with_a_handler_is_told_from_one_that_is_tested_for(compiler):
    source = """
        static const Rules kRules = {{"tile.a", &LowerA}};
        REGISTER_HOST_OP(b, "tile.b") {}
        rules["tile.c"] = LowerC;
        if (IsOp(call, "tile.d")) return;
        static const Set kCheap = {"tile.e", "tile.f"};
    """
    assert compiler.write({"pass.cpp": source}).get(read_passes).dispatched == ("tile.a", "tile.b", "tile.c")


@pytest.mark.parametrize("file", ["ops.cpp", "backend.cpp"])
def test_configured_sources_that_yield_nothing_are_no_pass(compiler, file):
    compiler.write({"backend.cpp": 'Row r[] = {{"tile.a", "pto.ta", 0}};'}).write({file: "int x;"})
    assert compiler.run("check", "--select", "registry/no-lowering").exit_code == 2


def test_sources_cut_anywhere_are_read_or_refused(sample):
    chance = random.Random(4)
    for path in ("ops/tile.cpp", "backend/npu.cpp", "passes/tensor_to_tile.cpp"):
        name = f"compiler/src/{path}"
        whole = sample.read(name)
        for _ in range(12):
            start, end = sorted(chance.sample(range(len(whole) + 1), 2))
            sample.write({name: (whole[:start] + chance.choice(["", whole[end:]])).encode()})
            result = sample.run("check", "--select", "registry/wrong-lowering,registry/no-lowering")
            assert result.exception is None or isinstance(result.exception, SystemExit)
        sample.write({name: whole.encode()})


def test_a_comment_that_is_left_open_does_not_unregister_the_ops_behind_it(compiler):
    compiler.replace("ops.cpp", 'REGISTER_OP("tile.c")', '/* REGISTER_OP("tile.c")')
    with pytest.raises(Failure, match=r"ops.cpp:3: this comment is never closed"):
        compiler.get(read_registry)
