"""Run every command that prints JSON, on a brain with enough in it to fill the lists."""

import datetime
import json
import shlex

from tests.support import Repo

TASK = "retry a payment"
SIGNATURE = {"pattern": "shell=True", "fires_on": ["run(shell=True)"], "passes_on": ["run([c])"]}
DRAFT = """---
title: Tokens expire while a long upload runs
mechanism: The credential is read once, before the first chunk.
action: Refresh the token for each chunk.
triggers: [upload a large file, stream an archive]
records: [r3]
---
"""
READING = [
    "show no-shell", "show retry", "status --all --recent", "index", "digest", "upkeep", "cost",
    "bench", "distill", "anonymise r0", "train", "scan", "lint", "check", "leak notes.txt",
    "publish private --dry-run", "harvest --dry-run", "export --format agents-md",
    "encoder remove",
]  # fmt: skip


def stocked(folder):
    """A brain with a lesson that may be promoted, a rule, and a retired and a private lesson."""
    repo = Repo(folder).with_brain()
    today = datetime.datetime.now(datetime.UTC).date().isoformat()
    records = [repo.record(f"r{number}", date=today) for number in range(6)]
    shared = {"tags": ["shell_use"], "category": "wrong-framing", "created": today}
    full = {"mechanism": "The shell splits words.", "paths": ["*.py"], "aliases": ["old-name"]}
    full |= {"tools": ["bash"], "task_types": ["scripting"], "related": ["retry"]}
    repo.lesson("no-shell", "Why.", records=records[:3], signature=SIGNATURE, **full, **shared)
    repo.lesson("retry", triggers=[TASK, "rerun a batch"], **shared)
    repo.lesson("small-steps", folder="rules", override="It cost us a release.")
    repo.lesson("outdated", status="retired")
    repo.lesson("private", visibility="private", records=[records[4]], mechanism="Disks fill.")
    repo.lesson("pair-up", kind="strength")
    repo.lesson("general", kind="meta", members=["no-shell", "retry"], mechanism="Both guess.")
    for author in "ab":
        repo.outcome("no-shell", "confirm", author, day=today)
    repo.outcome("retry", "help", day=today)
    repo.write("site/index.md", "# Lessons\n")
    repo.write("mkdocs.yml", "site_name: Lessons\ndocs_dir: site\nplugins: [scar]\n")
    repo.write(".gitignore", ".scar/\n_site/\n")
    return repo


def documents(folder):
    """Pairs of a command's name and the JSON that it printed."""
    repo = stocked(folder / "brain")
    for steps in (_writing, _reading, _inbox, _enforcing):
        yield from steps(repo)
    yield from _setting_up(folder)


def _run(repo, line, **options):
    words = shlex.split(line)
    return " ".join(words[: 2 if words[0] == "inbox" else 1]), repo.json(*words, **options)


def _writing(repo):
    repo.write("app.py", "run(shell=True)\n")
    repo.commit("Start")
    repo.write("pool.py", "size = 900\n")
    repo.commit("Enlarge the pool")
    repo.git("revert", "--no-edit", "HEAD")
    yield _run(repo, "record 'Mail bounced' --happened 'None came.' --cause Typos. --fix Checked.")
    yield _run(repo, "teach 'Locks outlive' --action Expire. --trigger 'hold it' --trigger 'a job'")
    yield _run(repo, "learn retry help")
    yield _run(repo, "distill --submit -", stdin=DRAFT)
    yield _run(repo, "distill --submit -", stdin=DRAFT.replace("r3", "gone"))
    yield _run(repo, "distill --cite private r5")
    yield _run(repo, "detect --exit-code 1", stdin="ValueError: the ledger is closed\n")
    repo.write("notes/LESSONS.md", "# Lessons\n\n## Pin images\n\nA tag moved. Use a digest.\n")
    yield _run(repo, "import notes/LESSONS.md")
    repo.lesson("retry-twice", title="Retry", triggers=[TASK, "rerun a batch"])
    repo.lesson("unearned", confidence="high")
    yield _run(repo, "cap")


def _reading(repo):
    cases = [{"query": TASK, "expect": ["retry"]}, {"query": "bake bread", "expect": ["retry"]}]
    repo.write("bench.jsonl", "".join(f"{json.dumps(case)}\n" for case in cases))
    repo.write("notes.txt", "Zorvane\n")
    yield _run(repo, f"recall '{TASK}' --explain")
    batch = repo.scar("recall", "--batch", "-", stdin=json.dumps({"id": "a", "query": TASK}))
    yield "recall --batch", json.loads(batch.out)
    exported = repo.scar("export", "--format", "jsonl", "--private", "--out", "-").out
    yield from (("export jsonl", json.loads(line)) for line in exported.splitlines())
    slip = repo.lesson("slip", titel="A slip")
    yield from (_run(repo, line) for line in READING)
    slip.unlink()
    for kind in ("lesson", "record"):
        yield f"schema {kind}", dict.fromkeys(repo.json("schema", kind)["properties"])
    yield _run(repo, "publish private --yes")


def _inbox(repo):
    texts = "The cache may be stale", "The cache may be stale now", "Fonts load late"
    added = [_run(repo, f"inbox add '{text}'") for text in texts]
    yield from added
    first, second, third = (document["key"] for _, document in added)
    for line in (
        "converge --dry-run --threshold 0.5",
        f"merge {first} {second}",
        f"show {first}",
        "list",
        f"split {first}",
        f"share {first}",
        f"reject {third}",
        f"accept {second} --cause 'No expiry.' --fix 'Set one.' --reproduced 'Twice.'",
    ):
        yield _run(repo, f"inbox {line}")


def _enforcing(repo):
    base = repo.commit()
    yield _run(repo, "promote no-shell")
    repo.write("more.py", "run(shell=True)\n")
    repo.commit()
    yield _run(repo, f"review --base {base}")
    yield _run(repo, "demote no-shell")


def _setting_up(folder):
    repo, client = Repo(folder / "new"), Repo(folder / "client")
    yield _run(repo, "init")
    yield "attach", repo.json("attach", client.root, "--scope", "shop")
    yield _run(repo, "attach")
    yield "attach", repo.json("attach", "--remove", client.root)
    for line in ("connect claude", "disconnect claude", "uninstall", "doctor"):
        yield _run(repo, line)
