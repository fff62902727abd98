"""The leak check of a public repository's code, messages and pushes."""

import gzip

import pytest

from tests.install.helpers import TOKEN, add_remote

ZEROS = "0" * 40


def staged(repo, command="leak"):
    repo.git("add", "-A")
    result = repo.scar(command, "--staged")
    assert "zorvane" not in (result.out + result.err).lower()
    return [(f["path"], f["line"], f["code"]) for f in repo.json(command, "--staged")["findings"]]


@pytest.mark.parametrize(
    ("content", "line", "code"),
    [
        ("a = 1\n\nzorvaneClient = 2\n", 3, "leak.term"),
        ("a = 1\r\n# Zorvane\r\n", 2, "leak.term"),
        ("a\nfor Zorvane\n".encode("utf-16"), 2, "leak.term"),
        ("a\nfor Société Ménard\n".encode("latin-1"), 2, "leak.term"),
        (gzip.compress(b"for Zorvane", mtime=0), 1, "leak.term"),
        (f"key = '{TOKEN}'\n", 1, "leak.credential"),
        (b"7z\xbc\xaf\x27\x1c\0", 1, "leak.unreadable"),
    ],
)
def test_an_added_line_is_found_in_any_encoding(public, content, line, code):
    public.write("src/é x.py", content)
    assert staged(public) == staged(public, "check") == [("src/é x.py", line, code)]


def test_addresses_are_ordinary_in_code(public):
    public.write("AUTHORS", "A. Maintainer <maintainer@mail.org>\n/home/maintainer 10.1.2.3\n")
    assert staged(public) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
def test_only_what_is_added_counts(public, encoding):
    old = "for Zorvane\n" + "".join(f"line {n}\n" for n in range(20))
    public.write("old.txt", old.encode(encoding))
    public.write("zorvane.txt", "one\n")
    public.commit()
    public.git("mv", "old.txt", "new.txt")
    public.write("new.txt", (old + "café\n").encode(encoding))
    public.write("zorvane.txt", "one\ntwo\n")
    assert staged(public) == []
    public.git("mv", "new.txt", "zorvane-notes.txt")
    assert staged(public) == [("[redacted]", 1, "leak.path")]


def test_the_index_is_judged_and_attributes_hide_nothing(public):
    public.write(".gitattributes", "*.txt -diff\n")
    public.write("a.txt", "Zorvane\n")
    public.git("add", "-A")
    public.write("a.txt", "clean\n")
    assert public.codes("leak", "--staged") == ["leak.term"]


def test_a_merge_answers_only_for_lines_that_no_parent_has(public):
    public.git("checkout", "-qb", "side")
    public.write("theirs.txt", "Zorvane\n")
    base = public.commit()
    public.git("checkout", "-q", "main")
    public.write("ours.txt", "one\n")
    public.commit()
    public.git("merge", "--no-commit", "side")
    assert staged(public) == []
    public.write("theirs.txt", "Zorvane\nand Zorvane again\n")
    assert staged(public) == [("theirs.txt", 2, "leak.term")]
    public.commit()
    assert [f["line"] for f in public.json("leak", "--base", base)["findings"]] == [2]


def test_a_private_repository_keeps_its_code_to_itself(repo):
    repo.write("app.py", "# Zorvane\n")
    assert staged(repo) == []
    assert "nothing was checked" in repo.scar("leak", "--push", code=0).err


@pytest.mark.parametrize(
    ("message", "editor", "codes"),
    [
        ("Fix\n\nSigned-off-by: A. Maintainer <maintainer@mail.org>\n", ":", []),
        ("Fix the Zorvane import\n", ":", ["leak.term"]),
        (f"Use {TOKEN}\n", ":", ["leak.credential"]),
        ("Fix\n# On branch zorvane\n", "vi", []),
        ("Fix\n\n#12 is for Zorvane\n", ":", ["leak.term"]),
        (f"Fix\n# {'-' * 24} >8 {'-' * 24}\n-Zorvane\n", "vi", []),
    ],
)
def test_a_message_is_read_as_git_will_keep_it(public, monkeypatch, message, editor, codes):
    monkeypatch.setenv("GIT_EDITOR", editor)
    assert public.codes("leak", "--message", public.write(".git/MSG", message)) == codes


def pushed(repo, *refs):
    lines = [f"{ref} {repo.git('rev-parse', ref).out.strip()} {ref} {ZEROS}\n" for ref in refs]
    return repo.codes("leak", "--push", "origin", stdin="".join(lines))


def test_a_push_is_judged_commit_by_commit_and_ref_by_ref(public):
    add_remote(public)
    public.commit("For Zorvane, long ago")
    public.git("push", "-q", "origin", "main")
    assert pushed(public, "refs/heads/main") == pushed(public) == []
    public.git("checkout", "-qb", "topic")
    public.write("a.txt", "Zorvane\n")
    public.commit()
    public.write("a.txt", "a client\n")
    public.commit("Hide it")
    assert pushed(public, "refs/heads/main", "refs/heads/topic") == ["leak.term"]
    assert public.codes("leak", "--push") == ["leak.term"]
    public.git("branch", "zorvane-fix", "main")
    assert pushed(public, "refs/heads/zorvane-fix") == ["leak.ref-name"]
    public.git("tag", "-am", "Built for Zorvane", "v1", "main")
    assert pushed(public, "refs/tags/v1") == ["leak.term"]
    deletion = f"(delete) {ZEROS} refs/heads/zorvane-fix {'1' * 40}\n"
    assert public.codes("leak", "--push", "origin", stdin=deletion) == []


def test_a_private_lesson_in_a_pushed_commit_is_stopped(public):
    public.lesson("secret", visibility="private")
    public.commit()
    public.git("rm", "-qr", "brain")
    public.commit()
    assert pushed(public, "refs/heads/main") == ["leak.private-lesson"]


def test_commits_of_a_private_remote_are_checked_for_terms(public):
    public.write("a.txt", f"Zorvane\n{TOKEN}\n")
    public.git("update-ref", "refs/remotes/inside/main", public.commit())
    assert pushed(public, "refs/heads/main") == ["leak.term"]


def test_bad_input_is_an_error(public):
    assert "no commit" in public.scar("leak", "--base", "absent", code=2).err
    assert "only one of" in public.scar("leak", "--staged", "--push", code=2).err
    assert "as git gives" in public.scar("leak", "--push", "origin", stdin="what", code=2).err
    assert "absent" in public.scar("leak", "--message", "absent", code=2).err
