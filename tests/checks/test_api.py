import random

import pytest

HEADER = """
namespace pto {
enum class Mode { Up, Down };
void TSCALE_IMPL(int);

template <typename TileDst, typename TileSrc, typename... WaitEvents>
PTO_INST RecordEvent TSCALE(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar, WaitEvents&... events);

template <Mode How, typename Pipe, typename... WaitEvents>
PTO_INST RecordEvent TDROP(Pipe& pipe, WaitEvents&... events);

template <Mode How, typename Pipe, typename GlobalData, std::enable_if_t<is_global_v<GlobalData>, int> = 0>
PTO_INST void TDROP(Pipe& pipe, GlobalData& slot, int count = 1);
}
"""
HEAD = "template <typename TileDst, typename TileSrc, typename... WaitEvents>\n"
SCALE = f"{HEAD}PTO_INST RecordEvent TSCALE(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar, WaitEvents&... events);"
DROP = "template <Mode How, typename Pipe, typename... WaitEvents>\nPTO_INST RecordEvent TDROP(Pipe& pipe, WaitEvents&... events);"
DROP_SLOT = "template <Mode How, typename Pipe, typename GlobalData>\nPTO_INST void TDROP(Pipe& pipe, GlobalData& slot, int count = 1);"


def fence(code):
    return f"```cpp\n{code}\n```\n"


@pytest.fixture
def library(project):
    return project.write({"ptodoc.toml": 'extends = "pto"\napi.headers = ["ops.hpp"]\n', "ops.hpp": HEADER})


@pytest.fixture
def review(library):
    def messages(text, name="guide.md", ignore="api/missing-page"):
        library.write({name: text.encode()})
        findings = library.report("--select", "api", "--ignore", f"api/header-error,{ignore}")["findings"]
        return [f"{f['rule'][4:]} {f['line']}: {f['message']}" for f in findings]

    return messages


@pytest.mark.parametrize(
    "shown",
    [
        SCALE,
        SCALE.replace("& ", " &").replace("&... ", " &...").replace(", ", ",\n    "),
        SCALE.replace("TileDst", "D").replace("TileSrc", "S").replace("scalar", "factor"),
        SCALE.replace("<typename", "<class").replace("RecordEvent", "pto::RecordEvent"),
        SCALE.replace(HEAD, "").replace("PTO_INST ", ""),
        SCALE.replace("typename TileSrc::DType scalar, WaitEvents&... events", "..."),
        SCALE.replace("dst,", "dst, /* 结果 */"),
    ],
)
def test_another_spelling_is_the_same_signature(review, shown):
    assert review(fence(shown), "TSCALE.md") == []


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        (" src,", " src, TileSrc& more,", "the header has no operand `TileSrc& more`"),
        ("TileSrc& src, ", "", "the operand `TileSrc& src` is missing"),
        (
            "typename TileSrc::DType",
            "float",
            "the operand `float scalar` is `typename TileSrc::DType scalar` in the header",
        ),
        (
            "Events&...",
            "Events&&...",
            "the operand `WaitEvents&&... events` is `WaitEvents&... events` in the header",
        ),
        ("& dst, TileSrc& src", "& src, TileSrc& dst", "`src` stands where the header has `dst`"),
        ("RecordEvent", "void", "it returns `RecordEvent`, not `void`"),
        (", WaitEvents&... events", "", "the operand `WaitEvents&... events` is missing"),
    ],
)
def test_a_mismatch_is_named_once_and_fixed(review, library, old, new, difference):
    expected = f"signature-mismatch 3: TSCALE is not declared like this: {difference}"
    assert review(fence(SCALE.replace(old, new)), "TSCALE.md") == [expected]
    library.run("check", "--select", "api", "--fix")
    assert library.read("TSCALE.md") == fence(SCALE)


def test_defaults_heads_and_kinds_count(review):
    wrong = [
        DROP_SLOT.replace("= 1", "= 2"),
        DROP_SLOT.replace("Mode How, ", ""),
        DROP_SLOT.replace("GlobalData", "Tile"),
    ]
    assert [message.partition("this: ")[2] for message in review(fence("\n".join(wrong)))] == [
        "the operand `int count = 2` is `int count = 1` in the nearest overload",
        "the template parameter `Mode How` is missing",
        "the operand `Tile& slot` is `GlobalData& slot` in the nearest overload",
    ]


