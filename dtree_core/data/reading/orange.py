"""The rows of types and roles that Orange writes under the column names."""

from dtree_core.data.limits import HEAD
from dtree_core.data.preprocessing.units import look_like_numbers
from dtree_core.data.reading.grid import Grid
from dtree_core.data.table import ColumnKind

ORANGE_TYPES: dict[str, ColumnKind] = {
    **dict.fromkeys(("continuous", "c"), "numeric"),
    **dict.fromkeys(("discrete", "d"), "categorical"),
    **dict.fromkeys(("string", "s", "text", "time", "t"), "ignore"),
}
ORANGE_ROLES = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}


def orange_rows(grid: Grid, width: int) -> tuple[list[ColumnKind | None], int | None, int]:
    """Each column's declared kind, the target's index, and how many rows declare them."""
    types, roles = _padded_row(grid, 0, width), _padded_row(grid, 1, width)
    has_roles = set(roles) <= ORANGE_ROLES and any(roles)
    spelled_out = {"discrete", "continuous"} & set(types)
    plausible = all(cell in ORANGE_TYPES or " " in cell or not cell for cell in types)
    # Single letters may be data, unless they stand above numbers or a row that names one target.
    all_known = set(types) <= ORANGE_TYPES.keys()
    short_target = all_known and roles.count("c") == 1 and "" in roles
    names_target = has_roles and ("class" in roles or short_target)
    above_numbers = all_known and any(
        kind == "c" and look_like_numbers(grid[1:HEAD].column(j)).sum() > len(grid[:HEAD]) / 2
        for j, kind in enumerate(types)
    )
    certain = names_target or (spelled_out and (all_known or has_roles)) or above_numbers
    if not (plausible and certain):
        return [None] * width, None, 0
    kinds = [ORANGE_TYPES.get(cell, "categorical") if cell else None for cell in types]
    target = None
    for j, role in enumerate(roles if has_roles else ()):
        if role in ("class", "c"):
            target = j
        elif role:
            kinds[j] = "ignore"
    return kinds, target, 2 if has_roles else 1


def _padded_row(grid: Grid, i: int, width: int) -> list[str]:
    row = grid.row(i) if i < len(grid) else []
    return (row + [""] * width)[:width]
