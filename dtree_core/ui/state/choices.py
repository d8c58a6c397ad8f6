"""What each screen keeps for itself. None of it is a setting of the tree."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dtree_core.data.declarations import Range
from dtree_core.evaluation.tuning import LIMITS, SEARCHED
from dtree_core.inspection.instability import CHANGES
from dtree_core.training.timeline import STRIDES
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
MANY = ("forest", "boosting")
UNSET = -1  # for a place or a number whose default depends on the table


@dataclass(frozen=True)
class Choice(Generic[T]):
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
# The views that are stepped through. A forest's member is stepped on Grow, apart from Grow's tree.
STEP = {
    view: Choice(f"step.{view}", "0", of_table=True)
    for view in ("grow", "member", "steps", "rules", "beside", *MANY)
}

COLUMN = Choice("data.column", UNSET, of_table=True)
PAGE = Choice("data.page", 1, Range(1), of_table=True)
EDITING = Choice("data.editing", False)

STRIDE = Choice("grow.stride", "candidate", STRIDES, link="by", views=("grow",))

CHART = Choice("prune.chart", "leaves")
LIMIT = Choice("prune.limit", "max_depth", LIMITS)
LIMIT_VALUE = {name: Choice(f"prune.{name}", float(UNSET), of_table=True) for name in LIMITS}
SEARCH_AXES = (
    Choice("prune.across", "max_depth", SEARCHED),
    Choice("prune.up", "min_samples_leaf", SEARCHED),
)
RANDOM_SEARCH = Choice("prune.random", False)

# What Use and exports are about: the tree that was last seen, or one from a file.
TREE = Choice(
    "use.tree", "grow", ("grow", "prune", "limits", "file"), False, "tree", SCREENS["use"]
)
TREE_FILE = Choice("use.file", "")  # its digest
ROW = Choice("use.row", 1, Range(1), of_table=True)
CELLS = Choice("use.cells", "", of_table=True)  # those of that row that have been changed
WHY = Choice("use.why", "importance", ("importance", "row", "all"))
EXPLAINED = Choice("use.explained", UNSET, of_table=True)
JUDGES = Choice("use.judges", "", of_table=True)
POSITIVE = Choice("use.positive", UNSET, of_table=True)
PERCENT = Choice("use.percent", 0, Range(0, 100), of_table=True)
SHIFTED = Choice("use.shifted", UNSET, of_table=True)
SHIFT = Choice("use.shift", 0, Range(0, 100))
DRIFT_LIMIT = Choice("use.drift_limit", UNSET, Range(5, 50))

RIVALS = Choice("compare.rivals", "c45,weka", link="rivals", views=("beside", "differ"))
MOST_COUNT = 20
# [class][child]: to begin with a pure child, which error takes no notice of.
COUNTS = [
    [
        Choice(f"compare.count_{k}_{child}", n, Range(0, MOST_COUNT))
        for child, n in enumerate(counts)
    ]
    for k, counts in enumerate([(9, 7), (0, 6)])
]
CHANGE = Choice("compare.change", next(iter(CHANGES)), CHANGES)
BLANKED = Choice("compare.blanked", UNSET, of_table=True)
CHANGED_ROW = {name: Choice(f"compare.{name}", UNSET, Range(1), True) for name in CHANGES}

MAP_AXES = (
    Choice("beyond.across", UNSET, of_table=True),
    Choice("beyond.up", UNSET, of_table=True),
)
FUZZY_COLUMN = Choice("beyond.column", UNSET, of_table=True)
SETS = Choice("beyond.sets", "", of_table=True, link="corners", views=("fuzzy",))
OVERLAP = Choice("beyond.overlap", float(UNSET), Range(0.0, 1.0), link="blend", views=("fuzzy",))
TREES = Choice("beyond.trees", EnsembleSettings.trees, Range(1, 500), link="trees", views=MANY)
OFFERED = Choice("beyond.offered", UNSET, Range(1), True, "offered", MANY)  # columns a node
RATE = Choice(
    "beyond.rate", EnsembleSettings.learning_rate, Range(0.01, 1.0), link="rate", views=MANY
)
DEPTH = Choice(
    "beyond.depth", 2, Range(1, 8), link="depth", views=MANY
)  # four leaves fit the panel
HELD_OUT = Choice(
    "beyond.held_out", round(100 * VALIDATION_SHARE), Range(0, 90), link="held_out", views=MANY
)
FOLLOWED = Choice("beyond.row", 1, Range(1), True, "row", MANY)  # by its number in the table
OUTPUT = Choice("beyond.output", 1, Range(1), True, "output", MANY)  # whose class's trees are shown
MAPS = Choice("beyond.beside", 0, Range(0, 1), link="beside", views=MANY)  # in place of the steps

LINKED: tuple[Choice[Any], ...] = (
    *(STRIDE, TREE, RIVALS, SETS, OVERLAP),
    *(TREES, OFFERED, RATE, DEPTH, HELD_OUT, FOLLOWED, OUTPUT, MAPS),
)
