import itertools
import json
import random

import pytest

from ptodoc.readers.cpp.functions.conditions import Junction, negated, parse, spelled
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.functions.printed import read_program

CONFIG = 'extends = "pto"\n[api]\nheaders = ["ops.hpp"]\n'
HEADER = """\
#include <cassert>
#include <cstdlib>
#include <type_traits>
#define PTO_INST inline
#define CHECK(c, m) do { if (!(c)) { report(m); std::abort(); } } while (0)
namespace pto {
void report(const char*);
enum class Loc { Vec, Mat };
enum class Mode { Fast, Exact };
constexpr int BLOCK = 32;
template <class T, class... Ts> constexpr bool one_of = (std::is_same_v<T, Ts> || ...);
template <class T> constexpr bool is_vector() { return T::Loc == Loc::Vec; }
template <class... E> void wait_all(E&...) { static_assert(sizeof...(E) < 9); }
%s
template <Mode mode, class TileD, class TileS> void TFOO_IMPL(TileD& d, TileS& s) {
%s
}
template <Mode mode, class TileDst, class TileSrc, class... E>
PTO_INST void TFOO(TileDst& dst, TileSrc& src, E&... e) { wait_all(e...); TFOO_IMPL<mode>(dst, src); }
}
"""


def contract(project, body, helpers=""):
    project.write({"ptodoc.toml": CONFIG, "ops.hpp": (HEADER % (helpers, body)).encode()})
    (found,) = project.get(contracts_of, "default", "pto::TFOO")
    return found


def told(found):
    return [
        ("" if each.certain else "maybe ") + " if ".join([each.condition, *each.guards])
        for each in found.constraints
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("static_assert(TileD::isRowMajor && !TileS::isRowMajor);", ["dst::isRowMajor", "!src::isRowMajor"]),
        ("using T = typename TileS::DType; static_assert(one_of<T, int, float>);",
         ["src::DType == int || src::DType == float"]),
        ("static_assert(is_vector<TileS>());", ["src::Loc == Loc::Vec"]),
        ("static_assert(TileD::Cols == BLOCK);", ["dst::Cols == 32"]),
        ('unsigned n = s.GetValidRow(); CHECK(n == d.GetValidRow(), "rows");',
         ["dst.GetValidRow() == src.GetValidRow()"]),
        ("assert(d.GetValidCol() > 0 && \"empty\");", ["dst.GetValidCol() > 0"]),
        ("int n = d.GetValidRow(); n += 1; assert(n < s.GetValidRow());", ["src.GetValidRow() > $n"]),
        ("if constexpr (mode == Mode::Exact) { static_assert(TileD::Rows == 1); }",
         ["dst::Rows == 1 if mode == Mode::Exact"]),
        ("if (d.GetValidRow() > 1) { static_assert(TileD::Rows == 1); }", ["dst::Rows == 1"]),
        ("if (d.GetValidRow() == 0) return; assert(s.GetValidRow() == 1);",
         ["src.GetValidRow() == 1 if dst.GetValidRow() != 0"]),
        ("if constexpr (mode == Mode::Fast) static_assert(TileD::Rows == 1); else static_assert(TileD::Rows == 1);",
         ["dst::Rows == 1"]),
        ("if constexpr (TileD::Loc == Loc::Vec) {} else if constexpr (TileD::Loc == Loc::Mat) {} "
         "else { static_assert(sizeof(TileD) == 0); }",
         ["dst::Loc == Loc::Vec || dst::Loc == Loc::Mat"]),
        ("for (int i = 0; i < 2; ++i) assert(d.GetValidRow() > 1);", ["maybe dst.GetValidRow() > 1"]),
        ("auto f = [&](int r) { if (r) return; }; assert(d.GetValidRow() > 1);", ["dst.GetValidRow() > 1"]),
        ("#if 0\nstatic_assert(TileD::Rows == 1);\n#endif", []),
    ],
)  # fmt: skip
def test_assertions_are_told_in_terms_of_the_operands(project, body, expected):
    assert told(contract(project, body)) == expected


ROWS = "{ static_assert(A::Rows == 1); }\n"
COLS = "{ static_assert(A::Cols == 1); }\n"


@pytest.mark.parametrize(
    ("helpers", "call", "expected"),
    [
        (f"template <class A> void f(const A& a) {ROWS}", "f(s);", ["src::Rows == 1"]),
        (f"template <class A> void f() {ROWS} template <class A, class B> void f() {COLS}", "f<TileS>();",
         ["src::Rows == 1"]),
        (f"template <class A, int n> void f() {ROWS} template <class A, Mode m> void f() {COLS}",
         "f<TileS, mode>();", ["src::Cols == 1"]),
        (f"template <class A> void f(A& a, int) {ROWS} template <class A> void f(A& a, void*) {COLS}",
         "f(s, d.data());", ["maybe src::Rows == 1", "maybe src::Cols == 1"]),
        (f"template <class A> struct Op {{ static void run() {ROWS} }};", "Op<TileD>::run();", ["dst::Rows == 1"]),
        ("template <Mode m, class A> void f() { if constexpr (m == Mode::Fast) static_assert(A::Rows == 1); }",
         "f<Mode::Exact, TileD>(); f<Mode::Fast, TileS>();", ["src::Rows == 1"]),
        (f"namespace inner {{ template <class A> void f(A& a) {ROWS} }}", "f(s);", ["src::Rows == 1"]),
        ("template <class A> void f(A& a) { static_assert(A::Rows == 1); f(a); }", "f(d);", ["dst::Rows == 1"]),
    ],
)  # fmt: skip
def test_calls_are_followed_to_the_overloads_that_they_fit(project, helpers, call, expected):
    assert told(contract(project, call, helpers)) == expected


