"""Real Firefox and WebKit, each with a new profile and no way out of this computer.

Playwright drives only its own builds of them, so Firefox is spoken to in WebDriver BiDi, and WebKit
in plain WebDriver.
"""

import base64
import http.client
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from tests.browser.server import free_port

WIDTH, HEIGHT = 1280, 720
WAIT_SECONDS = 30
WEBKIT_STARTS = 6
KEYS = {"ArrowLeft": "\ue012", "ArrowRight": "\ue014", "End": "\ue010", "Escape": "\ue00c"}
# Scripts can use `all(selector)` and `one(selector)`, which also look in the player's shadow root.
SCRIPT = """(() => {
  const hosts = [...document.querySelectorAll("*")].filter((element) => element.shadowRoot);
  const roots = [document, ...hosts.map((host) => host.shadowRoot)];
  const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const one = (selector) => all(selector)[0];
  return JSON.stringify((%s) ?? null);
})()"""
# Plain WebDriver reports no errors, so the page collects them, from the moment that it has loaded.
COLLECT_ERRORS = """window.scriptErrors = [];
addEventListener("error", (event) => scriptErrors.push(event.message));
addEventListener("unhandledrejection", (event) => scriptErrors.push(String(event.reason)));
console.error = (...parts) => scriptErrors.push(parts.join(" "));"""
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,  # no DNS over HTTPS
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}


class Browser(ABC):
    @abstractmethod
    def open(self, url: str) -> None: ...

    @abstractmethod
    def errors(self) -> list[str]:
        """Uncaught exceptions and calls of `console.error`, since this was last asked."""

    @abstractmethod
    def screenshot(self, path: Path) -> None: ...

    @abstractmethod
    def _evaluate(self, script: str) -> str: ...

    @abstractmethod
    def _perform(self, source: dict) -> None: ...

    def read(self, expression: str) -> Any:
        return json.loads(self._evaluate(SCRIPT % expression))

    def expect(self, expression: str, wanted: object = True) -> None:
        """Wait until a JavaScript expression has this value."""
        deadline = time.monotonic() + WAIT_SECONDS
        while (found := self.read(expression)) != wanted:
            assert time.monotonic() < deadline, f"{expression} is {found!r}, not {wanted!r}"
            time.sleep(0.05)

    def press(self, key: str) -> None:
        strokes = [{"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keyboard", "actions": strokes})

    def click(self, selector: str) -> None:
        box = self.read(f"one({json.dumps(selector)}).getBoundingClientRect()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        moves = [
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self._perform({"type": "pointer", "id": "mouse", "actions": moves})


class Firefox(Browser):
    def __init__(self, connection: ClientConnection) -> None:
        self._connection, self._numbers, self._errors = connection, itertools.count(1), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        size = {"width": WIDTH, "height": HEIGHT}
        self._send("browsingContext.setViewport", context=self._tab, viewport=size)

    def _send(self, method: str, **params: object) -> Any:
        number = next(self._numbers)
        self._connection.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._connection.recv(WAIT_SECONDS))).get("id") != number:
            if message.get("method") == "log.entryAdded" and message["params"]["level"] == "error":
                self._errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url: str) -> None:
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def errors(self) -> list[str]:
        self.read("0")  # receive the events still on their way
        errors, self._errors = self._errors, []
        return errors

    def screenshot(self, path: Path) -> None:
        picture = self._send("browsingContext.captureScreenshot", context=self._tab)
        path.write_bytes(base64.b64decode(picture["data"]))

    def _evaluate(self, script: str) -> str:
        tab = {"context": self._tab}
        answer = self._send("script.evaluate", expression=script, target=tab, awaitPromise=False)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return answer["result"]["value"]

    def _perform(self, source: dict) -> None:
        self._send("input.performActions", context=self._tab, actions=[source])


