"""Marks a student's tree, and the prediction and the pruning that they did with it."""

from collections.abc import Collection, Iterator

from dtree_core.data.dataset import Ints
from dtree_core.data.table import excerpt
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.homework.drawn_tree import DrawnNode, class_counts, is_same_split, verdict_of
from dtree_core.homework.graded import Grade, GradedBox, credit_share
from dtree_core.homework.sheet import Form, Sheet
from dtree_core.teaching.typed_numbers import readings
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.scoreboard import Scoreboards
from dtree_core.trees.splits import Split

SPLIT_WEIGHT, LEAF_WEIGHT = 2, 1


class TreeGrader:
    """Each node is judged on the rows that the student's own splits have sent to it."""

    def __init__(self, sheet: Sheet, form: Form, tr: Translator) -> None:
        self._sheet, self._form, self._tr = sheet, form, tr
        self._names, self._root = Names(sheet.tree, tr), sheet.read_tree(form)
        self._is_worked = False  # the tree is good enough for later answers to follow from it

    def _right_node(self, rows: Ints) -> tuple[list[Split], int]:
        """The best splits of some rows, or none for a leaf; and the weight of their whole tree."""
        if not len(rows):
            return [], LEAF_WEIGHT
        builder = TreeBuilder.of(self._sheet.data.take(rows), self._sheet.algorithm)
        tree = builder.finish()
        weight = sum(SPLIT_WEIGHT if node.split else LEAF_WEIGHT for node in tree.root.walk())
        if not tree.root.split:
            return [], weight
        return [tie.split for tie in Scoreboards(tree, builder.table).at(tree.root).ties], weight

    def _leaf_text(self, label: int) -> str:
        return self._tr("sheet.leaf", label=self._sheet.data.classes[label])

    def tree(self, own_roots: Collection[Split]) -> list[GradedBox]:
        """`own_roots` follow from the student's earlier answers."""
        boxes = list(self._nodes(self._root, self._root.rows, [], Grade.RIGHT, own_roots))
        self._is_worked = credit_share(boxes) >= 0.5
        return boxes

    def _nodes(
        self,
        node: DrawnNode,
        above: Ints,
        path: list[str],
        credit: Grade,
        excused: Collection[Split],
    ) -> Iterator[GradedBox]:
        """`above` is the parent's rows. Under a wrong split, `credit` is FOLLOWS."""
        data, names = self._sheet.data, self._names
        best, weight = self._right_node(node.rows)
        counts = class_counts(data, node.rows if len(node.rows) else above)
        expected = names.split(best[0]) if best else self._leaf_text(int(counts.argmax()))
        where = " › ".join(path) or self._tr("node.root")

        def box(given: str, grade: Grade, slip: str = "", weight: int = weight) -> GradedBox:
            return GradedBox("tree", where, given, expected, grade, slip, weight)

        def is_among(splits: Collection[Split], own: Split) -> bool:
            return any(is_same_split(split, own, data, node.rows) for split in splits)

        if node.label is not None:
            slip = "early_leaf" if best else "" if counts[node.label] == counts.max() else "label"
            yield box(self._leaf_text(node.label), Grade.WRONG if slip else credit, slip)
        elif not node.split:
            yield box("", Grade.BLANK)
        elif not best:
            yield box(names.split(node.split), Grade.WRONG, "needless_split")
        else:
            grade, slip = credit, ""
            if not is_among(best, node.split):
                credit = grade = Grade.FOLLOWS
                if not is_among(excused, node.split):
                    is_right_column = any(split.column == node.split.column for split in best)
                    grade, slip = Grade.WRONG, "other_cut" if is_right_column else "other_feature"
            given = names.split(node.split)
            if node.lacks_threshold:
                given, grade, slip = names.column(node.split), Grade.WRONG, "no_threshold"
            yield box(given, grade, slip, SPLIT_WEIGHT)
            for branch, child in enumerate(node.children):
                below = [*path, names.condition(node.split, branch)]
                yield from self._nodes(child, node.rows, below, credit, ())

    def prediction(self) -> GradedBox:
        sheet = self._sheet
        given = {str(k): k for k in range(len(sheet.data.classes))}.get(
            self._form.get("prediction", "")
        )
        own = sheet.prediction(self._root) if self._is_worked else None
        grade = _grade(given, sheet.right_prediction, own)
        slip = "other_leaf" if grade is Grade.WRONG and own is not None else ""
        text, expected = "" if given is None else sheet.data.classes[given], sheet.right_prediction
        label = self._tr("question.prediction")
        return GradedBox("prediction", label, text, sheet.data.classes[expected], grade, slip)

    def pruning(self) -> Iterator[GradedBox]:
        tr, right = self._tr, self._sheet.right_trial
        own = self._sheet.trial(self._root) if self._is_worked else None
        counts, is_worked = [], False
        for name, expected, by_own_tree in (
            ("kept", right.errors_kept, own and own.errors_kept),
            ("cut", right.errors_cut, own and own.errors_cut),
        ):
            text = self._form.get(f"pruning.{name}", "").strip()
            count = next((number.value for number in readings(text)), None)
            grade = _grade(count, expected, by_own_tree) if count is not None else Grade.BLANK
            slip = ""
            if grade is Grade.WRONG and count == len(right.kept) - expected:
                slip = "counted_right"
            elif text and count is None:
                grade, slip = Grade.WRONG, "unreadable"
            yield GradedBox(
                "pruning", tr(f"sheet.{name}_errors"), excerpt(text), str(expected), grade, slip
            )
            counts += [] if count is None else [count]
            is_worked |= grade in (Grade.RIGHT, Grade.FOLLOWS)

        verdicts = {verdict: tr(f"sheet.verdict_{verdict}") for verdict in ("keep", "cut")}
        given = self._form.get("pruning.verdict", "")
        by_own_counts = None
        if len(counts) == 2 and is_worked:  # books differ over a tie, so either verdict follows
            by_own_counts = given if counts[0] == counts[1] else verdict_of(*counts)
        grade = _grade(given if given in verdicts else None, right.verdict, by_own_counts)
        slip = "verdict" if grade is Grade.WRONG and by_own_counts else ""
        label, expected_text = tr("sheet.verdict"), verdicts[right.verdict]
        yield GradedBox("pruning", label, verdicts.get(given, ""), expected_text, grade, slip)


def _grade(given: object, right: object, by_own_working: object) -> Grade:
    if given is None:
        return Grade.BLANK
    if given == right:
        return Grade.RIGHT
    return Grade.FOLLOWS if given == by_own_working else Grade.WRONG
