import pytest

from tests import tools


@pytest.mark.parametrize(
    ("in_ci", "optional", "outcome"),
    [(True, [], pytest.fail), (True, ["no-such-tool"], pytest.skip), (False, [], pytest.skip)],
)
def test_a_missing_tool_fails_in_ci(monkeypatch, in_ci, optional, outcome):
    monkeypatch.setattr(tools, "IN_CI", in_ci)
    monkeypatch.setattr(tools, "OPTIONAL", optional)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        tools.tool("no-such-tool")
    assert raised.type is outcome.Exception
