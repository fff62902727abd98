"""Silent rollbacks of recent commits, in `bench --history` and in a review."""

import pytest

OLD = """\
def price(order):
    subtotal = sum(line.amount for line in order.lines)
    shipping = FLAT_RATE * order.parcels
    discount = order.coupon.amount
    return subtotal + shipping - discount
"""
NEW = """\
def price(order):
    subtotal = sum(line.amount * line.count for line in order.lines)
    shipping = carrier_quote(order.address, order.parcels)
    discount = min(order.coupon.amount, subtotal)
    return subtotal + shipping - discount
"""
REWRITTEN = OLD.replace("    return", "    audit(order.id)\n    notify(order.owner)\n    return")


@pytest.fixture
def at(repo, monkeypatch):
    """Commit a version of the file, some days into the history."""

    def commit(day, text, message, path="price.py"):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{1_800_000_000 + day * 86400} +0000")
        repo.write(path, text)
        return repo.commit(message)

    commit(0, OLD, "Start")
    return commit


def rollbacks(repo, count=5):
    return repo.json("bench", "--history", count)["rollbacks"]


@pytest.mark.parametrize("count", [1, 5])
def test_a_stale_copy_is_listed_with_what_it_erased(repo, at, count):
    lost = at(10, NEW, "Charge the carrier's quote")
    repo.write("banner.py", "BANNER = load_text('welcome')\n")
    stale = at(11, OLD, "Show a banner")
    assert rollbacks(repo, count) == [
        {"commit": stale, "rolls_back": [lost], "paths": ["price.py"]}
    ]
    said = repo.scar("bench", "--history", count, code=0).out
    assert f"undoes {lost[:10]} (Charge the carrier's quote)" in said


@pytest.mark.parametrize(
    ("day", "text", "message"),
    [
        (14, OLD, "Show a banner"),
        (11, OLD, "Back out yesterday's work"),
        (11, OLD, "Stop asking the carrier"),
        (11, OLD, "Show a banner\n\nAlso drops #41."),
        (11, OLD, "Show a banner\n\nAlso drops ID."),
        (11, REWRITTEN, "Show a banner"),
        (11, "def price(order):\n    return 0\n", "Show a banner"),
    ],
    ids=["long ago", "declared", "same topic", "by number", "by id", "rewrite", "removal"],
)
def test_deliberate_work_is_no_rollback(repo, at, day, text, message):
    lost = at(10, NEW, "Charge the carrier's quote (#41)")
    at(day, text, message.replace("ID", lost[:8]))
    assert rollbacks(repo) == []


def test_tests_do_not_count(repo, at):
    for day, text, message in ((9, OLD, "One"), (10, NEW, "Two"), (11, OLD, "Three")):
        at(day, text, message, "tests/test_price.py")
    assert rollbacks(repo) == []


def test_a_commit_of_another_branch_cannot_be_rolled_back(repo, at):
    repo.git("switch", "-qc", "side")
    at(10, NEW, "Charge the carrier's quote")
    repo.git("switch", "-q", "main")
    at(1, NEW, "Ask for a price")
    at(11, OLD, "Show a banner")
    repo.git("merge", "-q", "--no-verify", "-s", "ours", "-m", "Merge", "side")
    assert rollbacks(repo) == []


def test_a_review_names_a_rollback_in_every_format_and_passes(repo, at):
    lost = at(10, NEW, "Charge Zorvane the carrier's quote")
    repo.git("switch", "-qc", "banner")
    stale = at(11, OLD, "Show a banner")
    found = repo.json("review", "--base", "main", code=0)["rollbacks"]
    assert found == [{"commit": stale, "rolls_back": [lost], "paths": ["price.py"]}]
    for form in ("text", "markdown", "sarif", "github"):
        said = repo.scar("review", "--base", "main", "--format", form, code=0).out
        assert f"undoes {lost[:10]}" in said and "Zorvane" not in said
