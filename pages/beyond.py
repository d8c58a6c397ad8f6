"""Beyond: what do fuzzy, oblique and many trees change?"""

from dtree_core.ui.beyond import many, splits
from dtree_core.ui.link import write_link
from dtree_core.ui.shell import open_screen

me = open_screen("beyond")
write_link(me)
(splits if me.view in ("fuzzy", "oblique") else many).show(me)
