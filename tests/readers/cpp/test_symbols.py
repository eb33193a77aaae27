import random

import pytest
from clang import cindex

from ptodoc.config.load import load_settings
from ptodoc.model.api import spell
from ptodoc.model.symbol import FUNCTIONS, Headers
from ptodoc.readers.cpp.headers.header import all_op_names, read_api
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.parser.libclang import pretty_printed
from ptodoc.store.project import Project

CONFIG = '[api]\nheaders = ["lib.hpp"]\n'


@pytest.fixture
def ask(project):
    """Writes the header, and gives what a function makes of its table."""

    def ask(header, question, config=CONFIG, **files):
        project.write({"ptodoc.toml": config, "lib.hpp": header, **files})
        with Project(str(project.root), load_settings(str(project.root)), jobs=1).facts() as facts:
            return question(SymbolTable(facts))

    return ask


def everything(table):
    return sorted((each for name in table.names() for each in table.named(name)), key=lambda each: each.place)


def test_each_kind_of_symbol_has_its_scope_access_and_text(ask):
    header = """
        #define LIMIT (4 + 4)
        namespace geo { inline namespace v2 {
        enum class Side : char { Left, Right = LIMIT };
        enum { Loose = -1 };
        template <class T> concept Small = sizeof(T) < LIMIT;
        template <class T, int N = 2> class Path final {
          int steps_[N] = {};
         public:
          using Step = T;
          static constexpr int most = LIMIT;
          explicit Path(int n = 0) noexcept : steps_{n} {}
          ~Path();
          operator Step() const;
          bool operator<(const Path&) const&;
          friend void swap(Path& a, Path& b) {}
         protected:
          union { int bits; };
        };
        template <> struct Path<bool> {};
        template <class T> Path(T) -> Path<T>;
        typedef Path<int> Track;
        template <class T> inline constexpr bool is_path = false;
        extern "C" int version();
        }}
        """
    found = ask(header, everything)
    assert [(s.kind, s.qualified, s.access, s.source) for s in found] == [
        ("macro", "LIMIT", "public", "#define LIMIT (4 + 4)"),
        ("namespace", "geo", "public", "namespace geo"),
        ("enum", "geo::Side", "public", "enum class Side : char"),
        ("enumerator", "geo::Side::Left", "public", "Left"),
        ("enumerator", "geo::Side::Right", "public", "Right = LIMIT"),
        ("enumerator", "geo::Loose", "public", "Loose = -1"),
        ("concept", "geo::Small", "public", "template <class T> concept Small = sizeof(T) < LIMIT"),
        ("class", "geo::Path", "public", "template <class T, int N = 2> class Path final"),
        ("field", "geo::Path::steps_", "private", "int steps_[N] = {}"),
        ("alias", "geo::Path::Step", "public", "using Step = T"),
        ("variable", "geo::Path::most", "public", "static constexpr int most = LIMIT"),
        ("constructor", "geo::Path::Path", "public", "explicit Path(int n = 0) noexcept"),
        ("method", "geo::Path::~Path", "public", "~Path()"),
        ("method", "geo::Path::operator Step", "public", "operator Step() const"),
        ("method", "geo::Path::operator<", "public", "bool operator<(const Path&) const&"),
        ("function", "geo::swap", "public", "friend void swap(Path& a, Path& b)"),
        ("field", "geo::Path::bits", "protected", "int bits"),
        ("class", "geo::Path", "public", "template <> struct Path<bool>"),
        ("alias", "geo::Track", "public", "typedef Path<int> Track"),
        ("variable", "geo::is_path", "public", "template <class T> inline constexpr bool is_path = false"),
        ("function", "geo::version", "public", 'extern "C" int version()'),
    ]
    assert {s.name: s.number for s in found if s.number is not None} == {
        "Left": 0,
        "Right": 8,
        "Loose": -1,
        "most": 8,
    }
    assert [spell(s.tokens) for s in found if s.name == "Right"] == ["Right = (4 + 4)"]
    assert [(s.name, s.friend_of) for s in found if s.friend_of] == [("swap", "geo::Path")]


def test_a_declaration_and_its_definition_are_one_overload(ask, project):
    header = """
        using Count = int;
        class Cell {
          template <class T> T take(Count = 1) const;
        };
        // Takes some.
        template <class U> U Cell::take(int n) const { return U(); }
        int area(int, int high = 2);
        inline int area(int wide, int high) { return 0; }
        template <class T> void fill(T) {}
        template <> void fill<int>(int) {}
        template void fill<char>(char);
        inline int used = (fill(1.0), 0);
        """
    (take,) = ask(header, lambda table: table.named("take"))
    assert (take.scope, take.access, take.place.line, take.doc) == ("Cell", "private", 3, "Takes some.")
    assert ([str(each) for each in take.overload.operands], take.overload.qualifiers) == (
        ["Count n = 1"],
        ("const",),
    )
    overloads = [each for op in project.get(read_api).ops for each in op.overloads]
    assert [(o.name, [str(each) for each in o.operands]) for o in overloads] == [
        ("area", ["int wide", "int high = 2"]),
        ("fill", ["T"]),
    ]


