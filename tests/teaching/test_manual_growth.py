"""Choosing splits, and what is shown and said along the way, on every kind of table."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.teaching.feedback import feedback_on_split, prompt_for_split, scores_with_choice
from dtree_core.teaching.hints import Hints, questions
from dtree_core.teaching.manual_growth import (
    MAX_CUTS,
    ManualGrowth,
    cut_of,
    listed_cuts,
    rank_choice,
)
from dtree_core.teaching.marking import mark
from dtree_core.teaching.panels import (
    board_panel,
    counts_panel,
    explanation_panel,
    growth_window,
    rows_of,
)
from dtree_core.trees.algorithm import ForcedSplit
from tests.teaching.support import grow, problem

CASES = [
    ("play_tennis", {"algorithm": "id3"}),
    ("watermelon_3", {"algorithm": "c45"}),
    ("watermelon_2_missing", {"algorithm": "cart"}),
    ("watermelon_2_missing", {"like": "weka"}),
    ("watermelon_2_missing", {"like": "sklearn"}),
    ("watermelon_2_missing", {"like": "sklearn", "categories": "ordinal"}),
    ("penguins", {"like": "sklearn", "max_depth": 2}),
    ("penguins", {"like": "rpart"}),
    ("iris", {"like": "weka"}),
    ("iris", {"max_leaf_nodes": 4, "class_weight": "setosa=2", "quantiles": 5}),
    ("restaurant", {"criterion": "error", "order": "level"}),
    ("regression_10", {"max_depth": 2}),
]


def force(board, split):
    return ForcedSplit(board.node.address(), split.column, cut_of(split))


def stood(table, column, cut=None, forces=(), **options):
    data, algorithm = problem(table, **options)
    board = ManualGrowth(data, algorithm, forces).board
    place = [feature.name for feature in data.features].index(column)
    return rank_choice(board, board.find(ForcedSplit((), place, cut)))


def test_a_choice_is_told_how_it_stands():
    assert stood("play_tennis", "Outlook", algorithm="id3") == "best"
    assert stood("play_tennis", "Wind", algorithm="id3") == "beaten"
    assert stood("play_tennis", "Wind", algorithm="c45") == "below_average"
    assert stood("iris", "petal_length", 2.0) == stood("iris", "petal_width", 0.9) == "tied"
    assert stood("iris", "petal_length", 4.0) == "other_cut"
    assert stood("iris", "petal_length", 1.0, min_samples_leaf=5) == "ruled_out"


def test_a_cut_that_ties_on_gain_is_right_though_its_ratio_differs():
    table = pd.DataFrame({"x": range(7), "y": list("AABABBC")})
    stands = {stood(table, "x", cut, algorithm="c45") for cut in (3.5, 5.5)}
    assert stands == {"best", "tied_cut"}


@pytest.mark.parametrize(("table", "options"), CASES, ids=str)
def test_choosing_the_best_every_time_grows_the_algorithms_tree(table, options):
    data, algorithm = problem(table, **options)
    forces = []
    while board := (turn := ManualGrowth(data, algorithm, forces)).board:
        forces.append(force(board, board.ties[0].split))
        assert rank_choice(board, board.find(forces[-1])).right
    tree = grow(table, **options)[1].tree
    assert [n.split for n in turn.tree.root.walk()] == [n.split for n in tree.root.walk()]


@pytest.mark.parametrize(("table", "options"), CASES, ids=str)
def test_any_listed_cut_can_be_chosen_and_is_judged_in_both_languages(table, options):
    data, algorithm = problem(table, **options)
    forces = []
    while len(forces) < 2 and (board := (turn := ManualGrowth(data, algorithm, forces)).board):
        splits = [split for column in board.columns for split in listed_cuts(board, column)]
        choices = [board.find(force(board, split)) for split in splits]
        assert any(rank_choice(board, choice).right for choice in choices)
        for i, choice in enumerate(choices[:: 1 + len(choices) // 8]):
            names = Names(turn.tree, Translator(("en", "zh")[i % 2]))
            scores = scores_with_choice(names, board, choice)
            headline = feedback_on_split(names, scores, choice).headline
            assert headline.startswith("✓") == rank_choice(board, choice).right
            assert scores(choice) in board_panel(names, scores, choice)
            assert growth_window(turn, choice, names.tr)
        forces.append(force(board, splits[-1]))


def test_nothing_sent_before_a_choice_gives_it_away():
    turn = ManualGrowth(*problem("play_tennis", algorithm="id3"), [])
    names, board = Names(turn.tree, Translator()), turn.board
    assert "Outlook" not in json.dumps(growth_window(turn, None, names.tr))
    scores, outlook = scores_with_choice(names, board, None), board.candidates[0]
    said = explanation_panel(names, prompt_for_split(names, scores), board.node)
    shown = said + counts_panel(names, scores, outlook) + rows_of(names, scores, outlook)
    assert not re.search(r"\d\.\d", shown)


@pytest.mark.parametrize(("table", "options"), CASES, ids=str)
def test_the_last_hint_is_an_answer_that_passes_and_none_is_shown_before_a_hint(table, options):
    grown, names = grow(table, "zh" if "like" in options else "en", **options)
    for node in [node for node in names.tree.root.walk() if node.n_candidates][:2]:
        board = grown.boards.at(node)
        for candidate in board.candidates[::2]:
            for question in questions(names, board, candidate).values():
                tutor = Hints(names, board, question)
                stories = [tutor.explain(hints) for hints in range(tutor.n_hints + 1)]
                assert not stories[0].workings and not stories[1].workings
                lengths = [len(explanation.workings[0].lines) for explanation in stories[2:]]
                assert lengths == sorted(set(lengths))
                result = stories[-1].workings[0].lines[-1].terms[-1][-1].text
                assert mark(question, result).right, (question.measure, result, question.answer)
                assert tutor.reply(mark(question, result)).startswith("✓")
                for _, value in question.mistakes():
                    assert tutor.reply(mark(question, f"{value:.5f}"))


def test_a_regressions_sums_are_those_of_its_rows():
    x, y = [1, 2, 3, 4], [1000.5, 1001.25, -3.0, 3.0]
    turn = ManualGrowth(*problem(pd.DataFrame({"x": x, "y": y})), [])
    names, board = Names(turn.tree, Translator()), turn.board
    panel = counts_panel(names, scores_with_choice(names, board, None), board.candidates[0])
    cells = [float(cell) for cell in re.findall(r'<td class="n">(.*?)<', panel)]
    parts = y[:2], y[2:], y
    assert cells == [f for ys in parts for f in (sum(ys), sum(v * v for v in ys), len(ys))]


def test_what_is_sent_does_not_grow_with_the_table_and_text_stays_text():
    rng, n = np.random.default_rng(0), 20_000
    frame = {"<b>": [f"<i>{k}" for k in rng.integers(300, size=n)], "x": rng.random(n)}
    table = pd.DataFrame(frame | {"y": rng.choice(["<u>", "no"], n)})
    for algorithm in ("id3", "cart"):
        turn = ManualGrowth(*problem(table, algorithm=algorithm), [])
        names, board = Names(turn.tree, Translator()), turn.board
        assert all(len(listed_cuts(board, column)) <= MAX_CUTS for column in board.columns)
        for choice in board.candidates:
            scores = scores_with_choice(names, board, choice)
            sent = json.dumps(growth_window(turn, choice, names.tr))
            sent += "".join(f(names, scores, choice) for f in (board_panel, counts_panel, rows_of))
            sent += "".join(
                explanation_panel(names, feedback_on_split(names, scores, choice), board.node)
            )
            assert len(sent) < 60_000
            assert not re.search("<(i>[0-9]|u>|b>[?<])", sent)


def test_a_long_sum_of_squares_is_not_padded_with_zeros():
    y = [7_000_001, 1_000_003, 5.5]
    turn = ManualGrowth(*problem(pd.DataFrame({"x": [1, 2, 3], "y": y})), [])
    names, board = Names(turn.tree, Translator()), turn.board
    panel = counts_panel(names, scores_with_choice(names, board, None), None)
    assert f"{sum(value**2 for value in y):.11e}" in panel
