"""The `[agents]` and `[cost]` tables of `scar.toml`."""

from scar_tools.tables import Table, setting


class AgentSettings(Table):
    guard_rails = setting(True, "Deny an agent the steps that only a person should take.")


class CostSettings(Table):
    price = setting(3.0, "The price of a million input tokens.", low=0)
