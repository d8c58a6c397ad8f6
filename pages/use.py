"""Use: what does the tree say about this row, how good is it, and does it still hold?"""

from dtree_core.ui.data import style
from dtree_core.ui.shell import open_screen
from dtree_core.ui.use import drift, good, predict, why
from dtree_core.ui.use.subject import subject

session = open_screen("use")
style()
views = {
    "predict": predict.show,
    "rules": predict.show_rules,
    "why": why.show,
    "good": good.show,
    "drift": drift.show,
}
views[session.view](subject(session))
