"""A student's progress on Practise, under one reading of a table and one set of settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dtree_core.teaching.manual_growth import Cut
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.options import Options
from dtree_core.ui.state.source import Source


@dataclass(frozen=True)
class Pick:
    """A candidate. With no cut, it is the column's middle one."""

    column: int | None = None
    cut: Cut = None


@dataclass(frozen=True)
class Game:
    """You choose."""

    made: tuple[tuple[ForcedSplit, bool], ...] = ()  # each choice, and whether it was right
    pick: Pick = Pick()
    shown: ForcedSplit | None = None  # the choice whose scores are on screen
    handed_over: bool = False  # the algorithm makes the remaining splits

    @property
    def begun(self) -> bool:
        return bool(self.made or self.shown or self.handed_over)

    def gone_on(self, right: bool) -> "Game":
        return Game((*self.made, (self.shown, right))) if self.shown else self

    def undone(self) -> "Game":
        if self.shown or self.handed_over or not self.made:
            return replace(self, shown=None, handed_over=False)
        last, _ = self.made[-1]
        return Game(self.made[:-1], Pick(last.column, last.cut))


@dataclass(frozen=True)
class Attempt:
    typed: str = ""
    hints: int = 0


@dataclass(frozen=True)
class Desk:
    """Check my sums: the question in hand, and every attempt so far by its question."""

    address: tuple[int, ...] = ()
    pick: Pick = Pick()
    measure: str = ""
    attempts: Mapping[str, Attempt] = field(default_factory=dict)


@dataclass(frozen=True)
class Practice:
    source: Source
    options: Options
    game: Game = Game()
    desk: Desk = field(default_factory=Desk)

    @property
    def key(self) -> tuple[Source, Options]:
        return self.source, self.options

    @property
    def begun(self) -> bool:
        return self.game.begun or bool(self.desk.attempts)
