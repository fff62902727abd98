"""Whatever a commit, a push or a build sends out is read, or named as not read."""

import base64
import hashlib
import io
import sys
import tarfile
import zlib

import pytest
from pypdf import PdfWriter
from pypdf.annotations import Text
from pypdf.generic import NameObject, StreamObject

from tests.install.helpers import TOKEN
from tests.support import Repo

ZEROS = "0" * 40
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.fixture
def public(tmp_path):
    repo = Repo(tmp_path / "public")
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    repo.write(".scar/local/denylist.txt", "Zorvane\n")
    repo.commit("Start")
    return repo


def found(repo, *argv, **options):
    findings = repo.json(*argv, **options)["findings"]
    assert "zorvane" not in str(findings).lower()
    return [(f["path"], f["code"], f["severity"]) for f in findings]


def staged(repo):
    repo.git("add", "-A")
    return found(repo, "leak", "--staged")


def pushed(repo, ref="refs/heads/main", old=ZEROS):
    line = f"{ref} {repo.git('rev-parse', ref).out.strip()} {ref} {old}\n"
    return [path for path, *_ in found(repo, "leak", "--push", "origin", stdin=line)]


def pdf(text="Hello", change=lambda writer: None):
    """A page whose text is compressed, and then written as ASCII."""
    writer = PdfWriter()
    page = writer.add_blank_page(200, 200)
    font = b"<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    page[NameObject("/Resources")] = type(page).read_from_stream(io.BytesIO(font), writer)
    stream = StreamObject()
    drawn = f"BT /F1 9 Tf 9 99 Td ({text}) Tj ET".encode() + b" " * 200
    stream.set_data(base64.a85encode(zlib.compress(drawn)) + b"~>")
    filters = b"<</Filter[/ASCII85Decode/FlateDecode]>>"
    stream.update(type(page).read_from_stream(io.BytesIO(filters), writer))
    page[NameObject("/Contents")] = writer._add_object(stream)
    change(writer)
    writer.write(out := io.BytesIO())
    return out.getvalue().replace(b"%\xe2\xe3\xcf\xd3", b"%1234")


@pytest.mark.parametrize(
    ("text", "change", "code"),
    [
        ("Hello", lambda w: None, None),
        ("For Zorvane", lambda w: None, "leak.term"),
        ("For Zorvane", lambda w: w.encrypt("", "owner", algorithm="AES-128"), "leak.term"),
        ("Hello", lambda w: w.add_metadata({"/Author": "Zorvane ✓"}), "leak.term"),
        (
            "Hello",
            lambda w: w.add_annotation(0, Text(rect=(0, 0, 9, 9), text="✓Zorvane")),
            "leak.term",
        ),
        ("Hello", lambda w: w.add_attachment("a.pdf", pdf("For Zorvane")), "leak.term"),
        ("Hello", lambda w: w.encrypt("secret"), "leak.unreadable"),
    ],
)
def test_a_pdf_is_read(public, text, change, code):
    public.write("talk", pdf(text, change))
    assert {f[1] for f in staged(public)} == ({code} if code else set())


@pytest.mark.parametrize("path", ["talk.pdf", "talk.rtf"])
def test_one_key_in_place_of_another_is_a_new_leak_in_a_document(public, path):
    def save(text):
        public.write(path, pdf(text) if path.endswith("pdf") else rf"{{\rtf1 {text}\par}}")

    old, new = ("AKIA" + rest for rest in ("Q7WM3XPL5RTB2ZNC", "H4VD6KJS2YGE7UFA"))
    save(f"Use {old}")
    public.commit()
    save(f"Please use {old}")
    assert staged(public) == []
    save(f"Use {new}")
    assert staged(public) == [(path, "leak.credential", "error")]


def test_a_pdf_in_a_compressed_tar_is_read(public, tmp_path):
    (tmp_path / "talk.pdf").write_bytes(pdf("For Zorvane"))
    with tarfile.open(public.root / "talks.tgz", "w:gz") as tar:
        tar.add(tmp_path / "talk.pdf", "talk.pdf")
    assert staged(public) == [("talks.tgz", "leak.term", "error")]


