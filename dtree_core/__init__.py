"""DTree Lab: how a decision tree grows and is pruned, one step at a time."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dtree_core.api import Model, Step, fit, read_table, steps, toy
    from dtree_core.data.notes import Refusal

__all__ = ["Model", "Refusal", "Step", "fit", "read_table", "steps", "toy"]


def __getattr__(name: str) -> object:
    """Load pandas and the engine on first use, so that `dtree --help` answers at once."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("dtree_core.api"), name)
