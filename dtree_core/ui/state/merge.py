"""A three-way merge of workspaces, for two tabs, for Undo and for opening a file."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from secrets import token_hex
from typing import TypeVar

from dtree_core.data.notes import Refusal
from dtree_core.ui.state.practice import Practice
from dtree_core.ui.state.workspace import OPENING, Workspace, WorkspaceTable

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


def _changed_one(base: T | None, mine: T, theirs: T) -> T:
    """Whichever differs from the base. If both do, mine."""
    return theirs if mine == base else mine


def _merge_by_key(
    sides: Iterable[Mapping[K, T]],
    join: Callable[[T | None, T, T], T] = _changed_one,
    work: Callable[[T], object] = lambda item: item,
) -> dict[K, T]:
    """Merge base, mine and theirs. A removed item stays if the other side changed its `work`."""
    base, mine, theirs = sides
    merged = {}
    for key, item in {**theirs, **mine}.items():
        if key in mine and key in theirs:
            merged[key] = join(base.get(key), mine[key], theirs[key])
        elif key not in base or work(item) != work(base[key]):
            merged[key] = item
    return merged


def _merge_practice(base: Practice | None, mine: Practice, theirs: Practice) -> Practice:
    """Keep the longer run of chosen splits, and every attempted answer."""
    base = base or Practice(mine.source, mine.options)
    choose = _changed_one(base.game, mine.game, theirs.game)
    if base.game not in (mine.game, theirs.game):
        choose = max(mine.game, theirs.game, key=lambda each: len(each.made))
    attempts = _merge_by_key(side.desk.attempts for side in (base, mine, theirs))
    check = _changed_one(base.desk, mine.desk, theirs.desk)
    return replace(mine, game=choose, desk=replace(check, attempts=attempts))


def _merge_table(
    base: WorkspaceTable | None, mine: WorkspaceTable, theirs: WorkspaceTable
) -> WorkspaceTable:
    """Options and steps stay with the source that they were set for."""
    base = base or WorkspaceTable(mine.id, mine.source.bare)
    sides = (base, mine, theirs)
    if mine.source != theirs.source:
        table = theirs if mine.source == base.source else mine
    elif mine.options != theirs.options:
        table = theirs if mine.options == base.options else mine
    else:
        table = replace(mine, choices=_merge_by_key(side.choices for side in sides))
    by_key = [{each.key: each for each in side.practice} for side in sides]
    return replace(table, practice=tuple(_merge_by_key(by_key, _merge_practice).values()))


def _with_edits_joined(
    base: Workspace, mine: Workspace, theirs: Workspace
) -> tuple[Workspace, Workspace]:
    """Where both edited a table and still read it alike, each gets the other's edits too."""
    for table in mine.tables:
        old, other = base.find(table.id), theirs.find(table.id)
        if not old or not other or len({old.source, table.source, other.source}) < 3:
            continue
        edits = table.source.edits.merged(other.source.edits, old.source.edits)
        if edits is not None and table.source == replace(other.source, edits=table.source.edits):
            source = replace(table.source, edits=edits)
            mine = mine.with_table(replace(table, source=source))
            theirs = theirs.with_table(replace(other, source=source))
    return mine, theirs


def _with_conflicts_copied(base: Workspace, mine: Workspace, theirs: Workspace) -> Workspace:
    """Where both sides changed one of the user's tables differently, mine becomes a copy."""
    for table in mine.tables:
        old, other = base.find(table.id), theirs.find(table.id)
        if not other or table.source.is_public or table.source == other.source:
            continue
        if not old or old.source not in (table.source, other.source):
            name = replace(mine, tables=(*mine.tables, *theirs.tables)).unused_name(table.name)
            copy = replace(table, id=token_hex(4), name=name)
            current = copy.id if mine.current == table.id else mine.current
            mine = replace(mine.with_table(old or other).with_table(copy), current=current)
    return mine


def merge(base: Workspace, mine: Workspace, theirs: Workspace) -> Workspace:
    """A workspace with every change that either side made to `base`."""
    mine, theirs = _with_edits_joined(base, mine, theirs)
    mine = _with_conflicts_copied(base, mine, theirs)
    sides = (base, mine, theirs)
    by_id = [{table.id: table for table in side.tables} for side in sides]
    tables = _merge_by_key(by_id, _merge_table, work=lambda table: (table.source, table.practice))
    tables = tables or {OPENING[mine.lang]: WorkspaceTable.of_sample(OPENING[mine.lang])}
    wanted = (_changed_one(base.current, mine.current, theirs.current), theirs.current, *tables)
    trees = _merge_by_key({tree.file: tree for tree in side.trees} for side in sides)
    return replace(
        mine,
        tables=tuple(tables.values()),
        current=next(id for id in wanted if id in tables),
        choices=_merge_by_key(side.choices for side in sides),
        trees=tuple(trees.values()),
        new_rows=_changed_one(base.new_rows, mine.new_rows, theirs.new_rows),
        served=_changed_one(base.served, mine.served, theirs.served),
        passed=tuple(sorted(_merge_by_key(dict.fromkeys(side.passed) for side in sides))),
    )


def from_other_tab(base: Workspace, mine: Workspace, theirs: Workspace) -> Workspace:
    """Merge another tab's work, and leave this tab's screen as it is."""
    merged = merge(base, mine, theirs)
    here = mine.table
    table = merged.find(here.id)
    is_copy = not (mine.find(merged.current) or theirs.find(merged.current))
    if table and not is_copy:
        source = here.source if here.source.is_public else table.source
        with suppress(Refusal):  # then the other tab's settings stand
            with_my_settings = merged.with_table(replace(here, practice=table.practice))
            merged = with_my_settings.with_source(here.id, source)
    if not table and here.source.is_public and not here.has_work:
        merged, table = merged.with_table(here), here
    current = here.id if table and not is_copy else merged.current
    return replace(merged, current=current, choices=mine.choices)


def with_opened(mine: Workspace, opened: Workspace) -> Workspace:
    """Merge a workspace from a file into this one, and show the file's screen."""
    joined = merge(empty_workspace(mine.lang), opened, mine)
    for table in opened.tables:  # as the file has them, with any practice that was here too
        if (here := joined.find(table.id)) and (here.source == table.source or table.source.sample):
            joined = joined.with_table(replace(table, practice=here.practice))
    return replace(joined, choices=opened.choices, served=mine.served).checked()


def empty_workspace(lang: str) -> Workspace:
    """The base of two workspaces that have no past in common."""
    return Workspace(lang, (), "")
