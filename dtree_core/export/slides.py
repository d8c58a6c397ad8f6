"""The steps as one HTML file, which prints as a 16:9 page for each."""

from markupsafe import Markup

from dtree_core.draw.player import CSS, FITTING
from dtree_core.draw.player.steps import StepFrames
from dtree_core.draw.style import render
from dtree_core.draw.tree.still import SLIDE
from dtree_core.explain.translator import Translator
from dtree_core.export.pictures import still_at
from dtree_core.training.timeline import Timeline
from dtree_core.trees.cancellation import Progress, no_progress


def slides(
    timeline: Timeline, tr: Translator, rows: bool = True, progress: Progress = no_progress
) -> str:
    frames, pages = StepFrames(timeline, tr, with_rows=rows), []
    for step in range(timeline.last + 1):
        progress(step / (timeline.last + 1))
        tree = Markup(still_at(frames, str(step), SLIDE))
        pages.append((tree, frames.rendered(str(step)).frame["slots"]))
    title = tr("exported.title", target=timeline.tree.data.target.name)
    return render("slides.html", tr=tr, title=title, css=CSS, script=FITTING, pages=pages)
