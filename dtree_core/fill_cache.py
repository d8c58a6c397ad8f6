"""Compiles the engine into Numba's cache: `python -m dtree_core.fill_cache [PART]`.

A small table, run as plain Python, shows what each entry point is called with. The builder is one
part and the rest another, so that two processes can share the work. Each prints its progress.
"""

import os
import sys
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any

import pandas as pd
from numba.core import event

from dtree_core.api import fit
from dtree_core.trees.builder import advance
from dtree_core.trees.compilation import compiler, jit
from dtree_core.trees.compilation.compilable import ENTRY_POINTS, OPTIONS

AnyFunction = Callable[..., Any]


def example_calls() -> dict[AnyFunction, tuple[Any, ...]]:
    calls: dict[AnyFunction, tuple[Any, ...]] = {}
    uncompiled = compiler.uncompiled

    def recording(function: AnyFunction) -> AnyFunction:
        def call(*arguments: Any) -> Any:
            if function not in calls:
                calls[function] = deepcopy(arguments)
            return uncompiled(function)(*arguments)

        return call

    os.environ[compiler.SETTING] = "off"
    compiler.uncompiled = recording  # type: ignore[assignment]
    table = pd.DataFrame(
        {"a": [1.5, 2, 3, 4, 5, 6] * 2, "b": [0.5, 1, 2] * 4, "y": [*"ABBABC"] * 2}
    )
    model = fit(table, prune="cost-complexity", folds=2)
    for question in (model.shap, model.drift, model.flip):
        question(table)
    fit(table, prune="pessimistic")
    fit(table, splits="oblique")
    training = model.fitted.training
    assert training and model.scores
    training.grown.boards.at(training.grown.tree.root).alternatives(0).nearest(0.0)
    return calls


@cache
def _reached_from(function: AnyFunction) -> frozenset[AnyFunction]:
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    called = [each for each in named if callable(each) and each in OPTIONS]
    return frozenset([function]).union(*map(_reached_from, called))


class _Reporter(event.Listener):
    """Compiling a function takes about as long as there are functions under it."""

    def __init__(self, entry_points: list[AnyFunction]) -> None:
        functions = set[AnyFunction]().union(*map(_reached_from, entry_points))
        self._left = {each: len(_reached_from(each)) for each in functions}
        self._total = sum(self._left.values()) + sum(map(self._left.__getitem__, entry_points))
        self._done = 0

    def on_start(self, started: event.Event) -> None:
        pass

    def on_end(self, ended: event.Event) -> None:
        self._done += self._left.pop(ended.data["dispatcher"].py_func, 0)
        print(self._done / self._total, flush=True)


def main(parts: list[str]) -> None:
    calls = example_calls()
    for part in parts:
        wanted = [each for each in ENTRY_POINTS if (each is advance) == (part == "builder")]
        with event.install_listener("numba:compile", _Reporter(wanted)):
            for function in wanted:
                jit.compiled(function)(*calls[function])
        jit.mark_ready(part)


if __name__ == "__main__":
    main(sys.argv[1:] or list(compiler.PARTS))