def in_lfs(repo, path, data, *, present=True):
    oid = hashlib.sha256(data).hexdigest()
    if present:
        repo.write(f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}", data)
    version = "version https://git-lfs.github.com/spec/v1"
    repo.write(path, f"{version}\noid sha256:{oid}\nsize {len(data)}\n")


@pytest.mark.parametrize("path", ["data.csv", "site/data.csv"])
def test_git_lfs_content_is_read_or_said_to_be_missing(public, path):
    in_lfs(public, path, b"a,b\n")
    assert staged(public) == []
    public.commit()
    in_lfs(public, path, b"a,b\nc,Zorvane\n")
    assert staged(public) == found(public, "check") == [(path, "leak.term", "error")]
    public.commit()
    assert found(public, "leak", "--history") == [(path, "leak.term", "error")]
    in_lfs(public, path, b"elsewhere", present=False)
    assert staged(public) == found(public, "check") == [(path, "leak.unreadable", "error")]
    public.commit()
    assert public.codes("check", "--staged") == [], "a commit that leaves it alone goes through"
    oid = hashlib.sha256(b"elsewhere").hexdigest()
    public.write(f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}", "elsewhere")
    assert staged(public) == found(public, "check") == []


def test_a_build_names_what_it_could_not_read_and_logs_no_name(repo):
    repo.lesson("a")
    repo.write("site/shot.png", PICTURE)
    repo.write("site/plain.pdf", pdf())
    said = repo.scar("build", code=0).err
    assert "shot.png" in said and "plain.pdf" not in said
    repo.write("docs/index.md", "[a](zorvane-notes.md)\n")
    repo.write("docs/zorvane-case.md", "# Case\n")
    repo.write(
        "host.yml", "site_name: x\nsite_dir: out\nnav: [index.md]\nplugins: [scar: {mount: m}]\n"
    )
    log = repo.run(sys.executable, "-m", "mkdocs", "build", "-f", "host.yml", check=False)
    assert log.code and "nav" in log.err and "zorvane" not in log.err.lower()


def test_plain_check_reads_every_tracked_file(public):
    public.write("a.py", "x = 1\n")
    public.write("gone.py", "Zorvane\n")
    public.commit()
    public.write("untracked.py", "Zorvane\n")
    (public.root / "gone.py").unlink()
    assert found(public, "check") == [("gone.py", "leak.term", "error")]
    public.write("a.py", f"key = '{TOKEN}'\n")
    assert ("a.py", "leak.credential", "error") in found(public, "check")


