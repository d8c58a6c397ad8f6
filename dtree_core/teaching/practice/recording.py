"""Works out everything that a practice file can show."""

from functools import partial

from dtree_core.draw.player.finished_tree import tree_window
from dtree_core.draw.player.source import explanation_slot, one_tree, player_shell
from dtree_core.draw.style import render
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.teaching import panels
from dtree_core.teaching.common_mistakes import Question
from dtree_core.teaching.feedback import feedback_on_split, prompt_for_split, scores_with_choice
from dtree_core.teaching.hints import Hints, questions, title
from dtree_core.teaching.manual_growth import rank_choice, tree_before
from dtree_core.teaching.marking import Mark, Outcome
from dtree_core.teaching.practice.limits import offered_splits, searched_nodes
from dtree_core.teaching.practice.mark_tables import mark_table
from dtree_core.teaching.practice.messages import (
    CheckNode,
    CheckQuestion,
    CheckSplit,
    ChooseNode,
    ChooseSplit,
    OfferedFeature,
    OfferedSplit,
    PanelPlace,
    Recording,
)
from dtree_core.training.timeline import Timeline
from dtree_core.trees.cancellation import Progress, checkpoint
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate, Scoreboard


class Recorder:
    """Without `rows`, the panels of rows are empty."""

    def __init__(self, timeline: Timeline, tr: Translator, rows: bool) -> None:
        self._timeline, self._tr, self._with_rows = timeline, tr, rows
        self._names = Names(timeline.tree, tr)
        self._panels: dict[str, PanelPlace] = {}
        self._questions: list[CheckQuestion] = []

    def record(self, choose_cuts: bool, check_cuts: bool, progress: Progress) -> Recording:
        """A view has each feature's thresholds and subsets, or else only its best."""
        timeline, nodes = self._timeline, searched_nodes(self._timeline)
        choose, check = [], {}
        for n_done, node in enumerate(nodes):
            progress(n_done / len(nodes))
            board = timeline.boards.at(node)
            if node.split:
                choose.append(self._choose_node(board, choose_cuts))
            check[node] = self._check_node(board, check_cuts)
        return Recording(
            panels=list(self._panels),
            questions=self._questions,
            choose=choose,
            check=[check[node] for node in sorted(nodes, key=Node.address)],
            shell=player_shell(timeline.tree, self._tr),
            finished=tree_window("finished", timeline.training.pruned, 0, self._tr),
        )

    def _panel(self, html: str) -> PanelPlace:
        return self._panels.setdefault(html, len(self._panels))

    def _features(
        self, board: Scoreboard, every_cut: bool
    ) -> tuple[list[OfferedFeature], list[Candidate]]:
        """A node's features, and the splits that they refer to."""
        features, candidates = [], list[Candidate]()
        for column in board.columns:
            first = len(candidates)
            candidates += offered_splits(board, column, every_cut)
            name = self._names.data.features[column].name
            features.append(OfferedFeature(name=name, splits=list(range(first, len(candidates)))))
        return features, candidates

    def _counts_and_rows(
        self, board: Scoreboard, candidate: Candidate | None
    ) -> tuple[PanelPlace, PanelPlace]:
        names = self._names
        scores = scores_with_choice(names, board, candidate)
        rows = panels.rows_of(names, scores, candidate) if self._with_rows else ""
        return self._panel(panels.counts_panel(names, scores, candidate)), self._panel(rows)

    def _split(self, board: Scoreboard, candidate: Candidate) -> OfferedSplit:
        checkpoint()
        counts, rows = self._counts_and_rows(board, candidate)
        name, cut = self._names.split(candidate.split), self._names.branch(candidate.split, 0)
        return OfferedSplit(name=name, cut=cut, counts=counts, rows=rows)

    def _choose_node(self, board: Scoreboard, every_cut: bool) -> ChooseNode:
        names, node = self._names, board.node
        so_far, here = tree_before(self._timeline.tree, node)
        draw = partial(panels.choice_drawing, panels.growth_picture(so_far, self._tr), here)

        def choice(candidate: Candidate) -> ChooseSplit:
            scores = scores_with_choice(names, board, candidate)
            is_right = rank_choice(board, candidate).right
            feedback = feedback_on_split(names, scores, candidate, self._with_rows)
            tone = "right" if is_right else "amiss"
            return ChooseSplit(
                **self._split(board, candidate),
                is_right=is_right,
                is_taken=candidate.split == board.ties[0].split,
                feedback=self._panel(panels.explanation_panel(names, feedback, node, tone)),
                scores=self._panel(panels.board_panel(names, scores, candidate)),
                tree=one_tree(draw(candidate)).frame,
            )

        prompt = prompt_for_split(names, scores_with_choice(names, board, None))
        counts, rows = self._counts_and_rows(board, None)
        features, candidates = self._features(board, every_cut)
        frame, scenes = one_tree(draw(None))
        return ChooseNode(
            name=names.where(node, 3),
            prompt=self._panel(panels.explanation_panel(names, prompt, node)),
            counts=counts,
            rows=rows,
            tree=frame,
            scenes=scenes,
            features=features,
            splits=[choice(candidate) for candidate in candidates],
        )

    def _check_node(self, board: Scoreboard, every_cut: bool) -> CheckNode:
        names = self._names
        features, candidates = self._features(board, every_cut)
        about_node: dict[str, int] = {}  # these are the same questions under every split
        splits = []
        for candidate in candidates:
            places = {}
            for name, question in questions(names, board, candidate).items():
                places[name] = (
                    about_node[name] if name in about_node else self._add(board, question)
                )
            about_node = {name: place for name, place in places.items() if name.startswith("node-")}
            splits.append(CheckSplit(**self._split(board, candidate), questions=places))
        return CheckNode(
            name=names.where(board.node, 3),
            measure=scores_with_choice(names, board, None).deciding,
            features=features,
            splits=splits,
        )

    def _add(self, board: Scoreboard, question: Question) -> int:
        """Record a question, and return its place."""
        checkpoint()
        names, hints = self._names, Hints(self._names, board, question)
        explanations = [hints.explain(n) for n in range(hints.n_hints + 1)]
        body = explanation_slot(explanations[-1], names, board.node.weight, latex=lambda _: "")
        marks = {Mark(Outcome.UNREADABLE): 0}  # the script gives the first to what it cannot read
        table = mark_table(question, lambda mark: marks.setdefault(mark, len(marks)))
        recorded = CheckQuestion(
            title=title(names, question),
            panel=self._panel(render("panel.html", kind="story", body=body)),
            hints=[
                (len(each.remarks), sum(len(working.lines) for working in each.workings))
                for each in explanations
            ],
            replies=[(hints.reply(mark), panels.tone_of(mark)) for mark in marks],
            marks=table,
        )
        self._questions.append(recorded)
        return len(self._questions) - 1
