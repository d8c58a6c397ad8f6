"""The values of each screen's own controls. None of them is an option of the tree."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dtree_core.data.declarations import Range
from dtree_core.evaluation.tuning import LIMITS, SEARCHED
from dtree_core.inspection.instability import CHANGES
from dtree_core.training.timeline import PRUNING_STRIDES, STRIDES
from dtree_core.trees.ensembles import EnsembleSettings
from dtree_core.trees.options import VALIDATION_SHARE

T = TypeVar("T")
Value = bool | int | float | str
SCREENS = {  # each with its views
    "data": ("data",),
    "grow": ("grow",),
    "prune": ("steps", "limits", "search", "compare", "rows"),
    "use": ("predict", "rules", "why", "good", "drift"),
    "compare": ("beside", "differ", "impurity", "unstable"),
    "practise": ("choose", "check"),
    "beyond": ("fuzzy", "oblique", "forest", "boosting"),
}
END = "9" * 12  # the last step, whatever its number
ENSEMBLES = ("forest", "boosting")
UNSET = -1  # for a position or a number whose default depends on the table


@dataclass(frozen=True)
class Choice(Generic[T]):
    """One control's key in the workspace, its default, and its name in links if it has one."""

    key: str  # in a workspace: the screen, a dot, and a name
    default: T
    allowed: Range | Collection[T] | None = None
    of_table: bool = False  # each table has its own
    link: str | None = None  # its name in the links of some `views`
    views: tuple[str, ...] = ()

    def allows(self, value: Any) -> bool:
        kinds = (int, float) if isinstance(self.default, float) else (type(self.default),)
        if type(value) not in kinds:
            return False
        if isinstance(self.allowed, Range):
            return bool(self.allowed.least <= value <= min(self.allowed.most, 2**53))
        return self.allowed is None or value in self.allowed


VIEW = {screen: Choice(f"{screen}.view", views[0], views) for screen, views in SCREENS.items()}
# The views that have steps. "member" is a forest's tree on Grow, which has its own step.
STEP = {
    view: Choice(f"step.{view}", "0", of_table=True)
    for view in ("grow", "member", "steps", "rules", "beside", *ENSEMBLES)
}

COLUMN = Choice("data.column", UNSET, of_table=True)
PAGE = Choice("data.page", 1, Range(1), of_table=True)
EDITING = Choice("data.editing", False)

STRIDE = Choice("grow.stride", "candidate", STRIDES, link="by", views=("grow",))

PRUNING_STRIDE = Choice("prune.stride", "major", PRUNING_STRIDES)
CHART = Choice("prune.chart", "leaves")
LIMIT = Choice("prune.limit", "max_depth", LIMITS)
LIMIT_VALUE = {name: Choice(f"prune.{name}", float(UNSET), of_table=True) for name in LIMITS}
SEARCH_AXES = (
    Choice("prune.across", "max_depth", SEARCHED),
    Choice("prune.up", "min_samples_leaf", SEARCHED),
)
RANDOM_SEARCH = Choice("prune.random", False)

# The tree that Use and Export show: the one that was last seen, or one from a file.
_TREE_KINDS = ("grow", "held_out", "prune", "limits", "file")
TREE = Choice("use.tree", "grow", _TREE_KINDS, link="tree", views=SCREENS["use"])
TREE_FILE = Choice("use.file", "")  # its digest
SIMPLIFIED = Choice("use.simplified", 0, Range(0, 1), link="simplified", views=("rules",))
ROW = Choice("use.row", 1, Range(1), of_table=True)
CELLS = Choice("use.cells", "", of_table=True)  # the cells of that row that the user has changed
IMPORTANCE_PART = Choice("use.why", "importance", ("importance", "row", "all"))
EXPLAINED = Choice("use.explained", UNSET, of_table=True)  # the class whose SHAP values are shown
EVALUATED_ON = Choice("use.judges", "", of_table=True)
POSITIVE = Choice("use.positive", UNSET, of_table=True)
THRESHOLD_PERCENT = Choice("use.percent", 0, Range(0, 100), of_table=True)
SHIFTED = Choice("use.shifted", UNSET, of_table=True)
SHIFT = Choice("use.shift", 0, Range(0, 100))
DRIFT_LIMIT = Choice("use.drift_limit", UNSET, Range(5, 50))

COMPARED = Choice("compare.rivals", "id3,cart", link="rivals", views=("beside", "differ"))
MAX_COUNT = 20
# Rows by [class][child]. The default has a pure child, to which the error rate gives no gain.
COUNTS = [
    [Choice(f"compare.count_{k}_{child}", n, Range(0, MAX_COUNT)) for child, n in enumerate(row)]
    for k, row in enumerate([(9, 7), (0, 6)])
]
PERTURBATION = Choice("compare.change", next(iter(CHANGES)), CHANGES)
BLANKED = Choice("compare.blanked", UNSET, of_table=True)
CHANGED_ROW = {name: Choice(f"compare.{name}", UNSET, Range(1), of_table=True) for name in CHANGES}

OWN_COUNTS = Choice("practise.own_counts", False)  # Check answers uses a typed table of counts
TYPED_COUNTS = Choice("practise.counts", "")

MAP_AXES = {axis: Choice(f"beyond.{axis}", UNSET, of_table=True) for axis in ("across", "up")}
FUZZY_COLUMN = Choice("beyond.column", UNSET, of_table=True)
SETS = Choice("beyond.sets", "", of_table=True, link="corners", views=("fuzzy",))
OVERLAP = Choice("beyond.overlap", float(UNSET), Range(0.0, 1.0), link="blend", views=("fuzzy",))


def _of_ensembles(name: str, default: T, allowed: Range, of_table: bool = False) -> Choice[T]:
    return Choice(f"beyond.{name}", default, allowed, of_table, link=name, views=ENSEMBLES)


TREES = _of_ensembles("trees", EnsembleSettings.trees, Range(1, 500))
MAX_FEATURES = _of_ensembles("offered", UNSET, Range(1), of_table=True)
RATE = _of_ensembles("rate", EnsembleSettings.learning_rate, Range(0.01, 1.0))
DEPTH = _of_ensembles("depth", 2, Range(1, 8))  # four leaves fit the panel
HELD_OUT = _of_ensembles("held_out", round(100 * VALIDATION_SHARE), Range(0, 90))
FOLLOWED_ROW = _of_ensembles("row", 1, Range(1), of_table=True)  # by its number in the table
OUTPUT = _of_ensembles("output", 1, Range(1), of_table=True)  # the class whose trees are shown
SHOW_MAPS = _of_ensembles("beside", 0, Range(0, 1))  # 1 for decision regions, 0 for the steps

_ENSEMBLE_CHOICES = (TREES, MAX_FEATURES, RATE, DEPTH, HELD_OUT, FOLLOWED_ROW, OUTPUT, SHOW_MAPS)
LINKED: tuple[Choice[Any], ...] = (
    STRIDE,
    TREE,
    SIMPLIFIED,
    COMPARED,
    SETS,
    OVERLAP,
    *_ENSEMBLE_CHOICES,
)
