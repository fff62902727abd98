"""Every table and key of `scar.toml`, with its default and its description."""

from scar_tools.brain.settings.declare import Table, setting

CATEGORIES = (
    "overconfidence",
    "wrong-framing",
    "scope-blindness",
    "assumption-without-validation",
    "pattern-mismatch",
    "communication-failure",
)

FORMAT = 1
RULES_FORMAT = 2  # the newest: whole ast-grep rules, included brains, and a record's `supports`


class GeneralSettings(Table):
    format = setting(FORMAT, "The version of the stored formats. A newer one is refused.", low=1)
    repository = setting(
        "private",
        "`private`: the site is the boundary. `public`: every commit is publication.",
        choices=("private", "public"),
    )
    shared = setting(
        False,
        "This brain exists to be shared: other repositories get each of its private lessons "
        "that has no scope, with no `scar publish --share`.",
    )
    covers = setting(
        "folder",
        "The code that rules apply to, and that `paths` start from, when the brain is in a "
        "sub-folder: that `folder`, or the whole `repository`.",
        choices=("folder", "repository"),
    )
    source = setting("", "Where hooks and workflows install Scar from, as `URL@REV`.")
    categories: tuple[str, ...] = setting((), "Categories to allow besides the built-in six.")


class PathSettings(Table):
    brain = setting("brain", "The folder of records, lessons, rules, inbox and outcomes.")
    pages = setting("site", "The folder of the site's hand-written pages.")
    site_config = setting("mkdocs.yml", "The site's settings.")
    out = setting("_site", "Where `scar build` puts the site.")


class IncludeSettings(Table):
    source = setting("", "The included brain's git URL, or its path from the folder of this file.")
    rev = setting("", "The branch, tag or commit that `--update` fetches; empty for the default.")
    commit = setting("", "The commit that the copy was made from.")
    skip: dict[str, str]  # by id; `Settings` reads it, as it is a table


class LeakSettings(Table):
    allow_emails: tuple[str, ...] = setting((), "E-mail addresses, or globs, that may be public.")
    allow_home_folders: tuple[str, ...] = setting((), "Home folders that may be public.")
    allow_addresses: tuple[str, ...] = setting((), "Private addresses that may be public.")
    allow_credentials: tuple[str, ...] = setting((), "Values, or globs, that are not real secrets.")


class AgentSettings(Table):
    guard_rails = setting(
        True,
        "Deny an agent reading records, publishing, giving a person's outcomes and lifting a rule.",
    )
    capture = setting(True, "File the failures and corrections that hooks see in the local inbox.")
    questions = setting(
        True, "Ask an agent whether a fix or a correction is worth a lesson, and for its outcomes."
    )


class CostSettings(Table):
    price_per_million = setting(3.0, "What a million input tokens cost.", low=0)
    currency = setting("USD", "The currency of that price.")
    tokens_per_failure = setting(
        50_000, "A guess at the tokens that one repeated failure wastes, for the break-even.", low=1
    )


class DetectSettings(Table):
    patterns: tuple[str, ...] = setting((), "Further regular expressions that mark a failure.")
    corrections: tuple[str, ...] = setting(
        (), "Further regular expressions that mark a person's message as a correction."
    )
    ignore: tuple[str, ...] = setting(
        (), "Regular expressions for lines that are never a sign of failure."
    )
    age_out_days = setting(
        14,
        "Days after which a failure that never came back leaves the inbox's list; 0 for never.",
        low=0,
        high=36500,
    )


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
    reminder_floor = setting(
        1.0,
        "The relevance that a reminder needs. Raise it for fewer; `scar bench --history` shows.",
        low=0.1,
        high=10.0,
    )
    noise_marks = setting(
        3, "How many `noise` votes by people, in a row, stop a lesson's reminders.", low=1
    )
    remind_agents = setting(True, "Remind an agent on a prompt, an edit, a command or an error.")
    remind_at_commit = setting(True, "Print reminders in the commit hook.")
    remind_in_review = setting(True, "List reminders in `scar review`.")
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
    kernel = setting(1500, "The most tokens in the opening briefing that an agent gets.", low=1)


def hundredths(number: float) -> int:
    return round(number * 100)


class EvidenceSettings(Table):
    ceilings: tuple[float, ...] = setting(
        (0.3, 0.5, 0.7, 0.9),
        "The ceiling for at most 1, 2, 3, and 4 or more independent records.",
        low=0.1,
        high=0.9,
    )
    signature_bonus: float = setting(0.2, "Added for a proven check.", low=0, high=0.8)
    support_bonus: float = setting(0.2, "Added for enough support.", low=0, high=0.8)
    support_needed: int = setting(2, "The support that earns `support_bonus`.", low=1)
    single_record_limit: float = setting(
        0.6,
        "The highest ceiling with at most one record, until confirmed twice.",
        low=0.1,
        high=0.9,
    )
    taught_floor: float = setting(
        0.6, "The lowest ceiling of a confirmed manual lesson.", low=0.1, high=0.9
    )
    same_record: float = setting(
        0.8, "The text similarity from which two records count once.", low=0.1, high=1
    )
    healed_step: float = setting(
        0.1, "Confidence lost to each `healed` (not needed) vote.", low=0, high=0.8
    )
    help_step: float = setting(0.05, "Weight gained by a `help` vote.", low=0, high=1)
    noise_step: float = setting(0.05, "Weight lost to a `noise` vote.", low=0, high=1)
    harm_step: float = setting(0.15, "Weight lost to a `harm` vote.", low=0, high=1)
    min_weight: float = setting(0.6, "The lowest weight.", low=0.01, high=1)
    max_weight: float = setting(1.3, "The highest weight.", low=1, high=10)
    rule_boost: float = setting(
        1.15, "What the weight of a rule that is not provisional is multiplied by.", low=1, high=10
    )


class PromotionSettings(Table):
    min_recurrence: int = setting(3, "Independent records that a rule needs.", low=0)
    min_confirmations: int = setting(2, "Confirmations that a rule needs.", low=0)
    max_refuted: float = setting(
        0.2,
        "The highest share of `refute` in a rule's `confirm` and `refute` votes.",
        low=0,
        high=1,
    )
    min_confirmers: int = setting(1, "How many different people must have confirmed.", low=0)


_CALLOUTS = """
    override rule-removed rule-covers-nothing moved-out-of-rule signature-weakened signature-changed
    signature-broad claim-changed public-text threshold-lowered setting-changed term-removed
    outcome-deleted outcome-edited new-waiver rule-skipped include-changed
"""


class ReviewSettings(Table):
    fail_on: tuple[str, ...] = setting(
        (),
        "The codes of the warnings that fail `scar review`: any of `review.` and `scan.`, and "
        "`lint.rule-decayed`.",
        choices=(
            *(f"review.{name}" for name in _CALLOUTS.split()),
            *("scan.lesson", "scan.file-skipped", "scan.signature-skipped", "lint.rule-decayed"),
        ),
    )
