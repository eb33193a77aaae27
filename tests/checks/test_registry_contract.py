"""registry/contract, and the trial runs of C++ behind it."""

import json
import random

import pytest

from ptodoc.readers.registry.admissions import compiler_admissions

CONFIG = """
    extends = "pto"
    api = { headers = ["ops.hpp"], targets = { old = { defines = ["OLD"] }, new = {} } }
    [compiler]
    registry = ["ops.cpp"]
    backends = ["backend.cpp"]
    assembler = "ops.td"
    assembler-code = ["verify.cpp"]
    contracts.targets = { old = "Old", new = "New" }
"""
HEADER = """
    using int8_t = signed char;
    using int16_t = short;
    using int32_t = int;
    namespace std {
    template <class A, class B> constexpr bool is_same_v = false;
    template <class A> constexpr bool is_same_v<A, A> = true;
    }
    template <typename D, typename A, typename B> void TUP_IMPL(D& dst, A& src0, B& src1) {
      using T = typename D::DType;
      static_assert(std::is_same_v<T, typename A::DType> && std::is_same_v<T, typename B::DType>);
      static_assert(std::is_same_v<T, int32_t> || std::is_same_v<T, int16_t>);
      static_assert(A::isRowMajor);
    }
    template <typename D, typename A, typename B> PTO_INST void TUP(D& dst, A& src0, B& src1) {
      TUP_IMPL(dst, src0, src1);
    }
"""
TABLEGEN = """
    def TUpOp : PTO_Op<"tup"> { let arguments = (ins PTODpsType:$src0, PTODpsType:$src1, PTODpsType:$dst); }
    def TDownOp : PTO_Op<"tdown"> { let arguments = (ins PTODpsType:$src0, PTODpsType:$src1, PTODpsType:$dst); }
"""
VERIFIER = """
    static LogicalResult common(Operation *op, Type a, Type b, bool narrow = false);
    static LogicalResult common(Operation *op, Type a, Type b, bool narrow) {
      auto left = getShapeVec(a), right = getShapeVec(b);
      for (size_t i = 0; i < left.size(); ++i)
        if (left[i] != ShapedType::kDynamic && left[i] != right[i]) return op->emitOpError() << "shape";
      if (auto type = dyn_cast<IntegerType>(getElemTy(a))) {
        switch (type.getWidth()) {
        case 32: case 16: return success();
        case 8: if (narrow) return success(); break;
        default: break;
        }
      }
      return op->emitOpError("type");
    }
    LogicalResult pto::TUpOp::verify() {
      if (shouldBypassChecks(getOperation())) return success();
      return common(*this, getSrc0().getType(), getSrc1().getType(), getTargetArch(*this) == Arch::New);
    }
    LogicalResult TDownOp::verify() { return common(*this, getSrc0().getType(), getSrc1().getType()); }
"""
ROWS = """
    bool NeedsRowMajor(string op) { return Set{"tile.up"}.count(op); }
    Row rows[] = {{"tile.up", "pto.tup", 2}, {"tile.down", "pto.tdown", 2}};
"""
STRICT = """
    CHECK(a->dtype_ == DataType::INT32 || a->dtype_ == DataType::INT16) << "type";
    CHECK(a->dtype_ == b->dtype_ && a->shape_ == b->shape_);
"""


def registry(checks):
    helper = "TypePtr Deduce(const Args& args, bool flag = false) {\n"
    helper += "auto a = As<TileType>(args[0]->GetType()), b = As<TileType>(args[1]->GetType());\n"
    entry = '.add_argument("a", "A tile").add_argument("b", "A tile")'
    entry += ".f_deduce_type([](const Args& args, const Kwargs& kwargs) { return Deduce(args); });\n"
    body = f"{helper}{checks}\nreturn std::make_shared<TileType>(a->shape_, a->dtype_);\n}}\n"
    return (body + "".join(f'REGISTER_OP("tile.{name}"){entry}' for name in ("up", "down"))).encode()


@pytest.fixture
def compiler(project):
    files = {"ops.hpp": HEADER, "ops.td": TABLEGEN, "verify.cpp": VERIFIER, "backend.cpp": ROWS}
    return project.write({"ptodoc.toml": CONFIG, "ops.cpp": registry(STRICT), **files})


