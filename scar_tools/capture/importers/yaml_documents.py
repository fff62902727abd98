"""Reading another tool's YAML file, in which every scalar is text or null."""

from typing import Any

from scar_tools.brain.formats.paths import MAX_FILE_BYTES
from scar_tools.errors import ScarError
from scar_tools.text.decode import decode

_DEEPEST = 150
_MOST_VALUES = 200_000


def read_documents(location: str) -> list[dict[str, Any]]:
    """The file's mappings. A ScarError gives the reason, and never the location."""
    import yaml

    try:
        with open(location, "rb") as file:
            data = file.read(8 * MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ScarError(f"cannot be read: {error.strerror}") from None
    if len(data) > 8 * MAX_FILE_BYTES:
        raise ScarError("is over 8 MiB; split it")
    text, loader = decode(data), getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(text, loader):  # the C library would overflow its stack
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                raise RecursionError
        room = iter(range(_MOST_VALUES))
        documents = [_data(node, room) for node in yaml.compose_all(text, loader)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ScarError(
            "is not valid YAML" + (f", at line {mark.line + 1}" if mark else "")
        ) from None
    except RecursionError:
        raise ScarError("is nested too deeply") from None
    return [document for document in documents if isinstance(document, dict)]


def _data(node: Any, room: Any) -> Any:
    """Aliases are written out, so `room` counts the values that may still be made."""
    if next(room, None) is None:
        raise ScarError(f"has over {_MOST_VALUES:,} values")
    if node.id == "sequence":
        return [_data(item, room) for item in node.value]
    if node.id == "mapping":
        return {str(_data(key, room)): _data(value, room) for key, value in node.value}
    return None if not node.style and node.value in ("", "~", "null") else node.value
