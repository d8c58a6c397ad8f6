"""Reads and writes class weights, forced splits, fuzzy sets and rows, for commands and links."""

import math
import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dtree_core.data.dataset import Dataset
from dtree_core.data.declarations import Option
from dtree_core.data.digits import exact_text
from dtree_core.data.limits import MAX_WEIGHT, MIN_WEIGHT
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.preprocessors import fit_transform
from dtree_core.trees.algorithm import ForcedSplit


def _place(name: str, names: Sequence[str]) -> int:
    """By name or else, as links do it so that they work in any language, by position: 3 or #3."""
    if name in names:
        return names.index(name)
    position = int(name.lstrip("#"))
    if not 1 <= position <= len(names):
        raise ValueError(name)
    return position - 1


def _position(place: int, names: Sequence[str]) -> str:
    """A place as text, counted from 1. It is marked with # where it is also another's name."""
    text = str(place + 1)
    while text in names and names.index(text) != place:
        text = f"#{text}"
    return text


def finite_cut(threshold: float) -> float:
    """JSON has no ∞, the threshold between values and missing ones. The largest float serves."""
    return max(-sys.float_info.max, min(float(threshold), sys.float_info.max))


def read_class_weight(
    typed: str | Mapping[object, float] | Sequence[float] | None, data: Dataset
) -> str | tuple[float, ...] | None:
    """`balanced`, `Yes=3,No=1`, or a weight for each class in order. Classes not named weigh 1."""
    if typed is None or (isinstance(typed, str) and typed == "balanced"):
        return typed
    if not data.classes:
        raise Refusal("option.needs_classes", name="class_weight", target=data.target.name)
    try:
        if isinstance(typed, str):
            pairs = [item.rpartition("=") for item in re.split("[,，]", typed)]
            named = {label.strip(): float(weight) for label, _, weight in pairs}
            typed = named if "=" in typed else [float(weight) for _, _, weight in pairs]
        if isinstance(typed, Mapping):
            places = {data.classes.index(str(label)): weight for label, weight in typed.items()}
            typed = [places.get(place, 1.0) for place in range(len(data.classes))]
        if len(typed) == len(data.classes) and all(MIN_WEIGHT <= w <= MAX_WEIGHT for w in typed):
            return tuple(map(float, typed))
    except (ValueError, TypeError, OverflowError):
        pass
    raise Refusal("option.class_weight", classes=data.classes, first=data.classes[0])


def read_force(typed: str | ForcedSplit, data: Dataset) -> ForcedSplit:
    """`[PATH:]COLUMN[@CUT]`, such as `Wind`, `0.1:Wind`, `1:age@30` or `Outlook@Sunny|Rain`."""
    if isinstance(typed, ForcedSplit):
        return typed
    names = data.feature_names
    match = re.fullmatch(r"(?:(\d+(?:\.\d+)*):)?(.*)", typed, re.DOTALL)
    assert match
    name, at, cut = (match[2], "", "") if match[2] in names else match[2].partition("@")
    try:
        path = tuple(map(int, match[1].split("."))) if match[1] else ()
        column = _place(name, names)
        if not at:
            return ForcedSplit(path, column)
        if labels := data.features[column].labels:
            return ForcedSplit(
                path, column, tuple(_place(label, labels) for label in cut.split("|"))
            )
        if math.isnan(float(cut)):
            raise ValueError(cut)
        return ForcedSplit(path, column, finite_cut(float(cut)))
    except ValueError:
        raise Refusal("option.force", value=typed, columns=names[:20]) from None


def write_force(force: ForcedSplit, data: Dataset | None = None) -> str:
    """By position. Without the table, every position is marked with #."""
    path = ".".join(map(str, force.path)) + ":" if force.path else ""
    column = _column_position(force.column, data)
    if not isinstance(force.cut, tuple):
        return path + column + ("" if force.cut is None else f"@{force.cut!r}")
    if data is None:
        values = [f"#{code + 1}" for code in force.cut]
    else:
        labels = data.features[force.column].labels or ()
        values = [_position(code, labels) for code in force.cut]
    return f"{path}{column}@{'|'.join(values)}"


def _column_position(column: int, data: Dataset | None) -> str:
    return f"#{column + 1}" if data is None else _position(column, data.feature_names)


def _typed_sets(text: str) -> Iterable[tuple[str, Sequence[float | str]]]:
    for item in re.split("[;；]", text):
        name, _, corners = item.rpartition("=")
        yield name.strip(), re.split("[,，]", corners)


