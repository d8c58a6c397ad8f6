"""Work that the app does once, while the server starts and the browser opens."""

import gc
import time
from importlib import import_module

import click

from dtree_core.explain.translator import Translator

FIRST_SCREEN = ("shell", "toolbar", "lessons", "player.steps")  # the modules that it imports


def check_served_table(name: str, tr: Translator) -> None:
    """Read the table of `dtree serve TABLE` now, so that a refusal appears in the terminal."""
    from dtree_core.ui.session_start import served_table
    from dtree_core.ui.state.workspace import Workspace

    problem = Workspace.first(tr.lang, served_table(name)).problem
    target = problem.data.target.name
    if problem.source.file and not problem.table.target:
        click.echo(tr("note.last_column_served", column=target), err=True)


def warm_up(lang: str) -> None:
    """Import the app and render the first lesson."""
    from streamlit.runtime import Runtime

    while not Runtime.exists():  # the player registers itself with it, on import
        time.sleep(0.01)
    for name in FIRST_SCREEN:
        import_module(f"dtree_core.ui.{name}")
    from dtree_core.draw.player.source import Reach
    from dtree_core.ui.state.trees import frames
    from dtree_core.ui.state.workspace import FIRST_OPTIONS, Workspace

    problem = Workspace.first(lang).problem
    first = frames(problem, FIRST_OPTIONS.resolve(problem.data), Translator(lang), False)
    first.window("0", "candidate", Reach.CALM)
    gc.freeze()  # modules stay for good, so the garbage collector can skip them
