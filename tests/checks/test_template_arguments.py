"""A template argument that is written out says what kind of operand a call passes."""

import pytest

HEADER = """
template <typename Pipe, typename GlobalData, typename TileData>
PTO_INST void TDROP(Pipe& pipe, GlobalData& slot, TileData& spare);
"""


@pytest.mark.parametrize(
    ("second", "messages"),
    [
        ("Far", []),
        ("Other", []),
        ("Near", ["`typename GlobalData` of TDROP is the type of a global tensor, not `Near`"]),
    ],
)
def test_an_alias_must_be_of_the_operands_kind(project, second, messages):
    code = f"using Near = Tile<float>;\nusing Far = GlobalTensor<float>;\nTDROP<P, {second}, Near>(p, x, y);"
    project.write({"ptodoc.toml": 'extends = "pto"\napi.headers = ["ops.hpp"]\n', "ops.hpp": HEADER})
    project.write({"guide.md": f"```cpp\n{code}\n```\n"})
    assert [each["message"] for each in project.report("--select", "api/bad-call")["findings"]] == messages
