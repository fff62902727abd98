"""A trained classifier that marks hits like those that were dismissed or waived.

The mark is only advice: it never changes whether a hit blocks.
"""

import re

from scar_tools.brain.learned import Linear

NAME = "false-alarm"
_CHARACTERS = 200
_WAIVER = r"(?im)(?:#|//|\{?/\*|<!--|--|\(\*|\{-|[;%]|\brem)?[ \t]*\bscar:[ \t]*allow\b.*$"
_PATH_SHAPES = {
    "test": r"(?:^|[/_.-])(?:tests?|specs?|fixtures?|mocks?|testdata|e2e)(?:[/_.-]|$)",
    "prose": r"(?:^|/)(?:docs?|examples?|samples?)/|\.(?:md|rst|txt|adoc)$",
    "generated": r"(?:^|[/_.])(?:vendor|third_party|generated|dist|build|min|lock|snap)(?:[/_.]|$)",
    "command": r"^$",
}
_TEXT_SHAPES = {
    "comment": r"^(?:#|//|/\*|\*|<!--|--)",
    "quoted": r"[\"'`]",
    "assertion": r"\b(?:assert|expect|should|mock)",
    "message": r"\b(?:print|echo|console\.|log(?:ger|ging)?\.)",
    "import": r"^(?:import|from|use|require|#include)\b",
    "several_lines": r"\n",
}


def matched_code(text: str) -> str:
    """A hit's text without its waiver comment, which would leak the label into training."""
    return re.sub(_WAIVER, "", text.strip()[: 2 * _CHARACTERS]).strip()[:_CHARACTERS].strip()


def features(path: str, text: str) -> dict[str, float]:
    """A hit's features. None identifies the signature, so the model applies to new ones."""
    path, code = path.lower(), matched_code(text).lower()
    *folders, file = path.split("/")
    names = [name for name, shape in _PATH_SHAPES.items() if re.search(shape, path)]
    names += [name for name, shape in _TEXT_SHAPES.items() if re.search(shape, code)]
    names += [f"folder:{folder}" for folder in folders]
    names += [f"suffix:{file.rpartition('.')[2]}"] if "." in file else []
    return dict.fromkeys(names, 1.0) | {"depth": len(folders), "length": len(code)}


def is_likely(model: Linear | None, path: str, text: str) -> bool:
    return model is not None and model.says_yes(features(path, text))
