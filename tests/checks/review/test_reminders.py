import json
import sys

import pytest

from scar_tools import cores
from scar_tools.brain.formats.record import record_body
from tests.recall.test_reminders import CHARGE, short  # noqa: F401
from tests.support import Repo

FORMATS = ("text", "markdown", "json", "sarif", "github")


@pytest.fixture
def branch(short):  # noqa: F811
    short.lesson("proxy", title="Quartz options reach it", paths=["net/"], visibility="private")
    short.commit()
    short.git("switch", "-qc", "work")
    short.write("net/pay.py", f"import os\n{CHARGE}")
    short.commit("Charge Stripe again after a failure")
    return short


def review(repo, form):
    return repo.scar("review", "--base", "main", "--format", form, code=0).out


def test_each_format_has_the_reminders_and_none_fails_the_review(branch):
    report = json.loads(review(branch, "json"))
    title = "A retried Stripe charge bills the customer twice"
    shared = {"path": "net/pay.py", "undoes": None}
    assert report["findings"] == [] and report["reminders"] == [
        {"id": "stripe-retries", "title": title, "line": 3, **shared},
        {"id": "proxy", "title": "Quartz options reach it", "line": 1, **shared},
    ]
    for form in ("text", "markdown"):
        assert "Lessons that bear on this change" in review(branch, form)
    for form in ("text", "markdown", "sarif", "github"):
        assert "scar learn stripe-retries noise" in review(branch, form)
    assert review(branch, "github").startswith("::notice file=net/pay.py,line=3,")
    first, _ = json.loads(review(branch, "sarif"))["runs"][0]["results"]
    assert (first["level"], first["ruleId"]) == ("note", "reminder")


def test_a_lesson_that_the_branch_edits_is_left_out_and_a_setting_stops_them_all(branch):
    branch.lesson("proxy", paths=["net/"], visibility="private"), branch.commit("Stripe charge")
    assert [each["id"] for each in json.loads(review(branch, "json"))["reminders"]] == [
        "stripe-retries"
    ]
    branch.write("scar.toml", "[recall]\nremind_in_review = false\n"), branch.commit()
    assert json.loads(review(branch, "json"))["reminders"] == []


def test_a_private_title_stays_out_of_another_repositorys_log(branch, tmp_path, monkeypatch):
    client = Repo(tmp_path / "client")
    client.commit()
    client.git("switch", "-qc", "work"), client.write("net/b.py", "y = 2\n"), client.commit()
    private = {"visibility": "private", "scope": "shop"}
    branch.lesson("proxy", title="Quartz options reach it", paths=["net/"], **private)
    branch.scar("attach", client.root, "--scope", "shop", code=0)
    for form in FORMATS:
        said = review(client, form)
        assert "lesson-" in said and "proxy" not in said and "Quartz" not in said
    monkeypatch.setenv("CI", "true")
    client.write("net/a.py", "x = 1\n"), client.git("add", "-A")
    said = client.scar("check", "--hook", "--staged", code=0).out
    assert "reminder: a private lesson" in said and "Quartz" not in said


def test_a_denylisted_term_is_masked_in_a_reminders_path_and_title(branch):
    branch.git("switch", "-q", "main")
    branch.write("brain/denylist.txt", "Quartz\n"), branch.commit()
    branch.git("switch", "-qc", "named")
    branch.write("net/quartz.py", "x = 1\n"), branch.git("add", "-A")
    said = branch.scar("check", "--hook", "--staged", code=0).out
    branch.commit()
    for text in (said, *(review(branch, form) for form in FORMATS)):
        assert "proxy" in text and "quartz" not in text.lower()


def test_a_record_that_names_a_lessons_document_does_not_withhold_its_title(branch):
    name, title = "the-proxy-must-forward-every-preflight-request-too", "The proxy must forward it"
    document = f"docs/{name}-the-proxy-must-forward-it.md"
    branch.git("switch", "-q", "main")
    body = f"{record_body('It broke.', 'A list.', 'Add one.')}\n\n## Change\n\nfile {document}\n"
    branch.record("fix", body, source=document, quotes=[name])
    branch.lesson(name, title=title, paths=["net/"], visibility="private", records=["fix"])
    branch.commit()
    branch.git("rebase", "-q", "main", "work")
    assert title in (shown := review(branch, "text")) and f"scar learn {name} noise" in shown


@pytest.mark.filterwarnings("ignore:.*multi-threaded")  # the thread is pytest-xdist's
def test_a_large_brain_gets_the_same_reminders_from_another_process(branch, monkeypatch):
    alone = review(branch, "json")
    monkeypatch.setattr(cores, "_FEW", 0)
    monkeypatch.setattr(cores, "_cores", lambda: 2)
    monkeypatch.setattr(cores, "_may_fork", lambda: sys.platform == "linux")
    assert "stripe-retries" in alone and review(branch, "json") == alone
