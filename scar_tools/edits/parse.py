"""Parsing a settings file that may be JSON or TOML."""

import json
import tomllib
from typing import Any


def parse_settings(path: str, text: str) -> dict[str, Any]:
    """The settings in a JSON or TOML file. Raises ValueError."""
    load = tomllib.loads if path.endswith(".toml") else json.loads
    try:
        settings = load(text) if text.strip() else {}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(settings, dict):
        raise ValueError("it is not an object")
    return settings
