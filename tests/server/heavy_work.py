"""The heaviest things that one visitor can ask of the server. Each returns any refusal's text."""

import asyncio
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from itertools import count

import numpy as np
import pandas as pd
from requests import HTTPError
from streamlit.proto.WidgetStates_pb2 import WidgetState

from tests.browser.server import Server
from tests.server.wire import Tab


class PatientTab(Tab):
    patience = 600


@cache
def noisy_table(n_rows: int, n_columns: int, regression: bool = False) -> bytes:
    random = np.random.default_rng(n_rows)
    frame = pd.DataFrame(random.normal(size=(n_rows, n_columns)).round(4)).add_prefix("x")
    y = frame["x0"] + frame["x1"] * frame["x2"] + random.normal(size=n_rows)
    frame["y"] = y.round(4) if regression else np.where(y > 0, "yes", "no")
    return frame.to_csv(index=False).encode()


async def search(server: Server) -> str:
    async with PatientTab(server, "view=search&algorithm=cart", "data") as tab:
        await tab.upload("search.csv", noisy_table(3_000, 10))
        await tab.turn_to("prune")
        await tab.run(tab.click("Start the search"))
        assert tab.alerts or tab.widget("button", "Use the best")
        return tab.alerts


async def grow_forest(server: Server) -> str:
    async with PatientTab(server, "view=forest", "data") as tab:
        await tab.upload("forest.csv", noisy_table(5_000, 10))
        await tab.turn_to("beyond")
        trees = tab.widget("number_input", "many-trees")
        await tab.run(WidgetState(id=trees.id, double_value=500))
        return tab.alerts


async def export_picture(server: Server) -> str:
    """Of some 4,800 nodes."""
    async with PatientTab(server, "algorithm=cart", "data") as tab:
        await tab.upload("picture.csv", noisy_table(2_400, 5, regression=True))
        await tab.turn_to("")
        if tab.alerts:
            return tab.alerts
        await tab.open_export("PNG picture")
        assert (await tab.download(".png")).startswith(b"\x89PNG")
        return ""


async def upload_large_table(server: Server) -> str:
    """Of 50 MB, whose tree is then grown."""
    async with PatientTab(server, "algorithm=cart", "data") as tab:
        await tab.upload("large.csv", noisy_table(335_000, 20))
        if not tab.alerts:
            await tab.store_files()
            await tab.turn_to("")
        return tab.alerts


TASKS = (search, grow_forest, export_picture, upload_large_table)


async def keep_busy(server: Server, n_visitors: int, seconds: float) -> list[tuple[str, str]]:
    """Each visitor does one task after another. Returns each finished task, with any refusal."""
    finished = []

    async def visit(number: int) -> None:
        await asyncio.sleep(2 * number)
        for turn in count(number):
            task = TASKS[turn % len(TASKS)]
            try:
                refusal = await task(server)
            except HTTPError as error:
                if error.response.status_code != HTTPStatus.INSUFFICIENT_STORAGE:
                    raise
                refusal = "The server had no room for the upload."
            finished.append((task.__name__, refusal))

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as visitors:
            for number in range(n_visitors):
                visitors.create_task(visit(number))
    return finished
