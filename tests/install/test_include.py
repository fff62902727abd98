"""Included brains: the copy, what it blocks, who may see it, and bad input."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.support import Repo

CHECK = {"kind": "regex", "pattern": r"eval\(", "fires_on": ["eval(x)"], "passes_on": ["parse(x)"]}
COPY = "brain/included/org"


def rule(repo, name="no-eval", **fields):
    return repo.lesson(name, folder="rules", **{"signature": CHECK, "override": "Once", **fields})


def push(repo):
    """Commit, and bring the repository's bare remote up to date. Returns that remote."""
    repo.commit()
    bare = repo.root.with_name(f"{repo.root.name}.git")
    if not bare.exists():
        repo.git("init", "-q", "--bare", "-b", "main", str(bare))
        repo.git("remote", "add", "origin", str(bare))
    repo.git("push", "-q", "--tags", "origin", "HEAD:main")
    return bare


def files(repo):
    paths = (path for path in repo.root.rglob("*") if path.is_file())
    found = {path.relative_to(repo.root).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in found.items() if name[:5] != ".git/"}


def hits(repo, code):
    repo.write("app.py", code)
    return repo.codes("scan", "app.py")


def skip(repo, line):
    repo.write("scar.toml", f"{repo.read('scar.toml')}skip = {line}\n")


@pytest.fixture
def org(tmp_path):
    source = Repo(tmp_path / "org").with_brain()
    source.write("scar.toml", "format = 1\nshared = true\n")
    rule(source, visibility="private")
    source.lesson("rotate-signing-keys")
    source.bare = push(source)
    return source


@pytest.fixture
def service(tmp_path, org):
    repo = Repo(tmp_path / "service").with_brain()
    repo.scar("include", org.bare, code=0)
    repo.commit()
    return repo


def test_an_included_rule_blocks_and_a_lesson_is_recalled_without_the_source(service, org):
    org.bare.rename(org.bare.with_name("gone"))
    assert service.json("check", code=0)["findings"] == []
    service.write("app.py", "eval(text)\n")
    service.git("add", "-A")
    assert "scar: allow org/no-eval" in service.scar("scan", "--staged", code=1).out
    assert "org/rotate-signing-keys" in service.scar("recall", "rotate signing keys again").out
    for reference in ("org/no-eval", "no-eval", "no-ev", "org/no", f"{COPY}/rules/no-eval.md"):
        assert service.json("show", reference)["id"] == "org/no-eval"
    (row,) = service.json("include")["included"]
    assert (row["name"], row["lessons"], row["rules"]) == ("org", 1, 1)
    assert row["commit"] == org.git("rev-parse", "HEAD").out.strip()


def test_an_older_scar_must_refuse_the_repository(service):
    assert service.read("scar.toml").startswith("format = 2\n")
    service.write("scar.toml", service.read("scar.toml").replace("format = 2", "format = 1"))
    assert service.codes("check") == ["lint.old-format"]


def test_a_bare_id_serves_only_where_it_is_unambiguous(service, org):
    assert hits(service, "eval(x)  # scar: allow no-eval trusted input\n") == []
    assert hits(service, "eval(x)  # scar: allow org/no-eval\n") == ["scan.rule"]
    service.scar("include", org.bare, "--as", "other", code=0)
    assert "ambiguous" in service.scar("show", "no-eval", code=1).err
    assert hits(service, "eval(x)  # scar: allow no-eval trusted input\n") == ["scan.rule"] * 2
    assert hits(service, "eval(x)  # scar: allow org/no-eval trusted input\n") == ["scan.rule"]
    assert hits(service, "eval(x)  # scar: allow org/no-eval, other/no-eval trusted\n") == []
    service.lesson("no-eval")
    assert service.json("show", "no-eval")["id"] == "no-eval"
    assert service.codes("check") == []


def test_votes_waivers_and_skips_stay_here_and_follow_a_rename(service, org):
    service.scar("status")
    service.scar("learn", "org/no-eval", "confirm", code=0)
    org.scar("learn", "no-eval", "help", code=0)
    org.scar("edit", "no-eval", "--rename", "never-eval", code=0)
    push(org)
    service.scar("include", "--update", code=0)
    shown = service.json("show", "org/no-eval")
    assert (shown["id"], shown["confirmations"], shown["votes"]["help"]) == ("org/never-eval", 1, 1)
    assert service.json("check")["findings"] == []
    assert hits(service, "eval(x)  # scar: allow org/no-eval trusted input\n") == []
    assert hits(service, "eval(x)\n") == ["scan.rule"]
    skip(service, '{ no-eval = "We ship an interpreter" }')
    assert hits(service, "eval(x)\n") == []
    assert "never-eval" not in service.scar("recall", "no eval again").out
    service.scar("include", "--update", code=0)
    assert hits(service, "eval(x)\n") == []
    assert service.json("check")["findings"] == []