def found(project):
    findings = project.report("--select", "registry/contract")["findings"]
    return [(f["path"], f["line"], [note["message"] for note in f["related"]]) for f in findings]


def test_one_shared_helper_is_one_finding(compiler):
    assert found(compiler) == []
    compiler.write({"ops.cpp": registry("CHECK(a->dtype_.IsSignedInt());")})
    assert found(compiler) == [
        (
            "ops.cpp",
            1,
            [
                "tile.down admits int8_t, int64_t, broadcasting, which pto.tdown rejects",
                "tile.up admits int64_t, broadcasting, which pto.tup rejects",
                "tile.up admits int8_t, mixed types, which TUP on all hardware rejects",
            ],
        )
    ]


def test_a_type_that_only_the_compiler_rejects(compiler):
    compiler.replace("ops.cpp", " || a->dtype_ == DataType::INT16", "")
    assert found(compiler) == [("ops.cpp", 1, ["tile.up rejects int16_t"])]


def test_an_op_that_the_row_major_list_leaves_out(compiler):
    compiler.replace("backend.cpp", 'Set{"tile.up"}', 'Set{"tile.down"}')
    assert found(compiler) == [
        ("backend.cpp", 1, ["tile.up admits column-major, which TUP on all hardware rejects"])
    ]


def test_show_sets_the_three_side_by_side(compiler):
    (op,) = json.loads(compiler.run("show", "tile.up", "--no-compile", "--format", "json").stdout)["ops"]
    assert [" ".join(item["text"].split()) for item in op["links"]["contracts"]] == [
        "tile.up mixed types: no broadcasting: no column-major: no types: int32_t, int16_t",
        "pto.tup on old mixed types: yes broadcasting: no column-major: ? types: int32_t, int16_t, uint32_t, uint16_t",
        "pto.tup on new mixed types: yes broadcasting: no column-major: ? "
        "types: int32_t, int16_t, int8_t, uint32_t, uint16_t, uint8_t",
        "TUP on old mixed types: no broadcasting: ? column-major: no types: int32_t, int16_t",
        "TUP on new mixed types: no broadcasting: ? column-major: no types: int32_t, int16_t",
    ]


@pytest.mark.parametrize(
    ("checks", "verdict"),
    [
        ("", "accepted"),
        ("if (flag) CHECK(a->dtype_.IsInt());", "accepted"),
        ("if (!flag) { CHECK(a->dtype_.IsInt()); }", "rejected"),
        ('if (Get(kwargs, "fast")) CHECK(a->dtype_.IsInt());', "accepted"),
        ("if (a->dtype_.GetBit() > 16) throw TypeError(a);", "rejected"),
        (
            "const Set kinds = {DataType::FP16, DataType::INT8}; CHECK(kinds.count(a->dtype_) > 0);",
            "rejected",
        ),
        ("for (const auto& each : {a, b}) CHECK(each->dtype_ != DataType::FP32);", "rejected"),
        ("CHECK(b->dtype_.IsInt() && b->dtype_.GetBit() == a->dtype_.GetBit());", "accepted"),
        ("CHECK(b->dtype_ == a->dtype_); CHECK(b->dtype_.IsInt());", "rejected"),
        ("CHECK(Elsewhere(a->dtype_));", "unknown"),
        ("ValidateElsewhere(a);", "unknown"),
        ("if (Elsewhere()) return nullptr; CHECK(a->dtype_.IsInt());", "unknown"),
        ("bool ok = false; if (Elsewhere()) ok = true; CHECK(ok || a->dtype_.IsInt());", "accepted"),
        ("try { Work(); } catch (...) {}", "unknown"),
        ("while (true) {}", "unknown"),
        ("Deduce(args);", "unknown"),
        pytest.param(f"CHECK({'(' * 2000}1{')' * 2000});", "unknown", id="deep"),
    ],
)
def test_what_a_type_check_makes_of_float(compiler, checks, verdict):
    compiler.write({"ops.cpp": registry(checks)})
    assert compiler.get(compiler_admissions, "ops.cpp", ("tile.up",))["tile.up"].verdicts["float"] == verdict


