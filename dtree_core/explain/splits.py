"""What to say about a candidate, and about the split that is chosen."""

import math

import numpy as np

from dtree_core.data.digits import round_significant
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.scores import GAIN, ScoreFormatter
from dtree_core.trees.algorithm import Categories
from dtree_core.trees.conventions import MissingRule, Placement
from dtree_core.trees.criteria import ERROR, SQUARED_ERROR
from dtree_core.trees.rows import memberships, route, split_values
from dtree_core.trees.scoreboard import Candidate, ColumnSplits
from dtree_core.trees.splits import ByMembership, BySubset, ByThreshold, ByValue, Split, line_of

BARELY = 0.05  # a split that removes less of the impurity "barely helps"
LISTED_SUBSETS = 7


class SplitExplainer:
    """The sentences of one node's scoreboard."""

    def __init__(self, names: Names, scores: ScoreFormatter) -> None:
        self.names, self.tr, self.scores = names, names.tr, scores
        self.board, self.node = scores.board, scores.board.node
        self.algorithm, self.rules = names.tree.algorithm, names.tree.algorithm.convention

    def verdict(self, candidate: Candidate, whole: bool) -> str:
        """How much good a candidate does. `whole` if it stands for its column."""
        impurity, tally = self.algorithm.criterion.impurity, self.node.tally
        mixed = impurity.total(tally) if impurity is SQUARED_ERROR else impurity(tally)
        gain = candidate.measures[GAIN[impurity]]
        share = min((gain + candidate.bits / self.node.weight) / float(mixed), 1.0)
        numeric, split = isinstance(candidate.split, ByThreshold), self.names.split(candidate.split)
        if not candidate.allowed:
            key = "small_branch"
            if self.rules.two_branches and not numeric:
                large = (
                    impurity.weight(candidate.tally).max() > candidate.least - self.rules.tolerance
                )
                key = "one_large_branch" if large else "no_large_branch"
            elif whole and numeric:
                key, split = "no_threshold", self.names.column(candidate.split)
        elif self.rules.mdl and numeric and gain < self.rules.tolerance:
            key = "mdl_too_dear"
        elif share < 1e-9:
            key = "no_fewer_errors" if impurity is ERROR else "useless"
        elif self.names.data.classes and (np.count_nonzero(candidate.tally, axis=0) <= 1).all():
            key = "perfect_known" if self.scores.unknown(candidate) else "perfect"
        else:
            key = "barely" if share < BARELY else "helps"
        return self.tr(
            f"candidate.{key}",
            split=split,
            share=numbers.percent(share, 0),
            impurity=self.tr(f"removes.{impurity.name}"),
            least=numbers.count(candidate.least),
        )

    def remarks(
        self, candidate: Candidate, options: ColumnSplits, whole: bool, quotes: bool = True
    ) -> list[str]:
        """The rules that bite on a candidate."""
        split, weight = candidate.split, self.node.weight
        remarks = self._kind(split, quotes)
        if unknown := self.scores.unknown(candidate):
            known, every = numbers.count(weight - unknown), numbers.count(weight)
            column, rows = self.names.title(split), self._n_gaps(split)
            remarks.append(self.tr("candidate.gaps", column=column, n=rows, known=known, all=every))
            if self.rules.missing_is_a_branch:
                remarks[-1] += self.tr("candidate.gaps_are_a_branch")
        elif split.fallback and self._n_gaps(split):
            remarks.append(self._gap_side(split, "candidate.gap_side"))
        if candidate.bits:
            remarks.append(self.tr("candidate.mdl", n=round(2**candidate.bits)))
        if isinstance(split, BySubset) and whole and len(options) > 1:
            remarks.append(self._subsets(split, options))
        return remarks

    def _kind(self, split: Split, quotes: bool) -> list[str]:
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

    def _n_gaps(self, split: Split) -> int:
        return int(
            np.isnan(split_values(split, self.names.data.features, self.board.rows.indices)).sum()
        )

    def _gap_side(self, split: Split, key: str) -> str:
        assert split.fallback and split.fallback.branch is not None
        if self.algorithm.categories is Categories.ONE_HOT and isinstance(split, BySubset):
            key = "candidate.gap_one_hot"
        side = self.names.branch(split, split.fallback.branch)
        return self.tr(key, n=self._n_gaps(split), side=side)

    def _subsets(self, split: BySubset, options: ColumnSplits) -> str:
        """Which subsets were tried."""
        n = sum(map(len, split.groups))
        if self.algorithm.categories is Categories.SUBSETS and len(options) < 2 ** (n - 1) - 1:
            exact = len(self.names.data.classes) <= 2
            return self.tr("candidate.ordered" if exact else "candidate.heuristic", n=n)
        measure = self.scores.cut_by
        values = options.measures[measure]
        digits = numbers.digits_to_differ(
            values[:LISTED_SUBSETS].tolist(), self.board.tolerance, self.scores.digits[measure]
        )
        tried = [
            f"{self.names.branch(options[i].split, 0)} {numbers.fixed(values[i], digits)}"
            for i in range(min(len(options), LISTED_SUBSETS))
        ]
        tried += ["…"] * (len(options) > LISTED_SUBSETS)
        text = self.tr("candidate.tried", tried=self.tr("list.groups").join(tried))
        return text + (self.tr("candidate.first_of_tie") if options.tied[1:] else "")

    def chosen(self) -> Candidate:
        """The node's own split, with its measures."""
        split = self.node.split
        assert split
        force = next((f for f in self.algorithm.forces if f.path == self.node.address()), None)
        return (force and self.board.find(force)) or self.board.ties[0]

    def choice(self, winner: Candidate) -> tuple[str, list[str]]:
        """The headline and remarks of the step that splits the node."""
        board, scores, tr = self.board, self.scores, self.tr
        feature_scores, column = board.feature_scores, winner.split.column
        facts = {
            "split": self.names.split(winner.split),
            "measure": tr(f"term.{scores.deciding}"),
            "score": scores(winner),
        }
        remarks = self._average_gain()
        if self.node.forced:
            key, remarks = "forced", [self._instead(winner)]
        elif board.ties[1:]:
            key, remarks = "tie", [self._tie_rule(winner), *remarks]
        elif feature_scores.allowed.sum() == 1 and not board.n_parts(board.columns.index(column)):
            key = "only"
        elif (
            feature_scores.score[feature_scores.allowed].max()
            > feature_scores.score[column] + board.tolerance
        ):
            key = "highest_eligible"
        else:
            key = "lowest" if scores.lowest_wins else "highest"
        if winner.measures[GAIN[self.algorithm.criterion.impurity]] <= board.tolerance:
            remarks.append(tr("split.no_gain"))
        splits = self.names.some(
            [self.names.split(tie.split) for tie in board.ties[:50]], 5, len(board.ties)
        )
        headline = tr(f"split.{key}", splits=splits, **facts)
        return headline, [*remarks, *self._moved(winner.split), *self._gaps(winner)]

    def _instead(self, forced: Candidate) -> str:
        if not (ties := self.board.ties):
            return self.tr("split.instead_of_leaf")
        if any(tie.split == forced.split for tie in ties):
            return self.tr("split.forced_tie" if ties[1:] else "split.forced_same")
        return self.tr(
            "split.instead", split=self.names.split(ties[0].split), score=self.scores(ties[0])
        )

    def _tie_rule(self, winner: Candidate) -> str:
        rivals = {candidate.split.column for candidate in self.board.ties[1:]}
        rules = ["first_column"] * bool(rivals - {winner.split.column})
        if winner.split.column in rivals:
            numeric = isinstance(winner.split, ByThreshold)
            rules.append("lowest_threshold" if numeric else "first_subset")
        named = [self.tr(f"tie.{rule}") for rule in rules]
        return self.tr(f"tie.{self.rules.name}", rules=named)

    def _average_gain(self) -> list[str]:
        """C4.5's filter: the average, who is not part of it, and who fell below it."""
        feature_scores, remarks = self.board.feature_scores, []
        if feature_scores.average is None:
            return []
        average = numbers.fixed(feature_scores.average, self.scores.digits["gain"])
        for key, passed in (
            ("many_valued", feature_scores.averaged),
            ("below_average", feature_scores.eligible),
        ):
            if columns := np.flatnonzero(feature_scores.allowed & ~passed).tolist():
                splits = (self.board.candidates[self.board.columns.index(c)].split for c in columns)
                named = self.names.some([*map(self.names.title, splits)], 4)
                remarks.append(
                    self.tr(f"split.{key}", n=len(columns), average=average, columns=named)
                )
        return remarks

    def _moved(self, split: Split) -> list[str]:
        if self.rules.placement is not Placement.TABLE_VALUE or not isinstance(split, ByThreshold):
            return []
        middle = split._replace(threshold=round_significant(split.below / 2 + split.above / 2, 15))
        if math.isclose(middle.threshold, split.threshold):
            return []
        return [
            self.tr("split.moved", midpoint=numbers.threshold(middle), to=numbers.threshold(split))
        ]

    def _gaps(self, winner: Candidate) -> list[str]:
        """Where the rows with no value go."""
        split = self.node.split
        assert split
        if not (n := self._n_gaps(split)):
            return []
        if not split.fallback:
            sizes = [
                s for s in self.algorithm.criterion.impurity.weight(winner.tally).tolist() if s
            ]
            shares = [f"{numbers.count(size)}/{numbers.count(sum(sizes))}" for size in sizes]
            return [self.tr("split.gaps", n=n, shares=self.names.some(shares))]
        if self.rules.gaps is MissingRule.SIDE:
            return [self._gap_side(split, "split.gap_side")]
        left = int((route(split, self.names.data.features, self.board.rows.indices) == 2).sum())
        remarks = []
        if left < n:
            stand_ins = [
                f"{self.names.surrogate(each, 0)} ({numbers.percent(each.agreement, 0)})"
                for each in split.fallback.surrogates
            ]
            remarks.append(
                self.tr("split.surrogates", n=n - left, splits=self.names.some(stand_ins, 3))
            )
        if left:
            remarks.append(
                self.tr("split.stay" if split.fallback.branch is None else "split.larger", n=left)
            )
        return remarks
