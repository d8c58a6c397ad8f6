"""The predicted class of each row, and its loss, as compilable loops."""

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.compilation.compilable import entry_point, inlined


@inlined
def likeliest(shares: Floats, class_order: Ints, tolerance: float) -> int:
    """The class with the highest share. Of classes that tie, the first in `class_order`."""
    highest = shares[0]
    for k in range(1, len(shares)):
        highest = max(highest, shares[k])
    place = 0
    while shares[class_order[place]] < highest - tolerance:
        place += 1
    return int(class_order[place])


@entry_point
def find_likeliest(shares: Floats, class_order: Ints, tolerance: float, out: Ints) -> None:
    for row in range(len(out)):
        out[row] = likeliest(shares[row], class_order, tolerance)


@inlined
def row_loss(predicted: Floats, target: float, class_order: Ints, tolerance: float) -> float:
    """For classes, 1 if the prediction is wrong. For regression, the squared error."""
    if len(class_order):
        return 1.0 if likeliest(predicted, class_order, tolerance) != target else 0.0
    return float((predicted[0] - target) ** 2)


@entry_point
def find_losses(
    predicted: Floats, targets: Floats, class_order: Ints, tolerance: float, out: Floats
) -> None:
    for row in range(len(out)):
        out[row] = row_loss(predicted[row], targets[row], class_order, tolerance)
