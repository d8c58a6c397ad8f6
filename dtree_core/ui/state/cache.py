"""Caches keyed by a function's arguments. They hold nothing that could not be made again."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dtree_core.ui.state.shared_cache import SharedCache

P = ParamSpec("P")
T = TypeVar("T")
Caches = dict[Callable[..., Any], OrderedDict[Hashable, Any]]
_shared = SharedCache(most_bytes=512 << 20)


def cached(keep: int = 1, private: bool = False) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache by positional arguments. Keyword ones, such as a progress callback, are ignored.

    If the first argument `is_public`, as a sample is, all visitors share the result. Otherwise, or
    if `private`, each visitor has their own last `keep` results.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def lookup(*args: P.args, **kwargs: P.kwargs) -> T:
            if not private and getattr(args[0], "is_public", False):
                return _shared.get((function, *args), lambda: function(*args, **kwargs))
            results = _own_caches().setdefault(function, OrderedDict())
            if args not in results:
                while len(results) >= keep:  # free the old one first
                    results.popitem(last=False)
                results[args] = function(*args, **kwargs)
            results.move_to_end(args)
            return cast(T, results[args])

        return lookup

    return decorate


def _own_caches() -> Caches:
    """The current visitor's caches. Outside a run, as when a download is made, there are none."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return {}
    caches: Caches = st.session_state.setdefault("caches", {})
    return caches


def clear_own_caches() -> None:
    _own_caches().clear()
