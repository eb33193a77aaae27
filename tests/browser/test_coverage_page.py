"""The coverage page of a library with 150 ops and seven targets, in two themes."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

OPS = [f"TOP{number:03}" for number in range(149)] + ["TOP_WITH_A_NAME_THAT_IS_LONG"]
TARGETS = {
    "cpu": "CPU",
    "model": "Cost model",
    "a2": "A2/A3",
    "a5": "A5",
    "k9": "Kiln 9030",
    "kx": "Kiln X90",
    "kd": "KilnDev0000",
}
LACKING = {"a5": OPS[7::50], "kx": OPS[::15]}
UNTRANSLATED = OPS[3]
THEMES = {
    "material": """{name: material, font: false, palette: [
        {media: "(prefers-color-scheme: light)", scheme: default, toggle: {icon: material/sleep, name: Dark}},
        {media: "(prefers-color-scheme: dark)", scheme: slate, toggle: {icon: material/sleep, name: Light}}]}""",
    "readthedocs": "{name: readthedocs, highlightjs: false}",
}
# Whether nothing covers the middle of each element, and it is on the screen.
IN_VIEW = """return arguments[0].map(each => {
    const box = each.getBoundingClientRect();
    return box.right <= innerWidth && each.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
})"""


def library():
    def defining(ops):
        return "".join(f"inline void {op}_IMPL(int) {{}}\n" for op in ops)

    settings = 'extends = "pto"\n[api]\nheaders = ["ops.hpp"]\n'
    header = "#define PTO_INST inline\n"
    files = {"a5/forgotten.hpp": defining(LACKING["a5"][:1]), "docs/index.md": "# Ops\n"}
    for name, label in TARGETS.items():
        settings += f'targets.{name} = {{ label = "{label}", defines = ["{name.upper()}"] }}\n'
        header += f'#ifdef {name.upper()}\n#include "{name}/all.hpp"\n#endif\n'
        files[f"{name}/all.hpp"] = defining(op for op in OPS if op not in LACKING.get(name, ()))
    for op in OPS:
        header += f"template <typename T> PTO_INST void {op}(T a) {{ {op}_IMPL(a); }}\n"
        files |= {f"docs/ops/{op}{mark}.md": f"# {op}\n" for mark in ("", "_zh")}
    del files[f"docs/ops/{UNTRANSLATED}_zh.md"]
    return files | {"ptodoc.toml": settings, "ops.hpp": header}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for name, text in library().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module", params=THEMES)
def home(request, root, publish):
    # The ops' pages are not built, which would take most of the time.
    (root / "mkdocs.yml").write_text(f"""
site_name: Library
theme: {THEMES[request.param]}
exclude_docs: "/ops/*\\n!/ops/TOP007*"
plugins: [ptodoc: {{compile: false, select: [api/bad-call]}}]
""")
    return publish(root / "mkdocs.yml")[1]


@pytest.fixture(params=["desktop", "phone"])
def screen(request, browser, home):
    browser.use(request.param)
    browser.get(f"{home}coverage/")
    return browser


def names(browser):
    return browser.texts("#ptodoc tbody th")


def test_the_filters_combine(screen):
    assert names(screen) == OPS
    screen.find("#ptodoc-gaps").click()
    assert names(screen) == sorted({UNTRANSLATED, *LACKING["a5"], *LACKING["kx"]})
    Select(screen.find("#ptodoc-lacks")).select_by_visible_text("A5")
    assert names(screen) == LACKING["a5"]
    screen.find("#ptodoc-op").send_keys("top_05")
    assert (names(screen), screen.texts("#ptodoc-count")) == (["TOP057"], ["1"])


def test_every_column_head_and_the_name_stay_in_view(screen):
    last = screen.visible("#ptodoc tbody th")[-1]
    for element in (last, screen.visible("#ptodoc tbody th")[75]):
        screen.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        watched = [element, *screen.visible("#ptodoc thead th")]
        assert len(watched) == 16
        screen.until(lambda watched=watched: all(screen.execute_script(IN_VIEW, watched)))
    frame = screen.find("#ptodoc .frame")
    assert frame.get_property("scrollWidth") == frame.get_property("clientWidth")


def test_the_names_stay_where_the_columns_cannot_fit(screen):
    frame = screen.find("#ptodoc .frame")
    screen.execute_script(
        "arguments[0].style.width = '200px'; dispatchEvent(new Event('resize')); arguments[0].scrollIntoView({block: 'center'}); arguments[0].scrollLeft = 999",
        frame,
    )
    assert frame.get_property("scrollLeft") > 0
    assert screen.execute_script(
        IN_VIEW, screen.visible("#ptodoc tbody tr:first-child > :is(th, :last-child)")
    ) == [True, True]


def test_the_keyboard_reaches_the_real_reason_in_chinese(screen, home):
    screen.get(f"{home}coverage/?lacks=A5")
    screen.find("#ptodoc .twin").send_keys(Keys.ENTER)
    screen.until(lambda: screen.current_url == f"{home}coverage_zh/?lacks=A5")
    assert names(screen) == LACKING["a5"]
    screen.find("#ptodoc .frame").send_keys(Keys.TAB, Keys.ENTER)
    assert screen.texts("#ptodoc .marks li:has(.no)") == [
        "✗ A5：TOP007_IMPL 已定义，但该目标从未包含其所在的文件 a5/forgotten.hpp:1"
    ]
    assert screen.execute_script(IN_VIEW, screen.visible("#ptodoc .details")) == [True]
    ActionChains(screen).send_keys(Keys.ESCAPE).perform()
    assert (screen.visible("#ptodoc .details"), screen.switch_to.active_element.text) == ([], "TOP007")
    assert screen.find("#ptodoc .twin").get_attribute("href") == f"{home}coverage/?lacks=A5"


def test_without_scripts_the_gaps_and_the_reasons_can_be_read(browser, home):
    browser.use("desktop", scripts=False)
    browser.get(f"{home}coverage/")
    assert browser.visible("#ptodoc select, #ptodoc-op") == []
    browser.find("#ptodoc-gaps").click()
    assert len(names(browser)) == 14
    browser.find("#ptodoc tbody .no").click()
    assert browser.texts("#ptodoc .marks li:has(.no)") == [
        "✗ Kiln X90: nothing defines the TOP000_IMPL that is called ops.hpp:23"
    ]


def test_the_table_follows_the_theme_into_dark_mode(browser, home):
    browser.use("desktop", scheme="dark")
    browser.get(f"{home}coverage/")
    browser.execute_script("localStorage.clear()")  # Material remembers the scheme of an earlier visit
    browser.refresh()
    page = browser.find(".wy-nav-content, body[data-md-color-scheme=slate]")
    cell = browser.find("#ptodoc tbody th")
    assert cell.value_of_css_property("background-color") == page.value_of_css_property("background-color")