def test_people_notes_and_tags_are_read(public, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_EMAIL", "dev@zorvane.com")
    who = "committer's name or address"
    assert found(public, "leak", "--message", public.write(".git/MSG", "Fix"))[0][0] == who
    public.git("tag", "-am", "Inner", "inner")
    monkeypatch.delenv("GIT_COMMITTER_EMAIL")
    public.git("tag", "-am", "Outer", "outer", "inner")
    assert pushed(public, "refs/tags/outer") == ["tagger's name or address"]
    blob = public.git("hash-object", "-w", "--stdin", stdin="Zorvane").out.strip()
    public.git("tag", "file", blob)
    assert pushed(public, "refs/tags/file") == ["tagged file"]
    public.git("notes", "add", "-m", "For Zorvane")
    assert len(pushed(public, "refs/notes/commits")) == 1
    public.git("commit", "--allow-empty", "-m", "A", "--author", "Zorvane Ops <a@example.com>")
    clean = public.git("commit-tree", "-m", "A", "HEAD^{tree}").out.strip()
    public.git("replace", "HEAD", clean)
    assert pushed(public) == ["author's name or address"]


def test_a_push_is_judged_by_what_the_remote_has_now(public, tmp_path):
    public.write("notes.txt", "for Zorvane\n")
    public.commit()
    for name in ("old", "new"):
        public.git("init", "-q", "--bare", "-b", "main", tmp_path / name)
    public.git("remote", "add", "origin", tmp_path / "old")
    public.git("push", "-q", "origin", "main")
    public.git("clone", "-q", tmp_path / "old", tmp_path / "teammate")
    teammate = Repo(tmp_path / "teammate")
    teammate.commit("Ahead")
    teammate.git("push", "-q")
    public.git("branch", "topic")
    refs = public.git("for-each-ref").out
    assert pushed(public, "refs/heads/topic") == [] and public.git("for-each-ref").out == refs
    public.git("remote", "set-url", "--add", "origin", tmp_path / "new")
    assert pushed(public) == ["notes.txt"]
    public.git("remote", "set-url", "--delete", "origin", "new$")
    teammate.git("push", "-qf", "origin", "HEAD~2:main")
    assert pushed(public, old=teammate.git("rev-parse", "HEAD~2").out.strip()) == ["notes.txt"]
    public.git("remote", "set-url", "origin", tmp_path / "nowhere")
    assert pushed(public) == ["notes.txt"]


@pytest.mark.parametrize(
    "flags",
    [
        "commit -e",
        "commit -e -v",
        "commit",
        "commit -e --cleanup=verbatim",
        "commit -e --cleanup=whitespace -v",
        "commit -e --cleanup=scissors",
        "-c commit.cleanup=strip commit --cleanup=verbatim",
        "-c core.commentChar=auto commit -e",
        "-c core.commentChar=auto commit -e -v",
        "-c core.commentChar=auto commit -e --no-status",
        "-c core.commentChar=; commit -e",
        "-c core.commentString=// commit -e",
    ],
)
def test_a_message_is_refused_exactly_when_git_would_keep_the_name(public, flags):
    public.write("a.py", "Zorvane\n")
    public.commit()
    public.write("a.py", "nobody\n")
    # The hook's verdict is noted and the commit goes on, so that git shows what it keeps.
    script = (
        f'#!/bin/sh\n"{sys.executable}" -m scar_tools leak --message "$1"; echo $? >.git/said\n'
    )
    public.write(".git/hooks/commit-msg", script).chmod(0o755)
    message = ("-am", "Fix", "-m", "#12 for Zorvane")
    public.git(*flags.split(), *message, env={"GIT_EDITOR": "true", "LC_ALL": "C"})
    assert int(public.read(".git/said")) == ("Zorvane" in public.git("log", "-1").out)


def test_an_attached_repositorys_submodules_and_credentials_are_gated(repo, tmp_path, monkeypatch):
    monkeypatch.setattr("scar_tools.install.hooks.attached.Attached.prove_all", lambda *_: [])
    library, shop = Repo(tmp_path / "library"), Repo(tmp_path / "shop")
    library.commit()
    add = ("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root)
    shop.git(*add, "first")
    repo.scar("attach", shop.root, "--scope", "shop", code=0)
    first = Repo(shop.root / "first")
    first.write("a.py", "Zorvane\n")
    assert staged(first) == [("a.py", "leak.term", "error")]
    assert "leak.term" in "".join(first.git("commit", "-qm", "A", check=False)[1:])
    first.git("worktree", "add", "-q", tmp_path / "apart")
    assert Repo(tmp_path / "apart").brain().project.scope == "shop"
    shop.git("-c", "core.hooksPath=none", *add, "later")
    shop.write("key.py", f"key = '{TOKEN}'\n")
    shop.git("-c", "core.hooksPath=none", "add", "-A")
    assert found(shop, "leak", "--staged") == [
        ("key.py", "leak.credential", "error"),
        ("later", "leak.submodule", "error"),
    ]
    repo.scar("attach", "--remove", shop.root, code=0)
    first.git("commit", "-qm", "A")


def test_history_shows_where_a_private_brain_once_had_a_name_outside_its_private_files(repo):
    repo.record("r", body="Zorvane")
    repo.lesson("a", body="Zorvane", visibility="private")
    base = repo.commit()
    only_private = [("brain/denylist.txt", "leak.private-history", "warning")]
    assert found(repo, "leak", "--history") == only_private
    repo.git("switch", "-qc", "side")
    repo.write("notes.txt", "Zorvane\n")
    repo.commit("For Zorvane")
    repo.git("switch", "-q", "main")
    for body in ("Zorvane", "Zorvane\n\nMore", "A client"):
        repo.lesson("a", body=body)
        repo.commit()
    lesson = ("brain/lessons/a.md", "leak.term", "error")
    assert found(repo, "leak", "--base", base) == [lesson]
    others = [(path, "leak.term", "error") for path in ("commit message", "notes.txt")]
    assert sorted(found(repo, "leak", "--history")) == [*only_private, lesson, *others]
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), "shallow")
    assert "unshallow" in repo.scar("leak", "--history", cwd="shallow", code=2).err
