"""Each option is declared once, and every spelling of the settings follows from that."""

import inspect
import json
import math
import random
from dataclasses import fields, replace

import msgspec
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from dtree_core import Model, Refusal, fit, read_table, steps
from dtree_core.cli import main
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.draw.player.steps import StepFrames
from dtree_core.explain.translator import Translator
from dtree_core.export.saved import dumps, loads
from dtree_core.teaching.manual_growth import ManualGrowth, cut_of, listed_cuts
from dtree_core.training.single_tree import GrownTree
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.option_parsing import read_force, read_sets, write_force, write_sets
from dtree_core.trees.options import DECLARED, Options

TABLES = {name: prepare(read_table(name)) for name in ("golf_numeric", "iris", "regression_10")}
GOLF, IRIS, NUMBERS = TABLES.values()
# pandas counts its columns from 0, so the column named 1 is the second.
COUNTED = pd.DataFrame([[i + 0.5, 9.5 - i, "21"[i % 2], "ab"[i > 4]] for i in range(10)])


def any_value(name, data, rng):
    option = DECLARED[name]
    numeric = [i for i, column in enumerate(data.features) if column.numeric]
    if option.choices:
        return rng.choice(option.choices)
    if option.range:
        least, most = option.range
        if isinstance(least, int):
            return rng.randint(least, least + 4)
        return rng.uniform(least, min(most, 0.4))
    if name == "class_weight":
        return rng.choice(["balanced", tuple(rng.uniform(0.1, 5) for _ in data.classes or "ab")])
    if name == "sets":
        return f"{rng.choice(numeric) + 1}={rng.random()!r},{1 + 80 * rng.random()!r}"
    if name == "force":
        return (ForcedSplit((), rng.choice(numeric), rng.choice([None, 80 * rng.random()])),)
    if name == "xval":
        return ",".join(str(row % 3) for row in range(len(data)))
    if name.endswith("_rows"):
        return rng.choice(["1, 2", "4-6"] if name == "test_rows" else ["3", "8-9", "12"])
    return rng.random() < 0.5


def any_changes(data, rng, most):
    names = rng.sample(list(DECLARED), rng.randint(0, most))
    return {name: any_value(name, data, rng) for name in names}


def any_settings(seed):
    rng = random.Random(seed)
    sample = rng.choice(list(TABLES))
    data = TABLES[sample]
    return sample, data, Options().changed(data, **any_changes(data, rng, 25))


def resolved(options, data):
    return options.pruned_by(options.method).resolve(data)


def through_json(options):
    text = json.dumps(msgspec.to_builtins(options), allow_nan=False)
    return msgspec.convert(json.loads(text), Options)


def test_any_settings_survive_json():
    for seed in range(200):
        _, _, options = any_settings(seed)
        assert through_json(options) == options
        assert hash(through_json(options)) == hash(options)


def test_any_settings_survive_a_link_that_is_applied_part_by_part():
    for seed in range(200):
        _, data, options = any_settings(seed)
        again = Options()
        for name, value in options.given().items():
            option = DECLARED[name]
            again = again.changed(data, **{name: option.read(option.write(value, data))})
        assert replace(again, force=options.force) == options  # forces come back as text
        assert resolved(again, data) == resolved(options, data)


def test_any_settings_survive_the_saved_tree_and_the_command_line(tmp_path):
    grown = 0
    for seed in range(60):
        sample, data, options = any_settings(seed)
        options = options.pruned_by(options.method)
        try:
            model = fit(data, **options.given())
        except Refusal:  # such as a forced split that this tree never reaches
            continue
        grown += 1
        assert loads(dumps(model.fitted)).options == options

        line = ["fit", sample, "-o", str(tmp_path / "tree.json")]
        for name, value in options.given().items():
            flag = name.replace("_", "-")
            if isinstance(value, bool):
                line.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                line += [f"--{flag}", DECLARED[name].write(value, data)]
        assert CliRunner().invoke(main, line, catch_exceptions=False).exit_code == 0
        assert loads((tmp_path / "tree.json").read_bytes()).options == options
    assert grown >= 30


def test_changed_options_always_resolve():
    rng, options = random.Random(0), Options()
    for _ in range(1000):
        meant_for, data = rng.choices(list(TABLES.values()), k=2)
        options = options.changed(data, **any_changes(meant_for, rng, 5))
        resolved(options, data)
        assert options.changed(data) == options


def test_what_needs_classes_lapses_on_a_regression_table():
    weka = Options(like="weka", algorithm="c45", raising=False, purity=0.9, rule="1se", max_depth=2)
    assert weka.changed(NUMBERS) == Options(algorithm="c45", rule="1se", max_depth=2)


def test_another_pruning_methods_options_are_kept():
    options = Options(algorithm="cart", prune="pessimistic", confidence=0.1)
    assert options.changed(IRIS, prune="pre") == replace(options, prune="pre")


