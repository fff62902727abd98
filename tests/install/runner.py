"""A stand-in for GitHub's runner. It checks out as actions/checkout does, and runs the shell steps.

Other actions and the step that installs Scar are left out: the Scar under test is on PATH.
"""

import re
import tempfile
from pathlib import Path

import yaml

from tests.support import PROJECT, Repo, Result
from tests.tools import tool

_TOKEN = re.compile(r"'[^']*'|&&|\|\||!(?!=)|[a-z][\w.-]*(?![\w.(-])")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}


class Runner:
    def __init__(self, hub, ref, context):
        """`context` holds values such as `github.base_ref`. Any other is empty."""
        self.hub, self.ref = hub, ref
        self.context = {"github.event.repository.default_branch": "trunk", **context}
        self.temp = Path(tempfile.mkdtemp(dir=hub.parent))
        self.clone = Repo(self.temp / "work")
        files = {f"GITHUB_{name}": str(self.temp / name) for name in ("OUTPUT", "STEP_SUMMARY")}
        self.env = {"GITHUB_ENV": str(self.temp / "ENV"), "GITHUB_REF": ref, **files}
        self.env |= {"RUNNER_TEMP": str(self.temp), "CI": "true"}
        self.env |= {f"XDG_{name}_HOME": str(self.temp / name) for name in ("DATA", "CONFIG")}

    def value(self, expression):
        def python(token):
            word = token[0]
            return (
                word if word[0] == "'" else _OPERATORS.get(word, repr(self.context.get(word, "")))
            )

        functions = {"format": str.format, "cancelled": lambda: False}
        return eval(_TOKEN.sub(python, expression.strip("${} ")).strip(), functions)

    def expand(self, env):
        return {k: re.sub(r"\$\{\{.*?}}", lambda m: self.value(m[0]), v) for k, v in env.items()}

    def checkout(self, options):
        git, depth = self.clone.git, options.get("fetch-depth", 1)
        git("remote", "add", "origin", self.hub.as_uri())
        local = re.sub(r"^refs/heads|^refs(?=/pull)", "", self.ref)
        local = f"refs/remotes{local}" if "/pull/" in self.ref else f"refs/remotes/origin{local}"
        wanted = [f"--depth={depth}"] if depth else ["+refs/heads/*:refs/remotes/origin/*"]
        git("fetch", "-q", "--no-tags", "origin", *wanted, f"+{self.ref}:{local}")
        if options.get("lfs"):
            git("lfs", "install", "--local")
            git("lfs", "fetch", "origin", local)
        git("checkout", "-q", "--force", local)

    def run(self, steps, env=None):
        """The exit code of the first step that fails, and what all the steps printed."""
        log = ""
        for step in steps:
            if step.get("uses", "").startswith("actions/checkout@"):
                self.checkout(step.get("with", {}))
            skipped = step.get("name") == "Install Scar" or not self.value(step.get("if", "1"))
            if "run" not in step or skipped:
                continue
            flags = ["-eo", "pipefail"] if step.get("shell") == "bash" else ["-e"]
            own = self.env | self.expand((env or {}) | step.get("env", {}))
            done = self.clone.run(tool("bash"), *flags, "-c", step["run"], env=own, check=False)
            log += done.out + done.err
            if done.code:
                return Result(done.code, log, "")
            if (exported := self.temp / "ENV").exists():
                self.env |= dict(line.split("=", 1) for line in exported.read_text().splitlines())
        return Result(0, log, "")

    def workflow(self, text, job):
        workflow = yaml.safe_load(text)
        triggers, event = workflow[True], self.context["github.event_name"]
        assert event in triggers, "the event does not start this workflow"
        if event == "push":
            assert self.ref.removeprefix("refs/heads/") in triggers[event]["branches"]
        return self.run(workflow["jobs"][job]["steps"], workflow["jobs"][job].get("env"))

    def action(self, **inputs):
        action = yaml.safe_load((PROJECT / "action.yml").read_text())
        for name, declared in action["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.get(name, declared["default"])
        self.checkout({"fetch-depth": 0, "lfs": True})
        return self.run(action["runs"]["steps"])
