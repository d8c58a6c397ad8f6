"""Compare: where do two algorithms part ways, and why does my answer differ?"""

from dtree_core.ui.compare import impurity, instability, side_by_side
from dtree_core.ui.shell import open_screen

session = open_screen("compare")
views = {
    "beside": side_by_side.beside,
    "differ": side_by_side.differ,
    "impurity": impurity.show,
    "unstable": instability.show,
}
views[session.view](session)
