"""With the `library` preset, a name, call or example counts only if something ties it to the project."""

import pytest

FILES = {
    "ptodoc.toml": """
        extends = "library"
        api.headers = ["include/net/net.hpp", "include/net/clock.hpp"]
        api.include = ["include"]
        names.marks = ["net"]
        rules."api/missing-page" = "off"
    """,
    "include/net/net.hpp": """
        #pragma once
        #define NET_CONFIG_TLS 0
        namespace net {
        struct Socket { void shutdown(int how); };
        struct Timer { Timer(int ticks, int slack); void cancel(); };
        int write(Socket& socket, int byte);
        #ifdef NET_PROXY
        int tunnel();
        #endif
        }
    """,
    "include/net/clock.hpp": "#pragma once\n",
    "include/net/version.hpp.in": "",
    "include/boost/net.hpp": "",
    "CMakeLists.txt": "option(NET_${protocol}_SKIP_TESTS OFF)\n",
    "src/flags.cpp": "int net_filter, sync_await, setup; std::condition_variable done;\n",
}


@pytest.fixture
def library(project):
    return project.write(FILES)


def judged(library, rules, text, page="guide.md"):
    """The lines of the findings, and of what is unchecked."""
    library.write({page: text.encode() + b"\n"})
    report = library.report("--select", rules, "--unchecked")
    return [each["line"] for each in report["findings"]], [each["line"] for each in report["unchecked"]]


@pytest.mark.parametrize(
    "text",
    [
        "Like `ReadFileEx` on Windows.",
        "```cpp\nother::sync_wait(task);\n```",
        "Set `NET_UDP_SKIP_TESTS` to skip them.",
        "Set `NET_FILTER` in the environment.",
        "Add a `NET_CONFIG` option like `NET_CONFIG_TLS`.",
        "## Migrating from 1.x\n\nDelete `NET_MAIN`.",
    ],
)
def test_a_name_that_may_be_anyones_is_unchecked(library, text):
    found, unchecked = judged(library, "name", text)
    assert (found, len(unchecked)) == ([], 1)


@pytest.mark.parametrize(
    "text",
    ["Define `NET_TRACE`.", "Call `shutdwon()`.", "`net::Timre`"],
)
def test_a_name_that_is_tied_to_the_project_is_reported(library, text):
    assert judged(library, "name", text) == ([1], [])


def test_an_examples_helper_is_not_respelled_as_a_word_from_elsewhere(library):
    assert judged(library, "name", "```cpp\nset_up();\nshut_down();\n```")[0] == [3]


def test_a_call_is_the_librarys_if_it_says_so(library):
    code = "```cpp\nwrite(file, data, size);\nnet::write(file, data, size);\n```\n\nSee `net::write(socket)`."
    assert judged(library, "api/bad-call", code) == ([3], [2, 6])
    assert judged(library, "api/bad-call", "```cpp\nusing namespace net;\nwrite(1);\n```") == ([3], [])


def test_an_example_may_have_a_function_or_a_class_of_its_own(library):
    own = "int write(int byte);\nwrite(1);\n```\n\n```cpp\nstruct Timer {\n  Timer(int ticks) {}\n  void cancel() {}\n};"
    assert judged(library, "api", f"```cpp\n{own}\n```")[0] == []
    assert judged(library, "api", "```cpp\nstruct Timer {\n  Timer(int ticks);\n};\n```")[0] == [3]


@pytest.mark.parametrize("path", ["migrate-v1-to-v2.md", "WIP.md"])
def test_a_migration_guide_or_a_plan_may_show_another_api(library, path):
    assert judged(library, "api", "```cpp\nnet::write(1);\n```", path) == ([], [2])


@pytest.mark.parametrize(
    ("code", "is_fault"),
    [
        ("void run(Socket& socket) {}", False),
        ("int main() { return work(); }", False),
        ("int main() { return net::tunnel(); }", False),
        ("#include <boost/test.hpp>\nint main() {}", False),
        ("#include <net/other/test.hpp>\nint main() {}", False),
        ("#include <net/NAME.hpp>\nint main() {}", False),
        ("#include <net/version.hpp>\nint main() {}", False),
        ("void run() { int count = <your number>; }", False),
        ("int main() {\n  net::Timer timer(1, 2);", False),
        ("int main() { int count = nullptr; }", True),
        ("int main() { net::Timer timer(1, 2); Socket socket; }", True),
        ("void run(net::Socket& socket) { socket.close(); }", True),
        ("#include <net/timers.hpp>\nint main() {}", True),
    ],
)
def test_an_example_fails_only_for_what_it_shows(library, code, is_fault):
    found, unchecked = judged(library, "example", f"```cpp\n#include <net/net.hpp>\n{code}\n```")
    assert (found, unchecked) == (([3], []) if is_fault else ([], [1]))


