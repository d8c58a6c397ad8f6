"""What to say before someone chooses a split, and after."""

import numpy as np

from dtree_core.analysis.choosing import Standing, standing
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.scores import Scores
from dtree_core.explain.split_story import SplitStory
from dtree_core.explain.story import Story
from dtree_core.explain.workings import SplitWorkings
from dtree_core.trees.scoreboard import Candidate, Scoreboard


def where(names: Names, board: Scoreboard) -> str:
    path = " › ".join(names.conditions(board.node, 3)) or names.words("node.root")
    return f"{path} · {names.weighed_rows(len(board.rows.at), board.node.weight)}"


def scores_beside(names: Names, board: Scoreboard, choice: Candidate | None) -> Scores:
    """With enough digits to tell a choice from each column's best."""
    own = {name: np.array([x]) for name, x in choice.measures.items()} if choice else None
    return Scores(board, names.tree.algorithm.criterion, own)


def asking(names: Names, scores: Scores) -> Story:
    words, board = names.words, scores.board
    rule = "choose.lowest" if scores.lowest_wins else "choose.highest"
    if board.contest.average is not None:
        rule = "choose.above_average"
    remark = words(rule, measure=words(f"term.{scores.deciding}"))
    return Story(where(names, board), words("choose.ask"), [remark])


def judging(names: Names, scores: Scores, choice: Candidate) -> Story:
    words, board, told = names.words, scores.board, SplitStory(names, scores)
    stood, best = standing(board, choice), board.ties[0]
    # A column offers the cut of greatest gain, whatever then decides between the columns.
    measure = scores.deciding
    if stood in (Standing.OTHER_CUT, Standing.TIED_CUT):
        measure = scores.cut_by
        best = next(tie for tie in board.ties if tie.split.column == choice.split.column)
    facts = {
        "split": names.split(choice.split),
        "best": names.split(best.split),
        "measure": words(f"term.{measure}"),
        "score": scores(choice, measure),
        "top": scores(best, measure),
    }
    remarks = []
    own = board.candidates[board.columns.index(choice.split.column)]
    if stood is Standing.RULED_OUT:
        remarks = [told.verdict(choice, whole=False)]
    elif stood is Standing.BELOW_AVERAGE and board.contest.average is not None:
        average = numbers.fixed(board.contest.average, scores.digits["gain"])
        remarks = [words("choose.average", gain=scores(choice, "gain"), average=average)]
    elif stood is Standing.BEATEN and scores.criterion.ratio and own.split != choice.split:
        remarks = [words("choose.offers", split=names.split(own.split), score=scores(own))]
    if board.ties[1:] and stood is not Standing.TIED_CUT:
        tied = [names.split(tie.split) for tie in board.ties[:5]]
        remarks.append(words("choose.ties", splits=names.some(tied, 5, len(board.ties))))
    remarks += told.remarks(choice, board.alternatives(board.candidates.index(own)), whole=False)
    workings = SplitWorkings(names, scores, choice).all()[:1]
    return Story(where(names, board), words(f"choose.{stood}", **facts), remarks, workings)
