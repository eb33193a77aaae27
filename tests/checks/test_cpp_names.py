"""name/unknown on C++ scopes, with the symbol table and from the text alone."""

import random
import string

import pytest

HEADER = """
    #include <memory>
    #include <string>
    #define GEO_FIELDS(n) int n##_first;
    namespace geo {
    enum class Layout : int { Wide, Narrow = 4, /* Tall, */ };
    struct Node : std::enable_shared_from_this<Node> { int span_; };
    template <Layout L, int N> class Tile : public Node {
    public:
        enum { Packed };
        enum class Side { Left, Right };
        static constexpr int Rows = N;
        int GetValidRow(int rows) const { int hidden = rows; return hidden; }
        void (*handler)(int);
    #ifdef GEO_RARE
        void rare();
    #endif
    };
    using Square = Tile<Layout::Wide, 4>;
    using NodePtr = std::shared_ptr<const Node>;
    struct Name : std::string {};
    struct Made { GEO_FIELDS(x) };
    }
"""


@pytest.fixture(params=["table", "text"])
def library(project, request):
    settings = 'api.headers = ["include/geo.hpp"]' if request.param == "table" else ""
    return project.write({"ptodoc.toml": settings, "include/geo.hpp": HEADER})


def report(project, text, *arguments):
    project.write({"guide.md": text.encode() + b"\n"})
    return project.report("--select", "name/unknown", "--unchecked", *arguments)


def found(project, text, *arguments):
    return [finding["subjects"][0] for finding in report(project, text, *arguments)["findings"]]


def test_the_advice_keeps_to_a_names_style(project):
    header = "namespace net { struct Gather {}; void TGATHER(); }"
    project.write({"ptodoc.toml": 'api.headers = ["net.hpp"]', "net.hpp": header})
    assert [each["help"] for each in report(project, "`net::GATHER`")["findings"]] == [
        "Did you mean `TGATHER`?"
    ]


def test_qualified_names(library):
    text = """
`geo::Layout::Wide`, `Tile<Layout::Wide, 2>::Rows`, `Square::Packed`, `Tile::Side::Left`, `Tile::span_`,
`Tile::Tile()`, `Tile::operator=`, `Tile::rare`, `Layout::W*`, `std::Layout::Any`, `Other::Any`, `Layout::MyKind`

| Layout::Tall | `Tile<Layout::Wid, 2>::Cols` | 见Tile::Side::Up。`Square::hidden`, `Node::Rows` |
|-|-|-|

`Layout::Round` was removed.
"""
    assert found(library, text) == ["Tall", "Wid", "Cols", "Up", "hidden", "Rows"]


def test_members_of_variables(library):
    text = """
```cpp
using T = Tile<Layout::Wide, 4>;
T a, b(1);
a.GetValidRow(); a.span_; a.handler(1); a.shared_from_this();
b.rows();  // b.comment() and Layout::Old
void f(const NodePtr& node, geo::Square* square, Other other) {
    node->span_; node->name_; node.get(); square->Cols; other.any();
    auto made = std::make_shared<Node>();
    made->line_;
}
{ Node twice; } { Other twice; twice.any(); }
```
"""
    assert found(library, text) == ["rows", "name_", "Cols", "line_"]


def test_what_the_page_defines_is_its_own(library):
    text = """
```cpp
enum class Layout { Wide, Added };
template <typename Tile> void f(Tile t) { t.any(); Tile::Any; Layout::Added; Layout::Gone; }
using Square = Theirs<4>;
Square::Any;
```
"""
    assert found(library, text) == ["Gone"]


def test_a_scope_that_is_not_known_in_full_is_unchecked(library):
    library.write({"include/mixin.hpp": "template <class Node> struct Mixin : Node {};"})
    result = report(library, "`Name::size`\n\n`Mixin::any`\n\n`Made::x_first`")
    assert result["findings"] == []
    assert {1, 3} <= {each["line"] for each in result["unchecked"]}


def test_another_type_of_the_name_may_have_the_member(library, scratch):
    library.write({"tests/a.cpp": "enum class Layout { Test };", "emit.py": 'print("Layout::Printed")'})
    library.write({"src/b.cpp": "namespace b { enum Layout { Inner }; }\nint x = Layout::Stale;"})
    sibling = scratch("isa").write({"isa.hpp": "enum class Layout { Theirs };"})
    text = "`Layout::Test`, `Layout::Printed`, `Layout::Inner`, `Layout::Theirs`, `Layout::Stale`"
    assert found(library, text, "--source", f"isa={sibling.root}") == ["Stale"]


