"""What the marking says of one box of a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean


class Grade(StrEnum):
    RIGHT = "right"
    FOLLOWS = "follows"  # rightly, from an earlier mistake of the student's
    WRONG = "wrong"
    BLANK = "blank"


@dataclass(frozen=True)
class GradedBox:
    question: str
    label: str
    given: str
    expected: str
    grade: Grade
    slip: str = ""  # a key of the catalogue's [slip], if the mistake has a name
    weight: float = 1  # against the other boxes of its question

    @property
    def has_credit(self) -> bool:
        return self.grade in (Grade.RIGHT, Grade.FOLLOWS)


def credit_share(boxes: Sequence[GradedBox]) -> float:
    return fmean([box.has_credit for box in boxes], [box.weight for box in boxes])