def test_an_id_that_the_copy_had_outlasts_publication_and_stays_off_the_site(service, org):
    service.scar("learn", "org/no-eval", "confirm", code=0)
    for old, new in (("no-eval", "unseen-name"), ("unseen-name", "never-eval")):
        org.scar("edit", old, "--rename", new, code=0)
    org.scar("publish", "never-eval", "--yes", code=0)
    push(org)
    for _ in range(2):
        service.scar("include", "--update", code=0)
        assert service.json("show", "org/never-eval")["confirmations"] == 1
    assert hits(service, "eval(x)  # scar: allow org/no-eval trusted input\n") == []
    assert service.json("check")["findings"] == []
    assert "unseen-name" not in service.read(f"{COPY}/rules/never-eval.md")
    service.scar("build", code=0)
    site = str({name: data for name, data in files(service).items() if name.startswith("_site/")})
    assert "org--never-eval" in site and "org--no-eval" not in site and "org/no-eval" not in site


@pytest.mark.parametrize("line", ['["no-eval"]', '{ no-eval = " " }', "{ no-eval = true }"])
def test_a_skip_needs_a_reason(service, line):
    skip(service, line)
    assert "needs a reason" in service.scar("check", code=2).err


def test_a_skip_of_nothing_is_reported(service):
    skip(service, '{ no-evil = "A slip" }')
    assert service.codes("check", severity="warning") == ["lint.unknown-skip"]


def test_the_copy_has_only_what_may_leave(tmp_path, org):
    org.write("scar.toml", 'format = 1\ncategories = ["house-style"]\n')
    cited = [org.record("2026-02-14-outage"), org.record("2026-02-14-second")]
    body = "Kept. <!-- a remark --> [Why](held.md)"
    more = {"records": cited, "related": ["held"], "category": "house-style"}
    org.lesson("offered", body, visibility="private", shared=True, **more)
    org.outcome("offered", "confirm", author="somebody")
    org.lesson("held", visibility="private")
    org.lesson("scoped", scope="shop")
    org.lesson("named", visibility="private", shared=True, action="Ask Zorvane.")
    org.lesson("named-here", action="Ask Quillmere.")
    push(org)
    private = Repo(tmp_path / "private").with_brain()
    private.write("brain/denylist.txt", "Quillmere\n")
    (row,) = private.json("include", org.bare)["included"]
    assert row["left_behind"] == {"scoped": 1, "not_shared": 2, "private": 0, "leak": 2}
    copy = b"".join(name.encode() + data for name, data in files(private).items()).decode()
    for word in ("outage", "remark", "held", "scoped", "Zorvane", "somebody", "no-eval"):
        assert word not in copy
    shown = private.json("show", "offered")
    assert (shown["recurrence"], shown["confirmations"]) == (2, 1)
    assert private.json("check")["findings"] == []

    public = Repo(tmp_path / "public")
    public.write("scar.toml", 'repository = "public"\n')
    assert "left behind: 2 private, as one" in public.scar("include", org.bare, code=0).out
    assert sorted(public.brain().lessons) == ["org/named-here", "org/rotate-signing-keys"]
    assert public.codes("check") == []


def test_a_private_included_lesson_is_not_passed_on(tmp_path, service):
    service.write("scar.toml", "shared = true\n" + service.read("scar.toml"))
    client = Repo(tmp_path / "client")
    client.scar("--root", service.root, "show", "org/rotate-signing-keys", code=0)
    client.scar("--root", service.root, "show", "org/no-eval", code=1)
    client.with_brain().scar("include", push(service), code=0)
    assert client.brain().lessons == {}


@pytest.mark.parametrize("change", ["edit", "add", "delete", "demote"])
def test_a_change_to_the_copy_fails_the_gate(service, org, change):
    path, text = f"{COPY}/rules/no-eval.md", service.read(f"{COPY}/rules/no-eval.md")
    if change in ("delete", "demote"):
        service.path(path).unlink()
    if change != "delete":
        target = {"edit": path, "add": f"{COPY}/rules/more.md"}
        service.write(target.get(change, f"{COPY}/lessons/no-eval.md"), text + "More.\n")
    service.git("add", "-A")
    assert set(service.codes("check", "--staged")) == {"lint.included-edited"}
    assert f"make the change in {org.bare}" in service.scar("check", code=1).out
    service.scar("include", "--update", "org", code=0)
    assert service.codes("check") == []


def test_line_ends_are_no_edit_but_a_pin_moved_by_hand_is(service):
    for name, data in files(service).items():
        service.write(name, data.replace(b"\n", b"\r\n"))
    assert service.codes("check") == []
    service.write("scar.toml", service.read("scar.toml").replace('commit = "', 'commit = "0'))
    assert service.codes("check") == ["lint.included-missing"]


