"""Caches keyed by a function's arguments. They hold nothing that could not be made again."""

from collections.abc import Callable
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from dtree_core.server.caches import Call, OwnCache
from dtree_core.server.memory import shared_cache
from dtree_core.server.visitors import current_visitor

P = ParamSpec("P")
T = TypeVar("T")


def cached(keep: int = 1, private: bool = False) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache by positional arguments. Keyword ones, such as a progress callback, are ignored.

    If the first argument `is_public`, as a sample is, all visitors share the result. Otherwise, or
    if `private`, each visitor has their own last `keep` results.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def lookup(*args: P.args, **kwargs: P.kwargs) -> T:
            call, make = Call(function, args, keep), partial(function, *args, **kwargs)
            if not private and getattr(args[0], "is_public", False):
                return shared_cache().get(call, make)
            visitor = current_visitor()
            return visitor.cache.get(call, make) if visitor else make()

        return lookup

    return decorate


def clear_own_caches() -> None:
    if visitor := current_visitor():
        visitor.cache = OwnCache()
