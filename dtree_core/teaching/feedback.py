"""What to say before someone chooses a split, and after."""

import numpy as np

from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.explain.splits import SplitExplainer
from dtree_core.explain.steps import Explanation
from dtree_core.explain.workings import SplitWorkings
from dtree_core.teaching.manual_growth import ChoiceRank, rank_choice
from dtree_core.trees.scoreboard import Candidate, Scoreboard


def where(names: Names, board: Scoreboard) -> str:
    path = names.where(board.node, 3)
    return f"{path} · {names.weighed_rows(len(board.rows.indices), board.node.weight)}"


def scores_with_choice(names: Names, board: Scoreboard, choice: Candidate | None) -> ScoreFormatter:
    """A formatter with enough digits to tell a choice from each column's best."""
    own = {name: np.array([x]) for name, x in choice.measures.items()} if choice else None
    return ScoreFormatter(board, names.tree.algorithm.criterion, own)


def prompt_for_split(names: Names, scores: ScoreFormatter) -> Explanation:
    tr, board = names.tr, scores.board
    rule = "choose.lowest" if scores.lowest_wins else "choose.highest"
    if board.feature_scores.average is not None:
        rule = "choose.above_average"
    remark = tr(rule, measure=tr(f"term.{scores.deciding}"))
    return Explanation(where(names, board), tr("choose.ask"), [remark])


def feedback_on_split(
    names: Names, scores: ScoreFormatter, choice: Candidate, quotes: bool = True
) -> Explanation:
    """With `quotes`, it may quote a cell."""
    tr, board, explainer = names.tr, scores.board, SplitExplainer(names, scores)
    rank, best = rank_choice(board, choice), board.ties[0]
    # A column offers the cut of greatest gain, whatever then decides between the columns.
    measure = scores.deciding
    if rank in (ChoiceRank.OTHER_CUT, ChoiceRank.TIED_CUT):
        measure = scores.cut_measure(choice.split.column)
        best = next(tie for tie in board.ties if tie.split.column == choice.split.column)
    facts = {
        "split": names.split(choice.split),
        "best": names.split(best.split),
        "measure": tr(f"term.{measure}"),
        "score": scores(choice, measure),
        "top": scores(best, measure),
    }
    remarks = []
    own = board.candidates[board.columns.index(choice.split.column)]
    if rank is ChoiceRank.RULED_OUT:
        remarks = [explainer.headline(choice, whole=False)]
    elif rank is ChoiceRank.BELOW_AVERAGE and board.feature_scores.average is not None:
        average = numbers.fixed(board.feature_scores.average, scores.digits["gain"])
        remarks = [tr("choose.average", gain=scores(choice, "gain"), average=average)]
    elif rank is ChoiceRank.BEATEN and scores.criterion.ratio and own.split != choice.split:
        remarks = [tr("choose.offers", split=names.split(own.split), score=scores(own))]
    if len(board.ties) > 1 and rank is not ChoiceRank.TIED_CUT:
        remarks.append(tr("choose.ties", splits=explainer.tied_splits()))
    remarks += explainer.remarks(
        choice, board.alternatives(board.candidates.index(own)), whole=False, quotes=quotes
    )
    workings = SplitWorkings(names, scores, choice).all()[:1]
    return Explanation(where(names, board), tr(f"choose.{rank}", **facts), remarks, workings)
