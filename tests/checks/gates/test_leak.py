import gzip
import json

import pytest

TOKEN = "ghp_" + "aB3dE9fGh1JkLm2NoPq4RsTu5VwXy6Z7a8Bc"
PROSE = (
    "On the night of the launch the billing worker picked up every message twice and charged "
    "each customer again before anybody on the team had noticed the alarm"
)


def test_a_windows_1252_denylist_still_masks_its_terms(repo):
    repo.write("brain/denylist.txt", "Société Ménard\n".encode("cp1252"))
    repo.write("brain/lessons/société-ménard-outage.md", "No frontmatter")
    said = repo.scar("lint", code=1).out
    assert "no-frontmatter" in said and "nard" not in said


def test_only_what_will_be_public_is_searched_for_terms(repo):
    record = repo.record("zorvane-outage", title="Zorvane", scope="zorvane")
    repo.lesson("private", visibility="private", body="Zorvane, bob@corp.io")
    repo.lesson("a", records=[record], source="zorvane.md", scope="zorvane")
    assert repo.scar("leak") == (0, "", "")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("site/index.md", "About Zorvane"),
        ("site/data.txt", "Zorvane".encode("utf-16")),
        ("site/data.gz", gzip.compress(b"Zorvane", mtime=0)),
        ("site/zorvane/logo.svg", "<svg/>"),
        ("mkdocs.yml", "site_name: Zorvane"),
        ("brain/lessons/zorvane-retry.md", "---\nvisibility: public\n---\n"),
        ("brain/lessons/a.md", "---\nvisibility: public\nzorvane: x\nrecords: [zorvane-1]\n---\n"),
        ("brain/lessons/a.md", "---\nvisibility: public\nsource: x  # Zorvane\n---\n"),
        ("brain/lessons/a.md", "---\nvisibility: public\ntitle: a: b\n---\nZorvane"),
    ],
)
def test_a_leak_blocks_and_no_gate_prints_the_term(repo, path, content):
    repo.write(path, content)
    assert repo.codes("leak", code=1)[0] in ("leak.term", "leak.path")
    for flags in (("check",), ("check", "--json"), ("lint",)):
        assert "zorvane" not in str(repo.scar(*flags)).lower()
    assert "zorvane" in repo.scar("check", "--reveal").out.lower()


def test_a_finding_gives_the_place_and_the_denylist_line(repo):
    repo.write("brain/denylist.txt", "# clients\r\n\r\nZorvane\r\n".encode("utf-16"))
    repo.lesson("a", body="One.\n\nZorvane")
    (finding,) = repo.json("leak")["findings"]
    assert (finding["path"], finding["line"]) == ("brain/lessons/a.md", 10)
    assert "brain/denylist.txt:3" in finding["message"]


@pytest.mark.parametrize(
    "path",
    [
        "records/r.md",
        "lessons/p.md",
        "inbox/k/s.md",
        "outcomes/a/o.json",
        "lessons/p.md~",
        "README.md",
    ],
)
def test_a_credential_is_an_error_in_every_layer(repo, path):
    repo.write(f"brain/{path}", f"---\nvisibility: private\n---\n{TOKEN}\n")
    assert repo.codes("leak") == ["leak.credential"]
    assert TOKEN not in repo.scar("check").out


def test_a_credential_in_an_unpublished_key_is_found(repo):
    repo.lesson("a", source=TOKEN)
    assert repo.codes("leak") == ["leak.credential"]


def test_every_source_of_terms_counts(repo, monkeypatch):
    repo.write("brain/denylist.txt", "Stagedco\n")
    repo.git("add", "-A")
    repo.write("brain/denylist.txt", "Diskco\n")
    repo.write(".scar/local/denylist.txt", "Localco\n")
    monkeypatch.setenv("SCAR_DENYLIST", str(repo.write("../list.txt", "re:env[0-9]+co\n")))
    repo.record("r", private_terms=["Recordco"])
    repo.write("brain/records/broken.md", "---\ntitle: a: b\nprivate_terms:\n  - Brokenco\n---\n")
    repo.lesson("a", body="Stagedco\n\nDiskco\n\nLocalco\n\nenv7co\n\nRecordco\n\nBrokenco")
    assert repo.codes("leak") == ["leak.term"] * 6


