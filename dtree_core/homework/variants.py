"""Draws one student's table at random, and checks that each question on it has one clear answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from dtree_core.data.dataset import Dataset
from dtree_core.homework.class_set import Row, Variant, dataset
from dtree_core.homework.drawn_tree import DrawnNode, class_counts, drawn_tree, pruning_trial
from dtree_core.homework.settings import HomeworkSettings
from dtree_core.homework.sources import SPARE_ROWS, VALIDATION_ROWS, RowSource
from dtree_core.teaching.exercise_themes import below
from dtree_core.teaching.ties import MARGIN, cut_gains, has_clear_winner, n_splits, near_tie
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.scoreboard import Scoreboard, Scoreboards
from dtree_core.trees.splits import ByThreshold

TRIES = 30  # at choosing the validation rows of one table


@dataclass(frozen=True)
class Flaw:
    """Why a table cannot be handed out."""

    kind: str  # the catalogue's [flaw] has a sentence for each
    columns: tuple[int, ...] = ()  # that are to blame


def _column_that_lacks_a_value(data: Dataset) -> int | None:
    for place, column in enumerate((*data.features, data.target)):
        if len(set(column.values.tolist())) < max(len(column.labels or ()), 2):
            return place
    return None


def _column_with_close_cuts(board: Scoreboard) -> int | None:
    """Cuts that tie exactly have the same scores, so those do no harm."""
    for place, column in enumerate(board.columns):
        gains = cut_gains(board, place)
        behind = gains.max() - gains
        if ((behind > board.tolerance) & (behind < MARGIN)).any():
            return column
    return None


def _is_clear_path(path: Sequence[DrawnNode], row: Row) -> bool:
    """Whether a row ends at a leaf that has training rows, wherever the thresholds are put."""
    for node in path:
        split = node.split
        if isinstance(split, ByThreshold) and split.below < row[split.column] < split.above:
            return False
    return path[-1].label is not None and len(path[-1].rows) > 0


def _validation_rows(
    source: RowSource, data: Dataset, root: DrawnNode, spare: list[Row], random: Random
) -> tuple[Row, ...]:
    """Spare rows on which a split just above the leaves is clearly kept, or clearly cut."""
    held = dataset(source.columns, spare)
    paths = root.paths(held)
    clear = [i for i, row in enumerate(spare) if _is_clear_path(paths[i], row)]
    wanted = "cut" if random.random() < 0.5 else "keep"
    for _ in range(TRIES if len(clear) >= VALIDATION_ROWS else 0):
        chosen = sorted(clear, key=lambda _: random.random())[:VALIDATION_ROWS]
        trial = pruning_trial([paths[i] for i in chosen], held.class_codes[chosen], data)
        if not trial or trial.verdict != wanted or trial.errors_cut == trial.errors_kept:
            continue
        is_above_leaves = not any(child.split for child in trial.node.children)
        if is_above_leaves and has_clear_winner(class_counts(data, trial.node.rows).astype(float)):
            return tuple(spare[i] for i in chosen)
    return ()


def _new_row(
    source: RowSource, rows: list[Row], seen: Sequence[Row], root: DrawnNode, random: Random
) -> Row | None:
    """A new mix of the table's own values, which takes two splits or more to predict."""
    columns = list(zip(*rows, strict=True))[:-1]
    mixes = [(*(own[below(random, len(own))] for own in columns), 0.0) for _ in range(SPARE_ROWS)]
    printed = {row[:-1] for row in seen}
    for row, path in zip(mixes, root.paths(dataset(source.columns, mixes)), strict=True):
        if row[:-1] not in printed and len(path) > 2 and _is_clear_path(path, row):
            return row
    return None


def draw_variant(
    source: RowSource, settings: HomeworkSettings, splits: Sequence[int], random: Random
) -> tuple[Variant, int] | Flaw:
    """A table and its number of splits, which is one of `splits`; or else what is wrong with it."""
    drawn = source.draw(random)
    rows, spare = drawn[: source.n_rows], drawn[source.n_rows :]
    data = dataset(source.columns, rows)
    if (column := _column_that_lacks_a_value(data)) is not None:
        return Flaw("values", (column,))
    builder = TreeBuilder.of(data, ALGORITHMS[settings.algorithm])
    if (n := n_splits(builder)) not in splits:
        if n == 1 and builder.tree.root.split:
            return Flaw("one_split", (builder.tree.root.split.column,))
        return Flaw("size")
    if tie := near_tie(builder):
        return Flaw("tie", tie.columns) if tie.columns else Flaw("classes")
    board = Scoreboards(builder.tree, builder.table).at(builder.tree.root)
    if (column := _column_with_close_cuts(board)) is not None:
        return Flaw("tie", (column,))

    root, validation, new_row = drawn_tree(builder.tree), tuple[Row, ...](), None
    if "pruning" in settings.marks:
        validation = _validation_rows(source, data, root, spare, random)
        if not validation:
            return Flaw("pruning")
    if "prediction" in settings.marks:
        new_row = _new_row(source, rows, [*rows, *validation], root, random)
        if not new_row:
            return Flaw("prediction")
    return Variant(tuple(rows), new_row, validation), n
