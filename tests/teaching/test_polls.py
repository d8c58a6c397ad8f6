"""Questions to a class. The numbers are those of Quinlan's play tennis and Zhou's watermelons."""

import re

import pandas as pd
import pytest

from dtree_core.draw.player.steps import StepFrames
from dtree_core.explain.translator import Translator, catalogue
from dtree_core.teaching.common_mistakes import Mistake
from dtree_core.teaching.poll_menu import PollMenu
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import ForcedSplit
from tests.teaching.support import problem


def menu(table="play_tennis", step=0, masked=False, picks=None, **options):
    timeline = Timeline.of(*problem(table, **{"algorithm": "id3"} | options))
    return PollMenu(StepFrames(timeline, Translator()), str(step), masked, picks or {})


def cast(poll, *answers):
    return [poll.read(answer) for answer in answers]


def test_a_vote_on_the_split_has_scores_only_in_its_results():
    poll = menu().poll("split")
    votes = cast(poll, "0", "0", "2")
    assert [(x.label, x.n_votes, x.score, x.is_right) for x in poll.bars(votes)] == [
        ("Outlook", 2, "", False),
        ("Temperature", 0, "", False),
        ("Humidity", 1, "", False),
        ("Wind", 0, "", False),
    ]
    assert [branch.text for branch in poll.choices[0].branches] == ["3 : 2", "0 : 4", "2 : 3"]
    results = poll.results(votes)
    assert [bar.score for bar in results] == ["0.247", "0.029", "0.152", "0.048"]
    assert [bar.is_right for bar in results] == [True, False, False, False]
    assert cast(poll, "4", "-1", "Outlook") == [None] * 3


def test_once_a_node_is_split_the_question_is_about_the_next_split():
    assert menu(step=5).poll("split").where == "Outlook = Sunny · 5 rows"
    assert menu(step=5, masked=True).poll("split").where == "Root · 14 rows"
    assert menu(step=5, picks={"node": "0"}).poll("split").where == "Root · 14 rows"


def test_the_menu_names_no_node_below_a_split_that_is_still_hidden():
    assert "Outlook = Sunny" in menu(step=5).html()
    for hidden in (menu(step=0), menu(step=4), menu(step=5, masked=True)):
        assert "Outlook = Sunny" not in hidden.html()


def test_every_tied_split_is_right():
    """Under 纹理 = 清晰, 根蒂, 脐部 and 触感 all gain 0.458."""
    results = menu("watermelon_2", step=7).poll("split").results([])
    right = {bar.label: bar.score for bar in results if bar.is_right}
    assert right == dict.fromkeys(["根蒂", "脐部", "触感"], "0.458")


def test_beside_a_gain_ratio_it_is_the_gain_that_is_said_to_be_below_average():
    humidity, wind = menu(algorithm="c45").poll("split").results([])[2:]
    assert (humidity.note, wind.note) == ("", "gain below average")


def test_the_best_split_is_right_though_the_teacher_has_forced_another():
    poll = menu(force=(ForcedSplit((), 3),)).poll("split")
    assert [bar.label for bar in poll.results([]) if bar.is_right] == ["Outlook"]
    assert "Outlook is best, with gain 0.247" in re.sub("<.*?>", "", poll.working)


def test_of_many_features_the_winner_is_offered_in_its_own_place():
    noise = {f"x{i}": list("aaaaaaab") for i in range(12)}
    table = pd.DataFrame(noise | {"x10": list("aaaabbbb"), "y": list("ppppqqqq")})
    labels = [bar.label for bar in menu(table).poll("split").choices]
    assert labels == [*(f"x{i}" for i in range(7)), "x10"]


def test_a_regression_choice_has_each_branchs_mean():
    """Li Hang's example 8.2: the first six rows and the last four have the means 6.24 and 8.91."""
    ys = [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]
    table = pd.DataFrame({"x": [x / 2 for x in range(1, 11)], "z": list("ab" * 5), "y": ys})
    branches = menu(table, algorithm="cart").poll("split").choices[0].branches
    found = [re.fullmatch(r"\((\d) rows, mean (.*)\)", x.text).groups() for x in branches]
    assert [(int(n), round(float(mean), 2)) for n, mean in found] == [(6, 6.24), (4, 8.91)]


def test_numbers_are_charted_as_typed_and_then_grouped_by_mistake():
    poll = menu().poll("number")
    votes = cast(poll, "0.247", "0,247", "0.2467", "0.171", "0.694", "0.2", "7")
    assert [(bar.label, bar.n_votes) for bar in poll.bars(votes)] == [
        ("0.171", 1),
        ("0.2", 1),
        ("0.2467", 1),
        ("0.247", 2),
        ("0.694", 1),
        ("7", 1),
    ]
    assert [(bar.label, bar.n_votes) for bar in poll.results(votes)] == [
        ("Right: 0.247", 3),
        ("Natural log (ln), not log₂", 1),
        ("What is left, not the gain", 1),
        ("Close, or too few digits", 1),
        ("Other numbers", 1),
    ]
    assert cast(poll, "", "<b>hello</b>") == [None, None]


def test_a_chart_of_many_different_numbers_counts_them_all():
    poll = menu().poll("number")
    votes = cast(poll, *(str(n / 1000) for n in range(-300, 1000, 3)))
    for bars in (poll.bars(votes), poll.results(votes)):
        assert len(bars) <= 8
        assert sum(bar.n_votes for bar in bars) == len(votes)


@pytest.mark.parametrize("kind", ["split", "number"])
def test_a_tree_of_one_leaf_has_no_question(kind):
    assert menu(max_depth=0).poll(kind) is None


def test_every_mistake_has_a_short_name():
    assert {f"slip.{mistake}" for mistake in Mistake} <= set(catalogue("en"))
