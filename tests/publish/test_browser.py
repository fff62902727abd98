"""The built site in Chromium. The `page` fixture fails any test that reaches a third party."""

import json
import os
from itertools import cycle
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from playwright.sync_api import expect

from tests.publish import sample
from tests.support import PROJECT

AXE = Path(os.environ.get("AXE_CORE", PROJECT / "node_modules/axe-core")) / "axe.min.js"
KINDS = [
    "",
    "lessons/",
    "lessons/utc-day/",
    "lessons/force-push/",
    "lessons/careless/",
    "categories/",
    "tags/",
    "confidence/",
    "console/#task=compare today with an end date",
    "guide/writing/",
    "404.html",
]
LOOKS = [(1280, "light"), (360, "dark"), (1280, "dark"), (360, "light")]
TASKS = [
    "hide the control once the last day has passed",
    "add retries to the payment call and an index to the orders table",
    "test code that reads the clock at midnight and compares today with an end date",
    "force push",
    "iso-string-day",
    "release the web bundle",
    "tune the garbage collector of a game engine",
    "thanks, looks good",
]


@pytest.fixture
def url(site, web):
    return f"{web}team/"


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    return page.locator(".md-search-result__item")


def test_search_finds_a_lesson_and_opens_it_from_the_keyboard(page, url):
    page.goto(f"{url}tags/dates/")
    expect(search(page, "gateway timeo").first).to_contain_text("charges twice")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{url}lessons/retry-charges-twice/")


def test_search_on_a_phone_finds_a_hand_written_page(page, url):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(url)
    page.locator("label.md-header__button[for=__search]").click()
    page.locator("[name=query]").fill("narwhal")
    page.locator(".md-search-result__link").click()
    expect(page).to_have_url(f"{url}guide/writing/")


def test_lesson_text_stays_text_on_its_page_in_search_and_in_the_console(page, url):
    page.goto(f"{url}lessons/careless/")
    assert page.title() == f"{sample.CARELESS_TITLE} - Platform team lessons"
    expect(page.locator("h1")).to_have_text(sample.CARELESS_TITLE)
    for text in ("<img src=x", "[click](javascript:", "{{ config.site_name }}", "--8<--"):
        expect(page.locator(".scar-body")).to_contain_text(text)
    expect(search(page, "untrusted markup").first).to_contain_text(sample.CARELESS_TITLE)
    assert page.evaluate("window.ran") is None
    page.goto(f"{url}console/#task=render untrusted markup")
    expect(page.locator("#console-results")).to_contain_text(sample.CARELESS_TITLE)
    assert page.evaluate("window.ran") is None


def test_a_former_id_redirects(page, url):
    page.goto(f"{url}lessons/iso-string-day/")
    expect(page).to_have_url(f"{url}lessons/utc-day/")


def test_the_home_page_asks_the_console_without_telling_the_server(page, url):
    page.goto(url)
    page.get_by_label("What are you about to do?").fill("write a schema migration")
    page.keyboard.press("Enter")
    expect(page.locator("#console-results")).to_contain_text("blocks writes")
    assert "?" not in page.url


def test_the_console_answers_as_recall_does(page, web, web_root, project):
    (project.root / f"brain/lessons/{sample.PRIVATE_ID}.md").unlink()
    for path in ("brain/rules/utc-day.md", "brain/lessons/time-is-an-input.md"):
        project.write(path, project.read(path).replace(f", {sample.PRIVATE_ID}]", "]"))
    project.scar("build", "--out", web_root / "open", code=0)
    batch = "".join(json.dumps({"query": task}) + "\n" for task in TASKS)
    lines = project.scar("recall", "--no-encoder", "--batch", "-", stdin=batch).out.splitlines()
    answers = [json.loads(line) for line in lines]
    assert {min(len(answer["results"]), 2) for answer in answers} == {0, 1, 2}
    page.goto(f"{web}open/console/#task=anything")
    status, rows = page.locator("#console-status"), page.locator("#console-results > li")
    expect(status).to_contain_text("Silence")
    for task, answer in zip(TASKS, answers, strict=True):
        page.get_by_label("Task").fill(task)
        results = answer["results"]
        assert rows.evaluate_all("rows => rows.map(r => r.dataset.id)") == [
            r["id"] for r in results
        ]
        expect(status).to_contain_text(f"{answer['tokens']} tokens" if results else "Silence")
        for row, result in zip(rows.all(), results, strict=True):
            score = row.locator("[data-part=score]").inner_text().split()[1]
            assert float(score) == pytest.approx(result["score"], abs=0.001)
            assert row.locator("[data-part=matched] code").all_inner_texts() == result["matched"]


def test_a_host_sites_own_search_and_the_console_work_when_mounted(page, web, web_root, project):
    sample.write(project.root, sample.host())
    build(load_config(str(project.root / "host.yml"), site_dir=str(web_root / "host")))
    page.goto(f"{web}host/learned/console/#task=write a schema migration")
    page.locator("#console-results a").click()
    expect(page).to_have_url(f"{web}host/learned/lessons/index-locks-table/")
    page.wait_for_load_state()
    expect(search(page, "sprocket").first).to_contain_text("Install")


@pytest.mark.skipif(not AXE.exists(), reason="needs `npm install axe-core`")
@pytest.mark.parametrize(("path", "look"), list(zip(KINDS, cycle(LOOKS))))
def test_each_kind_of_page_is_accessible_and_fits(page, url, path, look):
    width, scheme = look
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.goto(url + path)
    page.evaluate("localStorage.clear()")
    page.reload()
    shown = "slate" if scheme == "dark" else "default"
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", shown)
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    grave = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in grave] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
