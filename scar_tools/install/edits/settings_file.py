"""Parsing a settings file that may be JSON or TOML."""

import json
import tomllib
from typing import Any

from scar_tools.install.edits.json_file import without_comments


def parse_settings(path: str, text: str, *, comments: bool = False) -> dict[str, Any]:
    """The settings in a JSON or TOML file. Raises ValueError."""
    load = tomllib.loads if path.endswith(".toml") else json.loads
    text = without_comments(text) if comments else text
    try:
        settings = load(text) if text.strip() else {}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(settings, dict):
        raise ValueError("it is not an object")
    return settings
