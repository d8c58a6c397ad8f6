"""The state of one browser tab: its workspace, and what need not outlast a reload."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeVar

import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.data.limits import MAX_KEPT_MEGABYTES
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.target import TargetGuess, guess_target
from dtree_core.data.table import Table
from dtree_core.explain.translator import Translator
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.options import PRUNING, Options
from dtree_core.ui.state.cache import clear_own_caches
from dtree_core.ui.state.choices import END, STEP, VIEW, Choice
from dtree_core.ui.state.lessons import OpenLesson, lesson_link, lesson_on_screen
from dtree_core.ui.state.link import link_to, stepped_view
from dtree_core.ui.state.merge import merge
from dtree_core.ui.state.source import Problem, Source
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable

T = TypeVar("T")
MAX_UNDOS, MAX_UNDO_BYTES = 10, MAX_KEPT_MEGABYTES * 2**20


class Bookmark(NamedTuple):
    """A step that can be found again after regrowing: a node, and an offset into its steps."""

    address: tuple[int, ...]
    offset: int


class LessonReply(NamedTuple):
    """The last answer that was given to the open lesson's question."""

    given: str  # the name of a choice, or what was typed
    verdict: Literal["right", "wrong", "unread", "shown"]  # "shown" if the answer was asked for


class Undo(NamedTuple):
    what: Note
    before: Workspace
    after: Workspace


@dataclass
class Session:
    workspace: Workspace
    member: Options | None = None  # a forest's tree that Grow shows for the moment
    pending: list[Callable[[], None]] = field(default_factory=list)  # too slow for a callback
    notes: list[Note] = field(default_factory=list)  # to show as toasts
    refusals: list[Note] = field(default_factory=list)  # why changes were not made
    refused: tuple[WorkspaceTable, Note] | None = None  # a table that may yet be read another way
    guess: TargetGuess | None = None  # the target of a new upload, while Data is asking about it
    undos: list[Undo] = field(default_factory=list)
    bookmark: Bookmark | None = None  # where to resume, once the tree has regrown
    jumps: int = 0  # each one remounts the player, which then opens at the workspace's step
    next_screen: str | None = None  # to switch to at the next run
    clicks: int = 0  # counts those that change nothing else but need a full rerun, as on a menu
    undo_notice: bool = True  # False once the user has dismissed it
    dialog: str | None = None  # the one that is open
    reply: LessonReply | None = None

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
    def lesson(self) -> OpenLesson | None:
        return None if self.member else lesson_on_screen(self.workspace)

    @property
    def step(self) -> str:
        """The current view's step, as in a link: "7", or "7.2" for a part of it."""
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
        self.workspace = self.workspace.with_choice(choice, value)

    def set(self, **changes: Any) -> None:
        """Change some options."""
        self.workspace = self.workspace.with_options(**changes)

    def show_pruned(self, **changes: Any) -> None:
        """Change some options, and show the finished tree on Prune."""
        self.set(**changes)
        self[VIEW["prune"]] = "steps"
        self[STEP["steps"]] = END
        self.jumps += 1

    def jump_to(self, workspace: Workspace) -> None:
        """Replace the workspace with one that may be at another table or step."""
        if workspace.current != self.workspace.current or self.workspace.files - workspace.files:
            self.guess = self.member = None
        if workspace.lesson != self.workspace.lesson:
            self.reply = None
        self.workspace = workspace
        self.jumps += 1

    def change_with_undo(self, what: Note, workspace: Workspace) -> None:
        """Replace the workspace, and record how to undo that."""
        if workspace != self.workspace:
            self.undos = [*self.undos, Undo(what, self.workspace, workspace)][-MAX_UNDOS:]
            while len(self.undos) > 1 and self._bytes_to_undo() > MAX_UNDO_BYTES:
                del self.undos[0]
            self.undo_notice = True
            if self.workspace.files - workspace.files:
                clear_own_caches()
            self.jump_to(workspace)

    def _bytes_to_undo(self) -> int:
        """Of the files that only the undo history still holds."""
        files = set().union(*(undo.before.files for undo in self.undos))
        return sum(len(file.content) for file in files - self.undos[-1].after.files)

    def go(self, screen: str) -> None:
        self.next_screen = screen

    def undo(self) -> None:
        """Revert the last undoable change, and keep whatever has been done since."""
        if self.undos:
            _, before, after = self.undos[-1]
            self.jump_to(merge(after, self.workspace, before).checked())
            self.undos.pop()

    def open(self, table: WorkspaceTable, guess_its_target: bool = False) -> None:
        """Open a table at the next run. Reading it can be slow, which a callback must not be."""

        def change() -> None:
            opened, guess = table, None
            try:
                if guess_its_target:
                    guess, opened = self._with_guessed_target(table)
                if opened.id != self.workspace.current and self.workspace.find(opened.id):
                    clear_own_caches()
                self.jump_to(self.workspace.opened(opened))
                self.guess, self.refused = guess, None
            except Refusal as refusal:
                if table.source.sample or refusal.note.key == "storage.full":
                    raise
                self.refused = opened, refusal.note
                self.go("data")

        self.pending.append(change)

    def _with_guessed_target(self, table: WorkspaceTable) -> tuple[TargetGuess, WorkspaceTable]:
        cells = table.source.cells(self.lang)
        guess = guess_target(cells)
        source = replace(table.source, target=cells.names.index(guess.name))
        return guess, replace(table, source=source)

    def change_source(self, change: Callable[[Source], Source], undo: Note | None = None) -> None:
        """Change how the current table is read, at the next run and after any earlier change."""
        id = self.workspace.current

        def apply() -> None:
            if not (old := self.workspace.find(id)):
                return
            new, guess = replace(old, source=change(old.source)), None
            try:
                if new.source.target is None and old.source.target is not None:
                    guess, new = self._with_guessed_target(new)
                workspace = self.workspace.with_source(id, new.source)
            except Refusal as refusal:
                if new.source.layout == old.source.layout:
                    raise
                self.refused = new, refusal.note
                return
            if undo:
                self.change_with_undo(undo, workspace)
            self.workspace, self.refused = workspace, None
            if guess or new.source.target != old.source.target:
                self.guess = guess

        self.pending.append(apply)

    def set_source(self, **changes: Any) -> None:
        self.change_source(lambda source: replace(source, **changes))

    def apply_pending(self) -> None:
        """Make the pending changes. One that a later click interrupts is made at the next run."""
        while self.pending:
            try:
                self.pending[0]()
            except Refusal as refusal:
                self.refusals.append(refusal.note)
            del self.pending[0]

    def stop_pending(self) -> None:
        if self.pending:
            self.pending.clear()
            self.notes.append(Note("data.stopped"))

    def write_link(self) -> None:
        if lesson := self.lesson:
            link = lesson_link(self.workspace, lesson)
        else:
            link = link_to(self.workspace, self.member)
        if st.query_params.to_dict() != link:
            st.query_params.from_dict(link)


def current_session() -> Session:
    session: Session = st.session_state["session"]
    return session
