"""The Compare screen: algorithms side by side, impurity measures, and instability."""

from dtree_core.ui.compare import impurity, instability, side_by_side
from dtree_core.ui.shell import open_screen

session = open_screen("compare")
views = {
    "beside": side_by_side.show_steps,
    "differ": side_by_side.show_difference,
    "impurity": impurity.show,
    "unstable": instability.show,
}
views[session.view](session)
