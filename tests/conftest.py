import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from scar_tools.agents.harnesses import HARNESSES
from tests.support import Repo

DATA_VARIABLES = ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
# A shell starts a background job with SIGINT ignored, and every child would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _isolated_session(tmp_path_factory):
    """No test sees this user's git settings or hooks, or the repository that it is run from."""
    folder = tmp_path_factory.mktemp("user")
    (folder / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n"
        "[init]\ndefaultBranch = main\n"
        "[gc]\nauto = 0\n"
        '[protocol "file"]\nallow = always\n'
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "SCAR_", "GITHUB_", "PRE_COMMIT", "CLAUDE", "CODEX")):
                patch.delenv(name)
        patch.delenv("CI", raising=False)
        patch.delenv("RUNNER_TEMP", raising=False)
        patch.setenv("GIT_CONFIG_GLOBAL", str(folder / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        for variable in DATA_VARIABLES:
            patch.setenv(variable, str(folder / "data"))
        patch.setenv("PRE_COMMIT_HOME", str(folder / "pre-commit"))
        patch.setenv("PREK_HOME", str(folder / "prek"))
        patch.setenv("SCAR_DEBUG", "1")
        patch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
        yield


@pytest.fixture(autouse=True)
def _own_user_settings(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("config")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    for variable in DATA_VARIABLES:
        monkeypatch.setenv(variable, str(folder / "data"))
    for variable, _ in (row.home_variable for row in HARNESSES.values()):
        if variable not in ("", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(variable, str(folder / variable))


@pytest.fixture
def repo(tmp_path):
    """A git repository with `scar.toml` and a denylist of one term, Zorvane; no commit yet."""
    return Repo(tmp_path / "repo").with_brain()
