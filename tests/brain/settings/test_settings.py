import pytest

from scar_tools.brain.project import find_project
from scar_tools.brain.settings.load import Settings
from scar_tools.errors import ScarError
from tests.support import Repo


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format = 3", "upgrade Scar"),
        ("format = 3\n[paths]\nbrain = 7", "upgrade Scar"),
        ('repository = "open"', "one of private, public"),
        ("repository = “public”", "straight quotes"),
        ("[promotion]\nmin_confirmers = '2'", "`promotion.min_confirmers` must be a whole number"),
        ("[evidence]\nsame_record = nan", "at least"),
        ("[evidence]\nceilings = []", "four numbers"),
        ("paths = 1", "must be a table"),
        ('[paths]\nbrain = "../elsewhere"', "inside the repository"),
        ('[paths]\nout = "/tmp/site"', "inside the repository"),
        ('[paths]\npages = "."', "inside the repository"),
        ('[paths]\npages = "Brain/records"', "overlaps `paths.brain`"),
        ('[paths]\nbrain = "site/brain"', "overlaps"),
        ('[paths]\nout = ".git"', "git's folder"),
    ],
)
def test_a_bad_setting_is_named(text, said):
    with pytest.raises(ScarError, match=said):
        Settings(text.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them(encoding):
    text = "format = 1\r\nRepository = 'Public'\r\n[Paths]\r\nbrain = '.\\notes\\brain\\'\r\n"
    settings = Settings(text.encode(encoding))
    assert (settings.public_repository, settings.paths.brain) == (True, "notes/brain")


def test_an_unknown_setting_gets_the_nearest(repo):
    repo.write("scar.toml", "format = 1\n[leak]\nallow_email = []\nrepository = 'public'\n")
    first, second = repo.json("lint")["findings"]
    assert (first["line"], second["line"]) == (3, 4)
    assert "`leak.allow_emails`?" in first["message"] and "`repository`?" in second["message"]


def test_more_categories(repo):
    repo.write("scar.toml", "categories = ['Flaky Test']\n")
    repo.lesson("a", category="flaky-test")
    assert repo.scar("lint") == (0, "", "")


def test_the_root_is_found_from_below_by_flag_or_by_variable(repo, tmp_path, monkeypatch):
    repo.lesson("a", action=None)
    other = Repo(tmp_path / "other")
    assert "scar init" in other.scar("lint", code=2).err
    repo.scar("lint", cwd="brain/lessons", code=1)
    other.scar("--root", repo.root, "lint", code=1)
    other.scar("lint", "--root", repo.root, code=1)
    monkeypatch.setenv("SCAR_ROOT", str(repo.root))
    other.scar("lint", code=1)


def test_cached_settings_follow_each_edit_and_may_hold_a_date(repo):
    for limit, more in (4, ""), (5, ""), (6, "since = 2026-01-01\n"):
        repo.write("scar.toml", f"[recall]\nlimit = {limit}\n{more}")
        found = [find_project(str(repo.root)).settings.recall.limit for _ in range(2)]
        assert found == [limit, limit]
