"""Our own site, built once and opened in a browser. CI makes the strict build."""

import functools
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from ptodoc.config.catalogue import read_entries

REPOSITORY = Path(__file__).parent.parent
QUIET = ["gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage"]


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    line = [sys.executable, "-m", "mkdocs", "build", "--site-dir", folder]
    environment = os.environ | {"PTODOC_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}
    result = subprocess.run(line, cwd=REPOSITORY, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def home(site):
    handler = functools.partial(Handler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("it needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
    flags = ["headless", "no-first-run", "window-size=1400,900", *(f"disable-{name}" for name in QUIET)]
    flags.append(f"user-data-dir={tmp_path_factory.mktemp('profile')}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")  # Chromium does not start as root with it
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


def find(browser, selector):
    """The visible elements, once there are any."""
    return WebDriverWait(browser, 60, 0.1).until(
        lambda _: [
            found for found in browser.find_elements(By.CSS_SELECTOR, selector) if found.is_displayed()
        ]
    )


def switch(browser, language):
    find(browser, ".md-select button")[0].click()
    link = find(browser, f".md-select a[hreflang={language}]")[0]
    before = browser.current_url
    link.send_keys("\n")  # a click may miss while the menu unfolds
    WebDriverWait(browser, 60, 0.1).until(lambda _: browser.current_url != before)


def test_every_rule_and_sample_page_is_there_in_both_languages(site):
    sample = REPOSITORY / "examples/tiles/docs/en"
    pages = [f"rules/{name}" for name in read_entries()]
    pages += [f"tiles/{page.relative_to(sample).with_suffix('')}" for page in sample.rglob("ops/T*.md")]
    folders = [site / language / page for language in ("", "zh-cn") for page in pages]
    assert [folder for folder in folders if not (folder / "index.html").exists()] == []
    assert read_entries()["text/eof"].zh.summary in (site / "zh-cn/rules/text/eof/index.html").read_text(
        "utf-8"
    )


@pytest.mark.parametrize("page", ["", "tiles/ops/TAXPY/", "tiles/coverage/"])
def test_the_switcher_keeps_the_page(browser, home, page):
    browser.get(home + page)
    switch(browser, "zh-cn")
    assert browser.current_url == f"{home}zh-cn/{page}"
    assert [tab.text for tab in find(browser, ".md-tabs__link")] == ["手册", "规则", "示例项目", "开发"]
    switch(browser, "en")
    assert browser.current_url == home + page


@pytest.mark.parametrize(("word", "page"), [("累加", "tiles/ops/TAXPY/"), ("复选框", "mkdocs/")])
def test_search_finds_a_word_inside_a_chinese_sentence(browser, home, word, page):
    browser.get(f"{home}zh-cn/?q={word}")
    links = [link.get_attribute("href") for link in find(browser, ".md-search-result__link")]
    assert f"{home}zh-cn/{page}" in [link.partition("?")[0].partition("#")[0] for link in links]


def test_the_coverage_page_filters_and_leads_to_the_source(browser, home):
    browser.get(f"{home}zh-cn/tiles/coverage/")
    assert all(cell.tag_name == "a" for cell in find(browser, ".ptodoc td > *"))
    find(browser, "#ptodoc-gaps")[0].click()
    shown = [name.text for name in find(browser, ".ptodoc tbody th")]
    assert "TPRINT" in shown and "TAXPY" not in shown
    find(browser, ".ptodoc a[title*='pto.tprint']")[0].click()
    assert "tprint" in find(browser, "code > span:has(> a:target)")[0].text.lower()


def test_nothing_is_loaded_from_another_host(browser, home):
    browser.get(f"{home}zh-cn/mkdocs/?q=ptodoc")
    find(browser, ".md-search-result__link")
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    urls = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
    assert f"{home}search/search_index.json" in urls
    assert [url for url in urls if url.startswith("http") and not url.startswith(home)] == []
