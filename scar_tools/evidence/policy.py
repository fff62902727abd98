"""The numbers of the evidence model, as `scar.toml` may set them."""

from scar_tools.setting import Table, setting


def hundredths(number: float) -> int:
    return round(number * 100)


class EvidenceSettings(Table):
    ceilings: tuple[float, ...] = setting(
        (0.3, 0.5, 0.7, 0.9),
        "The ceiling for at most 1, 2, 3, and 4 or more independent records.",
        low=0.1,
        high=0.9,
    )
    signature_bonus: float = setting(0.2, "Added for a proven signature.", low=0, high=0.8)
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
    healed_step: float = setting(0.1, "Confidence lost to each `healed` vote.", low=0, high=0.8)
    help_step: float = setting(0.05, "Weight gained by a `help` vote.", low=0, high=1)
    noise_step: float = setting(0.05, "Weight lost to a `noise` vote.", low=0, high=1)
    harm_step: float = setting(0.15, "Weight lost to a `harm` vote.", low=0, high=1)
    min_weight: float = setting(0.6, "The lowest weight.", low=0.01, high=1)
    max_weight: float = setting(1.3, "The highest weight.", low=1, high=10)
    rule_boost: float = setting(
        1.15, "What the weight of a rule that is not provisional is multiplied by.", low=1, high=10
    )


class PromotionSettings(Table):
    min_recurrence: int = setting(3, "Independent records (R) that a rule needs.", low=0)
    min_confirmations: int = setting(2, "Confirmations (C) that a rule needs.", low=0)
    max_refuted: float = setting(0.2, "The highest share D / (C + D).", low=0, high=1)
    min_confirmers: int = setting(1, "How many different people must have confirmed.", low=0)
