"""The `[detect]` table of `scar.toml`."""

from scar_tools.tables import Table, setting


class DetectSettings(Table):
    patterns: tuple[str, ...] = setting((), "Further regular expressions that mark a failure.")
