"""One open tab: its workspace, and the little that need not outlast a reload."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.target import TargetGuess, guess_target
from dtree_core.data.table import Table
from dtree_core.explain.translator import Translator
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.options import PRUNING, Options
from dtree_core.ui.state.cache import clear_own_caches
from dtree_core.ui.state.choices import END, STEP, VIEW, Choice
from dtree_core.ui.state.lessons import Staged, lesson_on_screen
from dtree_core.ui.state.link import screen_parts, spelled, stepped_view
from dtree_core.ui.state.merge import merge
from dtree_core.ui.state.source import Problem, Source
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable

T = TypeVar("T")
MOST_UNDOS = 10


class Place(NamedTuple):
    """A step, said in a way that outlasts a regrowth: a node, and how far into its steps."""

    address: tuple[int, ...]
    offset: int


class Undo(NamedTuple):
    what: Note
    before: Workspace
    after: Workspace


@dataclass
class Session:
    workspace: Workspace
    member: Options | None = None  # a forest's tree that Grow shows for the moment
    waiting: list[Callable[[], None]] = field(default_factory=list)  # changes that may be slow
    notes: list[Note] = field(default_factory=list)  # to tell the user
    refusals: list[Note] = field(default_factory=list)  # why changes were not made
    refused: tuple[WorkspaceTable, Note] | None = None  # a table that may yet be read another way
    guess: TargetGuess | None = None  # the target of a new upload, while Data is asking about it
    undos: list[Undo] = field(default_factory=list)
    place: Place | None = None  # where to go on from, once the tree has regrown
    jumps: int = 0  # each needs a new player, which opens at the workspace's step
    going: str | None = None  # the screen to turn to
    clicks: int = 0  # that change nothing here, but need a whole run: on a menu, say
    undo_in_sight: bool = True
    dialog: str | None = None  # the one that is open

    @property
    def lang(self) -> str:
        return self.workspace.lang

    @property
    def tr(self) -> Translator:
        return Translator(self.lang)

    @property
    def view(self) -> str:
        return self.workspace.view

    @property
    def source(self) -> Source:
        return self.workspace.table.source

    @property
    def problem(self) -> Problem:
        return self.workspace.problem

    @property
    def table(self) -> Table:
        return self.problem.table

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def options(self) -> Options:
        return self.workspace.table.options

    @property
    def algorithm(self) -> Algorithm:
        """How the tree grows, with no pruning but the convention's own."""
        return self.options.without(*PRUNING).resolve(self.data)

    @property
    def lesson(self) -> Staged | None:
        return None if self.member else lesson_on_screen(self.workspace)

    @property
    def step(self) -> str:
        return self[self._step]

    @step.setter
    def step(self, step: str) -> None:
        self[self._step] = step

    @property
    def _step(self) -> Choice[str]:
        return STEP[stepped_view(self.workspace, bool(self.member)) or "grow"]

    def __getitem__(self, choice: Choice[T]) -> T:
        return self.workspace[choice]

    def __setitem__(self, choice: Choice[T], value: T) -> None:
        self.workspace = self.workspace.chosen(choice, value)

    def set(self, **changes: Any) -> None:
        """Change some options."""
        self.workspace = self.workspace.with_options(**changes)

    def show_pruned(self, **changes: Any) -> None:
        """Change some options, and show the finished tree on Prune."""
        self.set(**changes)
        self[VIEW["prune"]], self[STEP["steps"]] = "steps", END
        self.jumps += 1

    def jump_to(self, workspace: Workspace) -> None:
        """For a change that may bring another table or another step."""
        if workspace.current != self.workspace.current or self.workspace.files - workspace.files:
            self.guess = self.member = None
        self.workspace = workspace
        self.jumps += 1

    def undoably(self, what: Note, workspace: Workspace) -> None:
        """Make a change that takes something away."""
        if workspace != self.workspace:
            self.undos = [*self.undos, Undo(what, self.workspace, workspace)][-MOST_UNDOS:]
            self.undo_in_sight = True
            if self.workspace.files - workspace.files:
                clear_own_caches()
            self.jump_to(workspace)

    def go(self, screen: str) -> None:
        self.going = screen

    def undo(self) -> None:
        """Whatever has been done since is kept."""
        if self.undos:
            _, before, after = self.undos[-1]
            self.jump_to(merge(after, self.workspace, before).checked())
            self.undos.pop()

    def open(self, table: WorkspaceTable, guess_its_target: bool = False) -> None:
        """Turn to a table at the next run. Reading it can be slow, which a callback must not be."""

        def change() -> None:
            own, guess = table, None
            try:
                if guess_its_target:
                    guess, own = self._guessed(table)
                if own.id != self.workspace.current and self.workspace.find(own.id):
                    clear_own_caches()
                self.jump_to(self.workspace.opened(own))
                self.guess, self.refused = guess, None
            except Refusal as refusal:
                if table.source.sample or refusal.note.key == "storage.full":
                    raise
                self.refused, self.going = (own, refusal.note), "data"

        self.waiting.append(change)

    def _guessed(self, table: WorkspaceTable) -> tuple[TargetGuess, WorkspaceTable]:
        cells = table.source.cells(self.lang)
        guess = guess_target(cells)
        source = replace(table.source, target=cells.names.index(guess.name))
        return guess, replace(table, source=source)

    def reread(self, change: Callable[[Source], Source], undo: Note | None = None) -> None:
        """Change how the current table is read, at the next run and after any earlier change."""
        id = self.workspace.current

        def apply() -> None:
            if not (old := self.workspace.find(id)):
                return
            new, guess = replace(old, source=change(old.source)), None
            try:
                if new.source.target is None and old.source.target is not None:
                    guess, new = self._guessed(new)
                workspace = self.workspace.with_source(id, new.source)
            except Refusal as refusal:
                if new.source.layout == old.source.layout:
                    raise
                self.refused = new, refusal.note
                return
            if undo:
                self.undoably(undo, workspace)
            self.workspace, self.refused = workspace, None
            if guess or new.source.target != old.source.target:
                self.guess = guess

        self.waiting.append(apply)

    def read_as(self, **changes: Any) -> None:
        self.reread(lambda source: replace(source, **changes))

    def catch_up(self) -> None:
        """Make the waiting changes. One that a later click interrupts is made at the next run."""
        while self.waiting:
            try:
                self.waiting[0]()
            except Refusal as refusal:
                self.refusals.append(refusal.note)
            del self.waiting[0]

    def write_link(self) -> None:
        if lesson := self.lesson:
            link = {"lesson": lesson.name} | screen_parts(self.workspace)
        else:
            link = spelled(self.workspace, self.member)
        if st.query_params.to_dict() != link:
            st.query_params.from_dict(link)


def current_session() -> Session:
    session: Session = st.session_state["session"]
    return session
