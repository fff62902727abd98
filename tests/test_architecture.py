"""The shape of the package: imports point down, and the hot paths stay light."""

import ast
import functools
import graphlib
import json
import re
import sys

import pytest

from scar_tools.agents.harnesses import HARNESSES
from tests.support import PROJECT, Repo

PACKAGE = PROJECT / "scar_tools"
PACKAGES = [
    *("__main__", "cli", "install", "agents", "curation", "capture", "publish", "checks"),
    *("recall", "brain", "privacy", "git", "text"),
]
# Within these packages too, imports point down. "" stands for the package's own modules.
SUBFOLDERS = {
    "curation": ["upkeep", "reports", "training", "distill"],
    "capture": ["importers", "harvest", "inbox", "detect"],
    "checks": ["review", "commit_hook", "gates", "scan"],
    "brain": ["writing", "access", "", "formats", "evidence", "settings"],
    "text": ["signatures", ""],
}
HEAVY = {"markdown_it", "mkdocs", "jinja2", "numpy", "onnxruntime", "mcp", "ast_grep_py", "tqdm"}
HEAVY |= {"dataclasses", "tempfile", "shutil", "logging", "git", "tomllib"}


@functools.cache
def modules():
    """The syntax tree of each module, by its dotted name within the package."""
    paths = {path: path.relative_to(PACKAGE).with_suffix("") for path in PACKAGE.rglob("*.py")}
    return {
        ".".join(part for part in name.parts if part != "__init__"): ast.parse(path.read_bytes())
        for path, name in paths.items()
    }


def imports(tree):
    """The package's modules that one of them imports: at the top, in a function, or for types."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for package, _, name in (name.partition(".") for name in names):
            if package == "scar_tools":
                yield name if name in modules() else name.rpartition(".")[0]


def package_of(module):
    return module.partition(".")[0]


def level(module):
    """Where a module stands. The shared modules at the top of the package stand below all."""
    package, folder, *_ = *module.split("."), ""
    if package not in PACKAGES:
        return len(PACKAGES), 0
    folders = SUBFOLDERS.get(package, [])
    place = folder if folder in folders else ""
    return PACKAGES.index(package), folders.index(place) if place in folders else 0


def test_every_package_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(PACKAGES[1:])


def test_imports_point_down():
    upward = [
        (module, used)
        for module, tree in modules().items()
        for used in imports(tree)
        if level(used) < level(module)
    ]
    assert upward == []


@pytest.mark.parametrize("unit", [str, package_of], ids=["modules", "packages"])
def test_imports_make_no_cycle(unit):
    graph = graphlib.TopologicalSorter()
    for module, tree in modules().items():
        graph.add(unit(module), *{unit(used) for used in imports(tree)} - {unit(module)})
    assert unit("cli.main") in graph.static_order()  # which raises CycleError


def git_calls(tree):
    """The lines that run git, hold its command line, or import GitPython."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr="start" | "run" | "text" | "names" | "env"):
                if re.search(r"(?i)git(\(.*\))?$", ast.unparse(node.value)):
                    yield node.lineno
            case ast.Call(args=[ast.List([ast.Constant("git"), *_]), *_]):
                yield node.lineno
            case ast.Assign(value=ast.List([ast.Constant("git"), *_])):
                yield node.lineno
            case ast.Constant("rev-parse" | "rev-list" | "ls-files" | "cat-file" | "merge-base"):
                yield node.lineno
            case ast.Import([ast.alias("git"), *_]):
                yield node.lineno
            case ast.ImportFrom("git" | "scar_tools.git.gitpython"):
                yield node.lineno


def test_only_the_git_package_composes_arguments_for_git():
    calls = {(module, line) for module, tree in modules().items() for line in git_calls(tree)}
    inside = {call for call in calls if package_of(call[0]) == "git"}
    assert inside and calls == inside


