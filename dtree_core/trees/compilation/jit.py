"""Compiles an entry point, with all that it calls. No other module imports Numba."""

import hashlib
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    models,
    register_jitable,
    register_model,
)

from dtree_core.trees.compilation.compilable import OPTIONS

_lock = threading.Lock()
_registered: set[Callable[..., Any]] = set()


def source_files() -> list[Path]:
    """The files that may hold compilable functions, or the constants that those read."""
    package = Path(__file__).parents[2]
    return [*sorted(package.glob("trees/**/*.py")), package / "inspection/shap.py"]


@cache
def version() -> str:
    """A hash of all that compiled code depends on. Numba itself checks only this one file."""
    cpu = llvmlite.binding.get_host_cpu_name()
    digest = hashlib.sha256(f"{sys.version} {np.__version__} {numba.__version__} {cpu}".encode())
    for file in source_files():
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


@cache
def compiled(function: Callable[..., Any]) -> Any:
    """Numba's version of an entry point, cached on disk."""
    with _lock:
        for each in OPTIONS.keys() - _registered:
            register_jitable(error_model="numpy", **OPTIONS[each])(each)
            _registered.add(each)

    def call(*arguments: Any) -> Any:
        return function(*arguments)

    def call_with_build(build: Any, *arguments: Any) -> Any:
        return function(_pointer_to(build), *arguments)

    entry = call_with_build if "build" in function.__annotations__ else call
    entry.__qualname__ = f"{function.__name__}_{version()}"  # names its files in the cache
    dispatcher = numba.njit(entry, nogil=True, no_cfunc_wrapper=True, error_model="numpy")
    with suppress(RuntimeError):  # no folder can be written to
        dispatcher.enable_caching()
    return dispatcher


@cache
def cache_folder() -> Path | None:
    folder = compiled(version).stats.cache_path
    return Path(folder) if folder else None


def _marker(part: str) -> str:
    """Numba drops its cache when this file is touched, so the marker goes by that time too."""
    return f"{part}_{version()}_{Path(__file__).stat().st_mtime_ns}.ready"


def is_ready(part: str) -> bool:
    """Whether the cache holds that part. With no cache, each process has to compile for itself."""
    folder = cache_folder()
    return not folder or (folder / _marker(part)).exists()


def mark_ready(part: str) -> None:
    """Note that the cache holds a part, and delete what was compiled from older code."""
    if folder := cache_folder():
        (folder / _marker(part)).touch()
        for file in [*folder.glob("jit.*.nb[ci]"), *folder.glob("*.ready")]:
            if version() not in file.name:
                file.unlink(missing_ok=True)


# Numba passes a named tuple as all of its fields, and a `Build` has some two hundred. Passing its
# address instead makes the code several times quicker to compile, and small nodes quicker to grow.


class _Pointer(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"pointer to {target.instance_class.__name__}")


@register_model(_Pointer)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, pointer: _Pointer) -> None:
        super().__init__(manager, pointer, manager[pointer.target].get_value_type().as_pointer())


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Pointer

    def generic_resolve(self, pointer: _Pointer, name: str) -> Any:
        return pointer.target[pointer.target.fields.index(name)]


@lower_getattr_generic(_Pointer)
def _load_field(context: Any, builder: Any, pointer: _Pointer, address: Any, name: str) -> Any:
    place = pointer.target.fields.index(name)
    field = builder.load(cgutils.gep_inbounds(builder, address, 0, place))
    return imputils.impl_ret_borrowed(context, builder, pointer.target[place], field)


@intrinsic
def _pointer_to(typing_context: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])

    return _Pointer(target)(target), generate
