"""From a fix to a verified check in one step."""

import shlex
import sys

import pytest

from scar_tools.curation.distill.templates import SCISSORS
from tests.support import Repo

BAD, GOOD = "return [content]", "return [content] if content else []"
PATTERN = r"return \[\w+\]$"
CAUSE = "Consumers take an empty chunk as the end of the stream."
WORDS = ["Chunkers must never yield an empty chunk", "--mechanism", CAUSE]
WORDS += ["--action", "Return no chunks.", "--trigger", "add a chunker, change streaming"]


def code(line, name="decode"):
    return f"import io\n\n\ndef {name}(content):\n    {line}\n"


def fix(repo, before, after, path="chunks.py", message="Stop ending the stream early"):
    repo.write(path, before)
    repo.commit("Add it")
    repo.write(path, after)
    return repo.commit(message)


@pytest.fixture
def fixed(repo):
    repo.write("text.py", code(BAD, "text"))
    fix(repo, code(BAD), code(GOOD))
    return repo


def teach(repo, *flags, **options):
    return repo.json("teach", "--commit", "HEAD", *WORDS, *flags, **options)


def files(repo):
    return sorted(path.name for path in repo.root.glob("brain/*/**/*.md"))


def test_one_command_gives_a_record_a_verified_check_and_its_twin(fixed):
    result = teach(fixed, "--pattern", PATTERN, "--id", "chunks", code=0)
    assert (result["verified"], result["hits"]) == (True, [{"path": "text.py", "line": 5}])
    lesson = fixed.brain().lesson("chunks")
    assert lesson.signature[4:6] == ((BAD,), (GOOD,))
    assert (lesson.records, lesson.public) == ((result["record"],), False)
    assert fixed.records()[0].cause == CAUSE
    assert fixed.scar("check") == (0, "", "")
    shown = fixed.json("show", "chunks")
    assert (shown["verified"], shown["proven"]) == (True, True)
    fixed.write(lesson.path, fixed.read(lesson.path).replace("]$", "]"))
    assert not fixed.json("show", "chunks")["verified"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([r"return \[content\]"], f"still fires after the fix, on [chunks.py:5: {GOOD}]"),
        ([r"yield \w+"], f"does not fire before the fix, on [chunks.py:5: {BAD}]"),
        ([r"def decode"], "both before and after the fix, on [chunks.py:4: def decode(content):]"),
        ([PATTERN, "--path", "src/**"], "does not read chunks.py"),
        (["return ("], "not a valid RE2"),
    ],
)
def test_a_wrong_check_is_refused_with_its_lines_and_nothing_is_written(fixed, flags, said):
    result = fixed.scar("teach", "--commit", "HEAD", *WORDS, "--pattern", *flags, code=1)
    assert said in result.err
    assert files(fixed) == []


@pytest.mark.parametrize(
    ("before", "after", "flags", "examples"),
    [
        ("a()\nsleep(9)\nb()\n", "a()\nb()\n", [r"sleep\("], ("sleep(9)", "b()")),
        (
            "f = open(p)\nreturn f.read()\n",
            "f = open(p)\nlock(f)\nreturn f.read()\n",
            [r"open\(\w+\)\n\s*return"],
            ("f = open(p)\nreturn f.read()", "f = open(p)\nlock(f)\nreturn f.read()"),
        ),
        (
            'def f():\n    """\n' + "    Words.\n" * 9 + '    """\n    yaml.load(\n        t)\n',
            'def f():\n    """\n' + "    Words.\n" * 9 + '    """\n    yaml.load(\n        t, L)\n',
            ["yaml.load($A)", "--pattern-kind", "ast", "--language", "python"],
            ("yaml.load(\n    t)", "yaml.load(\n    t, L)"),
        ),
        ("x = eval(a)\r\n", "x = json(a)\r\n", [r"eval\(\w\)$"], ("x = eval(a)", "x = json(a)")),
        (
            "get(Zorvane, verify=False)\n",
            "get(Zorvane)\n",
            ["verify=False"],
            ("get([redacted], verify=False)", "get([redacted])"),
        ),
    ],
    ids=["deletion", "addition", "structure", "crlf", "client"],
)
def test_examples_come_from_any_shape_of_fix(repo, before, after, flags, examples):
    fix(repo, before, after)
    result = teach(repo, "--pattern", *flags, code=0)
    assert result["verified"]
    assert repo.brain().lesson(result["id"]).signature[4:6] == tuple((text,) for text in examples)


def test_a_regression_test_that_holds_the_mistake_does_not_spoil_the_check(fixed):
    fixed.write("tests/test_chunks.py", code(BAD, "broken"))
    fixed.git("add", "-A")
    fixed.git("commit", "-q", "--amend", "--no-edit")
    assert teach(fixed, "--pattern", PATTERN, code=0)["verified"]


