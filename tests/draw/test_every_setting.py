"""Any mix of the settings that the app offers gives a tree whose steps can be drawn."""

import random

import pytest

from dtree_core.draw.frames import Frames, Reach
from dtree_core.draw.regions import has_map
from dtree_core.draw.slides import Rules, Walk
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.workspace import KeptTable, Workspace

TABLES = [
    "watermelon_3",
    "watermelon_2_missing",
    "golf_numeric",
    "regression_10",
    "study_sleep",
    "tax_cheat",
]
CHOSEN = [
    "algorithm",
    "like",
    "criterion",
    "categories",
    "gaps",
    "order",
    "splits",
    "prune",
    "cost",
    "rule",
]
TYPED = {
    "max_depth": [0, 1, 3],
    "min_samples_split": [2, 6],
    "min_samples_leaf": [1, 3],
    "max_leaf_nodes": [2, 4],
    "min_gain": [0.1],
    "purity": [0.8],
    "quantiles": [2, 4],
    "class_weight": ["balanced"],
    "overlap": [0.0, 1.0],
    "member": [1, 2],
    "test": [0.2],
}


@pytest.mark.parametrize("seed", range(80))
def test_any_mix_of_settings_works(seed):
    choose = random.Random(seed)
    me = Session(
        Workspace.first(choose.choice(["en", "zh"]), KeptTable.of_sample(choose.choice(TABLES)))
    )
    for name in choose.choices([*CHOSEN, *CHOSEN, *TYPED], k=10):
        me.set(**{name: choose.choice(TYPED.get(name) or me.options.offered(name, me.data))})
    algorithm = (trees.pruning if seed % 2 else trees.growing)(me.options).resolve(me.data)
    timeline = trees.timeline(me.problem, algorithm)
    frames, tree = Frames(timeline, me.words), timeline.learning.draft.tree()
    for number in {0, 1, timeline.last, *choose.choices(range(timeline.last), k=3)}:
        frame = frames.window(str(number), "candidate", Reach.HERE)["frames"][str(number)]
        assert "headline" in frame["slots"]["story"]
    if has_map(tree.data):
        assert frames.region_map(timeline.step(1)).data
    row = [column.take([0]) for column in me.data.features]
    assert Walk(tree, row, me.words).window("0")["frames"]
    assert len(Rules(tree, me.words).window("0")["frames"]) == len(tree.leaves())
