"""The built site in Chromium and Firefox. The fixtures fail a test that reaches a third party."""

import functools
import http.server
import os
import re
import shutil
import subprocess
import threading
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

from scar_tools.text.words import pieces, words
from tests.publish import sample
from tests.publish.conftest import Quiet
from tests.support import PROJECT
from tests.tools import missing

AXE = Path(os.environ.get("AXE_CORE", PROJECT / "node_modules/axe-core")) / "axe.min.js"
KINDS = [
    "",
    "lessons/utc-day/",
    "lessons/careless/",
    "categories/",
    "confidence/",
    "lessons/#q=clock&tag=dates&scores=1",
    "guide/writing/",
    "404.html",
]
LOOKS = [(1280, "light"), (360, "dark"), (1280, "dark"), (360, "light")]
STATUS = ".scar-toolbar [role=status]"
DATES = ["time-is-an-input", "utc-day", "frozen-clock"]


@pytest.fixture
def url(site, web):
    return f"{web}team/"


def test_the_header_box_suggests_and_leads_to_results_that_survive_back_and_reload(tab, url):
    tab.open(f"{url}lessons/force-push/")
    assert not [address for address in tab.requests if "/search/" in address]
    tab.type("/gateway timeo")
    tab.shows(".scar-suggest li", "charges twice")
    tab.press("Enter")
    results = f"{url}lessons/#q=gateway+timeo"
    tab.is_at(results)
    tab.lists(["retry-charges-twice"])
    tab.shows(".scar-results p", "handle a gateway timeout")
    tab.type("/")
    tab.press("ArrowDown")
    tab.press("Enter")
    tab.is_at(f"{url}lessons/retry-charges-twice/")
    tab.value("history.back()")
    tab.is_at(results)
    tab.reload()
    tab.lists(["retry-charges-twice"])
    assert not [address for address in tab.requests if "gateway" in address.partition("#")[0]]


def test_search_takes_words_as_a_reader_means_them(chromium, url):
    chromium.open(f"{url}lessons/")
    for query, ids, said in (
        ("deadlock", ["index-locks-table"], "1 result."),
        ("timezone", [], "No results. No lesson has “timezone”."),
        ("timout", ["retry-charges-twice"], "Showing “timeout” for “timout”."),
        ("dead", ["careless", "index-locks-table"], "2 results."),
        ('"dead"', ["careless"], "1 result."),
        ("the retried payments", ["retry-charges-twice"], "1 result."),
        ("toISOString", ["utc-day"], "1 result."),
        ("rebase payment", ["retry-charges-twice", "force-push"], "2 looser results"),
        ("book a table for dinner on Friday", ["index-locks-table"], "No close match."),
        ('"gateway timeout"', ["retry-charges-twice"], "1 result."),
        ('"timeout gateway"', ["retry-charges-twice"], "No close match. No lesson has “timeout g"),
        ("连接", ["careless"], "1 result."),
        ("narwhal", ["writing"], "1 result."),
        ("chunks", [], "No results."),
        ("quokka constructor __proto__", [], "No results."),
    ):
        chromium.value(f"location.hash = '{urlencode({'q': query})}'")
        chromium.lists(ids)
        chromium.shows(STATUS, said)


def test_filters_and_order_combine_and_live_in_the_address(tab, url):
    tab.open(f"{url}lessons/")
    tab.click('[data-key="tag=dates"]')
    tab.lists(DATES)
    tab.click('[data-key="confidence=high"]')
    tab.lists(DATES[:2])
    tab.click('[data-key="has=check"]')
    tab.lists(["utc-day"])
    tab.is_at(f"{url}lessons/#tag=dates&confidence=high&has=check")
    tab.value("history.go(-2)")
    tab.lists(DATES)
    tab.open(f"{url}tags/dates/#q=clock&sort=oldest")
    tab.lists(["utc-day", "frozen-clock", "time-is-an-input"])
    assert "Score" not in tab.value("document.querySelector('.scar-results').textContent")
    tab.click("[name=scores]")
    tab.shows(".scar-results", "Score")


