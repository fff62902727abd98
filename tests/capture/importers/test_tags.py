import pytest

from scar_tools.brain.access.public_view import view_of
from scar_tools.capture.importers.tags import spelled
from tests.capture.importers.samples import SOLUTION, write


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("Race_Condition", "race-condition"),
        ("CI/CD", "ci-cd"),
        ("C#", "c#"),
        ("Node.js", "node.js"),
        ("src/queue", ""),
        ("worker.py", ""),
        ("@scope/package", ""),
        ("core::sync", ""),
        ("#123", ""),
    ],
)
def test_spelling(name, tag):
    assert spelled(name) == tag


def test_a_tag_has_one_spelling(repo, tmp_path):
    repo.lesson("own", tags=["retry"])
    headers = {
        "a.md": "tags: [Retries, web_hooks, src/pay]\nmodule: billing\ncategory: payments",
        "b.md": "tags: [webhook]\ncategory: payment",
        "c.md": "tags: [webhook]\ncategory: payments",
    }
    files = {name: SOLUTION.replace("title", f"{keys}\ntitle") for name, keys in headers.items()}
    repo.scar("import", write(tmp_path / "in", files), "--public", code=0)
    a, b, *_ = view_of(repo.brain()).lessons
    assert (a.tags, a.topic, b.topic) == (("retry", "webhook"), "payments", "payments")
    assert "module" in dict(a.details) and "billing" not in a.text
