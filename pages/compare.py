"""Compare: where do two algorithms part ways, and why does my answer differ?"""

from dtree_core.ui.compare import impurity, rivals, unstable
from dtree_core.ui.shell import open_screen

session = open_screen("compare")
views = {
    "beside": rivals.beside,
    "differ": rivals.differ,
    "impurity": impurity.show,
    "unstable": unstable.show,
}
views[session.view](session)