def read_sets(
    typed: str | Mapping[str, Sequence[float]], data: Dataset
) -> tuple[tuple[int, tuple[float, ...]], ...]:
    """`age=25,35,45,55;income=30,50`: two corners for two sets, or four for three."""
    names, sets = data.feature_names, {}
    try:
        items = _typed_sets(typed) if isinstance(typed, str) else typed.items()
        for name, numbers in items:
            column, corners = _place(name, names), tuple(map(float, numbers))
            rising = list(corners) == sorted(filter(math.isfinite, corners))
            if not (rising and len(corners) in (2, 4) and data.features[column].numeric):
                raise ValueError(name)
            sets[column] = corners
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise Refusal("option.sets", value=typed) from None
    return tuple(sorted(sets.items()))


def write_sets(sets: Iterable[tuple[int, Sequence[float]]], data: Dataset | None = None) -> str:
    """By position. Without the table, every position is marked with #."""
    return ";".join(
        f"{_column_position(column, data)}={','.join(map(repr, corners))}"
        for column, corners in sets
    )


def read_rows(typed: str | Sequence[object] | None, data: Dataset) -> tuple[int, ...]:
    """Rows by the names that the app shows, or by their number in the table: `4, 5, 11-13`.

    Where the IDs are numbers, a number is an ID. A range passes over rows that have no target.
    """
    if typed is None:
        return ()
    items = re.split("[,，、;；]", typed) if isinstance(typed, str) else list(map(str, typed))
    names, own = data.row_names.texts(), data.row_numbers.tolist()
    numbers = dict(zip(names, own, strict=True))
    if not (data.ids and data.ids.numeric):
        last_row = max(own[-1], len(data) + data.unlabelled)
        numbers = {str(number): number for number in range(1, last_row + 1)} | numbers
    rows: set[int] = set()
    for item in filter(None, map(str.strip, items)):
        for name in [item] if item in numbers else item.split():
            first, last = (name, name) if name in numbers else re.split("[-–~]|$", name)[:2]
            if first not in numbers or last not in numbers or numbers[first] > numbers[last]:
                raise Refusal("option.no_row", row=name, example=names[0])
            places = range(bisect_left(own, numbers[first]), bisect_right(own, numbers[last]))
            if not places:
                raise Refusal("option.unused_row", row=name)
            rows.update(places)
    return tuple(sorted(rows))


class ClassWeightOption(Option):
    def read(self, text: str) -> str | tuple[float, ...]:
        try:
            weights = tuple(map(float, re.split("[,，]", text)))
        except ValueError:
            return text  # `balanced`, or weights by name, which only a table can check
        return weights if all(map(math.isfinite, weights)) else text

    def write(self, value: Any, data: Dataset) -> str:
        weights = read_class_weight(value, data)
        if isinstance(weights, tuple):
            return ",".join(exact_text(weight) for weight in weights)
        return str(weights)

    def saved(self, value: Any, data: Dataset) -> object:
        return read_class_weight(value, data)


class ForceOption(Option):
    def accept(self, value: Any) -> tuple[str | ForcedSplit, ...] | None:
        forces = [value] if isinstance(value, str | ForcedSplit) else value
        return tuple(x if isinstance(x, str) else _plain(x) for x in forces) or None

    def read(self, text: str) -> tuple[str, ...]:
        return tuple(text.split(","))

    def write(self, value: Any, data: Dataset) -> str:
        """Imported splits are left out: they hold only for a table that no link carries."""
        data = fit_transform(data)
        forces = (read_force(force, data) for force in value)
        return ",".join(write_force(force, data) for force in forces if not force.imported)

    def saved(self, value: Any, data: Dataset) -> None:
        """They are saved beside the settings."""

    def check(self, value: Any, data: Dataset) -> None:
        data = fit_transform(data)
        for force in value:
            text = write_force(force) if isinstance(force, ForcedSplit) else force
            read_force(text, data)


def _plain(force: ForcedSplit) -> ForcedSplit:
    """A forced split with Python's own numbers and a finite cut, as JSON needs."""
    cut = force.cut
    if isinstance(cut, Iterable):
        cut = tuple(map(int, cut))
    elif cut is not None:
        cut = finite_cut(cut)
    return ForcedSplit(tuple(map(int, force.path)), int(force.column), cut, force.imported)


class SetsOption(Option):
    def write(self, value: Any, data: Dataset) -> str:
        data = fit_transform(data)
        return write_sets(read_sets(value, data), data) if value else ""

    def saved(self, value: Any, data: Dataset) -> str | None:
        return self.write(value, data) or None


class RowsOption(Option):
    def write(self, value: Any, data: Dataset) -> str:
        return value if isinstance(value, str) else ", ".join(map(str, value))

    def saved(self, value: Any, data: Dataset) -> str:
        return self.write(value, data)

    def check(self, value: Any, data: Dataset) -> None:
        read_rows(value, data)
