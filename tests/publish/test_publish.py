"""`scar publish` and `scar serve`."""

import io
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

from scar_tools.brain.formats.record import record_body
from scar_tools.publish.mkdocs.build import build_site
from scar_tools.publish.publication import Publication
from tests.publish import sample

QUERY = "SELECT * FROM tenant_ledger OFFSET 500"


@pytest.fixture
def draft(repo):
    story = f"Export OPS-412 skipped rows on db.harbour.example.\n\n```\n{QUERY}\n```"
    repo.record("export", record_body(story, "Paging by offset", "Page by key"))
    repo.lesson("other-draft", visibility="private")
    body = f"In OPS-412 the export skipped rows; see other-draft.\n\n```sql\n  {QUERY}\n```\n"
    fields = {"records": ["export"], "source": "Zorvane wiki", "related": ["other-draft"]}
    path = repo.lesson("paging", body, visibility="private", **fields)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    return path


def test_it_previews_flags_and_changes_one_word(repo, draft):
    before = draft.read_bytes()
    answer = repo.json("publish", "paging", "--yes", code=0)
    assert [(detail["kind"], detail["text"]) for detail in answer["shared"]] == [
        ("code", QUERY),
        ("identifier", "OPS-412"),
        ("identifier", "tenant_ledger"),
    ]
    assert answer["mentions"] == ["other-draft"] and QUERY in answer["text"]
    assert not any(word in answer["text"] for word in ("records", "Zorvane", "related", "harbour"))
    assert draft.read_bytes() == before.replace(b"visibility: private", b"visibility: public")
    assert "public already" in repo.scar("publish", "paging", code=0).out


def test_a_dry_run_or_a_no_changes_nothing(repo, draft, monkeypatch):
    before = draft.read_bytes()
    assert "tenant_ledger" in repo.scar("publish", "paging", "--dry-run", code=0).out
    monkeypatch.setattr("scar_tools.cli.commands.publish.can_ask", lambda: True)
    monkeypatch.setattr("scar_tools.cli.preview_output.can_ask", lambda: True)
    repo.scar("publish", "paging", stdin="\n", code=1)
    assert draft.read_bytes() == before
    repo.scar("publish", "paging", stdin="y\n", code=0)
    assert draft.read_bytes() != before


@pytest.mark.parametrize(
    "fields", [{"body": "At Zorvane."}, {"triggers": ["only one"]}, {"confidence": "high"}]
)
def test_a_lesson_that_would_fail_the_gates_stays_private(repo, fields):
    path = repo.lesson("draft", visibility="private", **fields)
    result = repo.scar("publish", "draft", code=1)
    assert "brain/lessons/draft.md" in result.out and "Zorvane" not in result.out + result.err
    assert b"visibility: private" in path.read_bytes()


def fetch(url, **headers):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return io.TextIOWrapper(opener.open(urllib.request.Request(url, headers=headers))).read()
    except urllib.error.HTTPError as error:
        return str(error.code)


def test_a_private_preview_has_a_banner_no_record_and_follows_edits(project, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    command = ["scar", "serve", "--private", "--port", "0"]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split(" at ")[1].split()[0]
            assert url.startswith("http://127.0.0.1:")
            page = fetch(f"{url}lessons/{sample.PRIVATE_ID}/")
            assert sample.PRIVATE_TITLE in page and "Private preview" in page
            assert "platypus" not in str(sample.contents(scratch))
            assert fetch(url, Host="rebound.example") == "403"
            deadline = time.monotonic() + 60
            while fetch(f"{url}lessons/fresh/") == "404" and time.monotonic() < deadline:
                project.lesson("fresh")
                time.sleep(1)
            assert "Take the safer route" in fetch(f"{url}lessons/fresh/")
        finally:
            server.terminate()
    assert not (project.root / "_site").exists()
    assert sys.platform == "win32" or not list(scratch.iterdir())


def test_a_private_preview_leaves_nothing_private_for_the_next_build(repo, tmp_path):
    def site_text(folder):
        return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())

    repo.lesson("shared")
    repo.lesson("quokka-ledger", visibility="private")
    build_site(Publication(repo.brain(), private=True), tmp_path / "preview")
    assert b"quokka" in site_text(tmp_path / "preview")
    assert repo.json("build", "--out", str(tmp_path / "site"), code=0)["lessons"] == 1
    assert b"quokka" not in site_text(tmp_path / "site").lower()
