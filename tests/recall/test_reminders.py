"""From a change to its reminders: recall, the commit hook and `bench --history`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.recall.changes import from_text
from scar_tools.recall.recaller import Recaller
from scar_tools.recall.work import MOST_PASSAGES, ChangedFile, Work, passages

SHORT_LESSONS = {
    "utc-day": (
        "toISOString gives the UTC day, not the local one",
        "toISOString converts to UTC before the date is sliced off.",
        "Build the day key from getFullYear, getMonth and getDate.",
        ["format a date key", "compare with today's date"],
    ),
    "requests-timeout": (
        "requests.get without a timeout can hang for ever",
        "The requests library sets no timeout by default.",
        "Pass timeout= to every requests call.",
        ["call an HTTP API", "download a file"],
    ),
    "stripe-retries": (
        "A retried Stripe charge bills the customer twice",
        "Stripe treats each create call as a new charge.",
        "Send an idempotency_key with stripe.Charge.create.",
        ["retry a payment", "charge a customer"],
    ),
    "index-lock": (
        "CREATE INDEX locks a Postgres table against writes",
        "A plain index build holds a share lock until it ends.",
        "Use CREATE INDEX CONCURRENTLY, outside a transaction.",
        ["add an index", "speed up a slow query"],
    ),
    "prune-volumes": (
        "docker compose down -v deletes the database volume",
        "The -v flag removes named volumes too.",
        "Leave out -v, or dump the database first.",
        ["reset the containers", "docker compose down"],
    ),
}
CHARGE = "for attempt in range(3):\n    stripe.Charge.create(amount=total, customer=customer)\n"
TRAPS = [
    ("utc-day", "src/report.ts", "const day = new Date().toISOString().slice(0, 10);\n"),
    ("requests-timeout", "sync.py", "import requests\nrates = requests.get(RATES_URL).json()\n"),
    ("stripe-retries", "billing/pay.py", CHARGE),
    ("index-lock", "db/007.sql", "CREATE INDEX orders_by_user ON orders (user_id);\n"),
]
HARMLESS = [
    ("src/button.tsx", "export const Button = ({ label }) => <button>{label}</button>;\n"),
    ("names.py", "def full_name(customer):\n    return f'{customer.first} {customer.last}'\n"),
    ("src/list.ts", "const index = rows.findIndex((row) => row.key === key);\n"),
    ("README.md", CHARGE),
    ("pay.py", "# stripe.Charge.create bills the customer twice if retried\n"),
    ("poetry.lock", CHARGE),
]


@pytest.fixture
def short(repo):
    for name, (title, mechanism, action, triggers) in SHORT_LESSONS.items():
        repo.lesson(name, title=title, mechanism=mechanism, action=action, triggers=triggers)
    repo.commit()
    return repo


def diff(path, new, old=""):
    lines = [f"-{line}\n" for line in old.splitlines()] + [
        f"+{line}\n" for line in new.splitlines()
    ]
    header = f"@@ -1,{len(old.splitlines())} +1,{len(new.splitlines())} @@\n"
    return f"--- a/{path}\n+++ b/{path}\n{header}{''.join(lines)}"


def reminded(repo, text, *task):
    found = repo.json("recall", *task, "--diff", "-", "--unasked", stdin=text, code=0)
    assert found["also"] == []
    return [result["id"] for result in found["results"]]


def at_commit(repo, path, content):
    repo.write(path, content)
    repo.git("add", "-A")
    said = repo.scar("check", "--hook", "--staged", code=0).out
    repo.commit()
    return said


def test_short_lessons_speak_at_their_mistake_and_nowhere_else(short):
    assert [reminded(short, diff(path, code)) for _, path, code in TRAPS] == [
        [name] for name, _, _ in TRAPS
    ]
    assert [case for case in HARMLESS if reminded(short, diff(*case))] == []


def test_a_message_that_says_nothing_loses_no_reminder(short):
    for name, path, code in TRAPS:
        assert reminded(short, diff(path, code), "wip") == [name]


def test_a_file_that_a_lesson_only_mentions_needs_matching_lines(short):
    path, title = "billing/invoice_mailer.py", "A mail server drops idle connections"
    short.lesson("smtp", title=title, mechanism=f"The relay closes its socket, as {path} found.")
    assert not reminded(short, diff(path, "total = round(total, 2)"))
    assert reminded(short, diff(path, "server = connect(relay)\nserver.send(mail)")) == ["smtp"]


def test_a_bump_or_a_reformat_is_silent_whatever_its_message(short):
    task = "requests can hang for ever without a timeout"
    assert reminded(short, diff("a.py", "requests.get(url)", "fetch(url)"), task)
    assert not reminded(short, diff("a.py", 'requests.get(\n"u",\n)', "requests.get('u')"), task)
    assert not reminded(short, diff("reqs.in", "requests==2.32.1", "requests==2.31.0"), task)


def test_paths_and_triggers_always_count_and_a_signature_speaks_for_itself(short):
    short.lesson("proxy", paths=["net/**"])
    assert reminded(short, diff("net/README.md", "x")) == ["proxy"]
    assert reminded(short, diff("a.py", "x = 1"), "Download a file") == ["requests-timeout"]
    signature = {"pattern": "nope", "fires_on": ["nope"], "passes_on": ["yes"]}
    short.lesson("stripe-retries", title=SHORT_LESSONS["stripe-retries"][0], signature=signature)
    text = diff("pay.py", CHARGE)
    assert not reminded(short, text)
    assert short.json("recall", "--diff", "-", stdin=text)["results"][0]["id"] == "stripe-retries"


def test_three_noise_marks_by_people_stop_a_reminder_until_a_person_backs_it(short):
    short.lesson("proxy", paths=["net/**"])
    text = diff("net/a.py", "x")
    for author in "abc":
        short.outcome("proxy", "noise", author, via="mcp")
    assert reminded(short, text)
    for author in "abc":
        assert reminded(short, text)
        short.outcome("proxy", "noise", author, day="2026-03-02")
    assert not reminded(short, text)
    assert short.json("recall", "--diff", "-", stdin=text)["results"]
    short.outcome("proxy", "help", day="2026-03-03")
    assert reminded(short, text)


def test_staged_base_and_batch_give_the_same_lesson(short):
    def ids(*flags):
        return [result["id"] for result in short.json("recall", *flags, code=0)["results"]]

    short.git("switch", "-qc", "work")
    short.write("pay.py", CHARGE)
    assert ids("--staged") == []
    short.git("add", "-A")
    assert ids("--staged") == ["stripe-retries"]
    short.commit()
    assert ids("--base", "main", "--unasked") == ["stripe-retries"]
    line = json.dumps({"query": "", "diff": diff("pay.py", CHARGE), "unasked": True})
    assert "stripe-retries" in short.scar("recall", "--batch", "-", stdin=line).out
    assert "pay.py:2" in short.scar("recall", "--base", "main", "--explain").out


@pytest.mark.parametrize(
    ("flags", "stdin", "cause"),
    [
        (["--diff", "-"], "hello", "not a unified diff"),
        (["-", "--diff", "-"], "", "both come from stdin"),
        (["--base", "nowhere"], "", "no base `nowhere`"),
        (["--staged", "--batch", "-"], "", "not both"),
        (["--batch", "-"], '{"query": "a", "diff": 3}', "stdin:1: `diff` must be text"),
        (["--batch", "-"], '{"query": "a", "unasked": "no"}', "true or false"),
    ],
)
def test_bad_input_names_its_cause(short, flags, stdin, cause):
    assert cause in short.scar("recall", *flags, stdin=stdin, code=2).err


@pytest.mark.parametrize(
    "flags", [[], ["-U0"], ["--no-prefix"], ["--color=always"], ["--stat", "-p"], ["-W"]]
)
def test_each_shape_of_gits_diff_gives_the_same_lines(repo, flags):
    repo.write("a/ü x.py", "one\ntwo\nthree\n"), repo.write("old.py", "gone\n"), repo.commit()
    repo.write("a/ü x.py", "one\n2\nthree\nfour"), repo.git("rm", "-q", "old.py")
    text = repo.git("diff", "HEAD", *flags).out
    expected = [ChangedFile("a/ü x.py", {2: "2", 4: "four"}, ["two"])]
    expected.append(ChangedFile("old.py", {}, ["gone"]))
    assert from_text(text, "x") == from_text(text.replace("\n", "\r\n"), "x") == expected


@pytest.mark.parametrize("setting", ["diff.noprefix", "diff.mnemonicPrefix", "diff.renames"])
def test_a_folder_named_like_gits_prefix_is_kept(repo, setting):
    repo.write("a/gone.py", "gone\n"), repo.write("a/moved.py", CHARGE * 5), repo.commit()
    repo.git("rm", "-qr", "a"), repo.write("b/moved.py", CHARGE * 5 + "more\n")
    repo.write("c/new.py", "new\n"), repo.write("web/logo.png", b"\0"), repo.git("add", "-A")
    text = repo.git("-c", f"{setting}=true", "diff", "--cached").out
    paths = [file.path for file in from_text(text, "x")]
    assert paths == ["a/gone.py", "b/moved.py", "c/new.py", "web/logo.png"]


def test_a_diff_of_two_folders_names_the_files_inside(repo):
    repo.write("before/w/x.py", "one\n"), repo.write("after/w/x.py", "two\n")
    text = repo.run("diff", "-ru", "before", "after", check=False).out
    assert from_text(text, "x") == [ChangedFile("w/x.py", {1: "two"}, ["one"])]


def test_code_that_starts_like_a_comment_is_read():
    code = ["*ptr = 0;", "**options,", "#pragma once", "#menu a {", "#[derive(Debug)]"]
    comments = ["/* one", " * two", " *", " */", "# three", "#", "## four", "// five"]
    (found,) = passages(Work(files=[ChangedFile("a.c", dict(enumerate(code + comments, 1)))]))
    assert [line for _, line in found.lines] == code


@pytest.mark.parametrize("command", [["format-patch", "--stdout"], ["log", "-p", "--reverse"]])
def test_messages_between_patches_are_not_changed_lines(repo, command):
    repo.write("a.py", "one\n"), repo.commit()
    for name in ("b.py", "c.py"):
        repo.write(name, "two\n"), repo.git("add", "-A")
        repo.git("commit", "-qm", "Add a file\n\n- a reason\n+ another")
    expected = [ChangedFile(name, {1: "two"}, []) for name in ("b.py", "c.py")]
    assert from_text(repo.git(*command, "-2").out, "x") == expected


@given(st.lists(st.integers(0, 600), max_size=40))
def test_every_file_has_its_say_in_a_bounded_number_of_passages(sizes):
    files = [ChangedFile(f"f{n}", dict.fromkeys(range(size), "x")) for n, size in enumerate(sizes)]
    found = passages(Work(files=files))
    assert len(found) <= MOST_PASSAGES
    assert len({passage.path for passage in found}) == min(MOST_PASSAGES, sum(map(bool, sizes)))


def test_also_follows_a_real_task_and_leaves_silent_text_empty(short):
    task = "export the customer table as a spreadsheet for the finance people"
    found = short.json("recall", task)
    assert not found["results"] and short.scar("recall", task).out == ""
    assert {each["id"] for each in found["also"]} == {"stripe-retries", "index-lock"}
    assert set(found["also"][0]) == {"id", "title", "source"}
    assert short.json("recall", "thanks, that is great, no need to retry")["also"] == []


def test_the_commit_hook_reminds_once_on_a_branch_and_never_blocks(short):
    said = at_commit(short, "pay.py", CHARGE)
    assert "pay.py:2: reminder: A retried Stripe charge" in said and "idempotency_key" in said
    assert "scar learn stripe-retries noise" in said
    assert at_commit(short, "again.py", CHARGE) == ""
    short.git("switch", "-qc", "other")
    assert "stripe-retries" in at_commit(short, "third.py", CHARGE)
    short.git("switch", "-qc", "quiet")
    short.write("scar.toml", "[recall]\nremind_at_commit = false\n"), short.commit()
    assert at_commit(short, "fourth.py", CHARGE) == ""


def test_the_commit_hook_gives_two_at_most_and_not_the_lesson_being_committed(short):
    for name in "abc":
        short.lesson(f"watch-{name}", paths=["net/**"])
    assert at_commit(short, "net/0.py", "x") == ""
    counts = [at_commit(short, f"net/{n}.py", "x").count("reminder:") for n in (1, 2, 3)]
    assert counts == [2, 1, 0]


def test_history_counts_the_commits_that_would_have_had_a_reminder(short):
    for path, code in (("pay.py", CHARGE), HARMLESS[0], ("more.py", CHARGE), HARMLESS[1]):
        short.write(path, code), short.commit()
    found = short.json("bench", "--history", 4, code=0)
    assert (found["commits"], found["spoke"], found["share"]) == (4, 2, 0.5)
    assert [(each["id"], each["commits"]) for each in found["lessons"]] == [("stripe-retries", 2)]
    assert "1 of the last 2 commits (50%)" in short.scar("bench", "--history", 2).out
    assert "1 or more" in short.scar("bench", "--history", 0, code=2).err


@pytest.mark.parametrize("header", ["@@ -1,9 +1,9 @@", "@@ -1 +1 @@", "@@"])
def test_a_pasted_diff_is_read_whatever_its_counts_say(header):
    text = f"--- a/x.py\n+++ b/x.py\n{header}\n-old\n+new\n\n+last"
    assert from_text(text, "x") == [ChangedFile("x.py", {1: "new", 3: "last"}, ["old"])]


def test_vendored_and_built_files_have_no_passages():
    paths = ["vendor/lib/x.js", "dist/app.js", "src/app.js"]
    found = passages(Work(files=[ChangedFile(path, {1: "run()"}) for path in paths]))
    assert [passage.path for passage in found] == ["src/app.js"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("ci.yml", "- uses: stripe/charge@v3  # old", "- uses: stripe/charge@v4  # new"),
        ("needs.txt", "stripe==7.1.0\nsix==1.15.0  # via stripe", "stripe==8.0.0"),
        ("stripe.h", "STRIPE_VERSION = (7, 3, 'dev')", "STRIPE_VERSION = (7, 4, '')"),
        ("pay.py", "stripe.Charge.create(a * b)", "stripe.Charge.create(\na\n* b,\n)"),
        ("pay.py", "stripe.charge('a', b)\n" * 999, 'stripe.charge(\n"a", b\n)\n' * 999),
        ("uv.lock", "stripe 7", "stripe 8 and more"),
    ],
    ids=["action", "requirements", "release", "wrapped", "large", "lock file"],
)
def test_a_routine_change_gets_nothing_whatever_its_message_and_paths(short, path, old, new):
    short.lesson("everywhere", paths=["**"])
    recaller, message = Recaller(short.brain(), encoder=False), "Retry a payment; charge a customer"

    def given(after):
        work = Work(message, [ChangedFile.between(path, old, after)])
        return [result.card.id for result in recaller.recall(work, unasked=True).results]

    assert given(new) == []
    assert given(f"{new}\nsend(invoice)") or path == "uv.lock"


def test_a_release_may_bring_its_notes_up_to_date(short):
    recaller = Recaller(short.brain(), encoder=False)
    notes = ChangedFile.between("AGENTS.md", "", CHARGE)
    bump = ChangedFile.between("app/meta.py", 'VERSION = "1.2.0"', 'VERSION = "1.3.0"')
    assert recaller.recall(Work(files=[notes]), unasked=True).results
    assert not recaller.recall(Work(files=[notes, bump]), unasked=True).results
