"""A throwaway repository with a brain, driven through the command line."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.record import record_body
from scar_tools.brain.private_state import checkout_of
from scar_tools.brain.project import find_project, private_folder
from scar_tools.cli.main import main

PROJECT = Path(__file__).resolve().parents[1]
# Each record that `Repo.record` writes tells another story, so that they count as independent.
STORIES = [
    ("The booking button vanished at dusk", "Midnight came early in Greenwich", "Use local dates"),
    ("Invoices were mailed twice", "A webhook retried after its timeout", "Add idempotency keys"),
    ("Thumbnails stayed stale for days", "The proxy ignored query strings", "Hash asset names"),
    ("Payroll export lost accents", "Spreadsheets guessed an encoding", "Write a byte-order mark"),
    ("Nightly backups filled the volume", "Rotation never pruned archives", "Expire old snapshots"),
    ("Logins looped forever on Safari", "Cookies lacked SameSite", "Set the attribute explicitly"),
]


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Repo:
    def __init__(self, root, *git_options):
        self.root = Path(root).resolve()
        self.root.mkdir(parents=True, exist_ok=True)
        self._records = 0
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main", *git_options)

    def with_brain(self):
        """The least that Scar needs, without `scar init`."""
        self.write("scar.toml", "format = 1\n")
        self.write("brain/denylist.txt", "Zorvane\n")
        return self

    def run(self, *argv, stdin="", check=True, cwd=None, env=None):
        """Run a real process in the repository."""
        done = subprocess.run(
            argv,
            cwd=self.root / (cwd or ""),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return Result(done.returncode, done.stdout, done.stderr)

    def git(self, *argv, **options):
        return self.run("git", *argv, **options)

    def commit(self, message="Change"):
        """Commit everything, past any hooks, and return the commit's id."""
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD").out.strip()

    def become(self, name):
        self.git("config", "user.email", f"{name}@example.com")

    def scar(self, *argv, stdin="", cwd=None, code=None):
        """Run a command in this process, which is quick. With `code`, assert the exit code."""
        data = stdin.encode() if isinstance(stdin, str) else stdin
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "oe")
        with (
            contextlib.chdir(self.root / (cwd or "")),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8")),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            exit_code = main([str(word) for word in argv])
        texts = (stream.buffer.getvalue().decode().replace("\r\n", "\n") for stream in (out, err))
        result = Result(exit_code, *texts)
        assert "a bug in Scar" not in result.err, result.err
        assert code is None or result.code == code, result.out + result.err
        return result

    def json(self, *argv, **options):
        result = self.scar(*argv, "--json", **options)
        assert result.out, result.err
        return json.loads(result.out)

    def codes(self, *argv, severity="error", **options):
        """The codes of a gate's findings of one severity."""
        findings = self.json(*argv, **options)["findings"]
        return sorted(f["code"] for f in findings if f["severity"] == severity)

    def brain(self):
        return Brain(find_project(cwd=str(self.root)))

    def records(self):
        brain = self.brain()
        return [brain.record(name) for name in sorted(brain.records)]

    @property
    def private(self):
        """The home of the private state."""
        return Path(private_folder(str(self.root)))

    def path(self, path):
        """Where a path that Scar reports is: `.scar/local/` stands for the private state."""
        name = str(path).removeprefix(".scar/local/")
        return self.root / path if name == str(path) else self.private / name

    def on_another_machine(self):
        """Give this clone private state of its own."""
        home = self.root.with_name(f"{self.root.name}-private")
        home.mkdir(exist_ok=True)
        (self.root / ".git/scar/home.json").unlink(missing_ok=True)
        checkout_of(str(self.root)).note_home(str(home), settled=True)
        return self

    def copy(self, target):
        """A copy, with a copy of the private state."""
        shutil.copytree(self.private, f"{target}-private")
        return Repo(shutil.copytree(self.root, target, symlinks=True)).on_another_machine()

    def write(self, path, content):
        target = self.path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode() if isinstance(content, str) else content)
        return target

    def read(self, path):
        return self.path(path).read_bytes().decode()

    def lesson(self, name, body="", folder="lessons", **fields):
        """Write a valid public manual lesson; a field of None leaves that key out."""
        defaults = {
            "title": name.replace("-", " ").capitalize(),
            "visibility": "public",
            "origin": "manual",
            "action": "Take the safer route.",
            "triggers": [f"{name.replace('-', ' ')} again", f"touch {name.replace('-', ' ')}"],
        }
        return self.write(f"brain/{folder}/{name}.md", render(defaults | fields, body))

    def record(self, name, body=None, **fields):
        """Write a complete record, and return its id."""
        story = STORIES[self._records % len(STORIES)]
        self._records += 1
        head = {"title": story[0], "date": "2026-02-14"} | fields
        self.write(f"brain/records/{name}.md", render(head, body or record_body(*story)))
        return name

    def outcome(self, lesson, outcome, author="a", day="2026-03-01", via="cli", time="09:00:00"):
        event = {"outcome": outcome, "at": f"{day}T{time}Z", "author": author, "via": via}
        name = f"{day}-{author}-{outcome}-{via}-{time.replace(':', '')}"
        return self.write(f"brain/outcomes/{lesson}/{name}.json", json.dumps(event))
