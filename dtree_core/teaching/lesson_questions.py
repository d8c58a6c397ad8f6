"""A lesson's checked question. Its right answer is worked out from the lesson's facts."""

from collections.abc import Mapping
from dataclasses import dataclass

from dtree_core.data.notes import Refusal
from dtree_core.teaching.lesson_facts import Fact, Facts, filled, holds, look_up
from dtree_core.teaching.lesson_files import Lesson
from dtree_core.teaching.typed_numbers import TypedNumber, readings

COARSEST = 0.1  # a last digit worth more than this share leaves under two significant digits
SLACK = 1 + 1e-9  # so that a difference of exactly half a digit passes


@dataclass(frozen=True)
class ChoiceQuestion:
    labels: dict[str, str]  # by the name of each choice
    right: str
    hints: dict[str, str]

    @property
    def solution(self) -> str:
        return self.labels[self.right]

    def accepts(self, name: str) -> bool:
        return name == self.right


@dataclass(frozen=True)
class NumberQuestion:
    fact: Fact

    @property
    def solution(self) -> str:
        return self.fact.text

    def accepts(self, typed: str) -> bool:
        """A whole number must be exact. Another may be rounded, or off by one in its last digit."""
        value = self.fact.value
        printed = min(readings(self.fact.text), key=lambda x: abs(x.value - value))

        def is_close(x: TypedNumber) -> bool:
            if printed.unit >= 1:
                return x.value == printed.value
            rounding = x.unit / 2 if x.unit <= COARSEST * abs(value) else 0
            return bool(abs(x.value - value) <= max(printed.unit, rounding) * SLACK)

        as_percent = readings(f"{typed}%") if self.fact.text.endswith("%") else []
        return any(map(is_close, [*readings(typed), *as_percent]))


LessonQuestion = ChoiceQuestion | NumberQuestion


def make_question(
    lesson: Lesson, lang: str, facts: Mapping[str, Facts], english: Mapping[str, Facts]
) -> LessonQuestion | None:
    """The question, if it is checked. Claims use the `english` facts, and texts use `facts`."""
    if lesson.number:
        fact = look_up(lesson.number, facts)
        if type(fact.value) in (str, bool) or not readings(fact.text):
            raise Refusal("lesson.bad_number")
        return NumberQuestion(fact)
    if not lesson.choices:
        return None
    true = [name for name, claim in lesson.choices.items() if holds(claim, english)]
    if len(true) != 1:
        raise Refusal("lesson.not_one_choice", n=len(true))
    wordings = lesson.choice_wording(lang)
    labels = {name: filled(wordings[name]["label"], facts) for name in lesson.choices}
    hints = {name: filled(x["hint"], facts) for name, x in wordings.items() if "hint" in x}
    return ChoiceQuestion(labels, true[0], hints)