def test_a_gate_that_cannot_look_exits_2(repo, monkeypatch):
    repo.write("brain/denylist.txt", "re:Zorvane(\n")
    said = repo.scar("check", code=2).err
    assert "denylist.txt:1" in said and "Zorvane" not in said
    repo.write("brain/denylist.txt", "Zorvané".encode("cp1252"))
    assert "UTF-8" in repo.scar("leak", code=2).err
    (repo.root / "brain/denylist.txt").unlink()
    assert "missing" in repo.scar("leak", code=2).err
    repo.write("brain/denylist.txt", "")
    assert "No such file" in repo.scar("leak", "nowhere", code=2).err
    monkeypatch.setenv("SCAR_DENYLIST", "nowhere.txt")
    assert "SCAR_DENYLIST" in repo.scar("leak", code=2).err


def test_twenty_words_of_a_record_block_unless_it_quotes_the_lesson(repo):
    words = PROSE.split()
    repo.lesson("a", body=" ".join(words[:20]).upper())
    repo.lesson("b", body=" ".join(words[3:22]))
    repo.scar("leak", code=0)
    repo.record("r", body=f"## What happened\n{PROSE}")
    assert [f["path"] for f in repo.json("leak")["findings"]] == ["brain/lessons/a.md"]
    repo.record("r", body=f"## What happened\n{PROSE}", quotes=["a"])
    repo.scar("leak", code=0)
    repo.record("r", body=f"## What happened\n```\n{PROSE}\n```")
    repo.scar("leak", code=0)


def test_the_allowlist_extends(repo):
    repo.lesson("a", body="Write to help@corp.io.")
    assert repo.codes("leak") == ["leak.email"]
    repo.write("scar.toml", "[leak]\nallow_emails = ['*@corp.io']\n")
    repo.scar("leak", code=0)


def test_any_folder_as_public_text(repo):
    repo.write("../talk/zorvane notes.txt", "Fine.\nAt Zorvane.")
    findings = repo.json("leak", repo.root.parent / "talk", code=1)["findings"]
    assert [(f["path"], f["line"]) for f in findings] == [("talk/[redacted]", n) for n in (1, 2)]


def test_what_a_public_repository_may_not_hold(repo):
    repo.write("scar.toml", 'repository = "public"\n')
    repo.record("r", private_terms=["Quillmarsh"], body=f"## Fix\n{PROSE}")
    repo.lesson("a", visibility="private")
    repo.lesson("b", body=PROSE, scope="zorvane")
    assert repo.codes("leak") == [
        "leak.private-lesson",
        "leak.private-terms",
        "leak.term",
        "leak.term",
        "leak.tracked-denylist",
    ]


def test_a_fork_with_no_denylist_passes_with_a_warning(repo):
    repo.write("scar.toml", 'repository = "public"\n')
    (repo.root / "brain/denylist.txt").unlink()
    assert repo.codes("check", severity="warning", code=0) == ["leak.no-denylist"]


def test_local_state_may_not_be_committed(repo):
    repo.write(repo.root / ".scar/local/denylist.txt", "Localco\n")
    repo.git("add", "-f", ".")
    assert repo.codes("leak", "--staged") == ["leak.tracked-state"]


