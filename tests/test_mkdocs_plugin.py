import html
import json
import logging
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from ptodoc.model.reason import Why

# Without a search index or Material, a build takes a fraction of a second.
SITE = "site_name: Tiles\ntheme: {name: mkdocs, highlightjs: false}\n"
RULES = "select: [api, backend/support-claim]"
HEADER = "include/pto/ops.hpp"


def configure(project, options=RULES, rest="", plugins="", compile=False):
    options = f"compile: {compile}, {options}"
    project.write({"mkdocs.yml": f"{SITE}{rest}\nplugins:\n  - ptodoc: {{{options}}}\n{plugins}"})
    return project


def i18n(structure):
    languages = "[{locale: en, name: English, default: true}, {locale: zh, name: Chinese}]"
    return f"  - i18n: {{docs_structure: {structure}, languages: {languages}}}\n"


def built(project, strict=True):
    build(load_config(str(project.root / "mkdocs.yml"), strict=strict))
    return sorted(
        path.relative_to(project.root / "site").as_posix()
        for path in project.root.glob("site/**/coverage*/*")
    )


def plant(project):
    project.write({"docs/en/guide.md": "# Guide\n\nCall `TAXPY(dst, src, scalar, src1)`.\n"})


def details(project, page):
    return dict(
        re.findall(
            r'popover role="dialog" aria-label="(.*?)">(.*?)</ul>\n</div>',
            project.read(f"site/{page}"),
            re.DOTALL,
        )
    )


def words(markup):
    return " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())


def rows(project, page):
    """By op, each mark as (status, text, link)."""
    return {
        name: [
            (status, words(rest), "".join(re.findall(r'href="(.*?)"', rest)))
            for status, rest in re.findall(r'<li><b class="mark (\w+)".*?</b>(.*?)</li>', markup, re.DOTALL)
        ]
        for name, markup in details(project, page).items()
    }


def listed(project, page, op, part):
    markup = re.search(rf'<ul class="{part}">(.*?)(</ul>|\Z)', details(project, page)[op], re.DOTALL)
    return list(map(words, re.findall("<li>(.*?)</li>", markup[1], re.DOTALL))) if markup else []


def said(caplog, level):
    return [
        r.getMessage().split("\n")[0] for r in caplog.records if r.levelno == level and "ptodoc" in r.name
    ]


@pytest.fixture
def small(project):
    """One op, with a page in each of docs/en and docs/zh."""
    page = "# TNEG\n\n```cpp\nvoid TNEG(int dst);\n```\n"
    return project.write(
        {
            "ptodoc.toml": 'api.headers = ["ops.hpp"]\n',
            "ops.hpp": "void TNEG(int dst);\n",
            **{f"docs/{language}/TNEG.md": page for language in ("en", "zh")},
            **{f"docs/{language}/index.md": "# Ops\n" for language in ("en", "zh")},
        }
    )


