"""Use: what does the tree say about this row, how good is it, and does it still hold?"""

from dtree_core.ui.data import style
from dtree_core.ui.link import write_link
from dtree_core.ui.shell import open_screen
from dtree_core.ui.use import drift, good, predict, take, why
from dtree_core.ui.use.subject import subject
from dtree_core.ui.visit import SCREENS

me = open_screen("use")
style()
write_link(me)
shows = (predict.show, predict.show_rules, why.show, good.show, drift.show, take.show)
shows[SCREENS["use"].index(me.view)](subject(me))
