import os
import subprocess

import pytest

from scar_tools.git.diffs import PATCH_FLAGS, new_lines, parse_diff


def added_lines(patch):
    return {diff.path: lines for diff in parse_diff(patch) if (lines := diff.added())}


BODY = b"".join(b"line %d\n" % n for n in range(1, 21))


@pytest.fixture
def change(tmp_path):
    """Stages `before`, then `after`, and returns real git's patch between them."""
    env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*args):
        return subprocess.check_output(["git", *args], cwd=tmp_path, env=env)

    def tree(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        git("add", "-A")
        for name in files:
            (tmp_path / name).unlink()
        return git("write-tree").decode().strip()

    def patch(before, after, *flags):
        git("init", "-q")
        odd = ["-c", "diff.noprefix=true", "-c", "color.ui=always", "-c", "diff.renames=false"]
        return git(*odd, "diff", *PATCH_FLAGS, *flags, tree(before), tree(after))

    return patch


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids these names")
def test_odd_names_come_back_as_they_are(change):
    names = ["a b.py", "é 日本.py", 'q"uo\\te', "tab\tand\nline", "x b/y b/z", " edge ", "-dash"]
    patch = change({}, dict.fromkeys(names, b"x\n"))
    assert added_lines(patch) == {name: {1: "x"} for name in names}


@pytest.mark.parametrize("context", ["-U0", "-U3"])
def test_lines_keep_their_numbers(change, context):
    after = BODY.replace(b"line 2\n", b"").replace(b"line 9\n", b"nine\r\n\nmore\x0cx\n") + b"end"
    (diff,) = parse_diff(change({"a": BODY + b"last"}, {"a": after}, context))
    assert diff.added() == {8: "nine", 9: "", 10: "more\x0cx", 22: "end"}
    assert diff.removed() == {2: "line 2", 9: "line 9", 21: "last"}


def test_content_that_looks_like_a_header_is_content(change):
    lines = ["++ b/other", "diff --git a/x b/x", "@@ -1 +1 @@", "\\ No newline", "x\r@@ -1 +7 @@"]
    patch = change({"a": b"-- a/x\n"}, {"a": "\n".join(lines).encode()})
    assert added_lines(patch) == {"a": dict(enumerate(lines, 1))}


def test_a_rename_adds_only_what_it_changes(change):
    other = BODY.replace(b"line", b"row")
    patch = change({"é old": BODY, "b": other}, {"new name": BODY, "ü": other + b"x\n"})
    assert {(d.old_path, d.path) for d in parse_diff(patch)} == {("é old", "new name"), ("b", "ü")}
    assert added_lines(patch) == {"ü": {21: "x"}}


def test_deleted_empty_and_binary_files(change):
    patch = change({"gone": b"x\n"}, {"empty": b"", "wide": "x\n".encode("utf-16")})
    empty, gone, wide = parse_diff(patch)
    assert (empty.path, empty.old_path, empty.added()) == ("empty", "", {})
    assert (gone.path, gone.blob, gone.removed()) == ("", "", {1: "x"})
    assert (wide.binary, wide.mode, len(wide.blob), wide.old_blob) == (True, "100644", 40, "")


def test_text_after_a_hunk_is_not_part_of_it():
    patch = b"diff --git a/a b/a\n@@ -0,0 +1 @@\n+x\n\ncommit 1\n+ not a line\n"
    assert added_lines(patch) == {"a": {1: "x"}}


def test_new_lines_counts_copies_and_ignores_line_ends():
    assert new_lines("a\r\nb\r\n", "b\nc\na\na") == {2: "c", 4: "a"}


@pytest.mark.filterwarnings("error")
def test_an_unknown_escape_in_a_name_is_taken_as_it_stands():
    assert parse_diff(b'diff --git "a/\\ x" "b/\\ x"\n')[0].path == " x"
