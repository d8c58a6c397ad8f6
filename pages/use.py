"""The Use screen: Predict, Rules, Importance, Evaluate and Drift."""

from dtree_core.ui.course.plain import stop_at_plain_lesson
from dtree_core.ui.shell import open_screen
from dtree_core.ui.use import drift, evaluate, importance, predict
from dtree_core.ui.use.selected_model import select_model
from dtree_core.ui.widgets import add_styles

session = open_screen("use")
stop_at_plain_lesson(session)
add_styles("data/data.css")
views = {
    "predict": predict.show,
    "rules": predict.show_rules,
    "why": importance.show,
    "good": evaluate.show,
    "drift": drift.show,
}
views[session.view](select_model(session))
