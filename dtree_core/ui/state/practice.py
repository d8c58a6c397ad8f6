"""A student's progress on Practise. The field names are part of the stored format."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dtree_core.teaching.manual_growth import Cut
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.options import Options
from dtree_core.ui.state.source import Source


@dataclass(frozen=True)
class Pick:
    """The candidate split that is selected. With no cut, it is the column's middle one."""

    column: int | None = None
    cut: Cut = None


@dataclass(frozen=True)
class ChooseProgress:
    """Progress in the view where the student chooses each split."""

    made: tuple[tuple[ForcedSplit, bool], ...] = ()  # each choice, and whether it was right
    pick: Pick = Pick()
    shown: ForcedSplit | None = None  # the choice whose scores are on screen
    handed_over: bool = False  # the algorithm makes the remaining splits

    @property
    def begun(self) -> bool:
        return bool(self.made or self.shown or self.handed_over)

    def advanced(self, right: bool) -> "ChooseProgress":
        """Record the split whose scores are on screen, and move on to the next node."""
        return ChooseProgress((*self.made, (self.shown, right))) if self.shown else self

    def undone(self) -> "ChooseProgress":
        if self.shown or self.handed_over or not self.made:
            return replace(self, shown=None, handed_over=False)
        last, _ = self.made[-1]
        return ChooseProgress(self.made[:-1], Pick(last.column, last.cut))


@dataclass(frozen=True)
class Attempt:
    typed: str = ""
    hints: int = 0


@dataclass(frozen=True)
class CheckProgress:
    """Progress in the view that checks answers: the current question, and each one's attempt."""

    address: tuple[int, ...] = ()
    pick: Pick = Pick()
    measure: str = ""
    attempts: Mapping[str, Attempt] = field(default_factory=dict)


@dataclass(frozen=True)
class Practice:
    """Progress under one reading of a table and one set of options."""

    source: Source
    options: Options
    game: ChooseProgress = ChooseProgress()
    desk: CheckProgress = field(default_factory=CheckProgress)

    @property
    def key(self) -> tuple[Source, Options]:
        return self.source, self.options

    @property
    def begun(self) -> bool:
        return self.game.begun or bool(self.desk.attempts)