def test_a_synopsis_elsewhere_may_leave_out_the_events(review):
    assert (
        review(fence(SCALE.replace(", WaitEvents&... events", "").replace(", typename... WaitEvents", "")))
        == []
    )


def test_a_guess_between_overloads_is_unsafe_and_no_fix_drops_a_comment(library):
    vague = "PTO_INST void TDROP(Pipe& pipe, Tile& tile);"
    commented = SCALE.replace("RecordEvent", "/* 事件 */ void")
    library.write({"guide.md": fence(f"{vague}\n{commented}").encode()})
    assert [f["fix"] for f in library.report("--select", "api/signature-mismatch")["findings"]] == [
        "unsafe",
        None,
    ]


def test_a_missing_overload_is_added_inside_its_container(review, library):
    page = "!!! note\r\n" + "".join(f"    {line}\r\n" for line in fence(DROP).splitlines())
    assert review(page, "TDROP.md") == [
        "missing-overload 4: the page does not show TDROP<How>(pipe, slot, count)"
    ]
    library.run("check", "--select", "api", "--fix")
    fixed = library.read("TDROP.md")
    assert "\r\n\r\n    template <Mode How" in fixed
    assert "\n" not in fixed.replace("\r\n", "")
    assert review(fixed, "TDROP.md") == []


@pytest.mark.parametrize(
    "text",
    [
        "`TSCALE(dst, src, 2.0f)`, `TSCALE(dst, src, scalar, events...)`, `TSCALE(dst, src, k, e0, loadDone)`",
        "`TSCALE(...)`, `TSCALE(dst, ...)`, `TSCALE(NZ→ND)`, `TSCALE(NZ->ND)`, `y = TSCALE(x)`",
        "`TSCALE(<operands>)`",
        "`TSCALE()`, `TDROP(Pipe&, GlobalData&)` and `TDROP(pipe)`",
        "The overload `TDROP(Pipe&, GlobalData&, int, How)`",
        "There is no `TSCALE(dst, src)`.",
        "不存在 `TSCALE(dst, src)` 这种形式。",
        fence("// Wrong: no scalar\nTSCALE(dst, src);"),
        fence("TSCALE(dst,\n  src);  // compile error"),
        "## 错误示例\n\n" + fence("TSCALE(dst, src);"),
        fence("auto first = load();\nEvent<A, B> second;\nTSCALE(a, b, 1, first, second);"),
        fence("TSCALE_IMPL(dst, src);\nother::TSCALE(dst);\nqueue.TSCALE(dst);\nTORCH_CHECK(ok, 1);"),
        fence("PTO_INST void TMINE(Tile& dst) {}\nvoid f() { TMINE(dst); }"),
        "```python\nTSCALE(dst)\n```\n",
        fence("TCOMPUTE(dst, src);\nTOP(dst, src);\nVSCALED(a, b);\nTRY(load());"),
    ],
)
def test_calls_that_are_no_fault(review, text):
    assert review(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use `TSCALE(dst, src, scalar, src1)`.", "1: TSCALE takes 3 operands, this call passes 4"),
        ("`TSCALE(dst, src)` is a no-op here.", "1: TSCALE takes 3 operands, this call passes 2"),
        ("用 `TSCALE(dst, src)`。", "1: TSCALE takes 3 operands, this call passes 2"),
        ("`TSCALE(dst, src0, src1)`", "1: `scalar` of TSCALE is a scalar, this call passes `src1`"),
        (
            fence("using T = Tile<float>;\nT a, b;\nTSCALE(a, 2, b);"),
            "4: `src` of TSCALE is a tile, this call passes `2`",
        ),
        (
            fence("// Wrong\nTSCALE(a);\n// Right\nTSCALE(a, b);"),
            "5: TSCALE takes 3 operands, this call passes 2",
        ),
        (
            fence("auto tile = take(); TDROP<Mode::Up>(pipe, tile);"),
            "2: no overload fits: `slot` of TDROP is a global tensor, this call passes `tile`",
        ),
        (
            "| Call |\n|-|\n| `TDROP(pipe)` |",
            "3: no overload fits: TDROP needs its template arguments written out: TDROP<How>(...)",
        ),
    ],
)
def test_bad_calls(review, text, expected):
    assert review(text) == [f"bad-call {expected}"]


