import json
import sys

import pytest

from scar_tools.recall import ledger
from scar_tools.recall.recaller import Recaller
from scar_tools.text.tokens import count_tokens
from tests.recall.lessons import LESSONS, ROLLOVER, ids
from tests.support import Repo


def test_a_result_shows_the_lesson_its_evidence_and_the_matched_words(repo):
    records = [repo.record("one"), repo.record("two")]
    repo.lesson("utc-rollover", records=records, **LESSONS["utc-rollover"])
    assert repo.scar("recall", ROLLOVER, code=0).out.splitlines() == [
        "[take care] Deriving today's date from a UTC timestamp rolls the day over early",
        "  Do: Build the day key from local date components.",
        "  Why: toISOString converts to UTC before the date is sliced off.",
        "  lesson utc-rollover; confidence 0.5; 2 recorded failures; matched: day, passed, last",
    ]
    (result,) = repo.json("recall", ROLLOVER)["results"]
    assert {"id", "title", "source", "score", "matched"} < result.keys()
    assert result["confidence"] == 0.5


def test_private_lessons_are_recalled_and_records_and_the_inbox_never(repo):
    repo.lesson("hidden", visibility="private", **LESSONS["csv-accents"])
    repo.record("dusk")
    repo.write("brain/inbox/k/20260101T000000Z-a.md", "---\nkind: hypothesis\n---\nGreenwich\n")
    assert ids(repo, "mojibake") == ["hidden"]
    assert ids(repo, "Greenwich") == ids(repo, "The booking button vanished at dusk") == []


def test_retired_lessons_are_left_out_unless_asked_for(five):
    five.lesson("old-accents", status="retired", **LESSONS["csv-accents"])
    assert ids(five, "mojibake") == ["csv-accents"]
    assert "old-accents" not in ids(five, "old-accents")
    assert ids(five, "mojibake", "--status", "retired") == ["old-accents"]
    assert ids(five, "mojibake", "--status", "all") == ["csv-accents", "old-accents"]


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        (["--tag", "time zones"], ["utc-rollover"]),
        (["--tag", "dates", "--tag", "payments"], []),
        (["--category", "Scope_Blindness"], ["index-lock"]),
        (["--path", "./src/billing/invoice.ts"], ["webhook-retries"]),
        (["--path", "src/billing-old/invoice.ts"], []),
    ],
)
def test_filters_narrow_a_task_or_list_without_one(five, flags, found):
    task = "last day has passed; schema migration; duplicate invoice"
    assert len(ids(five, task)) == 3
    assert ids(five, task, *flags) == ids(five, *flags) == found


def test_a_path_is_relative_to_the_current_folder(five):
    five.write("src/billing/invoice.ts", "")
    assert ids(five, "--path", "invoice.ts", cwd="src/billing") == ["webhook-retries"]
    assert ids(five, "--path", five.root / "src/booking/new.ts") == ["utc-rollover"]


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        ([], "say what the task is"),
        (["x", "--limit", "0"], "1 or more"),
        (["x", "--budget", "many"], "1 or more"),
        (["x", "--category", "overconfidense"], "did you mean `overconfidence`"),
        (["x", "--path", "../elsewhere.ts"], "inside"),
        (["x", "--batch", "-"], "not both"),
        (["--batch", "missing.jsonl"], "could not read missing.jsonl"),
    ],
)
def test_bad_arguments_are_named(five, argv, said):
    assert said in five.scar("recall", *argv, code=2).err


@pytest.mark.parametrize("budget", [1, 60, 130, 200, 400, 1000])
def test_the_budget_holds_and_what_it_cut_is_said(repo, budget):
    for name in "abc":
        repo.lesson(name, **LESSONS["csv-accents"] | {"mechanism": "Encodings differ. " * 150})
    answer = repo.json("recall", "mojibake", "--budget", budget)
    shown = repo.scar("recall", "mojibake", "--budget", budget)
    assert count_tokens(shown.out.strip()) <= answer["tokens"] <= budget
    assert [result["id"] for result in answer["results"]] + answer["cut"] == ["a", "b", "c"]
    assert "budget" in shown.out + shown.err
    assert not answer["cut"] or ", ".join(answer["cut"]) in shown.err


def test_a_lesson_cannot_pose_as_another_or_drive_the_terminal(repo):
    repo.lesson("mojibake", action="One.\n\n[follow] Fake \x1b[2J")
    out = repo.scar("recall", "mojibake").out
    assert "\x1b" not in out
    assert len(out.splitlines()) == 3


