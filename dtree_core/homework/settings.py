"""What the teacher chooses for a class set."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import ALGORITHMS

# Each question, in the order of the sheet, with its marks by default.
QUESTIONS = {"impurity": 1, "gains": 6, "winner": 1, "tree": 8, "prediction": 1, "pruning": 3}
MAX_MARKS = 100
ROWS, FEATURES, SPLITS = range(8, 21), range(2, 7), range(2, 7)  # what two pages hold


@dataclass(frozen=True)
class HomeworkSettings:
    """What is None is chosen to suit the table."""

    seed: str = "0"
    algorithm: str = "cart"
    marks: Mapping[str, int] = field(default_factory=lambda: dict(QUESTIONS))  # of those asked
    rows: int | None = None
    features: int | None = None
    splits: int | None = None
    lang: str = "en"

    def __post_init__(self) -> None:
        if self.algorithm not in ALGORITHMS:
            known = list(ALGORITHMS)
            raise Refusal("option.choice", name="algorithm", value=self.algorithm, known=known)
        if not self.marks:
            raise Refusal("homework.no_questions")
        for name, allowed in (("rows", ROWS), ("features", FEATURES), ("splits", SPLITS)):
            if getattr(self, name) not in (None, *allowed):
                raise Refusal("homework.range", name=name, least=allowed[0], most=allowed[-1])


def read_marks(text: str) -> dict[str, int]:
    """Questions as in `gains=4,winner,tree=10`. One with no number has its usual marks."""
    given = {}
    for item in filter(str.strip, re.split("[,，]", text)):
        name, _, marks = (part.strip() for part in item.partition("="))
        if name not in QUESTIONS:
            raise Refusal("option.choice", name="questions", value=name, known=list(QUESTIONS))
        if marks and not (re.fullmatch(r"\d{1,3}", marks) and int(marks) <= MAX_MARKS):
            raise Refusal("homework.bad_marks", item=item, most=MAX_MARKS)
        given[name] = int(marks or QUESTIONS[name])
    return {name: given[name] for name in QUESTIONS if given.get(name)}