def test_each_assertion_has_its_aspect_time_line_and_message(project):
    body = """\
static_assert(std::is_same<typename TileS::DType, typename TileD::DType>::value, "one type");
static_assert(sizeof(typename TileD::DType) == 2 || sizeof(typename TileD::DType) == 4);
CHECK(s.GetValidRow() <= TileS::Rows,
      "too many");
assert(d.ready());"""
    found = contract(project, body)
    assert [(c.aspect, c.allowed, c.static, c.place.line) for c in found.constraints] == [
        ("same type", (), True, 16),
        ("size", ("2", "4"), True, 17),
        ("valid region", (), False, 18),
        ("", (), False, 20),
    ]
    assert (found.operands, found.complete) == (("dst", "src"), True)


def test_an_op_may_assert_in_its_own_body(project):
    header = (
        "#define PTO_INST\ntemplate <class T> PTO_INST void TBAR(T& a) { static_assert(T::Rows == 1); }\n"
    )
    (found,) = project.write({"ptodoc.toml": CONFIG, "ops.hpp": header}).get(contracts_of, "default", "TBAR")
    assert told(found) == ["a::Rows == 1"]


def test_an_error_in_a_body_leaves_the_list_incomplete(project):
    assert not contract(project, "static_assert(unknown_trait_v<TileD>);").complete


def test_helpers_that_double_at_each_level_end_quickly(project):
    helpers = "template <class A, int n> void f0() { static_assert(A::Rows > n); }\n" + "".join(
        f"template <class A, int n> void f{i}() {{ f{i - 1}<A, n * 2>(); f{i - 1}<A, n * 2 + 1>(); }}\n"
        for i in range(1, 30)
    )
    assert not contract(project, "f29<TileD, 1>();", helpers).complete


def random_condition(rng, depth):
    """As C++ and as Python."""
    if not depth:
        text = f"{rng.choice('abc')} {rng.choice(['==', '!=', '<', '>='])} {rng.choice('abc012')}"
        return text, text
    (a, x), (b, y) = random_condition(rng, depth - 1), random_condition(rng, rng.randrange(depth))
    cpp, python = rng.choice(
        [("({}) && ({})", "({}) and ({})"), ("({}) || ({})", "({}) or ({})"), ("!({})", "not ({})")]
    )
    return cpp.format(a, b), python.format(x, y)


def value_of(condition, values):
    if isinstance(condition, Junction):
        return (all if condition.word == "&&" else any)(value_of(part, values) for part in condition.parts)
    return condition if isinstance(condition, bool) else eval(" ".join(condition), dict(values))


def test_the_normal_form_keeps_a_conditions_meaning():
    rng = random.Random(0)
    for _ in range(60):
        cpp, python = random_condition(rng, 3)
        condition = parse(cpp)
        assert parse(spelled(condition)) == condition == negated(negated(condition))
        for numbers in itertools.product(range(3), repeat=3):
            values = dict(zip("abc", numbers, strict=True))
            assert value_of(condition, values) == eval(python, dict(values)), cpp


def test_show_lists_the_assertions(project):
    body = "static_assert(one_of<typename TileD::DType, int, float>);\nif (mode == Mode::Fast) assert(s.ready());"
    contract(project, body)
    (shown,) = json.loads(project.run("show", "TFOO", "--format", "json").stdout)["ops"]
    assert [(item["text"], item["line"]) for item in shown["links"]["constraints"]] == [
        ("default: dst::DType is one of int, float", 16),
        ("default: src.ready() (at run time; if mode == Mode::Fast)", 17),
    ]


def test_an_edit_of_one_function_walks_only_the_ops_that_reach_it(project, monkeypatch):
    other = "template <class T> PTO_INST void TBAR(T& t) { static_assert(T::Rows == 1); }"
    contract(project, "static_assert(TileD::Rows == 2);", other)
    before = project.get(contracts_of, "default", "pto::TBAR")
    assert told(contract(project, "static_assert(TileD::Rows == 3);", other)) == ["dst::Rows == 3"]
    monkeypatch.delattr(contracts_of, "derive")
    assert project.get(contracts_of, "default", "pto::TBAR") == before


def test_a_message_with_the_files_name_is_the_same_in_any_checkout(scratch):
    checkouts = [scratch("one"), scratch("other")]
    for each in checkouts:
        contract(each, 'static_assert(TileD::Rows == 2, "See " __FILE__);')
    assert checkouts[0].get(read_program, "default") == checkouts[1].get(read_program, "default")


def test_a_call_in_the_condition_of_an_if_is_followed(project):
    helper = "template <class T> bool ready(T& t) { static_assert(T::Rows == 1); return true; }"
    assert told(contract(project, "if (!ready(d)) { return; }", helper)) == ["dst::Rows == 1"]
