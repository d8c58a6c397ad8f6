"""The tree as an SVG, PNG or PDF picture, in the screen's own style."""

from dtree_core.data.notes import Refusal
from dtree_core.draw.player.steps import StepFrames
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import Highlight
from dtree_core.draw.tree.still import SCREEN, Page, all_boxes, at_step
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import Timeline

PICTURES = ("svg", "png", "pdf")
# A finished tree of more nodes is drawn as bands. One cannot zoom far into a PNG.
MAX_BOXES = {"svg": 5000, "pdf": 5000, "png": 200}
PNG_SCALE = 2


def _file(svg: str, format: str) -> bytes:
    """PNG and PDF use this machine's fonts."""
    if format == "svg":
        return svg.encode()
    import vl_convert  # only these two formats need it

    if format == "pdf":
        return bytes(vl_convert.svg_to_pdf(svg))
    return bytes(vl_convert.svg_to_png(svg, PNG_SCALE))


def picture(names: Names, format: str) -> bytes:
    """A finished tree."""
    whole = Picture("whole", names)
    if len(whole.nodes) <= MAX_BOXES[format]:
        return _file(all_boxes(whole), format)
    return _file(at_step(whole, Highlight(), 0), format)


def still_at(frames: StepFrames, address: str, page: Page = SCREEN) -> str:
    step = frames.find(address)
    highlight = frames.highlight(step, frames.explainer.explain(step).candidate)
    return at_step(frames.picture(step), highlight, step.number, page)


def step_picture(timeline: Timeline, address: str, format: str, tr: Translator) -> bytes:
    """The tree as the screen has it at a step."""
    if not 0 <= int(address.partition(".")[0]) <= timeline.last:
        raise Refusal("option.between", name="step", value=address, least=0, most=timeline.last)
    return _file(still_at(StepFrames(timeline, tr), address), format)
