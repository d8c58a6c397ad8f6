"""Long work reports to its host, which can show progress, hold the work up or end it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[float], object]  # is told the share of the work that is done


class Host:
    """Does nothing. The app and the terminal each have their own kind."""

    def checkpoint(self) -> None:
        """Between two short stretches of work."""

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Around a short wait for other threads."""
        yield

    @contextmanager
    def compiling(self) -> Iterator[Progress]:
        """Around the wait for the compiler."""
        yield lambda done: None


host = Host()
_thread = threading.local()


def set_host(new: Host) -> None:
    global host
    host = new


@contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """This thread's checkpoints also call `check`, which may raise."""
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
