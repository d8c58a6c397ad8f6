"""How the engine's long work behaves in the server."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from dtree_core.server import garbage, internals, memory, scheduling
from dtree_core.trees.cancellation import Host, Progress, no_progress


class AppHost(Host):
    def __init__(self, compiling_notice: Callable[[], AbstractContextManager[Progress]]) -> None:
        self._compiling_notice = compiling_notice

    def checkpoint(self) -> None:
        if scheduling.turn_is_over():
            internals.end_run_if_stale()
            scheduling.wait_for_turn()
            garbage.collect_young_if_due()
            memory.check_small_work()

    def make_room(self, n_bytes: float) -> None:
        memory.make_room(n_bytes)

    def waiting(self) -> AbstractContextManager[None]:
        return scheduling.waiting()

    @contextmanager
    def compiling(self) -> Iterator[Progress]:
        if not internals.is_in_run():  # there is no screen, as when a download is made
            yield no_progress
            return
        with scheduling.waiting(), self._compiling_notice() as report:
            yield report
