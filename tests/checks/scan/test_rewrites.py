"""`scan --fix` and `--diff`, and where else a rewrite is shown."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

AST_GREP = shutil.which("ast-grep", path=Path(sys.executable).parent) or "ast-grep"
TIMEOUT = {
    "kind": "ast",
    "language": "python",
    "rule": {"pattern": "get($$$A)", "not": {"has": {"stopBy": "end", "regex": "^timeout$"}}},
    "fix": "get($$$A, timeout=10)",
    "fires_on": ["get(url)"],
    "passes_on": ["get(url, timeout=1)"],
}


@pytest.fixture
def ruled(repo):
    repo.lesson("timeout", folder="rules", override="Costly.", signature=TIMEOUT)
    return repo


def test_fix_rewrites_the_hits_and_scans_again(ruled):
    waived = "get(b)  # scar: allow timeout it is local\n"
    ruled.write("a.py", f"x = get( a ); get(c)\n{waived}get(get(d))\n")
    ruled.path("a.py").chmod(0o755)
    assert [hit["fix"] for hit in ruled.json("scan")["hits"]][:1] == ["get(a, timeout=10)"]
    assert "`scar scan --fix` writes `get(a, timeout=10)`" in ruled.scar("scan", code=1).out
    result = ruled.json("scan", "--fix", code=1)
    assert result["rewritten"] == [{"path": "a.py", "places": 3}]
    assert [finding["line"] for finding in result["findings"]] == [3]
    first = "x = get(a, timeout=10); get(c, timeout=10)\n"
    assert ruled.read("a.py") == f"{first}{waived}get(get(d), timeout=10)\n"
    assert ruled.scar("scan", "--fix", code=0).err == "scar: rewrote 1 place in 1 file\n"
    assert os.access(ruled.path("a.py"), os.X_OK)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "shift_jis"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_encoding_and_line_ends_are_kept(ruled, encoding, end):
    word = "あ" if encoding == "shift_jis" else "é"
    text = f"\n  # {word}\nif x:\n    y = '{word}', get('{word}',\n      b%s)\nz = 1".replace(
        "\n", end
    )
    ruled.path("a.py").write_bytes((text % "").encode(encoding))
    ruled.scar("scan", "--fix", code=0)
    expected = (text % ", timeout=10").encode(encoding)
    assert ruled.path("a.py").read_bytes() == expected


def test_diff_changes_nothing_and_gives_a_patch_that_git_applies(ruled):
    ruled.write("src/a.py", "x = 1\nget(a)")
    patch = ruled.scar("scan", "--diff", code=1).out
    assert ruled.read("src/a.py") == "x = 1\nget(a)"
    ruled.git("apply", stdin=patch)
    assert ruled.read("src/a.py") == "x = 1\nget(a, timeout=10)"


def test_with_a_base_old_hits_are_left(ruled):
    ruled.write("a.py", "get(old)\n")
    ruled.commit()
    ruled.write("a.py", "get(old)\nget(new)\n")
    ruled.scar("scan", "--base", "HEAD", "--fix", code=0)
    assert ruled.read("a.py") == "get(old)\nget(new, timeout=10)\n"


def test_a_script_in_a_page_and_a_regex_hit_are_rewritten(repo):
    examples = {"fires_on": ["a == b"], "passes_on": ["a"]}
    strict = {"kind": "ast", "language": "js", "pattern": "$A == b", "fix": "$A === b"}
    repo.lesson("strict", signature=strict | examples)
    examples = {"fires_on": ["http://a"], "passes_on": ["a"]}
    repo.lesson("tls", signature={"pattern": r"http://(\w+)", "fix": "https://$1"} | examples)
    repo.write("a.vue", "<p>é == b http://x</p>\n<script>é == b</script>\n")
    repo.scar("scan", "--fix", code=0)
    assert repo.read("a.vue") == "<p>é == b https://x</p>\n<script>é === b</script>\n"


def test_what_cannot_be_rewritten_safely_is_left_with_a_warning(ruled):
    cell = {"cell_type": "code", "source": ["get(a)"]}
    files = {"a.py": "get(a,)\n", "b.ipynb": json.dumps({"cells": [cell]})}
    for path, text in files.items():
        ruled.write(path, text)
    assert ruled.codes("scan", "--fix", severity="warning") == ["scan.fix-skipped"] * 2
    assert {path: ruled.read(path) for path in files} == files


@pytest.mark.parametrize("fault", [{"fires_on": []}, {"fix": "get($$$A, timeout=limit)"}])
def test_an_unproven_rewrite_is_not_applied_and_its_check_still_runs(repo, fault):
    repo.lesson("timeout", signature=TIMEOUT | fault)
    repo.write("a.py", "get(a)\n")
    assert [hit["fix"] for hit in repo.json("scan", "--fix")["hits"]] == [None]
    assert repo.read("a.py") == "get(a)\n"
    assert "[lint.signature-fix]" in repo.scar("lint").out


def test_the_hook_and_an_agents_denial_show_the_replacement(ruled):
    ruled.commit()
    call = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "get(a)\n"}}
    event = {"hook_event_name": "PreToolUse", "cwd": str(ruled.root), **call}
    assert "get(a, timeout=10)" in ruled.scar("hook", "claude", stdin=json.dumps(event)).out
    ruled.write("a.py", "get(a)\n")
    ruled.git("add", "a.py")
    result = ruled.scar("check", "--hook", code=1)
    assert "get(a, timeout=10)" in result.out + result.err


CODE = """\
function run() {
  if (ready) {
    call(fooBar, {
      a: 1,
      drop: 2,
    }, "é");
\tcall(one,
\t\ttwo);
  }
  old(old(x), [a, b]); old();
  list(a, f(b), 3); list(
    c,
      d);
}
"""
CHECKS = [
    ("call(a)", {"rule": {"pattern": "call($$$A)"}, "fix": "wrap(() => {\n  go($$$A)\n\n})"}),
    (
        "old(a)",
        {"rule": {"pattern": "old($$$A)"}, "fix": [{"template": "now($$$A)", "title": "A"}]},
    ),
    (
        "x = {drop: 1, a}",
        {
            "rule": {"kind": "pair", "regex": "^drop"},
            "fix": {"template": "", "expandEnd": {"regex": "^,$"}},
        },
    ),
    (
        "call(a, b)",
        {
            "rule": {"pattern": "call($A, $$$B)"},
            "transform": {
                "C": "convert($A, toCase=snakeCase)",
                "D": {"substring": {"source": "$C", "startChar": 1}},
                "E": {"replace": {"source": "$$$B", "replace": r"(?<n>\d)", "by": "${n}0"}},
            },
            "fix": "$D(\n      $E)",
        },
    ),
    (
        "list(a)",
        {
            "rule": {"pattern": "$F($$$A)", "regex": "^list"},
            "rewriters": [
                {"id": "r", "rule": {"kind": "identifier", "pattern": "$I"}, "fix": "$F.$I"}
            ],
            "transform": {
                "B": {"rewrite": {"source": "$$$A", "rewriters": ["r"], "joinBy": " + "}},
                "C": "convert($B, toCase=upperCase)",
                "D": "rewrite($$$A, rewriters=[r])",
            },
            "fix": "made($C, [$D])",
        },
    ),
]


@pytest.mark.parametrize(("example", "keys"), CHECKS)
def test_fix_gives_the_bytes_that_ast_grep_gives(repo, example, keys):
    signature = {"kind": "ast", "language": "javascript", "fires_on": [example], **keys}
    repo.lesson("one", signature=signature)
    repo.write("ours.js", CODE)
    repo.write("theirs.js", CODE)
    repo.scar("scan", "--fix", "ours.js", code=0)
    rule = json.dumps({"id": "one", "language": "javascript", **keys})
    repo.run(AST_GREP, "scan", "--inline-rules", rule, "-U", "theirs.js")
    assert repo.read("ours.js") == repo.read("theirs.js") != CODE


def test_the_review_and_its_sarif_show_the_replacement(ruled):
    ruled.commit()
    ruled.write("a.py", "\nx = get(a)\n")
    ruled.commit()
    assert "get(a, timeout=10)" in ruled.scar("review", "--base", "HEAD^").out
    log = json.loads(ruled.scar("review", "--base", "HEAD^", "--format", "sarif").out)
    (fix,) = (fix for result in log["runs"][0]["results"] for fix in result.get("fixes", ()))
    (replacement,) = fix["artifactChanges"][0]["replacements"]
    assert list(replacement["deletedRegion"].values()) == [2, 5, 2, 11]
    assert replacement["insertedContent"] == {"text": "get(a, timeout=10)"}


def test_a_rule_raises_the_format_that_an_older_scar_refuses(ruled):
    ruled.write("scar.toml", "# Ours\nformat = 1  # so far\n")
    assert "lint.old-format" in ruled.codes("lint", severity="warning")
    ruled.scar("edit", "timeout", "--action", "Pass a timeout.", code=0)
    assert ruled.read("scar.toml") == "# Ours\nformat = 2  # so far\n"
    assert "lint.old-format" not in ruled.codes("lint", severity="warning")


@pytest.mark.parametrize(
    "keys",
    [
        {"constraints": {"A": {"not": {"regex": "Zorblatt"}}}},
        {"utils": {"Zorblatt": {"kind": "call"}}},
        {"fix": "get($A, 'Zorblatt')"},
    ],
)
def test_the_leak_gate_reads_the_new_keys(repo, keys):
    repo.write("brain/denylist.txt", "Zorblatt\n")
    repo.lesson("one", signature=TIMEOUT | {"rule": {"pattern": "get($A)"}, "fix": None} | keys)
    assert repo.codes("leak") != []


def test_an_export_carries_the_rule_and_its_rewrite(ruled):
    line = ruled.scar("export", "--format", "jsonl", "--out", "-", code=0).out
    ruled.path("brain/rules/timeout.md").unlink()
    ruled.write("lessons.jsonl", line)
    ruled.scar("import", "lessons.jsonl", code=0)
    signature = ruled.brain().lesson("timeout").signature
    assert (signature.rule, signature.fix) == (TIMEOUT["rule"], TIMEOUT["fix"])
