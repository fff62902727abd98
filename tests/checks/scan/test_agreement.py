"""Over random changes, everything that judges code agrees with a whole scan before and after."""

import json
import random
import re
from collections import Counter
from typing import NamedTuple

import pytest

from scar_tools.checks.review.backtest import backtest
from scar_tools.checks.scan.scanner import Scan
from scar_tools.git.repository import Git

RULES = {
    "purge": {"kind": "ast", "language": "python", "pattern": "purge($$$)", "paths": ["src/**"]},
    "wipe": {"pattern": r"""wipe\(\s*["']\w+"""},
    "mean": {"pattern": r"total_\w+ = 0\n\s*return"},
}
PATHS = ["src/a.py", "src/b.py", "src/c.py", "drafts/d.py", "drafts/e.py"]


class Function(NamedTuple):
    """It makes its rule's mistake, unless it is `safe`."""

    rule: str
    name: str
    safe: bool
    waived: bool
    split: bool

    @property
    def text(self):
        waiver = f"    # scar: allow {self.rule} it is wanted\n" * self.waived
        start = f"def {self.rule}_{self.name}(rows):\n{waiver}"
        if self.rule == "mean":
            guard = "    assert rows\n" * self.safe
            gap = "\n" * self.split
            return f"{start}    total_{self.name} = 0\n{guard}{gap}    return 1 / len(rows)\n"
        call = "keep" if self.safe else self.rule
        if self.split:
            return f'{start}    left = {call}(\n        "{self.name}",\n        rows,\n    )\n'
        return f"{start}    left={call}('{self.name}',rows)\n"


def random_function(chance):
    flags = (chance.random() < share for share in (0.4, 0.2, 0.5))
    return Function(chance.choice(list(RULES)), chance.choice("pqr"), *flags)


def edit(chance, tree):
    path, other = chance.choices(PATHS, k=2)
    file = tree.setdefault(path, [])
    step = chance.choice(["add", "add", "drop", "guard", "waiver", "move", "rename", "format"])
    at = chance.randrange(len(file) or 1)
    if step == "add" or not file:
        file.insert(at, random_function(chance))
    elif step == "drop":
        del file[at]
    elif step == "guard":
        file[at] = file[at]._replace(safe=not file[at].safe)
    elif step == "waiver":
        file[at] = file[at]._replace(waived=not file[at].waived)
    elif step == "move":
        tree.setdefault(other, []).insert(chance.randrange(3), file.pop(at))
    elif step == "rename":
        tree[other] = tree.pop(path)
    else:
        for functions in tree.values():
            functions[:] = [each._replace(split=not each.split) for each in functions]


def texts(tree):
    return {path: "".join(each.text for each in file) for path, file in tree.items() if file}


def mistakes(files, places):
    """How often each function is at fault, by its first line."""
    above = ("\n".join(files[path].split("\n")[:line]) for path, line in places)
    return Counter(re.findall(r"def (\w+)", text)[-1] for text in above)


def errors(result):
    return [(f["path"], f["line"]) for f in result["findings"] if f["code"] == "scan.rule"]


def denials(repo, old, new):
    """The first place that the agent's hook names for each rule."""
    patch = "".join(f"*** Delete File: {path}\n" for path in old.keys() - new.keys())
    for path, text in new.items():
        if text != old.get(path):
            patch += f"*** Add File: {path}\n" + re.sub(r"(?m)^", "+", text) + "\n"
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "apply_patch"}
    payload = json.dumps(event | {"tool_input": {"command": patch}})
    reply = repo.scar("hook", "codex", stdin=payload, code=0).out
    named = re.findall(r"(\w+) matches (\S+):(\d+)", reply)
    return {rule: (path, int(line)) for rule, path, line in named}


@pytest.mark.parametrize("seed", range(2))
def test_every_judge_finds_the_hits_that_a_change_adds(repo, seed):
    chance = random.Random(seed)
    for name, signature in RULES.items():
        examples = {"fires_on": [Function(name, "p", *[False] * 3).text], "passes_on": ["x"]}
        repo.lesson(name, folder="rules", override="Once", signature=signature | examples)
    tree = {path: [random_function(chance) for _ in range(3)] for path in PATHS}
    old = texts(tree)
    for path, text in old.items():
        repo.write(path, text)
    repo.commit()
    before, stopped = mistakes(old, errors(repo.json("scan"))), {}
    for _ in range(12):
        for _ in range(chance.randint(1, 4)):
            edit(chance, tree)
        new = texts(tree)
        denied = denials(repo, old, new)
        for path in old.keys() | new.keys():
            repo.write(path, new[path]) if path in new else (repo.root / path).unlink()
        after = mistakes(new, errors(repo.json("scan")))
        added = after - before
        assert denied.keys() == {name.partition("_")[0] for name in added}
        assert mistakes(new, denied.values()) <= added
        repo.git("add", "-A")
        hooked = json.loads(repo.scar("check", "--json", "--hook").out)
        assert mistakes(new, errors(hooked)) == added
        stopped[repo.commit()] = sorted(errors(hooked))
        assert sorted(errors(repo.json("review", "--base", "HEAD^"))) == sorted(errors(hooked))
        old, before = new, after
    replayed = {commit: [] for commit in stopped}
    for result in backtest(Scan(repo.brain()), Git(str(repo.root)), len(stopped)).values():
        for row in result.stopped:
            replayed[row.commit] = sorted([*replayed[row.commit], *row.places])
    assert replayed == stopped and any(stopped.values()) and not all(stopped.values())
