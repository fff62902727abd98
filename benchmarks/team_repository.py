"""A team's repository of a given size: code, its history, and a brain with evidence.

For each lesson it has half a record, 8 outcomes, 3 commits and 8 files. Its last three commits are
the whole brain, a bug fix, and a change to one lesson and one file.
"""

import ast
import json
import random
import re
import shutil
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.harness import Bench, commit, data, private_state, run, set_up
from benchmarks.rules import SHAPES, rule_text

CHECKS = 50
FAULTY, MENDED = "    return fetch(url, timeout=None)\n", "    return fetch(url, timeout=30)\n"
_WORD = re.compile(r"\b[a-z]{6,}\b")
_SUBJECTS = ("Add", "Change", "Update", "Move", "Tidy", "Document", "Test", "Fix")

Files = Iterable[tuple[str, str]]  # each path with its text


def team_repository(bench: Bench, size: int) -> Path:
    """Return the repository as it was made, with no cache and no private state."""
    root = bench.kept(f"team-{size}", lambda folder: _make(bench, folder, size))
    restore(root)
    shutil.rmtree(root / ".git/scar", ignore_errors=True)
    shutil.rmtree(private_state(root), ignore_errors=True)
    return root


def restore(root: Path) -> None:
    run(["git", "reset", "-q", "--hard", "made"], root)
    run(["git", "clean", "-qfdx"], root)


def _make(bench: Bench, root: Path, size: int) -> None:
    commit(set_up(root))
    stream = ["reset refs/heads/main\nfrom refs/heads/main^0\n"]
    for number, (message, files) in enumerate(_commits(bench, size)):
        who = f"Benchmark <benchmark@example.com> {1_700_000_000 + 1800 * number} +0000"
        stream.append(f"commit refs/heads/main\ncommitter {who}\n{data(message)}")
        stream += (f"M 644 inline {path}\n{data(text)}" for path, text in files)
    run(["git", "-c", "pack.compression=1", "fast-import", "--quiet"], root, "".join(stream))
    run(["git", "tag", "made"], root)


def _commits(bench: Bench, size: int) -> Iterator[tuple[str, Files]]:
    chance, functions, words = random.Random(size), _functions(), _words(bench)
    paths = (f"src/p{n // 400}/q{n // 20 % 20}/module_{n}.py" for n in range(size * 25 // 3))
    code = {path: chance.choices(functions, k=3) for path in paths}
    client = "def load(url):\n    check(url)\n"
    yield "Add the code", [(path, "".join(parts)) for path, parts in code.items()]
    yield "Add the client", [("src/client.py", client + FAULTY)]
    for path in chance.choices(list(code), k=size * 10 // 3):
        code[path][chance.randrange(3)] = chance.choice(functions)
        message = " ".join([chance.choice(_SUBJECTS), *chance.choices(words, k=6)])
        yield message, [(path, "".join(code[path]))]
    lessons = _distinct(bench, size)
    brain = dict(with_evidence(bench, lessons, size // 2, size * 25 // 3))
    yield "Add the brain", [*brain.items(), *_checks()]
    message = "Fix a request that hangs\n\nWith no timeout, it waits on a dead server for ever."
    yield message, [("src/client.py", client + MENDED)]
    lesson = f"brain/lessons/{min(lessons)}.md"
    yield "Extend a lesson", [(lesson, f"{brain[lesson]}\nOne more line.\n"), (path, functions[0])]


def _functions() -> list[str]:
    """The short functions of the standard library."""
    found = []
    for module in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        lines = (text := module.read_text("utf-8")).split("\n")
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef) and node.end_lineno - node.lineno < 20:
                found.append("\n".join(lines[node.lineno - 1 : node.end_lineno]) + "\n\n\n")
    return found


def _words(bench: Bench) -> list[str]:
    """The longer words of the corpus, each as often as it is used."""
    return [word for _, _, text in bench.lessons(600) for word in _WORD.findall(text)]


def _distinct(bench: Bench, size: int) -> dict[str, str]:
    """Lessons by id. Each repeat of the corpus has its words swapped, so it is no duplicate."""
    structure = re.compile(r"^(?:#+ .*|\w+:(?: [\w-]+$)?)", re.MULTILINE)
    fixed = " ".join(part for _, _, text in bench.lessons(600) for part in structure.findall(text))
    words = sorted(set(_words(bench)) - set(_WORD.findall(fixed)))
    places = {word: place for place, word in enumerate(words)}

    def swapped(text: str, copy: int) -> str:
        return _WORD.sub(
            lambda m: words[places[m[0]] - 97 * copy] if m[0] in places else m[0], text
        )

    return {name: swapped(text, copy) for name, copy, text in bench.lessons(size)}


def _checks() -> Files:
    """Private lessons with checks, named client0 and so on. The odd ones are rules."""
    for number in range(CHECKS):
        name, is_rule = f"client{number}", number % 2
        text = rule_text(name, *(p.replace("NAME", name) for p in SHAPES[number % len(SHAPES)]))
        text = text if is_rule else text.replace("override: Benchmark\n", "tags: [clients]\n")
        yield f"brain/{'rules' if is_rule else 'lessons'}/{name}.md", text


def with_evidence(bench: Bench, lessons: dict[str, str], records: int, outcomes: int) -> Files:
    """The lessons, records of random words that they cite in twos, and random outcomes."""
    chance, words = random.Random(0), _words(bench)
    for number in range(records):
        parts = [" ".join(chance.choices(words, k=40)) for _ in range(3)]
        body = "## What happened\n{}\n## Cause\n{}\n## Fix\n{}\n".format(*parts)
        text = f"---\ntitle: Failure {number}\ndate: 2026-01-01\n---\n{body}"
        yield f"brain/records/r{number}.md", text
    for number, (name, text) in enumerate(lessons.items()):
        cited = f"records: [r{2 * number}, r{2 * number + 1}]\n" * (number < records // 2)
        yield f"brain/lessons/{name}.md", f"---\n{cited}{text[4:]}"
    for number, name in enumerate(chance.choices(list(lessons), k=outcomes)):
        event = {
            "outcome": chance.choice(["help", "help", "noise", "healed", "confirm"]),
            "at": f"2026-02-{chance.randint(1, 28):02d}T09:00:00.{number:06d}Z",
            "author": f"{chance.randrange(40):016x}",
            "via": "cli",
        }
        yield f"brain/outcomes/{name}/20260201T090000Z-{number:08x}.json", json.dumps(event)
