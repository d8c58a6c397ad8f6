"""All of a visitor's work, as one frozen value. Each change gives a new one, or a refusal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from secrets import token_hex
from typing import Any, TypeVar, cast

from dtree_core.data.limits import MAX_KEPT_MEGABYTES
from dtree_core.data.notes import Refusal
from dtree_core.teaching.exercises import sample
from dtree_core.trees.options import PRUNING, Options
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.choices import STEP, VIEW, Choice, Value
from dtree_core.ui.state.practice import Practice
from dtree_core.ui.state.source import Problem, Source

T = TypeVar("T")
OPENING = {"en": "play_tennis", "zh": "watermelon_2"}  # the first lesson in each language
FIRST_OPTIONS = Options(algorithm="id3")


@dataclass(frozen=True)
class WorkspaceTable:
    """A table with all that belongs to it, so that it is found again as it was left."""

    id: str  # a sample's name, or a random one
    source: Source
    name: str = ""  # a sample has its title in each language instead
    rows: int = 0
    options: Options = FIRST_OPTIONS
    choices: Mapping[str, Value] = field(default_factory=dict)
    practice: tuple[Practice, ...] = ()

    @classmethod
    @lru_cache(maxsize=64)
    def of_sample(cls, name: str) -> "WorkspaceTable":
        return cls(name, Source(name), rows=sample(name).rows)

    @classmethod
    def of_file(cls, name: str, source: Source) -> "WorkspaceTable":
        """A file that everyone is given has the same ID for all."""
        assert source.file
        return cls(source.file.digest[:8] if source.file.is_public else token_hex(4), source, name)

    def title(self, lang: str) -> str:
        return sample(self.source.sample).title[lang] if self.source.sample else self.name

    @property
    def has_work(self) -> bool:
        """Whether it holds the user's own data, reading options or practice."""
        as_given = self.source.is_public and self.source == self.source.bare
        return not as_given or any(practice.begun for practice in self.practice)

    def without_steps(self, views: Iterable[str] = STEP) -> "WorkspaceTable":
        keys = {STEP[view].key for view in views}
        return replace(self, choices={k: x for k, x in self.choices.items() if k not in keys})


@dataclass(frozen=True)
class NamedFile:
    name: str
    file: Blob


@dataclass(frozen=True)
class Workspace:
    lang: str
    tables: tuple[WorkspaceTable, ...]
    current: str  # the ID of the table on screen
    screen: str = "grow"
    choices: Mapping[str, Value] = field(default_factory=dict)
    trees: tuple[NamedFile, ...] = ()  # that were opened from files
    new_rows: NamedFile | None = None
    lesson: str | None = None
    served: str | None = None  # the ID of the table that the server last gave everyone
    passed: tuple[str, ...] = ()  # the lessons whose questions were answered, by name

    @classmethod
    def first(cls, lang: str, served: WorkspaceTable | None = None) -> "Workspace":
        table = served or WorkspaceTable.of_sample(OPENING[lang])
        return cls(lang, (table,), table.id, served=served.id if served else None)

    def find(self, id: str) -> WorkspaceTable | None:
        return next((table for table in self.tables if table.id == id), None)

    @property
    def table(self) -> WorkspaceTable:
        return cast(WorkspaceTable, self.find(self.current))

    @property
    def problem(self) -> Problem:
        return Problem.of(self.table.source, self.lang)

    @property
    def view(self) -> str:
        return self[VIEW[self.screen]]

    @property
    def files(self) -> set[Blob]:
        sources = [table.source for table in self.tables]
        sources += [practice.source for table in self.tables for practice in table.practice]
        named = [*self.trees, self.new_rows]
        return {each.file for each in (*sources, *named) if each and each.file}

    def __getitem__(self, choice: Choice[T]) -> T:
        value = (self.table if choice.of_table else self).choices.get(choice.key)
        return cast(T, value) if choice.allows(value) else choice.default

    def with_choice(self, choice: Choice[T], value: T) -> "Workspace":
        owner = self.table if choice.of_table else self
        if value == choice.default and choice.key not in owner.choices:
            return self
        choices = {**owner.choices, choice.key: cast(Value, value)}
        if value == choice.default:
            del choices[choice.key]
        if choice.of_table:
            return self.with_table(replace(self.table, choices=choices))
        return replace(self, choices=choices)

    def with_table(self, table: WorkspaceTable) -> "Workspace":
        """Replace the table that has the same ID, or else add this one."""
        if not self.find(table.id):
            return replace(self, tables=(*self.tables, table))
        return replace(self, tables=tuple(table if t.id == table.id else t for t in self.tables))

    def with_options(self, **changes: Any) -> "Workspace":
        """Change some options, drop those that no longer apply, and restart at step 0."""
        options = self.table.options.changed(self.problem.data, **changes)
        if options == self.table.options:
            return self
        table = replace(self.table, options=options)
        views = ["steps", "rules"]
        if changes.keys() - set(PRUNING):
            views += ["grow", "beside"]
        if table.options.like == "weka":  # whose own pruning is stepped on Grow
            views.append("grow")
        return self.with_table(table.without_steps(views))

    def with_source(self, id: str, source: Source) -> "Workspace":
        """Read a table in another way. Options about its old columns or rows are dropped."""
        if not (table := self.find(id)) or source == table.source:
            return self
        old = Problem.of(table.source, self.lang).data
        problem = Problem.of(source, self.lang)
        new, data = problem.table, problem.data
        options = table.options
        if replace(source, class_names=()) != replace(table.source, class_names=()):
            alike = (old.classes, len(old)) == (data.classes, len(data))
            options = options.without("force", "sets") if alike else options.without_table()
            table = table.without_steps()
        table = replace(table, source=source, rows=len(new), options=options.changed(data))
        return self.with_table(table)

    def opened(self, table: WorkspaceTable) -> "Workspace":
        """Switch to a table, as it was left. A new one takes the options that are in use."""
        if known := self.find(table.id):
            Problem.of(known.source, self.lang).read()  # it may be refused
            return replace(self, current=known.id)
        problem = Problem.of(table.source, self.lang)
        read, data = problem.table, problem.data
        options = self.table.options.without_table().changed(data)
        table = replace(table, name=self.unused_name(table.name), rows=len(read), options=options)
        return replace(self.with_table(table), current=table.id).checked()

    def unused_name(self, name: str) -> str:
        taken = {table.name for table in self.tables if table.name}
        names = (f"{name} ({n})" if n > 1 else name for n in count(1))
        return next(each for each in names if each not in taken)

    def without(self, id: str) -> "Workspace":
        """Remove a table. If it was on screen, the last remaining one is shown."""
        tables = tuple(table for table in self.tables if table.id != id)
        tables = tables or (WorkspaceTable.of_sample(OPENING[self.lang]),)
        current = tables[-1].id if id == self.current else self.current
        return replace(self, tables=tables, current=current)

    def checked(self) -> "Workspace":
        """Refuse a workspace whose files are too large. Nothing is dropped to make room."""
        if sum(len(file.content) for file in self.files) > MAX_KEPT_MEGABYTES * 2**20:
            raise Refusal("storage.full", limit=MAX_KEPT_MEGABYTES)
        return self