def test_a_recorded_fix_is_completed_and_never_recorded_twice(fixed):
    first = fixed.json("record", "--commit", "HEAD", code=0)["id"]
    before = fixed.read(fixed.records()[0].path)
    teach(fixed, "--pattern", "nothing", code=1)
    assert fixed.read(fixed.records()[0].path) == before
    assert teach(fixed, "--pattern", PATTERN, code=0)["record"] == first
    assert fixed.json("record", "--commit", "HEAD", "--cause", "Other words.")["id"] == first
    assert [record.cause for record in fixed.records()] == [CAUSE]


def test_a_long_mechanism_is_the_cause_but_the_commits_words_stay_private(repo):
    cause = " ".join(f"reason{letter}" for letter in "abcdefghijklmnopqrstuvwx")
    secret = cause.replace("reason", "detail")
    fix(repo, code(BAD), code(GOOD), message=f"Fix it\n\n{secret}")
    refused = teach(repo, "--mechanism", secret, code=1)
    assert [finding["code"] for finding in refused["findings"]] == ["leak.record-text"]
    flags = ("--mechanism", cause, "--pattern", PATTERN, "--public", "--yes")
    shown = repo.scar("teach", "--commit", "HEAD", *WORDS, *flags, code=0).out
    assert f"code        {BAD}" in shown and "is now public" in shown
    assert repo.scar("check") == (0, "", "")


def test_the_twins_fix_is_cited_and_counts_as_a_recurrence(fixed):
    name = teach(fixed, "--pattern", PATTERN)["id"]
    fixed.write("text.py", code(GOOD, "text"))
    fixed.commit("Downloads of text were cut short")
    flags = ("--commit", "HEAD", "--cite", name, "--mechanism", "A blank piece closed the reader.")
    assert [fixed.json("teach", *flags)["recurrence"] for _ in range(2)] == [2, 2]
    assert "Record  brain/records/" in fixed.scar("teach", *flags, code=0).out


def test_the_template_shows_the_change_and_a_candidate_can_be_chosen(fixed, tmp_path, monkeypatch):
    template = fixed.scar("teach", "--commit", "HEAD", code=1).out
    assert f"-    {BAD}\n+    {GOOD}\n" in template
    assert "# 1 hit today: text.py:5\n# signature: '" in template
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "text = path.read_text().replace('# signature', 'signature', 1)\n"
        "for key in ('title', 'mechanism', 'action', 'triggers'):\n"
        "    text = text.replace(f'{key}:', f'{key}: Empty {key}, ends streams', 1)\n"
        "path.write_text(text)\n"
    )
    monkeypatch.setenv("GIT_EDITOR", shlex.join([sys.executable, str(editor)]))
    result = fixed.json("teach", "--commit", "HEAD", code=0)
    assert (result["verified"], len(result["hits"])) == (True, 1)
    assert fixed.brain().lesson(result["id"]).body == ""


def test_a_brief_shows_the_masked_lines_and_its_draft_is_verified(repo):
    repo.write("text.py", code(BAD))
    fix(repo, code(BAD, "zorvane_decode"), code(GOOD, "zorvane_decode"), "zorvane/chunks.py")
    record = repo.json("record", "--commit", "HEAD", "--cause", CAUSE)["id"]
    brief = repo.scar("distill").out
    assert f"> -    {BAD}\n> +    {GOOD}" in brief and "zorvane" not in brief.lower()
    draft = "---\ntitle: No empty chunks\nmechanism: They end it.\naction: Skip them.\n"
    draft += f"triggers: [chunk, stream]\nrecords: [{record}]\nsignature: '%s'\n---\n"
    refused = repo.scar("distill", "--submit", "-", stdin=draft % "return", code=1).out
    assert GOOD in refused and "zorvane" not in refused.lower()
    accepted = repo.json("distill", "--submit", "-", stdin=draft % PATTERN, code=0)
    assert (accepted["verified"], accepted["hits"]) == (True, [{"path": "text.py", "line": 5}])


def test_a_signature_written_by_hand_is_run_and_a_broad_one_gets_a_warning(repo):
    repo.write("many.py", f"{BAD}\n" * 25 + f"{BAD}  # scar: allow chunks on purpose\n")
    result = repo.scar("teach", *WORDS, "--id", "chunks", "--pattern", r"return \[", code=0)
    assert result.out == "brain/lessons/chunks.md\n"
    assert "still in 25 places:\n  many.py:1\n" in result.err and "too broad" in result.err