def test_clang_expands_the_macros_that_stand_in_declarations(ask):
    header = """
        #include <cstddef>
        #define QUIET _Pragma("GCC diagnostic push")
        #define PASTE(a, b) a##b
        #define PAIR(name, ...) int PASTE(get_, name)(__VA_ARGS__) { return get_size(); } \\
                                int PASTE(get_, name)(bool fresh __VA_OPT__(,) __VA_ARGS__);
        #define T long
        int get_size();
        QUIET
        T wide(void* at = NULL);
        #undef T
        template <class T> T same(T value);
        PAIR(rows,  // of the first
             char axis)
        """
    found = ask(header, lambda table: [s for name in ("wide", "same", "get_rows") for s in table.named(name)])
    assert [(s.place.line, spell(s.tokens)) for s in found] == [
        (9, "long wide(void* at = NULL)"),
        (11, "template<class T> T same(T value)"),
        (12, "int get_rows(char axis)"),
        (12, "int get_rows(bool fresh, char axis)"),
    ]
    assert [s.source.split("(")[0] for s in found] == ["T wide", "template <class T> T same", "PAIR", "PAIR"]


LIBRARY = """
    #include <type_traits>
    namespace lib {
    struct Base { int size(); void hidden(int); void shared(int); enum Mode { Fast }; };
    struct Box : Base { void hidden(); using Base::shared; void shared(); };
    struct Child : Box { using Box::Box; };
    template <class T> struct Mixed : T { int own(); };
    template <class T> struct Chosen : std::conditional_t<std::is_void_v<T>, Base, T> {};
    struct Foreign : std::true_type {};
    struct Later;
    struct Optional {
    #ifdef NEVER
      void rare();
    #endif
    };
    using Crate = Box;
    namespace inner { int deep(); }
    using namespace inner;
    }
    namespace shorter = lib;
    """


def test_names_are_looked_up_as_the_compiler_does(ask):
    questions = {
        ("lib::Box", "size"): ["lib::Base::size"],
        ("lib::Box", "hidden"): ["lib::Box::hidden"],
        ("lib::Box", "shared"): ["lib::Base::shared", "lib::Box::shared", "lib::Box::shared"],
        ("lib::Crate", "Fast"): ["lib::Base::Mode::Fast"],
        ("shorter::Crate::Mode", "Fast"): ["lib::Base::Mode::Fast"],
        ("lib::Chosen", "size"): ["lib::Base::size"],
        ("lib", "deep"): ["lib::inner::deep"],
        ("lib", "size"): [],
    }
    assert questions == ask(
        LIBRARY, lambda table: {q: sorted(s.qualified for s in table.lookup(*q)) for q in questions}
    )


def test_a_scope_is_complete_only_where_nothing_can_hide_a_name(ask):
    questions = {
        ("lib", "gone"): True,
        ("lib", "rare"): False,
        ("lib::Crate", "gone"): True,
        ("lib::Box", ""): True,
        ("lib::Child", "Child"): False,
        ("lib::Mixed", "gone"): False,
        ("lib::Mixed", "own"): True,
        ("lib::Chosen", "gone"): True,
        ("lib::Foreign", "gone"): False,
        ("lib::Later", "gone"): False,
        ("lib::Optional", "gone"): True,
        ("lib::Optional", "rare"): False,
        ("lib::Optional", ""): False,
        ("std", "gone"): False,
    }
    assert questions == ask(LIBRARY, lambda table: {q: table.is_complete(*q) for q in questions})


def test_an_error_makes_unknown_only_what_it_may_have_hidden(ask):
    header = '#include "other.hpp"\nnamespace lib { struct Sound {}; }\n'
    other = "namespace lib { struct Cut : vendor::Base {}; using dropped = vendor::List<int>; }"
    questions = [("lib", "dropped"), ("lib::Cut", "gone"), ("lib", "gone"), ("lib::Sound", "dropped")]
    answers = ask(header, lambda table: [table.is_complete(*q) for q in questions], **{"other.hpp": other})
    assert answers == [False, False, True, True]


def test_targets_are_joined_and_a_value_that_differs_is_unknown(ask):
    config = CONFIG + 'targets.a.defines = ["N=1"]\ntargets.b.defines = ["N=2"]\n'
    header = "constexpr int lanes = N, fixed = 3;\n#if N == 2\nusing Wide = long;\n#endif\n"
    assert [(s.name, s.targets, s.number) for s in ask(header, everything, config)] == [
        ("lanes", ("a", "b"), None),
        ("fixed", ("a", "b"), 3),
        ("Wide", ("b",), None),
    ]


