"""Lowerings and pages' assembly forms against the assembler's definitions and the intrinsics."""

import pytest

from ptodoc.analysis.compiler.dps import dps_form

TABLEGEN = """
    def TScaleOp : PTO_Op<"tscale"> {
      let arguments = (ins
        PTODpsType:$src, ScalarType:$factor, Optional<PTODpsType>:$tmp, // scratch
        PTODpsType:$dst, DefaultValuedAttr<Mode, "::Mode::Up">:$rounding);
      let assemblyFormat = [{
        `ins` `(` $src `,` $factor (`,` $tmp^)? `:` qualified(type($src)) `,` type($factor) `)`
        `outs` `(` $dst `:` qualified(type($dst) ) `)` attr-dict (`->` type($result)^)?
      }];
    }
    def TFlipOp : PTO_Op<"tflip"> {
      let arguments = (ins PTODpsType:$src, PTODpsType:$dst);
      let hasCustomAssemblyFormat = 1;
    }
    def TAnyOp : PTO_Op<"tany">;
"""
COMPILER = """
    extends = "pto"
    [compiler]
    registry = ["ops.cpp"]
    backends = ["backend.cpp"]
    assembler = "ops.td"
    assembler-code = ["parser.cpp"]
"""
TAKES = "and the assembler takes ins(src, factor, tmp?)"


@pytest.fixture
def compiler(project):
    ops = 'REGISTER_OP("tile.scale").add_argument("src", "").add_argument("k", "");'
    parser = 'op->getAttrOfType<Hint>("hint"); parser.parseKeyword("axis");'
    return project.write({"ptodoc.toml": COMPILER, "ops.td": TABLEGEN, "ops.cpp": ops, "parser.cpp": parser})


def test_the_dps_form_follows_from_the_format_or_else_from_the_names(compiler):
    scale, flip = compiler.get(dps_form, "pto.tscale"), compiler.get(dps_form, "pto.tflip")
    tile = "!pto.tile_buf<...>"
    assert scale.text == f"pto.tscale ins(%src, %factor : {tile}, dtype) outs(%dst : {tile})"
    assert [[field.brief for field in group] for group in (scale.ins, scale.outs, flip.ins, flip.outs)] == [
        ["src", "factor", "tmp?"],
        ["dst"],
        ["src"],
        ["dst"],
    ]
    assert (flip.text, compiler.get(dps_form, "pto.tany")) == ("", None)


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ('Emit("pto.tscale " + GenerateInsOutsClause(op));', ""),
        ('EmitInsOuts(out, "pto.tscale", {{a, t}, {b, t}});', ""),
        ('EmitInsOuts(out, "pto.tscale", {{a, t}});', "1 operand"),
        ('auto a = GetExprAsCode(x); out << "pto.tscale ins(" << a; out << " : " << t;', "1 operand"),
        ('auto a = GetExprAsCode(x); out << "pto.tscale ins(" << a; if (k) out << ", " << k;', ""),
        (
            'auto a = g.NewNamedTemp(hint + "_v"); out << "pto.tscale ins(" << a << ", {rounding = 1})";',
            "1 operand",
        ),
        (
            'auto a = GetVarName(x); out << "pto.tscale ins(" << a; CHECK(t) << "no type"; out << ")";',
            "1 operand",
        ),
        ('auto a = GetVarName(x) + rest; out << "pto.tscale ins(" << a << ")";', ""),
        ('out << "pto.tscale ins(" << Joined(op) << ")";', ""),
        ('out << "pto.tscale ins(" << a << ", " << b << ", " << c << ", " << d;', "4 or more operands"),
        ('return Unary("pto.tscale");', "1 operand"),
    ],
)
def test_the_operands_that_a_lowering_prints(compiler, body, count):
    helper = "void Unary(string name) { EmitInsOuts(out, name, {{a, t}}); }"
    compiler.write({"backend.cpp": f'{helper}\nvoid All() {{ RegisterOp("tile.scale", [] {{ {body} }}); }}'})
    expected = [f"tile.scale gives pto.tscale {count}, {TAKES}"] * bool(count)
    assert compiler.messages("registry/wrong-lowering") == expected


def test_a_row_is_held_to_the_assembler_when_it_agrees_with_the_registry(compiler):
    compiler.write({"backend.cpp": 'Row rows[] = {{"tile.scale", "pto.tscale", 2}};'})
    compiler.replace("ops.td", "Optional<PTODpsType>", "PTODpsType")
    assert compiler.messages("registry/wrong-lowering") == [
        "tile.scale gives pto.tscale 2 operands, and the assembler takes ins(src, factor, tmp)"
    ]


