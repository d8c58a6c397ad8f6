"""Practise: can I do it by hand?"""

from dtree_core.ui.shell import open_screen

me = open_screen("practise")