def test_a_sentence_may_leave_out_the_trailing_underscore(library):
    text = (
        "`Node::span`, `Square::span`\n\n`Node::span()`, `Node::id`, `Tile::rows`\n\n```cpp\nNode::span;\n```"
        "\n\n```text\n1. Set Node::span\n```"
    )
    result = report(library, text)
    assert [(f["line"], *f["subjects"]) for f in result["findings"]] == [
        (3, "span"),
        (3, "id"),
        (3, "rows"),
        (6, "span"),
    ]
    assert [each["line"] for each in result["unchecked"]] == [1, 1, 10]


def test_a_sentence_may_name_a_member_as_python_does(library):
    settings = library.read("ptodoc.toml") + '\npython.roots = ["py"]'
    library.write(
        {"ptodoc.toml": settings, "py/geo/__init__.pyi": "class Tile:\n    def valid_row(self): ..."}
    )
    result = report(library, "`Tile::valid_row`\n\n`Tile::valid_col`\n\n```cpp\nTile::valid_row;\n```")
    assert [finding["line"] for finding in result["findings"]] == [3, 6]
    assert [each["line"] for each in result["unchecked"]] == [1]


def test_a_respelling_is_a_safe_fix_and_a_slip_is_not(library):
    text = "`Layout::WIDE`, `Layout::Narow`, `Layuot::Wide`\n\n```cpp\nSqaure s;\nHelper h;\n```"
    assert found(library, text, "--fix") == ["Narow", "Layuot", "Sqaure"]
    assert found(library, text, "--fix", "--unsafe-fixes") == []
    mended = "`Layout::Wide`, `Layout::Narrow`, `Layout::Wide`\n\n```cpp\nSquare s;\nHelper h;\n```\n"
    assert library.read("guide.md") == mended


def test_a_misspelt_type_in_a_fence(library):
    text = "```cpp\nf<Layuot::Wide>();\ntemplate <Laoyut L, int N> void g();\nstatic Sqaure make(int);\nusing T = Tiel<\n```\n\n```cpp\nint Squares;\n```"
    assert found(library, text) == ["Layuot", "Laoyut", "Sqaure", "Tiel"]


def test_an_edit_of_the_header_is_noticed(library):
    assert found(library, "`Layout::Narrow`") == []
    library.replace("include/geo.hpp", "Narrow = 4", "Slim")
    assert found(library, "`Layout::Narrow`") == ["Narrow"]


def test_the_symbol_table_also_knows_namespaces_and_variables_named_after_a_class(project):
    project.write({"ptodoc.toml": 'api.headers = ["include/geo.hpp"]', "include/geo.hpp": HEADER})
    text = "`geo::Circle`, `geo::Side`, `tile.GetValidRows()`, `tile.GetValidRow()`, `tile.hpp`, `x.rows()`"
    assert found(project, text) == ["Circle", "GetValidRows"]


def test_every_misspelt_member_is_found(library):
    chance, real = random.Random(7), ["Layout::Narrow", "Tile::GetValidRow", "Square::Rows", "Node::span_"]
    wrong = []
    for name in chance.choices(real, k=40):
        at = chance.randrange(name.index("::") + 3, len(name))
        wrong.append(name[:at] + chance.choice(string.ascii_lowercase) + name[at:])
    text = "\n\n".join(f"Use `{name}`." for name in (*real, *wrong))
    assert found(library, text) == [name.partition("::")[2] for name in wrong]


def test_a_placeholder_is_not_the_class_of_that_name(library):
    library.write({"include/geo.hpp": HEADER + "namespace geo::letters { struct E {}; struct C {}; }\n"})
    text = "`C::start()`, `e.what()`, `Node::any` in `template <typename Node>`, `Tile::Cols`"
    assert found(library, text) == ["Cols"]


def test_a_variable_is_not_named_after_a_private_class(library):
    library.write({"include/geo.hpp": HEADER + "namespace geo::detail { struct Input {}; }\n"})
    assert found(library, "`input.size()`, `Input::peek()`") == ["peek"]


def test_a_base_may_have_the_name_of_its_class(library):
    inner = "namespace geo::inner {\n  template <class T> using leaf = Node;\n}\n"
    library.write(
        {"include/geo.hpp": HEADER + inner + "namespace geo { struct leaf : inner::leaf<int> {}; }"}
    )
    assert found(library, "`leaf::span_`, `Node::Rows`") == ["Rows"]


def test_a_macro_may_name_a_namespace(library):
    unread = '#define GEO_NAME uint16_be\n#include "rules.ipp"\n'
    library.write({"include/geo.hpp": HEADER + "namespace geo::int16_be {}\n", "include/more.hpp": unread})
    assert found(library, "`geo::uint16_be::one`, `Node::Rows`") == ["Rows"]