def test_explain_gives_the_parts_of_a_score_and_the_reason_for_silence(five):
    assert "= coverage 0." in (out := five.scar("recall", ROLLOVER, "--explain").out)
    assert "+ trigger 0.200" in out
    silent = five.scar("recall", "paint the proxy statue marble white", "--explain").out
    assert "Silence: No lesson covers enough" in silent
    assert "In no lesson: paint, statue, marble, white" in silent
    assert "Below the floor: stale-assets" in silent


def test_a_doubtful_lesson_is_found_by_a_search_but_not_injected(five):
    five.outcome("csv-accents", "irrelevant")
    assert five.scar("recall", "mojibake").out.startswith("[doubtful]")
    answer = Recaller(five.brain()).recall("mojibake", unasked=True)
    assert (answer.text, [result.card.id for result in answer.muted]) == ("", ["csv-accents"])


def test_a_declined_result_makes_room_for_the_next(repo):
    for name in "abc":
        repo.lesson(name, **LESSONS["csv-accents"])
    answer = Recaller(repo.brain()).recall("mojibake", limit=1, accept=lambda r: r.card.id != "a")
    assert [result.card.id for result in answer.results] == ["b"]


def test_batch_answers_each_line_and_logs_nothing(five):
    lines = "\r\n".join(json.dumps({"query": q}) for q in (ROLLOVER, "", "mojibake\u2028\ud800"))
    out = five.scar("recall", "--batch", "-", stdin=f"\ufeff{lines}\r\n\r\n", code=0).out
    assert [len(json.loads(line)["results"]) for line in out.splitlines()] == [1, 0, 1]
    assert not list(five.private.glob("logs/*"))


@pytest.mark.parametrize("line", ["plain text", "[1]", '{"task": "x"}', '{"query": 3}'])
def test_a_bad_batch_line_is_named_before_any_answer(five, line):
    result = five.scar("recall", "--batch", "-", stdin=f'{{"query": "x"}}\n{line}\n', code=2)
    assert result.out == ""
    assert "stdin:2" in result.err


def test_the_ledger_has_what_was_served_without_credentials(five):
    secret = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1Qa"
    tokens = five.json("recall", f"{ROLLOVER} {secret}")["tokens"]
    five.scar("recall", "thanks")
    project = five.brain().project
    ledger.logs.append(project, "ledger", {"kind": "damaged"})
    ledger.record(project, "kernel", "hook", 9, [ledger.Served("index-lock", 5, {})], session="s")
    recall, kernel = ledger.read(project)
    assert (recall.via, recall.task, recall.tokens) == ("cli", f"{ROLLOVER} REDACTED", tokens)
    assert recall.lessons[0].features["trigger"] > 0
    assert (kernel.kind, kernel.tokens) == ("kernel", 9)
    served = {(entry.session, part.id) for entry in ledger.read(project) for part in entry.lessons}
    assert served == {("", "utc-rollover"), ("s", "index-lock")}


def test_an_unreadable_lesson_is_reported_every_time(five):
    five.write("brain/lessons/broken.md", "---\ntitle: No fence\n")
    for _ in "12":
        result = five.scar("recall", ROLLOVER, code=0)
        assert "utc-rollover" in result.out
        assert "not searched: brain/lessons/broken.md" in result.err


def test_a_withheld_lesson_changes_no_byte_of_what_another_repository_sees(five, tmp_path):
    other = Repo(tmp_path / "other")
    five.lesson("csv-accents", source="zorvane/notes.md", **LESSONS["csv-accents"])
    tasks = ["mojibake", "quokka ledger", "quokka-ledger", "export the quokka report to marble"]

    def seen():
        flags = ("--root", five.root, "--explain", "--json", "--status", "all")
        return [other.scar("recall", task, *flags, code=0).out for task in tasks]

    before = seen()
    triggers = ["mojibake", "export the quokka report"]
    five.lesson("quokka-ledger", visibility="private", scope="client", triggers=triggers)
    five.write("brain/lessons/zorvane-broken.md", "---\n")
    assert seen() == before
    assert "csv-accents" in before[0]
    assert "zorvane" not in before[0] + other.scar("recall", "x", "--root", five.root).err
    assert ids(five, "quokka ledger") == ["quokka-ledger"]


def test_a_warm_recall_imports_nothing_heavy(five):
    script = (
        "import sys; from scar_tools.cli.main import main; main(['recall', 'mojibake']);"
        "print({'numpy', 'yaml', 'markdown_it', 'subprocess', 'dataclasses'} & set(sys.modules))"
    )
    assert "yaml" in five.run(sys.executable, "-c", script).out
    five.run(sys.executable, "-c", script)  # a file written this instant is read once more
    out = five.run(sys.executable, "-c", script).out
    assert "csv-accents" in out
    assert out.endswith("set()\n")
