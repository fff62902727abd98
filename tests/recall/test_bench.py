import json

import pytest

from tests.recall.lessons import ROLLOVER

RIGHT = [(ROLLOVER, ["utc-rollover"]), ("mojibake", "csv-accents"), ("thanks", [])]


def write(repo, cases):
    lines = (json.dumps({"query": query, "expect": expect}) + "\n" for query, expect in cases)
    repo.write("bench.jsonl", "".join(lines))


def failed(repo):
    return [measure["name"] for measure in repo.json("bench")["measures"] if not measure["passed"]]


def test_a_brain_that_answers_its_queries_passes(five):
    write(five, RIGHT)
    assert "3 queries" in five.scar("bench", cwd="brain", code=0).out
    assert not list(five.private.glob("logs/*"))


def test_it_fails_below_the_floor_of_the_settings_and_names_each_miss(five):
    write(five, [*RIGHT, ("quadcopter", ["index-lock"]), ("postgres", [])])
    assert (
        "bench.jsonl:4: warning: expected index-lock, got silence" in five.scar("bench", code=1).out
    )
    assert failed(five) == ["found", "silent"]
    five.write("scar.toml", "format = 1\n[recall]\nbench_found = 0.6\nbench_silent = 0.5\n")
    five.scar("bench", code=0)


def test_it_fails_when_a_result_does_not_fit_the_budget(five):
    write(five, RIGHT)
    five.write("scar.toml", "format = 1\n[budgets]\nrecall = 20\n")
    assert failed(five) == ["recall_tokens"]


def test_an_id_that_no_longer_exists_is_an_error(five):
    write(five, [("mojibake", ["csv-accents", "csv-acents"])])
    assert "did you mean `csv-accents`" in five.scar("bench", code=1).out


@pytest.mark.parametrize("text", [None, "\n", "nonsense\n", '{"query": "x"}\n', "[]\n"])
def test_a_missing_or_bad_file_cannot_pass(five, text):
    if text:
        five.write("bench.jsonl", text)
    assert '"expect"' in five.scar("bench", code=2).err


def test_the_settings_cannot_name_a_file_outside_the_repository(five):
    five.write("scar.toml", 'format = 1\n[recall]\nbench_file = "../queries.jsonl"\n')
    assert "inside the repository" in five.scar("bench", code=2).err


def test_it_fails_when_a_rule_does_not_fit_the_kernel(repo):
    repo.write("bench.jsonl", '{"query": "thanks, carry on", "expect": []}\n')
    repo.write("scar.toml", "[budgets]\nkernel = 250\n")
    for number in range(20):
        repo.lesson(f"claim-{number}")
    repo.scar("bench", code=0)
    for number in range(20):
        repo.lesson(f"rule-{number}", folder="rules", override="Now.")
    assert "kernel_tokens" in repo.scar("bench", code=1).out.splitlines()[-1]
