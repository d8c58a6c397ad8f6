"""Puts a practice file together: its page, its scripts and its recording."""

from hashlib import sha256
from pathlib import Path

from dtree_core.data.dataset import Dataset
from dtree_core.draw.player import SCRIPT
from dtree_core.draw.style import render
from dtree_core.explain.names import Names
from dtree_core.explain.summary import describe_algorithm, score_text, size_text
from dtree_core.explain.translator import Translator
from dtree_core.export.packing import pack
from dtree_core.export.step_limits import depth_note
from dtree_core.teaching.manual_growth import MAX_CUTS
from dtree_core.teaching.panels import PANELS_CSS
from dtree_core.teaching.practice import limits
from dtree_core.teaching.practice.recording import Recorder
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress, no_progress

SCRIPTS = ("typed_numbers.js", "mark_tables.js", "controls.js", "choose.js", "check.js", "page.js")


def _source(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


def _notes(timeline: Timeline, tr: Translator, rows: bool) -> list[str]:
    """What a student should know about the tree, in either view."""
    notes = [tr("replay.rows" if rows else "replay.no_rows"), *depth_note(timeline, tr)]
    if len(timeline.training.grown.roles) > 1:
        notes.append(tr("practice.held_out", n=len(timeline.tree.data)))
    if timeline.training.pruners:
        notes.append(tr("practice.pruned"))
    return notes


def _note_on_cuts(counts: list[int], every_cut: bool, tr: Translator) -> str:
    """Which thresholds and subsets a view leaves out, if any."""
    if not every_cut:
        return tr("practice.only_best") if max(counts) > 1 else ""
    return tr("practice.some_cuts", most=MAX_CUTS) if max(counts) > MAX_CUTS else ""


def practice_file(
    timeline: Timeline, tr: Translator, rows: bool = True, progress: Progress = no_progress
) -> bytes:
    """Without `rows`, single thresholds go too: their counts would give each row away."""
    limits.check_practice(timeline)
    counts = limits.cut_counts(timeline)
    choose_cuts = rows and limits.n_listed(counts) <= limits.MAX_TO_CHOOSE
    check_cuts = rows and limits.n_listed(counts) <= limits.MAX_TO_CHECK
    recording = pack(Recorder(timeline, tr, rows).record(choose_cuts, check_cuts, progress))
    finished = timeline.training.pruned.tree()
    return render(
        "practice.html",
        tr=tr,
        title=tr("practice.title", target=finished.data.target.name),
        notes=[describe_algorithm(timeline.tree, tr), " ".join(_notes(timeline, tr, rows))],
        choose_note=_note_on_cuts(counts, choose_cuts, tr),
        check_note=_note_on_cuts(counts, check_cuts, tr),
        size=size_text(finished, tr),
        score=score_text(Names(finished, tr), finished.data, "training"),
        css=PANELS_CSS + _source("page.css"),
        player_script=SCRIPT,
        script=_source(*SCRIPTS),
        recording=recording,
        digest=sha256(recording.encode()).hexdigest(),
    ).encode()


def practice_job(
    data: Dataset, algorithm: Algorithm, tr: Translator, rows: bool, progress: Progress
) -> bytes:
    """The same as a job for another process, which grows the tree again."""
    return practice_file(Timeline.of(data, algorithm), tr, rows, progress)
