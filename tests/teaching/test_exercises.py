"""An exercise has one right tree, by a reference that shares no code with its maker."""

from fractions import Fraction

import pytest
from click.testing import CliRunner

from dtree_core import Refusal, exercise, fit, read_table
from dtree_core.cli import main
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.teaching.exercise_themes import themes
from tests.naive import Learner

NUMBERS = [*range(22), "2024310123", "U2021B07"]


def rows(table):
    return table.rows(0, len(table))


@pytest.mark.parametrize("number", NUMBERS)
def test_no_node_has_a_tie(number):
    table = [tuple(Fraction(x) if x.isdigit() else x for x in r) for r in rows(exercise(number))]
    assert len(set(table)) == 12
    for algorithm in ("id3", "c45", "cart"):
        learner = Learner(table, algorithm)
        nodes = list(learner.grow().walk())
        assert 2 <= sum(bool(node.split) for node in nodes) <= 4
        assert fit(f"exercise-{number}", algorithm=algorithm).n_leaves == sum(
            not node.split for node in nodes
        )
        for node in nodes:
            if not node.split:
                assert node.value.count(max(node.value)) == 1
                continue
            splits = [s for c in learner.columns for s in learner.splits(node.rows, c)]
            for best in node.candidates if algorithm == "c45" else [node.split]:
                presets = [s for s in splits if s.column == best.column or algorithm != "c45"]
                assert sum(learner.gain(s) > learner.gain(best) - 0.004 for s in presets) == 1
            if algorithm == "c45":
                average = sum(map(learner.gain, node.candidates)) / len(node.candidates)
                running = [s for s in node.candidates if learner.gain(s) > average - 0.004]
                top = node.split.measures["gain_ratio"]
                assert sum(s.measures["gain_ratio"] > top - 0.004 for s in running) == 1


def test_each_number_has_a_table_of_its_own_and_every_theme_comes_up():
    tables = [exercise(number) for number in NUMBERS]
    assert len({frozenset(rows(table)) for table in tables}) == len(NUMBERS)
    assert len({table.names for table in tables}) == len(themes())


def test_a_number_keeps_its_table_so_that_set_homework_stays_valid():
    assert rows(exercise(11))[:2] == [
        ("Rolling", "Dry", "Light", "8", "Bike"),
        ("Steep", "Dry", "Heavy", "4", "Bus"),
    ]


def test_both_languages_have_the_same_rows():
    for number in NUMBERS:
        en, zh = (prepare(exercise(number, lang=lang)) for lang in ("en", "zh"))
        assert [column.numeric for column in zh.features] == [False, False, False, True]
        for a, b in zip([*en.features, en.target], [*zh.features, zh.target], strict=True):
            assert a.name.isascii() and not b.name.isascii()
            assert a.values.tolist() == b.values.tolist()


def test_an_exercise_has_a_name_wherever_a_table_does():
    assert rows(read_table("exercise-u2021b07")) == rows(exercise(" Ｕ２０２１ b07"))
    assert CliRunner().invoke(main, ["fit", "exercise-7"]).output.strip() == str(fit(exercise(7)))


@pytest.mark.parametrize("number", ["", -1, 1.5, "学号", "9" * 21])
def test_other_numbers_are_refused(number):
    with pytest.raises(Refusal, match="digits and letters"):
        exercise(number)
