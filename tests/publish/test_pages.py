import json
import re
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree import ElementTree

from tests.publish import sample
from tests.publish.sample import contents, text_of


def listed(path):
    return re.findall(r'<li><a href="[./]*lessons/([^/]+)/">[^<]*</a>\n', path.read_text("utf-8"))


def test_the_home_page_has_the_introduction_and_computed_counts(site):
    assert "What we learned the hard way" in text_of(site / "index.html")
    assert "5 lessons and 2 rules, besides 1 retired" in text_of(site / "index.html")


def test_a_rule_shows_its_claim_evidence_and_check(site):
    text = text_of(site / "lessons/utc-day/index.html")
    for expected in (
        "Build the day key from local date components",
        "converts to UTC before the date is sliced off",
        "compare today with an end date",
        "0.9 confidence",
        "Recorded failures 4 Confirmed 3 Helped 7 Beside the point 2 False alarms 1",
        "A hit blocks the change. Proven by its examples.",
        r"toISOString\(\)\.slice",
        "Related lessons Tests that read the real clock",
    ):
        assert expected in text
    assert "guess" not in text
    order = ("utc-day", "Bad", "Good", "Pattern", "// scar: allow utc-day", "learn utc-day dismiss")
    assert sorted(order, key=text.index) == list(order)


def test_only_what_tells_lessons_apart_is_shown(repo):
    repo.lesson("one", title="Run `purge` first", tags=["own"], created="2026-03-01")
    repo.lesson("two", action="", summary="A tale.", origin="imported", created="")
    repo.scar("build", code=0)
    out = repo.root / "_site"
    for page in ("index.html", "lessons/index.html"):
        assert not re.search(
            "Low confidence|Categories|Confidence|Tags", repo.read(f"_site/{page}")
        )
    assert "<title>Run purge first" in repo.read("_site/lessons/one/index.html")
    assert "Run <code>purge</code> first" in repo.read("_site/lessons/index.html")
    two = text_of(out / "lessons/two/index.html")
    assert "In short A tale." in two and "What to do" not in two and "Confirmed" not in two
    assert "1970" not in repo.read("_site/feed.xml")
    assert all(
        (out / name / "index.html").exists() for name in ("tags", "rules", "confidence/high")
    )


def test_a_provisional_rule_is_a_guess_wherever_it_shows(site):
    assert "This rule is a guess" in text_of(site / "lessons/force-push/index.html")
    assert "Provisional rule: a guess" in text_of(site / "rules/index.html")
    assert "provisional" in (site / "llms.txt").read_text("utf-8")


def test_lists_group_lessons_and_leave_out_retired_ones(site):
    assert listed(site / "rules/index.html") == ["utc-day", "force-push"]
    assert listed(site / "tags/dates/index.html") == ["time-is-an-input", "utc-day", "frozen-clock"]
    assert listed(site / "categories/scope-blindness/index.html") == ["index-locks-table"]
    assert listed(site / "confidence/low/index.html") == ["careless"]
    assert listed(site / "retired/index.html") == ["old-bundler-cache"]
    assert len(listed(site / "lessons/index.html")) == 7


def test_every_link_and_asset_resolves_under_a_sub_path(site):
    for name, data in contents(site).items():
        links = re.findall(r'<[^<>]* (?:href|src|action)="([^"]*)"', data.decode())
        for link in links if name.endswith(".html") else ():
            target = urlsplit(urljoin(f"/team/{name}", link))
            if not (target.netloc or target.scheme):
                assert target.path.startswith("/team/"), (name, link)
                file = site / unquote(target.path.removeprefix("/team/"))
                assert (file / "index.html" if file.is_dir() else file).is_file(), (name, link)


def test_the_feed_json_and_llms_txt_agree_with_the_pages(site, source):
    feed = ElementTree.parse(site / "feed.xml")
    links = [link.get("href") for link in feed.findall("{*}entry/{*}link")]
    assert links[0] == "https://example.com/team/lessons/time-is-an-input/"
    assert sample.CARELESS_TITLE in [title.text for title in feed.findall("{*}entry/{*}title")]
    lessons = json.loads((site / "lessons.json").read_bytes())["lessons"]
    rule = next(lesson for lesson in lessons if lesson["id"] == "utc-day")
    assert (rule["layer"], rule["related"]) == ("rule", ["frozen-clock"])
    shown = source.json("show", "utc-day")
    for key in ("recurrence", "ceiling", "confidence", "weight", "confirmations", "eligible"):
        assert rule["evidence"][key] == shown[key]
    assert all(f"]({link})" in (site / "llms.txt").read_text("utf-8") for link in links)


def test_long_lists_are_paged_so_that_no_page_grows_with_the_brain(repo, monkeypatch):
    monkeypatch.setattr("scar_tools.publish.pages.PAGE_SIZE", 2)
    names = ["index", "page", "readme", "zoë", "日本"]
    for name in names:
        repo.lesson(name, tags=["c", "c++", "C#", "../x", "!" * 300])
    assert repo.json("build") == {"lessons": 5, "rules": 0, "out": str(repo.root / "_site")}
    folder = repo.root / "_site/lessons"
    pages = [folder, folder / "page/2", folder / "page/3"]
    assert [unquote(name) for page in pages for name in listed(page / "index.html")] == names
    assert all("What to do" in text_of(folder / name / "index.html") for name in names)
    assert {"c", "c-plus-plus", "c-sharp", "x"} < {p.name for p in folder.glob("../tags/*")}


def test_an_empty_brain_builds_a_site_that_says_what_to_do(repo):
    assert repo.scar("build", code=0).out == "Built 0 lessons and 0 rules into _site\n"
    assert "scar publish ID" in text_of(repo.root / "_site/index.html")


def test_the_build_says_when_the_feed_can_have_no_date(repo):
    repo.lesson("one", created="")
    assert "`created`" in repo.scar("build", code=0).err
    repo.lesson("two", created="2026-03-01")
    assert "`created`" not in repo.scar("build", code=0).err
    assert repo.read("_site/feed.xml").count("<updated>2026-03-01") == 3


def test_a_guess_is_given_no_confidence(site):
    text = text_of(site / "lessons/force-push/index.html").partition("Related lessons")[0]
    assert "a guess" in text and not re.search(r"\w confidence|(Weak|Strong) evidence", text)
    for level in ("high", "medium", "low"):
        assert "force-push" not in (site / f"confidence/{level}/index.html").read_text("utf-8")


def test_the_feed_has_no_markdown(repo):
    repo.lesson("one", title="Run `purge`", action="Read *all* of [it](https://example.com).")
    repo.scar("build", code=0)
    feed = repo.read("_site/feed.xml")
    assert "<title>Run purge</title>" in feed and "Read all of it.</summary>" in feed
