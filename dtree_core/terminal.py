"""Outside the app, a long wait is shown on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from dtree_core.explain.translator import Translator
from dtree_core.trees.cancellation import Host, Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It is drawn only if standard error is a terminal."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=100, file=sys.stderr, show_eta=False, hidden=hidden) as bar:
        yield lambda done: bar.update(round(100 * done) - bar.pos)


class Terminal(Host):
    def __init__(self, lang: str = "en") -> None:
        self._lang = lang

    @contextmanager
    def compiling(self) -> Iterator[Progress]:
        click.echo(Translator(self._lang)("app.compiling"), err=True)
        with progress_bar() as progress:
            yield progress
