"""The `[detect]` table of `scar.toml`."""

from scar_tools.setting import Table, setting


class DetectSettings(Table):
    patterns: tuple[str, ...] = setting((), "Further regular expressions that mark a failure.")
    corrections: tuple[str, ...] = setting(
        (), "Further regular expressions that mark a person's message as a correction."
    )
    ignore: tuple[str, ...] = setting(
        (), "Regular expressions for lines that are never a sign of failure."
    )
