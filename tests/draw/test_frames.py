"""Every frame and chart can be drawn, in both languages."""

import json
import random
import re

import pytest

from dtree_core import Refusal, fit, read_table
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.draw.charts.pruning import cost_lines, score_chart
from dtree_core.draw.charts.regions import has_map
from dtree_core.draw.panels.rows import rows_panel
from dtree_core.draw.player.steps import StepFrames
from dtree_core.explain.names import Names
from dtree_core.explain.summary import Metric
from dtree_core.explain.translator import Translator
from dtree_core.inspection.pruning_effects import pruning_history
from dtree_core.training.timeline import Timeline
from dtree_core.trees.options import Options
from dtree_core.trees.steps import StepKind
from tests.trees.support import ALGORITHMS, SMALL_SAMPLES

BROKEN = re.compile(r"(?<!\\mathrm)\{[a-z_]+\}|\bnan\b|\binf\b|−0\.0+\b")
LATEX_BRACES = re.compile(r"\{(tabular|lr+)\}|\\bar\{y\}|\\text\{\w+\}")
TWISTS = {
    "gaps": ["drop", "fill"],
    "quantiles": [3],
    "order": ["level"],
    "max_depth": [1, 2],
    "max_leaf_nodes": [3],
    "min_samples_leaf": [1, 2],
    "min_gain": [0.1],
    "test": [0.2],
}


def spread(data, method, rng):
    """Some options that go together."""
    like = rng.choice(Options().offered("like", data))
    options = {"like": like, "prune": method, "folds": 3}
    if like == "textbook":
        options["algorithm"] = rng.choice(ALGORITHMS)
    elif like == "rpart":
        options["min_samples_split"] = 3
    for name in ("criterion", "categories"):
        options[name] = rng.choice(Options(**options).offered(name, data))
    twists = TWISTS | ({"class_weight": ["balanced"], "purity": [0.8]} if data.classes else {})
    return options | {name: rng.choice(twists[name]) for name in rng.sample(list(twists), 2)}


def timeline(data, **options):
    algorithm = Options(**options).resolve(data)
    return Timeline.of(data, algorithm)


def check_frames(line, pruning=False):
    stories = []
    for lang in ("en", "zh"):
        frames, seen = StepFrames(line, Translator(lang), pruning), {}
        while missing := set(map(str, range(frames.first, line.last + 1))) - seen.keys():
            window = frames.window(min(missing, key=int), "candidate")
            sent = json.dumps(window, ensure_ascii=False, allow_nan=False)
            assert not BROKEN.search(LATEX_BRACES.sub("", sent))
            for frame in window["frames"].values():
                (stage,) = frame["stages"]
                for layer in stage["layers"].values():
                    ids = [id for id, *_ in window["scenes"][layer["name"]]["nodes"]]
                    assert stage["node"] in (None, *ids)
            seen |= window["frames"]
        stories.append([seen[key]["slots"]["story"] for key in sorted(seen)])
    for english, chinese in zip(*stories, strict=True):
        assert re.search(r"[一-鿿]", chinese)
        assert sorted(re.findall(r"\d+\.\d+", english)) == sorted(re.findall(r"\d+\.\d+", chinese))
    return frames


@pytest.mark.parametrize("sample", SMALL_SAMPLES)
def test_every_frame_renders_in_both_languages(sample):
    data, rng = prepare(read_table(sample)), random.Random(sample)
    for method in Options().offered("prune", data):
        for _ in range(5):
            try:
                line = timeline(data, **spread(data, method, rng))
                break
            except Refusal:  # too few rows are left
                continue
        else:
            pytest.fail(f"no options gave a tree for {method}")
        frames = check_frames(line, pruning=method not in ("none", "pessimistic"))
        if has_map(data):
            assert frames.region_map(line.step(line.last)).data


def test_a_raised_branch_is_shown_as_the_winning_side():
    line = timeline(prepare(read_table("penguins"), target="island"), like="weka")
    frames = check_frames(line, pruning=True)
    key = str(next(step.number for step in line.pruning_steps if step.kind is StepKind.RAISE))
    assert "✓ 提升" in frames.window(key, "candidate")["frames"][key]["slots"]["sides"]


@pytest.mark.parametrize("method", ["none", "pessimistic", "cost-complexity"])
@pytest.mark.parametrize("sample", ["study_hours", "play_tennis"])
def test_a_chart_names_its_rows_and_has_no_accuracy_above_100_percent(sample, method):
    data, tr = prepare(read_table(sample)), Translator()
    line = timeline(data, prune=method)
    run, measure = pruning_history(line), Metric.of(data, line.training.algorithm, tr)
    figure = score_chart(run.leaves, "", run.losses, run.curve, None, tr, measure)
    assert figure.layout.showlegend
    assert "Training" in [trace.name for trace in figure.data]
    low, high = figure.layout.yaxis.range
    assert low < 1 < high < 1.1


def test_the_envelope_of_the_cost_lines_is_their_lowest_point():
    path = timeline(prepare(read_table("iris")), prune="cost-complexity").training.alpha_path.stages
    for now in range(len(path)):
        envelope = cost_lines(path, now, Translator()).data[-1]
        lowest = [min(tree.cost + alpha * tree.leaves for tree in path) for alpha in envelope.x]
        assert list(envelope.y) == pytest.approx(lowest)


def test_an_accuracy_by_weight_is_called_so():
    data = prepare(read_table("play_tennis"))
    algorithm = Options(class_weight="balanced").resolve(data)
    assert Metric.of(data, algorithm, Translator()).name == "weighted accuracy"


def test_the_rows_panel_of_a_wide_table_keeps_the_columns_of_the_path_and_counts_the_rest():
    tree = fit("diabetes", max_depth=3).tree
    for node, rows, _ in tree.visit(tree.data.features):
        panel = rows_panel(Names(tree, Translator()), node, rows, None)
        for above in node.path()[:-1]:
            assert f">{tree.data.features[above.split.column].name}</th>" in panel
        assert "8 of 10 features" in panel