SHAPES = """
    #pragma once
    #define NET_DISPATCH(name) struct name {}
    namespace net {
    namespace detail { struct Cursor { Cursor(int at); }; template <class T> concept Small = true; }
    namespace dimension { struct length {}; }
    inline namespace length { struct meters {}; }
    namespace hooks { void invoke(); }
    inline constexpr auto invoke = [](int) {};
    enum class type { text };
    template <int Size> struct Buffer {};
    using Length = Buffer<1>;
    struct Pool {
      using iterator = detail::Cursor;
      template <detail::Small T> using Slot = Buffer<sizeof(T)>;
      detail::Cursor begin();
      void take(Buffer<1> into);
      void put(int value);
      void put(double value);
      int size(bool exact);
    };
    }
"""


@pytest.mark.parametrize(
    ("code", "is_fault"),
    [
        (
            "struct Pool { template <class T> using Slot = Buffer</* see below */>; int size(bool exact); };",
            False,
        ),
        ("struct Pool { unspecified begin(); };", False),
        ("struct Pool { void take(AnyContainer into); };", False),
        ("struct Pool { void put(long number); };", False),
        ("struct Pool { long size(bool exact); };", True),
        ("#define NET_DISPATCH // see below", False),
        ("using Length = Buffer<2>;", False),
        ("namespace net { using Length = Buffer<2>; }", True),
        ("auto a = net::length::meters();", False),
        ("net::invoke(1);", False),
        ("net::foo();", False),
        ("net::Pool pool; pool.put_...(1);", False),
        ("struct Pool { void take(const Buffer<1>& into); };", False),
        ("struct Pool { void take(Buffer<1>& into); };", True),
        ("struct Pool { int size(bool exact) NET_NOEXCEPT; };", False),
        ("namespace net { template <int Size, int Step> struct Buffer; }", False),
        ("net::hooks::invoke()->run(1)", False),
        ("struct Pool { static int size(bool exact) const; };", True),
        ("bind(&type::member);", False),
        ("auto a = net::type::member;", True),
        ("namespace net { struct Extension {}; }\nnet::Extension extension;", False),
    ],
)
def test_code_is_wrong_only_if_it_is_plain_what_it_means(library, code, is_fault):
    library.write({"include/net/net.hpp": SHAPES})
    assert judged(library, "api,name", f"```cpp\n{code}\n```")[0] == [2] * is_fault


def test_a_path_is_the_projects_if_it_was_moved_or_lies_deep(library):
    text = "`src/main.cpp`\n\n`src/tool`\n\n`src/flag.cpp`\n\n`net/custom.hpp`\n\n`demos/echo/server.cpp`"
    assert judged(library.write({"demos/a.cpp": ""}), "link", text) == ([5, 9], [1, 3, 7])


def test_a_script_may_make_a_download_of_the_site(library):
    library.write({"mkdocs.yml": "site_name: net\n", "tools/pack.py": 'open("net_all.hpp", "w")\n'})
    assert judged(library, "link", "[a](net_all.hpp)\n\n[b](net_few.hpp)", "docs/index.md") == ([3], [1])


def test_a_folder_that_lacks_several_headers_is_shared_with_a_dependency(library):
    library.write({"include/net/clock.hpp": "#include <net/base/span.hpp>\n"})
    assert library.findings("api/header-error") == [("api/header-error", "include/net/clock.hpp", 1)]
    library.write({"include/net/clock.hpp": "#include <net/base/span.hpp>\n#include <net/base/text.hpp>\n"})
    assert library.findings("api/header-error") == []


def test_a_twin_may_have_a_translated_file_name(library):
    pages = ("docs/en/a.md", "docs/zh/a.md", "docs/en/sockets.md")
    library.write(dict.fromkeys(pages, "# A\n"))
    assert library.findings("parity/missing-page") == [("parity/missing-page", "docs/en/sockets.md", 1)]
    assert library.write({"docs/zh/套接字.md": "# A\n"}).findings("parity/missing-page") == []


def test_an_authors_namespace_may_hold_other_libraries(library):
    library.write({"include/net/net.hpp": "namespace acme::net { void open(); }\n"})
    assert judged(library, "api,name", "```cpp\nacme::Log log = acme::log();\nacme::net::close();\n```")[
        0
    ] == [3]


