"""Every rule, threshold and smallest change is true of the rows, when read as it is printed."""

import math
import random
import re
from dataclasses import replace
from functools import cache
from html import unescape
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from dtree_core import fit, load, read_table, steps
from dtree_core.data.reading.reader import SAMPLES
from dtree_core.draw.panels.rows import split_cell
from dtree_core.draw.player.finished_tree import PathFrames
from dtree_core.explain import rules as printing
from dtree_core.explain.decision_path import explain_node, explain_prediction
from dtree_core.explain.missing_values import rule_notes
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from tests.explain import reader

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KINDS = ["ant", "bee", "cat", "dog", "eel", "fox"]
NUMBERS = {
    "big": lambda rng: round(1_232_400 + rng.uniform(-40, 40), 2),
    "tiny": lambda rng: round(rng.uniform(-9e-5, 9e-5), 9),
    "long": lambda rng: rng.gauss(0, 1),
    "plain": lambda rng: round(rng.uniform(-3, 9), 1),
}
RECIPES = {"bins": {"plain": "frequency:4"}, "ordinal": {"size": reader.ORDER}}
CONVENTIONS = [
    {"algorithm": "id3"},
    {"algorithm": "cart"},
    {"algorithm": "cart", "prune": "pessimistic", "max_depth": 7},
    {"categories": "one-vs-rest", "weight": "w"},
    {"like": "weka"},
    {"like": "sklearn"},
    {"like": "sklearn", "categories": "ordinal"},
    {"like": "rpart", "min_samples_split": 6, "cp": 0.0},
    {"like": "rpart", "min_samples_split": 6, "prune": "pessimistic", "max_depth": 7},
]
CASES = [
    (options | {"gaps": gaps}, regression)
    for options in CONVENTIONS
    for gaps in ("keep", "keep", "drop", "fill")
    for regression in (False, True)
    if not (regression and (options.get("like") == "weka" or "prune" in options))
]
every_case = pytest.mark.parametrize("seed", range(len(CASES)))


def random_row(rng, gaps):
    row = {name: draw(rng) for name, draw in NUMBERS.items()}
    row |= {"kind": rng.choice(KINDS), "size": rng.choice(reader.ORDER)}
    return {name: None if rng.random() < gaps else x for name, x in row.items()}


@cache
def case(seed):
    options, regression = CASES[seed % len(CASES)]
    rng, rows = random.Random(seed), []
    scale = rng.choice([1e-6, 1, 1e6])
    for _ in range(70):
        row = random_row(rng, 0)
        y = (row["big"] > 1_232_401) + (row["tiny"] > 0) + row["long"] / 2 + row["plain"] / 6
        y += KINDS.index(row["kind"]) % 3 - reader.ORDER.index(row["size"]) / 2 + rng.gauss(0, 0.4)
        row = {name: None if rng.random() < 0.12 else x for name, x in row.items()}
        row |= {"w": rng.choice([0.5, 1, 3])} if "weight" in options else {}
        rows.append(row | {"y": y * scale if regression else "ABC"[(y > 1.3) + (y > 2.4)]})
    rows.append(rows[0] | random_row(rng, 1))
    options = {"max_depth": 4} | options | rng.choice([{}, RECIPES])
    options |= rng.choice([{}, {}, {"target_encode": ["kind"]}])
    columns = {"numeric": [n for n in NUMBERS if n not in options.get("bins", ())]}
    return fit(pd.DataFrame(rows), **columns, **options), rows


def counted(model, rows):
    """The rows that the rules say they count, with encoded values as the rows panel shows them."""
    said, data = " ".join(model.rules()), model.tree.data
    shown = [column for column in data.features if "→" in column.name]
    places = {number: place for place, number in enumerate(data.row_numbers.tolist())}
    for number, row in enumerate(rows, 1):
        gaps = [row[name] is None for name in (*NUMBERS, "kind", "size")]
        if any(gaps) and "any missing value were left out" in said:
            continue
        if all(gaps) and "does not count a row that has no value" in said:
            continue
        yield row | {c.name: row["kind"] and c.values[places[number]] for c in shown}


def encoded(row, lines):
    return row | {name: table.get(row["kind"]) for name, table in reader.encodings(lines).items()}


def slack(total, notes):
    """Shares are printed with three digits."""
    return total * 0.005 * notes.count("×") + 1e-9


def predicts(model, row, text):
    (said,) = model.predict(row)
    return said == text if model.classes else reader.rounds_to(said, text)


def near_thresholds(model, seed, exactly):
    """New rows that lie on printed thresholds, or a hair or one more decimal to either side."""
    rng = random.Random(seed)
    cuts = re.findall(rf"({'|'.join(NUMBERS)}) [≤<] (\S*\d)", str(model))
    for _ in range(12):
        row = random_row(rng, 0.15 if exactly else 0)
        for name, text in rng.sample(cuts, len(cuts)):
            x, side = reader.number(text), rng.choice([-1, 0, 1])
            hair = rng.choice([math.ulp(x), 2e-8 * abs(x), 5e-7])
            if rng.random() < 0.5:
                row[name] = x + side * (hair if exactly else reader.last_digit(text) / 10)
        yield row


