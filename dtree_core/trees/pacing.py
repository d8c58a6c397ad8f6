"""Long work passes checkpoints, at which a server can hold it up or end it."""

from collections.abc import Callable

watchers: list[Callable[[], None]] = []


def checkpoint() -> None:
    for watcher in watchers:
        watcher()