def test_comments_above_and_behind_belong_to_their_symbol(ask):
    header = "/** Modes. */\nenum Mode {\n  Fast,  ///< Rough.\n  Slow,\n  // Exact.\n  Full\n};\n"
    assert [s.doc for s in ask(header, everything)] == ["Modes.", "Rough.", "", "Exact."]


def test_other_headers_can_be_read_without_an_api(ask):
    files = {
        "src/ir/node.h": '#include "ir/span.h"\nstruct Node : Span {};',
        "src/ir/span.h": "struct Span { int line; };",
    }
    other = Headers(("src/ir/node.h",), ("src",))
    found = ask("", lambda table: SymbolTable(table.facts, other).lookup("Node", "line"), "", **files)
    assert [str(each.place) for each in found] == ["src/ir/span.h:1"]


def test_a_header_that_is_included_through_a_link_keeps_its_configured_path(project):
    config = '[api]\nheaders = ["src/ops.hpp"]\nentry = "all.hpp"\n'
    project.write({"ptodoc.toml": config, "src/ops.hpp": "int add();", "all.hpp": '#include "lib/ops.hpp"'})
    (project.root / "lib").symlink_to("src")
    assert [op.place.path for op in project.get(read_api).ops] == ["src/ops.hpp"]


def test_without_a_standard_library_ops_are_read_and_the_rest_is_unknown(ask, project, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    header = """
        #include <vector>
        namespace lib {
        std::vector<int> rows(size_t count);
        template <class T> std::enable_if_t<std::is_integral_v<T>> fill(std::vector<T>& all, T value = 0);
        struct Grid { using cells = std::vector<int>; };
        }
        """
    assert not ask(header, lambda table: table.is_complete("lib::Grid", "cells"))
    assert [(spell(o.returns), o.brief) for op in project.get(read_api).ops for o in op.overloads] == [
        ("std::vector<int>", "rows(count)"),
        ("void", "fill(all, value)"),
    ]


def test_the_standard_library_decides_its_feature_macros(project):
    header = "#include <type_traits>\n#if __cpp_lib_is_invocable\nint modern();\n#else\nint old();\n#endif\n"
    project.write({"ptodoc.toml": CONFIG, "lib.hpp": header})
    assert project.get(all_op_names) == ("modern",)


TYPES = ["int", "unsigned long", "const char*", "Box<int>&", "Flag<(1 > 0)>", "Num", "NUMBER"]
OPERANDS = [*(f"{each} @" for each in TYPES), "float (*@)(float a, int b)", "int (&@)[4]", "Box<Box<int>> @"]
NOISE = [" ", "\n", " /* 注释; { */ ", " // é (\n", "\n#if 0\nint lost(\n#endif\n"]


def generated_function(generator, name, in_class):
    """Its declaration, and its definition for after the class."""
    operands = [generator.choice(OPERANDS).replace("@", f"p{at}") for at in range(generator.randrange(4))]
    head = generator.choice(["", "", "template <class T> ", "template <int N, class... Rest> "])
    is_static = in_class and generator.random() < 0.3
    tail = generator.choice(["", " const", " &", " const &&"]) if in_class and not is_static else ""
    tail += generator.choice(["", " noexcept", " NOTHROW"])
    returns = generator.choice(["void", *TYPES])
    last = generator.choice([[], [("Flag<(2 < 3)> last", " = {}")], [("int last", " = NUMBER(1)")]])

    def declarator(scope, defaults):
        listed = f",{generator.choice(NOISE)}".join(
            [*operands, *(operand + default * defaults for operand, default in last)]
        )
        return f"{returns}{generator.choice(NOISE)}{scope}{name}({listed}){tail}"

    prefix = generator.choice(["", "[[nodiscard]] ", "EXPORT "]) + "static " * is_static
    definition = f"{head}inline {declarator('Shape::' * in_class, False)} {{ throw 1; }}\n"
    return f"{head}{prefix}{declarator('', True)};\n", definition * generator.randrange(2)


def generated_header(generator):
    text = "#define NUMBER short\n#define NOTHROW noexcept\n#define EXPORT __attribute__((cold))\n"
    text += "template <class T> struct Box {}; template <bool B> struct Flag {}; using Num = double;\n"
    for space in range(6):
        members = [generated_function(generator, f"m{at}", True) for at in range(8)]
        free = [generated_function(generator, f"f{at}", False) for at in range(4)]
        labels = ["", "public:\n", "protected:\n", "private:\n"]
        body = "".join(generator.choice(labels) + declared for declared, _ in members)
        text += f"namespace n{space} {{ {generator.choice(['class', 'struct'])} Shape {{\n{body}}};\n"
        text += (
            "".join([*(declared for declared, _ in free), *(defined for _, defined in members + free)])
            + "}\n"
        )
    return text


def as_clang_has_them(cursor, scope=""):
    for child in cursor.get_children():
        if child.kind.name in ("NAMESPACE", "CLASS_DECL", "STRUCT_DECL"):
            yield from as_clang_has_them(child, f"{scope}{child.spelling}::")
        elif (
            child.kind.name in ("CXX_METHOD", "FUNCTION_DECL", "FUNCTION_TEMPLATE")
            and not child.is_definition()
        ):
            operands = [each for each in child.get_children() if each.kind.name == "PARM_DECL"]
            yield (
                scope + child.spelling,
                child.location.line,
                child.access_specifier.name.lower().replace("invalid", "public"),
                child.type.spelling,
                [(each.spelling, " = " in pretty_printed(each)) for each in operands],
                child.is_static_method(),
            )


@pytest.mark.parametrize("seed", range(4))
def test_generated_declarations_are_read_as_clang_reads_them(ask, seed):
    """Each function is declared again from our reading, and clang must find the same type in that."""
    generator = random.Random(seed)
    header = generated_header(generator)
    saved = header.replace("\n", "\r\n").encode("utf-8-sig") if seed % 2 else header.encode()
    ours = [each for each in ask(saved, everything) if each.kind in FUNCTIONS]
    again = "".join(
        f"struct S{number} {{ auto f({', '.join(spell(operand.type) for operand in each.overload.operands)}) "
        f"{' '.join(each.overload.qualifiers)} -> {spell(each.overload.returns)}; }};\n"
        for number, each in enumerate(ours)
    )
    unit = cindex.Index.create().parse("a.cpp", ["-std=c++20", "-w"], [("a.cpp", header + again)])
    assert list(unit.diagnostics) == []
    theirs = list(as_clang_has_them(unit.cursor))
    types = {
        cursor.spelling: next(cursor.get_children()).type
        for cursor in unit.cursor.get_children()
        if cursor.spelling[0] == "S"
    }

    def plain(spelt):
        """Without the difference between a leading and a trailing return type."""
        start, _, returns = spelt.removeprefix("auto ").partition(" -> ")
        return (returns + start).replace(" ", "")

    assert len(ours) == 72
    assert [(*each[:3], plain(each[3]), *each[4:]) for each in theirs if not each[0].startswith("S")] == [
        (
            each.qualified,
            each.place.line,
            each.access,
            plain(types[f"S{number}"].spelling),
            [(operand.name, bool(operand.default)) for operand in each.overload.operands],
            "static" in each.overload.specifiers,
        )
        for number, each in enumerate(ours)
    ]


def test_an_export_macro_that_the_build_defines_hides_no_class(ask):
    header = '#include "lib_export.h"\nclass LIB_PUBLIC Box final {\n int size();\n};\nLIB_API Box make();\n'
    assert [s.qualified for s in ask(header, everything)] == ["Box", "Box::size", "make"]


def test_a_macro_that_writes_thousands_of_names_costs_no_more_than_they_do(ask):
    listed = " ".join(f"X(N{number}, {number})" for number in range(1500))
    header = (
        f"#define ALL(X) {listed}\n#define ITEM(name, value) name = value,\n"
        "#define GETTER(name, value) int get_##name(int or_else = value);\nenum Code { ALL(ITEM) };\nALL(GETTER)\n"
    )
    codes, (getter,) = ask(header, lambda table: (table.members("Code"), table.named("get_N7")))
    assert [spell(each.tokens) for each in codes] == [f"N{number} = {number}" for number in range(1500)]
    assert spell(getter.tokens) == "int get_N7(int or_else = 7)"


def test_namespaces_may_nest_as_deep_as_clang_allows(ask):
    (deep,) = ask("namespace n {" * 250 + "int deep();" + "}" * 250, lambda table: table.named("deep"))
    assert deep.scope == "::".join("n" * 250)


def test_a_macro_before_a_declaration_is_no_part_of_it(ask):
    header = """
        #define BEGIN namespace lib { inline namespace v1 {
        #define END }}
        #define BOTH(op) struct Both; inline bool op(Both&, int) { return 1; } \\
                         inline bool op(Both& a, char) { return op(a, 1); } bool op(Both&, long);
        BEGIN
        enum class Mode { Fast };
        BOTH(operator<)
        int inside();
        END
        // Not in a namespace; see above.
        int outside();
        """
    found = ask(
        header,
        lambda table: [s for name in ("Mode", "inside", "outside", "operator<") for s in table.named(name)],
    )
    assert [s.source for s in found[:3]] == ["enum class Mode", "int inside()", "int outside()"]
    assert [spell(s.overload.operands[1].type) for s in found[3:]] == ["int", "char", "long"]
