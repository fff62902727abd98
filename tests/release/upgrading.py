"""The released names that the changelog lets go.

An item under "Upgrading" does so in the form "Removed: `NAME`, `NAME`. What to do instead." A name
is written as in `tests/fixtures/released.txt`, such as `leak.term` or `show $.lesson`, and a
command may start with `scar`. It takes its flags or its keys with it.
"""

import re


def removed_names(changelog):
    sections = re.findall(r"(?ms)^### Upgrading\n(.*?)(?=^#|\Z)", changelog)
    items = (item for text in sections for item in re.findall(r"(?m)^- (.+(?:\n  .+)*)", text))
    steps = (re.match(r"Removed: ((?:`[^`]+`,? ?)+)\. \S", " ".join(i.split())) for i in items)
    names = (name for step in steps if step for name in re.findall("`([^`]+)`", step[1]))
    return {name.removeprefix("scar ") for name in names}


def unexplained(gone, changelog):
    """The facts among `gone` for which the changelog has no upgrade step."""
    names = [re.compile(rf"\w+: {re.escape(n)}($|[ .\[])") for n in removed_names(changelog)]
    return sorted(fact for fact in gone if not any(name.match(fact) for name in names))
