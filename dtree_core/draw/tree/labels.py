"""How large a drawing must be for each of its labels to cover nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtree_core.data.dataset import Floats

GAP = 2  # pixels around a label
MARGIN = 12  # pixels by which a label may pass the drawing's sides
USUAL_SIZE = np.array([600, 300])  # of a drawing


@dataclass
class Label:
    """Its place is a share of the drawing's width and height, and its size is in pixels."""

    id: int  # of its node
    kind: str
    text: str
    x: float
    y: float
    w: float
    h: float
    needs: tuple[int, int] = (0, 0)  # the least width and height of a drawing that shows it


def _needs(these: Floats, others: Floats) -> Floats:
    """[this, other, width or height]: the size at which the two part. Rows are x, y, w and h.

    Either growing wider or growing taller would do. Only the one that comes sooner is not 0.
    """
    distances = np.abs(these[:, None, :2] - others[None, :, :2])
    reaches = (these[:, None, 2:] + others[None, :, 2:]) / 2 + GAP
    sizes = reaches / np.maximum(distances, 1e-6)
    is_sooner_across = sizes[..., 0] * USUAL_SIZE[1] < sizes[..., 1] * USUAL_SIZE[0]
    return np.asarray(sizes * np.stack([is_sooner_across, ~is_sooner_across], -1))


def fit_labels(labels: Sequence[Label], marks: Floats) -> None:
    """Set what each label needs to clear the marks, and those labels that come before it."""
    if not labels:
        return
    boxes = np.array([(label.x, label.y, label.w, label.h) for label in labels])
    needs = _needs(boxes, marks).max(1, initial=0)
    to_side = np.maximum(np.minimum(boxes[:, 0], 1 - boxes[:, 0]), 1e-6)
    needs[:, 0] = np.maximum(needs[:, 0], (boxes[:, 2] / 2 - MARGIN) / to_side)
    # A label that the marks hide at the usual size must not hide another.
    order = np.argsort(np.maximum((needs / USUAL_SIZE).max(1), 1), kind="stable")
    comes_before = np.tri(len(labels), k=-1)[..., None]
    needs[order] = np.maximum(
        needs[order], (_needs(boxes[order], boxes[order]) * comes_before).max(1)
    )
    for label, (across, down) in zip(labels, np.ceil(needs).astype(int).tolist(), strict=True):
        label.needs = across, down
