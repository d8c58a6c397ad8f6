"""What `Model.evaluate` and `Model.drift` return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dtree_core.data.dataset import Floats
from dtree_core.evaluation.metrics import CurvePoints, Evaluation


class _Report(Mapping[str, Any]):
    """A dataclass that is also a mapping, of those of its fields that are not None."""

    def _present(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def __getitem__(self, name: str) -> Any:
        return self._present()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._present())

    def __len__(self) -> int:
        return len(self._present())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._present()})"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EvaluationReport(_Report):
    """Scores on some rows. A score that does not suit the task is None, and not in the mapping."""

    rows: int
    accuracy: float | None = None
    rmse: float | None = None
    r2: float | None = None
    baseline: float  # the accuracy or RMSE of always predicting the commonest class, or the mean
    residuals: Floats | None = None
    confusion: pd.DataFrame | None = None  # a row for each true class
    precision: dict[str, float] | None = None  # these three by class
    recall: dict[str, float] | None = None
    f1: dict[str, float] | None = None
    roc: CurvePoints | None = None  # these two if a positive class was named
    pr: CurvePoints | None = None

    @classmethod
    def of(cls, evaluation: Evaluation, with_curves: bool) -> "EvaluationReport":
        classes = list(evaluation.data.classes)
        found: dict[str, Any] = evaluation.scores()
        if classes:
            found["confusion"] = pd.DataFrame(evaluation.confusion, classes, classes)
            for name, values in evaluation.by_class().items():
                found[name] = dict(zip(classes, values.tolist(), strict=True))
        else:
            found["residuals"] = evaluation.residuals
        if with_curves:
            found |= evaluation.curves()
        return cls(rows=len(evaluation.data), **found)


@dataclass(frozen=True, eq=False, repr=False)
class DriftReport(_Report):
    """How newer rows differ. The last three fields need the new rows to have the target."""

    nodes: pd.DataFrame  # each node's share of the rows then and now, and its gain on the new rows
    unseen: dict[str, Any]  # by column, the categories that training did not have
    disagreement: float | None = None  # of a shadow tree, grown on the new rows
    chance: float | None = None  # a disagreement that chance alone would hardly reach
    alert: bool | None = None
