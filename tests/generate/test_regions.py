import random
import shutil
from pathlib import Path

import pytest

from ptodoc.readers.cpp.parser.toolchain import compiler_problem

RULE = "generate/stale"
PAGE = "docs/TNEG.md"
EMPTY = "<!-- ptodoc:signature -->\n<!-- ptodoc:end -->\n"
# As the first release wrote it. Every later one must read it as current.
STORED = """\
<!-- ptodoc:signature -->

```cpp
template <typename Tile>
PTO_INST void TNEG(Tile& tile);
```

<!-- ptodoc:end 6ad8f77a -->
"""


def test_the_stored_format(library):
    library.write({PAGE: EMPTY})
    assert library.findings(RULE) == [(RULE, PAGE, 1)]
    assert library.generate().exit_code == 0
    assert library.read(PAGE) == STORED
    assert library.findings(RULE) == []


def test_check_and_diff_change_nothing(library):
    library.write({PAGE: STORED}).add_operand()
    check, diff = library.generate("--check"), library.generate("--diff")
    assert (check.exit_code, check.stdout) == (1, f"out of date: {PAGE}\n")
    assert diff.exit_code == 1
    assert "+PTO_INST void TNEG(Tile& tile, int times);" in diff.stdout.splitlines()
    assert library.read(PAGE) == STORED


def test_the_fix_writes_what_generate_writes(library):
    library.write({PAGE: STORED}).add_operand()
    assert library.findings(RULE, "--fix") == []
    assert "int times" in library.read(PAGE)
    assert library.generate("--check").exit_code == 0


def test_a_stale_signature_is_one_finding(library):
    library.write({PAGE: STORED}).add_operand()
    assert library.findings("api,generate") == [(RULE, PAGE, 1)]


def test_moving_lines_in_the_header_leaves_pages_alone(library):
    library.generate()
    library.replace("ops.hpp", "namespace", "\n\n\nnamespace")
    assert library.generate("--check").exit_code == 0


def test_an_edit_by_hand_needs_force(library):
    edited = STORED.replace("```\n", "```\n\nMine.\n")
    library.write({PAGE: edited})
    (finding,) = library.report("--select", RULE, "--fix")["findings"]
    assert (finding["message"], finding["fixable"]) == ("the region `signature` was edited by hand", False)
    assert (library.generate().exit_code, library.read(PAGE)) == (1, edited)
    assert (library.generate("--force").exit_code, library.read(PAGE)) == (0, STORED)


def test_spacing_and_case_are_no_edit(library):
    text = STORED.replace("<!-- ptodoc:signature", "<!--PTODOC： Signature").replace("Tile& t", "Tile &t")
    assert library.write({PAGE: text}).findings(RULE) == []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("<!-- ptodoc:signature -->\n\nMine.\n", 1),
        ("Mine.\n\n<!-- ptodoc:end -->\n", 3),
        ("<!-- ptodoc:source -->\n" + EMPTY, 1),
        (EMPTY.replace("signature", "signatur"), 1),
        ("Mine. " + EMPTY, 1),
    ],
)
def test_a_broken_marker_stops_everything(library, text, line):
    library.write({"broken.md": text, PAGE: EMPTY})
    before = library.pages()
    result = library.generate("--force")
    assert (result.exit_code, library.pages()) == (2, before)
    assert library.findings(RULE) == [(RULE, "broken.md", line), (RULE, PAGE, 1)]


@pytest.mark.parametrize(
    "text",
    [
        f"```markdown\n{EMPTY}```\n",
        "`<!-- ptodoc:end -->`\n",
        "<!-- ptodoc: ignore api -->\n",
        "<!-- ptodoc: planned -->\n",
        "<!-- ptodoc: planned TNEW -->\n",
    ],
)
def test_what_only_looks_like_a_marker(library, text):
    assert library.write({"guide.md": text}).findings(RULE) == []


@pytest.mark.parametrize(
    ("marker", "message"),
    [
        ("signature TNEGG", "there is no op TNEGG: did you mean TNEG?"),
        ("signature", "this is no op's page, so name the op: `ptodoc:signature OP`"),
    ],
)
def test_a_region_of_no_op_is_left(library, marker, message):
    text = STORED.replace("signature", marker)
    library.write({"guide.md": text})
    assert [finding["message"] for finding in library.report("--select", RULE)["findings"]] == [message]
    assert (library.generate("--force").exit_code, library.read("guide.md")) == (1, text)


