import random

import pytest

HEADER = """
#pragma once
#define GEO_NODISCARD [[nodiscard]]
#define GEO_LIMIT 16
namespace geo {
struct Mesh {};
template <typename T> struct Cursor {};
template <typename Derived> struct Shape { Derived& reset(); int corners() const; };
class Path : public Shape<Path> {
public:
    using size_type = unsigned long;
    using iterator = Cursor<Path>;
    using const_iterator = Cursor<const Path>;
    explicit Path(size_type count, bool closed = false);
    GEO_NODISCARD int length() const noexcept;
    iterator begin();
    const_iterator begin() const;
    int trim(int from, int to = GEO_LIMIT);
    void split(char mark = char{'|'}) &&;
    static Path line(double from, double to);
    bool operator==(const Path& other) const;
    template <typename It> void erase(It first, It last);
    template <typename... Args> void emplace(Args&&... args);
    friend Path operator+(const Path& left, const Path& right) { return left; }
#ifdef GEO_WITH_IO
    void save(const char* file) const;
#endif
};
template <typename Value> class Box { public: Value take(int slot); void put(const Value& value); };
using IntBox = Box<int>;
double length(const Mesh& mesh, bool closed);
int area(int width, int height);
}
"""


def fence(code):
    return f"```cpp\n{code}\n```\n"


@pytest.fixture
def library(project):
    return project.write({"ptodoc.toml": 'api.headers = ["geo.hpp"]\n', "geo.hpp": HEADER})


def messages(library, pages):
    """By page, with each page's name in place of its path."""
    library.write({name: text.encode() for name, text in pages.items()})
    findings = library.report("--select", "api", "--ignore", "api/missing-page")["findings"]
    return [(f["path"], f["message"].replace(" is not declared like this", "")) for f in findings]


def test_true_declarations_pass_in_every_setting(library):
    members = [
        "explicit Path(size_type count, bool closed = false);",
        "Path(unsigned long int n, bool closed = false)",
        "Path(count)\nPath(count, closed)",
        "Path(const Path& other);\n~Path();\nPath& operator=(Path&&);",
        "int length() const noexcept;    (1) (since 1.2)",
        "Cursor<Path> begin()\nconst_iterator begin() const",
        "int trim(int from, int to = 16);\nint trim(int from, int to = GEO_LIMIT);",
        "int trim(int from);\nint trim(int from, int to);",
        "long trim(int from);  // until 1.4",
        "void split(char mark = '|') &&;",
        "Path line(double from, double to);",
        "bool operator!=(const Path& other) const;",
        "Path operator+(const Path& left, const Path& right);",
        "void emplace(double x, double y);",
        "Path& reset();\nint corners() const;",
        "void save(const char* file) const;",
    ]
    pages = {f"{at}.md": f"# geo::Path\n\n{fence(code)}" for at, code in enumerate(members)}
    pages["alias.md"] = f"# IntBox\n\n{fence('int take(int slot);')}"
    pages["Mesh.md"] = f"# Mesh\n\n{fence('void trim() const;')}"
    pages["named.md"] = "# Path\n\n- `operator==(other)` compares.\n"
    others = [
        "template <class T> class Box { T take(int slot); void put(const T& value); };",
        "int geo::Path::length() const noexcept;",
        "double length(const Mesh& mesh, bool closed);",
        "Path path(count, closed);\nPath::line(a, b);\nint area(w, h);",
        "namespace mine { int area(); }\nstruct Plot { int length(int); };",
        "struct Town {};\nint area(const Town& town);",
        "int area(int side) { return side; }\nint main() { return area(2); }",
    ]
    assert messages(library, pages | {f"other{at}.md": fence(code) for at, code in enumerate(others)}) == []


def test_each_part_of_a_member_counts(library):
    cases = {
        "int length() const;": "Path::length: it is `noexcept` in the header",
        "int length() noexcept;": "Path::length: it is `const` in the header",
        "iterator begin() const;": "Path::begin: it is not `const` in the nearest overload",
        "int trim(int from, int to = 8);": "Path::trim: the operand `int to = 8` is `int to = 16` in the header",
        "static int trim(int from, int to = 16);": "Path::trim: it is not `static` in the header",
        "void split(char mark = '|');": "Path::split: it is `&&` in the header",
        "Path(int count, bool closed = false);": (
            "Path::Path: the operand `int count` is `size_type count` in the header"
        ),
        "void erase(iterator first, int last);": "Path::erase: the operand `int last` is `It last` in the header",
        "void reset();": "Shape::reset: it returns `Derived&`, not `void`",
        "void save(const char* file);": "Path::save: it is `const` in the header",
        "int trim(int from, int to = 16;": "this declaration of Path::trim does not parse: its operands are not closed",
    }
    pages = {f"{at:02}.md": f"# Class `Path`\n\n{fence(code)}" for at, code in enumerate(cases)}
    assert messages(library, pages) == list(zip(pages, cases.values(), strict=True))


