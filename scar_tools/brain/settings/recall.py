"""The `[recall]` and `[budgets]` tables of `scar.toml`."""

from scar_tools.setting import Table, setting


class RecallSettings(Table):
    limit = setting(3, "The most results that one recall returns.", low=1, high=100)
    floor = setting(
        0.135,
        "The keyword score that a lesson needs. Raise it for more silence, lower it for less.",
        low=0.01,
        high=1.0,
    )
    encoder = setting(True, "Use the encoder, once `scar encoder install` has fetched it.")
    encoder_floor = setting(
        0.385,
        "With the encoder, the relevance that lets in a lesson under the keyword floor.",
        low=0.0,
        high=2.0,
    )
    bench_file = setting("bench.jsonl", "The queries of `scar bench`, relative to the root.")
    bench_found = setting(
        0.9,
        "`scar bench` fails if a smaller share of its tasks finds an expected lesson.",
        low=0.0,
        high=1.0,
    )
    bench_silent = setting(
        0.9,
        "`scar bench` fails if a smaller share of the queries that expect nothing gets nothing.",
        low=0.0,
        high=1.0,
    )


class BudgetSettings(Table):
    recall = setting(1000, "The most tokens that one recall may put into a context.", low=1)
    kernel = setting(1500, "The most tokens that the start of a session may take.", low=1)
