"""Any mix of the settings that the app offers gives a tree whose steps can be drawn."""

import random

import pytest

from dtree_core.draw.charts.regions import has_map
from dtree_core.draw.player.finished_tree import PathFrames, RuleFrames
from dtree_core.draw.player.source import Reach
from dtree_core.draw.player.steps import StepFrames
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable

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
    visitor = Session(
        Workspace.first(
            choose.choice(["en", "zh"]), WorkspaceTable.of_sample(choose.choice(TABLES))
        )
    )
    for name in choose.choices([*CHOSEN, *CHOSEN, *TYPED], k=10):
        visitor.set(
            **{name: choose.choice(TYPED.get(name) or visitor.options.offered(name, visitor.data))}
        )
    algorithm = (trees.pruning_options if seed % 2 else trees.growth_options)(
        visitor.options
    ).resolve(visitor.data)
    timeline = trees.timeline(visitor.problem, algorithm)
    frames, tree = StepFrames(timeline, visitor.tr), timeline.training.pruned.tree()
    for number in {0, 1, timeline.last, *choose.choices(range(timeline.last), k=3)}:
        frame = frames.window(str(number), "candidate", Reach.HERE)["frames"][str(number)]
        assert "headline" in frame["slots"]["story"]
    if has_map(tree.data):
        assert frames.region_map(timeline.step(1)).data
    row = [column.take([0]) for column in visitor.data.features]
    assert PathFrames(tree, row, visitor.tr).window("0")["frames"]
    assert len(RuleFrames(tree, visitor.tr).window("0")["frames"]) == len(tree.leaves())
