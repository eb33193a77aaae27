"""The part of api/definition-mismatch about the compiler's constant sets."""

import pytest

from ptodoc.checks.api._constant_sets import check_sets

CONFIG = r"""
    [compiler.sets]
    files = ["passes.h"]
    types = 'Traits|Facts'
    owners = 'k(\w+)Traits'
    fields = { needs = 'needs|需要', gives = 'gives' }
"""
SOURCE = """
    inline const Traits kFoldTraits{.needs = {Fact::Flat, Fact::Typed},  // Fact::Old
                                    .gives = {Fact::Folded}};
    inline const Traits kIdleTraits{};
    inline const Traits kLateTraits{.needs = Everything()};
    const Facts& Checked() {
      static const Facts facts{Fact::Flat, Fact::Folded};
      return facts;
    }
"""


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("| Pass | Needs | Gives |\n|-|-|-|\n| Fold | Typed, Flat | `Folded` |\n| Idle | — | none |", []),
        ("| Pass | Needs | Gives |\n|-|-|-|\n| [`Fold`](a.md) | Flat | Folded |", ["missing Typed"]),
        ("| Pass | Needs |\n|-|-|\n| Idle | Flat |\n| Other | Flat |", ["extra Flat"]),
        ("# Fold Pass\n\n| Needs | Gives |\n|-|-|\n| Flat、Typed | — |", ["missing Folded"]),
        (
            "# fold\n\n| A | B |\n|-|-|\n| `needs` | `{Fact::Flat, Fact::Old}` |",
            ["extra Old", "missing Typed"],
        ),
        ("# Fold\n\n**Needs**: `Fact.Flat` and `Fact.Typed` (see below). Old is not needed.", []),
        ("# Fold\n\n- **需要**：Flat。", ["missing Typed"]),
        ("# Fold\n\n**Needs**: nothing — it runs first.", ["missing Flat", "missing Typed"]),
        ("# Fold\n\n**Gives**: the same as it needs.", ["unchecked"]),
        ("# Late\n\n**Needs**: Flat", ["unchecked"]),
        ("# Fold and Idle\n\n**Needs**: Flat", []),
        ("`Checked()` returns `{Flat}`.", ["missing Folded"]),
        ("| Set | Members |\n|-|-|\n| `Checked()` | `{Flat, Folded}` |", []),
    ],
)
def test_a_list_is_held_to_its_constant(project, page, expected):
    project.write({"ptodoc.toml": CONFIG, "passes.h": SOURCE, "a.md": f"{page}\n".encode()})
    outcomes = project.get(lambda facts: list(check_sets(facts, "a.md")))
    assert [said for outcome in outcomes for said in getattr(outcome, "subjects", ["unchecked"])] == expected