def test_a_planted_call_fails_a_quiet_strict_build_of_the_sample(sample):
    sample.replace("mkdocs.yml", "- ptodoc", "- ptodoc: {compile: false}")
    plant(sample)
    sample.write({"site/kept.html": ""})
    line = [sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"]
    result = subprocess.run(line, cwd=sample.root, capture_output=True, text=True)
    assert result.returncode == 1
    assert "error[api/bad-call]: TAXPY takes 3 operands, this call passes 4" in result.stderr
    assert "docs/en/guide.md:3" in result.stderr
    assert os.listdir(sample.root / "site") == ["kept.html"]


def test_without_strict_an_error_is_a_warning(sample, caplog):
    plant(configure(sample))
    assert built(sample, strict=False) == ["en/coverage/index.html", "zh-cn/coverage/index.html"]
    assert said(caplog, logging.WARNING) == [
        "ptodoc: error[api/bad-call]: TAXPY takes 3 operands, this call passes 4"
    ]


def test_the_baseline_is_honoured(sample):
    plant(configure(sample))
    assert sample.run("baseline", "--select", "api", "--jobs", "1").exit_code == 0
    assert built(sample)


def test_warnings_fail_only_on_request(small):
    small.write({"ops.hpp": "void TNEG(int dst);\nvoid TNEG(int dst, int src);\n"})
    assert built(configure(small, "select: [api]"))
    with pytest.raises(Abort):
        built(configure(small, "select: [api], fail_on_warnings: true"))


def test_a_rule_that_could_not_run_fails_a_strict_build(small, caplog):
    with pytest.raises(Abort):
        built(configure(small, "select: [api, parity/stale]"))
    assert said(caplog, logging.ERROR) == [
        "ptodoc: skipped[parity/stale]: it compares two revisions: pass --since REV"
    ]


@pytest.mark.parametrize(
    ("options", "files", "message"),
    [
        ("", {"ptodoc.toml": 'api.headers = ["gone.hpp"]\n'}, "gone.hpp"),
        ("ignore: [apii]", {}, "Did you mean `api`?"),
        ("coverage: ../out.md", {}, "is no page in `docs_dir`"),
        ("coverage: /out.md", {}, "is no page in `docs_dir`"),
    ],
)
def test_a_check_that_cannot_be_done_fails_any_build(small, caplog, options, files, message):
    with pytest.raises(Abort):
        built(configure(small.write(files), options), strict=False)
    assert message in caplog.text


def test_two_languages_are_checked_once(small, caplog):
    caplog.set_level(logging.INFO)
    configure(small, "select: [api]", "nav: [index.md, TNEG.md]", i18n("folder"))
    assert built(small) == ["coverage/index.html", "zh/coverage/index.html"]
    assert said(caplog, logging.INFO) == ["ptodoc: Checked 4 pages and 1 op: 0 errors, 0 warnings."]
    assert [link for *_, link in rows(small, "coverage/index.html")["TNEG"]] == ["../TNEG/", "../zh/TNEG/"]
    assert [link for *_, link in rows(small, "zh/coverage/index.html")["TNEG"]] == ["../../TNEG/", "../TNEG/"]
    assert '<a href="coverage/" class="nav-link">覆盖情况</a>' in small.read("site/zh/index.html")


@pytest.mark.parametrize(
    ("suffix", "plugins", "chinese"),
    [("_zh", "", "coverage_zh/index.html"), (".zh", i18n("suffix"), "zh/coverage/index.html")],
)
def test_twins_by_suffix(scratch, suffix, plugins, chinese):
    pages = {f"docs/{name}{mark}.md": f"# {name}\n" for name in ("index", "TNEG") for mark in ("", suffix)}
    project = scratch("flat").write(
        {"ptodoc.toml": 'api.headers = ["ops.hpp"]', "ops.hpp": "void TNEG(int a);"}
    )
    configure(project.write(pages), "select: [api/missing-page]", plugins=plugins)
    assert built(project) == ["coverage/index.html", chinese]
    assert "覆盖情况" in project.read(f"site/{chinese}")
    assert all(link for *_, link in rows(project, chinese)["TNEG"])


def test_a_nav_entry_keeps_its_place(small):
    built(configure(small, "select: [api]", "docs_dir: docs/en\nnav: [Gaps: coverage.md, index.md, TNEG.md]"))
    assert re.findall(r'href="coverage/" class="nav-link">(\w+)', small.read("site/index.html")) == ["Gaps"]


def test_a_page_of_the_site_is_never_replaced(small, caplog):
    small.write({"docs/en/coverage.md": "# Mine\n"})
    built(configure(small, "select: [api]"), strict=False)
    assert "Mine</h1>" in small.read("site/en/coverage/index.html")
    assert said(caplog, logging.WARNING) == [
        "ptodoc: the site has its own en/coverage.md: set the plugin's `coverage` to another path"
    ]


@pytest.mark.parametrize(("options", "settings"), [("coverage: ''", 'api.headers = ["ops.hpp"]'), ("", "")])
def test_no_coverage_page(small, options, settings):
    assert built(configure(small.write({"ptodoc.toml": settings}), options)) == []


def test_each_cell_leads_to_its_evidence(sample):
    (sample.root / "docs/zh-cn/ops/TPRINT.md").unlink()
    built(configure(sample, rest="repo_url: https://example.invalid/tiles/"), strict=False)
    table = rows(sample, "en/coverage/index.html")
    assert [status for status, *_ in table["TPRINT"]] == ["yes", "no", "yes", "no", "yes", "no", "no"]
    assert [link for *_, link in table["TPRINT"][:2]] == ["../ops/TPRINT/", "../ops/TPRINT/"]
    assert [link for *_, link in table["TAXPY"][:2]] == ["../ops/TAXPY/", "../../zh-cn/ops/TAXPY/"]
    for status, _, link in table["TAXPY"][2:]:
        path, line = re.fullmatch(r"https://example.invalid/tiles/blob/HEAD/(.+)#L(\d+)", link).groups()
        assert status == "yes"
        assert "axpy" in sample.read(path).split("\n")[int(line) - 1].lower()


def test_without_an_address_the_source_is_named(sample):
    built(configure(sample))
    _, text, link = rows(sample, "en/coverage/index.html")["TAXPY"][2]
    assert re.fullmatch(r"CPU: TAXPY_IMPL is defined include/pto/cpu/backend.hpp:\d+", text)
    assert link == ""


def test_sources_are_linked_from_the_top_of_the_repository(small):
    (small.root.parent / ".git").mkdir()
    built(configure(small, "select: [api]", "repo_url: https://example.invalid/r.git"))
    assert '"https://example.invalid/r/blob/HEAD/project/ops.hpp#L1"' in small.read(
        "site/en/coverage/index.html"
    )


def test_a_compiler_without_headers_has_a_row_for_each_mnemonic(sample):
    sample.write({"ptodoc.toml": 'extends = ["pto", "compiler.toml"]\n'})
    built(configure(sample, "select: [registry/no-lowering]"))
    assert [status for status, *_ in rows(sample, "en/coverage/index.html")["pto.tprint"]] == [
        "yes",
        "no",
        "no",
    ]


def test_a_mnemonic_that_a_pass_emits_counts_as_lowered(sample):
    sample.write({"compiler/src/passes/trace.cpp": 'void Trace(Out& out) { out.Emit("pto.tprint ins("); }\n'})
    built(configure(sample, "select: [api]"))
    cells = rows(sample, "en/coverage/index.html")["TPRINT"]
    assert cells[5][:2] == ("yes", "Lowering: pto.tprint compiler/src/passes/trace.cpp:1")


def test_a_column_that_says_nothing_is_left_out(sample):
    (sample.root / "compiler/assembler/Ops.td").unlink()
    built(configure(sample, "select: [api]"))
    assert {len(cells) for cells in rows(sample, "en/coverage/index.html").values()} == {6}
    assert "nothing could be established: Assembler." in sample.read("site/en/coverage/index.html")


def test_element_types_are_shown_only_by_compiling(sample):
    built(configure(sample, "select: [api]", compile=True))
    assert listed(sample, "en/coverage/index.html", "TAXPY", "types") == [
        "CPU: float, half",
        "NPU: float, half",
    ]
    built(configure(sample, "select: [api]"))
    assert listed(sample, "en/coverage/index.html", "TAXPY", "types") == []


def test_a_page_shows_what_was_checked_even_behind_a_baseline(small):
    calls = "```cpp\nvoid TNEG(int dst);\n```\n\nCall `TNEG(a, b)`.\n\nWrong, do not write this:\n\n```cpp\nTNEG(a, b, c);\n```\n"
    configure(small.write({"docs/en/TNEG.md": f"# TNEG\n\n{calls}"}), "select: [api]")
    assert small.run("baseline", "--select", "api", "--jobs", "1").exit_code == 0
    built(small)
    assert listed(small, "en/coverage/index.html", "TNEG", "checked") == [
        "docs/en/TNEG.md Code read: declarations 1, calls 2 Findings: api/bad-call ×1 Not judged: api/bad-call ×1",
        "docs/zh/TNEG.md Code read: declarations 1, calls 0 Findings: 0 Not judged: 0",
    ]
    assert re.findall(r'class="count".*?>(\d+)<', small.read("site/en/coverage/index.html")) == ["1", "1"]


def test_every_reason_names_the_same_details_in_both_languages():
    assert [why for why in Why if why.value[0].count("{}") != why.value[1].count("{}")] == []
    assert [why for why in Why if why.value[1].isascii()] == []


def test_a_search_index_has_the_page_and_not_its_table(small):
    built(configure(small, "select: [api]", plugins="  - search\n"))
    entries = json.loads(small.read("site/search/search_index.json"))["docs"]
    (text,) = {entry["text"] for entry in entries if entry["location"] == "en/coverage/"}
    assert text.endswith("Select a name or a mark for the details.")


def test_thousands_of_findings_make_a_short_log(small, caplog):
    caplog.set_level(logging.INFO)
    pages = {f"notes/{n}.md": "Call `TNEG(a, b)`.\n\n" * 20 for n in range(100)}
    with pytest.raises(Abort):
        built(configure(small.write(pages), "select: [api]"))
    assert said(caplog, logging.ERROR) == [
        "ptodoc: 2000 findings; `ptodoc check --format concise` lists them all:"
    ]
    assert "error[api/bad-call]: TNEG takes 1 operand, this call passes 2" in caplog.text
    assert caplog.text.count("\n") < 400


def test_text_from_the_project_stays_text(sample):
    sample.replace("ptodoc.toml", 'label = "CPU"', 'label = "<i>\\n\\n*CPU*"')
    built(configure(sample, "select: [api]"))
    assert "<i>" not in sample.read("site/en/coverage/index.html")
    assert "&lt;i&gt;\n\n*CPU*</span>" in sample.read("site/en/coverage/index.html")


def test_a_strict_server_stays_up_and_follows_the_header(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # where the server leaves its site
    plant(configure(sample))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = tmp_path / "log"
    line = [sys.executable, "-m", "mkdocs", "serve", "--strict", "--livereload", "--dev-addr", address]

    def wait_for(text, times=1):
        for _ in range(1200):
            if log.read_text().count(text) >= times or server.poll() is not None:
                break
            time.sleep(0.1)
        assert log.read_text().count(text) >= times, log.read_text()

    with log.open("w") as output, subprocess.Popen(line, cwd=sample.root, stderr=output) as server:
        try:
            wait_for("Serving on")
            assert "this call passes 4" in log.read_text()
            sample.replace("ptodoc.toml", "[api]", "[apii]\n[api]")
            wait_for("nothing was checked")
            sample.replace("ptodoc.toml", "[apii]\n", "")
            wait_for("this call passes 4", 2)
            sample.replace(HEADER, "RecordEvent TEXP(", "RecordEvent TEXPM(")
            wait_for("no page documents TEXPM")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://{address}/en/coverage/") as response:
                assert "TEXPM" in response.read().decode()
        finally:
            server.terminate()