def test_a_header_may_count_on_a_macro_that_a_later_one_defines(library):
    library.write({"include/net/net.hpp": "struct A {\n  ~A() NET_THROWS\n  {}\n};\n"})
    assert library.write({"include/net/clock.hpp": "#define NET_THROWS\n"}).findings("api/header-error") == []


def test_a_page_whose_anchors_mostly_fail_is_for_another_renderer(library):
    links = [f"[{name}](#{name})" for name in ("Open", "Close", "Read", "Write")]
    assert judged(library, "link", "\n".join(links[:3])) == ([1, 2, 3], [])
    assert judged(library, "link", "\n".join([*links, "[Gone](gone.md)"])) == ([5], [1, 2, 3, 4])
    assert judged(library, "link", "###Open\n\n[Open](#open)") == ([], [3])


def test_a_script_may_fill_in_an_address_or_move_a_page(library):
    text = "[a]($repo/src)\n[](TOC_BEGIN)\n[b](src/flags.cpp)\n[c](src/gone.cpp)\n[d](api.html)"
    assert judged(library, "link", text, "tools/readme-template.md") == ([4], [1, 2, 3, 5])


def test_an_alias_may_be_another_type_on_another_platform(library):
    header = "#ifdef _WIN32\nusing letter = wchar_t;\n#else\nusing letter = char;\n#endif\n"
    library.write({"include/net/net.hpp": header + "struct Log { void add(letter mark); };\n"})
    assert judged(library, "api", "```cpp\nvoid Log::add(wchar_t mark);\n```") == ([], [2])


def test_a_variable_may_have_the_name_of_a_function(library):
    page = "# Timer cancel\n\n```cpp\nTimer cancel(ticks, slack);\n```"
    assert judged(library, "api", page) == ([], [4])


def test_a_functions_page_need_not_show_a_namesake_from_another_header(library):
    library.write({"include/net/clock.hpp": "namespace net { int write(double seconds); }\n"})
    library.replace("ptodoc.toml", "api.include", 'api.op-pages = ["write.md"]\napi.include')
    page = "# write\n\n```cpp\nint write(Socket& socket, int byte);\n```"
    assert judged(library, "api", page, "write.md") == ([], [])
    library.replace("include/net/net.hpp", "int write(", "int write(Timer timer);\nint write(")
    assert judged(library, "api", page, "write.md") == ([4], [])
    assert library.report("--select", "api")["summary"]["safe_fixes"] == 0


def test_an_operator_is_exact_on_its_own_page(library):
    library.write({"include/net/net.hpp": "struct Port { friend bool operator<(Port a, Port b); };\n"})
    shown = "\n\n```cpp\nint operator<(Port a, Port b);\n```"
    assert judged(library, "api", f"# Sorting{shown}") == ([], [4])
    assert judged(library, "api", f"# Port::operator<{shown}") == ([4], [])


def test_the_page_of_a_class_may_simplify_its_constructors(library):
    page = "# Timer\n\n```cpp\nTimer(const int& ticks, int slack);\n```"
    assert judged(library, "api", page) == ([], [4])


def test_a_helper_is_no_backend(library):
    helper = 'template <class T> void save_impl(T) { static_assert(sizeof(T) == 0, "specialize it"); }\n'
    library.write(
        {"include/net/net.hpp": helper + "template <class T> void save(T value) { save_impl(value); }\n"}
    )
    assert library.report()["findings"] == []


@pytest.mark.parametrize(
    ("code", "is_fault"),
    [
        ("net::Socket socket;\nsocket.shutdown(1);", False),
        ("net::Socket socket;\nsocket.shutdown();", True),
        ("Socket* socket = open();\nsocket->shutdown(1, 2);", True),
        ("net::Socket socket;\nsocket.shutdown(pick<1, 2>({3, 4}));", False),
        ("net::Socket socket;\nsocket.shutdown(/* how */);", False),
        ("other::Socket socket;\nsocket.shutdown();", False),
        ("auto socket = open();\nsocket.shutdown();", False),
        ("struct Socket { void shutdown() {} }; Socket socket;\nsocket.shutdown();", False),
    ],
)
def test_a_call_on_a_declared_variable_has_to_fit_the_member(library, code, is_fault):
    assert judged(library, "api/bad-call", f"```cpp\n{code}\n```")[0] == [3] * is_fault


CELL = """
    struct Day {}; struct Hour {}; struct DayStyle {}; struct HourStyle {};
    struct Cell {
      void set(const Day& value, DayStyle style);
      void set(const Hour& value, HourStyle style);
    };
"""


