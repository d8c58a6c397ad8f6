"""Work that the app does once, while the server starts and the browser opens."""

import time
from importlib import import_module

import click

from dtree_core.explain.translator import Translator

FIRST_SCREEN = ("shell", "toolbar", "lessons", "player.steps")  # the modules that it imports
FIRST_SCREEN_SECONDS = 3  # in which the browser opens it


def check_served_table(name: str, tr: Translator) -> None:
    """Read the table of `dtree serve TABLE` now, so that a refusal appears in the terminal."""
    from dtree_core.ui.session_start import served_table
    from dtree_core.ui.state.workspace import Workspace

    problem = Workspace.first(tr.lang, served_table(name)).problem
    target = problem.data.target.name
    if problem.source.file and not problem.table.target:
        click.echo(tr("note.last_column_served", column=target), err=True)


def warm_up() -> None:
    """Import the app and render the first lesson. Then load what a class would wait for."""
    from dtree_core.server.memory import freeze_modules

    for name in FIRST_SCREEN:
        import_module(f"dtree_core.ui.{name}")
    _render_first_steps("play_tennis")
    freeze_modules()
    time.sleep(FIRST_SCREEN_SECONDS)

    from dtree_core.trees.compilation import compiler, jit

    if all(map(jit.is_ready, compiler.PARTS)):  # uncompiled, a class would take twice the time
        compiler.prepare_for(compiler.WORTH_LOADING)
        _render_first_steps("titanic")  # each compiled function is loaded at its first call
        freeze_modules()


def _render_first_steps(sample: str) -> None:
    from dtree_core.draw.player.source import Reach
    from dtree_core.ui.state.source import Problem, Source
    from dtree_core.ui.state.trees import frames
    from dtree_core.ui.state.workspace import FIRST_OPTIONS

    problem = Problem.of(Source(sample), "en")
    first = frames(problem, FIRST_OPTIONS.resolve(problem.data), Translator("en"), False)
    first.window("0", "candidate", Reach.CALM)
