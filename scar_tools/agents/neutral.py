"""Lesson text made inert for the files that harnesses read as instructions."""

import re


def neutral(line: str) -> str:
    """One line that imports no file, runs no command, and opens or closes no comment."""
    parts = re.split(r"(`[^`]+`)", re.sub("`{2,}", "`", line))
    parts[::2] = map(_outside_code, parts[::2])
    text = "".join(parts).replace("``", "` `").replace("!`", "! `")
    return text.replace("<!--", "<! --").replace("-->", "-- >")


def neutral_in_skill(line: str) -> str:
    """A skill also has `$ARGUMENTS`, `$1` and `${NAME}` filled in."""
    return re.sub(r"\\*\$(?=ARGUMENTS|\d|\{)", r"\\$", neutral(line))


def _outside_code(text: str) -> str:
    # A stray backtick, or a backslash before one, would move the edges of the code spans.
    text = re.sub(r"\\$", r"\\ ", text.replace("`", "'"))
    return " ".join(f"`{word}`" if "@" in word else word for word in text.split(" "))
