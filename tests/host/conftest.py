import pytest

pytest.register_assert_rewrite("host.tool")

from host.tool import Tool  # noqa: E402


@pytest.fixture
def tool(tmp_path):
    return Tool(tmp_path)
