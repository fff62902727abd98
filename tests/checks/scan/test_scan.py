import pytest

from scar_tools.brain import logs
from scar_tools.brain.attachments import Attachment, write_attachments
from scar_tools.checks.scan import whole_files as scan_files
from scar_tools.checks.scan.edits import scan_edits
from scar_tools.checks.scan.scanner import Scan
from tests.checks.review.story import ACTION, BAD, GOOD, ID, SIGNATURE, branch, earned, lesson
from tests.support import Repo

FILLER = "".join(f"const line{n} = {n}\n" for n in range(20))


@pytest.fixture
def ruled(repo):
    earned(repo, "rules", aliases=["old-name"])
    repo.write("old.ts", FILLER + BAD)
    repo.commit()
    return repo


def places(repo, *flags, **options):
    return [(f["path"], f["line"]) for f in repo.json("scan", *flags, **options)["findings"]]


def staged(repo, **options):
    repo.git("add", "-A")
    return places(repo, "--staged", **options)


def test_a_rule_blocks_and_a_lesson_warns(ruled):
    told = ruled.scar("scan", code=1).out
    assert told.startswith(f"old.ts:21: error: {ACTION}") and ID in told
    ruled.scar("demote", ID, code=0)
    assert ruled.scar("scan", code=0).out.startswith("old.ts:21: warning:")


def test_a_provisional_rule_blocks_and_says_what_it_is(repo):
    lesson(repo, "rules", override="Once was enough")
    repo.write("a.ts", BAD)
    assert "provisional rule" in repo.scar("scan", code=1).out


def test_paths_are_taken_from_the_current_folder(ruled):
    ruled.write("src/é b.ts", BAD)
    assert places(ruled, ".", cwd="src") == places(ruled, "src/é b.ts") == [("src/é b.ts", 1)]
    assert len(places(ruled, cwd="src")) == 2
    assert "does not exist" in ruled.scar("scan", "nowhere", code=2).err
    ruled.git("add", "-A")
    assert places(ruled, "--staged", "sr") == []
    assert places(ruled, "--staged", "src") == [("src/é b.ts", 1)]


def test_what_is_not_scanned(repo):
    earned(repo, "rules", signature=SIGNATURE | {"paths": ["**"]})
    repo.lesson("retired", signature=SIGNATURE, status="retired")
    repo.write("_site/a.ts", BAD)
    repo.write("image.ts", b"\0" + BAD.encode())
    repo.write(".gitignore", "vendor\n")
    repo.write("vendor/a.ts", BAD)
    (repo.root / "link.ts").symlink_to("vendor/a.ts")
    assert repo.scar("scan", code=0).out == ""
    assert staged(repo) == []
    assert places(repo, "vendor/a.ts", "_site", "brain") == [("vendor/a.ts", 1)]


def test_only_added_lines_of_the_index_count(ruled):
    ruled.write("old.ts", BAD.replace("day", "other") + FILLER + BAD)
    ruled.git("add", "-A")
    ruled.write("old.ts", GOOD)
    (ruled.root / f"brain/rules/{ID}.md").unlink()
    assert places(ruled, "--staged") == [("old.ts", 1)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("new name.ts", FILLER + BAD),
        ("old.ts", BAD + FILLER),
        ("old.ts", (FILLER + BAD).replace("\n", "\r\n")),
        ("old.ts", (FILLER + BAD).rstrip()),
        ("old.ts", (FILLER + BAD + GOOD).encode("utf-16")),
    ],
    ids=["renamed", "moved", "crlf", "last-newline", "utf-16"],
)
def test_old_code_in_a_new_shape_adds_nothing(ruled, name, text):
    (ruled.root / "old.ts").unlink()
    ruled.write(name, text)
    assert staged(ruled) == []


def test_a_second_copy_of_an_old_line_is_new(ruled):
    ruled.write("old.ts", BAD + FILLER + BAD)
    assert staged(ruled) == [("old.ts", 1)]


def test_text_that_git_calls_binary_is_still_read(ruled):
    ruled.write(".gitattributes", "marked.ts -diff\n")
    ruled.write("marked.ts", GOOD + BAD)
    ruled.write("wide.ts", (GOOD + BAD).encode("utf-16"))
    ruled.write("latin.ts", ("// é\n" + BAD).encode("latin-1"))
    assert staged(ruled) == [("latin.ts", 2), ("marked.ts", 2), ("wide.ts", 2)]


def test_the_first_commit_is_scanned(repo):
    earned(repo, "rules")
    repo.write("a.ts", BAD)
    assert staged(repo) == [("a.ts", 1)]


def test_a_merge_answers_only_for_lines_that_no_parent_has(ruled):
    branch(ruled)
    ruled.write("theirs.ts", BAD)
    ruled.commit()
    ruled.git("switch", "-q", "main")
    ruled.git("merge", "-q", "--no-ff", "--no-commit", "change")
    assert staged(ruled) == []
    ruled.write("theirs.ts", BAD + BAD.replace("day", "mine"))
    assert staged(ruled) == [("theirs.ts", 2)]


