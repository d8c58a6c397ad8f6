"""What all visitors share. Each thing is made once, and the least lately used make room."""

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
_EVERYONES = (type, ModuleType, FunctionType, Translator)


class _Kept(NamedTuple):
    value: Any
    size: int


class Store:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.size = most_bytes, 0
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()
        # What is still in use is never made again: frames and charts must mean the same nodes.
        self._in_use: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._makers: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Others who want it wait for its maker, and one takes over if the maker leaves."""
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return cast(T, self._kept[key].value)
            maker = self._makers.setdefault(key, threading.Lock())
        with holding(maker):
            if kept := self._kept.get(key):
                return cast(T, kept.value)
            if (value := self._in_use.get(key)) is None:
                value = make()
            self._keep(key, value)
            return cast(T, value)

    def _keep(self, key: Hashable, value: object) -> None:
        with self._lock:
            others = [kept.value for kept in self._kept.values()]
        size = weigh(value, others)
        with self._lock:
            with suppress(TypeError):  # tuples and the like have no weak references
                self._in_use[key] = value
            self._kept[key] = _Kept(value, size)
            self.size += size
            while self.size > self.most_bytes and len(self._kept) > 1:
                self.size -= self._kept.popitem(last=False)[1].size


def weigh(value: object, counted: Iterable[object] = ()) -> int:
    """About how many bytes it holds, with the `room` that it says it will grow into."""
    size, seen, level = getattr(value, "room", 0), set(map(id, counted)), [value]
    while level:
        new = {id(x): x for x in level if id(x) not in seen and not isinstance(x, _EVERYONES)}
        seen.update(new)
        size += sum(map(sys.getsizeof, new.values()))
        level = gc.get_referents(*new.values())
        level += [x.base for x in new.values() if type(x) is np.ndarray]
    return int(size)
