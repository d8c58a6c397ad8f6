"""A thread-safe LRU cache with a limit in bytes, which all visitors share."""

import gc
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from dtree_core.explain.translator import Translator
from dtree_core.server.scheduling import holding

T = TypeVar("T")
_UNCOUNTED = (type, ModuleType, FunctionType, Translator)  # they would stay in memory anyway


class _CacheEntry(NamedTuple):
    value: Any
    size: int


class SharedCache:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self.size = 0
        self._entries: OrderedDict[Hashable, _CacheEntry] = OrderedDict()
        # What is still in use is never made again: frames and charts must mean the same nodes.
        self._in_use: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._makers: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the value, made once. Other threads wait, and one takes over if its maker ends."""
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return cast(T, self._entries[key].value)
            maker = self._makers.setdefault(key, threading.Lock())
        with holding(maker):
            if entry := self._entries.get(key):
                return cast(T, entry.value)
            if (value := self._in_use.get(key)) is None:
                value = make()
            self._add(key, value)
            return cast(T, value)

    def _add(self, key: Hashable, value: object) -> None:
        with self._lock:
            others = [entry.value for entry in self._entries.values()]
        size = size_in_bytes(value, others)
        with self._lock:
            with suppress(TypeError):  # tuples and the like have no weak references
                self._in_use[key] = value
            self._entries[key] = _CacheEntry(value, size)
            self.size += size
            while self.size > self.most_bytes and len(self._entries) > 1:
                self.size -= self._entries.popitem(last=False)[1].size


def size_in_bytes(value: object, counted: Iterable[object] = ()) -> int:
    """Estimate a value's bytes, with the `room` that it will grow into, and without `counted`."""
    size = getattr(value, "room", 0)
    seen = {id(each) for each in counted}
    level = [value]
    while level:
        new = {id(x): x for x in level if id(x) not in seen and not isinstance(x, _UNCOUNTED)}
        seen.update(new)
        size += sum(map(sys.getsizeof, new.values()))
        level = gc.get_referents(*new.values())
        level += [x.base for x in new.values() if type(x) is np.ndarray]
    return int(size)