@pytest.mark.parametrize(
    ("code", "is_fault"),
    [
        ("void set(const Hour& value, DayStyle style);", True),
        ("void set(Hour value, HourStyle style);", False),
    ],
)
def test_a_member_under_the_name_of_its_class_has_to_fit_an_overload(library, code, is_fault):
    library.write({"include/net/net.hpp": CELL})
    assert judged(library, "api", f"# Cell\n\n```cpp\n{code}\n```")[0] == [4] * is_fault


def test_a_template_that_runs_away_on_a_damaged_class_does_not_end_the_check(library):
    header = """
        #include <vendor/codec.h>
        template <class T, class... Fields> constexpr int count() {
          if constexpr (requires { T{Fields{}...}.codec; }) return sizeof...(Fields);
          else return count<T, Fields..., int, int, int, int, int, int, int, int, int, int, int, int>();
        }
        struct Options { vendor::Codec codec; };
        inline int fields() { return count<Options>(); }
    """
    library.write({"include/net/clock.hpp": header})
    text = "```cpp\n#include <net/net.hpp>\nint main() { net::Timer timer(1, 2); }\n```"
    assert judged(library, "example", text) == ([], [])


def test_a_label_may_date_the_fences_below_it(library):
    fence = "```cpp\nnet::write(1);\n```\n"
    assert judged(library, "api", f"Before: `2.1`\n{fence}{fence}From: `2.1`\n{fence}") == ([10], [3, 6])


@pytest.mark.parametrize(
    ("heading", "fields", "expected"),
    [
        ("Usage", "long verb;", ([], [4])),
        ("Request", "long verb;", ([4], [4])),
        ("Usage", "long verb; int path; int body;", ([4], [4])),
        ("Request", "int verb; int path; int body;", ([], [4])),
        ("Request", "int verb; int path; int body; int port;", ([], [])),
    ],
)
def test_a_listing_of_data_may_be_the_readers_own_or_abridged(library, heading, fields, expected):
    library.write({"include/net/net.hpp": "struct Request { int verb; int path; int body; int port; };\n"})
    found, unchecked = judged(library, "api", f"# {heading}\n\n```cpp\nstruct Request {{ {fields} }};\n```")
    assert (found, sorted(set(unchecked))) == expected


OPTIONAL = """
    #pragma once
    namespace net {
    struct Log {
      void put(int value);
      void flush();
    #ifdef NET_HAS_FORMAT
      void operator()(const char* format) { flush(); }
      void put(const char* format, int value);
    #endif
    };
    void emit(int value);
    void emit(double value);
    #ifdef NET_HAS_FORMAT
    void emit(const char* format, int value);
    #endif
    void drop(int value);
    }
"""


@pytest.mark.parametrize(
    ("code", "is_fault"),
    [
        ('net::Log log; log("a");', False),
        ('net::emit("a", 1);', False),
        ('struct Sink {} sink; sink("a");', True),
        ("net::Log log; log[1];", True),
        ('net::drop("a", 1);', True),
    ],
)
def test_an_example_may_use_an_overload_that_is_switched_off(library, code, is_fault):
    library.write({"include/net/net.hpp": OPTIONAL})
    text = f"```cpp\n#include <net/net.hpp>\nint main() {{ {code} }}\n```"
    assert judged(library, "example", text) == (([3], []) if is_fault else ([], [1]))


def test_a_member_is_not_held_to_its_namesake_in_another_class(library):
    router = "struct Router { void post_later(int route); };\n"
    client = "#ifdef NET_CLIENT\nstruct Client { int post_later(char* url, int body); };\n#endif\n"
    page = "# Requests\n\n```cpp\nint post_later(char* url, int body);\n```"
    assert judged(library.write({"include/net/net.hpp": router}), "api", page) == ([4], [])
    assert judged(library.write({"include/net/net.hpp": router + client}), "api", page) == ([], [4])


def test_a_static_member_is_not_held_to_a_free_function(library):
    library.write({"include/net/net.hpp": "namespace net { bool needs_key(int key); }\n"})
    assert judged(library, "api", "```cpp\nbool needs_key(int key, bool weak);\n```") == ([2], [])
    assert judged(library, "api", "```cpp\nstatic bool needs_key(int key, bool weak);\n```") == ([], [2])


def test_a_value_may_belong_to_another_enum_in_its_row(library):
    library.write({"include/net/net.hpp": "enum class Fault { lost, late };\n"})
    table = "| Ours | Theirs | Value |\n|-|-|-|\n| `Fault::lost` | {} | 7 |\n| `Fault::late` | {} | 1 |"
    assert judged(library, "api", table.format("a", "b")) == ([3], [])
    assert judged(library, "api", table.format("`Rpc::gone`", "`Rpc::slow`")) == ([], [3])


