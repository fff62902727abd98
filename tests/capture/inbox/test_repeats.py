"""One failure that is seen again and again takes few files, and keeps its count."""

from scar_tools.brain.writing.writer import Writer
from scar_tools.capture.inbox.filing import file_sighting
from scar_tools.capture.inbox.repeats import KEPT


def see(repo, text, times=1):
    for _ in range(times):
        filed = file_sighting(Writer(repo.brain(), durable=False), "observation", text, key="same")
    return filed.seen


def test_old_sightings_become_a_count(repo):
    assert see(repo, "```\nTimeoutError\n```", 3) == 3
    (moved,) = repo.json("inbox", "split", "same", "2")["split"]
    see(repo, "A person's own words about it.")
    first = repo.json("inbox", "show", "same")["first_seen"]
    assert see(repo, "```\nTimeoutError again\n```", 96) == 100

    item = repo.json("inbox", "show", "same")
    assert (item["count"], item["first_seen"]) == (99, first)
    assert len(item["sightings"]) < 2 * KEPT
    assert any("own words" in sighting["text"] for sighting in item["sightings"])
    assert repo.json("inbox", "show", moved)["count"] == 1
    repo.scar("inbox", "split", "same", "90", code=1)
    repo.scar("inbox", "share", "same", code=0)
    assert repo.json("inbox", "show", "same")["count"] == 99
