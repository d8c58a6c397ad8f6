"""Things to tell the user, kept as data until `explain` puts them into a language."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any


@dataclass(frozen=True)
class Note:
    """A key in the catalogues, and the values that its sentence needs."""

    key: str
    args: Mapping[str, object] = field(default_factory=dict)


class Refusal(ValueError):
    """Input that cannot be used. Its note names the cause and the fix."""

    def __init__(self, key: str, /, **args: object) -> None:
        super().__init__(key, args)
        self.note = Note(key, args)

    def __reduce__(self) -> tuple[Any, ...]:
        """Make it picklable, since worker processes send it back to their caller."""
        return partial(Refusal, self.note.key, **self.note.args), (), {"args": self.args}