def test_an_attached_repositorys_fix_is_recorded_in_its_scope(repo, tmp_path):
    client = Repo(tmp_path / "client")
    client.write("brain/text.py", code(BAD))
    fix(client, code(BAD), code(GOOD), "brain/chunks.py")
    repo.scar("attach", client.root, "--scope", "acme", code=0)
    result = teach(client, "--pattern", PATTERN, code=0)
    assert result["hits"] == [{"path": "brain/text.py", "line": 5}]
    assert (repo.records()[0].scope, repo.brain().lesson(result["id"]).scope) == ("acme", "acme")


def test_in_a_public_repository_the_private_lesson_stays_local(fixed):
    fixed.write("scar.toml", 'format = 1\nrepository = "public"\n')
    result = teach(fixed, "--pattern", PATTERN, code=0)
    assert result["verified"] and result["path"].startswith(str(fixed.private))


def test_no_limit_hides_the_one_place_that_a_large_fix_left_wrong(repo):
    for number in range(40):
        repo.write(f"m{number:02}.py", code(BAD))
    repo.commit()
    for number in range(40):
        repo.write(f"m{number:02}.py", code(GOOD if number < 39 else "return [rest]"))
    repo.commit()
    (finding,) = teach(repo, "--pattern", PATTERN, code=1)["findings"]
    assert "m39.py:5" in finding["message"]


def test_a_check_that_the_fix_has_no_lines_for_is_said_to_be_unverified(repo):
    fix(repo, b"\0old", b"\0new", "logo.bin")
    result = teach(repo, "--pattern", PATTERN, code=0)
    assert not result["verified"] and "not verified" in result["findings"][0]["message"]


def test_a_record_keeps_its_writers_words_and_takes_the_rest_from_the_fix(fixed):
    fixed.scar("record", "--commit", "HEAD", stdin="## Why\n\nIt was empty.\n", code=0)
    (record,) = fixed.records()
    assert (record.cause, record.fix) == ("It was empty.", "Stop ending the stream early")
    assert record.complete and record.body.count("\n## ") == 3


def test_an_agents_shell_whose_editor_does_nothing_gets_the_template(fixed, monkeypatch):
    monkeypatch.setenv("GIT_EDITOR", "true")
    assert GOOD in fixed.json("teach", "--commit", "HEAD", code=1)["template"]
    assert "## Cause\n\n## Fix" in fixed.read(fixed.json("record", "--commit", "HEAD")["path"])


def answered(repo, title, triggers=" add a chunker, change streaming"):
    text = repo.scar("teach", "--commit", "HEAD", code=1).out
    answers = {"title": title, "mechanism": f" {CAUSE}", "action": " Skip.", "triggers": triggers}
    for key, typed in answers.items():
        text = text.replace(f"\n{key}: \n", f"\n{key}:{typed}\n")
    return text


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        (" `[]` ends a stream: see #12", "`[]` ends a stream: see #12"),
        ("No space", "No space"),
        (' "Empty" is not nothing', '"Empty" is not nothing'),
        (" 'Quoted: as in YAML'", "Quoted: as in YAML"),
        (" Wrapped by\nthe editor", "Wrapped by the editor"),
    ],
)
def test_what_is_typed_in_the_template_is_plain_words(fixed, typed, title):
    result = fixed.json("teach", "--commit", "HEAD", stdin=answered(fixed, typed), code=0)
    lesson = fixed.brain().lesson(result["id"])
    assert (lesson.title, lesson.triggers) == (title, ("add a chunker", "change streaming"))


def test_the_template_takes_a_list_and_keeps_the_fix_out_without_its_scissors(fixed):
    text = answered(fixed, " Empty chunks", "\n  - split, then send\n  - stream")
    result = fixed.json("teach", "--commit", "HEAD", stdin=text.replace(SCISSORS, ""), code=0)
    lesson = fixed.brain().lesson(result["id"])
    assert (lesson.triggers, lesson.body) == (("split, then send", "stream"), "")


def test_a_half_uncommented_candidate_is_explained(fixed):
    text = answered(fixed, " Empty chunks").replace("# signature", " signature", 1)
    assert "take out the space" in fixed.scar("teach", "--commit", "HEAD", stdin=text, code=1).err


def test_candidates_leave_out_a_docstring_and_the_name_that_is_assigned(repo):
    text = '"""Convert it.\n\nThis gives the %s amount.\n"""\ntotal = %s(price * 100)\n'
    repo.write("refund.py", "back = int(amount * 100)\n")
    fix(repo, text % ("truncated", "int"), text % ("rounded", "round"))
    head = repo.scar("teach", "--commit", "HEAD", code=1).out.partition(SCISSORS)[0]
    assert "1 hit today: refund.py:1\n# signature: '\\bint\\(\\w+ \\* 100\\)'" in head
    assert "truncated" not in head
