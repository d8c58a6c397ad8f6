"""The replay: the player and all its frames in one HTML file, which needs no server."""

from collections import defaultdict
from collections.abc import Sequence

from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.player.finished_tree import RuleFrames
from dtree_core.draw.player.source import FrameSource
from dtree_core.draw.player.steps import StepFrames, step_address
from dtree_core.draw.style import render
from dtree_core.explain.translator import Translator
from dtree_core.export.packing import pack
from dtree_core.export.step_limits import MAX_STEPS, depth_note
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Order
from dtree_core.trees.cancellation import Progress, no_progress

# Where the phone's layout starts: as phone.css has it, and in a notebook's cell.
NARROW_WINDOW, NARROW_CELL = "(max-width: 900px)", "(max-width: 640px)"


def steps_by(timeline: Timeline, stride: str, most: int) -> list[str]:
    """The addresses that a stride stops at, or none if there are too many."""
    steps = [timeline.step(0)]
    while step := timeline.after(steps[-1], stride):
        steps.append(step)
        if len(steps) > most:
            return []
    return [step_address(step) for step in steps]


def _packed(frames: FrameSource, addresses: Sequence[str], progress: Progress) -> str:
    """Each slot's contents stand once and side by side, where gzip finds what they share."""
    contents: dict[str, dict[str, int]] = defaultdict(dict)
    packed_frames, scenes = {}, {}
    for n_done, address in enumerate(addresses):
        progress(n_done / len(addresses))
        frame, own_scenes = frames.rendered(address)
        places = {
            slot: contents[slot].setdefault(html, len(contents[slot]))
            for slot, html in frame["slots"].items()
        }
        packed_frames[address] = {**frame, "slots": places}
        scenes.update(own_scenes)
    recording = {
        "shell": frames.shell,
        "layout": frames.layout,
        "first": frames.first,
        "last": frames.last,
        "frames": packed_frames,
        "scenes": scenes,
        "contents": {slot: list(own) for slot, own in contents.items()},
    }
    return pack(recording)


def recorded_page(
    frames: StepFrames | RuleFrames,
    addresses: Sequence[str],
    notes: Sequence[str],
    thresholds: bool = False,
    in_cell: bool = False,
    progress: Progress = no_progress,
) -> str:
    """The player with the frames at these addresses. It passes over any others."""
    tree, tr = frames.names.tree, frames.tr
    pruning = None  # the step at which it starts
    if isinstance(frames, StepFrames) and frames.training.pruners:
        pruning = frames.timeline.n_growth_steps
    return render(
        "replay.html",
        tr=tr,
        title=tr("exported.title", target=tree.data.target.name),
        notes=notes,
        pruning=pruning,
        thresholds=thresholds,
        levels=tree.algorithm.order is Order.LEVEL,
        in_cell=in_cell,
        narrow=NARROW_CELL if in_cell else NARROW_WINDOW,
        css=CSS.replace(NARROW_WINDOW, NARROW_CELL) if in_cell else CSS,
        script=SCRIPT,
        recording=_packed(frames, addresses, progress),
    )


def replay(
    timeline: Timeline, tr: Translator, rows: bool = True, progress: Progress = no_progress
) -> str:
    """Without `rows`, single thresholds go too: their counts would give each row away."""
    most = MAX_STEPS["replay"]
    by_threshold = steps_by(timeline, "threshold", most) if rows else []
    notes = [tr("replay.rows" if rows else "replay.no_rows"), *depth_note(timeline, tr)]
    if rows and not by_threshold:
        notes.append(tr("replay.no_thresholds"))
    frames = StepFrames(timeline, tr, with_rows=rows)
    addresses = by_threshold or steps_by(timeline, "candidate", most)
    return recorded_page(frames, addresses, notes, bool(by_threshold), progress=progress)
