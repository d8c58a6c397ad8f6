"""The replay: the player and all its frames in one HTML file, which needs no server."""

from collections import defaultdict
from collections.abc import Sequence

from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.player.steps import StepFrames, step_address
from dtree_core.draw.style import render
from dtree_core.explain.translator import Translator
from dtree_core.export.packing import pack
from dtree_core.export.step_limits import MAX_STEPS, depth_note
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Order
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.steps import TreeStep


def _steps(timeline: Timeline, stride: str) -> list[TreeStep]:
    """The steps that a stride stops at, or none if there are too many."""
    steps = [timeline.step(0)]
    while step := timeline.after(steps[-1], stride):
        steps.append(step)
        if len(steps) > MAX_STEPS["replay"]:
            return []
    return steps


def _packed(frames: StepFrames, steps: Sequence[TreeStep], progress: Progress) -> str:
    """Each slot's contents stand once and side by side, where gzip finds what they share."""
    contents: dict[str, dict[str, int]] = defaultdict(dict)
    packed_frames, scenes = {}, {}
    for n_done, address in enumerate(map(step_address, steps)):
        progress(n_done / len(steps))
        frame, own_scenes = frames.rendered(address)
        places = {
            slot: contents[slot].setdefault(html, len(contents[slot]))
            for slot, html in frame["slots"].items()
        }
        packed_frames[address] = {**frame, "slots": places}
        scenes.update(own_scenes)
    recording = {
        "shell": frames.shell,
        "last": frames.last,
        "frames": packed_frames,
        "scenes": scenes,
        "contents": {slot: list(own) for slot, own in contents.items()},
    }
    return pack(recording)


def replay(
    timeline: Timeline, tr: Translator, rows: bool = True, progress: Progress = no_progress
) -> str:
    """Without `rows`, single thresholds go too: their counts would give each row away."""
    by_threshold = _steps(timeline, "threshold") if rows else []
    frames = StepFrames(timeline, tr, with_rows=rows)
    notes = [tr("replay.rows" if rows else "replay.no_rows"), *depth_note(timeline, tr)]
    if rows and not by_threshold:
        notes.append(tr("replay.no_thresholds"))
    return render(
        "replay.html",
        tr=tr,
        title=tr("exported.title", target=timeline.tree.data.target.name),
        notes=notes,
        pruning=timeline.n_growth_steps if timeline.training.pruners else None,
        thresholds=bool(by_threshold),
        levels=timeline.tree.algorithm.order is Order.LEVEL,
        css=CSS,
        script=SCRIPT,
        recording=_packed(frames, by_threshold or _steps(timeline, "candidate"), progress),
    )