def test_a_literal_with_a_unit_is_not_compared_with_a_number(library):
    header = "struct Span { Span(int); };\nstruct Limits { Span wait{Span{30}}; };\n"
    page = "```cpp\nstruct Limits { Span wait{30s}; };\n```"
    assert judged(library.write({"include/net/net.hpp": header}), "api", page) == ([], [2])


@pytest.mark.parametrize(("title", "expected"), [("Guide {#guide}", ([], [3])), ("Guide", ([3], []))])
def test_a_page_for_doxygen_may_link_to_a_label_of_another(library, title, expected):
    library.write({"Doxyfile": ""})
    assert judged(library, "link", f"# {title}\n\nSee [sockets](#sockets).") == expected


@pytest.mark.parametrize(("more", "lines"), [("", [1]), ("\n\n# Timers", [])])
def test_the_first_of_several_top_headings_is_no_title(library, more, lines):
    library.replace("ptodoc.toml", "api.include", 'api.macro = "NET_API"\napi.include')
    library.replace("include/net/net.hpp", "int write(", "NET_API int write(")
    library.write({"include/net/clock.hpp": "namespace net { NET_API int now(); }\n"})
    assert judged(library, "api/missing-overload", f"# write\n\nIt sends a byte.{more}") == (lines, [])


@pytest.mark.parametrize(
    "text",
    [
        "```cpp\nusing namespace net;\nvoid run(Writer const& write) { write(1, 2, 3); }\n```",
        "Each writer is called as `write(1, 2, 3)`.",
        "```cpp\ndetail::some_helper(x);\n```",
        "They are explained in chapter 01 in details:\n\n- Sockets\n- Timers",
    ],
)
def test_a_marked_function_or_a_private_namespace_is_not_meant_by_every_namesake(library, text):
    library.replace("ptodoc.toml", "api.include", 'api.macro = "NET_API"\napi.include')
    library.replace(
        "include/net/net.hpp", "int write(", "namespace detail { struct Pool; }\nNET_API int write("
    )
    library.write({"include/net/clock.hpp": "namespace net { NET_API int now(); }\n"})
    assert judged(library, "api,name/unknown", text)[0] == []


@pytest.mark.parametrize(("result", "lines"), [("Writer", []), ("int", [4])])
def test_a_functions_page_may_declare_a_variable_of_its_name(library, result, lines):
    page = f"# write\n\n```cpp\n{result} write(stream);\n```"
    assert judged(library, "api/signature-mismatch", page, "write.md")[0] == lines


def test_a_class_may_include_its_members_under_a_condition(library):
    library.replace(
        "include/net/net.hpp", "void cancel();", '\n#ifdef NET_NEW\n#include "more.hpp"\n#endif\n'
    )
    library.write({"include/net/more.hpp": "void restart();\n"})
    assert judged(library, "name/unknown", "`net::Timer::restart()`\n\n`net::Timer::rewind()`") == ([3], [1])


@pytest.mark.parametrize(("header", "lines"), [("rpcpp/rpcpp.h", []), ("net/net.hpp", [3])])
def test_a_namespace_that_the_library_opens_may_be_that_of_an_included_one(library, header, lines):
    library.write({"include/net/clock.hpp": "namespace rpc { struct Adapter {}; }\n"})
    page = f"```cpp\n#include <{header}>\nauto channel = rpc::connect();\n```"
    assert judged(library, "api/undeclared-op", page)[0] == lines


def test_a_name_that_a_later_standard_made_a_keyword_is_no_error(library):
    library.write({"include/net/clock.hpp": "namespace net::concept { struct Clock {}; }\n"})
    assert library.findings("api/header-error") == []


def test_words_may_stand_for_template_parameters(library):
    library.write({"include/net/clock.hpp": "namespace net { template <class T> T wrap(T value); }\n"})
    page = "# wrap\n\n```cpp\ntemplate <template arguments>\nT wrap(T value);\n```"
    assert judged(library, "api/signature-mismatch,api/missing-overload", page) == ([], [5])


@pytest.mark.parametrize(
    ("opening", "expected"),
    [("> Commit: [`0a1b2c3d`](https://example.org)", ([], [6])), ("Commit 2 bytes at a time.", ([6], []))],
)
def test_a_page_that_opens_with_a_commit_tells_of_that_one(library, opening, expected):
    assert judged(library, "api", f"# Notes\n\n{opening}\n\n```cpp\nnet::write(1);\n```") == expected
