"""Beyond: what do fuzzy, oblique and many trees change?"""

from dtree_core.ui.beyond import ensembles, splits
from dtree_core.ui.shell import open_screen
from dtree_core.ui.state.choices import MANY

session = open_screen("beyond")
(ensembles if session.view in MANY else splits).show(session)