def test_a_member_is_known_by_its_class_its_qualifier_its_page_or_its_neighbours(library):
    wrong = "int trim(long from, int to = 16)"
    pages = {
        "Path/trim.md": f"# Trimming\n\n{fence(f'{wrong};')}",
        "cell.md": f"# Path\n\n| Member | Use |\n|-|-|\n| `{wrong}` | Trims. |\n",
        "class.md": fence(f"class Path {{\npublic:\n  {wrong};\n}};"),
        "indented.md": f"# Path\n\n    {wrong};\n",
        "neighbours.md": fence(f"int length() const noexcept;\n{wrong};"),
        "qualified.md": fence(f"{wrong.replace('trim', 'Path::trim')};"),
        "title.md": f"# <small>geo::Path::</small>trim\n\n{fence(f'{wrong};')}",
    }
    expected = "Path::trim: the operand `long from` is `int from` in the header"
    assert messages(library, pages) == [(name, expected) for name in pages]


def test_a_function_that_is_gone_is_reported_where_the_page_calls_it_the_librarys(library):
    pages = {
        "call.md": fence("int n = geo::perimeter(2, 3) + other::perimeter(1);\nauto p = geo::Path::arc(1);"),
        "class.md": fence("class Path { public: int length() const noexcept; void close(); };"),
        "namespace.md": fence("namespace geo { int perimeter(int w, int h); }"),
        "own.md": fence("int perimeter(int w, int h);"),
        "said.md": "There is no `geo::perimeter(w, h)`.\n",
        "title.md": f"# geo::Path::close\n\n{fence('void close();')}",
    }
    assert messages(library, pages) == [
        ("call.md", "geo declares no perimeter"),
        ("call.md", "geo::Path declares no arc"),
        ("class.md", "geo::Path declares no close"),
        ("namespace.md", "geo declares no perimeter"),
        ("title.md", "geo::Path declares no close"),
    ]
    unchecked = library.report("--select", "api/undeclared-op", "--unchecked")["unchecked"]
    assert [each["path"] for each in unchecked] == ["own.md", "said.md"]


def test_a_namespace_that_the_library_only_opens_may_have_anything(library):
    library.write({"geo.hpp": HEADER + "namespace fmt { extern int width; }"})
    assert messages(library, {"guide.md": fence("auto text = fmt::format(pattern, 1);")}) == []


def test_a_static_members_call_is_counted(library):
    assert messages(library, {"guide.md": fence("auto path = geo::Path::line(1.0);")}) == [
        ("guide.md", "line takes 2 operands, this call passes 1")
    ]


def test_a_member_is_mended_from_its_own_class_and_not_from_a_free_function(library):
    pages = {
        "Path/length.md": f"# geo::Path::length\n\n{fence('long length() const;')}",
        "Path/begin.md": f"# geo::Path::begin\n\n{fence('iterator begin();')}",
        "Path/reset.md": f"# geo::Path::reset\n\n{fence('void reset();')}",
    }
    library.write({name: text.encode() for name, text in pages.items()})
    library.run("check", "--select", "api", "--fix", "--unsafe-fixes")
    assert [library.read(name).partition("\n\n")[2] for name in pages] == [
        fence("int length() const noexcept;"),
        fence("iterator begin();\n\nconst_iterator begin() const;"),
        fence("void reset();"),
    ]


def test_any_damage_to_generated_members_is_caught_and_mended(project):
    generator = random.Random(5)
    types = ["int", "double", "const char*", "const Box&", "unsigned long"]

    def member(name):
        operands = [f"{generator.choice(types)} p{at}" for at in range(generator.randrange(3))]
        tail = generator.choice(["", " const"]) + generator.choice(["", " noexcept"])
        return f"{generator.choice(types)} {name}({', '.join(operands)}){tail};"

    real = {f"member{at}": member(f"member{at}") for at in range(40)}
    shown = {name: member(name) for name in real}
    body = "\n".join(real.values())
    project.write({"ptodoc.toml": 'api.headers = ["box.hpp"]\n', "box.hpp": f"struct Box {{\n{body}\n}};\n"})
    project.write({f"Box/{name}.md": fence(text).encode() for name, text in shown.items()})
    found = [path for _, path, _ in project.findings("api")]
    assert found == sorted(f"Box/{name}.md" for name in real if shown[name] != real[name])
    project.run("check", "--select", "api", "--fix")
    assert {name: project.read(f"Box/{name}.md") for name in real} == {n: fence(t) for n, t in real.items()}


def test_a_guide_may_stop_short_of_defaults_but_the_functions_own_page_may_not(library):
    short = fence("int trim(int from);")
    pages = {"Path/trim.md": f"# geo::Path::trim\n\n{short}", "guide.md": f"# Path\n\n{short}"}
    assert messages(library, pages) == [
        ("Path/trim.md", "Path::trim: the operand `int to = 16` is missing"),
        ("guide.md", "the page does not show that Path::trim also takes `int to = 16`"),
    ]
    assert [rule for rule, _, _ in library.findings("api/signature-mismatch,api/missing-overload")] == [
        "api/signature-mismatch",
        "api/missing-overload",
    ]
    library.run("check", "--select", "api", "--fix")
    assert library.read("guide.md") == f"# Path\n\n{fence('int trim(int from, int to = 16);')}"


