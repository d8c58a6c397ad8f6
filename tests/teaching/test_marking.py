"""Right answers pass however they were rounded or typed, and each slip is named."""

import math
import random
from functools import partial

import pandas as pd
import pytest

from dtree_core.teaching.hints import questions
from dtree_core.teaching.marking import mark
from dtree_core.teaching.typed_numbers import readings
from tests.teaching.support import after, asked, entropy, gini, grow, plain_mean

OUTLOOK = [(3, 2), (0, 4), (2, 3)]
GAIN = entropy((5, 9)) - after(OUTLOOK)
INFO = entropy((5, 4, 5))
SUNNY_WIND = [(2, 1), (1, 1)]
COLOUR = [(4, 2), (2, 2), (0, 4)]  # of the 14 melons out of 17 whose colour is known
ROOT = ("play_tennis", "Outlook")
SUNNY = ("play_tennis", "Wind", (0,))
GAPS = ("watermelon_2_missing", "色泽")


@pytest.mark.parametrize(
    ("place", "measure", "value", "mistake"),
    [
        (ROOT, "node-entropy", entropy((5, 9), math.e), "natural_log"),
        (ROOT, "node-entropy", entropy((5, 9), 10), "common_log"),
        (ROOT, "node-entropy", -entropy((5, 9)), "sign"),
        (ROOT, "node-gini", (5 / 14) ** 2 + (9 / 14) ** 2, "squares"),
        (ROOT, "branch-0", entropy((3, 2), over=14), "whole_table"),
        (ROOT, "gain", GAIN * math.log(2), "natural_log"),
        (ROOT, "gain", GAIN * math.log(2, 10), "common_log"),
        (ROOT, "gain", entropy((5, 9)) - plain_mean(OUTLOOK), "unweighted"),
        (ROOT, "gain", after(OUTLOOK), "after_as_gain"),
        (ROOT, "gain", entropy((5, 9)), "before"),
        (ROOT, "entropy", plain_mean(OUTLOOK), "unweighted"),
        (ROOT, "split_info", entropy((5, 4, 5), math.e), "natural_log"),
        (ROOT, "gain_ratio", GAIN, "gain_as_ratio"),
        (ROOT, "gain_ratio", INFO / GAIN, "upside_down"),
        (ROOT, "gain_ratio", GAIN / entropy((5, 4, 5), 10), "common_log"),
        (ROOT, "gain_ratio", after(OUTLOOK) / INFO, "after_as_gain"),
        (ROOT, "gini", plain_mean(OUTLOOK, gini), "unweighted"),
        (ROOT, "gini", gini((5, 9)) - after(OUTLOOK, gini), "gain_as_after"),
        (ROOT, "gini_gain", after(OUTLOOK, gini), "after_as_gain"),
        (ROOT, "gini_gain", gini((5, 9)), "before"),
        (SUNNY, "node-entropy", entropy((3, 2), over=14), "whole_table"),
        (SUNNY, "node-gini", 1 - (3 / 14) ** 2 - (2 / 14) ** 2, "whole_table"),
        (SUNNY, "gain", entropy((3, 2)) - after(SUNNY_WIND, over=14), "whole_table"),
        (SUNNY, "gini", after(SUNNY_WIND, gini, over=14), "whole_table"),
        (SUNNY, "split_info", entropy((3, 2), over=14), "whole_table"),
        (GAPS, "gain", entropy((6, 8)) - after(COLOUR), "no_rho"),
        (GAPS, "gini_gain", gini((6, 8)) - after(COLOUR, gini), "no_rho"),
        (GAPS, "gain_ratio", (entropy((6, 8)) - after(COLOUR)) / entropy((6, 4, 4)), "no_rho"),
    ],
)
def test_each_slip_is_named(place, measure, value, mistake):
    question = asked(*place)[measure]
    for digits in (3, 4, 8):
        assert mark(question, f"{value:.{digits}f}") == ("mistake", (mistake,))


