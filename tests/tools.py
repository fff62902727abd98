"""The outside programs that tests need. In CI a missing one fails its test; elsewhere it skips."""

import os
import shutil
from pathlib import Path

import pytest

# Read now, since the tests themselves run without `CI`.
IN_CI = bool(os.environ.get("CI"))
# What a CI machine is known to lack, as its workflow declares.
OPTIONAL = os.environ.get("OPTIONAL_TOOLS", "").split()


def missing(name):
    stop = pytest.fail if IN_CI and name not in OPTIONAL else pytest.skip
    stop(f"{name} is not installed; `make tools` installs it")


def tool(name):
    """A program from PATH."""
    return Path(shutil.which(name) or missing(name))