@pytest.mark.parametrize("rest", [b"re:(\n", b"<<<<<<< HEAD\n", b"M\xfcller\n"])
@pytest.mark.parametrize("gate", ["lint", "cap"])
def test_a_broken_denylist_still_hides_its_terms_from_lint_and_cap(repo, gate, rest):
    repo.lesson("zorvane-retries", confidence="high", tagz="x")
    repo.write("brain/denylist.txt", b"Zorvane\n" + rest)
    said = repo.scar(gate).out
    assert "brain/lessons/[redacted]:" in said and "zorvane" not in said.lower()
    repo.scar("leak", code=2)


def test_an_error_names_no_private_path(repo, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    repo.lesson("zorvane-retries", visibility="private", confidence="high")
    monkeypatch.setattr("os.replace", refuse)
    said = repo.scar("cap", code=2).err
    assert "lessons/[redacted]: Permission denied" in said and "retries" not in said


@pytest.mark.parametrize("argv", [["check"], ["leak", "site"]])
def test_an_archive_that_cannot_be_checked_is_named(repo, argv):
    repo.write("site/zorvane/slides.rar", b"Rar!\x1a\x07")
    assert "site/[redacted]/slides.rar: this is a 7z or RAR" in repo.scar(*argv, code=2).err


@pytest.mark.parametrize(
    "data",
    [
        f"Caf\xe9\n{PROSE}".encode("cp1252"),
        gzip.compress(PROSE.encode(), mtime=0),
        PROSE.encode("utf-16-le"),
    ],
    ids=["cp1252", "gzip", "unmarked utf-16"],
)
def test_a_records_words_are_found_in_any_kind_of_file(repo, data):
    repo.record("launch", f"## What happened\n{PROSE}\n## Cause\nx\n## Fix\ny")
    repo.write("site/notes.dat", data)
    assert repo.codes("leak") == repo.codes("leak", "site") == ["leak.record-text"]


@pytest.mark.parametrize("rest", [b"log line\n" * 120_000, b"Caf\xe9"], ids=["large", "cp1252"])
def test_a_record_that_cannot_be_read_keeps_its_terms_and_words_private(repo, rest):
    head = f"---\ntitle: Launch\nprivate_terms: [Trevanix]\n---\n{PROSE}\n"
    repo.write("brain/records/launch.md", head.encode() + rest)
    repo.commit("Past the hooks")
    repo.lesson("retry", f"At Trevanix.\n\n{PROSE}")
    repo.git("add", "-A")
    assert repo.codes("leak", "--staged") == ["leak.record-text", "leak.term"]
    assert "leak.term" in repo.codes("leak")


@pytest.mark.parametrize("line", ["Trevanix #client", "Trevanix\t#old name", "Trevanix  #2"])
def test_a_comment_never_becomes_part_of_a_term(repo, line):
    repo.write("brain/denylist.txt", line)
    repo.lesson("retry", "At Trevanix.")
    assert repo.codes("leak") == ["leak.term"]


@pytest.mark.parametrize("flags", [(), ("--staged",)])
def test_a_credential_among_many_outcomes_is_found_in_its_file(repo, flags):
    for number in range(150):
        note = {70: "word " * 300_000, 100: TOKEN}.get(number, f"Vote {number}")
        repo.write(f"brain/outcomes/l{number // 5:02}/{number}.json", f'{{"note": "{note}"}}')
    repo.git("add", "-A")
    found = repo.json("leak", *flags)["findings"]
    assert [finding["path"] for finding in found] == ["brain/outcomes/l20/100.json"]


@pytest.mark.parametrize("key", ["outcome", "at", "author", "via", "claim", "note", "other"])
def test_a_credential_is_found_under_any_key_of_an_outcome(repo, key):
    vote = {"outcome": "help", "at": "2026-02-14T09:30:05Z", "author": "0f" * 8, "via": "cli"}
    repo.write("brain/outcomes/a/1.json", json.dumps(vote, indent=2))
    repo.write("brain/outcomes/a/2.json", json.dumps(vote | {key: TOKEN}, indent=2))
    assert [f["path"] for f in repo.json("leak")["findings"]] == ["brain/outcomes/a/2.json"]