def test_base_compares_with_the_merge_base(ruled):
    branch(ruled)
    ruled.git("switch", "-q", "main")
    ruled.write("old.ts", FILLER)
    ruled.commit()
    ruled.git("switch", "-q", "change")
    ruled.write("new.ts", BAD)
    ruled.commit()
    ruled.write("new.ts", GOOD + BAD)
    assert places(ruled, "--base", "main") == [("new.ts", 2)]
    assert "no base `nope`" in ruled.scar("scan", "--base", "nope", code=2).err


def test_an_edit_inside_a_long_match_is_new_only_if_it_makes_the_match(repo):
    handler = "try:\n  $$$\nexcept:\n  pass"
    repo.lesson("silent", signature={"kind": "ast", "language": "python", "pattern": handler})
    repo.write("was.py", "try:\n  a()\nexcept:\n  pass\n")
    repo.write("now.py", "try:\n  b()\nexcept:\n  log()\n")
    repo.commit()
    repo.write("was.py", "try:\n  c()\nexcept:\n  pass\n")
    repo.write("now.py", "try:\n  b()\nexcept:\n  pass\n")
    assert staged(repo) == [("now.py", 1)]


def test_a_waiver_needs_a_reason_and_may_use_an_alias(ruled):
    ruled.write("a.ts", f"// scar: allow {ID}\n{BAD}")
    assert "needs a reason" in ruled.scar("scan", "a.ts", code=1).out
    ruled.write("a.ts", f"// scar: allow old-name the API wants UTC\n{BAD}")
    (hit,) = ruled.json("scan", "a.ts", code=0)["hits"]
    assert (hit["id"], hit["waived"], hit["reason"]) == (ID, True, "the API wants UTC")
    logged = [
        (e["lesson"], e["text"], e["waived"]) for e in logs.read(ruled.brain().project, "hits")
    ]
    assert logged == [(ID, BAD.strip(), False), (ID, BAD.strip(), True)]


def test_the_log_of_hits_holds_no_credential(ruled):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
    ruled.write("a.ts", f"send('{token}'); {BAD}")
    ruled.scar("scan", "a.ts", code=1)
    (event,) = logs.read(ruled.brain().project, "hits")
    assert token not in event["text"] and "toISOString" in event["text"]


def test_what_was_passed_over_is_reported(ruled, monkeypatch):
    monkeypatch.setattr(scan_files, "MAX_FILE_BYTES", 1000)
    ruled.lesson("broad", signature=".*")
    ruled.write("brain/rules/torn.md", "---\ntitle: x\n")
    ruled.write("big.ts", BAD * 400)
    ruled.write("film.ts", b"\0" * 20000)
    expected = [("big.ts", 1), ("brain/lessons/broad.md", 1), ("brain/rules/torn.md", 1)]
    assert staged(ruled) == places(ruled, "big.ts", "film.ts") == expected
    ruled.scar("scan", "--staged", code=0)


def test_a_brain_in_a_subfolder_scans_that_folder(tmp_path):
    repo = Repo(tmp_path)
    repo.write("app/scar.toml", "format = 1\n")
    text = lesson(repo, signature=SIGNATURE | {"paths": ["src/*.ts"]}).read_text()
    repo.write(f"app/brain/lessons/{ID}.md", text)
    repo.write("app/src/a.ts", BAD)
    repo.write("src/a.ts", BAD)
    assert staged(repo, cwd="app") == places(repo, cwd="app") == [("src/a.ts", 1)]


def test_an_attached_repository_gets_only_its_own_lessons(repo, tmp_path):
    earned(repo, "rules")
    repo.lesson("ours", signature=SIGNATURE, visibility="private", scope="shop")
    repo.lesson("theirs", signature=SIGNATURE, visibility="private", scope="bank")
    shop = Repo(tmp_path / "shop")
    write_attachments([Attachment(str(shop.root), str(repo.root), "shop")])
    shop.write("brain/a.ts", BAD)
    shop.git("add", "-A")
    for flags in ([], ["--staged"]):
        assert [hit["id"] for hit in shop.json("scan", *flags, code=1)["hits"]] == ["ours", ID]
    assert shop.git("status", "--ignored", "--short").out == "A  brain/a.ts\n"


def test_a_tool_calls_text_and_command(ruled):
    ruled.lesson("force", signature={"kind": "command", "pattern": "git push.* --force"})
    scan = Scan(ruled.brain())
    hits = scan_edits(scan, [("a.ts", BAD, BAD + BAD)])
    assert [(hit.line, hit.blocks) for hit in hits] == [(2, True)]
    assert scan.file("a.sh", "git push --force") == []
    endings = ["", " # scar: allow force my own branch", "; echo '# scar: allow force quoted'"]
    hits = [hit for ending in endings for hit in scan.command("git push --force" + ending)]
    assert [hit.waived for hit in hits] == [False, True, False]