def test_no_command_changes_the_copy(service):
    for code in ("eval(text)\n", "parse(text)\n"):
        service.write("app.py", code)
        service.commit("Fix a crash")
    before = files(service)
    for command in (
        "edit no-eval --retire",
        "demote no-eval",
        "teach --commit HEAD --cite org/no-eval --mechanism Unchecked",
        "promote rotate-signing-keys --override Why",
        "publish no-eval --yes",
    ):
        assert "scar include --update org" in service.scar(*command.split(), code=1).err
    service.scar("learn", "rotate-signing-keys", "irrelevant", code=0)
    assert "org/" not in service.scar("upkeep", "--apply", code=0).out
    assert before.items() <= files(service).items()


def test_a_pin_moves_and_is_removed(tmp_path, org):
    repo = Repo(tmp_path / "service").with_brain()
    repo.write("scar.toml", "format = 2\r\n# Ours.\r\n")
    before, first = files(repo), org.git("rev-parse", "--short", "HEAD").out.strip()
    org.git("tag", "v1")
    org.lesson("newer")
    push(org)
    for revision, lessons in (("@v1", 1), ("", 2), (f"@{first}", 1), ("@main", 2)):
        repo.scar("include", f"../../org.git{revision}", cwd="brain", code=0)
        result = repo.json("include", "--update")
        (row,) = result["included"]
        assert (row["source"], row["lessons"], result["changed"]) == ("../org.git", lessons, False)
        assert "\n" not in repo.read("scar.toml").replace("\r\n", "")
    repo.write("scar.toml", repo.read("scar.toml") + '\r\n[include.org.skip]\r\nnewer = "No"\r\n')
    (row,) = repo.json("include", "../org.git")["included"]
    assert (row["rev"], row["lessons"], row["skip"]) == ("", 1, {"newer": "No"})
    repo.scar("include", "--remove", "org", code=0)
    assert files(repo) == before
    assert not repo.path("brain/included").exists()


def test_a_brain_in_a_sub_folder_is_found(tmp_path, repo):
    source = Repo(tmp_path / "mono")
    source.write("kb/scar.toml", "")
    source.write("kb/brain/denylist.txt", "")
    source.lesson("deep")
    source.path("brain/lessons").rename(source.path("kb/brain/lessons"))
    repo.scar("include", push(source).as_uri(), code=0)
    assert list(repo.brain().lessons) == ["mono/deep"]


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("scar.toml", None, "no brain"),
        ("scar.toml", "format = 99", "upgrade Scar"),
        ("brain/denylist.txt", None, "denylist.txt is missing"),
        ("brain/rules/torn.md", "---\ntitle: [\n---\n", "broken lesson: brain/rules/torn.md"),
        ("brain/rules/thin.md", "---\ntitle: Thin\n---\n", "broken lesson: brain/rules/thin.md"),
    ],
)
def test_a_bad_source_changes_nothing(service, org, path, text, said):
    org.write(path, text) if text else org.path(path).unlink()
    push(org)
    before = files(service)
    assert said in service.scar("include", "--update", code=2).err
    assert files(service) == before


def test_bad_arguments_change_nothing(service, org):
    before = files(service)
    for arguments, said in (
        ([f"{org.bare}@v9"], "v9"),
        ([f"{org.bare}@abcdef12"], "has no revision `abcdef12`"),
        ([f"{org.bare}@--force"], "the revision must be"),
        (["../nowhere"], "could not fetch"),
        ([org.bare, "--as", "../up"], "--as takes"),
        (["--update", "orgs"], "did you mean `org`"),
        (["--remove", "other"], "no included brain"),
        (["."], "this brain itself"),
    ):
        assert said in service.scar("include", *arguments, code=2).err
    assert files(service) == before


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("ext::sh -c touch% ran", "must be a path"),
        ("--upload-pack=touch ran", "must be a path"),
        ("ssh://-oProxyCommand=touch/ran", "must be a path"),
        ("https://me:hunter2@example.invalid/org.git", "login"),
        ("https://example.invalid/org.git?token=hunter2", "login"),
        ("me:hunter2@example.invalid:org.git", "login"),
    ],
)
def test_a_source_is_never_a_command_or_a_credential(repo, monkeypatch, source, said):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    typed = repo.scar("include", "--", source, code=2).err
    assert "include" not in repo.read("scar.toml")
    repo.write("scar.toml", f'format = 2\n[include.org]\nsource = "{source}"\n')
    for message in (typed, repo.scar("include", "--update", code=2).err):
        assert said in message
        assert "hunter2" not in message


