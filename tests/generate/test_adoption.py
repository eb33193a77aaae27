import pytest

OLD = "template <typename T>\nPTO_INST void TNEG(T &tile);\n"


def page(code, more=""):
    return f"# TNEG\n\nDeclared as:\n```cpp\n{code}```\nProse.\n{more}"


def test_adopted_pages_follow_the_header_in_both_languages(library):
    indented = "# TNEG\n\n!!! note\n\n" + "".join(f"    {line}\n" for line in f"```cpp\n{OLD}```".split("\n"))
    library.write({"docs/TNEG.md": page(OLD), "docs/TNEG_zh.md": indented})
    assert library.generate("--adopt").stdout == "updated docs/TNEG.md\nupdated docs/TNEG_zh.md\n"
    assert library.generate("--adopt").stdout == ""
    library.add_operand()
    library.generate()
    assert all(b"TNEG(Tile& tile, int times);" in text for text in library.pages().values())
    assert library.read("docs/TNEG.md").startswith("# TNEG\n\nDeclared as:\n<!-- ptodoc:signature TNEG -->\n")
    assert library.read("docs/TNEG.md").endswith(" -->\nProse.\n")
    assert library.findings("api,generate") == []


@pytest.mark.parametrize(
    "text",
    [
        page("// Fast.\n" + OLD),
        page(OLD.replace(";", "; // Fast.")),
        page("enum class Mode { Fast };\n" + OLD),
        page(OLD + "PTO_INST void TOTHER(int a);\n"),
        page(OLD, f"\n```cpp\n{OLD}```\n"),
        page(OLD).replace("cpp", 'cpp title="Mine"'),
    ],
)
def test_a_block_that_would_lose_something_stays_and_so_does_its_twin(library, text):
    before = library.write({"docs/TNEG.md": text, "docs/TNEG_zh.md": page(OLD)}).pages()
    result = library.generate("--adopt")
    assert (result.exit_code, result.stderr.count("not adopted"), library.pages()) == (0, 2, before)
