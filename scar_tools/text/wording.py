"""Small pieces of English that messages and pages share."""


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def squeezed(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())