def test_a_bad_call_points_at_the_operand_in_code_points(library):
    library.write({"guide.md": "| 调用 |\n|-|\n| 中文 `TSCALE(dst, src, k, more)` |\n"})
    (finding,) = library.report("--select", "api/bad-call")["findings"]
    assert (finding["line"], finding["column"], finding["related"][0]["line"]) == (3, 27, 6)


def test_an_unknown_name_gets_a_suggestion_and_hides_no_overload(library):
    library.write({"TSCALE.md": fence(SCALE.replace("TSCALE", "TSCAL")).encode()})
    findings = library.report("--select", "api", "--ignore", "api/header-error,api/missing-page")["findings"]
    assert [(f["rule"], f["help"]) for f in findings] == [("api/undeclared-op", "Did you mean TSCALE?")]


@pytest.mark.parametrize(
    ("lead", "expected"),
    [
        ("", ["undeclared-op 6: TNEW is not declared in the API headers"]),
        ("<!-- ptodoc: planned -->", []),
        ("`TNEW` is not declared in `ops.hpp` yet.", []),
        (
            "<!-- ptodoc: planned --> Declared in `ops.hpp`:",
            ["undeclared-op 6: this shows TNEW from ops.hpp, which has no such op"],
        ),
    ],
)
def test_a_planned_op_may_show_a_signature_but_not_claim_the_header(review, lead, expected):
    assert review(f"# TNEW\n\n{lead}\n\n" + fence("PTO_INST void TNEW(Tile& dst);"), "TNEW.md") == expected


@pytest.mark.parametrize("name", ["TSACLE", "TSCALE_V2", "TDRP", "TDROP2"])
def test_a_slip_is_known_without_telling_operands(review, name):
    assert review(fence(f"{name}(a, b);")) == [f"undeclared-op 2: {name} is not declared in the API headers"]


def test_a_fence_without_a_language_is_read_if_it_has_the_macro(review):
    wrong = SCALE.replace("RecordEvent", "void")
    expected = "signature-mismatch 3: TSCALE is not declared like this: it returns `RecordEvent`, not `void`"
    assert review(f"```\n{wrong}\n```\n") == [expected]


def test_an_op_that_left_the_header_is_not_excused_by_a_copy_or_a_caller(review, library):
    gone = "PTO_INST void TGONE(Tile& dst);"
    config = 'extends = "pto"\napi.headers = ["ops.hpp"]\napi.targets.model.headers = ["copy.hpp"]\n'
    library.write({"ptodoc.toml": config, "copy.hpp": gone})
    assert review("`TGONE(dst)`") == ["undeclared-op 1: TGONE is not declared in the API headers"]
    library.write({"user.hpp": "void f(Tile& t) { TGONE(t); }"})
    expected = "undeclared-op 4: this shows TGONE from ops.hpp, which has no such op"
    assert review(f"Declared in `ops.hpp`:\n\n{fence(gone)}") == [expected]


def test_a_wrong_declaration_is_not_held_to_a_namesake(review, library):
    far = "template <typename T> PTO_INST void TSCALE(T& group, int root);"
    library.write({"ops.hpp": f"{HEADER}namespace pto::far {{ {far} }}"})
    assert review(fence(far)) == []
    (message,) = review(fence(far.replace("int root", "long root")))
    assert "TileSrc& src" in message


def test_an_enum_operand_may_go_by_its_type(review, library):
    shown = "PTO_INST void TPICK(Tile& dst, Mode how);"
    library.write({"ops.hpp": f"enum class Mode {{ Up }};\n{shown}"})
    assert review(f"{fence(shown)}\n## Inputs\n\n- `dst` is filled as `mode` says.", "TPICK.md") == []


def test_the_outputs_document_only_the_operands_that_they_are_about(review):
    page = f"{fence(SCALE)}\n## Inputs\n\n- `scalar` is a factor.\n\n## Outputs\n\n"
    assert review(page + "`dst` and `src` are swapped.", "TSCALE.md") == []
    assert review(page + "`dst` holds `src`, scaled.", "TSCALE.md") == [
        "operand-table 8: the operands listed for TSCALE lack `src`"
    ]


