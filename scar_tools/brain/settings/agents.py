"""The `[agents]` and `[cost]` tables of `scar.toml`."""

from scar_tools.setting import Table, setting


class AgentSettings(Table):
    guard_rails = setting(
        True,
        "Deny an agent reading records, making a lesson public and giving a person's outcomes.",
    )
    capture = setting(True, "File the failures and corrections that hooks see in the local inbox.")


class CostSettings(Table):
    price_per_million = setting(3.0, "What a million input tokens cost.", low=0)
    currency = setting("USD", "The currency of that price.")
    tokens_per_failure = setting(
        50_000, "A guess at the tokens that one repeated failure wastes, for the break-even.", low=1
    )