class WebKit(Browser):
    def __init__(self, port: int, proxy_port: int) -> None:
        self._port, self._path = port, "/session"
        proxy = f"127.0.0.1:{proxy_port}"
        wanted = {
            "webkitgtk:browserOptions": {"binary": _mini_browser(), "args": ["--automation"]},
            "proxy": {
                "proxyType": "manual",
                "httpProxy": proxy,
                "sslProxy": proxy,
                "noProxy": ["127.0.0.1"],
            },
        }
        self._path += "/" + self._send("", capabilities={"alwaysMatch": wanted})["sessionId"]
        toolbar = self.read("outerHeight - innerHeight")
        self._send("/window/rect", width=WIDTH, height=HEIGHT + toolbar)
        self.expect("[innerWidth, innerHeight]", [WIDTH, HEIGHT])

    def _send(self, path: str, method: str = "POST", **body: object) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=WAIT_SECONDS)
        try:
            connection.request(method, self._path + path, json.dumps(body) if body else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def open(self, url: str) -> None:
        self._send("/url", url=url)
        self._send("/execute/sync", script=COLLECT_ERRORS, args=[])

    def errors(self) -> list[str]:
        return self.read("scriptErrors.splice(0)")

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self._send("/screenshot", "GET")))

    def _evaluate(self, script: str) -> str:
        return self._send("/execute/sync", script=f"return {script}", args=[])

    def _perform(self, source: dict) -> None:
        self._send("/actions", actions=[source])


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise FileNotFoundError(f"No {name} was found. `make test-programs` installs it.")
    return path


def _mini_browser() -> str:
    """The window that comes with WebKitWebDriver."""
    if not (paths := sorted(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"))):
        raise FileNotFoundError("No MiniBrowser was found. `make test-programs` installs it.")
    return str(paths[0])


@contextmanager
def _refusing_port() -> Iterator[int]:
    """As a browser's proxy, it fails every request that is not to this computer."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@contextmanager
def _running(command: list[str], home: Path, port: int) -> Iterator[Path]:
    """Yields its log once it listens on `port`. Afterwards it ends, with all that it started."""
    log = home / "browser.log"
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), "LANG": "C.UTF-8"}
    env |= {"MOZ_CRASHREPORTER_DISABLE": "1", "NO_AT_BRIDGE": "1"}
    with log.open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(command, cwd=home, env=env, start_new_session=True, **streams)
    try:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield log
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)  # so that Xvfb removes its lock file
        process.wait(WAIT_SECONDS)


@contextmanager
def firefox(home: Path) -> Iterator[Browser]:
    with _refusing_port() as proxy_port:
        settings = QUIET_FIREFOX | {"network.proxy.type": 1}
        for scheme in ("http", "ssl"):
            settings[f"network.proxy.{scheme}"] = "127.0.0.1"
            settings[f"network.proxy.{scheme}_port"] = proxy_port
        lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items()]
        profile, port = home / "profile", free_port()
        profile.mkdir()
        (profile / "user.js").write_text("\n".join(lines))
        command = [_program("firefox-esr"), "--headless", "--no-remote", "--profile", str(profile)]
        with _running([*command, f"--remote-debugging-port={port}"], home, port) as log:
            deadline = time.monotonic() + WAIT_SECONDS
            while "BiDi listening" not in log.read_text("utf-8", "replace"):
                assert time.monotonic() < deadline, log.read_text("utf-8", "replace")
                time.sleep(0.05)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as connection:
                yield Firefox(connection)


@contextmanager
def webkit(home: Path) -> Iterator[Browser]:
    """On a busy machine MiniBrowser can crash as it starts, and its driver then never answers."""
    screen = [_program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1280x800x24"]
    for _ in range(WEBKIT_STARTS):
        port = free_port()
        driver = [_program("WebKitWebDriver"), "--host=127.0.0.1", f"--port={port}"]
        with _refusing_port() as proxy_port, _running(screen + driver, home, port):
            try:
                browser = WebKit(port, proxy_port)
            except TimeoutError:
                continue
            yield browser
            return
    raise RuntimeError(f"WebKit did not start in {WEBKIT_STARTS} attempts.")
