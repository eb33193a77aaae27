import pytest

from ptodoc.lint.identity import Identity, cancel_partly_mended
from ptodoc.model.finding import Finding, Place

KNOWN = Identity("add.md", "api/missing-overload", "the page lacks add(a, b), add<N, M>(a), add(a, b, c)", 0)


@pytest.mark.parametrize(
    ("message", "is_old"),
    [
        ("the page lacks add(a, b), add<N, M>(a)", True),
        ("the page lacks add<N, M>(a), add(a, b, c)", True),
        ("the page lacks add(a, b, c)", True),
        ("the page lacks add(a, c)", False),
        ("the page lacks add(a, b), add(z)", False),
        ("the page repeats add(a, b, c)", False),
        (f"{KNOWN.message}, add(z)", False),
    ],
)
def test_only_a_shorter_list_of_the_same_things_is_an_old_fault(message, is_old):
    finding = Finding(KNOWN.rule, Place(KNOWN.path), message)
    assert cancel_partly_mended([finding], [KNOWN]) == (([], []) if is_old else ([finding], [KNOWN]))
