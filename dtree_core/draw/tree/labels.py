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
    ring: str | None = None  # as in a `Highlight`


def _needs(these: Floats, others: Floats) -> tuple[Floats, Floats]:
    """[this, other]: the width, and the height, at which the two part. Rows are x, y, w and h.

    Either growing wider or growing taller would do. Only the one that comes sooner is not 0.
    """
    sizes = []
    for axis in (0, 1):
        distances = np.abs(these[:, axis, None] - others[:, axis])
        reaches = (these[:, axis + 2, None] + others[:, axis + 2]) / 2 + GAP
        sizes.append(reaches / np.maximum(distances, 1e-6))
    across, down = sizes
    is_sooner_across = across * USUAL_SIZE[1] < down * USUAL_SIZE[0]
    return across * is_sooner_across, down * ~is_sooner_across


def fit_labels(labels: Sequence[Label], marks: Floats) -> None:
    """Set what each label needs to clear the marks, and those labels that come before it."""
    if not labels:
        return
    boxes = np.array([(label.x, label.y, label.w, label.h) for label in labels])
    needs = np.column_stack([each.max(1, initial=0) for each in _needs(boxes, marks)])
    to_side = np.maximum(np.minimum(boxes[:, 0], 1 - boxes[:, 0]), 1e-6)
    needs[:, 0] = np.maximum(needs[:, 0], (boxes[:, 2] / 2 - MARGIN) / to_side)
    # A label that the marks hide at the usual size must not hide another.
    order = np.argsort(np.maximum((needs / USUAL_SIZE).max(1), 1), kind="stable")
    for axis, among_labels in enumerate(_needs(boxes[order], boxes[order])):
        needs[order, axis] = np.maximum(needs[order, axis], np.tril(among_labels, -1).max(1))
    for label, (across, down) in zip(labels, np.ceil(needs).astype(int).tolist(), strict=True):
        label.needs = across, down
