"""A browser's side of Streamlit's protocol, without the browser."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from tests.browser.server import Server

WAIT_SECONDS = 60
MESSAGE_AGE = 2  # runs for which a browser keeps a large message
# Where a widget is told its value, and where it says it back.
VALUES = {
    "selectbox": ("raw_value", "string_value"),
    "number_input": ("value", "double_value"),
    "button_group": ("raw_values", "string_array_value"),
    "multiselect": ("raw_values", "string_array_value"),
}


def http() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # no proxy
    return session


def post(url: str, timeout: float = 10 * WAIT_SECONDS) -> requests.Response:
    with http() as session:
        return session.post(url, timeout=timeout)


class Tab:
    """One open page. An exception on it is raised here."""

    patience = WAIT_SECONDS

    def __init__(self, server: Server, query: str = "", page: str = "") -> None:
        self.server, self.query, self.page = server, query, page
        self.elements: dict[tuple[int, ...], tuple[str, Any, str]] = {}  # kind, itself, fragment
        self._states: dict[str, WidgetState] = {}
        self._kept: dict[str, tuple[int, ForwardMsg]] = {}
        self._popovers: dict[str, str] = {}  # IDs by key
        self._runs, self._session, self._script = 0, "", ""

    async def __aenter__(self) -> "Tab":
        self._socket = await connect(
            f"ws://{self.server.host}:{self.server.port}/_stcore/stream",
            origin=self.server.url,
            subprotocols=["streamlit"],
            max_size=None,
            proxy=None,
            ping_interval=None,
        )
        await self.run()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    def heard(self, message: bytes) -> None:
        """Every message from the server passes here."""

    def all(self, kind: str) -> Iterator[Any]:
        return (element for own, element, _ in self.elements.values() if own == kind)

    def widget(self, kind: str, name: str) -> Any:
        """By its label, or by the start of its key."""
        return next(
            widget
            for widget in self.all(kind)
            if getattr(widget, "label", "") == name or widget.id.split("-", 2)[2].startswith(name)
        )

    async def send(self, *states: WidgetState, fragment: str = "") -> None:
        """Ask for a run. As in a browser, every widget's value goes along."""
        self._states |= {state.id: state for state in states if not state.trigger_value}
        message = BackMsg()
        rerun = message.rerun_script
        rerun.query_string, rerun.page_name, rerun.fragment_id = self.query, self.page, fragment
        rerun.page_script_hash = self._script
        rerun.widget_states.widgets.extend((self._states | {s.id: s for s in states}).values())
        rerun.cached_message_hashes.extend(self._kept)
        await self._socket.send(message.SerializeToString())

    async def run(self, *states: WidgetState, fragment: str = "") -> None:
        await self.send(*states, fragment=fragment)
        while (await self.until("script_finished")) == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        present = {getattr(element, "id", "") for _, element, _ in self.elements.values()}
        present |= {*self._popovers.values()}
        self._states = {id: state for id, state in self._states.items() if id in present}
        self._runs += not fragment
        self._kept = {k: v for k, v in self._kept.items() if v[0] >= self._runs - MESSAGE_AGE}

    async def until(self, kind: str) -> Any:
        async with asyncio.timeout(self.patience):
            while True:
                self.heard(raw := await self._socket.recv())
                self._take(message := ForwardMsg.FromString(raw))
                if message.HasField(kind):
                    return getattr(message, kind)

    def _take(self, message: ForwardMsg) -> None:
        place = tuple(message.metadata.delta_path)
        if message.ref_hash or message.metadata.cacheable:
            message = self._kept[message.ref_hash][1] if message.ref_hash else message
            self._kept[message.hash] = self._runs, message
        if message.HasField("new_session"):
            self._session = message.new_session.initialize.session_id
            if not message.metadata.run.fragment_ids:
                self.elements = {}
        elif message.HasField("navigation"):
            self._script = message.navigation.page_script_hash
        elif message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        elif id := message.delta.add_block.popover.id:
            self._popovers[id.split("-", 2)[2]] = id
        elif kind := message.delta.new_element.WhichOneof("type"):
            element = getattr(message.delta.new_element, kind)
            assert kind != "exception", self.server.output
            self.elements[place] = kind, element, message.delta.fragment_id
            if kind in VALUES and element.set_value:
                own, said = VALUES[kind]
                many = said == "string_array_value"
                value = {"data": getattr(element, own)} if many else getattr(element, own)
                given = {said: value} if many or element.HasField(own) else {}
                self._states[element.id] = WidgetState(id=element.id, **given)

    def click(self, name: str) -> WidgetState:
        return WidgetState(id=self.widget("button", name).id, trigger_value=True)

    def point_at(self, page: str) -> None:
        self.page, self._script, self.query = page, "", ""

    async def turn_to(self, page: str) -> None:
        self.point_at(page)
        await self.run()

    async def tell(self, component: Any, **state: object) -> None:
        """What a component's `setStateValue` does."""
        before = self._states.get(component.id)
        value = json.dumps((json.loads(before.json_value) if before else {}) | state)
        fragment = next(own for _, element, own in self.elements.values() if element is component)
        await self.run(WidgetState(id=component.id, json_value=value), fragment=fragment)

    async def upload(self, name: str, content: bytes) -> None:
        wish = {"request_id": name, "file_names": [name], "session_id": self._session}
        await self._socket.send(BackMsg(file_urls_request=wish).SerializeToString())
        (urls,) = (await self.until("file_urls_response")).file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        box = self.widget("file_uploader", "upload")
        await self.run(
            WidgetState(id=box.id, file_uploader_state_value={"uploaded_file_info": [file]})
        )

    def _put(self, path: str, name: str, content: bytes) -> None:
        with http() as session:
            token = session.get(f"{self.server.url}/_stcore/health").cookies["_streamlit_xsrf"]
            session.put(
                self.server.url + path,
                files={name: (name, content)},
                headers={"X-Xsrftoken": token},
            ).raise_for_status()

    async def open_file_menu(self, is_open: bool = True) -> None:
        await self.run(WidgetState(id=self._popovers["file-menu"], bool_value=is_open))

    async def open_export(self, format: str) -> None:
        """Open the Export dialog, at the format that has this label."""
        await self.open_file_menu()
        await self.run(self.click("Export the tree…"))
        self._states.pop(self._popovers["file-menu"], None)
        await self.run(WidgetState(id=self.widget("radio", "format").id, string_value=format))

    def download_url(self, ending: str) -> str:
        """Of the file on offer whose name ends so."""
        offers = (json.loads(x.json) for x in self.all("bidi_component") if "-download-" in x.id)
        return next(f"{self.server.url}/{x['url']}" for x in offers if x["name"].endswith(ending))

    async def download(self, ending: str) -> bytes:
        answer = await asyncio.to_thread(post, self.download_url(ending))
        assert answer.ok, answer.text
        return answer.content

    async def store_files(self) -> list[bytes]:
        """Fetch the files that a browser would store."""
        urls = json.loads(self.widget("bidi_component", "keeper").json)["urls"].values()
        answers = [await asyncio.to_thread(post, f"{self.server.url}/{url}") for url in urls]
        return [answer.content for answer in answers]

    @property
    def alerts(self) -> str:
        return " ".join(x.body for kind in ("alert", "toast") for x in self.all(kind)).replace(
            "\\", ""
        )
