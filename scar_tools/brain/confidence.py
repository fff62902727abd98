"""A declared confidence, in the forms that people write it in."""

import math
import re

from scar_tools.brain.model import CONFIDENCE_LABELS

_NUMBER = r"(\d{0,3})(?:([.,])(\d{1,20}))?(\s*%)?"


def parse_confidence(text: str) -> int:
    """Hundredths, rounded up so that nothing slips under a ceiling."""
    if text.lower() in CONFIDENCE_LABELS:
        return CONFIDENCE_LABELS[text.lower()]
    if match := re.fullmatch(_NUMBER, text):
        number = float(f"{match[1] or 0}.{match[3] or 0}") * (1 if match[4] else 100)
        if 10 <= round(number, 6) <= 100:
            return math.ceil(round(number, 6))
    raise ValueError("must be low, medium, high or a number from 0.1 to 0.9")


def written_like(text: str, value: int) -> str:
    """`value` in the form of `text`: a label, a percentage or a decimal, with the same marks."""
    match = re.fullmatch(_NUMBER, text)
    if not match:
        labels = [name for name, worth in CONFIDENCE_LABELS.items() if worth <= value]
        if not labels:
            return str(value / 100)
        return labels[-1].upper() if text.isupper() else _titled(labels[-1], text)
    if match[4]:
        return f"{value}{match[4]}"
    digits = f"{value:02d}".rstrip("0").ljust(len(match[3] or ""), "0")
    return f"{'0' if match[1] else ''}{match[2] or '.'}{digits}"


def _titled(label: str, like: str) -> str:
    return label.title() if like[0].isupper() else label
