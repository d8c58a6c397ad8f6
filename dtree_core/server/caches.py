"""Thread-safe caches that drop the least recently used value: one for all, and one a visitor."""

import threading
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakValueDictionary

from dtree_core.server.scheduling import holding
from dtree_core.server.sizes import size_in_bytes

T = TypeVar("T")
_ABSENT = object()


class Call(NamedTuple):
    """A cache's key."""

    function: Callable[..., Any]
    args: tuple[Hashable, ...]
    keep: int = 1  # how many of this function's results a visitor's own cache holds


class Cache(ABC):
    def __init__(self) -> None:
        self._values: OrderedDict[Call, Any] = OrderedDict()
        # What is still in use is never made again: frames and charts must mean the same nodes.
        self._in_use: WeakValueDictionary[Call, Any] = WeakValueDictionary()
        self._makers: WeakValueDictionary[Call, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Call, make: Callable[[], T]) -> T:
        """Return the value, made once. Other threads wait, and one takes over if its maker ends."""
        with self._lock:
            value = self._values.get(key, _ABSENT)
            if value is not _ABSENT:
                self._values.move_to_end(key)
                return cast(T, value)
            maker = self._makers.setdefault(key, threading.Lock())
        with holding(maker):
            value = self._values.get(key, _ABSENT)
            if value is _ABSENT:
                value = self._in_use.get(key, _ABSENT)
                self._before_making(key)
                value = make() if value is _ABSENT else value
                self._add(key, value)
            return cast(T, value)

    def contents(self) -> list[object]:
        """All that it holds, and all that it has dropped but is still in use."""
        with self._lock:
            return [*self._values.items(), *self._in_use.items()]

    @abstractmethod
    def _before_making(self, key: Call) -> None:
        """Drop whatever the new value replaces."""

    def _add(self, key: Call, value: object) -> None:
        with self._lock:
            with suppress(TypeError):  # tuples and the like have no weak references
                self._in_use[key] = value
            self._values[key] = value


class OwnCache(Cache):
    """Holds each function's last few results."""

    def clear(self) -> None:
        with self._lock:
            self._values.clear()

    def _before_making(self, key: Call) -> None:
        with self._lock:
            older = [other for other in self._values if other.function is key.function]
            while len(older) >= key.keep:
                del self._values[older.pop(0)]


class SharedCache(Cache):
    """Holds about `most_bytes`."""

    def __init__(self, most_bytes: int) -> None:
        super().__init__()
        self.most_bytes = most_bytes
        self._sizes: dict[Call, int] = {}

    @property
    def size(self) -> int:
        return sum(self._sizes.values())

    def drop_larger_than(self, n_bytes: int) -> bool:
        """Returns whether any value was."""
        with self._lock:
            large = [key for key, size in self._sizes.items() if size > n_bytes]
            for key in large:
                del self._sizes[key]
                self._values.pop(key, None)
        return bool(large)

    def _before_making(self, key: Call) -> None:
        """A value's size is known only once it is made."""

    def _add(self, key: Call, value: object) -> None:
        with self._lock:
            others = list(self._values.values())
        size = size_in_bytes(value, others)
        super()._add(key, value)
        with self._lock:
            self._sizes[key] = size
            while self.size > self.most_bytes and len(self._values) > 1:
                oldest, _ = self._values.popitem(last=False)
                self._sizes.pop(oldest, None)