def test_a_bare_claim_speaks_of_the_op_in_the_title(review):
    expected = "undeclared-op 3: TNEW is said to be declared in ops.hpp, and is not"
    assert review("# pto.tnew\n\n声明于 `ops.hpp`。\n", "tnew_zh.md") == [expected]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["dst", "src", "scalar", "events..."], []),
        (["%input", "factor"], []),
        (["dst", "src", "src1", "scalar"], ["operand-table 12: TSCALE has no operand `src1`"]),
        (["dst", "src", "src1"], ["operand-table 12: TSCALE has no operand `src1`"]),
        (["src", "scalar"], ["operand-table 10: the operands listed for TSCALE lack `dst`"]),
        (["dst", "src"], ["operand-table 10: the operands listed for TSCALE lack `scalar`"]),
    ],
)
def test_operand_tables(review, names, expected):
    rows = "".join(f"| `{name}` | Text. |\n" for name in names)
    assert review(f"{fence(SCALE)}\n## 操作数\n\n| 名称 | 含义 |\n|-|-|\n{rows}", "TSCALE.md") == expected


@pytest.mark.parametrize(
    ("ssa", "dps", "expected"),
    [
        ("tscale %a, %k", "tscale ins(%a, %k, %tmp : t, f, t)", []),
        (
            "tscale %a, %k",
            "tscale ins(%a : t)",
            ["15: this DPS form of TSCALE has 2 operands and results, and its SSA form has 3"],
        ),
        ("tdrop %a, %k", "tscale ins(...)", ["9: this SSA form is of pto.tdrop, not of TSCALE"]),
        (
            "tscale ...",
            "tscale ins(%a, %k, %b)",
            ["15: this DPS form has 4 operands and results, and TSCALE takes at most 3"],
        ),
    ],
)
def test_assembly_forms(review, ssa, dps, expected):
    page = f"{fence(SCALE)}\n## SSA\n\n```text\n%d = pto.{ssa} : t\n```\n\n## DPS\n\n```text\npto.{dps}\nouts(%d : t)\n```\n"
    assert review(page, "TSCALE.md") == [f"ir-form {message}" for message in expected]


def test_a_page_may_be_named_after_a_mnemonic_that_is_not_the_ops_name(review):
    page = f"# TSCALE\n{fence(SCALE)}\n## SSA\n\n```\n%d = pto.ttscale %a, %k\n```\n"
    assert review(page, "ttscale.md") == []
    assert review(page, "TSCALE.md") == ["ir-form 10: this SSA form is of pto.ttscale, not of TSCALE"]


def test_a_dated_note_is_not_held_to_todays_api(review):
    assert review("`TSCALE(dst, src)`", "design-20240131.md") == []
    assert review("`TSCALE(dst, src)`") == ["bad-call 1: TSCALE takes 3 operands, this call passes 2"]


def test_an_event_result_can_be_required(review, library):
    library.write({"ptodoc.toml": library.read("ptodoc.toml") + 'api.ir-event = "!pto.event"\n'})
    assert review(f"{fence(SCALE)}\n## SSA\n\n```\n%d = pto.tscale %a, %k\n```\n", "TSCALE.md") == [
        "ir-form 9: TSCALE returns an event, and this SSA form has no `!pto.event` result"
    ]


def test_an_op_is_documented_by_its_page_or_by_a_shown_declaration(library):
    assert library.findings("api/missing-page") == [("api/missing-page", "ops.hpp", line) for line in (6, 9)]
    library.write({"t-scale.md": fence(DROP).encode()})
    assert library.findings("api/missing-page") == []


def test_mangled_code_never_breaks_a_run_and_every_finding_points_into_its_page(library):
    generator = random.Random(2)
    junk = [
        *"<>(){}[],;=&*#'\"…\\",
        "::",
        "->",
        "...",
        "template",
        "requires",
        "using",
        "namespace",
        "/*",
        "\n",
    ]
    for number in range(250):
        words = f"{SCALE} {DROP_SLOT} using T = Tile<int>; T a, b; TDROP<Mode::Up>(a, b);".replace(
            "(", " ( "
        ).split(" ")
        for _ in range(generator.randrange(1, 6)):
            at = generator.randrange(len(words))
            words[at : at + generator.choice((0, 1, 3, 50))] = generator.choices(
                junk, k=generator.randrange(3)
            ) or ["x"]
        code = " ".join(words)
        library.write({f"{number}/TSCALE.md": f"{fence(code)}\n`{' '.join(code.split())}`\n".encode()})
    findings = library.report("--select", "api")["findings"]
    assert len(findings) > 100
    for finding in findings:
        assert finding["column"] <= len(library.read(finding["path"]).split("\n")[finding["line"] - 1]) + 1


