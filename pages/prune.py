"""The Prune screen: pruning step by step, growth limits, and their effect on the scores."""

from dtree_core.ui.prune import compare, holdout, limits, search, steps
from dtree_core.ui.shell import open_screen

session = open_screen("prune")
views = {"steps": steps, "limits": limits, "search": search, "compare": compare, "rows": holdout}
views[session.view].show(session)
