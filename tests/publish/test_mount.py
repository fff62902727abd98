"""The lessons as one folder of a site that exists already."""

import json

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from tests.publish import sample
from tests.publish.sample import contents, text_of


def mkdocs_build(project):
    build(load_config(str(project.root / "host.yml"), strict=True))
    return project.root / "public"


@pytest.mark.parametrize("theme", ["{name: material, font: false}", "readthedocs"])
def test_the_host_keeps_its_pages_nav_and_search(project, theme):
    sample.write(project.root, sample.host(theme))
    site = mkdocs_build(project)
    home = (site / "index.html").read_text("utf-8")
    assert "Write to help@widgets.dev" in home and "pages.css" not in home
    assert home.index("Install") < home.index("Lessons learned") < home.index("learned/rules/")
    index = json.loads((site / "search/search_index.json").read_bytes())
    assert {"install/", "learned/lessons/utc-day/"} <= {doc["location"] for doc in index["docs"]}
    assert "learned/lessons/utc-day/" in (site / "learned/feed.xml").read_text("utf-8")
    for name, data in contents(site).items():
        assert b"quokka" not in data
        assert not name.endswith(".html") or b"<script>window.ran" not in data


def test_a_host_may_place_the_pages_and_write_the_introduction(project):
    files = sample.host(nav="[index.md, install.md, Scars: learned/lessons.md, learned/index.md]")
    sample.write(project.root, files | {"docs/learned/index.md": "# Our scars\n"})
    site = mkdocs_build(project)
    assert "Our scars Search 5 lessons" in text_of(site / "learned/index.html")
    home = (site / "index.html").read_text("utf-8")
    assert "Scars" in home and "learned/rules/" not in home


def test_a_term_in_the_hosts_own_page_leaves_nothing_to_deploy(project, caplog):
    sample.write(project.root, sample.host() | {"docs/install.md": "Built for Zorvane."})
    with pytest.raises(Abort):
        mkdocs_build(project)
    assert "leak.term" in caplog.text and "Zorvane" not in caplog.text
    assert not contents(project.root / "public")


def test_a_host_that_would_publish_the_brain_is_refused(project, caplog):
    sample.write(project.root, sample.host())
    (project.root / "docs/notes").symlink_to(project.root / "brain/records")
    with pytest.raises(Abort):
        mkdocs_build(project)
    assert "would publish files of the brain" in caplog.text


@pytest.mark.parametrize(
    ("terms", "path", "text"),
    [
        ("Shell", "docs/install.md", "Built for Shell."),
        ("Shell", "docs/install.md", "See [the wiki](https://shell.example.com/)."),
        ("Shell", "docs/clients.csv", "Shell,2026"),
        ("re:meta|trevanix", "docs/install.md", "Built for Trevanix."),
    ],
)
def test_a_term_that_the_theme_holds_is_still_found_in_the_hosts_files(
    repo, caplog, terms, path, text
):
    sample.write(repo.root, sample.host() | {path: text, "brain/denylist.txt": terms})
    with pytest.raises(Abort):
        mkdocs_build(repo)
    assert f"{path.removeprefix('docs/')}:1: error" in caplog.text


def test_a_common_term_does_not_excuse_the_others_of_its_record(repo, caplog):
    repo.record("one", private_terms=["Meta", "META", "Trevanix"])
    sample.write(repo.root, sample.host())
    mkdocs_build(repo)
    repo.write("docs/install.md", "Built for Trevanix.")
    with pytest.raises(Abort):
        mkdocs_build(repo)
    assert "leak.term" in caplog.text and "Trevanix" not in caplog.text