@pytest.mark.parametrize(
    ("place", "measure", "typed", "outcome"),
    [
        (ROOT, "gain", "0.247", "right"),
        (ROOT, "gain", "0.25", "right"),
        (ROOT, "gain", "0.246", "rounded"),  # as Mitchell prints it
        (ROOT, "gain", "0.2464", "rounded"),
        (ROOT, "gain", "0.245", "close"),
        (ROOT, "gain", "0.24", "close"),
        (ROOT, "gain", "1/4", "close"),
        (ROOT, "gain", "0.2", "coarse"),
        (ROOT, "gain", "0", "coarse"),
        (ROOT, "gain", "0.5", "wrong"),
        (ROOT, "gain_ratio", "0.157", "rounded"),
        (ROOT, "gain_ratio", "0.246/1.577", "rounded"),
        (ROOT, "split_info", "1,577", "right"),
        (ROOT, "node-entropy", "1", "coarse"),
        (ROOT, "node-gini", "45/98", "right"),
        (ROOT, "node-gini", "23/50", "close"),
        (ROOT, "branch-1", "0", "right"),
        (SUNNY, "gain", "0.02", "right"),
        (SUNNY, "gain", "0.018", "close"),
        (("watermelon_2", "色泽"), "gain", "0.109", "rounded"),  # as Zhou prints these
        (("watermelon_2", "触感"), "gain", "0.006", "right"),
        (("watermelon_2", "触感"), "gain", "0.007", "rounded"),  # 0.998 − 0.991
        (("watermelon_2", "触感"), "gain", "0.008", "wrong"),
        (("watermelon_2", "触感"), "gain", "0.01", "coarse"),
        (GAPS, "gain", "0.252", "right"),
        (("regression_10", "x"), "sse", "3.36", "right"),
        (("regression_10", "x"), "sse", "3", "coarse"),
        (("regression_10", "x"), "sse", "0.336", "mistake"),
    ],
)
def test_rounding_is_allowed_for_but_too_few_digits_do_not_pass(place, measure, typed, outcome):
    assert mark(asked(*place)[measure], typed).outcome == outcome


@pytest.mark.parametrize(
    "typed",
    [
        "０．２５",
        "0。25",
        "0,25",
        " 0. 250 ",
        ".25",
        "25%",
        "２５，０ ％",
        "1/4",
        "1 ÷ 4",
        "¼",
        "≈0.25 bits",
    ],
)
def test_a_number_is_read_as_people_type_it(typed):
    assert [reading.value for reading in readings(typed)] == [0.25]


@pytest.mark.parametrize("typed", ["", "nan", "inf", "1/0", "1/2/3", "0.1.2", "1e999", "9" * 400])
def test_anything_else_is_not_read(typed):
    assert mark(asked(*ROOT)["gain"], typed).outcome == "unreadable"


def test_a_comma_may_group_thousands():
    assert {reading.value for reading in readings("1,250")} == {1.25, 1250}
    assert readings("1,250.5") == readings("1.250,5") == readings("1250.5")


def test_the_mdl_correction_forgotten_is_named():
    question = asked("iris", "petal_length", algorithm="c45", like="weka")["gain"]
    bare = math.log(3, 2) - after([(50, 0, 0), (0, 50, 50)])
    assert "no_mdl" in mark(question, f"{bare:.3f}").mistakes


def random_questions(seed):
    """Of each candidate near the top of a random tree with gaps, with its branches' counts."""
    rng = random.Random(seed)
    columns = {"a": ["p", "q", "r"], "b": ["u", "v", "u", "v", None], "c": list("efgh"), "y": "AB"}
    n = rng.randint(12, 60)
    table = pd.DataFrame({name: rng.choices(values, k=n) for name, values in columns.items()})
    grown, names = grow(table, algorithm="id3", max_depth=2)
    for node in names.tree.root.walk():
        for candidate in grown.boards.at(node).candidates if node.n_candidates else ():
            branches = [counts for counts in candidate.tally.T.tolist() if sum(counts)]
            yield questions(names, grown.boards.at(node), candidate), branches, node.weight, n


@pytest.mark.parametrize("seed", range(18))
def test_on_random_tables_no_slip_passes_and_no_right_answer_fails(seed):
    for asks, branches, weight, n in random_questions(seed):
        known = [sum(counts) for counts in zip(*branches, strict=True)]
        rho = sum(known) / weight
        for measure, impurity in (("gain", entropy), ("gini_gain", gini)):
            question, before, left = asks[measure], impurity(known), after(branches, impurity)
            right = rho * (before - left)
            assert mark(question, f"{right:.12f}").right
            by_hand = after(branches, lambda counts, of=impurity: round(of(counts), 3))
            by_hand = rho * (round(before, 3) - round(by_hand, 3))
            marked = mark(question, f"{by_hand:.3f}")
            slipped = [x for _, x in question.mistakes() if abs(x - right) > 1e-9]
            assert marked.right or (
                marked.outcome in ("close", "coarse")
                and any(abs(x - round(by_hand, 3)) <= 0.0015 for x in slipped)
            )

            mistakes = {
                "unweighted": rho * (before - plain_mean(branches, impurity)),
                "after_as_gain": left,
                "no_rho": before - left,
            }
            if question.node.parent:
                mistakes["whole_table"] = rho * (before - after(branches, impurity, over=n))
            for mistake, base in {"natural_log": math.e, "common_log": 10}.items():
                if impurity is entropy:
                    other = partial(entropy, base=base)
                    mistakes[mistake] = rho * (other(known) - after(branches, other))
            for mistake, value in mistakes.items():
                for digits in range(7) if abs(value - right) > 1e-8 else ():
                    typed = f"{value:.{digits}f}"
                    alike = abs(float(typed) - right) <= 0.5001 * 10 ** -max(digits, 3)
                    assert alike or not mark(question, typed).right
                if abs(value - right) > 0.003 and abs(value) > 0.001:
                    assert mistake in mark(question, f"{value:.4f}").mistakes
