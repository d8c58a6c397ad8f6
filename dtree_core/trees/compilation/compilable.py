"""Marks the functions that Numba may compile. They stay plain Python, and import no compiler.

Such a function takes numbers, arrays and named tuples of those, and calls only others like it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Each function, with its options for Numba. Most make no array, so they need not count references.
OPTIONS: dict[Callable[..., Any], dict[str, bool]] = {}
ENTRY_POINTS: list[Callable[..., Any]] = []


def compilable(function: Function) -> Function:
    OPTIONS[function] = {"_nrt": False, "forceinline": False}
    return function


def inlined(function: Function) -> Function:
    """Compiled into its callers, since it is called for every row or cut."""
    OPTIONS[function] = {"_nrt": False, "forceinline": True}
    return function


def allocating(function: Function) -> Function:
    """For a function that makes arrays of its own."""
    OPTIONS[function] = {"_nrt": True, "forceinline": False}
    return function


def entry_point(function: Function) -> Function:
    """For a function that Python calls, through `compiler.fastest`."""
    ENTRY_POINTS.append(function)
    return function if function in OPTIONS else compilable(function)
