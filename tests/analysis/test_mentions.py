import pytest


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It depends on `compute_strieds` (abbreviated `cs` below).", 0),
        ("取决于 `compute_strieds`（以下缩写为 `cs`）。", 0),
        ("It depends on `compute_strieds` (see below).", 1),
    ],
)
def test_a_word_that_the_page_abbreviates_is_its_own_term(project, text, count):
    project.write({"tile.hpp": "void compute_strides();", "guide.md": text})
    assert len(project.findings("name")) == count
