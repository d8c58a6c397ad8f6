"""Exercises: a table generated from any number, with one right tree for each algorithm."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.samples import Sample, samples
from dtree_core.data.table import Table
from dtree_core.teaching.exercise_themes import ROWS, GeneratedTable, below, generate_table, themes
from dtree_core.teaching.ties import n_splits, near_tie
from dtree_core.trees.algorithm import ALGORITHMS, Algorithm
from dtree_core.trees.driver import TreeBuilder

PREFIX = "exercise-"
LONGEST = 20
NUMBER = rf"[0-9A-Z]{{1,{LONGEST}}}"
SPLITS = range(2, 5)  # enough to recurse, and few enough to do by hand


@dataclass(frozen=True, eq=False)
class Exercise(Sample):
    generated: GeneratedTable

    def table(self, english: bool = False) -> Table:
        return replace(self.generated.table(english), title=self.title["en" if english else "zh"])


def _is_suitable(data: Dataset, algorithm: Algorithm) -> bool:
    builder = TreeBuilder.of(data, algorithm)
    return n_splits(builder) in SPLITS and near_tie(builder) is None


@lru_cache(maxsize=512)
def _exercise(number: str) -> Exercise:
    random = Random(number)
    theme = list(themes().values())[below(random, len(themes()))]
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
