"""A revision is compiled with the generated headers of the work tree."""

import pytest

RULE = "example/compile-error"
PAGE = '# Guide\n\n```cpp\n#include "lib/ops.hpp"\nvoid run() { add(1, 2, 3); }\n```\n'


@pytest.mark.parametrize(("folder", "ignored"), [("include", "config.hpp"), ("out/gen", "/out/")])
def test_old_errors_stay_old_and_new_ones_are_found(project, folder, ignored):
    project.write(
        {
            "ptodoc.toml": f'[api]\nheaders = ["include/lib/ops.hpp"]\ninclude = ["include", "{folder}"]\n',
            ".gitignore": f"{ignored}\n",
            "include/lib/ops.hpp": '#pragma once\n#include "lib/config.hpp"\nvoid add(Size a, Size b);\n',
            f"{folder}/lib/config.hpp": "using Size = int;\n",
            "old.md": PAGE,
        }
    ).git("init", "-q")
    project.commit()
    project.replace("include/lib/ops.hpp", "void add", "void other();\nvoid add")
    project.write({"new.md": PAGE})
    assert project.findings(RULE, "--since", "HEAD") == [(RULE, "new.md", 5)]
    unchecked = project.report("--select", RULE, "--since", "HEAD", "--unchecked")["unchecked"]
    assert [each["path"] for each in unchecked] == [f"{folder}/lib/config.hpp"]
    assert project.findings(RULE, "--staged") == [(RULE, "old.md", 5)]
    project.git("add", "new.md")
    assert project.findings(RULE, "--staged", "--since", "HEAD") == [(RULE, "new.md", 5)]
