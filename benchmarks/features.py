"""Every feature, through Python, the command line and the browser. See docs/speed.md.

Name interfaces, tables or screens to run only those, as in `browser 1,000 Use`.
"""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks._tables import binned, table
from dtree_core import Refusal, fit, load, read_table, steps
from dtree_core.data.reading.reader import SAMPLES
from tests.browser.chromium import launch
from tests.browser.server import serve
from tests.browser.visitor import Visitor

TABLES = {
    "textbook": lambda: pd.read_csv(SAMPLES / "watermelon_3.csv"),
    "1,000": lambda: table(1_000),
    "100,000": lambda: table(100_000),
    "500 columns": lambda: table(2_000, 500),
    "50 classes": lambda: table(10_000, classes=50),
    "300 values": lambda: binned(table(10_000), 1, 300),
    "30% gaps": lambda: table(10_000, gaps=0.3),
}
Jobs = Iterator[tuple[str, Callable[[], object]]]
FEW_TREES = 10


def python(path: Path) -> Jobs:
    yield "read", partial(read_table, path)
    rows = read_table(path)
    yield "first 20 steps", lambda: list(map(str, islice(steps(rows), 20)))
    yield "fit", partial(fit, rows)
    for like in ("weka", "rpart"):
        yield f"like {like}", partial(fit, rows, like=like)
    for method in ("reduced-error", "cost-complexity"):
        yield method, partial(fit, rows, prune=method)
    for splits in ("fuzzy", "oblique"):
        yield splits, partial(fit, rows, splits=splits)
    for kind in ("forest", "boosting"):
        yield f"{kind} of {FEW_TREES}", partial(fit, rows, ensemble=kind, trees=FEW_TREES)
    model, few = fit(rows), rows.preview(100)
    yield "predict", partial(model.predict, rows)
    yield "rules", model.rules
    yield "flip", partial(model.flip, few)
    yield "SHAP of 100", partial(model.shap, few)
    yield "permutation", partial(model.permutation_importance, rows)
    yield "drift", partial(model.drift, rows)
    saved = path.with_suffix(".json")
    yield "save and open", lambda: (model.save(saved), load(saved))
    small = fit(rows, max_depth=2)
    for format in ("svg", "replay", "worksheet"):
        yield f"{format}, depth 2", partial(small.export, format)


def command(path: Path) -> Jobs:
    def dtree(*arguments: object) -> Callable[[], object]:
        line = [sys.executable, "-m", "dtree_core.cli", *map(str, arguments)]
        return partial(subprocess.run, line, check=True, capture_output=True)

    saved = path.with_suffix(".json")
    yield "inspect", dtree("inspect", path)
    yield "steps, depth 2", dtree("steps", path, "--max-depth", 2)
    yield "fit", dtree("fit", path, "-o", saved)
    yield "predict", dtree("predict", saved, path)
    yield "export", dtree("export", saved, "--format", "python")


VIEWS = {
    "Grow": (),
    "Use": ("Rules", "Importance", "Evaluate", "Drift"),
    "Compare": ("Differences", "Instability"),
    "Practise": ("Check answers",),
    "Advanced": ("Oblique", "Random forest", "Boosting"),
    "Prune": ("Limits", "Methods"),  # last, or Use would be about its tree
}
SETTLE_MS = 1000  # for the player's own messages to end
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
received: list[bytes] = []  # the messages to the browser


def ends_a_run(frame: bytes) -> bool:
    message = ForwardMsg.FromString(frame)
    return (
        message.HasField("script_finished")
        and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
    )


def browser(path: Path) -> Jobs:
    """One visitor goes from view to view, so a view may use what an earlier one grew."""
    with ExitStack() as stack:
        visitor = stack.enter_context(
            Visitor(stack.enter_context(launch()), stack.enter_context(serve()))
        )
        visitor.page.on("websocket", lambda s: s.on("framereceived", lambda f: received.append(f)))
        visitor.open("/data?algorithm=cart")

        def until_idle(act: Callable[..., object], *arguments: object) -> None:
            act(*arguments)
            while not any(map(ends_a_run, received)):
                visitor.page.wait_for_timeout(5)
            visitor.page.wait_for_selector(IDLE, timeout=0)

        def upload() -> None:
            visitor.upload(path)
            visitor.page.get_by_role("combobox", name="Table").wait_for()
            while path.name not in visitor.page.get_by_role("combobox", name="Table").input_value():
                visitor.page.wait_for_timeout(5)
            visitor.page.wait_for_selector(IDLE)

        yield "Data", upload
        for screen, views in VIEWS.items():
            if wanted(screen, VIEWS):
                visitor.page.wait_for_timeout(SETTLE_MS)
                yield (
                    screen,
                    partial(until_idle, visitor.page.get_by_role("link", name=screen).click),
                )
                for view in views:
                    visitor.page.wait_for_timeout(SETTLE_MS)
                    yield f"{screen}: {view}", partial(until_idle, visitor.switch, view)


def wanted(name: str, among: dict[str, object]) -> bool:
    return name in sys.argv or not among.keys() & sys.argv


def timed(job: Callable[[], object]) -> str:
    received.clear()
    started = time.perf_counter()
    try:
        job()
    except Refusal:
        return "refused"
    return f"{time.perf_counter() - started:.2f}" + (
        f" ({max(map(len, received)) / 1000:.0f})" if received else ""
    )


if __name__ == "__main__":
    interfaces = {each.__name__: each for each in (python, command, browser)}
    warnings.simplefilter("ignore")
    for interface in (each for name, each in interfaces.items() if wanted(name, interfaces)):
        results: dict[str, dict[str, str]] = {}
        for title in (title for title in TABLES if wanted(title, TABLES)):
            with TemporaryDirectory() as folder:
                TABLES[title]().round(4).to_csv(path := Path(folder, "table.csv"), index=False)
                for name, job in interface(path):
                    results.setdefault(name, {})[title] = cell = timed(job)
                    print(f"{title}, {name}: {cell}", file=sys.stderr)
        titles = list(next(iter(results.values())))
        print(f"\n| {interface.__name__}, seconds | {' | '.join(titles)} |")
        print("|" + " --- |" * (len(titles) + 1))
        for name, cells in results.items():
            print(f"| {name} | {' | '.join(cells.values())} |")