def test_forces_lapse_only_when_the_way_of_splitting_changes():
    forced = Options(force=["2"])
    assert forced.changed(IRIS, max_depth=2, algorithm="cart").force == ("2",)
    assert forced.changed(IRIS, criterion="gain").force is None
    assert forced.changed(IRIS, criterion="gain", force=["3"]).force == ("3",)
    assert Options(force=[ForcedSplit((), 3)]).changed(NUMBERS).force is None


def test_without_its_table_only_general_options_are_left():
    own = {"force": "1", "sets": "1=2,3", "test_rows": "1", "validation_rows": [2], "ccp_alpha": 1}
    assert Options(**own, class_weight=[1, 2], seed=2).without_table() == Options(seed=2)
    assert Options(class_weight="balanced").without_table().class_weight == "balanced"
    private = {name for name, option in DECLARED.items() if option.private}
    assert private == {"force", "sets", "test_rows", "validation_rows", "xval"}


def test_class_weights_are_written_exactly_and_by_position():
    weights = {IRIS.classes[1]: 1.2345678}
    assert DECLARED["class_weight"].write(weights, IRIS) == "1,1.2345678,1"


def test_numpy_numbers_become_plain_ones():
    force = ForcedSplit((np.intp(0),), np.intp(1), np.float64(2.5))
    options = Options(max_depth=np.int64(2), cp=np.float64(0.5), force=[force])
    assert through_json(options) == Options(max_depth=2, cp=0.5, force=[ForcedSplit((0,), 1, 2.5)])


@pytest.mark.parametrize("name", [name for name, option in DECLARED.items() if option.range])
def test_a_number_out_of_range_is_refused(name):
    for text in ("9" * 400, "9" * 5000, "-1", "nan", "inf", "", "two"):
        with pytest.raises(Refusal):
            DECLARED[name].read(text)
    with pytest.raises(Refusal, match=f"{name} is too large"):
        fit(IRIS, **{name: 10**400})


def test_a_saved_tree_with_a_huge_limit_opens():
    saved = json.loads(dumps(fit(IRIS, max_depth=1).fitted))
    saved["settings"]["max_depth"] = 2**63 - 1
    assert Model(loads(json.dumps(saved))).n_leaves == 2


def test_the_split_that_parts_gaps_from_values_has_a_finite_cut():
    table = pd.DataFrame({"x": [1.5, 2.5, 3.5, None, None], "y": list("aaabb")})
    data = prepare(read_table(table))
    algorithm = Options(like="sklearn").resolve(data)
    board = ManualGrowth(data, algorithm, []).board
    (split,) = (split for split in listed_cuts(board, 0) if split.threshold == math.inf)
    timeline = Timeline(GrownTree(data, algorithm), algorithm)
    shown = StepFrames(timeline, Translator()).forced_split(
        timeline.step(1, board.alternatives(0).best)
    )
    for force in (ForcedSplit((), 0, cut_of(split)), shown, read_force("x@inf", data)):
        assert math.isfinite(force.cut)
        assert board.find(force).split == split


def test_a_position_is_marked_where_it_would_be_read_as_a_name():
    data = prepare(read_table(COUNTED), categorical=["2"])
    assert (read_force("1", data).column, read_force("#1", data).column) == (1, 0)
    assert write_force(ForcedSplit((0,), 2, (0,)), data) == "0:3@#1"
    assert read_force("0:3@#1", data) == ForcedSplit((0,), 2, (0,))
    assert write_force(ForcedSplit((), 0, 2.5), IRIS) == "1@2.5"
    assert write_sets([(0, (2.0, 3.0))]) == "#1=2.0,3.0"


def test_a_saved_tree_keeps_the_sets_of_counted_columns():
    model = fit(COUNTED, splits="fuzzy", sets={"0": [2, 6]})
    assert loads(dumps(model.fitted)).tree.algorithm.sets == ((0, (2.0, 6.0)),)


def test_sets_may_be_given_for_any_name():
    data = prepare(read_table(COUNTED.rename(columns={1: "dose; mg"})))
    assert read_sets({"dose; mg": [2, 6]}, data) == ((1, (2.0, 6.0)),)
    assert DECLARED["sets"].write({"dose; mg": [2, 6]}, data) == "#2=2.0,6.0"


def test_signatures_show_each_option_with_its_type():
    parameters = inspect.signature(fit).parameters
    assert {field.name for field in fields(Options)} | {"encoding", "bins"} < set(parameters)
    assert str(parameters["max_depth"]) == "max_depth: int | None = None"
    assert parameters["max_depth"].kind is inspect.Parameter.KEYWORD_ONLY
    assert set(inspect.signature(steps).parameters) == {*parameters, "detail"}
    assert str(inspect.signature(read_table).parameters["keep_case"]) == "keep_case: bool = False"
    assert fit(table=read_table(source="iris"), max_depth=1).n_leaves == 2