def test_a_signpost_needs_no_signature(library, review):
    library.write({"ops/tscale.md": fence(SCALE)})
    assert review("Moved to [here](ops/tscale.md).", "TSCALE.md") == []
    assert review("Declared in `ops.hpp`. See [this](ops/tscale.md).", "TSCALE.md") == [
        "missing-overload 1: the page shows no signature of TSCALE"
    ]


def test_of_names_that_differ_in_case_a_page_means_its_own_spelling_or_the_capitals(library, review):
    library.write({"ops.hpp": "PTO_INST void TNEG(int a);\nPTO_INST void TNeg(int a, int b);"})
    assert review(fence("PTO_INST void TNEG(int a);"), "tneg.md") == []
    assert review(fence("PTO_INST void TNeg(int a, int b);"), "old/TNeg.md") == []


def test_a_missing_overload_is_told_from_one_that_is_shown(library, review):
    shown = "template <typename T>\nPTO_INST void TNEG(T& dst, T& src);"
    library.write(
        {"ops.hpp": shown + "template <typename D, typename S>\nPTO_INST void TNEG(D& dst, S& src);"}
    )
    assert review(fence(shown), "TNEG.md") == [
        "missing-overload 3: the page does not show TNEG<D, S>(dst, src)"
    ]


def test_an_overload_with_a_pack_is_nearer_than_one_with_another_operand(library, review):
    head = "template <typename T, typename U>\nPTO_INST void TNEG(T& dst, U& tmp);\n"
    library.write(
        {"ops.hpp": head + "template <typename T, typename... E>\nPTO_INST void TNEG(T& dst, E&... events);"}
    )
    assert review(
        fence("template <typename T>\nPTO_INST void TNEG(T& dst);"), "TNEG.md", "api/missing-overload"
    ) == ["signature-mismatch 3: TNEG is not declared like this: the operand `E&... events` is missing"]


def test_a_page_that_misspells_its_op_is_pointed_out(library):
    library.write({"scale.md": "# SCALE\n", "guide.md": "# Guide\n"})
    findings = library.report("--select", "api/missing-page")["findings"]
    assert [(finding["message"], finding["help"]) for finding in findings] == [
        ("no page documents TSCALE under that name", "If scale.md means it, correct the name there."),
        ("no page documents TDROP", "`ptodoc generate` writes one."),
    ]


def test_shorthand_in_a_sentence_is_no_call(review, library):
    assert review("Negate with `TSCALE(-1)`, or `TSCALE(factor)`.") == []
    assert len(library.report("--select", "api/bad-call", "--unchecked")["unchecked"]) == 2
    assert review(fence("TSCALE(-1);")) == ["bad-call 2: TSCALE takes 3 operands, this call passes 1"]


def test_a_name_that_can_only_be_data_is_shorthand_only_among_steps(review, library):
    library.write({"ops.hpp": "template <typename Tile> PTO_INST void TSUB(Tile& dst, Tile& src);"})
    assert review("Call `TSUB(a)`.") == ["bad-call 1: TSUB takes 2 operands, this call passes 1"]
    assert review("First `TSUB(peak)`, then `TEXP`. 先 `TSUB(peak)`，再 `TEXP`。 Use `TSUB(1)`.") == []


def test_a_configuration_without_a_preset_knows_events_and_capitals(review, library):
    config = """
        [api]
        headers = ["ops.hpp"]
        macro = "PTO_INST"
        op-names = '(?-i:T[A-Z]+)'
        kinds = { event = "event", tile = "tile" }
    """
    library.write({"ptodoc.toml": config})
    assert review("# tgone\n\nDeclared in `ops.hpp`.", "tgone.md") == [
        "undeclared-op 3: TGONE is said to be declared in ops.hpp, and is not"
    ]
    assert review(fence("Event event;\nTSCALE(dst, event, 2);"), "tgone.md") == [
        "bad-call 3: `src` of TSCALE is a tile, this call passes `event`"
    ]


def test_an_ellipsis_in_a_list_without_a_default_excuses_nothing(review, library):
    library.write({"ptodoc.toml": library.read("ptodoc.toml") + 'api.absent-cues = ["...", "mythical"]\n'})
    assert review("Call `TSCALE(dst)`.\n\nSee the mythical `TSCALE(dst)`.") == [
        "bad-call 1: TSCALE takes 3 operands, this call passes 1"
    ]


