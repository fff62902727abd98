import functools
import http.server
import shutil
import threading

import pytest
from playwright.sync_api import sync_playwright

from tests.publish import sample
from tests.support import Repo

GUIDE = {
    "site/guide/writing.md": "# Writing\n\nKeep a narwhal out.\n\n## Steps\n\n```sh\nls\n```\n",
    "site/guide/reading.md": "# Reading\n\nStart with [this](../lessons/utc-day.md).\n",
    "site/guide/writing.md.bak": "An editor's copy",
}


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def project(tmp_path):
    """The sample project, to change at will."""
    return Repo(sample.write(tmp_path / "project", sample.files()))


@pytest.fixture(scope="session")
def web_root(tmp_path_factory):
    return tmp_path_factory.mktemp("web")


@pytest.fixture(scope="session")
def web(web_root):
    """The address of `web_root`. Every site is served from a sub-path of it."""
    handler = functools.partial(Quiet, directory=web_root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The sample project that `site` was built from. Tests only read it."""
    repo = Repo(sample.write(tmp_path_factory.mktemp("source"), sample.files() | GUIDE))
    repo.write("mkdocs.yml", repo.read("mkdocs.yml") + "site_url: https://example.com/team/\n")
    return repo


@pytest.fixture(scope="session")
def site(source, web_root):
    result = source.scar("build", "--out", web_root / "team", code=0)
    assert not result.err
    return web_root / "team"


@pytest.fixture(scope="module")
def browser():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture(scope="module")
def _tab(browser):
    return browser.new_page()


@pytest.fixture
def page(_tab, web):
    """A tab in which a script error, a missing file or a third-party request fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(str(error)),
        "request": lambda request: request.url.startswith(web) or faults.append(request.url),
        "response": lambda response: response.status < 400 or faults.append(response.url),
    }
    _tab.set_viewport_size({"width": 1280, "height": 800})
    _tab.emulate_media(color_scheme="light")
    for event, listener in listeners.items():
        _tab.on(event, listener)
    yield _tab
    for event, listener in listeners.items():
        _tab.remove_listener(event, listener)
    assert not faults
