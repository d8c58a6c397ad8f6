"""Beyond: what do fuzzy, oblique and many trees change?"""

from dtree_core.ui.beyond import many, splits
from dtree_core.ui.link import write_link
from dtree_core.ui.shell import open_screen

me = open_screen("beyond")
of_many = me.view in ("forest", "boosting")
write_link(me, with_step=of_many and not me.many.beside)
(many if of_many else splits).show(me)
