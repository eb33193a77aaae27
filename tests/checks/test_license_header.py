import pytest

HASHES = "# Copyright 2025 Example.\n#\n# Use freely.\n"
SETTINGS = 'text = {license-from = "model.sh", license-files = ["*.py", "*.h", "*.odd"]}'


@pytest.mark.parametrize(
    ("name", "before", "after", "lines"),
    [
        ("a.py", "", HASHES, []),
        ("a.py", "#!/bin/python\nx\n", f"#!/bin/python\n{HASHES}\nx\n", []),
        (
            "a.h",
            "#pragma once\r\n",
            "/*\r\n * Copyright 2025 Example.\r\n *\r\n * Use freely.\r\n */\r\n\r\n#pragma once\r\n",
            [],
        ),
        ("a.h", "/**\nCopyright 2024-2026 Example.\nUse freely.\n*/\n", None, []),
        ("a.h", "// Copyright 2025 Example.\n// Use freely.\n// Adds.\n", None, []),
        ("a.py", "# Copyright 2025 Example.\n# Use rarely.\n", None, [2]),
        ("a.py", "# Copyright 2025 Example.\nx\n", None, [1]),
        ("a.py", "# Copyright Somebody Else.\n", None, [1]),
        ("a.odd", "x\n", None, [1]),
    ],
)
def test_headers(project, name, before, after, lines):
    project.write(
        {"ptodoc.toml": SETTINGS, "model.sh": f"#!/bin/sh\n{HASHES}\n# Runs.\n", name: before.encode()}
    )
    assert [line for *_, line in project.findings("text/license-header", "--fix")] == lines
    assert project.read(name) == (after or before)


@pytest.mark.parametrize("model", [{}, {"model.sh": "# Runs the build.\n"}])
def test_a_missing_licence_text_is_no_pass(project, model):
    project.write(model)
    result = project.write({"ptodoc.toml": SETTINGS, "a.py": ""}).run("check", "--select", "text")
    assert (result.exit_code, "model.sh" in result.output) == (2, True)


@pytest.mark.parametrize("spoilt", ["# Runs the build.\n", "# Copyright Somebody Else\n"])
def test_a_fault_in_one_of_several_models_is_an_ordinary_finding(project, spoilt):
    settings = 'text = {license-from = ["a.py", "b.py", "c.py"], license-files = ["*.py"]}'
    project.write({"ptodoc.toml": settings, "a.py": spoilt, "b.py": HASHES, "c.py": HASHES})
    assert project.findings("text/license-header") == [("text/license-header", "a.py", 1)]
