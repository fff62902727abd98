"""One small interface to a tab of Chromium (through Playwright) and of Firefox (WebDriver BiDi).

Playwright drives only its own build of Firefox. Both tabs collect script errors, and the addresses
that pages request, for the fixtures to judge.
"""

import contextlib
import itertools
import json
import os
import subprocess
import time

import pytest
from playwright.sync_api import Error
from websockets.sync.client import connect

from tests.tools import tool

FIREFOX_PREFERENCES = {
    # No name resolves, so nothing leaves the machine. The rest keeps it from trying.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    # Fewer processes start faster.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "ui.prefersReducedMotion": 1,
}
KEYS = {"Enter": "\ue007", "ArrowDown": "\ue015", "Escape": "\ue00c"}


class Tab:
    def until(self, expression, wanted=True):
        """Wait for a script's value. A page that is being replaced has none."""
        deadline, value = time.monotonic() + 40, None
        while time.monotonic() < deadline:
            with contextlib.suppress(Error):
                if (value := self.value(expression)) == wanted:
                    return
            time.sleep(0.1)
        pytest.fail(f"{expression} is {value!r}, not {wanted!r}")

    def shows(self, selector, text):
        found = f"(document.querySelector({json.dumps(selector)})?.textContent ?? 'nothing')"
        self.until(f"{found}.includes({json.dumps(text)}) || {found}")

    def lists(self, ids):
        links = "[...document.querySelectorAll('.scar-results > li > a')]"
        self.until(f"{links}.map((a) => a.pathname.split('/').at(-2))", ids)

    def is_at(self, url):
        self.until("document.readyState === 'complete' && location.href", url)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.value, self.click, self.reload = page.evaluate, page.click, page.reload
        self.open, self.type, self.press = page.goto, page.keyboard.type, page.keyboard.press


class FirefoxTab(Tab):
    def __init__(self, socket):
        self.errors, self.requests = [], []
        self._socket, self._ids = socket, itertools.count()
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self._call("session.subscribe", events=events, contexts=[self._context])
        self._in_tab("browsingContext.setViewport", viewport={"width": 1280, "height": 800})

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(120))).get("id") != number:
            event = message.get("params", {})
            if event.get("type") == "javascript" and event["level"] == "error":
                self.errors.append(event["text"])
            elif "request" in event:
                self.requests.append(event["request"]["url"])
        if message["type"] == "error":
            raise Error(message["message"])
        return message["result"]

    def _in_tab(self, method, **params):
        return self._call(method, context=self._context, **params)

    def open(self, url):
        self._in_tab("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._in_tab("browsingContext.reload", wait="complete")

    def _evaluate(self, expression):
        where = {"context": self._context}
        done = self._call("script.evaluate", expression=expression, target=where, awaitPromise=True)
        if done["type"] != "success":
            raise Error(done["exceptionDetails"]["text"])
        return done["result"]

    def value(self, expression):
        as_json = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        return json.loads(self._evaluate(as_json)["value"])

    def type(self, text):
        keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        self._in_tab("input.performActions", actions=[{"type": "key", "id": "k", "actions": keys}])

    def press(self, key):
        self.type(KEYS[key])

    def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        self.until(f"Boolean({element})")
        found = self._evaluate(f"({element}.scrollIntoView({{block: 'center'}}), {element})")
        origin = {"type": "element", "element": {"sharedId": found["sharedId"]}}
        moves = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        moves += [{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "m", "actions": moves}
        self._in_tab("input.performActions", actions=[mouse])


@contextlib.contextmanager
def firefox(profile):
    program = tool("firefox-esr")
    lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port", "0", "about:blank"]
    env = os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    log = profile / "log.txt"
    with (
        log.open("w") as out,
        subprocess.Popen(command, env=env, stdout=out, stderr=out) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while "listening on ws:" not in (said := log.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, said
                time.sleep(0.1)
            address = said.partition("listening on ")[2].split()[0]
            with connect(
                f"{address}/session", proxy=None, open_timeout=60, max_size=None
            ) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()
