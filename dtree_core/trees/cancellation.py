"""Long work calls `checkpoint` and `make_room`, where its host can pause it or cancel it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Progress = Callable[[float], object]  # is told the share of the work that is done


def no_progress(done: float) -> None:
    """The `Progress` of work that nobody watches."""


class Host:
    """What long work runs in. This one does nothing; the app and the terminal have their own."""

    def checkpoint(self) -> None:
        """Called between two short stretches of work. It may raise, to cancel the work."""

    def make_room(self, n_bytes: float) -> None:
        """Called before about so much memory is taken. It may raise, to refuse the work."""

    def waiting(self) -> AbstractContextManager[None]:
        """Wraps a short wait for other threads."""
        return nullcontext()

    @contextmanager
    def compiling(self) -> Iterator[Progress]:
        """Wraps the wait for the compiler, and can show its progress."""
        yield no_progress


host = Host()
_thread = threading.local()


def set_host(new: Host) -> None:
    global host
    host = new


@contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """Inside it, this thread's checkpoints also call `check`, which may raise."""
    _thread.check = check
    try:
        yield
    finally:
        _thread.check = None


def is_checked() -> bool:
    return getattr(_thread, "check", None) is not None


def checkpoint() -> None:
    if is_checked():
        _thread.check()
    host.checkpoint()


def make_room(n_bytes: float) -> None:
    host.make_room(n_bytes)