@pytest.mark.parametrize(
    ("body", "wrong"),
    [
        ('out << " {rounding = " << r << ", hint = 1}";', ""),
        ('out << " {roundng = " << r;', "roundng"),
        ('out << " {axis = 1}";', "axis"),
        ('Keyed(out, "rounding");', ""),
        ('Keyed(out, "mode");', "mode"),
        ('CHECK(ok) << "got {mode = " << mode;', ""),
    ],
)
def test_the_attributes_that_a_lowering_prints(compiler, body, wrong):
    helper = 'void Keyed(Out& out, const char* key) { out << std::string("{") + key + " = 1}"; }'
    entry = f'RegisterOp("tile.scale", [] {{ out << "pto.tscale "; {body} }});'
    compiler.write({"backend.cpp": f"{helper}\nvoid All() {{ {entry} }}"})
    expected = [f"tile.scale prints the attribute `{wrong}`, which pto.tscale does not have"] * bool(wrong)
    assert compiler.messages("registry/wrong-lowering") == expected


@pytest.mark.parametrize(
    ("form", "problem"),
    [
        ("pto.tscale ins(%a, %k : !pto.tile_buf<f32, 4>, f32) outs(%d) {rounding = #pto<up>}", ""),
        ("pto.tscale ins(%a : !pto.tile_buf, %k : f32)\n  outs(%d : !pto.tile_buf)", ""),
        ("pto.tscale ins(...) outs(%d)", ""),
        ("pto.tflip ins(%a) outs(%d) {axis = 1}", ""),
        ("pto.tscale ins(%a) outs(%d)", "has ins(%a), and the assembler takes ins(src, factor)"),
        ("pto.tscale ins(%a, %k) outs(%d, %e)", "has outs(%d, %e), and the assembler takes outs(dst)"),
        (
            "pto.tscale ins(%a, %k) outs(%d) {axis = 1}",
            "has the attribute `axis`, which the assembler's op does not",
        ),
        (
            "pto.tscale ins(%k, %a : f32, !pto.tile_buf) outs(%d)",
            "gives a scalar as %k, where the assembler's `src` is a tile",
        ),
        ("// Wrong:\npto.tscale ins(%a) outs(%d)", ""),
    ],
)
def test_the_assembly_on_a_compilers_pages(compiler, form, problem):
    compiler.write(
        {"backend.cpp": '{"tile.scale", "pto.tscale", 2}', "a.md": f"```mlir\n{form}\n```\n".encode()}
    )
    expected = [f"this DPS form of pto.tscale {problem}"] * bool(problem)
    assert compiler.messages("registry/wrong-lowering") == expected


@pytest.mark.parametrize(
    ("op", "form", "expected"),
    [
        ("TSTORE", "pto.tstore ins(%t : !pto.tile_buf) outs(%m : !pto.tensor_view<4>)", ""),
        ("TSTORE", "pto.tstore ins(%t : !pto.tile_buf) to(%m : !pto.tensor_view<4>)", ""),
        (
            "TSTORE",
            "pto.tstore ins(%m : !pto.tensor_view<4>) outs(%t : !pto.tile_buf)",
            "this DPS form writes a tile as %t, where the intrinsic's `dst` is a global tensor",
        ),
        (
            "TRAMP",
            "pto.tramp ins(%a, %b : !pto.tile_buf, !pto.tile_buf) outs(%d : !pto.tile_buf)",
            "this DPS form reads a tile as %a, where the intrinsic's `start` is a scalar",
        ),
        ("TRAMP", "%d = pto.tramp %start, %down : (i32, i32) -> !pto.tile<4>", ""),
        ("TSCALE", "pto.tscale ins(%dst, %k) outs(%src)", "this DPS form reads %dst and writes %src"),
        (
            "TSCALE",
            "%d = pto.tscale %a, %b : (!pto.tile<4>, !pto.tile<4>) -> !pto.tile<4>",
            "this SSA form reads a tile as %b, where the intrinsic's `k` is a scalar",
        ),
        (
            "TSCALE",
            "pto.tscale ins(%a, %k) outs(%d) {axis = 1}",
            "this DPS form of pto.tscale has the attribute `axis`, which the assembler's op does not",
        ),
    ],
)
def test_the_kinds_and_direction_of_an_op_pages_form(project, op, form, expected):
    header = """
        template <typename Tile> PTO_INST void TSCALE(Tile& dst, Tile& src, float k);
        template <typename Tile, typename Global> PTO_INST void TSTORE(Global& dst, Tile& src);
        template <typename Tile, int descending> PTO_INST void TRAMP(Tile& dst, int start);
    """
    config = 'extends = "pto"\napi.headers = ["ops.hpp"]\ncompiler.assembler = "ops.td"'
    page = f"# {op}\n\n## SSA or DPS\n\n```\n{form}\n```\n"
    project.write({"ptodoc.toml": config, "ops.hpp": header, "ops.td": TABLEGEN, f"{op}.md": page})
    assert project.messages("api/ir-form") == [expected] * bool(expected)
