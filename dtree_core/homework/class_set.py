"""A class set, as `set.json` stores it: each student's rows. Answers are worked out from them."""

from collections.abc import Sequence
from hashlib import sha256

import msgspec
import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.notes import Refusal
from dtree_core.homework.settings import QUESTIONS
from dtree_core.trees.algorithm import ALGORITHMS

FILE_NAME, FORMAT, VERSION = "set.json", "dtree-class-set", 1
Row = tuple[float, ...]  # a number, or a category's place among its labels; the class is last


class SetColumn(msgspec.Struct, frozen=True):
    name: str
    labels: tuple[str, ...] | None  # None if it is numeric


class Variant(msgspec.Struct, frozen=True):
    """One student's table, and the further rows that its questions use."""

    rows: tuple[Row, ...]
    new_row: Row | None = None  # to predict, so its class means nothing
    validation: tuple[Row, ...] = ()  # the path of the first ends under the split to be pruned


class Student(msgspec.Struct, frozen=True):
    id: str
    name: str
    variant: Variant


class StoredFormat(msgspec.Struct, frozen=True):
    """What a class set and an answer file both start with."""

    format: str
    version: int


class ClassSet(StoredFormat, frozen=True):
    seed: str
    lang: str
    algorithm: str
    marks: dict[str, int]  # of each question that is asked
    splits: int  # in every student's tree
    columns: tuple[SetColumn, ...]
    students: tuple[Student, ...]

    @property
    def total(self) -> int:
        return sum(self.marks.values())

    def sheet_id(self, student: Student) -> str:
        """Ties an answer file to its sheet. Other marks, students or language leave it the same."""
        asked = [student.id, self.algorithm, list(self.marks), student.variant]
        return sha256(msgspec.json.encode(asked)).hexdigest()[:12]


def dataset(columns: Sequence[SetColumn], rows: Sequence[Row]) -> Dataset:
    values = np.array(rows, np.float64).reshape(-1, len(columns)).T.copy()
    *features, target = (
        Column(column.name, own, column.labels) for column, own in zip(columns, values, strict=True)
    )
    return Dataset(tuple(features), target, np.arange(len(rows)) + 1)


def stored_format(content: bytes) -> StoredFormat | None:
    try:
        return msgspec.json.decode(content, type=StoredFormat)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def dump_set(class_set: ClassSet) -> bytes:
    return msgspec.json.encode(class_set)


def _is_whole(class_set: ClassSet) -> bool:
    """Whether every row fits the columns, and every question has its rows."""
    columns, marks = class_set.columns, class_set.marks
    if class_set.algorithm not in ALGORITHMS or not marks or marks.keys() - QUESTIONS.keys():
        return False

    def fits(row: Row) -> bool:
        if len(row) != len(columns):
            return False
        cells = zip(columns, row, strict=True)
        return all(x in range(len(column.labels)) for column, x in cells if column.labels)

    for student in class_set.students:
        variant = student.variant
        new_rows = [variant.new_row or ()] if "prediction" in marks else []
        validation = variant.validation or [()] if "pruning" in marks else []
        if not variant.rows or not all(map(fits, [*variant.rows, *new_rows, *validation])):
            return False
    return bool(class_set.students and columns and columns[-1].labels)


def load_set(content: bytes) -> ClassSet:
    stored = stored_format(content)
    if stored and stored.format == FORMAT and stored.version > VERSION:
        raise Refusal("homework.newer_set")
    try:
        class_set = msgspec.json.decode(content, type=ClassSet)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal("homework.damaged_set") from None
    if not _is_whole(class_set):
        raise Refusal("homework.damaged_set")
    return class_set
