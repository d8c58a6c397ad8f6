"""A question for the class to vote on: its wording, its evidence, its marking and its chart."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.style import width
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.splits import SplitExplainer
from dtree_core.explain.steps import Explanation
from dtree_core.explain.workings import SplitWorkings
from dtree_core.teaching.common_mistakes import Question
from dtree_core.teaching.feedback import feedback_on_split, scores_with_choice, where
from dtree_core.teaching.hints import Hints
from dtree_core.teaching.manual_growth import ChoiceRank, rank_choice
from dtree_core.teaching.marking import Mark, Outcome, mark
from dtree_core.teaching.panels import counts_panel, explanation_panel, rows_of
from dtree_core.teaching.typed_numbers import readings
from dtree_core.trees.scoreboard import Candidate, Scoreboard

MAX_BARS, MAX_BARS_WITH_BRANCHES = 8, 6  # that a projector has room for
MAX_BRANCHES = 4  # listed under a choice
LINE_EMS, CLASS_BAR_EMS = 28, 3.4  # the width of the chart, and of a branch's bar with its gaps
DECIMAL_FIGURES, FRACTION_FIGURES = 12, 4  # with which a typed number is charted
EXCLUSIONS = {
    ChoiceRank.RULED_OUT: "board.ruled_out",
    ChoiceRank.BELOW_AVERAGE: "poll.below_average",
}


class Vote(NamedTuple):
    """One answer. It is marked when it arrives, but only `given` and `label` show until Reveal."""

    given: str  # a choice's position, or what was typed
    label: str
    is_right: bool
    group: str  # its bar after Reveal
    reply: str


class BranchSummary(NamedTuple):
    name: str
    tally: Floats
    text: str


class Bar(NamedTuple):
    label: str
    n_votes: int = 0
    branches: tuple[BranchSummary, ...] = ()
    n_more_branches: int = 0
    is_right: bool = False
    score: str = ""
    note: str = ""


class Poll(ABC):
    """`evidence` and `working` are panels of HTML, for before and after Reveal."""

    question: str
    remarks: list[str]
    evidence: str
    working: str
    choices: list[Bar]  # none, if a number is to be typed
    measure = ""  # the heading of the bars' scores

    def __init__(self, names: Names, board: Scoreboard) -> None:
        self.tr, self.classes, self.where = names.tr, names.data.classes, where(names, board)

    @property
    def charts_branches(self) -> bool:
        """Whether the chart has room for a line of branches under each choice."""
        return 0 < len(self.choices) <= MAX_BARS_WITH_BRANCHES and all(
            sum(width(x.name + x.text, 1) + CLASS_BAR_EMS for x in choice.branches) <= LINE_EMS
            for choice in self.choices
        )

    @abstractmethod
    def read(self, given: str) -> Vote | None:
        """None if it is no answer to this question."""

    @abstractmethod
    def bars(self, votes: Collection[Vote]) -> list[Bar]:
        """The chart while the class votes. It says nothing of who is right."""

    @abstractmethod
    def results(self, votes: Collection[Vote]) -> list[Bar]:
        """The chart after Reveal."""


def _offered(board: Scoreboard) -> list[Candidate]:
    """The winner and its nearest rivals, in the table's order, which gives no hint."""
    scores = board.feature_scores

    def strength(candidate: Candidate) -> tuple[bool, bool, float]:
        column = candidate.split.column
        return column == scores.winner, bool(scores.allowed[column]), float(scores.score[column])

    best = sorted(board.candidates, key=strength, reverse=True)[:MAX_BARS]
    return [candidate for candidate in board.candidates if candidate in best]


def _choice(names: Names, board: Scoreboard, candidate: Candidate) -> Bar:
    """A split with each branch's class counts or, for regression, its rows and their mean."""
    weights = board.impurity.weight(candidate.tally)
    filled, branches = np.flatnonzero(weights).tolist(), []
    for branch in filled[:MAX_BRANCHES]:
        tally = candidate.tally[:, branch]
        if names.data.classes:
            text = names.short_counts(tally)
        else:
            mean = board.node.mean + tally[1] / tally[0]  # a tally is measured from the node's mean
            text = names.tr("poll.mean", rows=names.rows(tally[0]), mean=names.mean(mean))
        branches.append(BranchSummary(names.branch(candidate.split, branch), tally, text))
    return Bar(names.split(candidate.split), 0, tuple(branches), len(filled) - len(branches))


