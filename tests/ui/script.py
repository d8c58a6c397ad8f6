"""What app.py runs for each click, as a script for AppTest."""

from dtree_core.ui.shell import run_screen

run_screen()
