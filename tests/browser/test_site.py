"""Our own site. CI makes the strict build."""

from pathlib import Path

import pytest

from ptodoc.config.catalogue import read_entries

REPOSITORY = Path(__file__).parents[2]
FINDING = """error[api/bad-call]: TAXPY takes 3 operands, this call passes 4 --> docs/en/guide.md:3:7
3 | Call `TAXPY(dst, src, scalar, src1)`. | ^^^^ note: declared as pto::TAXPY(dst, src, scalar)"""


@pytest.fixture(scope="module")
def site(publish):
    return publish(REPOSITORY / "mkdocs.yml")


@pytest.fixture
def home(site):
    return site[1]


def switch(browser, language):
    browser.find(".md-select button").click()
    before = browser.current_url
    browser.find(f".md-select a[hreflang={language}]").send_keys("\n")  # a click may miss while it unfolds
    browser.until(lambda: browser.current_url != before)


def search(browser, home, query):
    """The pages that are found, best first."""
    box = browser.find(".md-search__input")
    for text in ("", query):
        browser.execute_script("arguments[0].value = arguments[1]", box, text)
        box.send_keys(" " if text else "\ue003")  # the theme reads the box after each key
        browser.until(lambda text=text: bool(browser.visible(".md-search-result__item")) == bool(text))
    links = browser.visible(".md-search-result__item > a:first-child")
    return [link.get_attribute("href").partition("?")[0].removeprefix(home) for link in links]


def test_every_rule_and_sample_page_is_there_in_both_languages(site):
    sample = REPOSITORY / "examples/tiles/docs/en"
    pages = [f"rules/{name}" for name in read_entries()]
    pages += [f"tiles/{page.relative_to(sample).with_suffix('')}" for page in sample.rglob("ops/T*.md")]
    folders = [site[0] / language / page for language in ("", "zh-cn") for page in pages]
    assert [folder for folder in folders if not (folder / "index.html").exists()] == []
    chinese = (site[0] / "zh-cn/rules/text/eof/index.html").read_text("utf-8")
    assert read_entries()["text/eof"].zh.summary in chinese


@pytest.mark.parametrize("page", ["", "tiles/ops/TAXPY/", "tiles/coverage/"])
def test_the_switcher_keeps_the_page(browser, home, page):
    browser.get(home + page)
    switch(browser, "zh-cn")
    assert browser.current_url == f"{home}zh-cn/{page}"
    assert browser.find(".md-tabs__link").text == "手册"
    switch(browser, "en")
    assert browser.current_url == home + page


@pytest.mark.parametrize(
    ("language", "wanted"),
    [
        ("", {"coverage": "tiles/coverage/"}),
        ("zh-cn/", {"覆盖情况": "tiles/coverage/", "累加": "tiles/ops/TAXPY/"}),
    ],
)
def test_search_finds_options_findings_and_words_in_the_readers_language(browser, home, language, wanted):
    browser.get(home + language)
    assert search(browser, home, FINDING)[0] == f"{language}rules/api/bad-call/"
    for query, page in (
        wanted | {"--fix": "fixing/", "--since": "adopting/", "pto::TAXPY": "tiles/ops/TAXPY/"}
    ).items():
        found = search(browser, home, query)
        assert language + page in found[:5], query
        assert {each.startswith("zh-cn/") for each in found} == {bool(language)}


def test_a_chinese_page_has_chinese_tooltips_and_footer(browser, home):
    browser.get(f"{home}zh-cn/mkdocs/")
    tips = browser.execute_script("return [...document.querySelectorAll('[title]')].map(each => each.title)")
    assert {"永久链接", "切换到深色模式"} <= set(tips)
    assert {tip for tip in tips if tip.isascii()} <= {"ptodoc"}
    assert browser.texts(".md-copyright") == ["使用 Material for MkDocs 构建"]


@pytest.mark.parametrize(
    ("path", "words"),
    [("no/such/", ["Manual", "404: Page not found"]), ("zh-cn/no/", ["手册", "404：页面不存在"])],
)
def test_a_missing_page_is_told_in_one_language(browser, home, path, words):
    browser.get(home + path)
    assert [browser.find(".md-tabs__link").text, browser.find("h1").text] == words
    switch(browser, "en")
    assert browser.current_url == home


@pytest.mark.parametrize("rule", ["encoding", "eof", "trailing-space"])
def test_the_examples_of_a_whitespace_rule_look_different(browser, home, rule):
    browser.get(f"{home}rules/text/{rule}/")
    bad, good = (browser.find(f".{kind} code").text.replace("\ufeff", "") for kind in ("failure", "success"))
    assert bad.split() != good.split()


@pytest.mark.parametrize("language", ["", "zh-cn/"])
def test_the_samples_figure_is_shown(browser, home, language):
    browser.get(f"{home}{language}tiles/ops/TSUM/")
    assert browser.find("article img").get_attribute("src") == f"{home}{language}figures/TSUM.svg"
    assert browser.find("article img").get_property("naturalWidth") > 0


def test_a_long_signature_wraps_on_a_phone(browser, home):
    browser.use("phone")
    browser.get(f"{home}tiles/ops/TDIV/")
    code = browser.find(".language-cpp code")
    assert "WaitEvents" in code.text
    assert code.get_property("scrollWidth") == code.get_property("clientWidth")


def test_the_coverage_page_leads_to_the_source(browser, home):
    browser.get(f"{home}zh-cn/tiles/coverage/?op=tprint")
    browser.find("#ptodoc tbody .mark").click()
    browser.find("#ptodoc .details a[href*='Ops.td']").click()
    assert "tprint" in browser.find("code > span:has(> a:target)").text.lower()
    browser.get(f"{home}zh-cn/tiles/coverage/")
    assert browser.find("#ptodoc .twin").get_attribute("href") == f"{home}tiles/coverage/"
