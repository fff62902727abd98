"""Declaring a table of `scar.toml`: each setting's default, bounds and description."""

from typing import Any, NamedTuple, TypeVar, cast

from scar_tools.errors import ScarError

T = TypeVar("T")


class Setting(NamedTuple):
    default: Any
    doc: str
    low: float | None
    high: float | None
    choices: tuple[str, ...]


def setting(
    default: T,
    doc: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
) -> T:
    """Declare a setting. Its type is the default's; a tuple holds text unless it holds numbers."""
    return cast(T, Setting(default, doc, low, high, choices))


class Table:
    """A subclass declares settings as class attributes; an instance holds their values."""

    def __init__(self, given: dict[str, Any] | None = None, prefix: str = "") -> None:
        given = given or {}
        for key, declared in self.declared().items():
            value = declared.default
            if key in given:
                value = _checked(prefix + key, given[key], declared)
            setattr(self, key, value)

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {key: value for key, value in vars(cls).items() if isinstance(value, Setting)}

    def __repr__(self) -> str:
        values = ", ".join(f"{key}={getattr(self, key)!r}" for key in self.declared())
        return f"{type(self).__name__}({values})"


def _checked(name: str, value: Any, declared: Setting) -> Any:
    default = declared.default
    if not isinstance(default, tuple):
        return _scalar(name, value, default, declared)
    items = value if isinstance(value, list) else [value]
    return tuple(_scalar(name, item, default[0] if default else "", declared) for item in items)


def _scalar(name: str, value: Any, like: Any, declared: Setting) -> Any:
    if isinstance(like, float) and type(value) is int:
        value = float(value)
    if type(value) is not type(like):
        kinds = {bool: "true or false", int: "a whole number", float: "a number"}
        wanted = kinds.get(type(like), "text in quotes")
        raise ScarError(f"scar.toml: `{name}` must be {wanted}, not {value!r}")
    if declared.choices:
        value = value.strip().lower()
        if value not in declared.choices:
            allowed = ", ".join(declared.choices)
            raise ScarError(f"scar.toml: `{name}` is {value!r}", f"use one of {allowed}")
    if declared.low is not None and not value >= declared.low:
        raise ScarError(f"scar.toml: `{name}` is {value}", f"it must be at least {declared.low}")
    if declared.high is not None and not value <= declared.high:
        raise ScarError(f"scar.toml: `{name}` is {value}", f"it must be at most {declared.high}")
    return value