@every_case
def test_each_rule_finds_the_rows_and_the_outcome_that_it_claims(seed):
    model, rows = case(seed)
    rows, printed = list(counted(model, rows)), list(reader.rules(model.rules()))
    assert len(printed) == model.n_leaves
    for conditions, prediction, rest in printed:
        shares = np.array([reader.share(row, conditions, rest) for row in rows])
        if "No training row" in rest:
            assert not shares.any()
            continue
        support, n, figure = re.match(
            r"Support (\S+)% \((\S+) rows?\), (?:confidence|RMSE) ([\d.]*\d)", rest
        ).groups()
        assert shares.sum() == approx(float(n), abs=slack(shares.sum(), rest) + 5e-4), conditions
        assert 100 * float(n) / len(rows) == approx(float(support), abs=0.051)
        weights = shares * [row.get("w", 1) for row in rows]
        y = np.array([row["y"] for row in rows])
        if model.classes:
            mix = {label: 100 * weights[y == label].sum() / weights.sum() for label in "ABC"}
            assert mix[prediction] == approx(float(figure), abs=0.051 + slack(100, rest))
            assert mix[prediction] == approx(max(mix.values()), abs=slack(100, rest))
        else:
            mean = np.average(y, weights=weights)
            rmse = np.average((y - mean) ** 2, weights=weights) ** 0.5
            close = 0.5001 * reader.last_digit(prediction) + slack(y.std(), rest)
            assert [mean, rmse] == approx([reader.number(prediction), float(figure)], abs=close)


@every_case
def test_each_line_of_the_outline_holds_the_rows_that_it_counts(seed):
    model, rows = case(seed)
    rows = list(counted(model, rows))
    above = [(np.array([row.get("w", 1.0) for row in rows]), "")]
    lines = re.findall(r"^((?:\|   )+)(.+) \[([^\[\]]+)\](?: → .*)?$", str(model), re.MULTILINE)
    assert len(lines) == model.n_nodes - 1
    for bars, text, counts in lines:
        depth, (condition, note) = len(bars) // 4, reader.branch(text)
        weights, notes = above[depth - 1]
        weights = weights * [reader.share(row, [condition], note) for row in rows]
        above[depth:] = [(weights, notes + note)]
        labels = [[label] for label in model.tree.data.classes] or [[row["y"] for row in rows]]
        found = [weights[[row["y"] in own for row in rows]].sum() for own in labels]
        printed = [float(x) for x in re.findall(r"[\d.]+", counts)]
        assert found == approx(printed, abs=slack(weights.sum(), notes + note) + 5e-4), text


@every_case
def test_the_rounded_rules_of_grow_find_their_leafs_rows_too(seed):
    model, rows = case(seed)
    names, rows = Names(model.tree, Translator()), list(counted(model, rows))
    for leaf in model.tree.leaves():
        path, notes = printing.conditions(names, leaf), " ".join(rule_notes(names, leaf))
        n = sum(reader.share(row, path.split(" and ") if path else [], notes) for row in rows)
        assert n == approx(leaf.size, abs=slack(n, notes)), path