class SplitPoll(Poll):
    """Which split? The choices are the features, each with its best split."""

    def __init__(self, names: Names, board: Scoreboard) -> None:
        super().__init__(names, board)
        tr, scores = names.tr, scores_with_choice(names, board, None)
        term, offered = tr(f"term.{scores.deciding}"), _offered(board)
        self.question = tr("question.split", measure=term)
        self.measure = tr(f"measure.{scores.deciding}")
        self.remarks = []
        if board.feature_scores.average is not None:
            self.remarks.append(tr("poll.above_average"))
        if len(offered) < len(board.candidates):
            self.remarks.append(tr("poll.some_features", n=len(offered), all=len(board.candidates)))
        self.evidence = rows_of(names, scores, None)

        best = board.ties[0]
        if board.node.forced or board.node.imported:  # the tree's own split may not be the best
            facts = {"split": names.split(best.split), "measure": term, "score": scores(best)}
            whose = "poll.forced" if board.node.forced else "imported.poll"
            headline, remarks = tr("poll.best", **facts), [tr(whose)]
        else:
            explainer = SplitExplainer(names, scores)
            best = explainer.chosen()
            headline, remarks = explainer.choice(best)
        workings = SplitWorkings(names, scores, best).all()[:1]
        explanation = Explanation(self.where, headline, remarks, workings)
        self.working = explanation_panel(names, explanation, board.node)

        self.choices = [_choice(names, board, candidate) for candidate in offered]
        self._votes: dict[str, Vote] = {}
        self._marked: list[Bar] = []
        for place, (candidate, bar) in enumerate(zip(offered, self.choices, strict=True)):
            rank, given = rank_choice(board, candidate), str(place)
            reply = feedback_on_split(names, scores, candidate).headline
            self._votes[given] = Vote(given, bar.label, rank.right, given, reply)
            note = tr(EXCLUSIONS[rank]) if rank in EXCLUSIONS else ""
            self._marked.append(
                bar._replace(is_right=rank.right, score=scores(candidate), note=note)
            )

    def read(self, given: str) -> Vote | None:
        return self._votes.get(given)

    def bars(self, votes: Collection[Vote]) -> list[Bar]:
        return self._counted(self.choices, votes)

    def results(self, votes: Collection[Vote]) -> list[Bar]:
        return self._counted(self._marked, votes)

    def _counted(self, bars: list[Bar], votes: Collection[Vote]) -> list[Bar]:
        counts = Counter(vote.given for vote in votes)
        return [bar._replace(n_votes=counts[str(place)]) for place, bar in enumerate(bars)]


class NumberPoll(Poll):
    """A measure to work out by hand. Reveal groups the answers: right, each mistake, other."""

    def __init__(self, names: Names, board: Scoreboard, question: Question) -> None:
        super().__init__(names, board)
        self._question, self._hints = question, Hints(names, board, question)
        asked, solved = self._hints.explain(0), self._hints.explain(self._hints.n_hints)
        self.question, self.remarks, self.choices = asked.headline, asked.remarks, []
        is_of_node = question.branch is None and not isinstance(question.measure, str)
        candidate = None if is_of_node else question.candidate
        scores = scores_with_choice(names, board, question.candidate)
        self.evidence = counts_panel(names, scores, candidate) + rows_of(names, scores, candidate)
        self._answer = solved.workings[0].lines[-1].result
        solved = replace(solved, headline=self.tr("poll.answer", answer=self._answer))
        self.working = explanation_panel(names, solved, board.node)

    def read(self, given: str) -> Vote | None:
        given = given.strip()
        if not (meant := readings(given)):
            return None
        label = given  # if it has two readings, as 1,250 does
        if len(meant) == 1:
            figures = DECIMAL_FIGURES if meant[0].unit else FRACTION_FIGURES
            label = numbers.rounded(meant[0].value, figures)
        marked = mark(self._question, given)
        return Vote(given, label, marked.right, self._group(marked), self._reply(marked))

    def _group(self, marked: Mark) -> str:
        if marked.right:
            return self.tr("poll.right", answer=self._answer)
        if marked.outcome is Outcome.MISTAKE:
            return self.tr("poll.or").join(self.tr(f"slip.{each}") for each in marked.mistakes)
        return self.tr("poll.other" if marked.outcome is Outcome.WRONG else "poll.close")

    def _reply(self, marked: Mark) -> str:
        if marked.right or marked.outcome is Outcome.MISTAKE:
            return self._hints.reply(marked)
        return self.tr(f"poll.reply_{marked.outcome}")

    def bars(self, votes: Collection[Vote]) -> list[Bar]:
        """The commonest numbers, from the smallest."""
        counts = Counter(vote.label for vote in votes)
        n_own = MAX_BARS if len(counts) <= MAX_BARS else MAX_BARS - 1
        values = {vote.label: vote.given for vote in votes}
        common = counts.most_common(n_own)
        common.sort(key=lambda each: readings(values[each[0]])[0].value)
        bars = [Bar(label, n) for label, n in common]
        n_others = len(votes) - sum(bar.n_votes for bar in bars)
        return [*bars, Bar(self.tr("poll.other"), n_others)] if n_others else bars

    def results(self, votes: Collection[Vote]) -> list[Bar]:
        counts = Counter(vote.group for vote in votes)
        right = self._group(Mark(Outcome.RIGHT))
        close, other = self.tr("poll.close"), self.tr("poll.other")
        mistakes = [
            group for group, _ in counts.most_common() if group not in (right, close, other)
        ]
        bars = [Bar(right, counts[right], is_right=True)]
        for group in [*mistakes[: MAX_BARS - 3], close]:
            if labels := Counter(vote.label for vote in votes if vote.group == group):
                example = self.tr("poll.such_as", number=labels.most_common(1)[0][0])
                bars.append(Bar(group, counts[group], note=example))
        n_others = len(votes) - sum(bar.n_votes for bar in bars)
        return [*bars, Bar(other, n_others)] if n_others else bars
