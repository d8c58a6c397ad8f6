"""Writes a file atomically, and checks beforehand that it can be written."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from dtree_core.data.notes import Refusal


@contextmanager
def refusing_failure(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has had enough, which is no fault of the path
        raise
    except OSError as error:
        raise Refusal("export.unwritable", path=os.fspath(path), cause=error.strerror) from None


@contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    temporary = target.parent / f".{uuid4().hex}.part"
    try:
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink()


def _is_replaced(path: Path) -> bool:
    """A file is replaced, while a pipe or a device is written to."""
    return path.is_file() or not path.exists()


def check_writable(path: str, source: Path) -> None:
    """Refuse a path that `write` would fail on, or that is the input, and change nothing."""
    output = Path(path)
    with refusing_failure(path):
        if output.is_dir() or path.endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if output.exists() and source.exists() and output.samefile(source):
            raise Refusal("export.same_file", path=path)
        if _is_replaced(output):
            with _temporary_beside(output.resolve()) as temporary:
                temporary.touch()


def write(path: str | os.PathLike[str], content: bytes) -> None:
    """Write atomically: the new file is complete before it takes the old one's name."""
    with refusing_failure(path):
        if not _is_replaced(Path(path)):
            Path(path).write_bytes(content)
            return
        target = Path(path).resolve()
        with _temporary_beside(target) as temporary:
            with temporary.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                temporary.chmod(target.stat().st_mode)
            temporary.replace(target)
