"""Exports as jobs for another process: each takes little to send, and reports its progress."""

from dtree_core.data.dataset import Dataset
from dtree_core.explain.translator import Translator
from dtree_core.export import saved
from dtree_core.export.files import export, export_steps
from dtree_core.export.pictures import step_picture
from dtree_core.training.fitted import Fitted
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress


def tree_file(
    fitted: Fitted, format: str, tr: Translator, dialect: str | None, progress: Progress
) -> bytes:
    return export(fitted, format, tr, dialect=dialect)


def saved_tree_file(fitted: Fitted, with_table: bool, progress: Progress) -> bytes:
    return saved.dumps(fitted, with_table).encode()


def steps_file(
    data: Dataset,
    algorithm: Algorithm,
    format: str,
    tr: Translator,
    rows: bool,
    blanks: bool,
    progress: Progress,
) -> bytes:
    """The tree is grown again, which gives the same steps."""
    return export_steps(Timeline.of(data, algorithm), format, tr, rows, blanks, progress)


def step_picture_file(
    data: Dataset,
    algorithm: Algorithm,
    address: str,
    format: str,
    tr: Translator,
    progress: Progress,
) -> bytes:
    return step_picture(Timeline.of(data, algorithm), address, format, tr)
