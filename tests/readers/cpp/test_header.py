import random

import pytest

from ptodoc.model.api import spell
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.parser.libclang import tokenize

CONFIG = """
extends = "pto"
[api]
headers = ["include/ops.hpp"]
include = ["include"]
targets.small.defines = ["LEVEL=1"]
targets.large.defines = ["LEVEL=2"]
"""


def read(project, header, **files):
    project.write({"ptodoc.toml": CONFIG, "include/ops.hpp": header, **files})
    return project.get(read_api).ops


def shape(overload):
    return (
        [str(parameter) for parameter in overload.template],
        [spell(constraint) for constraint in overload.constraints],
        spell(overload.returns),
        [str(operand) for operand in overload.operands],
    )


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        (
            "PTO_INST lost::Type TOP(uint16_t rows = 4, const std::vector<std::pair<int, int>>& v = {});",
            ([], [], "lost::Type", ["uint16_t rows = 4", "const std::vector<std::pair<int, int>>& v = {}"]),
        ),
        (
            "template <int N, class T, std::enable_if_t<N < 4 && (T::Rows > 1), int> = 0> PTO_INST void TOP(T&);",
            (["int N", "typename T"], ["N<4 && (T::Rows> 1)"], "void", ["T&"]),
        ),
        (
            "template <typename T> PTO_INST std::enable_if_t<ok_v<T>, bool> TOP(T& t) { return 1 < 2; }",
            (["typename T"], ["ok_v<T>"], "bool", ["T& t"]),
        ),
        (
            "template <typename T> requires Tiled<T> && (T::Rows == 1) PTO_INST auto TOP(T& t) -> Done<T> {}",
            (["typename T"], ["Tiled<T> && (T::Rows == 1)"], "Done<T>", ["T& t"]),
        ),
        (
            "template <typename... E> [[nodiscard]] PTO_INST int TOP(E&... e) noexcept requires Waits<E...>;",
            (["typename... E"], ["Waits<E...>"], "int", ["E&... e"]),
        ),
        (
            "#define HOT __attribute__((hot))\n#define IN(x) const Tile& src##x\nPTO_INST HOT void TOP(IN(0));",
            ([], [], "void", ["const Tile& src0"]),
        ),
        (
            "#define UNARY(N) template <class T> PTO_INST void T##N(T& dst, T& src) {}\nUNARY(OP)",
            (["typename T"], [], "void", ["T& dst", "T& src"]),
        ),
        (
            "template <class T, int N> PTO_INST enable_if_t<T::Rows < 4, bool> TOP(T& t, Flag<N < 2> small);",
            (["typename T", "int N"], ["T::Rows<4"], "bool", ["T& t", "Flag<N<2> small"]),
        ),
        (
            "template <Tiled T, typename = void_t<T>> requires A<T> and B<T> PTO_INST void TOP(const T& t);",
            (["typename T"], ["void_t<T>", "A<T> and B<T>", "Tiled<T>"], "void", ["const T& t"]),
        ),
        ('#define Since(v)\nSince("2") PTO_INST Since("3") void TOP(int n);', ([], [], "void", ["int n"])),
        ("PTO_INST DEVICE __fast__ Done const& TOP();", ([], [], "Done const&", [])),
        ("PTO_INST void TOP(void);", ([], [], "void", [])),
    ],
)
def test_a_declaration_is_read_as_written(project, declaration, expected):
    (op,) = read(project, declaration)
    assert (op.name, [shape(overload) for overload in op.overloads]) == ("TOP", [expected])


def test_overloads_are_the_union_over_targets(project):
    ops = read(
        project,
        """
        #include <cstdint>
        #include "levels.hpp"
        namespace pto {
        PTO_INST void TONE(int a);
        #ifdef BIG
        PTO_INST void TONE(int a, int b);
        namespace comm { PTO_INST void TONE(); }
        #endif
        void helper();
        }
        """,
        **{"include/levels.hpp": "#if LEVEL > 1\n#define BIG\n#endif\n"},
    )
    assert [(op.qualified, [(o.place.line, o.targets) for o in op.overloads]) for op in ops] == [
        ("pto::TONE", [(4, ("small", "large")), (6, ("large",))]),
        ("pto::comm::TONE", [(7, ("large",))]),
    ]


@pytest.mark.parametrize("save", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_kinds_places_and_comments_survive_chinese_text(project, save):
    header = (
        "enum class Mode { A };\n// 加法。\n// Adds.\ntemplate <class Tile, class GlobalData, class... Events>\n"
        "/* 中文 */ PTO_INST void TOP(Tile& t, GlobalData& g, typename Tile::DType s, /* 模式 */ Mode m, Events&... e);\n"
    )
    (overload,) = read(project, save(header))[0].overloads
    assert [o.kind for o in overload.operands] == ["tile", "global tensor", "scalar", "enum", "event"]
    assert (overload.place.line, overload.place.column, overload.doc) == (5, 24, "加法。\nAdds.")


@pytest.mark.parametrize(("header", "message"), [(None, "is missing"), ("void f();", "declares no op")])
def test_a_header_without_ops_is_not_a_pass(project, header, message):
    project.write({"ptodoc.toml": CONFIG, "include/ops.hpp" if header else "include/other.hpp": header or ""})
    result = project.run("check")
    assert result.exit_code == 2
    assert f"include/ops.hpp {message}" in result.stderr


def test_tokens_of_any_text_are_slices_of_it():
    generator = random.Random(1)
    pieces = [
        "a",
        " ",
        "\n",
        "中",
        "😀",
        "//",
        "/*",
        "*/",
        '"',
        "'",
        "<",
        ">>",
        "(",
        ")",
        "#if 0",
        "\\",
        "1.f",
        "…",
    ]
    for _ in range(300):
        text = "".join(generator.choices(pieces, k=generator.randrange(25)))
        tokens = tokenize(text)
        assert [text[token.start : token.end] for token in tokens] == [token.text for token in tokens]
        assert "a" not in text.partition("/*")[0] or any("a" in token.text for token in tokens)
