"""Where a visit begins: what its link says, laid over what the browser has kept."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from dtree_core.data.notes import Note, Refusal
from dtree_core.explain.translator import LANGUAGES
from dtree_core.teaching.exercises import is_sample
from dtree_core.trees.options import DECLARED, PRUNING, Options
from dtree_core.ui.state.choices import LINKED, SETS, STEP, TREE, VIEW
from dtree_core.ui.state.lessons import begun, lesson_fault
from dtree_core.ui.state.link import (
    OPTION_PARTS,
    OWN,
    PARTS,
    SERVED,
    SOURCE_PARTS,
    Link,
    follow,
    option_parts,
    stepped_view,
    table_parts,
)
from dtree_core.ui.state.workspace import FIRST_OPTIONS, OPENING, Workspace, WorkspaceTable


class Arrival(NamedTuple):
    workspace: Workspace
    member: Options | None  # a forest's tree to look at
    notes: list[Note]


def is_bare(link: Mapping[str, str]) -> bool:
    """Whether it leaves the table and the settings to the visitor."""
    return not (link.keys() & {"data", "lesson", *PARTS}) - {"lang", "view"}


def _only(link: Link, *names: str) -> Link:
    return {name: text for name, text in link.items() if name in names}


def _without(link: Link, *names: str) -> Link:
    return {name: text for name, text in link.items() if name not in names}


def _named_table(
    workspace: Workspace, link: Link, served: WorkspaceTable | None
) -> WorkspaceTable | None:
    data = link.get("data")
    if data == OWN:
        table = workspace.find(link.get("table", workspace.current))
        return table if table and not table.source.sample else None
    if data is None:
        return served or WorkspaceTable.of_sample(OPENING[workspace.lang])
    if data == SERVED:
        return served if served and served.source.file else None
    return WorkspaceTable.of_sample(data) if is_sample(data) else None


def _from_scratch(workspace: Workspace, link: Link) -> tuple[Workspace, list[str]]:
    """The table's reading and settings are the link's, and the defaults where it is silent."""
    table = workspace.table
    if link.get("data") == OWN:  # such a link cannot say how the table is read, nor name its rows
        private = {k: x for k, x in table.options.given().items() if DECLARED[k].private}
        table = replace(table, options=replace(FIRST_OPTIONS, **private))
    else:
        table = replace(table, source=table.source.bare, options=FIRST_OPTIONS)
    workspace = workspace.with_table(table.without_steps()).with_options()
    return follow(workspace, _only(link, *SOURCE_PARTS, *OPTION_PARTS))


def _at_screen(workspace: Workspace, link: Link) -> tuple[Workspace, list[str]]:
    """The view, its step and its choices are the link's, and the defaults where it is silent."""
    view = VIEW[workspace.screen]
    workspace, faults = follow(workspace.chosen(view, view.default), _only(link, "view"))
    for choice in LINKED:
        private = choice is SETS and link.get("data") == OWN
        if workspace.view in choice.views and not private:
            workspace = workspace.chosen(choice, choice.default)
    if workspace.screen == "use" and link.keys() & PRUNING:
        workspace = workspace.chosen(TREE, "prune")
    if stepped := stepped_view(workspace):
        workspace = workspace.chosen(STEP[stepped], "0")
    workspace, more = follow(workspace, _without(link, "view", *SOURCE_PARTS, *OPTION_PARTS))
    return workspace, faults + more


def arrive(workspace: Workspace, link: Mapping[str, str], served: WorkspaceTable | None) -> Arrival:
    """`workspace.screen` is the one that the link names."""
    parts = {name.replace("-", "_"): text for name, text in link.items()}
    if parts.get("lang") in LANGUAGES:
        workspace = replace(workspace, lang=parts["lang"])
    if served and workspace.served != served.id:  # the class has been given another table
        workspace = replace(workspace.opened(served), served=served.id)
    if name := parts.get("lesson"):
        try:
            workspace = begun(workspace, name)
        except Refusal as refusal:
            return Arrival(replace(workspace, lesson=None), None, [lesson_fault(name, refusal)])
    if name or is_bare(parts):
        workspace, faults = follow(workspace, parts)
        return Arrival(workspace, None, _fault_notes(faults))

    faults, table = [], _named_table(workspace, parts, served)
    if not table and parts["data"] == OWN:
        return Arrival(workspace, None, [Note("app.table_elsewhere")])
    if not table:
        faults.append(f"data={parts.pop('data')}")
        table = served or WorkspaceTable.of_sample(OPENING[workspace.lang])
    workspace = kept = workspace.opened(table)
    own_parts = _without(table_parts(kept), "data", "table") | option_parts(
        kept, kept.table.options
    )
    if _only(parts, *SOURCE_PARTS, *OPTION_PARTS) != own_parts:
        workspace, more = _from_scratch(kept, parts)
        faults += more
    workspace, more = _at_screen(workspace, parts)

    member = None
    if workspace.screen == "grow" and workspace.table.options.member:
        member, step = workspace.table.options, workspace[STEP["grow"]]
        table = kept.table
        if table.source != workspace.table.source:
            table = replace(workspace.table, options=FIRST_OPTIONS).without_steps()
        workspace = workspace.with_table(table).chosen(STEP["member"], step)
    return Arrival(workspace, member, _fault_notes(faults + more))


def _fault_notes(faults: list[str]) -> list[Note]:
    shown = [fault[:80] for fault in faults]
    return [Note("app.link_faults", {"parts": shown})] if faults else []