TEMPLATES = """
namespace geo {
template <typename T> struct traits { using value_type = T; using reference = T&; };
template <typename Char> struct basic_text {};
using text = basic_text<char>;
template <typename Item> class Grid {
public:
    using value_type = typename traits<Item>::value_type;
    using reference = typename traits<Item>::reference;
    value_type take(reference slot);
    const Item& front() const;
    template <typename... Sizes> void resize(int first, Sizes... rest);
    template <typename Char> void print(std::basic_ostream<Char>& out);
    int save(int file);
    friend bool operator==(const Grid& a, const Grid& b) { return true; }
};
int save(const text& name);
bool ends_with(const text& source, const text& suffix);
enum class Join { Miter, Round };
}
"""


def test_what_may_be_another_spelling_of_a_template_is_no_error(library):
    library.write({"geo.hpp": f"#include <iosfwd>\n{TEMPLATES}"})
    members = [
        "Item take(Item& slot);",
        "const text& front() const;",
        "void resize(int size1 ... int sizeN, bool keep);",
        "void print(std::ostream& out);",
        "template <typename Item>\nbool operator==(const Grid<Item>& a, const Grid<Item>& b);",
    ]
    pages = {f"{at}.md": f"# geo::Grid\n\n{fence(code)}" for at, code in enumerate(members)}
    pages["query.md"] = "# ends_with\n\n```\nboolean ends_with(string source, string suffix)\n```\n"
    pages["versions.md"] = fence("enum class Join { Miter, Bevel };\nenum class Join { Miter, Round };")
    pages["wrong.md"] = f"# geo::Grid\n\n{fence('Item take(int slot);')}"
    assert messages(library, pages) == [
        ("wrong.md", "Grid::take: the operand `int slot` is `reference slot` in the header")
    ]


def test_members_in_a_fence_tell_that_a_free_functions_namesake_is_a_member(library):
    library.write({"geo.hpp": f"#include <iosfwd>\n{TEMPLATES}"})
    pages = {"guide.md": fence("const Item& front() const;\nint save();"), "own.md": fence("int save();")}
    pages["pair.md"] = fence("int save(int file);\nint save(int, int);")
    assert messages(library, pages) == [
        ("guide.md", "Grid::save: the operand `int file` is missing"),
        ("pair.md", "Grid::save: the nearest overload has no operand `int`"),
    ]


MIXINS = """
namespace geo {
struct S {};
struct Reader {};
struct Hook { static void start(int step) noexcept; };
struct rewind {};
struct Timer { void begin(); };
namespace detail {
template <typename Source> struct Named { using source_t = Source; void rename(Source to); int id() const; };
template <typename Base> struct Counted : Base { int count() const; };
struct Plain { using unit_t = int; int scale() const; };
struct Clock { const char* begin() const; void rewind(); };
struct Buffer { template <typename... Rest> Buffer(int size, Rest... rest); };
}
struct File : detail::Named<const char*> {};
struct Ruler : detail::Plain {};
template <typename T> struct Record { using clause = T*; template <typename R> using action = R; };
}
"""


def test_what_rests_on_a_guess_is_no_error(library):
    library.write({"geo.hpp": MIXINS})
    pages = {
        "inherited.md": fence(
            "struct File {\n  using source_t = const char*;\n  void rename(const char* to);\n};"
        ),
        "comment.md": fence(
            "template <typename T>\nstruct Record {\n  using clause = // what it takes\n\n"
            "  template <typename R>\n  using action = // an action\n};"
        ),
        "contract.md": "# Hook\n\nA hook has to implement the following.\n\n"
        + fence("static void start(int step);"),
        "interface.md": fence("const char* begin() const noexcept;\nvoid rewind();"),
        "internal.md": fence("class Buffer {\npublic:\n  Buffer(int size);\n};"),
        "letter.md": "It calls `S::success()`.\n",
        "parameter.md": fence("template <typename Reader> struct Own;") + "\nIt calls `Reader::peek()`.\n",
        "wrong-alias.md": fence("struct Ruler {\n  using unit_t = double;\n};"),
        "wrong-call.md": "It calls `Reader::peek()`, then `geo::S::success()`.\n",
        "wrong-member.md": fence("struct File {\n  double id() const;\n};"),
    }
    assert messages(library, pages) == [
        ("wrong-alias.md", "Plain::unit_t is not defined like this: its type is `int`, not `double`"),
        ("wrong-call.md", "geo::Reader declares no peek"),
        ("wrong-call.md", "geo::S declares no success"),
        ("wrong-member.md", "Named::id: it returns `int`, not `double`"),
    ]


def test_a_fix_is_unsafe_where_only_a_heading_tells_the_class(library):
    code = fence("static void start(int step);")
    library.write({"geo.hpp": MIXINS, "a.md": f"# Hook\n\n{code}", "b.md": f"# Hook::start\n\n{code}"})
    findings = library.report("--select", "api/signature-mismatch")["findings"]
    assert [(f["path"], f["fix"]) for f in findings] == [("a.md", "unsafe"), ("b.md", "safe")]
