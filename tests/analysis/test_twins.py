import pytest

from ptodoc.analysis.twins.pairs import language_of, twin_of, twin_path
from ptodoc.config.load import load_settings
from ptodoc.store.project import Project


@pytest.mark.parametrize(
    ("path", "language", "twin", "belongs"),
    [
        ("docs/en/a.md", "en", "docs/zh/a.md", "docs/zh/a.md"),
        ("docs/zh/a.md", "zh", "docs/en/a.md", "docs/en/a.md"),
        ("docs/en/new.md", "en", "", "docs/zh/new.md"),
        ("docs/zh/new.md", "zh", "", "docs/en/new.md"),
        ("docs/english/a.md", "en", "", "docs/english/a.zh-CN.md"),
        ("README.md", "en", "README.zh-cn.md", "README.zh-cn.md"),
        ("ops/add_zh.md", "zh", "", "ops/add.md"),
    ],
)
def test_pages_pair_by_folder_and_by_suffix(project, path, language, twin, belongs):
    project.write(dict.fromkeys(["docs/en/a.md", "docs/zh/a.md", "README.md", "README.zh-cn.md"], ""))
    with Project(str(project.root), load_settings(str(project.root)), jobs=1).facts() as facts:
        found = language_of(facts.settings.parity, path), twin_of(facts, path), twin_path(facts, path)
    assert found == (language, twin, belongs)