def test_a_name_or_a_link_cannot_lead_out_of_the_folder(tmp_path, repo, org):
    repo.path("brain/included").symlink_to(tmp_path / "org", target_is_directory=True)
    assert "symbolic link" in repo.scar("include", org.bare, code=2).err
    repo.write("scar.toml", f'format = 2\n[include."../.."]\nsource = "{org.bare.as_posix()}"\n')
    assert "letters, digits and hyphens" in repo.scar("include", "--update", code=2).err


def test_two_brains_cannot_include_each_other(service, org):
    before = files(org)
    assert "cannot include each other" in org.scar("include", push(service), code=2).err
    assert files(org) == before


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_killed_update_leaves_the_old_copy_whole(service, org):
    org.lesson("newer")
    rule(org, action="Parse it.")
    push(org)
    before = files(service)
    killer = (
        "import os, sys; from scar_tools.cli.main import main\n"
        "sys.addaudithook(lambda event, args: event == 'os.link' and 'rotate' in args[1]"
        " and os.kill(os.getpid(), 9))\n"
        "main(['include', '--update'])"
    )
    temporary = {"TMPDIR": str(org.root.parent)}
    done = service.run(sys.executable, "-c", killer, check=False, env=temporary)
    assert done.code == -signal.SIGKILL
    assert files(service) == before
    service.scar("include", "--update", code=0)
    assert service.codes("check") == []
    assert "org/newer" in service.brain().lessons


def test_a_failed_update_puts_the_pin_back(service, org, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    org.lesson("newer")
    push(org)
    before = files(service)
    monkeypatch.setattr("scar_tools.install.included.pins.replace_folder", full)
    assert "No space left" in service.scar("include", "--update", code=2).err
    assert files(service) == before


def test_the_review_tries_each_added_changed_and_dropped_rule_on_this_code(service, org):
    def check(word):
        return CHECK | {"pattern": rf"{word}\(", "fires_on": [f"{word}(x)"]}

    rule(org, "no-exec", signature=check("exec"))
    rule(org, "no-spawn", signature=check("spawn"))
    push(org)
    service.scar("include", "--update", code=0)
    service.write("app.py", "eval(a)\nexec(b)\nspawn(c)\nsleep(d)\n")
    base = service.commit()
    org.path("brain/rules/no-eval.md").unlink()
    rule(org, "no-exec", signature=check("exec"), action="Import it.")
    rule(org, "no-sleep", signature=check("sleep"))
    org.outcome("rotate-signing-keys", "help")
    push(org)
    service.scar("include", "--update", code=0)
    skip(service, '{ no-spawn = "We manage processes" }')
    service.commit()
    report = service.json("review", "--base", base, code=0)
    tried = {
        case["id"]: (kind, case["backtest"]["hits"][0]["line"], len(case["backtest"]["stopped"]))
        for kind in ("promotions", "revisions", "dropped")
        for case in report[kind]
    }
    assert tried == {
        "org/no-eval": ("dropped", 1, 1),
        "org/no-exec": ("revisions", 2, 1),
        "org/no-spawn": ("dropped", 3, 1),
        "org/no-sleep": ("promotions", 4, 1),
    }
    assert {change["id"] for change in report["changes"]} == set(tried)
    text = service.scar("review", "--base", base).out
    assert "`org/no-spawn` is skipped here: We manage processes" in text
    assert "Added rule org/no-sleep: 1 hit in today's tree" in text


def test_a_change_cannot_skip_a_rule_and_break_it(service):
    skip(service, '{ no-eval = "It is in my way" }')
    service.write("app.py", "eval(a)\n")
    service.commit()
    assert service.codes("review", "--base", "HEAD~") == ["scan.rule"]


@pytest.mark.parametrize("flags", [(), ("--private",)])
def test_the_site_shows_only_public_included_lessons_and_where_they_are_from(service, org, flags):
    body = "See [keys](rotate-signing-keys.md), and [this](../rules/no-eval.md)."
    org.lesson("check-expiry", body, aliases=["expiry"])
    push(org)
    service.scar("include", "--update", code=0)
    service.write("mkdocs.yml", "site_name: Lessons\nplugins: [scar]\n")
    service.write("site/index.md", "# Lessons\n")
    out = Path(service.json("build", *flags, code=0)["out"])
    page = (service.root / out / "lessons/org--check-expiry/index.html").read_text("utf-8")
    assert "From the included brain <code>org</code>" in page
    assert '<a href="../org--rotate-signing-keys/">keys</a>' in page
    assert (service.root / out / "lessons/org--expiry/index.html").exists()
    built = b"".join(p.read_bytes() for p in (service.root / out).rglob("*") if p.is_file())
    assert b"no-eval" not in built
    assert b"org.git" not in built