@pytest.mark.parametrize(
    ("name", "prose"),
    [
        ("InTile", "InTile 必须是 tile。"),
        ("In", "It reads In::DType."),
        ("InTile", r"$$ \mathrm{InTile}_i $$"),
    ],
)
def test_a_name_that_the_prose_uses_without_backticks_is_kept(library, name, prose):
    right = f"{fence(SCALE.replace('TileSrc', name))}\n{prose}\n"
    library.write({"TSCALE.md": right.replace("RecordEvent", "void").encode()})
    library.run("check", "--select", "api", "--fix", "--unsafe-fixes")
    assert library.read("TSCALE.md") == right


@pytest.mark.parametrize(
    "operands", ["Tile& out, Tile& in, Tile& left, Tile& right", "Tile& out, const Tile& mask, Tile& in"]
)
def test_no_fix_hands_the_pages_names_to_operands_that_may_have_other_roles(library, operands):
    header = f"template <class Tile> PTO_INST void TACC({operands});"
    page = fence("template <class Tile> PTO_INST void TACC(Tile& C, Tile& A, Tile& x);") + "\n`C += A * x`\n"
    library.write({"ops.hpp": header, "TACC.md": page.encode()})
    assert [f["fix"] for f in library.report("--select", "api/signature-mismatch")["findings"]] == [None]


def test_a_function_that_the_include_brings_along_is_not_undeclared(review, library):
    library.write({"stub.hpp": "void fence_all(int pipe);", "ops.hpp": f'#include "stub.hpp"\n{HEADER}'})
    shown = fence("PTO_INST void fence_all(Pipe pipe);\nPTO_INST void fence_one(Pipe pipe);")
    assert review(f"Declared in `ops.hpp`:\n\n{shown}") == [
        "undeclared-op 5: this shows fence_one from ops.hpp, which has no such op"
    ]


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        ("events);", "events;", "its operands are not closed"),
        ("events);", "events));", "it has one `)` too many"),
        ("WaitEvents>", "WaitEvents", "its template head is not closed"),
        ("template <", "template ", "its template head is not opened"),
        ("template <", "tempalte <", "its template head starts with `tempalte`"),
        ("TSCALE(", "TSCALE ", "its operands are not opened"),
        ("src,", "src,,", "it has one `,` too many"),
        ("RecordEvent ", "", "it has no return type"),
    ],
)
def test_a_declaration_that_does_not_parse_is_a_fault(review, old, new, flaw):
    expected = f"signature-mismatch 3: this declaration of TSCALE does not parse: {flaw}"
    assert review(fence(SCALE.replace(old, new)), "TSCALE.md") == [expected]


def test_defaults_may_stand_for_overloads_if_all_of_them_exist(review, library):
    shown = fence("template <int Row = 0, int Column = 0, typename T>\nPTO_INST void TPICK(T& dst);")
    forms = [
        f"template <{head}typename T> PTO_INST void TPICK(T& dst);"
        for head in ("int R, int C, ", "int R, ", "")
    ]
    library.write({"ops.hpp": "\n".join(forms)})
    assert review(shown, "TPICK.md") == []
    library.write({"ops.hpp": "\n".join(forms[:2])})
    assert [message.split()[0] for message in review(shown, "TPICK.md")] == ["signature-mismatch"]
    library.write({"ops.hpp": "\n".join([*forms[:2], "PTO_INST void TPICK(int a, int b);"])})
    assert review(shown, "TPICK.md")[1:] == ["missing-overload 3: the page does not show TPICK(a, b)"]


def test_a_fix_keeps_the_names_that_either_twin_uses_or_is_not_made(library):
    renamed = SCALE.replace("TileSrc", "Input").replace("RecordEvent", "void")
    extra = fence(SCALE.replace(" src,", " src, int passes,")) + "\n`passes` repeats it.\n"
    library.write({"ptodoc.toml": library.read("ptodoc.toml") + 'parity.suffixes = ["_zh"]\n'})
    pages = {"a.md": fence(renamed), "a_zh.md": fence(renamed) + "\n`Input` 是输入。\n", "b.md": extra}
    library.write({name: text.encode() for name, text in pages.items()})
    library.run("check", "--select", "api", "--fix")
    assert {name: library.read(name) for name in pages} == pages
    library.run("check", "--select", "api", "--fix", "--unsafe-fixes")
    mended = {name: text.replace("void", "RecordEvent") for name, text in pages.items()}
    assert {name: library.read(name) for name in pages} == mended