def test_links_lead_where_they_did_and_lesson_text_stays_text(tab, url):
    tab.open(f"{url}lessons/careless/")
    assert tab.value("document.title") == f"{sample.CARELESS_TITLE} - Platform team lessons"
    for text in ("<img src=x", "[click](javascript:", "{{ config.site_name }}", "--8<--"):
        tab.shows(".scar-text", text)
    tab.type("/untrusted markup")
    tab.shows(".scar-suggest", sample.CARELESS_TITLE)
    tab.shows(".scar-suggest p:not([role])", "render <i>untrusted</i> markup")
    assert tab.value("window.ran") is None
    tab.press("Escape")
    tab.click(".scar-callout a[href*=utc-day]")
    tab.shows(":target", "Where it bites")
    tab.click(".scar-id button")
    tab.shows(".scar-id button", "Copied")
    tab.open(f"{url}console/#task=force+push")
    tab.shows(".scar-results li", "Provisional rule: a guess")
    tab.value(f"location.href = '{url}lessons/iso-string-day/#see-also'")
    tab.is_at(f"{url}lessons/utc-day/#see-also")


def test_the_site_works_from_disk(tab, site):
    tab.open((site / "index.html").as_uri())
    tab.type("/deadlock")
    tab.press("Enter")
    tab.shows(STATUS, "1 result.")
    tab.click(".scar-results a")
    tab.shows("h1", "blocks writes")
    tab.open((site / "lessons/index.html").as_uri() + '#q="a+gateway+timeout"')
    tab.shows(STATUS, "1 result.")


def test_the_site_scores_as_recall_does_and_tells_languages_apart(chromium, web, web_root, repo):
    repo.lesson("long", "Keys come out of a YAML run in each order. " + "Padding words. " * 300)
    repo.lesson("sorting", "A map has no order.", title="Sort YAML keys")
    repo.lesson("first", "Free it in C++17.")
    repo.lesson("second", "Dispose of it in C#.")
    repo.lesson("third", "Close it in C.")
    repo.scar("build", "--out", web_root / "ranked", code=0)
    task = "YAML keys come out in an order each run"
    chromium.open(f"{web}ranked/lessons/#{urlencode({'q': task, 'scores': 1})}")
    chromium.lists(["sorting", "long"])
    shown = re.search(r"Score ([\d.]+)", chromium.page.inner_text(".scar-results"))[1]
    coverage = repo.json("recall", task, "--explain")["results"][0]["features"]["coverage"]
    assert float(shown) == pytest.approx(coverage, abs=0.03)
    for query, name in (("c++", "first"), ("C#", "second"), ("C", "third")):
        chromium.value(f"location.hash = '{urlencode({'q': query})}'")
        chromium.lists([name])


class Cached(Quiet):
    """Lets a browser keep each file for ten minutes. `kept` is what a cache on the way holds."""

    kept = None

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def translate_path(self, path):
        stale = self.kept and path.partition("?")[0].endswith("search/index.json")
        return str(self.kept) if stale else super().translate_path(path)


@pytest.mark.parametrize("shared_cache", [False, True])
def test_search_recovers_after_a_deployment_behind_a_cache(tab, repo, tmp_path, shared_cache):
    repo.lesson("walrus", "Tusks.")
    repo.scar("build", "--out", tmp_path / "web", code=0)
    kept = shutil.copy(tmp_path / "web/search/index.json", tmp_path) if shared_cache else None
    handler = functools.partial(type("Host", (Cached,), {"kept": kept}), directory=tmp_path / "web")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        tab.open(f"http://127.0.0.1:{server.server_port}/lessons/#q=tusks")
        tab.lists(["walrus"])
        repo.lesson("aardvark", "Burrows, and no tusks.")
        repo.scar("build", "--out", tmp_path / "web", code=0)
        tab.value("location.hash = 'q=burrows'")
        tab.lists(["aardvark"])
        tab.value("location.hash = 'q=tusks'")
        tab.shows(STATUS, "2 results.")
        server.shutdown()


def test_the_skip_link_keeps_the_query_and_filters(tab, url):
    address = f"{url}lessons/#q=clock&tag=dates"
    tab.open(address)
    tab.shows(STATUS, "3 results.")
    tab.value("document.querySelector('.md-skip').focus()")
    tab.press("Enter")
    tab.until("document.activeElement.matches('.scar-finder')")
    tab.is_at(address)
    tab.shows(STATUS, "3 results.")


