"""DTree Lab: how a decision tree grows and is pruned, one step at a time."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dtree_core.api import Step as Step
    from dtree_core.api import exercise as exercise
    from dtree_core.api import fit as fit
    from dtree_core.api import read_table as read_table
    from dtree_core.api import steps as steps
    from dtree_core.api import toy as toy
    from dtree_core.data.notes import Refusal as Refusal
    from dtree_core.estimators import DTreeClassifier as DTreeClassifier
    from dtree_core.estimators import DTreeRegressor as DTreeRegressor
    from dtree_core.importing.from_sklearn import from_sklearn as from_sklearn
    from dtree_core.model import Model as Model
    from dtree_core.model import load as load
    from dtree_core.reports import DriftReport as DriftReport
    from dtree_core.reports import EvaluationReport as EvaluationReport

_MODULES = {
    **dict.fromkeys(["Step", "exercise", "fit", "read_table", "steps", "toy"], "api"),
    **dict.fromkeys(["Model", "load"], "model"),
    **dict.fromkeys(["DTreeClassifier", "DTreeRegressor"], "estimators"),
    **dict.fromkeys(["DriftReport", "EvaluationReport"], "reports"),
    "from_sklearn": "importing.from_sklearn",
    "Refusal": "data.notes",
}


def __getattr__(name: str) -> object:
    """Load each part on first use, so that `dtree --help` answers at once."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"dtree_core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