def test_no_true_declaration_is_added_beside_a_false_one(library):
    page = fence(DROP.replace("RecordEvent", "/* done */ void"))
    library.write({"TDROP.md": page.encode()}).run("check", "--select", "api", "--fix", "--unsafe-fixes")
    assert library.read("TDROP.md") == page


def test_a_false_declaration_beside_the_true_one_is_removed(library):
    library.write({"TSCALE.md": fence(f"{SCALE.replace('RecordEvent', 'void')}\n\n{SCALE}").encode()})
    library.run("check", "--select", "api", "--fix", "--unsafe-fixes")
    assert library.read("TSCALE.md") == fence(SCALE)


def test_a_stub_may_point_to_a_page_that_has_another_name_for_its_op(library, review):
    library.write({"ops/old-tscale.md": "# Scaling\n"})
    assert review("# TSCALE\n\nSee [the new page](ops/old-tscale.md).", "TSCALE.md") == []


def test_a_missing_include_on_a_target_that_lacks_an_optional_header_hides_no_fault(review, library):
    config = """
        extends = "pto"
        [api]
        headers = ["lib/ops.hpp"]
        optional-headers = ["lib/more.hpp"]
        entry = "lib/ops.hpp"
        targets = { full.defines = ["FULL"], small.defines = [] }
    """
    includes = '#ifdef FULL\n#include "lib/more.hpp"\n#else\n#include "lib/gone.hpp"\n#endif\n'
    library.write({"ptodoc.toml": config, "lib/ops.hpp": includes + HEADER, "lib/more.hpp": ""})
    assert review("`TSCAL(dst, src)`") == ["undeclared-op 1: TSCAL is not declared in the API headers"]


def test_a_syntax_error_in_the_header_stops_fixes_and_hides_no_marked_overload(library):
    library.write({"ops.hpp": f"{HEADER}#endif\n", "TDROP.md": fence(DROP).encode()})
    findings = library.report("--select", "api/missing-overload")["findings"]
    assert [(finding["path"], finding["fix"]) for finding in findings] == [("TDROP.md", None)]


@pytest.mark.parametrize(
    ("path", "rules"), [("ops.hpp", []), ("backend.hpp", ["bad-call", "signature-mismatch"])]
)
def test_an_overload_without_the_macro_counts_in_the_ops_own_header(library, review, path, rules):
    plain = "template <typename Tile>\ninline void TSCALE(Tile& tile)"
    library.write({"ops.hpp": f'#include "backend.hpp"\n{HEADER}', "backend.hpp": ""})
    library.write({path: f"{library.read(path)}namespace pto {{\n{plain} {{}}\n}}\n"})
    found = review(fence(f"{SCALE}\n{plain};") + fence("TSCALE(dst);"), "TSCALE.md")
    assert sorted(message.split()[0] for message in found) == rules


def test_a_sentence_about_a_header_ends_at_the_next_one(review, library):
    other = "PTO_INST void TSEND(Pipe& pipe);"
    library.write(
        {"ptodoc.toml": 'extends = "pto"\napi.headers = ["ops.hpp", "net.hpp"]\n', "net.hpp": other}
    )
    first = f"Declared in `ops.hpp`:\n\n{fence(SCALE)}\n"
    assert review(f"{first}Declared in `net.hpp`:\n\n{fence(other)}") == []
    assert review(f"{first}{fence(other)}") == [
        "undeclared-op 1: TSEND is not declared in ops.hpp, but in net.hpp"
    ]


def test_brackets_around_an_optional_operand_are_no_type(review):
    assert review(fence(SCALE.replace("TileSrc& src,", "[TileSrc& src,]"))) == []


@pytest.mark.parametrize(("call", "fix"), [("TSCALE(dst, src)", "unsafe"), ("TSCALE(dst, src, 2)", "safe")])
def test_no_safe_fix_leaves_the_pages_calls_behind(library, call, fix):
    old = SCALE.replace(" typename TileSrc::DType scalar,", "")
    library.write({"TSCALE.md": f"{fence(old)}\n{fence(call)}".encode()})
    assert [f["fix"] for f in library.report("--select", "api/signature-mismatch")["findings"]] == [fix]
