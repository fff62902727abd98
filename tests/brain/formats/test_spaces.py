"""A special space, as pasted from a web page, is named on its own line."""

import pytest

LINES = ["---", "title: Café : un essai", "visibility: private", "origin: manual"]
LINES += ["action: 'Use a key.'", "triggers:", "  - retry an order", "  - double charge", "---", ""]


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000"])
@pytest.mark.parametrize(
    ("line", "old"), [(2, ": "), (3, ": "), (5, ": "), (7, "- "), (8, "  "), (9, "-")]
)
def test_it_is_blamed_on_its_own_line(repo, space, line, old):
    lines = [text.replace("é :", "é\xa0-") for text in LINES]
    text = lines[line - 1]
    lines[line - 1] = text + space if old == "-" else text.replace(old, old[0] + space, 1)
    repo.write("brain/lessons/a.md", "\n".join(lines))
    findings = repo.json("lint")["findings"]
    assert [f["line"] for f in findings if "space" in f["message"]] == [line], findings


def test_one_inside_a_value_is_text(repo):
    repo.lesson("a", title="Un\xa0essai", action="Remarque:\xa0rien\n-\xa0du tout")
    assert repo.json("lint")["findings"] == []
