"""The shape of the package: imports point down, and the hot paths stay light."""

import ast
import graphlib
import json
import re
import sys

import pytest

from tests.support import PROJECT

LEVELS = [
    {"__main__"},
    {"cli"},
    {"agents", "install"},
    {"publish", "review", "capture", "distill", "care", "importers", "training"},
    {"gates", "recall"},
    {"brain"},
    {"evidence", "privacy", "signatures"},
    {"text", "git"},
    {"errors", "findings", "files", "progress", "setting", "checkup", "__init__", "__version__"},
]
HEAVY = {"markdown_it", "mkdocs", "jinja2", "numpy", "onnxruntime", "mcp", "ast_grep_py", "tqdm"}
HEAVY |= {"dataclasses", "tempfile", "shutil", "logging"}


def imports():
    """For each part of the package, the other parts that it imports, at any depth."""
    found = {}
    for path in (PROJECT / "scar_tools").rglob("*.py"):
        part = path.relative_to(PROJECT / "scar_tools").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            parts = {name.split(".")[1] for name in names if name.startswith("scar_tools.")}
            found.setdefault(part, set()).update(parts - {part})
    return found


def test_imports_point_down_and_make_no_cycle():
    level = {part: number for number, parts in enumerate(LEVELS) for part in parts}
    graph = imports()
    assert [(a, b) for a, used in graph.items() for b in used if level[b] < level[a]] == []
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(graph)


PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "fix the retry storm again"}
WRITE = {
    "hook_event_name": "PreToolUse",
    "tool_name": "Write",
    "tool_input": {"file_path": "a.py", "content": "retry(forever=True)"},
}


@pytest.mark.parametrize(
    ("argv", "payload", "said", "also_light"),
    [
        (["recall", "retry storm"], {}, "Retry storm", {"yaml", "subprocess"}),
        (["hook", "claude"], PROMPT, "Retry storm", {"yaml", "subprocess"}),
        (["hook", "claude"], WRITE, "Retry storm", {"yaml", "subprocess"}),
        (["check", "--staged", "--json"], {}, "findings", set()),
    ],
)
def test_a_warm_hot_path_imports_no_heavy_library(repo, argv, payload, said, also_light):
    signature = {"pattern": "forever=True", "fires_on": ["forever=True"], "passes_on": ["tries=3"]}
    repo.lesson("retry-storm", signature=signature, records=[repo.record("r")])
    repo.commit()
    program = (
        "import sys; before = set(sys.modules); from scar_tools.cli.main import main; main(); "
        "print(*set(sys.modules) - before, file=sys.stderr)"
    )
    for _ in range(2):
        done = repo.run(sys.executable, "-c", program, *argv, stdin=json.dumps(payload))
    assert said in done.out
    assert set(done.err.split()) & (HEAVY | also_light) == set()


def test_no_two_modules_cache_under_one_name():
    """They would read each other's values, but only in a brain where both had run."""
    users = {}
    for path in (PROJECT / "scar_tools").rglob("*.py"):
        calls = r'\.(?:_?each|derived|map_lessons)\(\s*"([^"]+)"'
        for name in re.findall(calls, path.read_text("utf-8")):
            users.setdefault(name, set()).add(path.relative_to(PROJECT).as_posix())
    assert "kernel" in users
    assert {name: paths for name, paths in users.items() if len(paths) > 1} == {}