def test_facts_that_this_machine_lacks_are_kept(library, monkeypatch):
    text = "".join(STORED.replace("signature", part) for part in ("dtypes", "compiler"))
    library.write({PAGE: text})
    monkeypatch.setenv("CXX", "no-such-compiler")
    assert library.get(compiler_problem).startswith("no C++ standard library")
    report = library.report("--select", RULE)
    assert (report["findings"], {skip["rule"] for skip in report["skipped"]}) == ([], {RULE})
    assert (library.run("generate", "--force").exit_code, library.read(PAGE)) == (0, text)


def test_no_compile_asks_for_no_compiler(library, monkeypatch):
    text = STORED.replace("signature", "dtypes")
    monkeypatch.delattr(compiler_problem, "derive")
    report = library.write({PAGE: text}).report("--select", RULE, "--no-compile")
    assert (report["findings"], report["skipped"]) == ([], [])
    assert (library.generate("--force").exit_code, library.read(PAGE)) == (0, text)


@pytest.mark.parametrize("seed", range(12))
def test_only_the_region_changes(library, seed):
    pick = random.Random(seed).choice
    lead, margin = pick(
        [("Text\n", ""), ("!!! note\n", "    "), ("- Item\n\n", "    "), ("> Quote\n>\n", "> ")]
    )
    part, ending = pick(["signature", "operands", "backends", "summary", "index"]), pick(["\n", "\r\n"])
    head = f"{pick(['', chr(0xFEFF)])}# 标题  \n\n{lead}{margin}<!-- ptodoc:{part} TNEG -->".replace(
        "\n", ending
    )
    tail = f"{ending}\n\tmixed  \r\n\xa0 no end"
    middle = f"{ending}{margin}<!-- ptodoc:end -->"
    library.write({PAGE: (head + middle + tail).encode()})
    for _ in range(2):
        assert library.generate().exit_code == 0
        text = library.pages()[PAGE].decode()
        assert (text[: len(head)], text[-len(tail) :]) == (head, tail)
        inside = text[len(head) : -len(tail)].split(ending)[1:]
        assert len(inside) > 3
        assert all(line.startswith(margin.rstrip()) and "\n" not in line for line in inside)
        assert library.findings(RULE) == []
        library.add_operand()


def test_what_the_first_release_wrote_is_stale_at_worst(scratch):
    old = scratch("old")
    shutil.copytree(Path(__file__).parent / "release_0_1", old.root, dirs_exist_ok=True)
    messages = [each["message"] for each in old.report("--select", RULE, "--no-compile")["findings"]]
    assert messages == [f"the region `{part} TNEG` is out of date" for part in ("summary", "signature")]
    assert old.findings(RULE, "--no-compile", "--fix") == []
    assert "- Overload 2 is absent from these targets: CPU." in old.read("TNEG.md")


def test_templates_keep_the_variables_of_the_first_release(library):
    templates = {
        "op-page": "# {{ op }} {{ has.backends }} {{ has.dtypes }} {{ has.compiler }}\n\n{{ region('signature') }}",
        "signature": "{{ overloads[0].only_on }} [{{ overloads[0].requires }}] {{ overloads[0].declaration[:8] }}",
    }
    library.replace("ptodoc.toml", "[generate]", '[generate]\ntemplates = "own"')
    library.write({f"own/{name}.md.jinja": text for name, text in templates.items()}).generate()
    assert library.read("docs/TNEG.md").split("\n\n")[::2] == ["# TNEG True True False", "[] [] template"]


def test_a_region_keeps_what_it_says_of_a_target_that_is_unknown_now(sample):
    page = "docs/en/backends.md"
    before = sample.read(page)
    sample.replace("include/pto/ops.hpp", "#if defined(TILES_NPU)", "#if defined(ON_DEVICE)")
    report = sample.report("--select", RULE, "--no-compile", page)
    assert (report["findings"], [each["rule"] for each in report["skipped"]]) == ([], [RULE])
    sample.run("generate", "--no-compile", "--jobs", "1")
    assert sample.read(page) == before


def test_a_baseline_does_not_excuse_a_further_edit_of_a_region(library):
    library.write({PAGE: STORED.replace("Tile& tile", "Tile& one")}).run("baseline", "--select", RULE)
    assert library.findings(RULE) == []
    library.replace(PAGE, "void", "int")
    assert library.findings(RULE) == [(RULE, PAGE, 1)]
