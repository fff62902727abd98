"""The output folder, and the settings that `scar build` reads."""

import errno
import pathlib

import pytest

from tests.publish.sample import contents


def test_plain_mkdocs_on_another_day_gives_the_same_bytes(source, site, tmp_path):
    elsewhen = {"SOURCE_DATE_EPOCH": "86400", "PYTHONHASHSEED": "7"}
    source.run("mkdocs", "build", "--strict", "--site-dir", tmp_path / "out", env=elsewhen)
    assert contents(tmp_path / "out") == contents(site)


def test_plain_mkdocs_has_the_same_gates(project):
    project.lesson("told", "It was Zorvane.")
    result = project.run("mkdocs", "build", check=False)
    assert result.code and "leak.term" in result.err and "Zorvane" not in result.err
    assert not (project.root / "_site").exists()


@pytest.mark.parametrize("out", ["notes", "notes/mine.txt", ".", "brain", "brain/new", "site/new"])
def test_a_folder_that_scar_did_not_make_is_never_emptied(repo, out):
    repo.write("notes/mine.txt", "mine")
    assert "--out" in repo.scar("build", "--out", out, code=2).err
    assert repo.read("notes/mine.txt") == "mine" and not (repo.root / "brain/new").exists()


def test_a_rebuild_removes_a_withdrawn_lesson_and_keeps_a_checkout(repo):
    repo.lesson("once-public")
    repo.write("_site/.git", "gitdir: elsewhere")
    repo.scar("build", code=0)
    repo.lesson("once-public", visibility="private")
    repo.scar("build", code=0)
    assert "once-public" not in str(contents(repo.root / "_site"))
    assert repo.read("_site/.git") == "gitdir: elsewhere"


def test_a_failure_in_mid_swap_puts_the_old_site_back(repo, monkeypatch):
    repo.write("_site/.scar-site", "")
    repo.write("_site/.git", "gitdir: elsewhere")
    before, rename = contents(repo.root / "_site"), pathlib.Path.rename

    def full_disk(source, target):
        if source.name == "new":
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(pathlib.Path, "rename", full_disk)
    assert "No space left" in repo.scar("build", code=2).err
    assert contents(repo.root / "_site") == before


def test_nothing_in_the_settings_runs_code_or_includes_a_file(repo):
    repo.write("hook.py", "open('ran', 'w')")
    repo.write("other.yml", "site_description: from another file\n")
    repo.write("notes.txt", "an included file")
    page = '---\ntemplate: redirect.html\n---\n# Hello\n\n--8<-- "notes.txt"\n'
    repo.write("site/index.md", page.encode("utf-16"))
    settings = """\
site_name: Q&A <team>
INHERIT: other.yml
docs_dir: brain
repo_url: https://github.com/example/lessons
hooks: [hook.py]
plugins: [search, {macros: {module_name: hook}}]
markdown_extensions: [pymdownx.snippets]
extra_javascript: [https://example.com/x.js]
extra: !!python/object/apply:os.mkdir [ran]
theme: {name: material, custom_dir: brain}
"""
    repo.write("mkdocs.yml", settings.replace("\n", "\r\n").encode("utf-8-sig"))
    warning = repo.scar("build", code=0).err
    assert all(key in warning for key in ("INHERIT", "hooks", "plugins.macros", "theme.custom_dir"))
    home = repo.read("_site/index.html")
    assert "<title>Q&amp;A &lt;team&gt;</title>" in home and ">Repository</a>" in home
    for unwanted in ("another file", "an included file", "x.js", 'data-md-component="source"'):
        assert unwanted not in home
    assert not (repo.root / "ran").exists() and not (repo.root / "_site/denylist.txt").exists()


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("mkdocs.yml", "site_name: [a\nb: c\n", "mkdocs.yml:2"),
        ("mkdocs.yml", "- a\n", "key: value"),
        ("mkdocs.yml", "a: &a [b]\nnav: *a\n", "alias"),
        ("mkdocs.yml", "site_url: example.com\n", "site_url"),
        ("mkdocs.yml", "site_name: {a: b}\n", "site_name"),
        ("mkdocs.yml", "theme: {language: xx}\n", "theme.language"),
        ("mkdocs.yml", "extra_css: [https://example.com/a.css]\n", "third-party"),
        ("site/rules.md", "# Mine\n", "rules.md has the address of a generated page"),
        ("site/a.md", b"caf\xe9", "a.md"),
    ],
)
def test_bad_settings_and_pages_are_named(repo, path, text, message):
    repo.write(path, text)
    assert message in repo.scar("build", code=2).err
    assert not (repo.root / "_site").exists() and not list(repo.root.glob(".scar-build-*"))
