"""The forest or the boosted ensemble that a workspace's choices describe."""

from dataclasses import replace

from dtree_core.data.notes import Refusal
from dtree_core.evaluation.holdout import assign_roles
from dtree_core.trees.algorithm import Algorithm, Bag, Holdout
from dtree_core.trees.ensembles import EnsembleSettings
from dtree_core.trees.options import Options
from dtree_core.ui.state import choices
from dtree_core.ui.state.workspace import Workspace

CART = Options(algorithm="cart")


def offered_features(workspace: Workspace) -> int:
    """How many features each node of a forest is offered."""
    problem, chosen = workspace.problem, workspace[choices.MAX_FEATURES]
    n = len(problem.prepared.features)
    return min(chosen, n) if chosen > 0 else Bag(0, 0).offered(n, bool(problem.data.classes))


def _holdout(workspace: Workspace) -> Holdout:
    percent = 0 if workspace[choices.SHOW_MAPS] else workspace[choices.HELD_OUT]
    holdout = Holdout(validation=percent / 100 or None)
    try:
        assign_roles(workspace.problem.data, holdout)
    except Refusal:  # too few rows to spare any
        return Holdout()
    return holdout


def chosen_ensemble(workspace: Workspace) -> tuple[Algorithm, EnsembleSettings]:
    """The algorithm that grows each tree, and the settings that put the trees together."""
    data, kind, n = workspace.problem.data, workspace.view, workspace[choices.TREES]
    if kind == "forest":
        options, holdout = CART, Holdout()
        settings = EnsembleSettings(kind, n, max_features=offered_features(workspace))
    else:
        options = CART.with_value("max_depth", workspace[choices.DEPTH])
        holdout = _holdout(workspace)
        settings = EnsembleSettings(kind, n, learning_rate=workspace[choices.RATE])
    return replace(options.resolve(data), holdout=holdout), settings
