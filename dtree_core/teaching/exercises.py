"""Exercises: a table generated from any number, with one right tree for each algorithm."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from random import Random

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.samples import Sample, samples
from dtree_core.data.table import Table
from dtree_core.teaching.exercise_themes import ROWS, GeneratedTable, below, generate_table, themes
from dtree_core.trees.algorithm import ALGORITHMS, Algorithm
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.scoreboard import Scoreboard, Scoreboards
from dtree_core.trees.steps import Detail, StepKind

PREFIX = "exercise-"
LONGEST = 20
NUMBER = rf"[0-9A-Z]{{1,{LONGEST}}}"
MARGIN = 0.005  # what decides must be this far ahead, so that working to three decimals finds it
SPLITS = range(2, 5)  # enough to recurse, and few enough to do by hand


@dataclass(frozen=True, eq=False)
class Exercise(Sample):
    generated: GeneratedTable

    def table(self, english: bool = False) -> Table:
        return self.generated.table(english)


def _has_clear_winner(scores: Floats) -> bool:
    return len(scores) < 2 or bool(np.diff(np.sort(scores))[-1] >= MARGIN)


def _is_clear_cut(board: Scoreboard, algorithm: Algorithm) -> bool:
    """Whether neither rounding nor a rule for ties could change a node's split."""
    feature_scores = board.feature_scores
    if not _has_clear_winner(feature_scores.score[feature_scores.eligible]):
        return False
    places = [board.columns.index(feature_scores.winner)]
    if feature_scores.average is not None and len(board.columns) > 1:
        if (
            np.abs(feature_scores.gain[feature_scores.allowed] - feature_scores.average).min()
            < MARGIN
        ):
            return False
        places = list(range(len(board.columns)))  # equal gains can have different ratios
    gain = "gini_gain" if algorithm.criterion.name == "gini" else "gain"
    return all(_has_clear_winner(board.alternatives(place).measures[gain]) for place in places)


def _is_suitable(data: Dataset, algorithm: Algorithm) -> bool:
    builder, splits = TreeBuilder.of(data, algorithm), 0
    boards = Scoreboards(builder.tree, builder.table)
    for step in builder.steps(Detail.NODE):
        if step.kind is StepKind.LEAF and not _has_clear_winner(step.node.prediction_node.tally):
            return False
        if step.kind is StepKind.SPLIT:
            splits += 1
            if splits > SPLITS[-1] or not _is_clear_cut(boards.at(step.node), algorithm):
                return False
    return splits in SPLITS


@lru_cache(maxsize=512)
def _exercise(number: str) -> Exercise:
    random = Random(number)
    theme = themes()[below(random, len(themes()))]
    while True:
        generated = generate_table(theme, random)
        n_values = [len(set(cells)) for cells in zip(*generated.rows, strict=True)]
        if n_values != [len(values) for values in theme.values()]:
            continue
        data = prepare(generated.table(english=True))
        if all(_is_suitable(data, algorithm) for algorithm in ALGORITHMS.values()):
            title = {"en": f"Exercise {number}", "zh": f"练习题 {number}"}
            credit = {"en": "Made up from its number.", "zh": "由编号生成的虚构数据。"}
            return Exercise(PREFIX + number, ROWS, title, credit, {}, generated)


def exercise(number: int | str) -> Exercise:
    """The exercise of a number, which may have letters, as student IDs do."""
    tidy = "".join(unicodedata.normalize("NFKC", str(number)).upper().split())
    if not re.fullmatch(NUMBER, tidy):
        raise Refusal("exercise.refused", most=LONGEST)
    return _exercise(tidy)


def is_exercise(name: str) -> bool:
    return bool(re.fullmatch(PREFIX + NUMBER, name, re.IGNORECASE | re.ASCII))


def is_sample(name: str) -> bool:
    return name in samples() or is_exercise(name)


def sample(name: str) -> Sample:
    """A table from the catalogue, or an exercise such as `exercise-42`."""
    return exercise(name[len(PREFIX) :]) if is_exercise(name) else samples()[name]
