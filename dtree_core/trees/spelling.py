"""How class weights, forced splits, fuzzy sets and rows are typed, in commands and links."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Force


def _place(name: str, names: Sequence[str]) -> int:
    """By name or else, as links do it so that they work in any language, by position from 1."""
    if name in names:
        return names.index(name)
    if not 1 <= int(name) <= len(names):
        raise ValueError(name)
    return int(name) - 1


def read_class_weight(
    typed: str | Mapping[object, float] | Sequence[float] | None, data: Dataset
) -> str | tuple[float, ...] | None:
    """`balanced`, `Yes=3,No=1`, or a weight for each class in order. Classes not named weigh 1."""
    if typed is None or (isinstance(typed, str) and typed == "balanced"):
        return typed
    try:
        if isinstance(typed, str):
            pairs = [item.rpartition("=") for item in re.split("[,，]", typed)]
            named = {label.strip(): float(weight) for label, _, weight in pairs}
            typed = named if "=" in typed else [float(weight) for _, _, weight in pairs]
        if isinstance(typed, Mapping):
            places = {data.classes.index(str(label)): weight for label, weight in typed.items()}
            typed = [places.get(place, 1.0) for place in range(len(data.classes))]
        if len(typed) == len(data.classes) and all(0 < weight < math.inf for weight in typed):
            return tuple(map(float, typed))
    except (ValueError, TypeError):
        pass
    raise Refusal("option.class_weight", classes=data.classes, first=data.classes[0])


def read_force(typed: str | Force, data: Dataset) -> Force:
    """`[PATH:]COLUMN[@CUT]`, such as `Wind`, `0.1:Wind`, `1:age@30` or `Outlook@Sunny|Rain`."""
    if isinstance(typed, Force):
        return typed
    names = [column.name for column in data.features]
    match = re.fullmatch(r"(?:(\d+(?:\.\d+)*):)?(.*)", typed, re.DOTALL)
    assert match
    path = tuple(map(int, match[1].split("."))) if match[1] else ()
    name, at, cut = (match[2], "", "") if match[2] in names else match[2].partition("@")
    try:
        column = _place(name, names)
        if not at:
            return Force(path, column)
        if labels := data.features[column].labels:
            return Force(path, column, tuple(_place(label, labels) for label in cut.split("|")))
        return Force(path, column, float(cut))
    except ValueError:
        raise Refusal("option.force", value=typed, columns=names[:20]) from None


def write_force(force: Force) -> str:
    path = ".".join(map(str, force.path)) + ":" * bool(force.path)
    if isinstance(force.cut, tuple):
        return f"{path}{force.column + 1}@{'|'.join(str(code + 1) for code in force.cut)}"
    return f"{path}{force.column + 1}" + ("" if force.cut is None else f"@{force.cut!r}")


def read_sets(
    typed: str | Mapping[str, Sequence[float]], data: Dataset
) -> tuple[tuple[int, tuple[float, ...]], ...]:
    """`age=25,35,45,55;income=30,50`: two corners for two sets, or four for three."""
    names, sets = [column.name for column in data.features], {}
    try:
        items: Iterable[tuple[str, Iterable[float | str]]] = (
            [
                (name.strip(), re.split("[,，]", rest))
                for item in re.split("[;；]", typed)
                for name, _, rest in [item.rpartition("=")]
            ]
            if isinstance(typed, str)
            else typed.items()
        )
        for name, numbers in items:
            column, corners = _place(name, names), tuple(map(float, numbers))
            rising = list(corners) == sorted(filter(math.isfinite, corners))
            if not (rising and len(corners) in (2, 4) and data.features[column].numeric):
                raise ValueError(name)
            sets[column] = corners
    except (ValueError, TypeError, AttributeError):
        raise Refusal("option.sets", value=typed) from None
    return tuple(sorted(sets.items()))


def write_sets(sets: Iterable[tuple[int, Sequence[float]]]) -> str:
    return ";".join(f"{column + 1}={','.join(map(repr, corners))}" for column, corners in sets)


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