def test_random_conditions_are_evaluated_as_python_does(compiler):
    chance = random.Random(1)
    atoms = {
        "a->dtype_.IsInt()": "'int' in t",
        "a->dtype_ == DataType::FP16": "t == 'half'",
        "a->dtype_.GetBit() < 32": "bits < 32",
        "flag": "False",
    }

    def condition(depth):
        if not depth:
            return chance.choice(list(atoms.items()))
        (a, x), (b, y), form = condition(depth - 1), condition(depth - 1), chance.randrange(3)
        return [
            (f"({a} && {b})", f"({x} and {y})"),
            (f"{a} || {b}", f"{x} or {y}"),
            (f"!({a})", f"(not ({x}))"),
        ][form]

    for _ in range(25):
        cpp, python = condition(3)
        compiler.write({"ops.cpp": registry(f"CHECK({cpp});")})
        verdicts = compiler.get(compiler_admissions, "ops.cpp", ("tile.up",))["tile.up"].verdicts
        for dtype, bits in (("float", 32), ("half", 16), ("int8_t", 8), ("uint64_t", 64)):
            holds = eval(python, {"t": dtype, "bits": bits})
            # A check that refuses everything is taken to be misread.
            refused = "unknown" if set(verdicts.values()) == {"unknown"} else "rejected"
            assert verdicts[dtype] == ("accepted" if holds else refused), cpp


def test_mangled_source_never_breaks_a_run(compiler):
    chance, words = random.Random(2), VERIFIER.replace("(", " ( ").replace(")", " ) ").split()
    for _ in range(25):
        mangled = list(words)
        for _ in range(3):
            mangled[chance.randrange(len(mangled))] = chance.choice(
                [*"(){}[]<>;:,?=", "", "for", "if", "case"]
            )
        compiler.write({"verify.cpp": " ".join(mangled)})
        assert compiler.run("check", "--select", "registry/contract").exit_code == 0


@pytest.mark.parametrize(
    ("row", "checks", "admits"), [("2", "", True), ("2, 1", "", False), ("2", "TIED", False)]
)
def test_an_unsigned_scalar_that_tablegen_refuses(compiler, row, checks, admits):
    tied = "CHECK(b->dtype_ == a->dtype_);" * bool(checks)
    source = registry(f"CHECK(a->dtype_ == DataType::INT32 || a->dtype_ == DataType::INT16); {tied}").decode()
    source = source.replace('"b", "A tile"', '"b", "A scalar"').replace(
        "b = As<TileType>", "b = As<ScalarType>"
    )
    compiler.write({"ops.cpp": source.encode(), "backend.cpp": f'{{"tile.up", "pto.tup", {row}}}'})
    compiler.replace("ops.td", "PTODpsType:$src1", "AnySignlessInteger:$src1")
    expected = [("ops.cpp", 1, ["tile.up admits unsigned scalars, which pto.tup rejects"])]
    assert found(compiler) == expected * admits


@pytest.mark.parametrize(
    ("words", "wrong"),
    [("dtype must be INT16 or INT32", False), ("dtype must be INT16 or FP32", True), ("not FP32", False)],
)
def test_a_description_is_held_to_the_type_check(compiler, words, wrong):
    compiler.replace("ops.cpp", '"a", "A tile"', f'"a", "A tile, {words}"')
    findings = compiler.report("--select", "registry/contract")["findings"]
    message = "tile.up describes `a` as float, which its check rejects"
    assert [finding["message"] for finding in findings] == [message] * wrong


def test_the_diff_of_the_assembler_shows_what_a_verifier_now_admits(compiler, scratch):
    assembler = scratch("assembler").write({"ops.td": TABLEGEN, "verify.cpp": VERIFIER})
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        assembler.git(*command)
    assembler.replace("verify.cpp", "== Arch::New", "== Arch::Old")
    compiler.replace("ptodoc.toml", "[compiler]", '[compiler]\nassembler-sibling = "as"')
    result = compiler.run(
        "diff", "--sibling", "as", "HEAD", "--source", f"as={assembler.root}", "--format", "json"
    )
    assert [
        (op["op"], [(d["part"], d["old"], d["new"]) for d in op["details"]], op["lowerings"][0]["op"])
        for op in json.loads(result.stdout)["ops"]
    ] == [
        (
            "pto.tup",
            [
                ("element types on old", None, "int8_t, uint8_t"),
                ("element types on new", "int8_t, uint8_t", None),
            ],
            "tile.up",
        )
    ]
