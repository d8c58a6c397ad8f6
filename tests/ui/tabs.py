"""The app under Streamlit's AppTest, in tabs of a browser that imitates browser_storage.js."""

import base64
import json
import re
from itertools import count
from unittest.mock import PropertyMock, patch
from urllib.parse import parse_qsl, urlencode, urlsplit

import streamlit as st
from streamlit.testing.v1 import AppTest

from dtree_core.data.paths import HOME
from dtree_core.ui.browser_storage import COOKIE
from dtree_core.ui.data.upload import open_table

REVISIONS = count()


class Browser:
    def __init__(self):
        self.kept, self.files, self.link = None, {}, ""

    def open(self, address="/"):
        return Tab(self, address)


class Tab:
    def __init__(self, browser, address):
        self.browser, self.opened, self.base = browser, address, None
        self.app = AppTest.from_file("script.py", default_timeout=60)
        parts = urlsplit(address)
        self._point_at(parts.path.strip("/") or "grow")
        self.app.query_params = dict(parse_qsl(parts.query))
        cookies = {COOKIE: "1"} if browser.kept else {}
        with patch.object(type(st.context), "cookies", PropertyMock(return_value=cookies)):
            self.run()

    @property
    def session(self):
        return self.app.session_state["session"]

    @property
    def address(self):
        screen = self.session.workspace.screen
        query = {k: x if isinstance(x, str) else x[0] for k, x in self.app.query_params.items()}
        return f"/{'' if screen == 'grow' else screen}?{urlencode(query)}"

    def _point_at(self, screen):
        self.app.switch_page(str(HOME / "pages" / f"{screen}.py"))

    def component(self, key):
        found = (x.proto for x in self.app.get("bidi_component") if x.proto.id.endswith(f"-{key}"))
        return next((json.loads(proto.json or proto.bytes) for proto in found), None)

    def run(self, element=None):
        """Until the server and the browser's store have no more to say."""
        (element or self.app).run()
        assert not self.app.exception, self.app.exception
        self.toasts = self._toasts()
        while self._exchange(self.component("keeper")):
            self.app.run()
            assert not self.app.exception, self.app.exception
            self.toasts += self._toasts()
        self._point_at(self.session.workspace.screen)
        self.browser.link = self.address
        return self

    def _toasts(self):
        return " ".join(toast.value.replace("\\", "") for toast in self.app.toast)

    def _exchange(self, state):
        browser, storage, workspace = (
            self.browser,
            self.app.session_state["storage"],
            self.session.workspace,
        )
        kept = browser.kept
        if kept and state["session"] != kept["writer"] and state["merged"] != kept["revision"]:
            if not (state["text"] or state["asking"]):
                return False
            pieces = [
                {"digest": digest, "start": 0, "bytes": base64.b64encode(content), "last": True}
                for digest, content in browser.files.items()
                if digest not in state["has"]
            ]
            links = {"address": f"?{urlsplit(self.opened).query}", "link": browser.link}
            more = {"base": self.base, "pieces": pieces, "more": False, **links}
            storage.receive({**kept, **more}, workspace)
            self.base = kept["text"]
            return True
        if state["asking"]:
            storage.receive({}, workspace)
            return True
        if state["text"] != (kept and kept["text"]):
            browser.kept = {
                "text": state["text"],
                "writer": storage.id,
                "revision": str(next(REVISIONS)),
            }
            browser.files = {
                x.digest: x.content for x in workspace.files if x.digest in state["needs"]
            }
        self.base = state["text"]
        return False

    def go(self, screen, view=None):
        self._point_at(screen)
        self.run()
        return self.set("button_group", f"{screen}-view", view) if view else self

    def widget(self, kind, name):
        """By its label, or by the start of its key."""
        return next(
            x for x in self.app.get(kind) if name == x.label or (x.key or "").startswith(name)
        )

    def set(self, kind, name, value):
        return self.run(self.widget(kind, name).set_value(value))

    def click(self, name):
        return self.run(self.widget("button", name).click())

    def open_menu(self, key):
        self.app.session_state[key] = True
        return self.run()

    def upload(self, name, content):
        open_table(self.session, name, content)
        return self.run()

    def step_to(self, step):
        """As the player reports it."""
        self.session.step = str(step)
        return self.run()

    @property
    def text(self):
        """All that the screen says, but for its offers and questions of the moment."""
        said = []
        for element in self.app.main:
            proto = getattr(element, "proto", None)
            if element.type == "bidi_component" and re.search(
                "-(player|slides|still|node|tutor|so-far)$", proto.id
            ):
                data = json.loads(proto.json or proto.bytes)
                frame = data.get("frames", {}).get(data.get("at") or data.get("start"), {})
                said.append(json.dumps(frame.get("slots") or data.get("html"), ensure_ascii=False))
            elif element.type in ("markdown", "info", "warning", "html"):
                said.append(proto.body)
            elif hasattr(element, "set_value") and element.type not in ("button", "empty"):
                said.append(f"{element.type} {element.value!r}")
        return "\n".join(line for line in said if "<style>" not in line)
