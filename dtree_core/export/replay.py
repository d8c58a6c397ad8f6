"""The replay: the player and all its frames in one HTML file, which needs no server."""

import base64
import gzip
import json
import tomllib
from collections import defaultdict

from dtree_core.data.paths import HOME
from dtree_core.draw.panels.verdict import verdict_panel
from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.player.steps import Json, Reach, StepFrames, address
from dtree_core.draw.style import render
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.export.step_limits import MOST_STEPS, depth_note
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Order
from dtree_core.trees.steps import TreeStep

ROWLESS = ("overlay", "story", "board", "code", "count")  # the slots that show no single row


def _steps(timeline: Timeline, stride: str) -> list[TreeStep]:
    """Every press forward, or none if there are too many."""
    steps = [timeline.step(0)]
    while step := timeline.after(steps[-1], stride):
        steps.append(step)
        if len(steps) > MOST_STEPS["replay"]:
            return []
    return steps


def _without_rows(slots: Json, step: TreeStep, timeline: Timeline, tr: Translator) -> Json:
    kept = {slot: html if slot in ROWLESS else "" for slot, html in slots.items()}
    if step.verdict:
        unnamed = step._replace(verdict=step.verdict._replace(judged=None))
        kept["sides"] = verdict_panel(Names(timeline.tree, tr), timeline.training, unnamed)
    return kept


def _packed(recording: Json) -> str:
    """Each slot's contents stand once and side by side, where gzip finds what they share."""
    contents: dict[str, dict[str, int]] = defaultdict(dict)
    for frame in recording["frames"].values():
        frame["slots"] = {
            slot: contents[slot].setdefault(html, len(contents[slot]))
            for slot, html in frame["slots"].items()
        }
    whole = recording | {"contents": {slot: list(own) for slot, own in contents.items()}}
    return base64.b64encode(gzip.compress(json.dumps(whole).encode(), mtime=0)).decode()


def replay(timeline: Timeline, tr: Translator, rows: bool = True) -> str:
    """Without `rows`, single thresholds go too: their counts would give each row away."""
    fine = _steps(timeline, "threshold") if rows else []
    frames = StepFrames(timeline, tr, quotes=rows)
    recording: Json = {"frames": {}, "scenes": {}, "last": timeline.last}
    for step in fine or _steps(timeline, "candidate"):
        key = address(step)
        window = frames.window(key, "threshold" if fine else "candidate", Reach.HERE)
        frame = recording["frames"][key] = dict(window["frames"][key])
        if not rows:
            frame["slots"] = _without_rows(frame["slots"], step, timeline, tr)
        recording["scenes"] |= window["scenes"]
        recording["shell"] = window["shell"]

    notes = [tr("replay.rows" if rows else "replay.no_rows"), *depth_note(timeline, tr)]
    if rows and not fine:
        notes.append(tr("replay.no_thresholds"))
    return render(
        "replay.html",
        tr=tr,
        title=tr("home.title", target=timeline.tree.data.target.name),
        notes=notes,
        pruning=timeline.n_growth_steps if timeline.training.passes else None,
        thresholds=bool(fine),
        levels=timeline.tree.algorithm.order is Order.LEVEL,
        theme=tomllib.loads((HOME / ".streamlit" / "config.toml").read_text("utf-8"))["theme"],
        css=CSS,
        script=SCRIPT,
        recording=_packed(recording),
    )
