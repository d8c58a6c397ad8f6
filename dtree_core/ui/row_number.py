"""A number input for a row of the table, which skips the rows that no tree uses."""

from typing import Any

import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Note
from dtree_core.ui.bindings import bind
from dtree_core.ui.session import current_session
from dtree_core.ui.state.choices import Choice


def row_input(
    label: str, data: Dataset, number: int, choice: Choice[int], key: str, **look: Any
) -> int:
    """Show row `number`, or the next used row, and return its index in `data`."""
    numbers = data.row_numbers
    place = min(int(numbers.searchsorted(number)), len(numbers) - 1)

    def picked(new: int) -> None:
        going_down = new < numbers[place]
        at = numbers.searchsorted(new, "right") - 1 if going_down else numbers.searchsorted(new)
        found = int(numbers.take(at, mode="clip"))
        if found != new:
            current_session().notes.append(Note("option.unused_row", {"row": new}))
        current_session()[choice] = found

    last = max(int(numbers[-1]), len(data) + data.unlabelled)
    st.number_input(label, 1, last, **look, **bind(f"{key}-{last}", int(numbers[place]), picked))
    return place
