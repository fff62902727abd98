import functools
import http.server
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.publish import sample
from tests.publish.browsers import ChromiumTab, firefox
from tests.support import Repo

LOCAL = ("http://127.0.0.1:", "file:", "data:", "about:")
GUIDE = {
    "site/guide/writing.md": "# Writing\n\nKeep a narwhal out.\n\n## Steps\n\n```sh\nls\n```\n",
    "site/guide/reading.md": "# Reading\n\nStart with [this](../lessons/utc-day.md).\n",
    "site/guide/writing.md.bak": "An editor's copy",
}


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_error(self, code, *_):
        """Answer with the site's own 404 page, as a host would."""
        page = Path(self.directory, self.path.split("/")[1], "404.html")
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.read_bytes() if page.is_file() else b"")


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
def _chromium(browser):
    return ChromiumTab(browser.new_page())


@pytest.fixture(scope="module")
def _firefox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


def _judged(tab):
    """A script error or a request to another host fails the test."""
    del tab.errors[:], tab.requests[:]
    yield tab
    tab.open("about:blank")
    assert tab.errors == []
    assert [u for u in tab.requests if not u.startswith(LOCAL)] == []


@pytest.fixture
def chromium(_chromium):
    _chromium.page.set_viewport_size({"width": 1280, "height": 800})
    _chromium.page.emulate_media(color_scheme="light")
    yield from _judged(_chromium)


@pytest.fixture(params=["_chromium", "_firefox"])
def tab(request):
    yield from _judged(request.getfixturevalue(request.param))
