"""One student's questions, with their right answers.

An answer file is a form: the text of each box, by the box's name.

| Box | Holds |
| --- | --- |
| `impurity`; `2.gain` | A number: of the root; a measure of feature 2 |
| `2.cut` | That feature's best threshold, or the place of its best subset in `subsets` |
| `winner`, `prediction` | The place of a feature, and of a class |
| `tree`, `tree.0`, `tree.0.1` | A node, by its branches: `leaf:CLASS` or `split:FEATURE[:SUBSET]` |
| `tree.0.cut` | That node's threshold |
| `pruning.kept`, `pruning.cut`, `pruning.verdict` | Two counts of errors, and `keep` or `cut` |
"""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

import numpy as np

from dtree_core.data.dataset import Dataset, Ints
from dtree_core.explain.names import Names
from dtree_core.explain.scores import AFTER, GAIN
from dtree_core.explain.translator import Translator
from dtree_core.homework.class_set import ClassSet, Student, dataset
from dtree_core.homework.drawn_tree import (
    DrawnNode,
    PruningTrial,
    divide,
    drawn_tree,
    is_same_split,
    pruning_trial,
)
from dtree_core.teaching.common_mistakes import Question
from dtree_core.teaching.typed_numbers import readings
from dtree_core.trees.algorithm import ALGORITHMS, Categories
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.scoreboard import Candidate, Scoreboards
from dtree_core.trees.splits import BySubset, ByThreshold, ByValue, Split

Form = Mapping[str, str]


class Sheet:
    def __init__(self, class_set: ClassSet, student: Student) -> None:
        self.set, self.student, self.variant = class_set, student, student.variant
        self.data = dataset(class_set.columns, student.variant.rows)
        self.algorithm = ALGORITHMS[class_set.algorithm]
        builder = TreeBuilder.of(self.data, self.algorithm)
        self.tree = builder.finish()
        self.board = Scoreboards(self.tree, builder.table).at(self.tree.root)
        self.root = drawn_tree(self.tree)
        self.names = Names(self.tree, Translator(class_set.lang))
        self.winner = self.board.feature_scores.winner

        self.impurity = self.algorithm.criterion.impurity
        self.after, self.gain = AFTER[self.impurity], GAIN[self.impurity]
        self.measures = [self.after, self.gain]  # that are asked of each feature
        if self.algorithm.criterion.ratio:
            self.measures += ["split_info", "gain_ratio"]

    def question(self, column: int, measure: str) -> Question:
        """About a feature's best split of the root."""
        return Question(self.tree.root, self.board.candidates[column], measure)

    @property
    def impurity_question(self) -> Question:
        return Question(self.tree.root, self.board.candidates[0], self.impurity)

    @cached_property
    def new_row(self) -> Dataset:
        return dataset(self.set.columns, [self.variant.new_row] if self.variant.new_row else [])

    @cached_property
    def validation(self) -> Dataset:
        return dataset(self.set.columns, self.variant.validation)

    def prediction(self, root: DrawnNode) -> int | None:
        return root.paths(self.new_row)[0][-1].label

    def trial(self, root: DrawnNode) -> PruningTrial | None:
        return pruning_trial(root.paths(self.validation), self.validation.class_codes, self.data)

    @cached_property
    def right_prediction(self) -> int:
        label = self.prediction(self.root)
        assert label is not None
        return label

    @cached_property
    def right_trial(self) -> PruningTrial:
        trial = self.trial(self.root)
        assert trial
        return trial

    def subsets(self, column: int) -> list[Split]:
        """Every split of a column of categories, in an order that tells nothing of the best."""
        codes = range(len(self.data.features[column].labels or ()))
        if self.algorithm.categories is Categories.VALUES:
            return [ByValue(column, len(codes))]
        return [
            BySubset(column, (group, tuple(code for code in codes if code not in group)))
            for size in range(1, len(codes) // 2 + 1)
            for group in combinations(codes, size)
            if 2 * size < len(codes) or 0 in group
        ]

    def has_cut(self, column: int) -> bool:
        """Whether a feature can be split in more than one way."""
        return self.data.features[column].numeric or len(self.subsets(column)) > 1

    def read_split(self, column: int, cut: str) -> Split | None:
        """The split that a typed threshold, or a subset's place, stands for."""
        feature = self.data.features[column]
        if not feature.numeric:
            by_place = {str(place): split for place, split in enumerate(self.subsets(column))}
            return by_place.get(cut or "0") if cut or len(by_place) == 1 else None
        low, high = feature.values.min(), feature.values.max()
        typed = [x.value for x in readings(cut.strip().lstrip("<=≤＜")) if low <= x.value < high]
        if not typed:
            return None
        threshold = typed[0]
        return ByThreshold(column, threshold, limit=threshold, below=threshold, above=threshold)

    def candidate_for(self, split: Split) -> Candidate | None:
        """The root's candidate that divides the rows as a student's split does."""
        cuts = self.board.alternatives(split.column)
        candidates = (cuts[part] for part in range(len(cuts)))
        rows = self.root.rows
        return next((c for c in candidates if is_same_split(c.split, split, self.data, rows)), None)

    def _best_split(self, column: int, rows: Ints) -> Split | None:
        if not len(rows):
            return None
        builder = TreeBuilder.of(self.data.take(rows), self.algorithm)
        tree = builder.finish()
        candidates = Scoreboards(tree, builder.table).at(tree.root).candidates
        return next((own.split for own in candidates if own.split.column == column), None)

    def read_tree(self, form: Form) -> DrawnNode:
        """A student's tree. A split that cannot be read, or that divides nothing, is a blank."""
        labels = {f"leaf:{label}": label for label in range(len(self.data.classes))}
        columns = {str(column): column for column in range(len(self.data.features))}

        def node(box: str, rows: Ints) -> DrawnNode:
            text = form.get(box, "")
            kind, _, rest = text.partition(":")
            column, _, subset = rest.partition(":")
            if kind != "split" or column not in columns:
                return DrawnNode(rows, label=labels.get(text))
            cut = subset or form.get(f"{box}.cut", "").strip()
            if box == "tree":  # the root's threshold may have been given with the scores
                cut = cut or form.get(f"{column}.cut", "").strip()
            split = self.read_split(columns[column], cut)
            if lacks_threshold := not (split or cut):
                split = self._best_split(columns[column], rows)
            parts = divide(split, self.data, rows) if split else []
            if sum(len(part) > 0 for part in parts) < 2:
                return DrawnNode(rows)
            children = [node(f"{box}.{branch}", part) for branch, part in enumerate(parts)]
            return DrawnNode(rows, split, children=children, lacks_threshold=lacks_threshold)

        return node("tree", np.arange(len(self.data)))
