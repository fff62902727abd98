"""Private text that a hand edit, a paste or an export would take into a public commit."""

import pytest

from tests.support import Repo

ACCOUNT = (
    "The night shift restarted the billing queue by hand while the invoices of the largest "
    "customer were still in memory, and nobody noticed the gap until the following week."
)
LESSON = "---\ntitle: Flush first\nvisibility: public\norigin: manual\n{}---\nFlush it.\n{}"
FILE = "brain/lessons/flush.md"
DRAFT = ".scar/local/records/outage.md"


@pytest.fixture
def public(tmp_path):
    repo = Repo(tmp_path / "public")
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    repo.write(".scar/local/denylist.txt", "Zorvane\n")
    repo.write(DRAFT, f"---\ntitle: Lost invoices\ndate: 2026-03-01\n---\n{ACCOUNT}\n")
    repo.write(FILE, LESSON.format("", ""))
    repo.commit("Start")
    return repo


def staged(repo):
    repo.git("add", "-A")
    return repo.codes("leak", "--staged")


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("# told by the night shift\n", ""),
        ("tags: ['a # b'] # told by the night shift\n", ""),
        ("source: clients/outage.md\n", ""),
        ("client: the airline\n", ""),
        ("action: Flush. <!-- it cost a week -->\n", ""),
        ("", "<!-- it cost a week -->\n"),
        ("", "See [the outage](../records/outage.md).\n"),
        ("", "See [[outage]].\n"),
    ],
)
def test_a_hand_edit_adds_nothing_that_publishing_takes_out(public, head, body):
    public.write(FILE, LESSON.format(head, body).replace("\n", "\r\n"))
    assert staged(public) == ["leak.hidden-text"]
    public.commit()
    assert public.codes("leak", "--base", "HEAD~") == ["leak.hidden-text"]
    public.write(FILE, public.path(FILE).read_bytes() + b"\r\nWhat is public already may stay.\r\n")
    assert staged(public) == []


def test_a_hash_or_a_comment_in_code_is_no_hidden_text(public):
    head = "action: 'Use C # or F #'\nmechanism: |\n  # a heading\n"
    public.write(FILE, LESSON.format(head, "\n```html\n<!-- a sample -->\n```\n"))
    assert staged(public) == []


@pytest.mark.parametrize("path", ["NEWS.md", FILE])
def test_an_unpublished_records_words_are_stopped(public, path):
    public.write(path, LESSON.format("", f"{ACCOUNT}\n"))
    assert staged(public) == ["leak.record-text"]
    assert public.codes("leak", "--message", public.path(path)) == ["leak.record-text"]


def test_words_that_a_record_took_from_this_repository_pass(public, tmp_path):
    public.path(DRAFT).unlink()
    public.write("app.py", "flush()\n")
    public.commit(f"Fix the lost invoices\n\n{ACCOUNT}")
    public.scar("record", "--commit", "HEAD", code=0)
    (message := tmp_path / "message").write_text(ACCOUNT)
    assert public.codes("leak", "--message", message) == []


def test_words_that_were_imported_from_this_repository_pass(public):
    public.path(DRAFT).unlink()
    text = f"# Postmortem: invoices\n\n## What happened\n\n{ACCOUNT}\n\n## Root cause\n\nHaste.\n"
    public.write("docs/postmortems/2026-03-01-invoices.md", text)
    public.commit()
    public.scar("import", "docs/postmortems", code=0)
    assert public.brain().records
    assert public.codes("leak", "--base", "HEAD~") == []


@pytest.mark.parametrize("form", ["ast-grep", "agents-md"])
@pytest.mark.parametrize("is_attached", [False, True])
def test_each_file_of_a_private_export_is_stopped(public, repo, tmp_path, form, is_attached):
    check = {"kind": "ast", "language": "python", "pattern": "eval($A)"}
    check |= {"fires_on": ["eval(a)"], "passes_on": ["int(a)"]}
    repo.lesson("no-eval", signature=check, visibility="private", shared=True, always=True)
    if is_attached:
        public = Repo(tmp_path / "client")
        repo.scar("attach", public.root, "--scope", "orchard", code=0)
    else:
        public.write(".scar/local/lessons/no-eval.md", repo.read("brain/lessons/no-eval.md"))
    public.scar("export", "--format", form, "--private", "--out", tmp_path / "out", code=0)
    (tmp_path / "out").rename(public.root / "out")
    assert staged(public) == ["leak.private-lesson"] * (3 if form == "ast-grep" else 1)