def text_rules(lines):
    """The leaves of `export("text")`, each with its branches."""
    path = []
    for bars, text in re.findall(r"^((?:\|   )*)\|--- (.+)$", "\n".join(lines), re.MULTILINE):
        if leaf := re.fullmatch(r"class: (.+)|value: \[(.+)\]", text):
            yield list(path[: len(bars) // 4]), leaf[1] or leaf[2]
        else:
            path[len(bars) // 4 :] = [reader.branch(text)[0]]


@every_case
def test_a_new_row_that_meets_a_printed_rule_gets_its_prediction(seed):
    model, _ = case(seed)
    rules, text = model.rules(), model.export("text").decode().splitlines()
    forms = [(rules, [rule[:2] for rule in reader.rules(rules)]), (text, list(text_rules(text)))]
    if model.tree.algorithm.convention.name in ("sklearn", "weka"):
        del forms[1]  # it has the program's own signs, and is held to the program's own text
    for row in near_thresholds(model, seed, exactly=False):
        for lines, printed in forms:
            own = encoded(row, lines)
            met = [said for path, said in printed if all(reader.meets(own, c) for c in path)]
            assert len(met) == 1 or (not met and model.tree.algorithm.categories == "subsets")
            assert all(predicts(model, row, said) for said in met), (row, met)


def explained(model, row):
    """The headline of each split that a row passes, and its smallest change."""
    tree = model.tree
    raw = [
        replace(c, values=np.array([cell(c, row[c.name])])) for c in model.fitted.template.features
    ]
    names, visits = Names(tree, Translator()).for_new_rows(raw), list(tree.visit(raw))
    shares, prepared = {node: rows.shares[0] for node, rows, _ in visits}, tree.prepared(raw)
    told = [
        explain_node(
            names, prepared, node, shares, split_cell(node.split, prepared, 0), False
        ).headline
        for node in shares
        if node.split
    ]
    ends = [(node, shares[node]) for node, _, ends in visits if ends]
    return told, explain_prediction(names, raw, ends).remarks[0]


def cell(column, value):
    return math.nan if value is None else column.labels.index(value) if column.labels else value


def values_that_meet(condition, row):
    """Some that a reader might try: the bounds themselves, and values near and far."""
    name = reader.column_of(condition)
    tried = KINDS if name == "kind" else reader.ORDER
    if name in NUMBERS:
        texts = re.findall(r"[−-]?\d[\d.]*(?:e[+-]?\d+)?", condition) or ["0"]
        moves = [(reader.number(text), reader.last_digit(text)) for text in texts]
        tried = [x + k * unit for x, unit in moves for k in (-1000, -1, -0.1, 0, 0.1, 1, 1000)]
    return [{name: x} for x in tried if reader.meets(row | {name: x}, condition)]


@every_case
def test_each_sentence_of_a_path_is_true_of_the_row(seed):
    model, _ = case(seed)
    for row in near_thresholds(model, seed, exactly=True):
        for sentence in explained(model, row)[0]:
            name, value = re.match(r"(.+?) is (.+?), (?:so|and|which)", sentence).groups()
            own, filled = row.get(name), model.tree.algorithm.gaps == "fill"
            if value == "missing":
                assert row[name.split()[0]] is None
                continue
            if "which no training row had here" in sentence:
                assert reader.is_label(own, value)
                continue
            if value[0] == "(":  # a bin
                assert reader.is_label(own, value) if own is not None else filled
                own = reader.number(value.split()[1][:-1])
            else:
                value = value if value.isalpha() else reader.number(value)
                assert own == value or (own is None and (filled or "→" in name))
                own = value
            branch = re.search("so it takes “(.+)”", sentence)[1]
            sign = "" if branch[0] in "≤<>≥≠" or branch == "has a value" else "∈ "
            assert reader.meets({name: own}, f"{name} {sign}{branch}"), sentence


@every_case
def test_any_values_that_make_the_smallest_change_give_the_prediction_that_it_names(seed):
    model, _ = case(seed)
    rng = random.Random(seed)
    for row in islice(near_thresholds(model, seed, exactly=True), 5):
        flip = explained(model, row)[1]
        if not (change := re.fullmatch(r"The smallest change .* make it (\S+): (.+)\.", flip)):
            assert len({*model.predict(pd.DataFrame([random_row(rng, 0) for _ in range(30)]))}) == 1
            continue
        conditions = change[2].split(" and ")
        assert not any(reader.meets(row, condition) for condition in conditions), flip
        for _ in range(3):
            changed = dict(row)
            for condition in conditions:
                changed |= rng.choice(values_that_meet(condition, row))
            assert predicts(model, changed, change[1]), (flip, row, changed)
        assert model.predict(changed)[0] != model.predict(row)[0]


@pytest.mark.parametrize("seed", range(0, len(CASES), 3))
def test_a_saved_tree_has_the_same_rules(seed, tmp_path):
    model, _ = case(seed)
    model.save(tmp_path / "tree.json")
    assert load(tmp_path / "tree.json").rules() == model.rules()


def walked(model, row):
    walk = PathFrames(
        model.tree, model.fitted.features(read_table(pd.DataFrame([row]))), Translator()
    )
    window = walk.window("0")
    return unescape(str(window["frames"]) + str(window["scenes"]))


def test_a_threshold_with_many_digits_keeps_them_all():
    model = fit(pd.DataFrame({"income": [1232400.12, 1232403.19], "y": ["low", "high"]}))
    said = walked(model, {"income": 1232401})
    assert "income is 1232401, so it takes “≤ 1232401.655”." in said
    assert "make it high: income > 1232401.655." in said
    assert model.rules()[0].startswith("1. If income ≤ 1232401.655, then y = low.")


def test_a_row_on_scikit_learns_threshold_is_told_the_side_that_it_takes():
    frame = pd.DataFrame({"x": [1.9, 3.0], "y": ["low", "high"]})
    peer = DecisionTreeClassifier().fit(frame[["x"]], frame.y)
    assert peer.predict(pd.DataFrame({"x": [2.45]})) == ["high"]
    assert "x is 2.45, so it takes “≥ 2.45”." in walked(fit(frame, like="sklearn"), {"x": 2.45})


@pytest.mark.parametrize("like", ["rpart", "sklearn", "weka", "textbook"])
def test_a_leaf_on_grow_says_how_passengers_with_no_age_came_there(like):
    table = pd.read_csv(SAMPLES / "titanic.csv").rename(columns={"survived": "y"})
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    for step in steps(table, target="y", like=like, max_depth=5, detail="node"):
        if rule := re.search(r"Rule: if (.+?), then y = \w+\.(.*)", str(step), re.DOTALL):
            n = sum(reader.share(row, rule[1].split(" and "), rule[2]) for row in rows)
            assert n == approx(step.rows, abs=slack(n, rule[2]))
