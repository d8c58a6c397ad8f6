"""The Advanced screen: fuzzy and oblique splits, forests and boosting."""

from dtree_core.ui.beyond import ensembles, splits
from dtree_core.ui.shell import open_screen
from dtree_core.ui.state.choices import ENSEMBLES

session = open_screen("beyond")
if session.view in ENSEMBLES:
    ensembles.show(session)
else:
    splits.show(session)
