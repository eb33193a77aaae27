import pytest

from ptodoc.model.api import spell
from ptodoc.model.finding import Place
from ptodoc.model.settings.api import ApiSettings
from ptodoc.readers.cpp.parser.libclang import tokenize
from ptodoc.readers.cpp.text.code import Code
from ptodoc.readers.cpp.text.declarations import read_function


def read(text, name=""):
    code = Code(tokenize(text))

    def locate(start, end):
        return Place("a.hpp", text.count("\n", 0, start) + 1)

    found = read_function(code, 0, locate, ApiSettings(macro="API"), code.words.index(name) if name else -1)
    return found and found[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int size() const noexcept;", ("int", "", "size", "const noexcept")),
        ("T&& take() && noexcept(sizeof(T) > 1);", ("T&&", "", "take", "&& noexcept?")),
        ("void f() noexcept(false) override;", ("void", "", "f", "")),
        ("explicit Path(int n) throw();", ("", "", "Path", "noexcept")),
        ("virtual ~Path() = default;", ("", "", "~Path", "")),
        (
            "template <class T> template <int N> T geo::Box<T>::get() const&;",
            ("T", "geo::Box", "get", "const &"),
        ),
        ("bool operator<(const A& a) const;", ("bool", "", "operator<", "const")),
        ("A& operator()(int i);", ("A&", "", "operator()", "")),
        ("A& operator [ ] (int i);", ("A&", "", "operator[]", "")),
        ("A& operator>>(A& a, int i);", ("A&", "", "operator>>", "")),
        ('A operator "" _a(const char* s);', ("A", "", 'operator""_a', "")),
        ("MY_EXPLICIT operator std::vector<int>() const;", ("", "", "operator std::vector<int>", "const")),
        ("void* operator new[](size_t n);", ("void*", "", "operator new[]", "")),
        ("template <int A, int B> API Flag<(A > B)> fold();", ("Flag<(A> B)>", "", "fold", "")),
        (
            "auto at(int i) const -> const typename M::value&;",
            ("const typename M::value&", "", "at", "const"),
        ),
        ("MY_NODISCARD MY_SINCE(3, f(x)) static Path MY_CALL make();", ("Path", "", "make", "")),
        (
            "[[nodiscard]] INTERNAL unsigned long count() MY_NOEXCEPT;",
            ("unsigned long", "", "count", "noexcept?"),
        ),
        ("int& front()\nconst int& front() const", ("int&", "", "front", "")),
        ("template <class T> enable_if_t<fits<T>, T> const& get();", ("T const&", "", "get", "")),
    ],
)
def test_a_declarator_is_taken_apart(text, expected):
    found = read(text)
    assert (spell(found.returns), found.namespace, found.name, " ".join(found.qualifiers)) == expected


def test_operands_are_named_wherever_the_name_stands():
    found = read(
        "void f(float (*step)(float sum, int), int (&lanes)[4], char b[2], void (*)(int n), int g(T t));"
    )
    assert [(operand.name, "".join(operand.type)) for operand in found.operands] == [
        ("step", "float(*)(float,int)"),
        ("lanes", "int(&)[4]"),
        ("b", "char[2]"),
        ("", "void(*)(int)"),
        ("g", "int(T)"),
    ]


def test_a_known_name_is_not_mistaken_for_a_macro_before_it():
    found = read("since(3) static int f(int a) = delete;", "f")
    assert (found.name, found.returns, found.specifiers) == ("f", ("int",), ("static", "delete"))


@pytest.mark.parametrize(
    "text", ["int a = f(1);", "return f(1);", "a.f(1);", "int f(int a;", "if (a) b();", ""]
)
def test_other_statements_declare_no_function(text):
    assert read(text) is None
