"""Explains a candidate split, and the one that is chosen."""

import math

import numpy as np

from dtree_core.data.digits import round_significant
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.scores import GAIN, ScoreFormatter
from dtree_core.trees.algorithm import Categories, ForcedSplit
from dtree_core.trees.conventions import MissingRule, Placement
from dtree_core.trees.criteria import ERROR, SQUARED_ERROR, Criterion
from dtree_core.trees.rows import memberships, route, split_values
from dtree_core.trees.scoreboard import Candidate, ColumnSplits
from dtree_core.trees.splits import ByMembership, BySubset, ByThreshold, ByValue, Split, line_of

BARELY = 0.05  # a split that removes less of the impurity "barely helps"
LISTED_SUBSETS, LISTED_TIES = 7, 5
RESTRICTIONS = ("splitter", "max_features", "min_weight_fraction_leaf")  # of scikit-learn


def branch_fractions(criterion: Criterion, candidate: Candidate) -> list[str]:
    """`5/14`, for each branch that has rows."""
    sizes = [size for size in criterion.impurity.weight(candidate.tally).tolist() if size]
    return [f"{numbers.count(size)}/{numbers.count(sum(sizes))}" for size in sizes]


class SplitExplainer:
    """Writes the sentences of one node's scoreboard."""

    def __init__(self, names: Names, scores: ScoreFormatter) -> None:
        self.names, self.tr, self.scores = names, names.tr, scores
        self.board, self.node = scores.board, scores.board.node
        self.algorithm, self.convention = names.tree.algorithm, names.tree.algorithm.convention

    def headline(self, candidate: Candidate, whole: bool) -> str:
        """How much good a candidate does. It is `whole` if it stands for its column."""
        impurity, tally = self.algorithm.criterion.impurity, self.node.tally
        before = impurity.total(tally) if impurity is SQUARED_ERROR else impurity(tally)
        gain, tolerance = candidate.measures[GAIN[impurity]], self.convention.tolerance
        removed = gain + candidate.bits / self.node.weight
        share = min(removed / float(before), 1.0) if before > 0 else 0.0  # see `_is_pure`
        numeric, split = isinstance(candidate.split, ByThreshold), self.names.split(candidate.split)
        if not candidate.allowed:
            key = "small_branch"
            if self.convention.j48_min_rows and not numeric:
                largest = impurity.weight(candidate.tally).max()
                key = (
                    "one_large_branch"
                    if largest > candidate.least - tolerance
                    else "no_large_branch"
                )
            elif whole and numeric:
                key, split = "no_threshold", self.names.column(candidate.split)
        elif self.convention.mdl and numeric and gain < tolerance:
            key = "mdl_too_dear"
        elif self.algorithm.criterion.chi_square:
            score, p = self.scores(candidate), self.scores(candidate, "p_value")
            return self.tr("candidate.chi_square", split=split, score=score, p=p)
        elif share < 1e-9:
            key = "no_fewer_errors" if impurity is ERROR else "useless"
        elif self.names.data.classes and (np.count_nonzero(candidate.tally, axis=0) <= 1).all():
            key = "perfect_known" if self.scores.missing_weight(candidate) else "perfect"
        else:
            key = "barely" if share < BARELY else "helps"
        facts = {"share": numbers.percent(share, 0), "least": numbers.count(candidate.least)}
        removes = self.tr(f"removes.{impurity.name}")
        return self.tr(f"candidate.{key}", split=split, impurity=removes, **facts)

    def remarks(
        self, candidate: Candidate, splits: ColumnSplits, whole: bool, quotes: bool = True
    ) -> list[str]:
        """The convention's rules that affect a candidate."""
        split, weight = candidate.split, self.node.weight
        remarks = self._about_kind(split, quotes)
        if unknown := self.scores.missing_weight(candidate):
            known, every = numbers.count(weight - unknown), numbers.count(weight)
            column, rows = self.names.title(split), self._n_missing(split)
            key = "candidate.gaps" if self.names.data.classes else "candidate.gaps_sum"  # has no ρ
            if self.algorithm.criterion.chi_square:
                key = "candidate.gaps_chi_square"
            remarks.append(self.tr(key, column=column, n=rows, known=known, all=every))
            if self.convention.missing_is_a_branch:
                remarks[-1] += self.tr("candidate.gaps_are_a_branch")
        elif split.fallback and self._n_missing(split):
            remarks.append(self._missing_side(split, "candidate.gap_side"))
        if candidate.bits:
            remarks.append(self.tr("candidate.mdl", n=round(2**candidate.bits)))
        if isinstance(split, BySubset) and whole and len(splits) > 1:
            remarks.append(self._subsets(split, splits))
        return remarks

    def _about_kind(self, split: Split, quotes: bool) -> list[str]:
        """Where a line comes from, which branches are merged, or how fuzzy sets share a row."""
        data, at = self.names.data, self.board.rows.indices
        if line_of(split):
            key = "oblique.logistic" if data.classes else "oblique.least_squares"
            return [self.tr(key, line=self.names.column(split))]
        if isinstance(split, ByValue) and split.listed:
            return [self.tr("candidate.other_values", n=split.n_values - len(split.listed))]
        if not isinstance(split, ByMembership):
            return []
        values = split_values(split, data.features, at)
        member = memberships(split, values)
        said = self.tr("fuzzy.sets", sets=self.names.sets(split))
        if quotes and len(torn := np.flatnonzero((member > 0).sum(0) > 1)):
            x = values[torn[0]]
            shares = self.names.memberships(split, x)
            said += self.tr("fuzzy.shared", n=len(torn), value=numbers.value(x), shares=shares)
        return [said]

    def _n_missing(self, split: Split) -> int:
        return int(
            np.isnan(split_values(split, self.names.data.features, self.board.rows.indices)).sum()
        )

    def _missing_side(self, split: Split, key: str) -> str:
        assert split.fallback and split.fallback.branch is not None
        if self.algorithm.categories is Categories.ONE_HOT and isinstance(split, BySubset):
            key = "candidate.gap_one_hot"
        side = self.names.branch(split, split.fallback.branch)
        return self.tr(key, n=self._n_missing(split), side=side)

    def _subsets(self, split: BySubset, splits: ColumnSplits) -> str:
        """Which subsets were tried."""
        n = sum(map(len, split.groups))
        if self.algorithm.categories is Categories.SUBSETS and len(splits) < 2 ** (n - 1) - 1:
            exact = len(self.names.data.classes) <= 2
            return self.tr("candidate.ordered" if exact else "candidate.heuristic", n=n)
        measure = self.scores.cut_measure(split.column)
        values = splits.measures[measure]
        digits = numbers.digits_to_differ(
            values[:LISTED_SUBSETS].tolist(), self.board.tolerance, self.scores.digits[measure]
        )
        tried = [
            f"{self.names.branch(splits[i].split, 0)} {numbers.fixed(values[i], digits)}"
            for i in range(min(len(splits), LISTED_SUBSETS))
        ]
        if len(splits) > LISTED_SUBSETS:
            tried.append("…")
        text = self.tr("candidate.tried", tried=self.tr("list.groups").join(tried))
        return text + (self.tr("candidate.first_of_tie") if len(splits.tied) > 1 else "")

    def chosen(self) -> Candidate:
        """The node's own split, with its measures."""
        split = self.node.split
        assert split
        if self.node.imported:
            return self.board.imported()
        force = self._force() if self.node.forced else None
        return (force and self.board.find(force)) or self.board.ties[0]

    def _force(self) -> ForcedSplit | None:
        address = self.node.address()
        return next((force for force in self.algorithm.forces if force.path == address), None)

    @property
    def _is_pure(self) -> bool:
        """Only an imported tree splits a pure node."""
        targets = self.names.data.target.values[self.board.rows.indices]
        return bool(targets.min() == targets.max())

    def _restrictions(self) -> list[str]:
        """A sentence for each parameter that may have kept scikit-learn from the best split."""
        force = self._force()
        names = force.imported.restrictions if force and force.imported else ()
        return [self.tr(f"imported.{name}") for name in RESTRICTIONS if name in names]

    def _imported_instead_of_best(self) -> list[str]:
        causes = self._restrictions() or [self.tr("imported.rounding")]
        if not self.board.ties:
            return causes
        best = self.board.ties[0]
        facts = {"split": self.names.split(best.split), "score": self.scores(best)}
        return [self.tr("imported.best", **facts), *causes]

    def choice(self, winner: Candidate) -> tuple[str, list[str]]:
        """The headline and remarks of the step that splits the node."""
        board, scores, tr = self.board, self.scores, self.tr
        results, column = board.feature_scores, winner.split.column
        facts = {
            "split": self.names.split(winner.split),
            "measure": tr(f"term.{scores.deciding}"),
            "score": scores(winner),
        }
        remarks = self._average_gain()
        if self.node.imported and self._is_pure:
            return tr("imported.pure", split=facts["split"]), self._missing_values(winner)
        if self.node.forced:
            key, remarks = "forced", [self._instead_of_best(winner)]
        elif self.node.imported and not board.took_a_best:
            key, remarks = "imported", self._imported_instead_of_best()
        elif self.node.imported and len(board.ties) > 1:
            key, remarks = "tie", [tr("imported.tie"), *self._restrictions()]
        elif len(board.ties) > 1:
            key, remarks = "tie", [self._tie_rule(winner), *remarks]
        elif results.allowed.sum() == 1 and not board.n_parts(board.columns.index(column)):
            key = "only"
        elif results.score[results.allowed].max() > results.score[column] + board.tolerance:
            key = "highest_eligible"
        else:
            key = "lowest" if scores.lowest_wins else "highest"
        if self.node.imported and not remarks:  # the best, but perhaps by luck
            remarks = self._restrictions()
        if winner.measures[GAIN[self.algorithm.criterion.impurity]] <= board.tolerance:
            remarks.append(tr("split.no_gain"))
        if (significance := self.algorithm.limits.significance) and not self.node.forced:
            p = scores(winner, "p_value")
            remarks.append(tr("split.significant", p=p, significance=numbers.value(significance)))
        headline = tr(f"split.{key}", splits=self.tied_splits(), **facts)
        return headline, [
            *remarks,
            *self._moved_threshold(winner.split),
            *self._missing_values(winner),
        ]

    def tied_splits(self) -> str:
        texts = [self.names.split(tie.split) for tie in self.board.ties[:LISTED_TIES]]
        return self.names.some(texts, LISTED_TIES, len(self.board.ties))

    def _instead_of_best(self, forced: Candidate) -> str:
        if not (ties := self.board.ties):
            return self.tr("split.instead_of_leaf")
        if any(tie.split == forced.split for tie in ties):
            return self.tr("split.forced_tie" if len(ties) > 1 else "split.forced_same")
        return self.tr(
            "split.instead", split=self.names.split(ties[0].split), score=self.scores(ties[0])
        )

    def _tie_rule(self, winner: Candidate) -> str:
        columns = {candidate.split.column for candidate in self.board.ties[1:]}
        rules = ["first_column"] if columns - {winner.split.column} else []
        if winner.split.column in columns:
            numeric = isinstance(winner.split, ByThreshold)
            rules.append("lowest_threshold" if numeric else "first_subset")
        named = [self.tr(f"tie.{rule}") for rule in rules]
        return self.tr(f"tie.{self.convention.name}", rules=named)

    def _average_gain(self) -> list[str]:
        """C4.5's filter: the average gain, the features left out of it, and those below it."""
        results, remarks = self.board.feature_scores, []
        if results.average is None:
            return []
        average = numbers.fixed(results.average, self.scores.digits["gain"])
        for key, passed in (
            ("many_valued", results.averaged),
            ("below_average", results.eligible),
        ):
            if columns := np.flatnonzero(results.allowed & ~passed).tolist():
                splits = (self.board.candidates[self.board.columns.index(c)].split for c in columns)
                named = self.names.some([*map(self.names.title, splits)], 4)
                remarks.append(
                    self.tr(f"split.{key}", n=len(columns), average=average, columns=named)
                )
        return remarks

    def _moved_threshold(self, split: Split) -> list[str]:
        """J48 moves a threshold down from the midpoint to a value in the table."""
        if self.convention.placement is not Placement.TABLE_VALUE or not isinstance(
            split, ByThreshold
        ):
            return []
        middle = split._replace(threshold=round_significant(split.below / 2 + split.above / 2, 15))
        if math.isclose(middle.threshold, split.threshold):
            return []
        return [
            self.tr("split.moved", midpoint=numbers.threshold(middle), to=numbers.threshold(split))
        ]

    def _missing_values(self, winner: Candidate) -> list[str]:
        """Where the rows with no value go."""
        split, names, tr = self.node.split, self.names, self.tr
        assert split
        n = self._n_missing(split)
        if not n:
            return []
        if not split.fallback:
            shares = branch_fractions(self.algorithm.criterion, winner)
            return [tr("split.gaps", n=n, shares=names.some(shares))]
        if self.convention.missing is MissingRule.SIDE:
            is_best = not self.node.imported or self.board.took_a_best
            return [self._missing_side(split, "split.gap_side" if is_best else "imported.gap_side")]
        n_unplaced = int((route(split, names.data.features, self.board.rows.indices) == 2).sum())
        remarks = []
        if n_unplaced < n:
            surrogates = [
                f"{names.surrogate(each, 0)} ({numbers.percent(each.agreement, 0)})"
                for each in split.fallback.surrogates
            ]
            remarks.append(
                tr("split.surrogates", n=n - n_unplaced, splits=names.some(surrogates, 3))
            )
        if n_unplaced:
            key = "split.stay" if split.fallback.branch is None else "split.larger"
            remarks.append(tr(key, n=n_unplaced))
        return remarks
