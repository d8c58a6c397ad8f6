"""How well a finished tree or ensemble does on its own table."""

from dtree_core.evaluation.metrics import loss_to_score
from dtree_core.training.fitted import Fitted


def scores(fitted: Fitted) -> dict[str, float]:
    """Accuracy, or root mean squared error, on the training rows and any that are held out."""
    tree, found = fitted.tree, {}
    for role, rows in fitted.roles.items():
        rows = tree.data if role == "training" else rows  # as the tree prepared them
        loss = tree.mean_loss(rows, fitted.predict(rows.features))
        found[role] = float(loss_to_score(loss, bool(tree.data.classes)))
    return found