@pytest.mark.parametrize(
    ("tab", "flags", "visibility"),
    [("_firefox", [], "public"), ("_chromium", ["--private"], "private")],
    indirect=["tab"],
)
def test_the_preview_shows_an_error_and_recovers(tab, repo, flags, visibility):
    repo.write("brain/lessons/spool.md", "---\ntitle: a: b: [\n---\n")
    repo.write("site/index.md", "# Home\n")
    for folder in ("site", "brain/lessons"):
        (repo.root / folder / ".#index.md").symlink_to("someone@somewhere.1234")
    command = ["scar", "serve", "--port", "0", *flags]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            tab.open(server.stdout.readline().split(" at ")[1].split()[0] + "lessons/spool/")
            tab.shows("pre", "brain/lessons/spool.md")
            repo.lesson("spool", visibility=visibility)
            tab.shows(".scar-action", "Take the safer route")
            tab.value("location.href = '../later/'")
            tab.shows("h1", "Page not found")
            repo.lesson("later", visibility=visibility)
            tab.shows(".scar-action", "Take the safer route")
            repo.write("mkdocs.yml", "site_name: [a\nb: c\n")
            tab.shows("pre", "mkdocs.yml:2")
        finally:
            server.terminate()


def test_a_slow_or_missing_index_is_said(chromium, url):
    held = []
    chromium.page.route("**/search/index.json", lambda route: held.append(route), times=1)
    chromium.page.goto(f"{url}lessons/#q=clock", wait_until="domcontentloaded")
    chromium.shows(STATUS, "Searching")
    chromium.page.route(re.compile(r"index\.js"), lambda route: route.abort(), times=2)
    held[0].abort()
    chromium.shows(STATUS, "could not be loaded")
    chromium.type("/s")
    chromium.shows(STATUS, "result")


def test_the_lists_work_without_scripts(browser, url):
    page = browser.new_page(java_script_enabled=False)
    page.goto(f"{url}lessons/")
    page.click(".scar-facet >> text=Has a check")
    assert page.locator(".scar-results > li").count() == 2
    page.close()


def test_the_404_page_finds_a_site_that_does_not_know_its_address(chromium, web, web_root, repo):
    repo.lesson("retry-storm")
    assert "site_url" in repo.scar("build", "--out", web_root / "lost", code=0).err
    chromium.open(f"{web}lost/lessons/retry-storms/")
    chromium.click("text=for “retry storms”")
    chromium.lists(["retry-storm"])


def test_both_searches_work_when_mounted(chromium, web, web_root, project):
    sample.write(project.root, sample.host())
    build(load_config(str(project.root / "host.yml"), site_dir=str(web_root / "host")))
    chromium.open(f"{web}host/learned/console/#task=write a schema migration")
    chromium.click(".scar-results a")
    chromium.is_at(f"{web}host/learned/lessons/index-locks-table/")
    chromium.type("/sprocket")
    chromium.shows(".md-search-result__item", "Install")


def test_the_browser_splits_words_as_the_index_does(chromium, url):
    text = "toISOString HTTPServer URLs snake_case_2 it’s Größe naïve ΟΔΟΣ 数据库abc 한국어 ½ हिन्दी"
    chromium.open(url)
    split = chromium.value("(text) => ScarWords.words(text).flatMap(ScarWords.pieces)", text)
    assert split == [piece for word in words(text) for piece in pieces(word)]


@pytest.mark.parametrize(("path", "look"), list(zip(KINDS, cycle(LOOKS))))
def test_each_kind_of_page_is_accessible_and_fits(chromium, url, path, look):
    page, (width, scheme) = chromium.page, look
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{url}llms.txt")
    page.evaluate("localStorage.clear()")
    page.goto(url + path)
    if path != "404.html":
        chromium.until("document.body.dataset.mdColorScheme === 'slate'", scheme == "dark")
    chromium.until("!document.querySelector('[aria-busy=true]')")
    if not path:
        chromium.type("/clock")
        chromium.shows("main .scar-suggest", "midnight")
    page.evaluate(AXE.read_text("utf-8") if AXE.exists() else missing("axe-core"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    grave = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in grave] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
