"""Use: what does the tree say about this row, how good is it, and does it still hold?"""

from dtree_core.ui.data import style
from dtree_core.ui.shell import open_screen
from dtree_core.ui.use import drift, evaluate, importance, predict
from dtree_core.ui.use.selected_model import select_model

session = open_screen("use")
style()
views = {
    "predict": predict.show,
    "rules": predict.show_rules,
    "why": importance.show,
    "good": evaluate.show,
    "drift": drift.show,
}
views[session.view](select_model(session))
