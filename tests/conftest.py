"""Tests in this process use the compiled engine, unless they ask for `either_way`."""

import pytest

from dtree_core.trees.compilation import compiler
from dtree_core.trees.compilation.compilable import ENTRY_POINTS


@pytest.fixture(scope="session", autouse=True)
def compiled_engine():
    compiler.prepare_for(compiler.WORTH_WAITING)
    yield
    from dtree_core.trees.compilation import jit

    # A call with other types than the cache was filled for would compile in a user's process.
    missed = {f.__name__: jit.compiled(f).stats.cache_misses for f in ENTRY_POINTS}
    assert not {name: misses for name, misses in missed.items() if misses}


@pytest.fixture(params=["compiled", "uncompiled"])
def either_way(request, monkeypatch):
    monkeypatch.setenv(compiler.SETTING, "on" if request.param == "compiled" else "off")
