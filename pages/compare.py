"""Compare: where do two algorithms part ways, and why does my answer differ?"""

from dtree_core.ui.shell import open_screen

me = open_screen("compare")