@pytest.mark.parametrize(
    "code",
    [
        'self._git.text("status")',
        "Git(top).run(*words)",
        'subprocess.run(["git", "status"])',
        'argv = ["git", "status"]',
        'other.names("ls-files")',
        "import git",
    ],
)
def test_a_call_to_git_is_recognised(code):
    assert list(git_calls(ast.parse(code)))


def test_only_the_table_of_harnesses_names_one():
    naming = {
        module
        for module, tree in modules().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node.value in HARNESSES
    }
    assert naming == {"agents.harnesses", "agents.exports"}  # one export format is called `cursor`


def possessive_groups(text):
    """How each group of a regex opens, if it is repeated possessively."""
    opened = []
    for token in re.finditer(
        r"(?s)\\.|\[\^?\]?(?:\\.|[^\]])*\]|\(|\)(?:[*+?]\+|\{[\d,]+\}\+)?", text
    ):
        if token[0] == "(":
            opened.append(text[token.start() : token.start() + 3])
        elif token[0][0] == ")" and (start := opened.pop() if opened else "") and token[0] != ")":
            yield start


def literal_text(node):
    """A string, or an f-string with a letter for each of its expressions."""
    parts = getattr(node, "values", [node])
    return "".join(str(part.value) if isinstance(part, ast.Constant) else "x" for part in parts)


def test_only_an_atomic_group_is_repeated_possessively():
    """Before 3.11.5, Python can match any other wrongly. Debian 12 has 3.11.2."""
    starts = {
        (module, start)
        for module, tree in modules().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant | ast.JoinedStr)
        for start in possessive_groups(literal_text(node))
    }
    assert starts and [pair for pair in starts if pair[1] != "(?>"] == []


PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "fix the retry storm again"}
WRITE = {
    "hook_event_name": "PreToolUse",
    "tool_name": "Write",
    "tool_input": {"file_path": "a.py", "content": "retry(forever=True)"},
}


@pytest.mark.parametrize(
    ("argv", "payload", "said", "also_light"),
    [
        (["recall", "retry storm"], {}, "Retry storm", {"yaml", "frontmatter", "subprocess"}),
        (["hook", "claude"], PROMPT, "Retry storm", {"yaml", "frontmatter", "subprocess"}),
        (["hook", "claude"], WRITE, "Retry storm", {"yaml", "frontmatter", "subprocess"}),
        (["check", "--staged", "--json"], {}, "findings", set()),
        (["check", "--json", "--hook"], {}, "findings", set()),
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


def test_a_warm_hook_in_an_attached_repository_loads_no_leak_scanner(repo, tmp_path):
    client = Repo(tmp_path / "client")
    client.commit()
    repo.scar("attach", client.root, "--scope", "shop", code=0)
    repo.lesson("retry-storm", records=[repo.record("r")])
    program = (
        "import sys; from scar_tools.cli.main import main; main(); "
        "print(*sys.modules, file=sys.stderr)"
    )
    for _ in range(3):  # a file that has only just been written is not cached yet
        done = client.run(sys.executable, "-c", program, "hook", "claude", stdin=json.dumps(PROMPT))
    assert "Retry storm" in done.out
    assert "scar_tools.privacy.scanner" not in done.err.split()


def attributes(tree):
    """The last two names of each attribute access, such as `brain.lessons`."""
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return {".".join(ast.unparse(node).split(".")[-2:]) for node in nodes}


def test_only_access_asks_whether_scar_runs_outside_the_brains_repository():
    askers = {
        module
        for module, tree in modules().items()
        for node in ast.walk(tree)
        if getattr(node, "attr", None) == "away" or getattr(node, "arg", None) == "away"
    }
    assert {module for module in askers if ".access." not in module} == {"brain.project"}


def test_commands_and_reports_get_lessons_and_records_from_an_audience():
    unfiltered = ("lesson", "lessons", "lesson_files", "all_lessons")
    unfiltered += ("record", "records", "record_files")
    found = [
        (module, name)
        for module, tree in modules().items()
        if module.startswith(("cli.", "curation.reports."))
        for name in attributes(tree) & {f"brain.{name}" for name in unfiltered}
    ]
    assert found == []
